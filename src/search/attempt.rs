//! One attempt at shrinking a failure.
//!
//! Every step is decided by counts of runs, so a seed always gives the same result. The clock is
//! only a backstop, and the result says if it was needed.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::hash::BuildHasher;
use std::time::{Duration, Instant};

use super::options::Watcher;
use crate::choice::{Choice, Trace};
use crate::judge::{Care, Failure, Judge, Outcome};
use crate::problem::FailureKind;
use crate::shrink::{OutOfTime, Step, digest};
use crate::source::tracing::{self, Trial, trace_of};
use crate::source::{DynInput, Source, Traced};
use crate::tuning::judge::FLAKY_TRIES;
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
    /// Whether there was any way to make the original smaller.
    pub(super) had_moves: Cell<bool>,
    /// The last input with each other panic that was met on the way.
    pub(super) other_panics: RefCell<Vec<Shrunk>>,
}

/// What has run. Refusing repeats saves runs and rules out cycles.
#[derive(Default)]
pub(super) struct Tried {
    pub(super) traces: HashSet<u64>,
    pub(super) prints: HashSet<u64>,
}

impl<'a> Attempt<'a> {
    pub(super) fn new(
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
            may_stretch: (settings.time.is_none() && original.fault.kind != FailureKind::Timeout)
                .into(),
            runs: 0.into(),
            last_failing_run: 0.into(),
            had_moves: true.into(),
            other_panics: RefCell::default(),
        }
    }

    /// Even when time runs out, `best` holds what was reached.
    pub(super) fn improve(&self, original: &Shrunk, best: &mut Option<Shrunk>) -> Step {
        if let Some(monitor) = self.judge.monitor {
            monitor.starts_shrinking();
        }
        let mut tried = Tried::default();
        *best = self.first_hint()?;
        let from = best.as_ref().unwrap_or(original).traced();
        // Choices that are worked out for an input beyond the generator's limits draw another.
        let is_drawn = (from.trace.is_none() && !self.judge.problem.is_costly).then(|| {
            trace_of(self.inputs, &from.input)
                .map(|trace| tracing::checked(self.inputs, Some(trace), &from.input).is_some())
        });
        self.descend(from, &mut tried, best)?;
        self.had_moves.set(is_drawn.is_none_or(|is_drawn| is_drawn.unwrap_or(self.runs.get() > 0)));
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
            if let Some(failure) = self.test(&hint, None)? {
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
        let written = trace_of(self.inputs, &from.input);
        let has_own_moves = written.is_none();
        let mut next = written.or(from.trace.take());
        // The fields of an `Arbitrary` type show more clearly as it gets simpler.
        while let Some(trace) = next {
            let before = digest(&trace);
            from.trace = Some(trace);
            self.run_passes(&mut from, tried, best)?;
            let reached = from.trace.as_deref().map(digest).filter(|&reached| reached != before);
            let again = || match has_own_moves {
                true if self.inputs.cost().is_slow => None,
                true => tracing::redraw(self.inputs, from.trace.as_deref()?)?.trace,
                false => trace_of(self.inputs, &from.input),
            };
            next = reached.and_then(|reached| again().filter(|next| digest(next) != reached));
        }
        if has_own_moves { self.run_own_moves(from, tried, best) } else { Ok(()) }
    }

    fn run_passes(&self, from: &mut Traced, tried: &mut Tried, best: &mut Option<Shrunk>) -> Step {
        let mut trial = Passes { attempt: self, last: None };
        let finished = tracing::run_passes(self.inputs, from, &mut trial, &mut tried.traces);
        if let Some(failure) = trial.last {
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
                    if self.is_new(candidate, tried) { self.test(candidate, None)? } else { None };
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

    /// How `input` fails, if it does so as the original does.
    pub(super) fn test(
        &self,
        input: &DynInput,
        trace: Option<&[Choice]>,
    ) -> Result<Option<Box<Failure>>, OutOfTime> {
        self.check_time()?;
        self.runs.update(|runs| runs.saturating_add(1));
        let mut outcome = self.judge.run_like(self.original, input, self.care);
        let mut tries_left =
            if self.original.fault.kind == FailureKind::Flaky { FLAKY_TRIES - 1 } else { 0 };
        while tries_left > 0 && matches!(outcome, Outcome::Agreed(_)) {
            self.check_time()?;
            (outcome, tries_left) =
                (self.judge.run_like(self.original, input, self.care), tries_left - 1);
        }
        let Outcome::Failed(failure) = outcome else { return Ok(None) };
        if failure.is_like(self.original) {
            self.last_failing_run.set(self.runs.get());
            return Ok(Some(failure));
        }
        if failure.party == self.original.party
            && failure.fault.panic.is_some()
            && self.original.fault.panic.is_some()
        {
            let mut others = self.other_panics.borrow_mut();
            others.retain(|other| !failure.is_like(&other.failure));
            others.push(Shrunk { failure, trace: trace.map(<[Choice]>::to_vec) });
        }
        Ok(None)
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

struct Passes<'a> {
    attempt: &'a Attempt<'a>,
    last: Option<Box<Failure>>,
}

impl Trial for Passes<'_> {
    fn fails(&mut self, input: &DynInput, trace: &[Choice]) -> Result<bool, OutOfTime> {
        Ok(self
            .attempt
            .test(input, Some(trace))?
            .map(|failure| self.last = Some(failure))
            .is_some())
    }

    /// A program's rules may take a process to ask, so they are left to its runs.
    fn is_legal(&self, input: &DynInput) -> bool {
        let problem = self.attempt.judge.problem;
        problem.is_costly || problem.is_legal(input.value()).unwrap_or(false)
    }

    fn check_time(&self) -> Step {
        self.attempt.check_time()
    }
}

impl Shrunk {
    pub(super) fn traced(&self) -> Traced {
        Traced { input: self.failure.input.clone(), trace: self.trace.clone() }
    }
}
