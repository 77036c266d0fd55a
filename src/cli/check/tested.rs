//! The program under test, as a solver.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::FailureKind;
use crate::cli::progress::Progress;
use crate::engine::solver::{Halt, Mode, Solver};
use crate::program::{Finished, Job, Program};

/// While a hang is being shrunk, a run gets this share of the limit, but no less than the least.
const IMPATIENCE: u32 = 8;
const LEAST_PATIENCE: Duration = Duration::from_millis(300);

/// Gives an input's text and its time limit.
type Prepare<I> = dyn Fn(&I) -> (String, Duration) + Send + Sync;

pub(super) struct Tested<I> {
    pub(super) program: Program,
    prepare: Arc<Prepare<I>>,
    progress: Arc<Progress>,
    /// The text of one input, and the untidy text to send in its place.
    verbatim: OnceLock<[String; 2]>,
    /// Whether it did not end when it was last run exactly.
    has_hung: AtomicBool,
}

impl<I> Tested<I> {
    pub(super) fn new(
        program: Program,
        progress: &Arc<Progress>,
        prepare: impl Fn(&I) -> (String, Duration) + Send + Sync + 'static,
    ) -> Arc<Self> {
        Tested::sharing(program, Arc::clone(progress), Arc::new(prepare))
    }

    /// Another program for the same inputs.
    pub(super) fn with_program(&self, program: Program) -> Arc<Self> {
        Tested::sharing(program, Arc::clone(&self.progress), Arc::clone(&self.prepare))
    }

    fn sharing(program: Program, progress: Arc<Progress>, prepare: Arc<Prepare<I>>) -> Arc<Self> {
        Arc::new(Tested {
            program,
            prepare,
            progress,
            verbatim: OnceLock::new(),
            has_hung: false.into(),
        })
    }

    /// From now on, sends `file` for `input`. False if that changes nothing.
    pub(super) fn sends_verbatim(&self, input: &I, file: &str) -> bool {
        let tidy = (self.prepare)(input).0;
        tidy != file && self.verbatim.set([tidy, file.to_owned()]).is_ok()
    }

    pub(super) fn is_verbatim(&self, text: &str) -> bool {
        self.verbatim.get().is_some_and(|[_, file]| file == text)
    }

    pub(super) fn text_and_time(&self, input: &I) -> (String, Duration) {
        let (text, time) = (self.prepare)(input);
        let verbatim = self.verbatim.get().filter(|[tidy, _]| *tidy == text);
        (verbatim.map_or(text, |[_, file]| file.clone()), time)
    }

    /// One newly started run, stopped after `time`.
    pub(super) fn measure(&self, input: &I, time: Duration, mode: Mode) -> Result<Finished, Halt> {
        self.program.answer(&Job::new(&self.text_and_time(input).0, time, mode))
    }

    /// Runs it, or another build of it, as the user would by hand.
    pub(super) fn run_build(&self, build: &Program, input: &I) -> Result<Finished, Halt> {
        let (text, time) = self.text_and_time(input);
        build.answer(&Job::new(&text, time, Mode::Exact))
    }
}

impl<I> Solver<I, String> for Arc<Tested<I>> {
    fn run(&self, input: &I, mode: Mode) -> Result<String, Halt> {
        let (text, mut time) = self.text_and_time(input);
        if mode == Mode::Quick
            && self.progress.is_shrinking()
            && self.has_hung.load(Ordering::Relaxed)
        {
            time = (time / IMPATIENCE).max(LEAST_PATIENCE).min(time);
        }
        let result = self.program.answer(&Job::new(&text, time, mode));
        if mode == Mode::Exact {
            let endless = [FailureKind::Timeout, FailureKind::OutputLimit];
            let has_hung =
                matches!(&result, Err(Halt::Fault(fault)) if endless.contains(&fault.kind));
            self.has_hung.store(has_hung, Ordering::Relaxed);
        }
        Ok(result?.output)
    }

    fn takes_shortcuts(&self) -> bool {
        self.program.is_warm()
    }

    fn drop_shortcuts(&self) {
        self.program.go_cold();
    }
}
