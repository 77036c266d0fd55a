//! Where a program finds its input, and where it leaves its answer.

use std::path::{Path, PathBuf};

/// Where the drivers for functions find the case and leave the return value.
const CASE_FILE: &str = "twincheck.case";
const ANSWER_FILE: &str = "twincheck.answer";

const OUTPUT_WORDS: [&str; 8] =
    ["out", "output", "ans", "answer", "res", "result", "results", "sol"];
const LOG_WORDS: [&str; 9] =
    ["log", "logs", "debug", "dbg", "err", "error", "errors", "stderr", "trace"];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Wiring {
    /// The names under which the case is offered, besides standard input.
    pub(super) inputs: Vec<PathBuf>,
    /// Files of the user's that it would read in place of the case, and does not get to see.
    pub(super) hidden: Vec<PathBuf>,
    pub(super) output: Output,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Output {
    /// It has yet to answer.
    #[default]
    Unknown,
    Stdout,
    File(PathBuf),
}

/// How much a file's name says that it holds the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Promise {
    Doubtful,
    Neutral,
    NamedAsOutput,
    NamedAsTheInput,
}

impl Wiring {
    pub(super) fn of_function() -> Wiring {
        let (inputs, output) = (vec![CASE_FILE.into()], Output::File(ANSWER_FILE.into()));
        Wiring { inputs, output, ..Wiring::default() }
    }

    /// Where the answer is, of a run that printed `stdout` and wrote these files. Judges take a
    /// program's answer from where they gave it the input, so that goes first.
    pub(super) fn locate(&self, stdout: &[u8], written: &[(PathBuf, Vec<u8>)]) -> Output {
        if self.output != Output::Unknown {
            return self.output.clone();
        }
        let has_text = |bytes: &[u8]| !bytes.trim_ascii().is_empty();
        let files = written.iter().filter(|(_, contents)| has_text(contents));
        let mut ranked: Vec<_> =
            files.filter_map(|(name, _)| Some((self.promise(name)?, name))).collect();
        ranked.sort();
        let best = ranked.pop().filter(|best| ranked.last().is_none_or(|next| next.0 < best.0));
        match best {
            Some((promise, name))
                if !has_text(stdout) || !self.inputs.is_empty() && promise > Promise::Neutral =>
            {
                Output::File(name.clone())
            }
            _ if has_text(stdout) => Output::Stdout,
            _ => Output::Unknown,
        }
    }

    /// `None` for a log.
    fn promise(&self, name: &Path) -> Option<Promise> {
        let is_among = |text: &std::ffi::OsStr, words: &[&str]| {
            let text = text.to_string_lossy().to_lowercase();
            text.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word))
        };
        let file = name.file_name()?;
        match (is_among(file, &OUTPUT_WORDS), is_among(file, &LOG_WORDS)) {
            _ if name.extension().is_some_and(|end| is_among(end, &LOG_WORDS)) => None,
            _ if self.inputs.iter().any(|input| input.file_stem() == name.file_stem()) => {
                Some(Promise::NamedAsTheInput)
            }
            (true, false) => Some(Promise::NamedAsOutput),
            (false, false) => Some(Promise::Neutral),
            (true, true) => Some(Promise::Doubtful),
            (false, true) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_looked_for_where_a_judge_would_look() {
        for (input, printed, files, expected) in [
            ("", "1", "output.txt", "stdout"),
            ("", "", "berries.txt debug.txt", "berries.txt"),
            ("", "", "run.log", "nowhere"),
            ("", "", "a.txt b.txt", "nowhere"),
            ("input.txt", "debug", "output.txt notes.txt", "output.txt"),
            ("input.txt", "1", "notes.txt", "stdout"),
            ("log.in", "debug", "log.out log.err output.txt", "log.out"),
        ] {
            let inputs = input.split_whitespace().map(PathBuf::from).collect();
            let written: Vec<_> =
                files.split(' ').map(|name| (name.into(), b"1".to_vec())).collect();
            let found = match (Wiring { inputs, ..Wiring::default() })
                .locate(printed.as_bytes(), &written)
            {
                Output::File(name) => name.display().to_string(),
                Output::Stdout => "stdout".to_owned(),
                Output::Unknown => "nowhere".to_owned(),
            };
            assert_eq!(found, expected, "{files}");
        }
    }
}
