//! Regression files.
//!
//! Each file is a header and the input as its generator prints it. Format 1 needs nothing more if
//! the generator can read that back, and has a `recipe:` line for a strategy or an `Arbitrary`
//! type. Format 2 ends with the size and the choices that the input is drawn from.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::files::{self, Unwritable};
use crate::choice::{Choice, Draw};
use crate::source::{DynInput, NOT_DRAWN, Source, Traced, tracing};
use crate::support::printed::{show_the_same, unordered_digest};
use crate::tuning::search::REBUILDS;

const HEADER: &str = "# twincheck input, format";
pub const RECIPE_LINE: &str = "\nrecipe: ";
const SIZE_LINE: &str = "\nsize: ";
const CHOICES_LINE: &str = "\nchoices:";

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(transparent)]
    Unwritable(#[from] Unwritable),
    #[error("cannot replay {}: {error}", path.display())]
    Unreadable { path: PathBuf, error: FormatError },
    #[error("it could not be replayed: {0}")]
    Unsavable(FormatError),
}

/// Why a text does not stand for an input.
#[derive(Debug, thiserror::Error)]
pub enum FormatError {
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

/// Saves the input itself if it can be read back, since that outlives any change to the generator.
/// Otherwise saves what `trace` draws.
pub fn save(
    folder: &Path,
    inputs: &dyn Source,
    input: &DynInput,
    trace: Option<&[Choice]>,
) -> Result<PathBuf, StoreError> {
    // A file that cannot be read back would fail every later run.
    let checked = |text: String| parse(inputs, &text).map(|_| text);
    let text = checked(format_1(inputs, input))
        .or_else(|error| checked(trace.and_then(|trace| format_2(inputs, trace)).ok_or(error)?));
    Ok(files::save(folder, "txt", &text.map_err(StoreError::Unsavable)?)?)
}

fn format_1(inputs: &dyn Source, input: &DynInput) -> String {
    let bytes: Vec<String> = input.recipe().iter().map(|byte| format!("{byte:02x}")).collect();
    let recipe =
        if bytes.is_empty() { String::new() } else { RECIPE_LINE.to_owned() + &bytes.join(" ") };
    format!("{HEADER} 1\n{}{recipe}\n", inputs.print(input).trim_end_matches('\n'))
}

fn format_2(inputs: &dyn Source, trace: &[Choice]) -> Option<String> {
    let shown = inputs.print(&tracing::redraw(inputs, trace)?.input);
    let values: String = trace[1..].iter().map(|choice| format!(" {}", choice.value)).collect();
    let (shown, size) = (shown.trim_end_matches('\n'), trace[0].value);
    Some(format!("{HEADER} 2\n{shown}{SIZE_LINE}{size}{CHOICES_LINE}{values}\n"))
}

/// What a folder holds.
#[derive(Default)]
pub struct Saved {
    pub inputs: Vec<Traced>,
    /// The files whose inputs the generator no longer draws.
    pub outdated: Vec<PathBuf>,
}

pub fn load(folder: &Path, inputs: &dyn Source) -> Result<Saved, StoreError> {
    let mut saved = Saved::default();
    for path in files::list(folder, "txt") {
        let input = match fs::read_to_string(&path) {
            Ok(text) if is_proptests(&text) => continue,
            Ok(text) => parse(inputs, &text),
            Err(error) => Err(error.into()),
        };
        match input {
            Ok(input) => saved.inputs.push(input),
            Err(FormatError::Refused(why)) if why == NOT_DRAWN => saved.outdated.push(path),
            Err(error) => return Err(StoreError::Unreadable { path, error }),
        }
    }
    Ok(saved)
}

/// proptest keeps the seeds for `src/NAME/fast.rs` in the folder of a problem called NAME.
fn is_proptests(text: &str) -> bool {
    let is_seed = |line: &str| {
        ["# Seeds for failure cases", "cc ", "xs "].iter().any(|start| line.starts_with(start))
    };
    !text.contains(HEADER) && text.trim_start_matches('\u{feff}').lines().any(is_seed)
}

pub fn parse(inputs: &dyn Source, text: &str) -> Result<Traced, FormatError> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (header, body) = (text.trim_start_matches('\u{feff}').trim_start().split_once('\n'))
        .ok_or(FormatError::Header)?;
    match header.split_whitespace().collect::<Vec<_>>().join(" ").strip_prefix(HEADER) {
        Some(" 1") => parse_format_1(inputs, body),
        Some(" 2") => parse_format_2(inputs, body),
        _ => Err(FormatError::Header),
    }
}

fn parse_format_1(inputs: &dyn Source, mut body: &str) -> Result<Traced, FormatError> {
    let input = inputs.read(&mut body).map_err(FormatError::Refused)?;
    match body.trim() {
        "" => Ok(Traced { input, trace: None }),
        extra => Err(FormatError::Trailing(extra.to_owned())),
    }
}

fn parse_format_2(inputs: &dyn Source, body: &str) -> Result<Traced, FormatError> {
    let parts = || {
        let (rest, values) = body.rsplit_once(CHOICES_LINE)?;
        let (shown, size) = rest.rsplit_once(SIZE_LINE.trim_end())?;
        let values: Option<Vec<i128>> =
            values.split_whitespace().map(|value| value.parse().ok()).collect();
        Some((shown, size.trim().parse().ok()?, values?))
    };
    let (shown, size, values) = parts().ok_or(FormatError::Choices)?;
    let build = |values: &[i128]| {
        let decode = || tracing::decode(inputs, Draw::from_values(values, size));
        // A generator may have had no print of its own when the file was saved.
        rebuilt(shown, &decode, &|built| inputs.print(&built.input))
            .or_else(|| rebuilt(shown, &decode, &|built| format!("{:?}", built.input.value())))
    };
    build(&values)
        .or_else(|| build(&inputs.renumber(shown, &values, size)?))
        .ok_or(FormatError::GeneratorChanged)
}

/// What `build` gives, if that is the input that a file has `shown`.
///
/// A generator that goes through a hash set builds its input in another order each time. Only for
/// such a one is it enough that the same characters are there.
pub fn rebuilt<T>(
    shown: &str,
    build: &dyn Fn() -> Option<T>,
    print: &dyn Fn(&T) -> String,
) -> Option<T> {
    let mut prints = Vec::new();
    for _ in 0..REBUILDS {
        let built = build()?;
        let text = print(&built);
        if show_the_same(&text, shown) {
            return Some(built);
        }
        prints.push(Some(text).filter(|text| unordered_digest(text) == unordered_digest(shown))?);
    }
    build().filter(|_| prints.iter().any(|text| !show_the_same(text, &prints[0])))
}
