//! The files that a program reads and writes instead of its standard streams.

use std::path::{Path, PathBuf};

use super::source::{Source, pattern};

const EXTENSIONS: &str = r"(?i)\.(txt|in|inp|input|dat|out|output|ans)$";
const OUTPUT_WORDS: &str = r"(?i)out|\.ans$|answer|result|\.log$|debug";
/// The code just before a literal that names a file.
const OPENING: &str = r"(open|[fF]ile\w*|fstream(\s+\w+)?|Path|Paths\.get|Path\.of|read_to_string|File::create|PrintWriter|PrintStream)\s*[({]\s*r?.$";
/// The code around a literal that stands in for a standard stream.
const STANDARD_INPUT: &str = r"\bstdin\b|\bsetIn\b";
const STANDARD_OUTPUT: &str = r"\bstdout\b|\bsetOut\b";
const WRITING: &str = r#"["'][wa][bt+]*["']|ofstream|Output|Writer|Print|write|append|create"#;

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
    pub(super) fn scan(&mut self, source: &Source) -> String {
        let [extension, opening, stdin, stdout, writing, input_name] = [
            EXTENSIONS,
            OPENING,
            STANDARD_INPUT,
            STANDARD_OUTPUT,
            WRITING,
            r"(?i)input[^/]*\.txt$|[/.]in(\.txt)?$",
        ]
        .map(pattern);
        let (mut text, code) = (source.text.clone(), source.code());
        for literal in source.literals.iter().rev() {
            let name = source.text[literal.clone()].replace(r"\\", r"\");
            let start = code[..literal.start].rfind([';', '\n']).map_or(0, |at| at + 1);
            let end =
                code[literal.end..].find([';', '\n']).map_or(code.len(), |at| literal.end + at);
            let opened = opening.is_match(&code[start..literal.start]);
            if !opened && !extension.is_match(&name)
                || name.starts_with("/dev/")
                || name.starts_with("/proc/")
            {
                continue;
            }
            let writes = opened && writing.is_match(&source.text[start..end]);
            if opened && Path::new(&name).has_root() {
                let (stand_in, writes) = match (writes, &code[start..end]) {
                    (true, statement)
                        if stdout.is_match(statement) || name.ends_with("/output.txt") =>
                    {
                        ("output.txt", true)
                    }
                    (false, statement)
                        if stdin.is_match(statement) || input_name.is_match(&name) =>
                    {
                        ("input.txt", false)
                    }
                    _ => continue,
                };
                text.replace_range(literal.clone(), stand_in);
                self.add(stand_in, writes);
            } else {
                // A leading slash follows some folder, most often the script's own.
                self.add(name.trim_start_matches('/'), writes);
            }
        }
        text
    }

    /// Notes the file names in an executable, where macros have been expanded and joined.
    pub(super) fn scan_executable(&mut self, bytes: &[u8]) {
        let extension = pattern(EXTENSIONS);
        let strings =
            bytes.split(|&byte| byte < b' ').filter(|it| it.len() < 100 && it.contains(&b'.'));
        for name in
            strings.filter_map(|it| str::from_utf8(it).ok()).filter(|it| extension.is_match(it))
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::Language;

    fn scan(text: &str) -> (String, NamedFiles) {
        let mut files = NamedFiles::default();
        (files.scan(&Source::new(text.to_owned(), Some(Language::Cpp))), files)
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
}
