//! Inputs with known answers, as statements and judges give them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::files::{SAVED_FOLDER, read_text};
use crate::program::text::{is_invisible, with_plain_line_ends, without_invisibles};
use crate::terminal::output::listed;

/// A word that marks an input's name, and those that stand in its place in the answer's.
const INPUT_WORDS: [&str; 3] = ["in", "inp", "input"];
const ANSWER_WORDS: [&str; 5] = ["ans", "answer", "expected", "sol", POLYGON_ANSWER];
/// These do too, but people also give them to what their own program printed, so they come second.
const OUTPUT_WORDS: [&str; 2] = ["out", "output"];
/// Polygon's tests have bare names such as `01`, and their answers add this.
const POLYGON_ANSWER: &str = "a";
/// The folders that a problem's folder keeps samples in.
const SAMPLE_FOLDERS: [&str; 3] = ["test", "tests", "samples"];
/// How far below a folder that `--samples` names they are looked for.
const DEEPEST: usize = 4;
/// The extensions that either may have, beside those words.
const PLAIN_EXTENSIONS: [&str; 2] = ["txt", "dat"];

pub(crate) struct Sample {
    pub(crate) path: PathBuf,
    pub(crate) input: String,
    pub(crate) answer: Option<String>,
    pub(crate) answer_path: PathBuf,
}

impl Sample {
    /// Whether it is a bare `input.txt`, which people run their program on by hand.
    pub(crate) fn is_scratch(&self) -> bool {
        input_word(&self.path)
            .is_some_and(|(before, after)| before.is_empty() && !after.contains(char::is_numeric))
    }

    /// As `a.in` and `input3.txt` have, and `work_in_progress.txt` has not.
    fn has_test_name(&self) -> bool {
        let is_numbered = |(before, after): (&str, &str)| {
            before.is_empty()
                && after.trim_start_matches(['_', '-', '.']).starts_with(char::is_numeric)
        };
        self.path.extension().is_some_and(|end| end == "in")
            || input_word(&self.path).is_some_and(is_numbered)
    }

    pub(crate) fn may_be_own_output(&self) -> bool {
        word_in(&self.answer_path, &OUTPUT_WORDS).is_some()
    }
}

/// The samples that `--samples` names.
pub(crate) fn at(path: &Path, warnings: &mut Vec<String>) -> anyhow::Result<Vec<Sample>> {
    let is_folder =
        fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?.is_dir();
    let samples = match is_folder {
        true => among(&files_below(path, DEEPEST), &[path.to_owned()], warnings)?,
        false => vec![read(path, warnings)?],
    };
    ensure!(
        samples.iter().any(|sample| sample.answer.is_some()),
        "{} has no input with its answer; name them as `1.in` and `1.out`, or `input1.txt` and `output1.txt`",
        path.display()
    );
    Ok(samples)
}

/// The input at `path` as a sample, if it has an answer beside it.
pub(crate) fn if_answered(
    path: &Path,
    warnings: &mut Vec<String>,
) -> anyhow::Result<Option<Sample>> {
    let words = [&ANSWER_WORDS[..], &OUTPUT_WORDS].concat();
    answer_paths(path, &words)
        .iter()
        .any(|answer| answer.is_file())
        .then(|| read(path, warnings))
        .transpose()
}

/// A package's tests, shortest first. They are taken as they are, since a judge would.
pub(crate) fn of_package(tests: &[(PathBuf, PathBuf)]) -> anyhow::Result<Vec<Sample>> {
    let text = |path: &Path| read_text(path).map(|text| with_plain_line_ends(&text));
    let read = |(path, answer_path): &(PathBuf, PathBuf)| {
        let answer = answer_path.is_file().then(|| text(answer_path)).transpose()?;
        Ok(Sample {
            path: path.clone(),
            input: text(path)?,
            answer,
            answer_path: answer_path.clone(),
        })
    };
    let mut samples: Vec<Sample> = tests.iter().map(read).collect::<anyhow::Result<_>>()?;
    samples.sort_by_key(|sample| sample.input.len());
    Ok(samples)
}

/// Those in a problem's folder itself, and in its folders of tests.
pub(crate) fn in_folder(folder: &Path, warnings: &mut Vec<String>) -> anyhow::Result<Vec<Sample>> {
    let mut homes = Vec::from(SAMPLE_FOLDERS.map(|name| folder.join(name)));
    let files = Vec::from_iter(
        homes.iter().flat_map(|home| files_below(home, DEEPEST)).chain(files_in(folder)),
    );
    homes.push(folder.to_owned());
    among(&files, &homes, warnings)
}

