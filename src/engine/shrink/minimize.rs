//! From a failure to the smallest one like it that can be found, and that holds when rerun.
//!
//! Every step is decided by counts of runs, so a seed always gives the same result. The clock is
//! only a backstop, and the result says if it was needed.

use std::cell::Cell;
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use super::shrinker::{Step, digest};
use super::{passes, redraw, run_passes, trace_of};
use crate::engine::draw::Trace;
use crate::engine::judge::{Failure, Outcome};
use crate::engine::sample::{Sample, Traced};
use crate::engine::search::Run;
use crate::engine::solver::Mode;
use crate::engine::store::show_the_same;
use crate::engine::{Error, FailureKind, Input, OutOfTime, Output, Problem};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// A slow solver gets more than the default time: this many runs, within `MOST_STRETCH` times that,
/// unless `MOST_MISSES` in a row gain nothing.
const LEAST_RUNS: u32 = 12;
const MOST_MISSES: u32 = 3;
const MOST_STRETCH: u32 = 6;
/// The part of the time that the second search may take.
const SECOND_SEARCH_SHARE: u32 = 3;

/// A failure, and a trace that draws it. Once a generator's own moves have changed the failure, the
/// trace draws the last one before those.
pub(crate) struct Candidate<I, O> {
    pub(crate) failure: Box<Failure<I, O>>,
    pub(crate) trace: Option<Trace>,
}

pub(crate) struct Minimizer<'a, I, O> {
    pub(crate) problem: &'a Problem<I, O>,
    pub(crate) run: &'a Run<'a, I, O>,
    pub(crate) seed: u64,
    /// A limit that the user chose, and that is never stretched.
    pub(crate) time: Option<Duration>,
}

/// The state of one attempt at shrinking.
pub(super) struct Attempt<'a, I, O> {
    pub(super) settings: &'a Minimizer<'a, I, O>,
    original: &'a Failure<I, O>,
    mode: Mode,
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

impl<I: Input, O: Output> Minimizer<'_, I, O> {
    /// The smallest failure found that is like `original`, and whether time ran out.
    pub(crate) fn minimize(
        &self,
        mut original: Candidate<I, O>,
    ) -> Result<(Candidate<I, O>, bool), Error> {
        original.trace = self.checked(original.trace, &original.failure.sample);
        if original.failure.fault.kind == FailureKind::Flaky {
            return Ok((original, false));
        }
        let mut timed_out = false;
        // Shortcuts may lead to an input that fails only under them; then go again without.
        for mode in [Mode::Quick, Mode::Exact] {
            let mut best = None;
            let attempt = Attempt::new(self, &original.failure, mode);
            timed_out |= attempt.improve(&original, &mut best).is_err();
            let Some(Candidate { failure, trace }) = best else { break };
            match self.problem.reconfirm(failure) {
                _ if self.run.watcher.wants_to_stop() => break,
                Ok(None) => {}
                Ok(Some(failure)) => return Ok((Candidate { failure, trace }, timed_out)),
                Err(error) => return Err(error),
            }
        }
        Ok((original, timed_out))
    }

    /// A trace is of use only if it draws its input again. A family's does not, nor does that of a
    /// generator with randomness of its own.
    pub(super) fn checked(&self, trace: Option<Trace>, sample: &Sample<I>) -> Option<Trace> {
        let inputs = &*self.problem.inputs;
        let again = redraw(inputs, &trace?)?;
        again.trace.filter(|_| show_the_same(&inputs.print(&again.input), &inputs.print(sample)))
    }
}

impl<'a, I: Input, O: Output> Attempt<'a, I, O> {
    fn new(settings: &'a Minimizer<'a, I, O>, original: &'a Failure<I, O>, mode: Mode) -> Self {
        Attempt {
            settings,
            original,
            mode,
            start: Instant::now(),
            time: settings.time.unwrap_or(DEFAULT_TIME).into(),
            may_stretch: settings.time.is_none().into(),
            runs: 0.into(),
            last_failing_run: 0.into(),
        }
    }

    /// Even when time runs out, `best` holds what was reached.
    fn improve(&self, original: &Candidate<I, O>, best: &mut Option<Candidate<I, O>>) -> Step {
        self.settings.problem.monitor.get().iter().for_each(|monitor| monitor.starts_shrinking());
        let mut tried = Tried::default();
        *best = self.first_suspect()?;
        let from = best.as_ref().unwrap_or(original).traced();
        self.descend(from, &mut tried, best)?;
        if self.original.fault.is_fatal {
            return Ok(());
        }

        let time = self.time.get();
        self.time.set(time.min(self.start.elapsed() + time / SECOND_SEARCH_SHARE));
        self.may_stretch.set(false);
        self.search_again(original, &mut tried, best)
    }

