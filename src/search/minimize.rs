//! From a failure to the smallest one like it that can be found, and that holds when rerun.
//!
//! Every step is decided by counts of runs, so a seed always gives the same result. The clock is
//! only a backstop, and the result says if it was needed.

use std::cell::Cell;
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use super::options::Watcher;
use crate::choice::Trace;
use crate::judge::{Care, Error, Failure, Judge};
use crate::problem::FailureKind;
use crate::shrink::{OutOfTime, Step, digest};
use crate::source::tracing::{self, trace_of};
use crate::source::{DynInput, Source, Traced};
use crate::tuning::shrink::{
    LEAST_SLOW_RUNS, MOST_MISSES, MOST_STRETCH, SECOND_SEARCH_SHARE, SHRINK_TIME,
};

/// A failure, and a trace that draws it. Once a generator's own moves have changed the failure, the
/// trace draws the last one before those.
pub struct Shrunk {
    pub failure: Box<Failure>,
    pub trace: Option<Trace>,
}

pub struct Minimizer<'a> {
    pub judge: &'a Judge<'a>,
    pub watcher: &'a dyn Watcher,
    pub seed: u64,
    /// A limit that the user chose, and that is never stretched.
    pub time: Option<Duration>,
}

/// The state of one attempt at shrinking.
pub(super) struct Attempt<'a> {
    pub(super) settings: &'a Minimizer<'a>,
    pub(super) inputs: &'a dyn Source,
    judge: &'a Judge<'a>,
    original: &'a Failure,
    care: Care,
    start: Instant,
    time: Cell<Duration>,
    may_stretch: Cell<bool>,
    pub(super) runs: Cell<u32>,
    last_failing_run: Cell<u32>,
}

/// What has run. Refusing repeats saves runs and rules out cycles.
#[derive(Default)]
pub(super) struct Tried {
    pub(super) traces: HashSet<u64>,
    pub(super) prints: HashSet<u64>,
}

impl Minimizer<'_> {
    /// The smallest failure found that is like `original`, and whether time ran out.
    pub fn minimize(
        &self,
        failure: Box<Failure>,
        trace: Option<Trace>,
    ) -> Result<(Shrunk, bool), Error> {
        let trace = tracing::checked(&*self.judge.problem.inputs, trace, &failure.input);
        let (judge, original) = (self.judge.for_shrinking(&failure), Shrunk { failure, trace });
        if original.failure.fault.kind == FailureKind::Flaky {
            return Ok((original, false));
        }
        let mut timed_out = false;
        // Quick runs may lead to an input that fails only under them; then it goes again with care.
        for care in [Care::Quick, Care::Full] {
            let mut best = None;
            let attempt = Attempt::new(self, &judge, &original.failure, care);
            timed_out |= attempt.improve(&original, &mut best).is_err();
            let Some(Shrunk { failure, trace }) = best else { break };
            match judge.confirm_shrunk(failure) {
                _ if self.watcher.wants_to_stop() => break,
                Ok(None) => {}
                Ok(Some(failure)) => return Ok((Shrunk { failure, trace }, timed_out)),
                Err(error) => return Err(error),
            }
        }
        Ok((original, timed_out))
    }
}

impl<'a> Attempt<'a> {
    fn new(
        settings: &'a Minimizer<'a>,
        judge: &'a Judge<'a>,
        original: &'a Failure,
        care: Care,
    ) -> Self {
        Attempt {
            settings,
            inputs: &*judge.problem.inputs,
            judge,
            original,
            care,
            start: Instant::now(),
            time: settings.time.unwrap_or(SHRINK_TIME).into(),
            may_stretch: settings.time.is_none().into(),
            runs: 0.into(),
            last_failing_run: 0.into(),
        }
    }

    /// Even when time runs out, `best` holds what was reached.
    fn improve(&self, original: &Shrunk, best: &mut Option<Shrunk>) -> Step {
        if let Some(monitor) = self.judge.monitor {
            monitor.starts_shrinking();
        }
        let mut tried = Tried::default();
        *best = self.first_hint()?;
        let from = best.as_ref().unwrap_or(original).traced();
        self.descend(from, &mut tried, best)?;
        if self.original.fault.is_fatal {
            return Ok(());
        }

        let time = self.time.get();
        self.time.set(time.min(self.start.elapsed() + time / SECOND_SEARCH_SHARE));
        self.may_stretch.set(false);
        // This is an extra. That its share of the time has run out matters only if it was still gaining.
        let weight = |best: &Option<Shrunk>| {
            best.as_ref().map(|best| self.inputs.weight(&best.failure.input))
        };
        let before = weight(best);
        self.search_again(original, &mut tried, best)
            .or_else(|late| if weight(best) == before { Ok(()) } else { Err(late) })
    }

