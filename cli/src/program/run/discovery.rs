//! Learns a program's [`Wiring`] from what it does with its first case.
//!
//! It first runs as on a judge, with standard input alone. Only a program that does not read that
//! is offered the case under the name of a file that it tried to open.

use std::fs;
use std::path::{Path, PathBuf};

use super::scratch::Traces;
use super::view::normalized;
use super::wiring::Wiring;
use super::{Outcome, Runner};
use crate::program::function::pattern;
use crate::program::text::decode_file;
use crate::program::{Job, Language, ProgramError};

/// Files that runtimes open, and nobody keeps an input in.
const RUNTIME_EXTENSIONS: [&str; 9] =
    ["so", "pyc", "class", "jar", "json", "cfg", "pth", "zip", "properties"];
const SYSTEM_FOLDERS: [&str; 7] = ["/dev", "/proc", "/sys", "/etc", "/usr", "/lib", "/lib64"];
/// Where opens cannot be seen, what a name in a program's text must look like to be offered.
const INPUT_NAME: &str = r"(?i)[\w./-]*\w\.(txt|in|inp|input|dat)\b";

/// A file that may be the program's input.
#[derive(Debug, PartialEq)]
struct Candidate {
    name: PathBuf,
    exists: bool,
}

pub(super) struct Discovery {
    pub(super) wiring: Wiring,
    /// The user's files that it reads besides its input.
    pub(super) borrowed: Vec<PathBuf>,
}

impl Runner {
    /// The wiring, and the outcome of `job` under it.
    pub(super) fn discover(&self, job: &Job<'_>) -> Result<(Discovery, Outcome), ProgramError> {
        let plain = self.plain.clone();
        let first = self.run_once(&plain, job, false)?;
        let candidates = self.candidates(&first.traces);
        let names = |wanted: fn(&&Candidate) -> bool| -> Vec<PathBuf> {
            candidates.iter().filter(wanted).map(|it| it.name.clone()).collect()
        };
        let (all, existing) = (names(|_| true), names(|file| file.exists));
        let opened = &first.traces.opened;
        let has_input = first.traces.has_read_stdin
            || plain.inputs.iter().any(|name| !opened.is_known || opened.reads.contains_key(name));
        if has_input || all.is_empty() {
            return Ok((Discovery { wiring: plain, borrowed: existing }, first));
        }
        let attempt = |wiring: Wiring| {
            let outcome = self.run_once(&wiring, job, false)?;
            Ok::<_, ProgramError>((Discovery { wiring, borrowed: Vec::new() }, outcome))
        };
        // As in `if (fopen("input.txt", "r")) freopen(...)`, which is harmless on a judge.
        if !existing.is_empty() {
            let without = attempt(Wiring { hidden: existing.clone(), ..plain.clone() })?;
            if without.1.traces.has_read_stdin {
                return Ok(without);
            }
        }
        let name = self.name.clone();
        if !existing.is_empty() && all.len() > 1 {
            let files: Vec<_> = all.iter().map(|path| path.to_string_lossy()).collect();
            return Err(ProgramError::UnclearInput { name, files: files.join(" and ") });
        }
        if !opened.is_known && all.iter().all(|path| path.is_absolute()) {
            return Err(ProgramError::AbsoluteInput { name, file: all[0].clone() });
        }
        let offered = attempt(Wiring { inputs: all, ..plain.clone() })?;
        // If it goes on to read standard input, what it lacked was a file of data.
        Ok(match offered.1.traces.has_read_stdin {
            true => (Discovery { wiring: plain, borrowed: Vec::new() }, first),
            false => offered,
        })
    }

    fn candidates(&self, traces: &Traces) -> Vec<Candidate> {
        let sources = &self.launch.sources;
        let read = |source| fs::read(source).map(|bytes| decode_file(&bytes)).unwrap_or_default();
        let is_ours =
            |name: &Path| self.launch.scripts.iter().any(|(ours, _)| name.ends_with(ours));
        let is_written = |name: &Path| traces.written.iter().any(|(written, _)| written == name);
        let text = std::cell::LazyCell::new(|| sources.iter().map(read).collect::<String>());
        let mut candidates = match traces.opened.is_known {
            true => (traces.opened.reads.iter())
                .map(|(name, &exists)| Candidate { name: name.clone(), exists })
                .collect(),
            false if traces.has_read_stdin => Vec::new(),
            false => named_in(&text, traces),
        };
        candidates.retain(|Candidate { name, .. }| {
            let is_the_users = || {
                sources.iter().any(|source| source.parent() == name.parent())
                    || name.file_name().is_some_and(|name| text.contains(&*name.to_string_lossy()))
            };
            may_be_data(name, sources)
                && !is_ours(name)
                && !is_written(name)
                && !self.plain.inputs.contains(name)
                && (name.is_relative() || is_the_users())
        });
        candidates
    }
}

fn may_be_data(name: &Path, sources: &[PathBuf]) -> bool {
    let file = name.file_name().unwrap_or_default().to_string_lossy();
    let is_like = |source: &PathBuf| {
        source == name || name.extension().is_some() && source.extension() == name.extension()
    };
    !(file.is_empty()
        || file.starts_with('.')
        || file.split('.').skip(1).any(|part| RUNTIME_EXTENSIONS.contains(&part))
        || Language::of(name).is_some()
        || sources.iter().any(is_like)
        || SYSTEM_FOLDERS.iter().any(|folder| name.starts_with(folder))
        || name.is_absolute() && name.is_dir())
}

/// The likely names of an input: those in the program's text, and those of its outputs' twins.
fn named_in(text: &str, traces: &Traces) -> Vec<Candidate> {
    let twins = (traces.written.iter())
        .flat_map(|(name, _)| ["in", "inp"].map(|extension| name.with_extension(extension)));
    let is_output = |name: &str| {
        name.to_lowercase().rsplit('/').next().is_some_and(|last| last.starts_with("out"))
    };
    let looks_like_input = pattern(INPUT_NAME);
    let named = looks_like_input
        .find_iter(text)
        .map(|found| found.as_str())
        .filter(|name| !is_output(name));
    // As in `__dirname + "/input.txt"`.
    let named =
        named.map(|name| name.strip_prefix('/').filter(|rest| !rest.contains('/')).unwrap_or(name));
    let mut names: Vec<PathBuf> =
        named.map(|name| normalized(Path::new(name))).chain(twins).collect();
    names.sort();
    names.dedup();
    names.into_iter().map(|name| Candidate { name, exists: false }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn where_opens_cannot_be_seen_the_likely_names_are_offered() {
        let traces = Traces {
            stdout: Vec::new(),
            stderr: Vec::new(),
            written: vec![("task.out".into(), Vec::new())],
            opened: Default::default(),
            has_read_stdin: false,
        };
        let text = r#"open("./res/a.txt"); read(__dirname + "/b.in"); open("output.txt", "w")"#;
        let names: Vec<PathBuf> =
            named_in(text, &traces).into_iter().map(|file| file.name).collect();
        assert_eq!(names, ["b.in", "res/a.txt", "task.in", "task.inp"].map(PathBuf::from));
    }

    #[test]
    fn code_and_the_systems_files_are_never_an_input() {
        let is_data = |name| may_be_data(Path::new(name), &["/me/a.rb".into()]);
        assert_eq!(["in.txt", "input", "/me/1.in"].map(is_data), [true; 3]);
        let others =
            ["lib.py", "/me/b.rb", "libm.so.6", ".hotspotrc", "/etc/passwd", "package.json"];
        assert_eq!(others.map(is_data), [false; 6]);
    }
}
