//! From a file to the commands that run it.

mod command;
mod driver;
mod environment;
mod go;
mod java;
mod javascript;
mod native;
mod precompiled;
mod python;
mod tool;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::cache::Built;
use super::function::{Code, Signature};
use super::text::{decode_file, with_plain_line_ends};
use super::{Language, ProgramError};

/// How much of a compiler's complaint is shown.
const MESSAGE_LINES: usize = 40;
const LARGEST_STACK: u64 = 4 << 30;

/// What a program is there for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// It is run as a judge would run it.
    Tested,
    /// A reference, a checker or a validator.
    #[default]
    Helper,
    /// It may be steered by the user's environment.
    Generator,
}

/// Where a program starts, and how it gets its values.
#[derive(Clone, Default, PartialEq)]
pub(crate) enum Entry {
    #[default]
    Main,
    Function(Signature),
    /// The function of the one built-in problem whose judge calls one, if the source defines it.
    BlocksFunction,
    /// It holds a [dialogue](crate::sources::dialogue): a testlib validator, or a generator if it
    /// is Python.
    Asking,
}

#[derive(Clone, Default)]
pub(crate) struct BuildOptions {
    pub(crate) role: Role,
    /// A command of the user's own, in which `{}` stands for the file.
    pub(crate) run: Option<String>,
    pub(crate) python: Option<String>,
    /// For the compiler, or for the interpreter.
    pub(crate) flags: Vec<String>,
    /// More folders for C and C++ to find headers in.
    pub(crate) includes: Vec<PathBuf>,
    pub(crate) sanitize: bool,
    /// Whether overflows and bad indexes are reported. Unlike the sanitizers, that costs little, and the
    /// run goes on where it can.
    pub(crate) checks: bool,
    /// Whether the arguments in the user's own command follow those of a job.
    pub(crate) own_arguments_last: bool,
    pub(crate) cold: bool,
    /// In bytes.
    pub(crate) memory: u64,
    pub(crate) entry: Entry,
    pub(crate) input_files: Vec<PathBuf>,
    /// Raised to end any build or run.
    pub(crate) stop: Arc<AtomicBool>,
}

impl BuildOptions {
    /// As on most judges, the stack may take all the memory that is allowed.
    fn stack(&self) -> u64 {
        self.memory.min(LARGEST_STACK)
    }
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
    /// All of it: nothing else is inherited.
    pub(super) environment: Vec<(OsString, OsString)>,
    /// Files that live in the scratch folder: name and contents.
    pub(super) scripts: Vec<(String, Vec<u8>)>,
    /// Our names for the user's files, each with the name that a message should show.
    pub(super) aliases: Vec<(String, String)>,
    /// The user's files that were named to us, as absolute paths.
    pub(super) sources: Vec<PathBuf>,
    /// How many words at the end of a command must follow a job's arguments.
    trailing_words: usize,
    /// Whether a job's one argument is a seed.
    takes_seed: bool,
    pub(super) is_function: bool,
    pub(super) lines_left_out: Vec<usize>,
    pub(super) can_ask: bool,
    /// Whether it is a command of the user's, which may build the program as it goes.
    pub(super) is_command: bool,
    #[cfg_attr(not(unix), expect(dead_code))]
    pub(super) stack: u64,
    /// The most memory that it may hold.
    pub(super) resident_limit: u64,
    /// The runtime enforces the memory limit on its heap, and needs room beyond it.
    has_managed_heap: bool,
    _built: Vec<Built>,
}

/// Where a generator's command wants the seed.
const SEED: &str = "{seed}";

impl Launch {
    /// The cold or the warm `words`, with a job's arguments where they belong.
    pub(super) fn with_arguments(&self, words: &[OsString], arguments: &[&str]) -> Vec<OsString> {
        let has_place = |word: &OsString| word.to_string_lossy().contains(SEED);
        if let [seed] = arguments
            && self.takes_seed
            && words.iter().any(has_place)
        {
            let filled = |word: &OsString| {
                if has_place(word) {
                    word.to_string_lossy().replace(SEED, seed).into()
                } else {
                    word.clone()
                }
            };
            return words.iter().map(filled).collect();
        }
        let (first, last) = words.split_at(words.len() - self.trailing_words);
        [self::words(first, arguments), last.to_vec()].concat()
    }
}

/// The source that a program is built from, which may be the first word of a command, as in `gen.cpp 5`.
pub(crate) fn source_file(program: &Path) -> PathBuf {
    let first = command::split(program)
        .map(|(first, _)| first)
        .filter(|first| Language::of(first).is_some());
    first.filter(|_| !program.exists()).unwrap_or_else(|| program.to_owned())
}

/// A source on its way to being built.
struct Unit<'a> {
    path: &'a Path,
    bytes: Vec<u8>,
    text: String,
    language: Language,
    function: Option<Signature>,
    options: &'a BuildOptions,
}

