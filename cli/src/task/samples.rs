//! Inputs with known answers, as statements and judges give them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};

use super::files::read_text;
use crate::program::text::with_plain_line_ends;

/// A word that marks an input's name, and those that stand in its place in the answer's.
const INPUT_WORDS: [&str; 3] = ["in", "inp", "input"];
const ANSWER_WORDS: [&str; 5] = ["out", "ans", "output", "answer", "expected"];
/// The extensions that either may have, beside those words.
const PLAIN_EXTENSIONS: [&str; 2] = ["txt", "dat"];

pub(crate) struct Sample {
    pub(crate) path: PathBuf,
    pub(crate) input: String,
    pub(crate) answer: Option<String>,
}

/// The samples that `--samples` names.
pub(crate) fn at(path: &Path) -> anyhow::Result<Vec<Sample>> {
    let samples = match fs::metadata(path)
        .with_context(|| format!("cannot read {}", path.display()))?
        .is_dir()
    {
        true => in_folder(path)?,
        false => vec![read(path)?],
    };
    ensure!(
        samples.iter().any(|sample| sample.answer.is_some()),
        "{} has no input with its answer; name them as `1.in` and `1.out`, or `input1.txt` and `output1.txt`",
        path.display()
    );
    Ok(samples)
}

/// Those in `folder` itself and in its folders of tests, shortest first.
pub(crate) fn in_folder(folder: &Path) -> anyhow::Result<Vec<Sample>> {
    let folders = ["test", "tests", "samples"].map(|name| folder.join(name));
    let paths = folders.iter().map(PathBuf::as_path).chain([folder]).flat_map(files_in);
    let mut samples: Vec<Sample> = paths
        .filter(|path| input_word(path).is_some())
        .map(|path| read(&path))
        .collect::<Result<_, _>>()?;
    // A bare `input.txt` is more likely a scratch file than a sample.
    samples.retain(|sample| {
        sample.answer.is_some()
            || sample.path.extension().is_some_and(|extension| extension == "in")
    });
    samples.retain(|sample| {
        !sample.input.trim().is_empty()
            || sample.answer.as_ref().is_some_and(|answer| !answer.trim().is_empty())
    });
    samples.sort_by_key(|sample| sample.input.len());
    Ok(samples)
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

fn read(path: &Path) -> anyhow::Result<Sample> {
    let text = |path: &Path| read_text(path).map(|text| with_plain_line_ends(&text));
    let answer = answer_names(path)
        .into_iter()
        .map(|name| path.with_file_name(name))
        .find(|path| path.is_file());
    Ok(Sample {
        path: path.to_owned(),
        input: text(path)?,
        answer: answer.as_deref().map(text).transpose()?,
    })
}

/// The file's name before and after the last word that marks it as an input.
fn input_word(path: &Path) -> Option<(&str, &str)> {
    let name = path.file_name()?.to_str()?;
    let is_plain = |part: &str| {
        part.bytes().all(|byte| byte.is_ascii_digit())
            || [&INPUT_WORDS[..], &PLAIN_EXTENSIONS].concat().contains(&part)
    };
    let word = name
        .rsplit(|character: char| !character.is_alphabetic())
        .find(|word| INPUT_WORDS.contains(&&*word.to_lowercase()))?;
    let start = word.as_ptr().addr() - name.as_ptr().addr();
    let is_data =
        path.extension().is_none_or(|end| is_plain(&end.to_string_lossy().to_lowercase()));
    is_data.then(|| (&name[..start], &name[start + word.len()..]))
}

fn answer_names(input: &Path) -> Vec<String> {
    let Some((before, after)) = input_word(input) else { return Vec::new() };
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let words = ANSWER_WORDS
        .into_iter()
        .flat_map(|word| [word.to_owned(), word.to_uppercase(), capitalised(word)]);
    words.map(|word| format!("{before}{word}{after}")).collect()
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
        ] {
            assert!(answer_names(Path::new(input)).contains(&answer.to_owned()), "{input}");
        }
        for other in ["main.txt", "input.spec", "input.py", "1.out"] {
            assert_eq!(input_word(Path::new(other)), None, "{other}");
        }
    }
}
