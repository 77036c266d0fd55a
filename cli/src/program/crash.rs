//! What a program's standard error says about why it ended.

use std::env;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Finished;
use super::function::pattern;

/// How many lines of standard error are shown, and how many characters of each.
const SHOWN_LINES: usize = 12;
const SHOWN_COLUMNS: usize = 300;

/// Frames of a trace that are ours or the runtime's.
const FOREIGN_FRAMES: [&str; 9] = [
    "twincheck.",
    "twincheck_",
    "twincheck::",
    ".reflect.",
    "java.lang.Thread.run",
    "node:internal",
    "__libc_",
    " in _start",
    "libc.so",
];

/// What follows the place in a report of undefined behaviour.
const RUNTIME_ERROR: &str = ": runtime error: ";

/// What each runtime prints when an allocation fails.
const OUT_OF_MEMORY: [&str; 6] = [
    "MemoryError",
    "std::bad_alloc",
    "heap out of memory",
    "memory allocation of",
    "Array buffer allocation failed",
    "AddressSanitizer: out of memory",
];

/// How Java, Rust and Node start to tell of an error that nothing caught.
const UNCAUGHT: [&str; 3] = ["Exception in thread", " panicked at ", "\n    at "];

/// What a program that reads until there is no more ends with.
const END_OF_INPUT: [&str; 3] = ["EOFError", "NoSuchElementException", "StopIteration"];

/// Errors that a runtime raises, and that nobody throws in order to say no. Python needs no list,
/// since its trace shows the line.
const ACCIDENTS: [&str; 23] = [
    "NullPointerException",
    "OutOfBoundsException",
    "ArithmeticException",
    "ClassCastException",
    "NegativeArraySizeException",
    "NumberFormatException",
    "NoSuchElementException",
    "InputMismatchException",
    "StackOverflowError",
    "TypeError",
    "RangeError",
    "ReferenceError",
    "SyntaxError",
    "index out of bounds",
    "out of range for",
    "::unwrap()",
    "attempt to ",
    "std::out_of_range",
    "std::length_error",
    "stack smashing",
    "free()",
    "malloc",
    "corrupt",
];

/// Crashes that say nothing about the program's logic, with the remedy.
const UNSERVED: [(&[&str], &str); 7] = [
    (
        &["the call does not fit"],
        "cannot be called like that. Make --call and the spec match its parameters",
    ),
    (
        &[
            "ReferenceError: _ is not",
            "PriorityQueue is not defined",
            "ReferenceError: Queue is not",
            "ReferenceError: Deque is not",
        ],
        "needs a library that LeetCode loads by itself. Install lodash, or the one from @datastructures-js, beside it",
    ),
    (
        &["the value cannot be compared"],
        "returns a value that cannot be compared. Return numbers, strings, lists, sets or maps",
    ),
    (
        &[
            "FileNotFoundError",
            "FileNotFoundException",
            "NoSuchFileException",
            "ENOENT",
            "kind: NotFound",
        ],
        "opens a file that is not there. If that is its input, pass the name with --input-file, or read standard input",
    ),
    (
        &[
            "ModuleNotFoundError",
            "ImportError",
            "NoClassDefFoundError: org/",
            "NoClassDefFoundError: com/",
            "UnsatisfiedLinkError",
            "Cannot find module",
            "Cannot find package",
            "error while loading shared libraries",
        ],
        "needs a library that is not installed. Install it, or choose an interpreter with --python or --run",
    ),
    (
        &["Permission denied", "permission denied", "EACCES", "AccessDeniedException"],
        "tries to change files outside its scratch folder, which is not allowed. Use relative paths; if it is a command that builds, build first and check the result",
    ),
    (&["No space left on device"], "ran out of disk space. Free some, or set TMPDIR"),
];

/// `errors` with the user's names for their files, and only their own frames.
pub(super) fn in_users_terms(errors: &str, work: &Path, aliases: &[(String, String)]) -> String {
    if errors.is_empty() {
        return String::new();
    }
    let is_foreign = |line: &&str| {
        ["at ", "#"].iter().any(|start| line.trim_start().starts_with(start))
            && line.starts_with([' ', '\t'])
            && FOREIGN_FRAMES.iter().any(|sign| line.contains(sign))
    };
    let mut errors = errors.lines().filter(|line| !is_foreign(line)).collect::<Vec<_>>().join("\n");
    for (ours, theirs) in aliases {
        // Only where a trace starts a file's name, so that `my_program.py` is left alone.
        for start in ["\"", "(", " ", "\t", "\n"] {
            errors = errors.replace(&format!("{start}{ours}"), &format!("{start}{theirs}"));
        }
        errors = errors.replace(&*work.join(ours).to_string_lossy(), theirs);
    }
    let folders = [work.to_owned()].into_iter().chain(env::current_dir());
    folders.filter(|it| it.parent().is_some()).fold(errors, |errors, folder| {
        errors.replace(&format!("{}{MAIN_SEPARATOR}", folder.display()), "")
    })
}

impl Finished {
    fn shows(&self, signs: &[&str]) -> bool {
        signs.iter().any(|sign| self.errors.contains(sign))
    }

    /// The lines of standard error that explain a crash. Python ends with the cause, but Java, Node
    /// and the sanitizers bury it under a stack trace.
    pub(crate) fn excerpt(&self) -> String {
        let lines: Vec<&str> = self.errors.trim_end().lines().collect();
        let end = lines.len().saturating_sub(SHOWN_LINES);
        let names_cause = |line: &&str| {
            ["Exception in thread", "ERROR: ", "Error: "].iter().any(|sign| line.contains(sign))
        };
        let start = lines
            .iter()
            .rposition(names_cause)
            .or(lines.iter().position(|line| line.contains(RUNTIME_ERROR)));
        let start = start.map_or(end, |cause| cause.min(end));
        let shown = lines[start..].iter().take(SHOWN_LINES);
        shown.map(|line| format!("{line:.SHOWN_COLUMNS$}")).collect::<Vec<_>>().join("\n")
    }

