//! A user's file as something that answers inputs: built once, then run under limits in a scratch
//! folder. This protects against accidents. It is not a sandbox.

mod cache;
pub(crate) mod compare;
mod compile;
mod error;
mod files;
mod pace;
pub(crate) mod process;
mod scratch;
mod source;
#[cfg(unix)]
mod warm;
mod watch;

use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use self::compile::Launch;
pub(crate) use self::compile::{BuildOptions, Language};
pub(crate) use self::error::ProgramError;
pub(crate) use self::pace::Paced;
use self::scratch::Scratch;
pub(crate) use self::source::decode_text;
use self::watch::{End, Watch};
use crate::FailureKind;
use crate::engine::solver::{Fault, Halt, Mode};

/// How much of the output before a failure is kept for the report.
const PRINTED_KEPT: usize = 4096;
/// No answer is likely to be longer than this many bytes, and this many for each byte of input.
const PLAUSIBLE_OUTPUT: usize = 1 << 16;
const OUTPUT_PER_INPUT: usize = 64;

/// What each runtime prints when an allocation fails.
const OUT_OF_MEMORY: [&str; 6] = [
    "MemoryError",
    "std::bad_alloc",
    "heap out of memory",
    "memory allocation of",
    "Array buffer allocation failed",
    "AddressSanitizer: out of memory",
];

/// Crashes that say nothing about the program's logic, with the remedy.
const UNSERVED: [(&[&str], &str); 2] = [
    (
        &[
            "FileNotFoundError",
            "FileNotFoundException",
            "NoSuchFileException",
            "ENOENT",
            "kind: NotFound",
        ],
        "opens a file that is not there. If that is its input, pass the name with --input-file, or read standard input",
    ),
    (
        &[
            "ModuleNotFoundError",
            "Cannot find module",
            "Cannot find package",
            "error while loading shared libraries",
        ],
        "needs a library that is not installed. Install it, or choose an interpreter with --python or --run",
    ),
];

pub(crate) struct Program {
    name: String,
    launch: Launch,
    /// In bytes.
    memory: u64,
    warm: AtomicBool,
    idle: Mutex<Vec<Worker>>,
    stop: Arc<AtomicBool>,
}

/// What one thread needs to run the program. The server goes first, since it uses the folder.
struct Worker {
    #[cfg(unix)]
    server: Option<warm::Server>,
    scratch: Scratch,
}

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
    pub(crate) errors: String,
    pub(crate) elapsed: Duration,
}

impl Finished {
    /// Whether a checker or validator died of its own mistake. A failed assertion, by contrast, is
    /// its way of saying no.
    pub(crate) fn shows_own_bug(&self) -> bool {
        const SIGNS: [&str; 6] = [
            "NameError",
            "TypeError",
            "AttributeError",
            "UnboundLocalError",
            "ReferenceError",
            "SIGSEGV",
        ];
        !self.status.success()
            && SIGNS
                .iter()
                .any(|sign| self.errors.contains(sign) || self.status.to_string().contains(sign))
    }
}