    fn first_suspect(&self) -> Result<Option<Candidate<I, O>>, OutOfTime> {
        let Failure { sample, expected: Some(expected), actual: Some(actual), .. } = self.original
        else {
            return Ok(None);
        };
        for suspect in (self.settings.run.suspects)(&sample.input, expected, actual) {
            if let Some(failure) = self.test(&Sample::plain(suspect))? {
                return Ok(Some(Candidate { failure, trace: None }));
            }
        }
        Ok(None)
    }

    /// Shrinks `from` until nothing helps, and puts each failure on the way in `best`.
    pub(super) fn descend(
        &self,
        mut from: Traced<Sample<I>>,
        tried: &mut Tried,
        best: &mut Option<Candidate<I, O>>,
    ) -> Step {
        let inputs = &*self.settings.problem.inputs;
        let Some(mut trace) = trace_of(inputs, &from.input) else {
            self.run_passes(&mut from, tried, best)?;
            return self.run_own_moves(from, tried, best);
        };
        // The fields of an `Arbitrary` type show more clearly as it gets simpler.
        loop {
            let before = digest(&trace);
            from.trace = Some(trace);
            self.run_passes(&mut from, tried, best)?;
            let reached = from.trace.as_deref().map(digest);
            match trace_of(inputs, &from.input) {
                Some(next) if reached != Some(before) && reached != Some(digest(&next)) => {
                    trace = next
                }
                _ => return Ok(()),
            }
        }
    }

    fn run_passes(
        &self,
        from: &mut Traced<Sample<I>>,
        tried: &mut Tried,
        best: &mut Option<Candidate<I, O>>,
    ) -> Step {
        let mut last = None;
        let mut fails =
            |sample: &Sample<I>| Ok(self.test(sample)?.map(|it| last = Some(it)).is_some());
        let inputs = &*self.settings.problem.inputs;
        let finished =
            run_passes(passes::run_all, inputs, from, &mut fails, &mut tried.traces, &|| {
                self.check_time()
            });
        if let Some(failure) = last {
            *best = Some(Candidate { failure, trace: from.trace.clone() });
        }
        finished
    }

    fn run_own_moves(
        &self,
        Traced { input: mut sample, trace }: Traced<Sample<I>>,
        tried: &mut Tried,
        best: &mut Option<Candidate<I, O>>,
    ) -> Step {
        let mut has_moved = true;
        self.is_new(&sample, tried);
        while std::mem::take(&mut has_moved) {
            self.settings.problem.inputs.shrink(&mut sample, &mut |candidate| {
                self.check_time()?;
                let failure =
                    if self.is_new(candidate, tried) { self.test(candidate)? } else { None };
                let Some(failure) = failure else { return Ok(false) };
                (*best, has_moved) = (Some(Candidate { failure, trace: trace.clone() }), true);
                Ok(true)
            })?;
        }
        Ok(())
    }

    /// For inputs that have no trace to tell them apart by.
    pub(super) fn is_new(&self, sample: &Sample<I>, tried: &mut Tried) -> bool {
        let text = self.settings.problem.inputs.print(sample);
        let digest = tried.prints.hasher().hash_one((text, &sample.recipe));
        tried.prints.insert(digest)
    }

    pub(super) fn test(&self, sample: &Sample<I>) -> Result<Option<Box<Failure<I, O>>>, OutOfTime> {
        self.check_time()?;
        self.runs.update(|runs| runs.saturating_add(1));
        Ok(match self.settings.problem.judge(sample, self.original.candidates(), self.mode) {
            Outcome::Failed(failure) if failure.is_like(self.original) => {
                self.last_failing_run.set(self.runs.get());
                Some(failure)
            }
            _ => None,
        })
    }

    pub(super) fn check_time(&self) -> Step {
        let (runs, misses) = (self.runs.get(), self.runs.get() - self.last_failing_run.get());
        let is_stretched = self.may_stretch.get() && runs < LEAST_RUNS && misses < MOST_MISSES;
        let is_late = match self.settings.problem.monitor.get().filter(|it| it.is_repeated()) {
            Some(monitor) => monitor.is_out_of_time(),
            None => {
                self.start.elapsed() / if is_stretched { MOST_STRETCH } else { 1 } > self.time.get()
            }
        };
        match is_late || self.settings.run.watcher.wants_to_stop() {
            true => Err(OutOfTime(())),
            false => Ok(()),
        }
    }
}

impl<I: Clone, O> Candidate<I, O> {
    pub(super) fn traced(&self) -> Traced<Sample<I>> {
        Traced { input: self.failure.sample.clone(), trace: self.trace.clone() }
    }
}
