//! Runs a built program on one job at a time for each thread, under limits, in a scratch folder.

mod audit;
mod confine;
mod discovery;
#[cfg(target_os = "linux")]
mod intercept;

mod scratch;
mod view;
#[cfg(unix)]
mod warm;
mod watch;
mod wiring;

use std::io;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use twincheck::__private::problem::{Fault, Mode, RunError, Usage};
use twincheck::__private::support::lock;
use twincheck::FailureKind;

use self::audit::Audits;
use self::discovery::Discovery;
use self::scratch::{MOST_OUTPUT, Scratch, Traces};
use self::watch::{End, Watch};
use self::wiring::{Output, Wiring};
use super::compile::Launch;
use super::text::decode_output;
use super::{BuildOptions, Finished, Job, ProgramError, Role, crash};

/// No answer is likely to be longer than this many bytes, and this many for each byte of input.
const PLAUSIBLE_OUTPUT: usize = 1 << 16;
const OUTPUT_PER_INPUT: usize = 64;

pub(super) struct Runner {
    pub(super) name: String,
    pub(super) launch: Launch,
    /// In bytes, as the user gave it.
    memory: u64,
    pub(super) warm: AtomicBool,
    stop: Arc<AtomicBool>,
    /// The wiring before anything is known of the program.
    plain: Wiring,
    discovery: OnceLock<Discovery>,
    discovering: Mutex<()>,
    audits: Option<Mutex<Audits>>,
    idle: Mutex<Vec<Worker>>,
}

/// What one thread needs to run the program. The server goes first, since it uses the folder.
struct Worker {
    #[cfg(unix)]
    server: Option<warm::Server>,
    scratch: Scratch,
}

/// One run, as it was seen.
struct Outcome {
    end: End,
    usage: Usage,
    flooded: Option<&'static str>,
    traces: Traces,
    /// The scratch folder, which messages should not show.
    work: PathBuf,
}

impl Outcome {
    fn answer(&self, wiring: &Wiring) -> &[u8] {
        let Traces { stdout, written, .. } = &self.traces;
        match wiring.locate(stdout, written) {
            Output::File(name) => {
                written.iter().find(|(own, _)| *own == name).map_or(&[], |(_, bytes)| bytes)
            }
            Output::Stdout | Output::Unknown => stdout,
        }
    }
}

impl Runner {
    pub(super) fn new(name: String, launch: Launch, options: &BuildOptions) -> Runner {
        let inputs = options.input_files.iter().map(|name| view::normalized(name)).collect();
        let plain = match launch.is_function {
            true => Wiring::of_function(),
            false => Wiring { inputs, ..Wiring::default() },
        };
        Runner {
            warm: AtomicBool::new(cfg!(unix) && launch.warm.is_some() && !options.cold),
            memory: options.memory,
            stop: Arc::clone(&options.stop),
            discovery: OnceLock::new(),
            discovering: Mutex::default(),
            audits: (options.role == Role::Tested).then(Mutex::default),
            idle: Mutex::default(),
            name,
            launch,
            plain,
        }
    }

    /// The user's files that the program has been seen to read besides its input.
    pub(super) fn borrowed_files(&self) -> &[PathBuf] {
        self.discovery.get().map_or(&[], |it| &it.borrowed)
    }

    pub(super) fn run(&self, job: &Job<'_>) -> Result<Finished, RunError> {
        let is_plain = job.files.is_empty() && job.dialogue.is_none() && !self.launch.is_function;
        let is_telling = is_plain && !job.input.is_empty();
        if is_telling && self.discovery.get().is_none() {
            let _alone = lock(&self.discovering);
            if self.discovery.get().is_none() {
                let (mut discovery, outcome) = self.discover(job)?;
                if matches!(outcome.end, End::Exited(status) if status.success()) {
                    let Traces { stdout, written, .. } = &outcome.traces;
                    discovery.wiring.output = discovery.wiring.locate(stdout, written);
                }
                return self.conclude(
                    &self.discovery.get_or_init(|| discovery).wiring,
                    job,
                    outcome,
                );
            }
        }
        let wiring = self.discovery.get().map_or(&self.plain, |it| &it.wiring);
        let is_warm = job.mode == Mode::Warm && self.warm.load(Ordering::Relaxed);
        let outcome = self.run_once(wiring, job, is_warm)?;
        let outcome = if is_warm { self.audited(wiring, job, outcome)? } else { outcome };
        self.conclude(wiring, job, outcome)
    }