impl<'a> Unit<'a> {
    fn read(
        path: &'a Path,
        language: Language,
        options: &'a BuildOptions,
    ) -> Result<Self, ProgramError> {
        let bytes = fs::read(path)
            .map_err(|error| ProgramError::Unreadable { path: path.to_owned(), error })?;
        let text = with_plain_line_ends(&decode_file(&bytes));
        let function = match &options.entry {
            Entry::Function(signature) => Some(signature.clone()),
            Entry::BlocksFunction => Code::new(&text, language).blocks_function(language),
            Entry::Main | Entry::Asking => None,
        };
        Ok(Unit { path, bytes, text, language, function, options })
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    /// Builds the file untouched, or where the compiler will not have that, a copy in UTF-8.
    fn untouched_or_recoded<T>(
        &self,
        build: impl Fn(Option<&str>) -> Result<T, ProgramError>,
    ) -> Result<T, ProgramError> {
        let is_plain =
            || str::from_utf8(&self.bytes).is_ok_and(|text| text.lines().eq(self.text.lines()));
        match build(None) {
            Err(ProgramError::DoesNotCompile { .. }) if !is_plain() => build(Some(&self.text)),
            built => built,
        }
    }

    /// Runs a build step that knows the user's file as `file`, and gives what it printed.
    fn step(&self, command: &mut Command, file: &Path) -> Result<String, ProgramError> {
        let tool = command.get_program().to_string_lossy().into_owned();
        let step = tool::finish(command, &self.options.stop)
            .map_err(|error| ProgramError::CannotRun { name: tool.clone(), error })?
            .ok_or(ProgramError::Interrupted)?;
        match step.status.code() {
            Some(0) => Ok(step.printed),
            None => Err(ProgramError::BuildKilled { tool, status: step.status }),
            Some(_) => {
                let messages =
                    (step.errors + &step.printed).replace(&*file.to_string_lossy(), &self.name());
                let shown: Vec<&str> = messages.trim().lines().take(MESSAGE_LINES).collect();
                Err(ProgramError::DoesNotCompile {
                    path: self.path.to_owned(),
                    messages: shown.join("\n"),
                })
            }
        }
    }
}

/// The first of several ways that compiles. If none does, the first one's complaint.
fn first_to_compile<W, T>(
    ways: impl IntoIterator<Item = W>,
    build: impl Fn(W) -> Result<T, ProgramError>,
) -> Result<T, ProgramError> {
    let mut complaint = None;
    for way in ways {
        match build(way) {
            Err(error @ ProgramError::DoesNotCompile { .. }) => {
                complaint = complaint.or(Some(error))
            }
            built => return built,
        }
    }
    Err(complaint.expect("there is at least one way"))
}

pub(super) fn build(path: &Path, options: &BuildOptions) -> Result<Launch, ProgramError> {
    let launch = match (fs::File::open(path), command::split(path)) {
        (Ok(_), _) => build_file(path, options)?,
        (Err(_), Some((file, arguments))) if Language::of(&file).is_some() && file.is_file() => {
            let mut launch = build_file(&file, options)?;
            for words in launch.warm.iter_mut().chain([&mut launch.cold]) {
                words.extend(arguments.iter().map(|word| command::anchored(word)));
            }
            Launch { trailing_words: arguments.len(), ..launch }
        }
        (Err(error), _) => command::whole(path)
            .ok_or_else(|| ProgramError::Unreadable { path: path.to_owned(), error })?,
    };
    if matches!(options.entry, Entry::Function(_)) && !launch.is_function {
        return Err(ProgramError::FunctionInWrongLanguage(path.to_owned()));
    }
    let (memory, stack) = (options.memory, options.stack());
    // With a little slack, endless recursion is always a crash, and never a race with this limit.
    let slack = if launch.has_managed_heap { memory / 2 + stack } else { memory / 32 };
    let environment = environment::for_role(options.role).chain(launch.environment).collect();
    let trailing_words = if options.own_arguments_last { launch.trailing_words } else { 0 };
    Ok(Launch {
        trailing_words,
        takes_seed: options.role == Role::Generator,
        stack,
        resident_limit: memory + slack,
        environment,
        ..launch
    })
}

fn build_file(path: &Path, options: &BuildOptions) -> Result<Launch, ProgramError> {
    let Some(language) = Language::of(path).filter(|_| options.run.is_none()) else {
        return command::for_file(path, options);
    };
    let unit = Unit::read(path, language, options)?;
    let has_driver = matches!(
        language,
        Language::Python | Language::JavaScript | Language::Java | Language::Cpp
    );
    if unit.function.is_some() && !has_driver {
        return Err(ProgramError::FunctionInWrongLanguage(path.to_owned()));
    }
    let launch = match language {
        Language::Python => python::build(&unit),
        Language::JavaScript => javascript::build(&unit),
        Language::Java | Language::Kotlin => java::build(&unit),
        Language::Go => go::build(&unit),
        Language::C | Language::Cpp | Language::Rust => native::build(&unit),
    }?;
    Ok(Launch { is_function: unit.function.is_some(), sources: vec![absolute(path)], ..launch })
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

fn words(start: &[OsString], rest: &[&str]) -> Vec<OsString> {
    start.iter().cloned().chain(rest.iter().map(OsString::from)).collect()
}

fn variables(pairs: &[(&str, &str)]) -> Vec<(OsString, OsString)> {
    pairs.iter().map(|(name, value)| (name.into(), value.into())).collect()
}
