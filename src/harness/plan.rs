//! Which input is case number `i`: a pure function of the seed, so workers cannot change it.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};

use super::draw::fingerprint;
use super::generator::Role;
use super::source::Sample;
use super::{Answer, Draw, Family, Input, Problem};

/// Random cases between the ramp and the enumerations, so that a short budget sees every size.
const RANDOM_BEFORE_ENUMERATING: u64 = 1000;

/// A repeated input is drawn again up to this many times. A problem with few inputs must still go on.
const REDRAWS: u8 = 12;
/// Inputs that may be larger than this, or have been heavier, seldom repeat and are slow to compare.
const COMPARED_SIZE: usize = 32;
const COMPARED_WEIGHT: usize = 10_000;

/// How far the plan goes after the examples, saved failures and families.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Nothing but the given inputs.
    Given,
    /// Up to the end of the ramp of growing sizes.
    Ramp,
    /// The enumerations, then random inputs for ever.
    Endless,
}

enum Cases<I> {
    Listed(Vec<Sample<I>>),
    Family(Family<Sample<I>>),
    RandomUpTo(usize),
    RandomOfAnySize,
}

pub(crate) struct Stage<I> {
    pub(crate) name: String,
    start: u64,
    pub(crate) count: u64,
    cases: Cases<I>,
}

impl<I> Stage<I> {
    pub(crate) fn is_enumeration(&self) -> bool {
        matches!(&self.cases, Cases::Family(family) if family.role == Role::Exhaustive)
    }

    pub(crate) fn is_random(&self) -> bool {
        matches!(self.cases, Cases::RandomUpTo(_) | Cases::RandomOfAnySize)
    }
}

/// What the cases so far have been, in order, so that the next can be something else.
#[derive(Default)]
struct History {
    seen: HashSet<u64>,
    /// For each case, how often it was drawn again.
    redraws: Vec<u8>,
    has_met_heavy_input: bool,
}

pub(crate) struct Plan<'a, I, O> {
    problem: &'a Problem<I, O>,
    seed: u64,
    pub(crate) stages: Vec<Stage<I>>,
    history: Mutex<History>,
}

impl<'a, I: Input, O: Answer> Plan<'a, I, O> {
    pub(crate) fn new(
        problem: &'a Problem<I, O>,
        seed: u64,
        given: Vec<Sample<I>>,
        extent: Extent,
    ) -> Self {
        let mut plan = Plan { problem, seed, stages: Vec::new(), history: Mutex::default() };
        if extent == Extent::Given {
            plan.push_listed("the given input", given);
            return plan;
        }
        let examples = problem.examples.iter();
        let examples = examples.map(|(input, _)| Sample::plain(input.clone()));
        plan.push_listed("examples", examples.collect());
        plan.push_listed("saved failures", given);

        let mut families = problem.inputs.families();
        plan.push_families(&mut families, |role| role == Role::Smallest);
        let largest = problem.inputs.largest();
        let sizes = (2..usize::BITS).map(|bits| 1 << bits);
        for (step, cap) in (sizes.take_while(|&cap| cap < largest).chain([largest])).enumerate() {
            plan.push_families(
                &mut families,
                |role| matches!(role, Role::Edge { size } if size <= cap || cap == largest),
            );
            // Most bugs show on small inputs, and a slow program gets only a few hundred runs.
            let count = [80, 48, 12].get(step).unwrap_or(&4);
            plan.push("random inputs", *count, Cases::RandomUpTo(cap));
        }
        if extent == Extent::Endless {
            let any_size = || Cases::RandomOfAnySize;
            plan.push("random inputs", RANDOM_BEFORE_ENUMERATING, any_size());
            plan.push_families(&mut families, |role| role == Role::Exhaustive);
            plan.push("random inputs", u64::MAX, any_size());
        }
        plan
    }

    fn push(&mut self, name: &str, count: u64, cases: Cases<I>) {
        self.stages.push(Stage { name: name.to_owned(), start: self.len(), count, cases });
    }

    fn push_listed(&mut self, name: &str, samples: Vec<Sample<I>>) {
        self.push(name, samples.len() as u64, Cases::Listed(samples));
    }

    fn push_families(&mut self, families: &mut Vec<Family<Sample<I>>>, due: impl Fn(Role) -> bool) {
        for family in families.extract_if(.., |family| due(family.role)) {
            self.push(&family.name.clone(), family.count, Cases::Family(family));
        }
    }

    pub(crate) fn len(&self) -> u64 {
        (self.stages.last()).map_or(0, |last| last.start.saturating_add(last.count))
    }

    pub(crate) fn stage_of(&self, index: u64) -> usize {
        self.stages.partition_point(|stage| stage.start <= index) - 1
    }

    /// Case `index`; `None` if the generator rejected it, an error if the generator is broken.
    pub(crate) fn case(&self, index: u64) -> Result<Option<Sample<I>>, String> {
        let stage = &self.stages[self.stage_of(index)];
        let offset = index - stage.start;
        let redraws = if self.problem.avoids_repeats { self.redraws(index) } else { 0 };
        let mut draw = self.choices(index, redraws);
        let sample = match &stage.cases {
            Cases::Listed(samples) => Some(samples[offset as usize].clone()),
            Cases::Family(family) => (family.member)(offset, &mut draw),
            Cases::RandomUpTo(_) | Cases::RandomOfAnySize => self.problem.inputs.draw(&mut draw),
        };
        draw.take_failure().map_or(Ok(sample), Err)
    }

    fn choices(&self, index: u64, redraws: u8) -> Draw<'static> {
        // Numbered as in a plan without saved failures, so that saving one does not change what a
        // seed means.
        let saved = self.stages.get(1).map_or(0, |saved| saved.count);
        let number = index.wrapping_sub(saved) ^ u64::from(redraws) << 56;
        let draw = |size| Draw::for_case(self.seed, number, size);
        match &self.stages[self.stage_of(index)].cases {
            Cases::Family(Family { role: Role::Edge { size }, .. }) | Cases::RandomUpTo(size) => {
                draw(*size)
            }
            Cases::Family(_) | Cases::Listed(_) => draw(0),
            Cases::RandomOfAnySize => draw(0).with_random_size(self.problem.inputs.largest()),
        }
    }

    /// How often case `index` must be drawn again to differ from the random cases before it. Those
    /// are worked out first, whichever worker asks.
    fn redraws(&self, index: u64) -> u8 {
        let inputs = &self.problem.inputs;
        let history = &mut *self.history.lock().unwrap_or_else(PoisonError::into_inner);
        for case in history.redraws.len() as u64..=index {
            let is_random = self.stages[self.stage_of(case)].is_random();
            let is_new = |&redraws: &u8| {
                let mut draw = self.choices(case, redraws);
                let is_compared =
                    is_random && draw.size() <= COMPARED_SIZE && !history.has_met_heavy_input;
                is_compared.then(|| inputs.draw(&mut draw)).flatten().is_none_or(|sample| {
                    history.has_met_heavy_input |= inputs.weight(&sample) > COMPARED_WEIGHT;
                    history.seen.insert(fingerprint(inputs.print(&sample).as_bytes()))
                })
            };
            let redraws = (0..REDRAWS).find(is_new).unwrap_or(0);
            history.redraws.push(redraws);
        }
        history.redraws[index as usize]
    }
}
