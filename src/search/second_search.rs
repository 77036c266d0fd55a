//! Moves stop at local minima, so a shrunk failure is followed by a search for unrelated ones below
//! the size that it reached.

use super::attempt::{Attempt, Shrunk, Tried};
use crate::choice::{Choice, Draw, Role, trace};
use crate::shrink::{Step, digest};
use crate::source::{Traced, When, tracing};
use crate::tuning::second_search::{
    COMMON, DRAWS_PER_RESTART, DRAWS_TO_FIND_ROOM, LEAST_EFFORT, LEAST_RUNS, MOST_RUNS,
    MOST_SLOW_DRAWS, PATIENCE, PATIENCE_AFTER_PASSES, PATIENCE_IF_RARE, RESTARTS, RUNS_PER_CHOICE,
};
use crate::tuning::shrink::LARGE;
use crate::values::Random;

/// The failure to beat, and how the search has fared against it.
#[derive(Default)]
struct Target {
    size: usize,
    weight: usize,
    /// The length of its trace, if the passes had anything to work on.
    choices: Option<usize>,
    draws: u32,
    effort: usize,
    /// Whether any draw has been lighter.
    has_room: bool,
    is_own_find: bool,
}

impl Attempt<'_> {
    pub(super) fn search_again(
        &self,
        original: &Shrunk,
        tried: &mut Tried,
        best: &mut Option<Shrunk>,
    ) -> Step {
        let inputs = self.inputs;
        let mut smallest = inputs.families();
        smallest.retain(|family| family.when == When::Smallest);
        let mut smallest =
            smallest.iter().flat_map(|family| (0..family.count).map(move |index| (family, index)));
        let mut target = self.target(best.as_ref().unwrap_or(original));
        let last_run = self.runs.get().saturating_add(self.allowed_runs(&target));
        let mut restarts = 0;
        for index in 0.. {
            let is_spent = inputs.cost().is_slow && target.draws >= MOST_SLOW_DRAWS;
            if is_spent || self.runs.get() >= last_run || target.is_given_up(restarts) {
                break;
            }
            self.check_time()?;
            let size = target.size_for(index).min(inputs.largest());
            let random = Random::for_case(!self.settings.seed, index, size);
            let drawn = match smallest.next() {
                Some((family, index)) => {
                    (family.member)(index, &mut Draw::from(random)).map(Traced::from)
                }
                None => tracing::invent(inputs, random),
            };
            let is_lighter = target.note(drawn.as_ref().map(|drawn| {
                (inputs.weight(&drawn.input), editable_length(drawn.trace.as_deref()))
            }));
            let is_restart = target.is_worth_a_restart(restarts) && index % DRAWS_PER_RESTART == 0;
            let Some(Traced { input, trace }) = drawn.filter(|_| is_lighter || is_restart) else {
                continue;
            };
            let is_known = target.choices.is_some()
                && trace.as_ref().is_some_and(|trace| tried.traces.contains(&digest(trace)));
            if is_known || !self.is_new(&input, tried) {
                continue;
            }
            let Some(failure) = self.test(&input, trace.as_deref())? else { continue };
            restarts += u32::from(!is_lighter);
            let trace = tracing::checked(inputs, trace, &input);
            let mut rival = Some(Shrunk { failure, trace: trace.clone() });
            let finished = self.descend(Traced { input, trace }, tried, &mut rival);
            if let Some(rival) =
                rival.filter(|rival| self.beats(rival, best.as_ref().unwrap_or(original)))
            {
                target = Target { is_own_find: true, ..self.target(best.insert(rival)) };
            }
            finished?;
        }
        Ok(())
    }

    /// A weight may be just the length of a print, by which `true` is lighter than `false`.
    fn beats(&self, rival: &Shrunk, best: &Shrunk) -> bool {
        let [own, other] = [rival, best].map(|shrunk| self.target(shrunk));
        match (&rival.trace, &best.trace) {
            (Some(rival), Some(best))
                if own.choices.is_some()
                    && own.choices == other.choices
                    && own.size == other.size
                    && !rival.iter().any(is_opaque) =>
            {
                trace::compare(rival, best).is_lt()
            }
            _ => own.weight < other.weight,
        }
    }

    fn target(&self, candidate: &Shrunk) -> Target {
        let input = &candidate.failure.input;
        let (size, weight) = (self.inputs.size(input), self.inputs.weight(input));
        Target {
            size,
            weight,
            choices: editable_length(candidate.trace.as_deref()),
            ..Target::default()
        }
    }

    fn allowed_runs(&self, target: &Target) -> u32 {
        match target.choices {
            Some(choices) => {
                RUNS_PER_CHOICE.saturating_mul(choices as u32).clamp(LEAST_RUNS, MOST_RUNS)
            }
            None if self.settings.judge.problem.is_costly => MOST_RUNS,
            None => u32::MAX,
        }
    }
}

/// Whether it is a seed or a walk, whose value says nothing of how simple the input is.
fn is_opaque(choice: &Choice) -> bool {
    choice.low == choice.high && matches!(choice.role, Role::Pick | Role::Walk)
}

/// The length of a trace, unless it holds only seeds, which the passes cannot work on.
fn editable_length(trace: Option<&[Choice]>) -> Option<usize> {
    trace.filter(|trace| trace.iter().any(|choice| choice.low < choice.high)).map(<[Choice]>::len)
}

impl Target {
    /// The size at which to make draw number `draw`. Sizes above the target's are tried too, since
    /// an input can have a longer side and still be lighter: a 1×7 board has fewer cells than a 2×4
    /// one.
    fn size_for(&self, draw: u64) -> usize {
        let sizes = [self.size, self.size + 1, self.size + 2, self.weight.min(4 * self.size)];
        sizes[(draw / DRAWS_PER_RESTART) as usize % sizes.len()]
    }

    /// Counts a draw, by its weight and its choices if it gave an input. Says whether it is lighter.
    fn note(&mut self, drawn: Option<(usize, Option<usize>)>) -> bool {
        let is_lighter = drawn.is_some_and(|(weight, choices)| {
            weight < self.weight || choices.zip(self.choices).is_some_and(|(new, own)| new < own)
        });
        self.draws += 1;
        self.effort += LEAST_EFFORT + drawn.map_or(0, |(weight, _)| weight);
        self.has_room |= is_lighter;
        is_lighter
    }

    fn is_worth_a_restart(&self, restarts: u32) -> bool {
        self.has_room && restarts < RESTARTS && self.choices.is_none_or(|choices| choices <= LARGE)
    }

    fn is_given_up(&self, restarts: u32) -> bool {
        let patience = match self.choices {
            Some(_) => PATIENCE_AFTER_PASSES,
            None if restarts < COMMON || self.is_own_find => PATIENCE_IF_RARE,
            None => PATIENCE,
        };
        self.weight <= 1
            || !self.has_room && self.draws >= DRAWS_TO_FIND_ROOM
            || self.effort > patience
    }
}
