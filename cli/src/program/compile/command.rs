//! Programs that we do not build: executables, and commands of the user's own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::tool::Tool;
use super::{BuildOptions, Language, Launch, Role, absolute};
use crate::program::ProgramError;

/// An executable, or a file for the command `run`.
pub(super) fn for_file(path: &Path, options: &BuildOptions) -> Result<Launch, ProgramError> {
    let file = absolute(path);
    let cold = match &options.run {
        Some(command) => words_of(command, Some(&file))?,
        None if which::which(&file).is_ok() => vec![file.clone().into()],
        None => {
            let remedy = match options.role {
                Role::Tested => "--run 'swift {}'".to_owned(),
                Role::Helper | Role::Generator => {
                    format!("'perl {}', with the quotes, in place of its name", path.display())
                }
            };
            return Err(ProgramError::UnknownLanguage(path.to_owned(), remedy));
        }
    };
    Ok(Launch { cold, sources: vec![file], is_command: true, ..Launch::default() })
}

/// What is not a file may be a first word and its arguments, as in `gen.cpp 5`.
pub(super) fn split(path: &Path) -> Option<(PathBuf, Vec<String>)> {
    let words = shlex::split(path.to_str()?)?;
    let (first, arguments) = words.split_first()?;
    Some((first.into(), arguments.to_vec()))
}

/// It may also be a whole command, such as `ruby brute.rb`.
pub(super) fn whole(path: &Path) -> Option<Launch> {
    let (first, arguments) = split(path)?;
    let last = Path::new(arguments.last()?);
    // `cat game.py` is more likely a mistyped file name than a command.
    if Language::of(last).is_some() && !last.exists() {
        return None;
    }
    // What follows the program is its own. That is the first word, unless it is an interpreter on the `PATH`.
    let is_installed = first.file_name().is_some_and(|name| which::which(name).is_ok());
    let script = arguments.iter().position(|word| Path::new(word).is_file());
    let trailing_words = if is_installed {
        script.map_or(0, |at| arguments.len() - at - 1)
    } else {
        arguments.len()
    };
    let named = arguments.iter().map(PathBuf::from).chain([first]);
    let sources = named.filter(|path| path.is_file()).map(|path| absolute(&path)).collect();
    let cold = words_of(path.to_str()?, None).ok()?;
    Some(Launch { cold, sources, trailing_words, is_command: true, ..Launch::default() })
}

/// The program will run in another folder, so a word that names a file here becomes absolute.
pub(super) fn anchored(word: &str) -> OsString {
    let path = Path::new(word);
    let is_here = path.is_file() || path.is_dir() && word.contains(['.', '/']);
    if is_here { absolute(path).into() } else { word.into() }
}

/// Splits a command as a shell would, but runs no shell.
fn words_of(command: &str, file: Option<&Path>) -> Result<Vec<OsString>, ProgramError> {
    let mut words = Tool::from_command(command, "check the command")?.words;
    let mut mentioned = false;
    for word in &mut words[1..] {
        let text = word.to_string_lossy().into_owned();
        if let (Some(file), Some((before, after))) = (file, text.split_once("{}")) {
            *word = [before.as_ref(), file.as_os_str(), after.as_ref()].into_iter().collect();
            mentioned = true;
        } else {
            *word = anchored(&text);
        }
    }
    if let Some(file) = file.filter(|file| !mentioned && !words.iter().any(|word| word == file)) {
        words.push(file.into());
    }
    Ok(words)
}
