//! From a file to the commands that run it.

mod java;
mod native;
mod script;
mod tool;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::cache::Built;
use super::files::NamedFiles;
use super::scratch::CASE_FILE;
use super::source::{SourceFile, decode_text};
use crate::program::ProgramError;

/// How much of a compiler's complaint is shown.
const MESSAGE_LINES: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    Python,
    C,
    Cpp,
    Java,
    JavaScript,
    Rust,
}

impl Language {
    pub(crate) fn of(path: &Path) -> Option<Language> {
        let extension = path.extension()?.to_str()?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "c" if extension == "c" => Language::C,
            "c" | "cc" | "cpp" | "cxx" | "c++" => Language::Cpp,
            "py" | "py3" => Language::Python,
            "java" => Language::Java,
            "js" | "cjs" | "mjs" => Language::JavaScript,
            "rs" => Language::Rust,
            _ => return None,
        })
    }
}

#[derive(Clone, Default)]
pub(crate) struct BuildOptions {
    /// A command of the user's own, in which `{}` stands for the file.
    pub(crate) run: Option<String>,
    pub(crate) python: Option<String>,
    /// For the compiler, or for the interpreter.
    pub(crate) flags: Vec<String>,
    pub(crate) sanitize: bool,
    pub(crate) cold: bool,
    /// In bytes.
    pub(crate) memory: u64,
    /// Whether the problem's judge calls a `solution` function.
    pub(crate) allow_function: bool,
    pub(crate) input_files: Vec<String>,
}

/// How to run a built program.
#[derive(Default)]
pub(super) struct Launch {
    pub(super) cold: Vec<OsString>,
    /// Starts a server instead, given `TWINCHECK_PIPES`.
    pub(super) warm: Option<Vec<OsString>>,
    /// The library that makes the warm command a server.
    #[cfg_attr(not(unix), expect(dead_code))]
    pub(super) preload: Option<PathBuf>,
    pub(super) environment: Vec<(&'static str, &'static str)>,
    pub(super) file_name: String,
    /// Files that live in the scratch folder, the copy of the program first: name and contents.
    pub(super) scripts: Vec<(String, String)>,
    pub(super) files: NamedFiles,
    pub(super) is_function: bool,
    /// The runtime enforces the memory limit on its heap, and needs room beyond it.
    has_managed_heap: bool,
    _built: Vec<Built>,
}

impl Launch {
    pub(super) fn resident_limit(&self, memory: u64) -> u64 {
        if self.has_managed_heap { memory + memory / 2 + super::process::STACK } else { memory }
    }
}

/// A source on its way to being built.
struct Unit<'a> {
    path: &'a Path,
    source: SourceFile,
    language: Language,
    is_function: bool,
    options: &'a BuildOptions,
}

impl Unit<'_> {
    fn folder(&self) -> &Path {
        self.path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn does_not_compile(&self, messages: &str) -> ProgramError {
        let shown: Vec<&str> = messages.trim().lines().take(MESSAGE_LINES).collect();
        ProgramError::DoesNotCompile { path: self.path.to_owned(), messages: shown.join("\n") }
    }
}

pub(super) fn build(path: &Path, options: &BuildOptions) -> Result<Launch, ProgramError> {
    let mut files = NamedFiles::default();
    for name in &options.input_files {
        if !Path::new(name).is_relative() || Path::new(name).file_name().is_none() {
            return Err(ProgramError::BadInputFile(name.clone()));
        }
        files.inputs.push(name.into());
    }
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(error) => {
            let unreadable = ProgramError::Unreadable { path: path.to_owned(), error };
            return whole_command(path)
                .map(|cold| Launch { cold, files, ..Launch::default() })
                .ok_or(unreadable);
        }
    };
    let language = Language::of(path).filter(|_| options.run.is_none());
    let is_text = !bytes.contains(&0) || language.is_some();
    let original =
        SourceFile::new(if is_text { decode_text(&bytes) } else { String::new() }, language);
    let text = files.scan(&original);

    let mut launch = match language {
        Some(language) => {
            let is_function = options.allow_function && original.defines_solution(language);
            let unit = Unit {
                path,
                source: SourceFile::new(text, Some(language)),
                language,
                is_function,
                options,
            };
            let launch = match language {
                Language::Python => script::python(&unit),
                Language::JavaScript => script::javascript(&unit),
                Language::Java => java::build(&unit),
                Language::C | Language::Cpp | Language::Rust => native::build(&unit, &mut files),
            };
            Launch { is_function, ..launch? }
        }
        None if text != original.text => {
            return Err(ProgramError::AbsolutePath(path.to_owned()));
        }
        None => {
            if !is_text {
                files.scan_executable(&bytes);
            }
            as_it_is(path, options)?
        }
    };
    if launch.is_function {
        files.inputs.push(CASE_FILE.into());
    }
    files.inputs.retain(|name| !launch.scripts.iter().any(|(script, _)| name.ends_with(script)));
    launch.files = files;
    launch.file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Ok(launch)
}

/// An executable, or a file for the user's own command.
fn as_it_is(path: &Path, options: &BuildOptions) -> Result<Launch, ProgramError> {
    let file = absolute(path);
    let cold = match &options.run {
        Some(command) => user_command(command, Some(&file))?,
        None if which::which(&file).is_ok() => vec![file.into()],
        None => {
            return Err(ProgramError::UnknownLanguage(path.to_owned()));
        }
    };
    Ok(Launch { cold, ..Launch::default() })
}

/// What is not a file may be a whole command, such as `ruby brute.rb`.
fn whole_command(path: &Path) -> Option<Vec<OsString>> {
    let command = path.to_str().filter(|text| text.contains(' ') && !path.exists())?;
    let words = user_command(command, None).ok()?;
    // `cat game.py` is more likely a mistyped file name than a command.
    let last = Path::new(words.last()?);
    (Language::of(last).is_none() || last.exists()).then_some(words)
}

/// Splits a command as a shell would, but runs no shell. It will run in another folder, so words
/// that name files here become absolute.
fn user_command(command: &str, file: Option<&Path>) -> Result<Vec<OsString>, ProgramError> {
    let mut words = tool::Tool::from_command(command, "check the command")?.words;
    let mut mentioned = false;
    for word in &mut words[1..] {
        let text = word.to_string_lossy().into_owned();
        if let (Some(file), Some((before, after))) = (file, text.split_once("{}")) {
            *word = [before.as_ref(), file.as_os_str(), after.as_ref()].into_iter().collect();
            mentioned = true;
        } else if Path::new(word).is_file() || Path::new(word).is_dir() && text.contains(['.', '/'])
        {
            *word = absolute(Path::new(word)).into();
        }
    }
    if let Some(file) = file.filter(|file| !mentioned && !words.iter().any(|word| word == file)) {
        words.push(file.into());
    }
    Ok(words)
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn write(path: &Path, contents: &str) -> Result<(), ProgramError> {
    fs::write(path, contents)
        .map_err(|error| ProgramError::Unwritable { path: path.to_owned(), error })
}