    /// Now and then runs the job again cold. If that differs, it counts, and warm runs end.
    fn audited(
        &self,
        wiring: &Wiring,
        job: &Job<'_>,
        warm: Outcome,
    ) -> Result<Outcome, ProgramError> {
        let has_passed = matches!(warm.end, End::Exited(status) if status.success());
        let Some(audits) = self.audits.as_ref().filter(|it| has_passed && lock(it).is_due()) else {
            return Ok(warm);
        };
        let start = Instant::now();
        let cold = self.run_once(wiring, job, false)?;
        lock(audits).has_spent(start.elapsed());
        if cold.end == warm.end && cold.answer(wiring) == warm.answer(wiring) {
            return Ok(warm);
        }
        self.warm.store(false, Ordering::Relaxed);
        Ok(cold)
    }

    fn run_once(
        &self,
        wiring: &Wiring,
        job: &Job<'_>,
        is_warm: bool,
    ) -> Result<Outcome, ProgramError> {
        let attempt = || {
            let fits = |worker: &Worker| worker.scratch.view.wiring == *wiring;
            let reused = lock(&self.idle).pop();
            let mut worker = match reused.filter(fits) {
                Some(worker) => worker,
                None => Worker {
                    #[cfg(unix)]
                    server: None,
                    scratch: Scratch::new(&self.launch, wiring)?,
                },
            };
            let (end, usage) = self.start_and_wait(&mut worker, job, is_warm)?;
            let (flooded, traces) = (worker.scratch.flooded(), worker.scratch.collect(job)?);
            let work = worker.scratch.view.work.clone();
            lock(&self.idle).push(worker);
            Ok(Outcome { end, usage, flooded, traces, work })
        };
        match attempt() {
            Ok(Outcome { end: End::Interrupted, .. }) => Err(ProgramError::Interrupted),
            Ok(outcome) => Ok(outcome),
            Err(error) => Err(ProgramError::CannotRun { name: self.name.clone(), error }),
        }
    }

    fn start_and_wait(
        &self,
        worker: &mut Worker,
        job: &Job<'_>,
        #[cfg_attr(not(unix), expect(unused_variables))] is_warm: bool,
    ) -> io::Result<(End, Usage)> {
        let watch = Watch::new(job.time, self.launch.resident_limit, &self.stop);
        let scratch = &worker.scratch;
        #[cfg(unix)]
        if is_warm {
            match warm::run(&mut worker.server, &self.launch, scratch, job, &watch)? {
                Some(result) => return Ok(result),
                None => self.warm.store(false, Ordering::Relaxed),
            }
        }
        scratch.prepare(job)?;
        let command = scratch.command(&self.launch.cold, job.arguments, &self.launch)?;
        watch.wait_for(scratch.spawn(command)?, scratch, job.mode == Mode::Timed)
    }

    /// A run that ended by itself, or the limit that it broke.
    fn conclude(
        &self,
        wiring: &Wiring,
        job: &Job<'_>,
        outcome: Outcome,
    ) -> Result<Finished, RunError> {
        let (answer, time, most) = (outcome.answer(wiring), job.time, MOST_OUTPUT >> 20);
        // A slow printer may still be short of the limit when its time runs out.
        let is_pouring_out = answer.len() > PLAUSIBLE_OUTPUT + OUTPUT_PER_INPUT * job.input.len();
        let (kind, detail) = match (outcome.end, outcome.flooded) {
            (_, Some(stream)) => {
                (FailureKind::OutputLimit, format!("printed over {most} MiB on {stream}"))
            }
            (End::Exited(status), _) => {
                let errors = decode_output(&outcome.traces.stderr);
                let errors = crash::in_users_terms(&errors, &outcome.work, &self.launch.aliases);
                let (output, usage) = (decode_output(answer), outcome.usage);
                return Ok(Finished {
                    status,
                    output,
                    errors,
                    usage,
                    files: outcome.traces.written,
                });
            }
            (End::OutOfMemory, _) => (
                FailureKind::MemoryLimit,
                format!("used over {} MiB (see --memory)", self.memory >> 20),
            ),
            _ if is_pouring_out => {
                (FailureKind::OutputLimit, format!("still printing after {time:.1?}"))
            }
            _ => (FailureKind::Timeout, format!("still running after {time:.1?}")),
        };
        // Whole lines, so that no character is cut in two.
        let kept = &answer[..answer.len().min(super::PRINTED_KEPT)];
        let lines = memchr::memrchr(b'\n', kept).filter(|_| kept.len() < answer.len());
        let printed = decode_output(lines.map_or(kept, |end| &kept[..=end]));
        Err(Fault { printed, ..Fault::new(kind, detail) }.into())
    }
}
