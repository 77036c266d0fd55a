//! The files that a program reads and writes instead of its standard streams.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::source::{SourceFile, pattern};

const EXTENSIONS: &str = r"(?i)\.(txt|in|inp|input|dat|out|output|ans)$";
const OUTPUT_WORDS: &str = r"(?i)out|\.ans$|answer|result";
/// A call that opens a file, up to its first argument.
const OPENER: &str = r"(?:open|[fF]ile\w*|fstream(?:\s+\w+)?|Path|Paths\.get|Path\.of|path\.join|read_to_string|File::create|PrintWriter|PrintStream)\s*[({]\s*";
/// The code just before a literal that a variable or a macro holds.
const ASSIGNMENT: &str = r"(?:#\s*define\s+|^[^=(]*?)\b(\w+)(?:\[\])?(?:\s*=\s*|\s+)r?.$";
const WRITING: &str = r#"["'][wa][bt+]*["']|ofstream|Output|Writer|Print|write|append|create"#;

/// How many literals are tried in front of a bare extension.
const MOST_STEMS: usize = 16;

/// Relative names, to be served in the scratch folder.
#[derive(Default)]
pub(super) struct NamedFiles {
    pub(super) inputs: Vec<PathBuf>,
    pub(super) outputs: Vec<PathBuf>,
}

impl NamedFiles {
    /// Notes the files that `source` names, and gives its text with any absolute path that stands in
    /// for a standard stream made relative. That copy is what gets built, so the user's own input
    /// is not read in place of ours and their output is not overwritten.
    pub(super) fn scan(&mut self, source: &SourceFile) -> String {
        let [extension, opening, writing, assignment] =
            [EXTENSIONS, &format!("{OPENER}r?.$"), WRITING, ASSIGNMENT].map(pattern);
        let (mut text, code) = (source.text.clone(), source.code());
        for literal in source.literals.iter().rev() {
            let name = source.text[literal.clone()].replace(r"\\", r"\");
            let own = statement_at(code, literal.start);
            let before = &code[own.start..literal.start];
            if name.starts_with("/dev/") || name.starts_with("/proc/") {
                continue;
            }
            // The statement that opens it: its own, or one that opens the variable that holds it.
            let opened_at = match assignment.captures(before) {
                Some(variable) => {
                    let use_of_it =
                        pattern(&format!(r"{OPENER}(f.\s*|[\w.]+\(\s*)?{}\b", &variable[1]));
                    use_of_it.find(code).map(|found| statement_at(code, found.start()))
                }
                None => opening.is_match(before).then_some(own),
            };
            let writes = opened_at.clone().is_some_and(|it| writing.is_match(&source.text[it]));
            match opened_at {
                Some(statement) if Path::new(&name).has_root() => {
                    let has_more = |other: &Range<usize>| {
                        other.start > literal.start
                            && statement.contains(&other.start)
                            && extension.is_match(&source.text[other.clone()])
                    };
                    let is_folder = source.literals.iter().any(has_more);
                    if let Some(stand_in) = stand_in(&name, &code[statement], writes) {
                        text.replace_range(
                            literal.clone(),
                            if is_folder { "./" } else { stand_in },
                        );
                        self.add(stand_in, writes);
                    }
                }
                // As in `freopen((task + ".in").c_str(), ...)`: the rest is some other literal.
                _ if extension.find(&name).is_some_and(|found| found.start() == 0) => {
                    let others = source.literals.iter().map(|other| &source.text[other.clone()]);
                    let is_stem = |it: &&str| {
                        !it.is_empty()
                            && it.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
                    };
                    others
                        .filter(is_stem)
                        .take(MOST_STEMS)
                        .for_each(|stem| self.add(&format!("{stem}{name}"), writes));
                }
                None if !extension.is_match(&name) => {}
                // A leading slash follows some folder, most often the script's own.
                _ => self.add(name.trim_start_matches('/'), writes),
            }
        }
        text
    }

    /// Notes the file names in an executable, where macros have been expanded and joined.
    pub(super) fn scan_executable(&mut self, bytes: &[u8]) {
        let extension = pattern(EXTENSIONS);
        let strings =
            bytes.split(|&byte| byte < b' ').filter(|it| it.len() < 100 && it.contains(&b'.'));
        for name in strings
            .filter_map(|it| str::from_utf8(it).ok())
            .filter(|it| extension.find(it).is_some_and(|found| found.start() > 0))
        {
            self.add(name, false);
        }
    }

    pub(super) fn add(&mut self, name: &str, writes: bool) {
        let path = PathBuf::from(name);
        let Some(file_name) = path.file_name().and_then(|it| it.to_str()) else { return };
        let usable = path.is_relative()
            && name.len() < 200
            && !name.contains(['\n', '\0'])
            && !name.ends_with('/');
        // One name may be another's folder, as in `Path("data") / "data/in.txt"`.
        let clashes = |known: &PathBuf| known.starts_with(&path) || path.starts_with(known);
        if !usable || self.inputs.iter().chain(&self.outputs).any(clashes) {
            return;
        }
        let is_input = pattern(r"(?i)input|\.inp?$").is_match(file_name);
        match !is_input && (writes || pattern(OUTPUT_WORDS).is_match(file_name)) {
            true => self.outputs.push(path),
            false => self.inputs.push(path),
        }
    }
}

/// The line or `;`-ended statement around `at`.
fn statement_at(code: &str, at: usize) -> Range<usize> {
    let start = code[..at].rfind([';', '\n']).map_or(0, |before| before + 1);
    start..code[at..].find([';', '\n']).map_or(code.len(), |after| at + after)
}

/// The relative name for an absolute path, if `statement` uses it in place of a standard stream.
/// Other absolute paths, such as a log's, are the program's own business.
fn stand_in(path: &str, statement: &str, writes: bool) -> Option<&'static str> {
    let (stream, usual_name, relative) = match writes {
        true => (r"\b(stdout|setOut)\b", r"(?i)/out(put)?\.txt$|\.out$", "output.txt"),
        false => (r"\b(stdin|setIn)\b", r"(?i)input[^/]*\.txt$|[/.]in(\.txt)?$", "input.txt"),
    };
    (pattern(stream).is_match(statement) || pattern(usual_name).is_match(path)).then_some(relative)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Language;

