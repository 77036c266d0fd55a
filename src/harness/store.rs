//! Failures kept as readable files, which outlive any change to a generator.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::draw::fingerprint;
use super::source::Sample;
use super::{Answer, Input, Problem, recipe};

/// The first line of a regression file. The number is the format's version.
const HEADER: &str = "# twincheck input, format 1";

/// Writes `text` into `folder` under a name made from it. No existing file is ever changed.
pub(crate) fn save(folder: &Path, extension: &str, text: &str) -> Result<PathBuf, String> {
    let write = || -> io::Result<PathBuf> {
        fs::create_dir_all(folder)?;
        let mut number = fingerprint(text.as_bytes()) as u32;
        loop {
            let path = folder.join(format!("{number:08x}.{extension}"));
            match File::create_new(&path) {
                Ok(mut file) => return file.write_all(text.as_bytes()).map(|()| path),
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) => {
                    return Ok(path);
                }
                Err(_) => number = number.wrapping_add(1),
            }
        }
    };
    write().map_err(|error| format!("cannot write to {}: {error}", folder.display()))
}

/// The files in `folder` with this extension, newest first.
pub(crate) fn list(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = (entries.map(|entry| entry.path()))
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect();
    paths.sort_by_cached_key(|path| {
        let modified = fs::metadata(path).and_then(|file| file.modified());
        (Reverse(modified.ok()), path.clone())
    });
    paths
}

/// `name` with whatever is unsafe in a file name replaced.
pub(crate) fn file_name(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
}

pub(super) fn save_regression<I: Input, O: Answer>(
    root: &Path,
    problem: &Problem<I, O>,
    sample: &Sample<I>,
) -> Result<PathBuf, String> {
    let input = problem.inputs.print(sample);
    let recipe = recipe::stored_form(&sample.recipe);
    let text = format!("{HEADER}\n{}{recipe}\n", input.trim_end_matches('\n'));
    // A file that cannot be read back would fail every later run.
    parse_regression(problem, &text)?;
    save(&root.join(file_name(problem.name())), "txt", &text)
}

pub(super) fn load_regressions<I: Input, O: Answer>(
    root: &Path,
    problem: &Problem<I, O>,
) -> Result<Vec<Sample<I>>, String> {
    let mut paths = list(&root.join(file_name(problem.name())), "txt");
    // Modification times differ between clones, and a seeded run must not.
    paths.sort();
    let load = |path: &PathBuf| {
        (fs::read_to_string(path).map_err(|error| error.to_string()))
            .and_then(|text| parse_regression(problem, &text))
            .map_err(|reason| format!("cannot replay {}: {reason}", path.display()))
    };
    paths.iter().map(load).collect()
}

/// Whether `text` is meant as a regression file, of any version and even if damaged.
pub(crate) fn is_regression(text: &str) -> bool {
    text.contains("twincheck")
}

pub(crate) fn parse_regression<I: Input, O: Answer>(
    problem: &Problem<I, O>,
    text: &str,
) -> Result<Sample<I>, String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut rest = (text.trim_start_matches('\u{feff}').trim_start().split_once('\n'))
        .and_then(|(header, rest)| header.split_whitespace().eq(HEADER.split(' ')).then_some(rest))
        .ok_or_else(|| format!("its first line is not `{HEADER}`"))?;
    let sample = problem.inputs.read(&mut rest)?;
    match rest.trim() {
        "" => Ok(sample),
        extra => Err(format!("`{extra}` follows the input")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saving_never_overwrites() {
        let folder = tempfile::tempdir().unwrap();
        let first = save(folder.path(), "in", "1 2\n").unwrap();
        assert_eq!(save(folder.path(), "in", "1 2\n").unwrap(), first);

        fs::write(&first, "edited").unwrap();
        let second = save(folder.path(), "in", "1 2\n").unwrap();
        assert_eq!(fs::read_to_string(first).unwrap(), "edited");
        assert_eq!(fs::read_to_string(second).unwrap(), "1 2\n");
    }
}
