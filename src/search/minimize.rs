//! From a failure to its report: the smallest one like it that holds when rerun, the inputs beside that which pass,
//! and the other panics that were met on the way.

use super::attempt::{Attempt, Minimizer, Shrunk};
use crate::choice::{Choice, Draw, Kind, OnMismatch, Replay, Trace};
use crate::judge::{Care, Error, Failure, Judge, Outcome};
use crate::problem::{DynAnswer, FailureKind, Party};
use crate::report::{DynCounterexample, Shrinking};
use crate::source::{Traced, tracing};
use crate::support::sort_places;
use crate::tuning::shrink::{MOST_OTHER_PANICS, MOST_STEPS_TRIED, NEIGHBOUR_TRIES};
use crate::values::Random;

/// What came of shrinking one failure.
struct Reached {
    shrunk: Shrunk,
    shrinking: Shrinking,
    other_panics: Vec<Shrunk>,
}

impl Minimizer<'_> {
    /// `found` is the stage that found `failure`, and how many cases that took.
    pub fn minimize(
        &self,
        failure: Box<Failure>,
        trace: Option<Trace>,
        found: (&str, u64),
    ) -> Result<DynCounterexample, Error> {
        let (mut first, mut waiting) = self.write_up(Shrunk { failure, trace }, found)?;
        while first.party != Party::Reference
            && first.others.len() < MOST_OTHER_PANICS
            && let Some(other) = waiting.pop()
        {
            let is_known =
                |known: &DynCounterexample| known.fault.panic == other.failure.fault.panic;
            if !is_known(&first) && !first.others.iter().any(is_known) {
                let (other, more) = self.write_up(other, ("shrinking the first panic", found.1))?;
                first.others.push(other);
                waiting.extend(more);
            }
        }
        Ok(first)
    }

    /// Also gives the other panics.
    fn write_up(
        &self,
        original: Shrunk,
        (origin, case): (&str, u64),
    ) -> Result<(DynCounterexample, Vec<Shrunk>), Error> {
        let (problem, Shrunk { failure, trace }) = (self.judge.problem, original);
        let judge = &self.judge.for_shrinking(&failure);
        let trace = tracing::checked(&*problem.inputs, trace, &failure.input);
        let mut reached = Reached {
            shrunk: Shrunk { failure, trace },
            shrinking: Shrinking::Unsteady,
            other_panics: Vec::new(),
        };
        let is_flaky = |reached: &Reached| reached.shrunk.failure.fault.kind == FailureKind::Flaky;
        if !is_flaky(&reached) {
            self.shrink_steady(judge, &mut reached)?;
        }
        if is_flaky(&reached)
            && judge.is_in_process(&reached.shrunk.failure)
            && !judge.is_repeated()
        {
            let best = self.attempt(judge, &mut reached, Care::Full);
            if let Some(Shrunk { failure, trace }) = best {
                reached.shrunk = Shrunk { failure: judge.confirm_unsteady(failure)?, trace };
            }
        }

        if !is_flaky(&reached) && !reached.shrunk.failure.fault.is_fatal && !judge.is_repeated() {
            put_off_idle_steps(judge, &mut reached.shrunk);
        }
        let passing = if is_flaky(&reached) {
            Vec::new()
        } else {
            passing_neighbours(judge, &reached.shrunk)
        };
        let Reached { shrunk: Shrunk { mut failure, trace }, shrinking, other_panics } = reached;
        if failure.fault.is_fatal && failure.party != Party::Reference && !problem.has_same_panics {
            failure.expected = self.judge.answer(Party::Reference, &failure.input, Care::Full);
        }
        let found = DynCounterexample::new(problem, *failure, origin, case);
        Ok((DynCounterexample { shrinking, passing, trace, ..found }, other_panics))
    }

    /// Quick runs may lead to an input that fails only under them; then it goes again with care.
    fn shrink_steady(&self, judge: &Judge<'_>, reached: &mut Reached) -> Result<(), Error> {
        // A program that gets through a smaller input in its whole time is slow, and has not hung. Its failure has no
        // smaller form that is worth the wait.
        let is_slow =
            judge.problem.is_costly && reached.shrunk.failure.fault.kind == FailureKind::Timeout;
        for care in [Care::Quick, Care::Full].into_iter().take(if is_slow { 1 } else { 2 }) {
            let Some(Shrunk { failure, trace }) = self.attempt(judge, reached, care) else {
                return Ok(());
            };
            match judge.confirm_shrunk(failure) {
                _ if self.watcher.wants_to_stop() => return Ok(()),
                confirmed => {
                    if let Some(failure) = confirmed? {
                        reached.shrunk = Shrunk { failure, trace };
                        return Ok(());
                    }
                }
            }
        }
        reached.shrinking = reached.shrinking.max(Shrinking::Unsteady);
        Ok(())
    }

    /// A smaller failure, which is yet to be confirmed.
    fn attempt(&self, judge: &Judge<'_>, reached: &mut Reached, care: Care) -> Option<Shrunk> {
        let (attempt, mut best) = (Attempt::new(self, judge, &reached.shrunk.failure, care), None);
        reached.shrinking = match attempt.improve(&reached.shrunk, &mut best) {
            Err(_) => Shrinking::OutOfTime,
            Ok(()) if best.is_none() && !attempt.had_moves.get() => Shrinking::NoChoices,
            Ok(()) => Shrinking::Done,
        };
        reached.other_panics.extend(attempt.other_panics.take());
        best
    }
}

