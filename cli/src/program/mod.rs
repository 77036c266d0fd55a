//! A user's file as something that answers inputs: built once, then run under limits in a scratch
//! folder. This protects against accidents. It is not a sandbox.

mod cache;
mod checker;
pub(crate) mod compare;
mod compile;
mod crash;
mod error;
pub(crate) mod function;
mod language;
pub(crate) mod process;
mod run;
pub(crate) mod text;
mod validator;
pub(crate) mod value;

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::Ordering;
use std::time::Duration;

use twincheck::__private::problem::{Fault, Mode, RunError, Usage};
use twincheck::FailureKind;

pub(crate) use self::cache::{Built, stored_header};
pub(crate) use self::checker::{Answer, Checker, CheckerStyle};
pub(crate) use self::compile::{BuildOptions, Entry, Role, source_file};
pub(crate) use self::error::ProgramError;
pub(crate) use self::function::Signature;
pub(crate) use self::language::Language;
use self::run::Runner;
pub(crate) use self::validator::PlainValidator;

/// How much of the output before a failure is kept for the report.
const PRINTED_KEPT: usize = 4096;

pub(crate) struct Program(Runner, Entry);

/// One run.
pub(crate) struct Job<'a> {
    pub(crate) input: &'a str,
    /// Further files for the scratch folder: name and contents.
    pub(crate) files: &'a [(&'a str, &'a str)],
    /// A warm runner keeps those of its first job, so only cold runs may vary them.
    pub(crate) arguments: &'a [&'a str],
    pub(crate) time: Duration,
    pub(crate) mode: Mode,
    /// Replies to each message from the program. Only a warm run can send any.
    pub(crate) dialogue: Option<&'a Replier<'a>>,
}

type Replier<'a> = dyn Fn(&[u8]) -> Vec<u8> + 'a;

impl<'a> Job<'a> {
    pub(crate) fn new(input: &'a str, time: Duration, mode: Mode) -> Self {
        Job { input, files: &[], arguments: &[], time, mode, dialogue: None }
    }
}

/// A run that ended by itself, well or badly.
pub(crate) struct Finished {
    pub(crate) status: ExitStatus,
    pub(crate) output: String,
    /// The end of standard error.
    errors: String,
    /// The files that it made: name and contents.
    files: Vec<(PathBuf, Vec<u8>)>,
    pub(crate) usage: Usage,
}

impl Program {
    /// Compiles `path` if it needs that.
    pub(crate) fn build(path: &Path, options: &BuildOptions) -> Result<Self, ProgramError> {
        if let Some(name) = options.input_files.iter().find(|it| it.file_name().is_none()) {
            return Err(ProgramError::BadInputFile(name.display().to_string()));
        }
        let launch = compile::build(path, options)?;
        Ok(Program(Runner::new(path.display().to_string(), launch, options), options.entry.clone()))
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    /// The user's files that it has been seen to read besides its input.
    pub(crate) fn borrowed_files(&self) -> &[PathBuf] {
        self.0.borrowed_files()
    }

    /// The lines of a function's source that are not run.
    pub(crate) fn lines_left_out(&self) -> &[usize] {
        &self.0.launch.lines_left_out
    }

    pub(crate) fn entry(&self) -> &Entry {
        &self.1
    }

    pub(crate) fn is_function(&self) -> bool {
        self.0.launch.is_function
    }

    pub(crate) fn can_ask(&self) -> bool {
        self.0.launch.can_ask
    }

    pub(crate) fn is_warm(&self) -> bool {
        self.0.warm.load(Ordering::Relaxed)
    }

    /// From now on every case gets a newly started process.
    pub(crate) fn go_cold(&self) {
        self.0.warm.store(false, Ordering::Relaxed);
    }

    /// Runs a program that should exit with 0; anything else is a crash.
    pub(crate) fn answer(&self, job: &Job<'_>) -> Result<Finished, RunError> {
        let finished = self.run(job)?.successful()?;
        Ok(match self.is_function() {
            true => Finished { output: value::tidy_value(&finished.output), ..finished },
            false => finished,
        })
    }

    /// Runs a program whose exit code has a meaning of its own.
    pub(crate) fn run(&self, job: &Job<'_>) -> Result<Finished, RunError> {
        let finished = self.0.run(job)?;
        let Some(remedy) = finished.lack() else { return Ok(finished) };
        let (name, errors) = (self.name().to_owned(), finished.excerpt());
        Err(ProgramError::Unserved { name, remedy, errors }.into())
    }
}

impl Finished {
    fn written(&self, name: &str) -> Option<String> {
        let file = self
            .files
            .iter()
            .find(|(path, contents)| path == Path::new(name) && !contents.is_empty());
        file.map(|(_, contents)| text::decode_output(contents))
    }

    pub(crate) fn successful(self) -> Result<Finished, RunError> {
        if !self.has_crashed() {
            return Ok(self);
        }
        let kind =
            if self.ran_out_of_memory() { FailureKind::MemoryLimit } else { FailureKind::Crash };
        let cause = match self.errors.is_empty() && self.status.code().is_some() {
            true => "Judges want exit status 0; check what `main` returns.".to_owned(),
            false => self.excerpt(),
        };
        let printed = self.output.chars().take(PRINTED_KEPT).collect();
        let end = if self.status.success() {
            "a thread died".to_owned()
        } else {
            self.status.to_string()
        };
        Err(Fault { printed, ..Fault::new(kind, format!("{end}\n{cause}")) }.into())
    }
}
