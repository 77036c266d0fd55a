//! Lets the search learn from its cases, and still be the same on any number of threads.
//!
//! The plan's slots come in generations. Each varies the pool as it stood after the generation before last,
//! so a worker waits only if it is a whole generation ahead. No case is recorded: the few that are kept are
//! drawn again.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::plan::Plan;
use super::pool::{Originals, Pool, Sighting};
use crate::choice::{Draw, Original, Trace, Variation};
use crate::source::{DynInput, Traced, Value, tracing};
use crate::support::catch_quietly;
use crate::support::kinds::{magnitude, mix};
use crate::support::threads::lock;
use crate::tuning::search::BATCH_TIME;
use crate::tuning::variation::{
    COSTLY_SIZE, GENERATION_SHARE, LARGEST_GENERATION, LEAST_COSTLY_GENERATION, LEAST_GENERATION,
    MOST_GIVEN_CHOICES, PARTS,
};
use crate::values::{Aim, Random};

pub(super) struct Feedback<'a> {
    plan: &'a Plan<'a>,
    given: Arc<[Original]>,
    state: Mutex<State>,
    has_advanced: Condvar,
}

struct State {
    pool: Pool,
    /// The two generations that may be under way.
    open: VecDeque<Generation>,
}

struct Generation {
    slots: Range<u64>,
    originals: Arc<Originals>,
    has_run: Vec<bool>,
    left: u64,
    sightings: Vec<Sighting>,
}

/// What is in a slot.
pub(super) enum Filling<T = DynInput> {
    /// The plan's own case, whose answer is not looked at.
    Plain,
    /// The plan's own case, which is learnt from.
    Watched,
    Varied(T),
}

impl<'a> Feedback<'a> {
    /// `None` if the plan has no slots, or its inputs may not be varied.
    pub(super) fn new(plan: &'a Plan<'a>) -> Option<Feedback<'a>> {
        let inputs = &*plan.problem.inputs;
        if !plan.is_endless() || !plan.aims.has(Aim::Variation) || !inputs.may_be_shaped() {
            return None;
        }
        let mut room = MOST_GIVEN_CHOICES;
        let given = plan.listed().filter(|listed| is_affordable(plan, &listed.input)).filter_map(
            |listed| {
                let original = (inputs.weight(&listed.input) <= room)
                    .then(|| original(plan, listed.clone()))??;
                room = room.saturating_sub(original.choices());
                Some(original)
            },
        );
        let given: Arc<[Original]> = given.collect();
        Some(Feedback {
            plan,
            state: Mutex::new(State::new(plan, &given)),
            given,
            has_advanced: Condvar::new(),
        })
    }

    /// Forgets the slots from case `index` on, which has failed. The other solvers go on from there.
    pub(super) fn rewind(&self, index: u64) {
        let mut state = lock(&self.state);
        if index < self.plan.index_of(0) {
            *state = State::new(self.plan, &self.given);
        }
        let is_earlier = |slot| self.plan.index_of(slot) < index;
        for Generation { slots, has_run, left, sightings, .. } in &mut state.open {
            slots
                .clone()
                .zip(&mut *has_run)
                .for_each(|(slot, has_run)| *has_run &= is_earlier(slot));
            *left = has_run.iter().filter(|has_run| !**has_run).count() as u64;
            sightings.retain(|sighting| is_earlier(sighting.slot));
        }
    }

    /// A variation is what `draw` makes of its choices. If that is nothing, the plan's own case stands in.
    fn fill<T>(
        &self,
        slot: u64,
        originals: &Originals,
        draw: impl FnOnce(Draw<'_>) -> Option<T>,
    ) -> Filling<T> {
        let mut random = Random::for_case(!self.plan.seed, slot, 0);
        let part = random.up_to(PARTS - 1);
        if part >= originals.share || !self.plan.may_vary(slot) {
            return if part < 2 * originals.share { Filling::Watched } else { Filling::Plain };
        }
        let Some(original) = originals.pick(&mut random) else { return Filling::Watched };
        let other = originals.pick(&mut random).unwrap_or(original);
        random.aims = self.plan.aims.some(random.up_to(u64::MAX));
        draw(Variation::of(&mut random, original, other).draw(random))
            .map_or(Filling::Watched, Filling::Varied)
    }

    fn is_worth_a_run(&self, slot: u64, variation: &DynInput) -> bool {
        is_affordable(self.plan, variation)
            && !self.plan.repeats(self.plan.index_of(slot), variation)
    }

    fn filling(&self, slot: u64, originals: &Originals) -> Filling {
        // Edited choices may be ones that the generator's author never expected.
        self.fill(slot, originals, |mut draw| {
            let input = catch_quietly(|| self.plan.problem.inputs.draw(&mut draw)).ok()??;
            self.is_worth_a_run(slot, &input).then_some(input)
        })
    }

    fn variation(&self, slot: u64, originals: &Originals) -> Option<Traced> {
        let draw = |draw: Draw<'_>| {
            tracing::decode(&*self.plan.problem.inputs, draw)
                .filter(|drawn| self.is_worth_a_run(slot, &drawn.input))
        };
        if let Filling::Varied(variation) = self.fill(slot, originals, draw) {
            Some(variation)
        } else {
            None
        }
    }

    /// Notes what the slots that have `run` showed, and moves on if that completes a generation.
    fn report(&self, run: &[u64], mut sightings: &[Sighting]) {
        let State { pool, open } = &mut *lock(&self.state);
        for &slot in run {
            let own;
            (own, sightings) = sightings
                .split_at(sightings.iter().take_while(|sighting| sighting.slot == slot).count());
            open.iter_mut().for_each(|generation| generation.note(slot, own));
        }
        while open[0].left == 0
            && let Some(Generation { slots, originals, mut sightings, .. }) = open.pop_front()
        {
            sightings.sort_by_key(|sighting| sighting.slot);
            pool.learn(&sightings, slots.end - slots.start, &|slot| {
                original(
                    self.plan,
                    self.variation(slot, &originals)
                        .or_else(|| self.plan.traced(self.plan.index_of(slot)))?,
                )
            });
            open.push_back(Generation::new(self.plan, open[0].slots.end, pool));
            self.has_advanced.notify_all();
        }
    }
}