/// A model with a least number of steps cannot lose those that do nothing. They are moved behind the one that
/// fails, where its report ends.
fn put_off_idle_steps(judge: &Judge<'_>, shrunk: &mut Shrunk) {
    let (problem, inputs) = (judge.problem, &*judge.problem.inputs);
    let (Some(depict), Some(trace)) = (problem.depict, &shrunk.trace) else { return };
    let Some(length) =
        trace.iter().rposition(|choice| choice.kind == Kind::Length && choice.depth == 0)
    else {
        return;
    };
    let steps = if trace[length].is_simplest() { trace[length].value as usize } else { 0 };
    let last = |Failure { input, expected, actual, fault, .. }: &Failure| {
        depict(
            problem,
            input.value(),
            [expected, actual].map(|answer| answer.as_ref().map(DynAnswer::value)),
            fault,
        )
        .steps
    };
    for step in (0..steps.min(last(&shrunk.failure)).min(MOST_STEPS_TRIED)).rev() {
        let mut edited = shrunk.trace.clone().unwrap_or_default();
        let starts = Vec::from_iter(
            (length..edited.len()).filter(|&at| edited[at].starts_item && edited[at].depth == 1),
        );
        let Some(&[start, end]) = starts.get(step..step + 2) else { continue };
        edited[start..].rotate_left(end - start);
        if let Some(Traced { input, trace }) = tracing::redraw(inputs, &edited)
            && let Outcome::Failed(failure) = judge.run_like(&shrunk.failure, &input, Care::Full)
            && failure.is_like(&shrunk.failure)
            && last(&failure) < last(&shrunk.failure)
        {
            *shrunk = Shrunk { failure, trace };
        }
    }
}

/// Inputs that pass, and are one step from a `shrunk` one: with its greatest length one lower, and with its greatest
/// number one nearer to zero. A model's report ends at the step that fails, which says as much.
fn passing_neighbours(judge: &Judge<'_>, Shrunk { failure, trace }: &Shrunk) -> Vec<String> {
    let (problem, inputs) = (judge.problem, &*judge.problem.inputs);
    // Beside a stray access, the same one may just miss the guard page.
    let is_wanted = !problem.is_costly
        && problem.depict.is_none()
        && failure.party != Party::Reference
        && !failure.has_strayed();
    let trace = is_wanted
        .then(|| tracing::checked(inputs, trace.clone(), &failure.input))
        .flatten()
        .unwrap_or_default();
    let passing = |at: usize| {
        let mut edited = trace.clone();
        edited[at].value += edited[at].origin().cmp(&edited[at].value) as i128;
        let replay = Replay::new(&edited, OnMismatch::SkipUpTo(edited[at].site));
        let random = Random::seeded(0, replay.size());
        let input = tracing::decode(inputs, Draw::supplied(replay, random))?.input;
        matches!(judge.run_like(failure, &input, Care::Quick), Outcome::Agreed(_))
            .then(|| inputs.print(&input))
    };
    let nearest = |kind: Kind| {
        let distance = |choice: &Choice| choice.value.abs_diff(choice.origin());
        let mut places = Vec::from_iter(
            (1..trace.len()).filter(|&at| trace[at].kind == kind && !trace[at].is_simplest()),
        );
        sort_places(&mut places, &|a, b| distance(&trace[b]).cmp(&distance(&trace[a])));
        places.into_iter().take(NEIGHBOUR_TRIES).find_map(passing)
    };
    [Kind::Length, Kind::Number].into_iter().filter_map(nearest).collect()
}
