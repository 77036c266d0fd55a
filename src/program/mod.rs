//! A user's file as something that answers inputs: built once, then run under limits in a scratch
//! folder. This protects against accidents. It is not a sandbox.

mod cache;
mod checker;
pub(crate) mod compare;
mod compile;
mod crash;
mod error;
mod function;
mod pace;
mod run;
pub(crate) mod text;

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::Ordering;
use std::time::Duration;

pub(crate) use self::checker::{Checker, CheckerStyle, HELPER_TIMEOUT, validate};
pub(crate) use self::compile::{BuildOptions, Language, Role};
pub(crate) use self::error::ProgramError;
pub(crate) use self::pace::Paced;
use self::run::Runner;
pub(crate) use self::run::process;
use crate::FailureKind;
use crate::engine::solver::{Fault, Halt, Mode};

/// How much of the output before a failure is kept for the report.
const PRINTED_KEPT: usize = 4096;

pub(crate) struct Program(Runner);

/// One run.
pub(crate) struct Job<'a> {
    pub(crate) input: &'a str,
    /// Further files for the scratch folder: name and contents.
    pub(crate) files: &'a [(&'a str, &'a str)],
    /// A warm runner keeps those of its first job, so only cold runs may vary them.
    pub(crate) arguments: &'a [&'a str],
    pub(crate) time: Duration,
    pub(crate) mode: Mode,
}

impl<'a> Job<'a> {
    pub(crate) fn new(input: &'a str, time: Duration, mode: Mode) -> Self {
        Job { input, files: &[], arguments: &[], time, mode }
    }
}

/// A run that ended by itself, well or badly.
pub(crate) struct Finished {
    pub(crate) status: ExitStatus,
    pub(crate) output: String,
    /// The end of standard error.
    errors: String,
    pub(crate) elapsed: Duration,
}

impl Program {
    /// Compiles `path` if it needs that.
    pub(crate) fn build(path: &Path, options: &BuildOptions) -> Result<Self, ProgramError> {
        if let Some(name) = options.input_files.iter().find(|it| it.file_name().is_none()) {
            return Err(ProgramError::BadInputFile(name.display().to_string()));
        }
        let launch = compile::build(path, options)?;
        Ok(Program(Runner::new(path.display().to_string(), launch, options)))
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    /// The files that its name or command mentions.
    pub(crate) fn sources(&self) -> &[PathBuf] {
        &self.0.launch.sources
    }

    /// The user's files that it has been seen to read besides its input.
    pub(crate) fn borrowed_files(&self) -> &[PathBuf] {
        self.0.borrowed_files()
    }

    pub(crate) fn is_function(&self) -> bool {
        self.0.launch.is_function
    }

    pub(crate) fn is_warm(&self) -> bool {
        self.0.warm.load(Ordering::Relaxed)
    }

    /// From now on every case gets a newly started process.
    pub(crate) fn go_cold(&self) {
        self.0.warm.store(false, Ordering::Relaxed);
    }

    /// Runs a program that should exit with 0; anything else is a crash.
    pub(crate) fn answer(&self, job: &Job<'_>) -> Result<Finished, Halt> {
        let finished = self.run(job)?;
        if finished.status.success() {
            return Ok(finished);
        }
        let kind = if finished.ran_out_of_memory() {
            FailureKind::MemoryLimit
        } else {
            FailureKind::Crash
        };
        let cause = match finished.errors.is_empty() && finished.status.code().is_some() {
            true => "Judges want exit status 0; check what `main` returns.".to_owned(),
            false => finished.excerpt(),
        };
        let printed = finished.output.chars().take(PRINTED_KEPT).collect();
        Err(Halt::Fault(Fault {
            printed,
            ..Fault::new(kind, format!("{}\n{cause}", finished.status))
        }))
    }

    /// Runs a program whose exit code has a meaning of its own.
    fn run(&self, job: &Job<'_>) -> Result<Finished, Halt> {
        let finished = self.0.run(job)?;
        let Some(remedy) = finished.lack() else { return Ok(finished) };
        let (name, errors) = (self.name().to_owned(), finished.excerpt());
        Err(ProgramError::Unserved { name, remedy, errors }.into())
    }
}
