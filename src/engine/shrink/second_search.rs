//! Moves stop at local minima, so a shrunk failure is followed by a search for unrelated ones below
//! the size that it reached.

use super::minimize::{Attempt, Candidate, Tried};
use super::record;
use super::shrinker::{LARGE, Step, digest};
use crate::engine::draw::{Draw, Random};
use crate::engine::generator::Role;
use crate::engine::sample::{Sample, Traced};
use crate::engine::{Input, Output};

/// The passes seldom miss much, so their result gets few runs: this many for each of its choices.
const RUNS_PER_CHOICE: u32 = 40;
const LEAST_RUNS: u32 = 100;
/// The most for the passes, and for any solver whose runs are costly.
const MOST_RUNS: u32 = 1000;
/// With no lighter input among this many draws, there is taken to be none.
const DRAWS_TO_FIND_ROOM: u32 = 500;
/// The most draws without a gain, where each is a process.
const MOST_SLOW_DRAWS: u32 = 150;
/// How much may be drawn without a gain. Each draw counts as its weight, and a little more.
const PATIENCE: usize = 3_000_000;
const PATIENCE_AFTER_PASSES: usize = PATIENCE / 8;
const LEAST_EFFORT: usize = 100;
/// A bug that has been met fewer times than this is rare, and gets more patience. So does one for
/// which this search has already done better than the moves.
const COMMON: u32 = 8;
const PATIENCE_IF_RARE: usize = 8 * PATIENCE;
/// Fresh failures that are shrunk although they start out heavier than the best.
const RESTARTS: u32 = 48;
const DRAWS_PER_RESTART: u64 = 4;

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

impl<I: Input, O: Output> Attempt<'_, I, O> {
    pub(super) fn search_again(
        &self,
        original: &Candidate<I, O>,
        tried: &mut Tried,
        best: &mut Option<Candidate<I, O>>,
    ) -> Step {
        let inputs = &*self.settings.problem.inputs;
        let mut smallest = inputs.families();
        smallest.retain(|family| family.role == Role::Smallest);
        let mut smallest =
            smallest.iter().flat_map(|it| (0..it.count).map(move |index| (it, index)));
        let mut target = self.target(best.as_ref().unwrap_or(original));
        let last_run = self.runs.get().saturating_add(self.allowed_runs(&target));
        let mut restarts = 0;
        for index in 0.. {
            let is_spent = inputs.is_slow_to_draw() && target.draws >= MOST_SLOW_DRAWS;
            if is_spent || self.runs.get() >= last_run || target.is_given_up(restarts) {
                break;
            }
            self.check_time()?;
            let size = target.size_for(index).min(inputs.largest());
            let mut draw = Draw::from(Random::for_case(!self.settings.seed, index, size));
            let (sample, trace) = match smallest.next() {
                Some((family, index)) => ((family.member)(index, &mut draw), Vec::new()),
                None => record(inputs, &mut draw),
            };
            let is_lighter = target.note(sample.as_ref().map(|it| inputs.weight(it)), trace.len());
            let is_restart = target.is_worth_a_restart(restarts) && index % DRAWS_PER_RESTART == 0;
            let Some(sample) = sample.filter(|_| is_lighter || is_restart) else { continue };
            let is_known = target.choices.is_some() && tried.traces.contains(&digest(&trace));
            if is_known || !self.is_new(&sample, tried) {
                continue;
            }
            let Some(failure) = self.test(&sample)? else { continue };
            restarts += u32::from(!is_lighter);
            let trace = self.settings.checked(Some(trace).filter(|it| !it.is_empty()), &sample);
            let mut rival = Some(Candidate { failure, trace: trace.clone() });
            let finished = self.descend(Traced { input: sample, trace }, tried, &mut rival);
            if let Some(rival) = rival.filter(|it| self.target(it).weight < target.weight) {
                target = Target { is_own_find: true, ..self.target(best.insert(rival)) };
            }
            finished?;
        }
        Ok(())
    }

    fn target(&self, candidate: &Candidate<I, O>) -> Target {
        let (inputs, sample): (_, &Sample<I>) =
            (&self.settings.problem.inputs, &candidate.failure.sample);
        let trace =
            candidate.trace.as_ref().filter(|trace| trace.iter().any(|it| it.low < it.high));
        let (size, weight) = (inputs.size(sample), inputs.weight(sample));
        Target { size, weight, choices: trace.map(Vec::len), ..Target::default() }
    }

    fn allowed_runs(&self, target: &Target) -> u32 {
        match target.choices {
            Some(choices) => {
                RUNS_PER_CHOICE.saturating_mul(choices as u32).clamp(LEAST_RUNS, MOST_RUNS)
            }
            None if self.settings.run.is_costly => MOST_RUNS,
            None => u32::MAX,
        }
    }
}

impl Target {
    /// A lighter input may still be longer, as 1×7 is than 2×4.
    fn size_for(&self, draw: u64) -> usize {
        let sizes = [self.size, self.size + 1, self.size + 2, self.weight.min(4 * self.size)];
        sizes[(draw / DRAWS_PER_RESTART) as usize % sizes.len()]
    }

    /// Counts a draw, and says whether it is lighter.
    fn note(&mut self, weight: Option<usize>, choices: usize) -> bool {
        // A trace of the size alone is from a generator that records nothing as it draws.
        let is_shorter = self.choices.is_some_and(|own| (2..own).contains(&choices));
        let is_lighter = weight.is_some_and(|weight| weight < self.weight || is_shorter);
        self.draws += 1;
        self.effort += LEAST_EFFORT + weight.unwrap_or(0);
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
