//! The program under test, as a solver.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use twincheck::__private::problem::{DynAnswer, Mode, RunError, Solved, Solver, Terms};
use twincheck::__private::source::Value;
use twincheck::__private::support::lock;
use twincheck::FailureKind;

use super::pace::Pace;
use crate::package::Solution;
use crate::program::{Finished, Job, Program};
use crate::spec::Instance;

/// How inputs are given to a program.
pub(crate) trait Feed: Send + Sync {
    fn text(&self, input: &dyn Value) -> String;

    fn time_limit(&self, input: &dyn Value) -> Duration;
}

pub(crate) struct Tested {
    pub(crate) solution: Solution,
    pub(crate) program: Program,
    /// For one that is allowed to be too slow on some inputs, which those are.
    pace: Option<Pace>,
    /// The longest that it has taken to answer.
    slowest: Mutex<Duration>,
    feed: Arc<dyn Feed>,
    /// The text of one input, and the untidy text to send in its place.
    verbatim: OnceLock<[String; 2]>,
    has_asked: AtomicBool,
}

impl Tested {
    pub(super) fn new(
        solution: &Solution,
        program: Program,
        feed: Arc<dyn Feed>,
        time: Option<Duration>,
    ) -> Arc<Self> {
        let pace = solution.promise.excuses(FailureKind::Timeout).then(|| Pace::of_tested(time));
        let (slowest, verbatim, has_asked) = Default::default();
        Arc::new(Tested {
            solution: solution.clone(),
            program,
            pace,
            slowest,
            feed,
            verbatim,
            has_asked,
        })
    }

    pub(crate) fn slowest(&self) -> Duration {
        *lock(&self.slowest)
    }

    /// From now on, sends `file` for `input`. False if that changes nothing.
    pub(crate) fn sends_verbatim(&self, input: &dyn Value, file: &str) -> bool {
        let tidy = self.feed.text(input);
        tidy != file && self.verbatim.set([tidy, file.to_owned()]).is_ok()
    }

    pub(crate) fn is_verbatim(&self, text: &str) -> bool {
        self.verbatim.get().is_some_and(|[_, file]| file == text)
    }

    /// Whether it has opened with a question to the judge.
    pub(crate) fn has_asked(&self) -> bool {
        self.has_asked.load(Ordering::Relaxed)
    }

    pub(crate) fn text(&self, input: &dyn Value) -> String {
        let text = self.feed.text(input);
        let verbatim = self.verbatim.get().filter(|[tidy, _]| *tidy == text);
        verbatim.map_or(text, |[_, file]| file.clone())
    }

    /// Runs it, or another build of it, to see what more it says. This gives no verdict.
    pub(crate) fn observe(&self, build: &Program, input: &dyn Value) -> Result<Finished, RunError> {
        build.answer(&Job::new(&self.text(input), self.feed.time_limit(input), Mode::Standalone))
    }
}

impl Solver for Tested {
    fn run(&self, input: &dyn Value, terms: &Terms) -> Result<DynAnswer, RunError> {
        let run = |limit| {
            self.measure(input, &Terms { limit, ..*terms })
                .map(|solved| (solved.answer, solved.usage.elapsed))
        };
        let answer = match (&self.pace, (input as &dyn Any).downcast_ref::<Instance>()) {
            (Some(pace), Some(input)) if terms.may_decline => {
                pace.run(input.load, terms.limit, run)
            }
            _ => run(terms.limit).map(|(answer, _)| answer),
        };
        match answer {
            Err(RunError::Fault(fault)) if self.solution.promise.excuses(fault.kind) => {
                Err(RunError::Declined)
            }
            answer => answer,
        }
    }

    fn measure(&self, input: &dyn Value, terms: &Terms) -> Result<Solved, RunError> {
        let text = self.text(input);
        let result = self.program.answer(&Job::new(&text, terms.limit, terms.mode));
        let printed = match &result {
            Ok(finished) => &finished.output,
            Err(RunError::Fault(fault)) => &fault.printed,
            Err(_) => "",
        };
        if is_question(printed) && !text.contains('?') {
            self.has_asked.store(true, Ordering::Relaxed);
        }
        let Finished { output, usage, .. } = result?;
        let mut slowest = lock(&self.slowest);
        *slowest = usage.cpu.max(*slowest);
        Ok(Solved { answer: DynAnswer::new(output), usage })
    }

    fn time_limit(&self, input: &dyn Value) -> Option<Duration> {
        Some(self.feed.time_limit(input))
    }

    fn is_warm(&self) -> bool {
        self.program.is_warm()
    }

    fn go_cold(&self) {
        self.program.go_cold();
    }
}

/// As in `? 3 5`, which is how nearly every interactive problem has it.
fn is_question(output: &str) -> bool {
    output.strip_prefix("? ").is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}