    /// What a build with checks has said of overflows and bad indexes: each place, with its message. The place
    /// is a line of the user's `source`, if the report gets to one.
    pub(crate) fn tripped_checks(&self, source: &Path) -> Vec<(String, String)> {
        static REPORT: LazyLock<Regex> = LazyLock::new(|| {
            pattern(concat!(
                r"(?m)^(?<at>.*):\d+: runtime error: (?<what>.*)",
                r"|panicked at (?<rust_at>.*):\d+:\n(?<rust>attempt to .* with overflow)",
                r"|AddressSanitizer: (?<memory>\S*(?:buffer|container)-(?:over|under)flow) on address"
            ))
        });
        let own_line = pattern(&format!(r"{}:\d+", regex::escape(&source.to_string_lossy())));
        let tripped = |report: Captures<'_>| {
            let part = |names: &[&str]| {
                names.iter().find_map(|name| report.name(name)).map(|part| part.as_str())
            };
            // Its first trace ends at a blank line.
            let trace = self.errors[report.get_match().start()..].split("\n\n").next()?;
            let place = own_line
                .find(trace)
                .map(|line| line.as_str())
                .or(part(&["at", "rust_at", "memory"]))?;
            Some((place.to_owned(), format!("{place}: {}", part(&["what", "rust", "memory"])?)))
        };
        REPORT.captures_iter(&self.errors).filter_map(tripped).collect()
    }

    /// People start `main` in a thread to get a large stack. If that dies, the process still exits with 0.
    pub(super) fn has_crashed(&self) -> bool {
        let is_silent = self.output.trim().is_empty();
        !self.status.success()
            || self.shows(&["Exception in thread"]) && (is_silent || !self.shows(&END_OF_INPUT))
            || self.shows(&[" panicked at "]) && is_silent
    }

    pub(super) fn ran_out_of_memory(&self) -> bool {
        self.shows(&OUT_OF_MEMORY)
    }

    /// The remedy, if it failed for want of something that is no part of its logic.
    pub(super) fn lack(&self) -> Option<&'static str> {
        let is_missing =
            self.status.code() == Some(127) && self.shows(&["not found", "No such file"]);
        let lack = UNSERVED.iter().find(|(signs, _)| self.shows(signs)).map(|(_, remedy)| *remedy);
        lack.or(is_missing.then_some("calls a command that is not installed, or not on PATH"))
            .filter(|_| self.has_crashed())
    }

    /// Whether a checker or validator died of its own mistake. An exit code, a failed assertion or
    /// an error that it throws itself is, by contrast, its way of saying no.
    pub(super) fn is_accident(&self) -> bool {
        if let Some((_, trace)) = self.errors.rsplit_once("Traceback (most recent call last)") {
            let last_frame = trace.rsplit("  File \"").next().unwrap_or(trace);
            let is_raised = last_frame.contains("raise ") && !last_frame.contains("/lib/");
            return !(is_raised && !self.shows(&["NameError"])
                || trace.contains("\nAssertionError"));
        }
        let is_abort = self.status.to_string().contains("SIGABRT");
        match self.status.code() {
            Some(0) => false,
            Some(126 | 127) => true,
            None if !is_abort => true,
            // A message of its own may have any words in it.
            _ if !is_abort && !self.shows(&UNCAUGHT) => false,
            _ => self.ran_out_of_memory() || self.shows(&ACCIDENTS) && !self.shows(&["ssertion"]),
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;

    use super::*;

    #[test]
    fn saying_no_is_told_from_dying() {
        let python = |line: &str, error: &str| {
            format!(
                "Traceback (most recent call last):\n  File \"v.py\", line 1\n    {line}\n{error}"
            )
        };
        let (exit, abort, segfault) = (1 << 8, 6, 11);
        for (status, errors, is_accident) in [
            (exit, String::new(), false),
            (exit, python("assert n > 0", "AssertionError"), false),
            (exit, python("raise ValueError(n)", "ValueError: 0"), false),
            (exit, python("raise Bad(n)", "NameError: name 'Bad' is not defined"), true),
            (exit, python("int(word)", "ValueError: invalid literal"), true),
            (exit, python("1 / n", "ZeroDivisionError: division by zero"), true),
            (exit, "wrong answer attempt to take a corrupt stone".to_owned(), false),
            (exit, "Exception in thread main java.lang.IllegalStateException: n".to_owned(), false),
            (exit, "Exception in thread main ArrayIndexOutOfBoundsException: 3".to_owned(), true),
            (abort, "Assertion `n > 0' failed.".to_owned(), false),
            (abort, "terminate called after throwing 'std::out_of_range'".to_owned(), true),
            (segfault, String::new(), true),
        ] {
            let (status, output, usage) =
                (ExitStatus::from_raw(status), String::new(), Default::default());
            let run = Finished { status, output, errors, usage, files: Vec::new() };
            assert_eq!(run.is_accident(), is_accident, "{}", run.errors);
        }
    }

    #[test]
    fn a_trace_shows_the_users_file_and_frames_alone() {
        let aliases = [("Main.java".to_owned(), "src/a.java".to_owned())];
        let trace =
            "Oops\n\tat Main.main(Main.java:3)\n\tat twincheck.WarmRunner.run(WarmRunner.java:9)";
        assert_eq!(
            in_users_terms(trace, Path::new("/w"), &aliases),
            "Oops\n\tat Main.main(src/a.java:3)"
        );
    }
}