impl Program {
    /// Compiles `path` if it needs that.
    pub(crate) fn build(
        path: &std::path::Path,
        options: &BuildOptions,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, ProgramError> {
        let launch = compile::build(path, options)?;
        Ok(Program {
            name: path.display().to_string(),
            warm: AtomicBool::new(cfg!(unix) && launch.warm.is_some() && !options.cold),
            memory: launch.resident_limit(options.memory),
            launch,
            idle: Mutex::default(),
            stop,
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_function(&self) -> bool {
        self.launch.is_function
    }

    pub(crate) fn is_warm(&self) -> bool {
        self.warm.load(Ordering::Relaxed)
    }

    /// From now on every case gets a newly started process.
    pub(crate) fn go_cold(&self) {
        self.warm.store(false, Ordering::Relaxed);
    }

    /// Runs a program that should exit with 0; anything else is a crash.
    pub(crate) fn answer(&self, job: &Job<'_>) -> Result<Finished, Halt> {
        let finished = self.run(job)?;
        if finished.status.success() {
            return Ok(finished);
        }
        let out_of_memory = OUT_OF_MEMORY.iter().any(|sign| finished.errors.contains(sign));
        let kind = if out_of_memory { FailureKind::MemoryLimit } else { FailureKind::Crash };
        let is_silent = finished.errors.is_empty() && finished.status.code().is_some();
        let cause = if is_silent {
            "Judges want exit status 0; check what `main` returns."
        } else {
            &finished.errors
        };
        Err(fault(kind, format!("{}\n{cause}", finished.status), &finished.output))
    }

    /// Runs a program whose exit code has a meaning of its own.
    pub(crate) fn run(&self, job: &Job<'_>) -> Result<Finished, Halt> {
        let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let broken = |error| ProgramError::CannotRun { name: self.name.clone(), error };
        let reused = idle().pop();
        let mut worker = match reused {
            Some(worker) => worker,
            None => Worker {
                #[cfg(unix)]
                server: None,
                scratch: Scratch::new(&self.launch).map_err(broken)?,
            },
        };
        let time = job.time;
        let (end, elapsed) = self.start_and_wait(&mut worker, job, time).map_err(broken)?;
        let (output, errors) = worker.scratch.collect(job, &self.launch).map_err(broken)?;
        let flooded = worker.scratch.has_overflowed();
        idle().push(worker);

        // A slow printer may still be short of the limit when its time runs out.
        let is_pouring_out = output.len() > PLAUSIBLE_OUTPUT + OUTPUT_PER_INPUT * job.input.len();
        let (kind, detail) = match end {
            End::Interrupted => return Err(ProgramError::Interrupted.into()),
            _ if flooded => (
                FailureKind::OutputLimit,
                format!("printed over {} MiB", scratch::MOST_OUTPUT >> 20),
            ),
            End::OutOfTime if is_pouring_out => {
                (FailureKind::OutputLimit, format!("still printing after {time:.1?}"))
            }
            End::OutOfTime => {
                (FailureKind::Timeout, format!("still running after {time:.1?} (see --timeout)"))
            }
            End::OutOfMemory => (
                FailureKind::MemoryLimit,
                format!("used over {} MiB (see --memory)", self.memory >> 20),
            ),
            End::Exited(status) => {
                return self.unless_unserved(Finished { status, output, errors, elapsed });
            }
        };
        Err(fault(kind, detail, &output))
    }

    fn start_and_wait(
        &self,
        worker: &mut Worker,
        job: &Job<'_>,
        time: Duration,
    ) -> std::io::Result<(End, Duration)> {
        let watch = Watch::new(time, self.memory, &self.stop);
        #[cfg(unix)]
        if job.mode != Mode::Exact && self.is_warm() {
            match warm::run(&mut worker.server, &self.launch, &worker.scratch, job, &watch)? {
                Some(result) => return Ok(result),
                None => self.go_cold(),
            }
        }
        worker.scratch.prepare(job, &self.launch)?;
        let command = worker.scratch.command(&self.launch.cold, job.arguments, &self.launch)?;
        watch.run_cold(command, &worker.scratch)
    }

    fn unless_unserved(&self, finished: Finished) -> Result<Finished, Halt> {
        let shows = |signs: &[&str]| signs.iter().any(|sign| finished.errors.contains(sign));
        let remedy = match UNSERVED.iter().find(|(signs, _)| shows(signs)) {
            _ if finished.status.success() => return Ok(finished),
            Some((_, remedy)) => remedy,
            None if finished.status.code() == Some(127)
                && shows(&["not found", "No such file"]) =>
            {
                "calls a command that is not installed, or not on PATH"
            }
            None => return Ok(finished),
        };
        Err(ProgramError::Unserved { name: self.name.clone(), remedy, errors: finished.errors }
            .into())
    }
}

fn fault(kind: FailureKind, detail: String, output: &str) -> Halt {
    let printed = output.chars().take(PRINTED_KEPT).collect();
    Halt::Fault(Fault { printed, ..Fault::new(kind, detail) })
}