/// A program's source does not always keep to a size when it replays.
fn is_affordable(plan: &Plan<'_>, input: &DynInput) -> bool {
    let inputs = &plan.problem.inputs;
    !plan.problem.is_costly || inputs.size(input) <= inputs.largest().min(2 * COSTLY_SIZE)
}

fn original(plan: &Plan<'_>, Traced { input, trace }: Traced) -> Option<Original> {
    // The fields in a recipe take far too long to find.
    let worked_out =
        || input.recipe().is_empty().then(|| tracing::trace_of(&*plan.problem.inputs, &input))?;
    trace.and_then(Original::new).or_else(|| Original::new(worked_out()?))
}

impl State {
    fn new(plan: &Plan<'_>, given: &Arc<[Original]>) -> State {
        let pool = Pool::new(Arc::clone(given));
        let first = Generation::new(plan, 0, &pool);
        let second = Generation::new(plan, first.slots.end, &pool);
        State { pool, open: [first, second].into() }
    }
}

impl Generation {
    fn new(plan: &Plan<'_>, first: u64, pool: &Pool) -> Generation {
        let least = if plan.problem.is_costly { LEAST_COSTLY_GENERATION } else { LEAST_GENERATION };
        let count = (first / GENERATION_SHARE).clamp(least, LARGEST_GENERATION);
        let originals = Arc::new(pool.originals(first));
        Generation {
            slots: first..first + count,
            originals,
            has_run: vec![false; count as usize],
            left: count,
            sightings: Vec::new(),
        }
    }

    #[inline]
    fn note(&mut self, slot: u64, sightings: &[Sighting]) {
        if self.slots.contains(&slot)
            && !std::mem::replace(&mut self.has_run[(slot - self.slots.start) as usize], true)
        {
            self.sightings.extend_from_slice(sightings);
            self.left -= 1;
        }
    }
}

/// One worker's part in the feedback, for one batch. It takes the lock only between generations.
pub(super) struct Learner<'a> {
    feedback: &'a Feedback<'a>,
    generation: Option<(Range<u64>, Arc<Originals>)>,
    run: Vec<u64>,
    sightings: Vec<Sighting>,
}

impl<'a> Learner<'a> {
    pub(super) fn new(feedback: &'a Feedback<'a>) -> Self {
        Learner { feedback, generation: None, run: Vec::new(), sightings: Vec::new() }
    }

    /// `None` if the slot's generation has not come, and it `may_wait` no longer.
    #[inline]
    pub(super) fn filling(&mut self, slot: u64, may_wait: &dyn Fn() -> bool) -> Option<Filling> {
        if self.generation.as_ref().is_none_or(|(slots, _)| !slots.contains(&slot)) {
            self.report();
            let mut state = lock(&self.feedback.state);
            while slot >= state.open.get(1)?.slots.end {
                may_wait().then_some(())?;
                state = self
                    .feedback
                    .has_advanced
                    .wait_timeout(state, BATCH_TIME)
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
            }
            let Generation { slots, originals, .. } =
                &state.open[usize::from(slot >= state.open[1].slots.start)];
            self.generation = Some((slots.clone(), Arc::clone(originals)));
        }
        Some(self.feedback.filling(slot, &self.generation.as_ref()?.1))
    }

    /// The trace of the variation that `slot` was just filled with.
    pub(super) fn trace(&self, slot: u64) -> Option<Trace> {
        self.feedback.variation(slot, &self.generation.as_ref()?.1)?.trace
    }

    /// Notes the classes of the input in `slot`, and the features of its answer.
    pub(super) fn observe(
        &mut self,
        slot: u64,
        input: &DynInput,
        answer: Option<&dyn Value>,
        classes: &[usize],
    ) {
        let problem = self.feedback.plan.problem;
        let size = magnitude(problem.inputs.size(input) as u64);
        let mut show =
            |feature, is_wanted| self.sightings.push(Sighting { slot, feature, is_wanted });
        classes.iter().for_each(|&class| show(mix(!(class as u64), size), true));
        if let Some(answer) = answer {
            (problem.features)(input.value(), size, answer, &mut |feature| show(feature, false));
        }
    }

    #[inline]
    pub(super) fn has_run(&mut self, slot: u64) {
        self.run.push(slot);
    }

    pub(super) fn report(&mut self) {
        if !self.run.is_empty() {
            self.feedback.report(&self.run, &self.sightings);
            self.run.clear();
            self.sightings.clear();
        }
    }
}