/// Shortest first. An input with no answer counts only in one of `homes`, since a folder below may hold
/// illegal ones.
fn among(
    files: &[PathBuf],
    homes: &[PathBuf],
    warnings: &mut Vec<String>,
) -> anyhow::Result<Vec<Sample>> {
    let is_input = |path: &&PathBuf| {
        input_word(path).is_some()
            || polygon_answer(path).is_file()
            || path.parent().is_some_and(is_folder_of_inputs)
    };
    let inputs: Vec<&PathBuf> = files.iter().filter(is_input).collect();
    let mut samples: Vec<Sample> =
        inputs.iter().map(|path| read(path, warnings)).collect::<Result<_, _>>()?;
    let answers: HashSet<PathBuf> = inputs
        .iter()
        .flat_map(|path| answer_paths(path, &[&ANSWER_WORDS[..], &OUTPUT_WORDS].concat()))
        .collect();
    let is_stray = |path: &&PathBuf| {
        let is_numbered =
            path.file_name().is_some_and(|name| name.to_string_lossy().contains(char::is_numeric));
        is_numbered
            && word_in(path, &["ans", "out"]).is_some_and(|(_, after)| after.is_empty())
            && !answers.contains(*path)
            && which::which(Path::new(".").join(path)).is_err()
    };
    warnings.extend(
        listed(files.iter().filter(is_stray).map(PathBuf::as_path))
            .map(|names| format!("no input was found for {names}")),
    );
    let has_text = |text: &String| !text.trim().is_empty();
    samples.retain(|sample| sample.answer.is_some() || sample.has_test_name());
    let at_home = HashSet::<PathBuf>::from_iter(homes.iter().flat_map(|home| files_in(home)));
    let below = Vec::from_iter(
        samples.extract_if(.., |sample| sample.answer.is_none() && !at_home.contains(&sample.path)),
    );
    warnings.extend(
        listed(below.iter().map(|sample| sample.path.as_path()))
            .map(|names| format!("{names} did not run, for want of an answer beside it")),
    );
    samples
        .retain(|sample| has_text(&sample.input) || sample.answer.as_ref().is_some_and(has_text));
    samples.sort_by_key(|sample| sample.input.len());
    Ok(samples)
}

/// Hidden folders and our own are passed over.
fn files_below(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().filter(|_| depth > 0);
    let is_wanted = |entry: &fs::DirEntry| {
        entry.file_name() != SAVED_FOLDER && !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut folders = Vec::from_iter(
        entries.filter(is_wanted).map(|entry| entry.path()).filter(|path| path.is_dir()),
    );
    folders.sort();
    files_in(folder)
        .into_iter()
        .chain(folders.iter().flat_map(|folder| files_below(folder, depth - 1)))
        .collect()
}

/// In order of their names, which leave out a `./`.
pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<PathBuf> = paths
        .filter(|path| path.is_file())
        .map(|path| path.strip_prefix(".").unwrap_or(&path).to_owned())
        .collect();
    files.sort();
    files
}

fn read(path: &Path, warnings: &mut Vec<String>) -> anyhow::Result<Sample> {
    let existing = |words| answer_paths(path, words).into_iter().filter(|path| path.is_file());
    let (answers, outputs) =
        (Vec::from_iter(existing(&ANSWER_WORDS)), Vec::from_iter(existing(&OUTPUT_WORDS)));
    let mut sample = Sample {
        path: path.to_owned(),
        input: text_of(path, warnings)?,
        answer: None,
        answer_path: PathBuf::new(),
    };
    for other in answers.iter().chain(&outputs) {
        let text = text_of(other, warnings)?;
        let Some(answer) = &sample.answer else {
            (sample.answer, sample.answer_path) = (Some(text), other.clone());
            continue;
        };
        if !answer.split_whitespace().eq(text.split_whitespace()) {
            let (first, second) = (sample.answer_path.display(), other.display());
            ensure!(
                !answers.is_empty() && outputs.contains(other),
                "{first} and {second} are different answers to {}; remove one",
                path.display()
            );
            warnings.push(format!("{second} differs from {first}, which is taken as the answer"));
        }
    }
    Ok(sample)
}

