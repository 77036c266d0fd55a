//! Failures kept as readable files.
//!
//! Each file is a header and the input as its generator prints it. Format 1 needs nothing more if
//! the generator can read that back, and has a `recipe:` line for a strategy or an `Arbitrary`
//! type. Format 2 ends with the size and the choices that the input is drawn from.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::draw::Choice;
use super::sample::{Sample, Traced};
use super::{Generator, Input, fingerprint, shrink};

const HEADER: &str = "# twincheck input, format";
pub(crate) const RECIPE_LINE: &str = "\nrecipe: ";
const SIZE_LINE: &str = "\nsize: ";
const CHOICES_LINE: &str = "\nchoices:";

type Inputs<I> = dyn Generator<Input = Sample<I>>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("cannot write to {}: {error}", folder.display())]
    Unwritable { folder: PathBuf, error: io::Error },
    #[error("cannot replay {}: {error}", path.display())]
    Unreadable { path: PathBuf, error: FormatError },
    #[error("it could not be replayed: {0}")]
    Unsavable(FormatError),
}

/// Why a text does not stand for an input.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FormatError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("its first line is not `{HEADER} 1` or `{HEADER} 2`")]
    Header,
    #[error("it does not end with a `size:` line and a `choices:` line of whole numbers")]
    Choices,
    #[error(
        "the generator has changed and no longer builds this input; keep it with \
         `Problem::example` and delete the file"
    )]
    GeneratorChanged,
    #[error("`{0}` follows the input")]
    Trailing(String),
    /// What the generator's own `read` said.
    #[error("{0}")]
    Refused(String),
}

/// Writes `text` into `folder` under a name made from it. No existing file is ever changed.
pub(crate) fn save(folder: &Path, extension: &str, text: &str) -> Result<PathBuf, StoreError> {
    let write = || -> io::Result<PathBuf> {
        fs::create_dir_all(folder)?;
        let mut number = fingerprint(text.as_bytes()) as u32;
        loop {
            let path = folder.join(format!("{number:08x}.{extension}"));
            match File::create_new(&path) {
                Ok(mut file) => {
                    // Half a file would be replayed as if it were whole.
                    let written = file.write_all(text.as_bytes());
                    return written.inspect_err(|_| drop(fs::remove_file(&path))).map(|()| path);
                }
                Err(error) if error.kind() != ErrorKind::AlreadyExists => return Err(error),
                Err(_) if fs::read(&path).is_ok_and(|old| old == text.as_bytes()) => {
                    return Ok(path);
                }
                Err(_) => number = number.wrapping_add(1),
            }
        }
    };
    write().map_err(|error| StoreError::Unwritable { folder: folder.to_owned(), error })
}

/// The files in `folder` with this extension, by name.
pub(crate) fn list(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = (entries.map(|entry| entry.path()))
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect();
    paths.sort();
    paths
}

/// `name` with whatever is unsafe in a file name replaced.
pub(crate) fn file_name(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
}

/// Whether two prints show one value. Characters are compared unordered, since a hash map prints in
/// another order each time.
pub(crate) fn show_the_same(a: &str, b: &str) -> bool {
    a == b || unordered_digest(a) == unordered_digest(b)
}

pub(super) fn unordered_digest(text: &str) -> u64 {
    let mixed = |character: char| fastrand::Rng::with_seed(character.into()).u64(..);
    text.trim().chars().map(mixed).fold(0, u64::wrapping_add)
}

/// Saves the input itself if it can be read back, since that outlives any change to the generator.
/// Otherwise saves what `trace` draws.
pub(super) fn save_regression<I: Input>(
    folder: &Path,
    inputs: &Inputs<I>,
    sample: &Sample<I>,
    trace: Option<&[Choice]>,
) -> Result<PathBuf, StoreError> {
    // A file that cannot be read back would fail every later run.
    let checked = |text: String| parse_regression(inputs, &text).map(|_| text);
    let text = checked(format_1(inputs, sample))
        .or_else(|error| checked(trace.and_then(|trace| format_2(inputs, trace)).ok_or(error)?));
    save(folder, "txt", &text.map_err(StoreError::Unsavable)?)
}