    fn scan(text: &str) -> (String, NamedFiles) {
        let mut files = NamedFiles::default();
        (files.scan(&SourceFile::new(text.to_owned(), Some(Language::Cpp))), files)
    }

    #[test]
    fn redirections_are_found_but_not_in_comments() {
        let (_, files) = scan(
            r#"freopen("../res/data", "r", stdin); freopen("b.txt", "w", stdout); // fopen("c.txt")"#,
        );
        assert_eq!(
            (files.inputs, files.outputs),
            (vec!["../res/data".into()], vec!["b.txt".into()])
        );
    }

    #[test]
    fn only_absolute_paths_that_replace_a_stream_are_rewritten() {
        let (text, _) = scan(
            r#"freopen("/me/a", "r", stdin); fopen("/me/inputs.txt", "a"); fopen("/dev/stdin", "r");"#,
        );
        assert_eq!(
            text,
            r#"freopen("input.txt", "r", stdin); fopen("/me/inputs.txt", "a"); fopen("/dev/stdin", "r");"#
        );
    }

    #[test]
    fn absolute_paths_are_followed_through_variables() {
        for (before, after) in [
            (
                r#"const char *p = "/me/a"; freopen(p, "r", stdin);"#,
                r#"const char *p = "input.txt"; freopen(p, "r", stdin);"#,
            ),
            (
                "#define OUT \"/me/b\"\nfreopen(OUT, \"w\", stdout);",
                "#define OUT \"output.txt\"\nfreopen(OUT, \"w\", stdout);",
            ),
            (
                r#"d = "/me"; stdout = open(d + "/o.txt", "w");"#,
                r#"d = "./"; stdout = open(d + "/o.txt", "w");"#,
            ),
            (
                r#"log = "/me/inputs.txt"; open(log, "a");"#,
                r#"log = "/me/inputs.txt"; open(log, "a");"#,
            ),
        ] {
            assert_eq!(scan(before).0, after);
        }
    }
}