    fn first_hint(&self) -> Result<Option<Shrunk>, OutOfTime> {
        let (Failure { input, expected: Some(expected), actual: Some(actual), .. }, Some(hints)) =
            (self.original, &self.judge.problem.shrink_hints)
        else {
            return Ok(None);
        };
        for hint in hints(input.value(), expected.value(), actual.value()) {
            if let Some(failure) = self.test(&hint)? {
                return Ok(Some(Shrunk { failure, trace: None }));
            }
        }
        Ok(None)
    }

    /// Shrinks `from` until nothing helps, and puts each failure on the way in `best`.
    pub(super) fn descend(
        &self,
        mut from: Traced,
        tried: &mut Tried,
        best: &mut Option<Shrunk>,
    ) -> Step {
        let Some(mut trace) = trace_of(self.inputs, &from.input) else {
            self.run_passes(&mut from, tried, best)?;
            return self.run_own_moves(from, tried, best);
        };
        // The fields of an `Arbitrary` type show more clearly as it gets simpler.
        loop {
            let before = digest(&trace);
            from.trace = Some(trace);
            self.run_passes(&mut from, tried, best)?;
            let reached = from.trace.as_deref().map(digest);
            match trace_of(self.inputs, &from.input) {
                Some(next) if reached != Some(before) && reached != Some(digest(&next)) => {
                    trace = next
                }
                _ => return Ok(()),
            }
        }
    }

    fn run_passes(&self, from: &mut Traced, tried: &mut Tried, best: &mut Option<Shrunk>) -> Step {
        let mut last = None;
        let mut fails =
            |input: &DynInput| Ok(self.test(input)?.map(|failure| last = Some(failure)).is_some());
        let finished =
            tracing::run_passes(self.inputs, from, &mut fails, &mut tried.traces, &|| {
                self.check_time()
            });
        if let Some(failure) = last {
            *best = Some(Shrunk { failure, trace: from.trace.clone() });
        }
        finished
    }

    fn run_own_moves(
        &self,
        Traced { mut input, trace }: Traced,
        tried: &mut Tried,
        best: &mut Option<Shrunk>,
    ) -> Step {
        self.is_new(&input, tried);
        loop {
            let mut simpler = None;
            self.inputs.shrink(&input, &mut |candidate| {
                self.check_time()?;
                let failure =
                    if self.is_new(candidate, tried) { self.test(candidate)? } else { None };
                let Some(failure) = failure else { return Ok(false) };
                (*best, simpler) =
                    (Some(Shrunk { failure, trace: trace.clone() }), Some(candidate.clone()));
                Ok(true)
            })?;
            let Some(simpler) = simpler else { return Ok(()) };
            input = simpler;
        }
    }

    /// For inputs that have no trace to tell them apart by.
    pub(super) fn is_new(&self, input: &DynInput, tried: &mut Tried) -> bool {
        let text = self.inputs.print(input);
        let digest = tried.prints.hasher().hash_one((text, input.recipe()));
        tried.prints.insert(digest)
    }

    pub(super) fn test(&self, input: &DynInput) -> Result<Option<Box<Failure>>, OutOfTime> {
        self.check_time()?;
        self.runs.update(|runs| runs.saturating_add(1));
        let failure = self.judge.fails_like(self.original, input, self.care);
        if failure.is_some() {
            self.last_failing_run.set(self.runs.get());
        }
        Ok(failure)
    }

    pub(super) fn check_time(&self) -> Step {
        let (runs, misses) = (self.runs.get(), self.runs.get() - self.last_failing_run.get());
        let is_stretched = self.may_stretch.get() && runs < LEAST_SLOW_RUNS && misses < MOST_MISSES;
        let is_late = match self.judge.monitor.filter(|monitor| monitor.is_repeated()) {
            Some(monitor) => monitor.is_out_of_time(),
            None => {
                self.start.elapsed() / if is_stretched { MOST_STRETCH } else { 1 } > self.time.get()
            }
        };
        match is_late || self.settings.watcher.wants_to_stop() {
            true => Err(OutOfTime(())),
            false => Ok(()),
        }
    }
}

impl Shrunk {
    pub(super) fn traced(&self) -> Traced {
        Traced { input: self.failure.input.clone(), trace: self.trace.clone() }
    }
}