fn format_1<I: Input>(inputs: &Inputs<I>, sample: &Sample<I>) -> String {
    let bytes: Vec<String> = sample.recipe.iter().map(|byte| format!("{byte:02x}")).collect();
    let recipe =
        if bytes.is_empty() { String::new() } else { RECIPE_LINE.to_owned() + &bytes.join(" ") };
    format!("{HEADER} 1\n{}{recipe}\n", inputs.print(sample).trim_end_matches('\n'))
}

fn format_2<I: Input>(inputs: &Inputs<I>, trace: &[Choice]) -> Option<String> {
    let shown = inputs.print(&shrink::redraw(inputs, trace)?.input);
    let values: String = trace[1..].iter().map(|choice| format!(" {}", choice.value)).collect();
    let (shown, size) = (shown.trim_end_matches('\n'), trace[0].value);
    Some(format!("{HEADER} 2\n{shown}{SIZE_LINE}{size}{CHOICES_LINE}{values}\n"))
}

pub(super) fn load_regressions<I: Input>(
    folder: &Path,
    inputs: &Inputs<I>,
) -> Result<Vec<Traced<Sample<I>>>, StoreError> {
    let load = |path: &Path| parse_regression(inputs, &fs::read_to_string(path)?);
    let named = |path: PathBuf| load(&path).map_err(|error| StoreError::Unreadable { path, error });
    let is_ours = |path: &PathBuf| !fs::read_to_string(path).is_ok_and(|text| is_proptests(&text));
    list(folder, "txt").into_iter().filter(is_ours).map(named).collect()
}

/// proptest keeps the seeds for `src/NAME/fast.rs` in the folder of a problem called NAME.
fn is_proptests(text: &str) -> bool {
    let is_seed = |line: &str| {
        ["# Seeds for failure cases", "cc ", "xs "].iter().any(|it| line.starts_with(it))
    };
    !text.contains(HEADER) && text.trim_start_matches('\u{feff}').lines().any(is_seed)
}

pub(crate) fn parse_regression<I: Input>(
    inputs: &Inputs<I>,
    text: &str,
) -> Result<Traced<Sample<I>>, FormatError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (header, body) = (text.trim_start_matches('\u{feff}').trim_start().split_once('\n'))
        .ok_or(FormatError::Header)?;
    match header.split_whitespace().collect::<Vec<_>>().join(" ").strip_prefix(HEADER) {
        Some(" 1") => parse_format_1(inputs, body),
        Some(" 2") => parse_format_2(inputs, body),
        _ => Err(FormatError::Header),
    }
}

fn parse_format_1<I: Input>(
    inputs: &Inputs<I>,
    mut body: &str,
) -> Result<Traced<Sample<I>>, FormatError> {
    let input = inputs.read(&mut body).map_err(FormatError::Refused)?;
    match body.trim() {
        "" => Ok(Traced { input, trace: None }),
        extra => Err(FormatError::Trailing(extra.to_owned())),
    }
}

fn parse_format_2<I: Input>(
    inputs: &Inputs<I>,
    body: &str,
) -> Result<Traced<Sample<I>>, FormatError> {
    let parts = || {
        let (rest, values) = body.rsplit_once(CHOICES_LINE)?;
        let (shown, size) = rest.rsplit_once(SIZE_LINE.trim_end())?;
        let values: Option<Vec<i128>> =
            values.split_whitespace().map(|it| it.parse().ok()).collect();
        Some((shown, size.trim().parse().ok()?, values?))
    };
    let (shown, size, values) = parts().ok_or(FormatError::Choices)?;
    let is_as_shown = |drawn: &Traced<_>| show_the_same(&inputs.print(&drawn.input), shown);
    shrink::replay(inputs, &values, size).filter(is_as_shown).ok_or(FormatError::GeneratorChanged)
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