/// A sample that was pasted from a web page has no-break spaces and the like, which a judge's has not.
fn text_of(path: &Path, warnings: &mut Vec<String>) -> anyhow::Result<String> {
    let text = with_plain_line_ends(&read_text(path)?);
    // Text that is not ASCII otherwise may well mean them.
    let Some(first) = text
        .chars()
        .find(|&c| is_invisible(c))
        .filter(|_| text.chars().all(|c| c.is_ascii() || is_invisible(c)))
    else {
        return Ok(text);
    };
    warnings.push(format!(
        "{} has invisible characters, such as U+{:04X}, and is read without them",
        path.display(),
        first as u32
    ));
    Ok(without_invisibles(&text))
}

/// As AtCoder has it, `in/1.txt` is answered by `out/1.txt`.
fn is_folder_of_inputs(folder: &Path) -> bool {
    folder
        .file_name()
        .is_some_and(|name| INPUT_WORDS.contains(&name.to_string_lossy().trim_end_matches('s')))
}

fn polygon_answer(input: &Path) -> PathBuf {
    let mut name = input.as_os_str().to_owned();
    name.push(format!(".{POLYGON_ANSWER}"));
    name.into()
}

fn input_word(path: &Path) -> Option<(&str, &str)> {
    word_in(path, &INPUT_WORDS)
}

/// The name of a file of data, before and after the last of these words in it.
fn word_in<'a>(path: &'a Path, words: &[&str]) -> Option<(&'a str, &'a str)> {
    let name = path.file_name()?.to_str()?;
    let is_plain = |part: &str| {
        part.bytes().all(|byte| byte.is_ascii_digit())
            || words.contains(&part)
            || PLAIN_EXTENSIONS.contains(&part)
    };
    let word = name
        .rsplit(|character: char| !character.is_alphabetic())
        .find(|word| words.contains(&&*word.to_lowercase()))?;
    let start = word.as_ptr().addr() - name.as_ptr().addr();
    let is_data =
        path.extension().is_none_or(|end| is_plain(&end.to_string_lossy().to_lowercase()));
    is_data.then(|| (&name[..start], &name[start + word.len()..]))
}

/// Where the answer to `input` may be, with one of `words` in its name.
fn answer_paths(input: &Path, words: &[&str]) -> Vec<PathBuf> {
    if let Some((folder, name)) =
        input.parent().filter(|folder| is_folder_of_inputs(folder)).zip(input.file_name())
    {
        let folders = words
            .iter()
            .flat_map(|word| [word.to_string(), format!("{word}s")])
            .map(|word| folder.with_file_name(word));
        let names =
            Vec::from_iter(answer_paths(Path::new(name), words).into_iter().chain([name.into()]));
        let apart = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
        return apart
            .chain(names.iter().map(|name| folder.join(name)).filter(|path| path != input))
            .collect();
    }
    let polygons = words.contains(&POLYGON_ANSWER).then(|| polygon_answer(input));
    let Some((before, after)) = input_word(input) else { return Vec::from_iter(polygons) };
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    // As in `a.txt` or `sol.txt`, these say nothing unless they are the extension.
    let words = words.iter().filter(|&&word| {
        after.is_empty() && !before.is_empty() || ![POLYGON_ANSWER, "sol"].contains(&word)
    });
    let words = words.flat_map(|&word| [word.to_owned(), word.to_uppercase(), capitalised(word)]);
    words
        .map(|word| input.with_file_name(format!("{before}{word}{after}")))
        .chain(polygons)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_named_after_its_input() {
        for (input, answer) in [
            ("1.in", "1.out"),
            ("sample-in-2.in", "sample-in-2.ans"),
            ("input1.txt", "output1.txt"),
            ("a.in.txt", "a.out.txt"),
            ("in3", "ans3"),
            ("SUM.IN", "SUM.OUT"),
            ("01", "01.a"),
            ("t/in/1.txt", "t/out/1.txt"),
            ("inputs/1.in", "outputs/1.out"),
            ("1.in", "1.a"),
        ] {
            assert!(
                answer_paths(Path::new(input), &["ans", "out", "output", "a"])
                    .contains(&answer.into()),
                "{input}"
            );
        }
        for other in ["main.txt", "input.spec", "input.py", "1.out"] {
            assert_eq!(input_word(Path::new(other)), None, "{other}");
        }
    }
}
