//! Which input is case number `i`: a pure function of the seed, so workers cannot change it.

use std::collections::{HashMap, HashSet};
use std::sync::{Mutex, MutexGuard};

use super::Run;
use super::space::{Reading, Space};
use crate::engine::draw::{Draw, Odometer, Random, Trace};
use crate::engine::generator::Role;
use crate::engine::sample::{Sample, Traced};
use crate::engine::threads::lock;
use crate::engine::{Family, Input, Output, Problem, fingerprint};

/// The sizes of the ramp double from here.
const FIRST_SIZE: usize = 4;
/// Random cases at the first sizes of the ramp, and at each later one. Most bugs show on small
/// inputs, and a slow solver gets only a few hundred runs.
const EARLY_CASES: [u64; 3] = [80, 48, 12];
const LATER_CASES: u64 = 4;
/// Random cases between the ramp and the enumerations, so that a short budget sees every size.
const RANDOM_BEFORE_ENUMERATING: u64 = 1000;

/// Random inputs are seldom both long and mostly of one value, so this many are, if any can be long.
const LONG_CASES: u64 = 48;
const LEAST_LONG: usize = 64;

/// A repeated input is usually drawn again up to this many times. A problem with few inputs must
/// still go on.
pub(crate) const REDRAWS: u8 = 24;
/// Inputs that may be larger than this, or have been heavier, seldom repeat and are slow to compare.
const COMPARED_SIZE: usize = 32;
const COMPARED_WEIGHT: usize = 10_000;
/// A search that has got this far is quick enough to afford repeats.
const COMPARED_CASES: u64 = 50_000;

/// How far a search goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    /// Nothing but the given inputs.
    Given,
    /// The examples, saved failures, families and a ramp of sizes; then up to this many from each
    /// enumeration, and this many random inputs.
    Random(u64),
    /// Likewise, but with whole enumerations, and with random inputs for ever.
    Endless,
}

enum Cases<I> {
    Listed(Vec<Traced<Sample<I>>>),
    Saved(Vec<Traced<Sample<I>>>),
    Family(Family<Sample<I>>),
    RandomUpTo(usize),
    RandomOfAnySize,
    RandomAndLong,
    /// Every input there is.
    Space(Vec<Reading>),
}

pub(super) struct Stage<I> {
    pub(super) name: String,
    start: u64,
    pub(super) count: u64,
    cases: Cases<I>,
}

impl<I> Stage<I> {
    pub(super) fn is_enumeration(&self) -> bool {
        matches!(self.cases, Cases::Family(Family { role: Role::Exhaustive, .. }) | Cases::Space(_))
    }

    pub(super) fn is_random(&self) -> bool {
        matches!(self.cases, Cases::RandomUpTo(_) | Cases::RandomOfAnySize | Cases::RandomAndLong)
    }

    /// More than `count`, if only some of a family is planned.
    pub(super) fn whole_count(&self) -> u64 {
        if let Cases::Family(family) = &self.cases { family.count } else { self.count }
    }
}

/// What the cases so far have been, in order, so that the next can be something else.
struct History<I> {
    most_redraws: u8,
    seen: HashSet<u64>,
    /// The cases that were drawn to be compared, until they are run.
    drawn: HashMap<u64, Sample<I>>,
    /// For each case, how often it was drawn again.
    redraws: Vec<u8>,
    has_met_heavy_input: bool,
}

pub(super) struct Plan<'a, I, O> {
    problem: &'a Problem<I, O>,
    seed: u64,
    pub(super) stages: Vec<Stage<I>>,
    saved_count: u64,
    /// How many legal inputs to check, where the extent says.
    pub(super) wanted: Option<u64>,
    /// Kept only if a run costs so much more than a draw that repeats are worth weeding out.
    history: Option<Mutex<History<I>>>,
}

impl<'a, I: Input, O: Output> Plan<'a, I, O> {
    pub(super) fn new(
        problem: &'a Problem<I, O>,
        seed: u64,
        saved: Vec<Traced<Sample<I>>>,
        run: &Run<'_, I, O>,
    ) -> Self {
        // An input of a few numbers has no lengths to give it variety.
        let redraws = run.redraws.or((problem.inputs.largest() <= 1).then_some(REDRAWS));
        let history = redraws.map(|most_redraws| {
            let (seen, drawn, redraws) = Default::default();
            Mutex::new(History { most_redraws, seen, drawn, redraws, has_met_heavy_input: false })
        });
        let saved_count = saved.len() as u64;
        let mut plan =
            Plan { problem, seed, stages: Vec::new(), saved_count, wanted: None, history };
        if run.extent == Extent::Given {
            plan.push_listed("the given input", saved);
            return plan;
        }
        let examples = problem.examples.iter().map(|(input, _)| input.clone().into());
        plan.push_listed("examples", examples.collect());
        plan.push("saved failures", saved_count, Cases::Saved(saved));

        let mut families = problem.inputs.families();
        let has_own_extremes =
            families.iter().any(|it| matches!(it.role, Role::Edge { size } if size >= LEAST_LONG));
        plan.push_families(&mut families, |role| role == Role::Smallest);
        plan.push_ramp(&mut families);
        if !run.is_costly && !has_own_extremes && problem.inputs.largest() >= LEAST_LONG {
            plan.push("long inputs", LONG_CASES, Cases::RandomAndLong);
        }
        if let Extent::Random(count) = run.extent {
            for family in families {
                plan.push(&family.name.clone(), family.count.min(count), Cases::Family(family));
            }
            plan.wanted = Some(plan.len().saturating_add(count));
        } else {
            plan.push_random(RANDOM_BEFORE_ENUMERATING, Cases::RandomOfAnySize);
            plan.push_families(&mut families, |role| role == Role::Exhaustive);
        }
        plan.push_random(u64::MAX, Cases::RandomOfAnySize);
        plan
    }

    /// If there are at most `most` inputs, puts each of them once in place of all that is drawn.
    /// What the ramp would have drawn still comes first.
    pub(super) fn exhaust_if_within(&mut self, most: u64, draws: u64) {
        let inputs = &*self.problem.inputs;
        let Some(space) = Space::of(inputs, most, draws) else { return };
        let is_drawn = |stage: &Stage<I>| {
            stage.is_random()
                || matches!(stage.cases, Cases::Family(Family { role: Role::Edge { .. }, .. }))
        };
        let ramp = self
            .stages
            .iter()
            .filter(|it| is_drawn(it) && !matches!(it.cases, Cases::RandomOfAnySize));
        let ramp = ramp.flat_map(|stage| stage.start..stage.start + stage.count);
        let first = ramp.filter_map(|index| self.draw_case(index, 0, false));
        let Some(readings) = space.in_order(first.map(|it| inputs.print(&it.input)), self.seed)
        else {
            return;
        };
        self.history = None;
        for stage in std::mem::take(&mut self.stages).into_iter().filter(|it| !is_drawn(it)) {
            self.push(&stage.name, stage.count, stage.cases);
        }
        self.push("all inputs", readings.len() as u64, Cases::Space(readings));
    }

    pub(super) fn is_whole_space(&self) -> bool {
        self.stages.last().is_some_and(|last| matches!(last.cases, Cases::Space(_)))
    }

    pub(super) fn is_saved(&self, index: u64) -> bool {
        matches!(self.stage(index).cases, Cases::Saved(_))
    }

    pub(super) fn is_endless(&self) -> bool {
        self.len() == u64::MAX
    }

    /// At each size, the families that are due and then some random inputs.
    fn push_ramp(&mut self, families: &mut Vec<Family<Sample<I>>>) {
        let largest = self.problem.inputs.largest();
        let sizes = std::iter::successors(Some(FIRST_SIZE), |size| size.checked_mul(2));
        for (step, cap) in (sizes.take_while(|&cap| cap < largest).chain([largest])).enumerate() {
            let is_due =
                |role| matches!(role, Role::Edge { size } if size <= cap || cap == largest);
            self.push_families(families, is_due);
            self.push_random(
                *EARLY_CASES.get(step).unwrap_or(&LATER_CASES),
                Cases::RandomUpTo(cap),
            );
        }
    }

    fn push(&mut self, name: &str, count: u64, cases: Cases<I>) {
        self.stages.push(Stage { name: name.to_owned(), start: self.len(), count, cases });
    }

    fn push_random(&mut self, count: u64, cases: Cases<I>) {
        self.push("random inputs", count, cases);
    }

    fn push_listed(&mut self, name: &str, samples: Vec<Traced<Sample<I>>>) {
        self.push(name, samples.len() as u64, Cases::Listed(samples));
    }

    fn push_families(&mut self, families: &mut Vec<Family<Sample<I>>>, due: impl Fn(Role) -> bool) {
        for family in families.extract_if(.., |family| due(family.role)) {
            self.push(&family.name.clone(), family.count, Cases::Family(family));
        }
    }

    pub(super) fn len(&self) -> u64 {
        (self.stages.last()).map_or(0, |last| last.start.saturating_add(last.count))
    }

    pub(super) fn stage_of(&self, index: u64) -> usize {
        // From the end, where a long search spends its time.
        self.stages.iter().rposition(|stage| stage.start <= index).expect("the first starts at 0")
    }

    pub(super) fn stage(&self, index: u64) -> &Stage<I> {
        &self.stages[self.stage_of(index)]
    }

    /// Case `index`; `None` if the generator rejected it.
    pub(super) fn case(&self, index: u64) -> Option<Sample<I>> {
        let redraws = self.redraws(index);
        let drawn = self.history(index).and_then(|mut history| history.drawn.remove(&index));
        drawn.or_else(|| Some(self.draw_case(index, redraws, false)?.input))
    }

    /// Draws case `index` again, this time with a recording.
    pub(super) fn trace(&self, index: u64) -> Option<Trace> {
        self.draw_case(index, self.redraws(index), true)?.trace
    }

    fn draw_case(&self, index: u64, redraws: u8, is_recorded: bool) -> Option<Traced<Sample<I>>> {
        let (stage, inputs) = (self.stage(index), &self.problem.inputs);
        let offset = index - stage.start;
        let mut draw = match &stage.cases {
            Cases::Listed(samples) | Cases::Saved(samples) => {
                return Some(samples[offset as usize].clone());
            }
            Cases::Space(readings) => Draw::enumerating(
                Odometer::set_to(&readings[offset as usize]),
                Random::seeded(0, inputs.largest()),
            ),
            _ => self.random(index, redraws).into(),
        };
        if is_recorded {
            draw.start_recording();
        }
        let input = match &stage.cases {
            Cases::Family(family) => {
                let spread =
                    u128::from(offset) * u128::from(family.count) / u128::from(stage.count);
                (family.member)(spread as u64, &mut draw)
            }
            _ => inputs.draw(&mut draw),
        }?;
        Some(Traced { input, trace: is_recorded.then(|| draw.take_trace(inputs.largest())) })
    }

    /// A small number that case `index` shares with the cases that are likely to cost as much: those
    /// of its family, or random ones of about its size.
    pub(super) fn class_of(&self, index: u64) -> usize {
        match self.stage(index).is_random() {
            true => {
                (usize::BITS - self.random(index, 0).size().saturating_sub(1).leading_zeros())
                    as usize
            }
            false => usize::BITS as usize + 1 + self.stage_of(index),
        }
    }

    fn random(&self, index: u64, redraws: u8) -> Random<'static> {
        // Numbered as in a plan without saved failures, so that saving one does not change what a
        // seed means. The top byte is free, since no search gets that far.
        let number = index.wrapping_sub(self.saved_count) ^ u64::from(redraws).swap_bytes();
        let random = |size| Random::for_case(self.seed, number, size);
        match &self.stage(index).cases {
            Cases::Family(Family { role: Role::Edge { size }, .. }) | Cases::RandomUpTo(size) => {
                random(*size)
            }
            Cases::Family(_) | Cases::Listed(_) | Cases::Saved(_) | Cases::Space(_) => random(0),
            Cases::RandomAndLong => random(self.problem.inputs.largest()).long(),
            Cases::RandomOfAnySize => random(0).with_random_size(self.problem.inputs.largest()),
        }
    }

    fn history(&self, index: u64) -> Option<MutexGuard<'_, History<I>>> {
        self.history.as_ref().filter(|_| index < COMPARED_CASES).map(lock)
    }

    /// How often case `index` must be drawn again to differ from the random cases before it. Those
    /// are worked out first, whichever worker asks.
    fn redraws(&self, index: u64) -> u8 {
        let Some(history) = &mut self.history(index) else { return 0 };
        for case in history.redraws.len() as u64..=index {
            let redraws =
                (0..history.most_redraws).find(|&redraws| self.is_new(case, redraws, history));
            history.redraws.push(redraws.unwrap_or(0));
        }
        history.redraws[index as usize]
    }

    fn is_new(&self, case: u64, redraws: u8, history: &mut History<I>) -> bool {
        let (inputs, random) = (&self.problem.inputs, self.random(case, redraws));
        let is_small = random.size() <= COMPARED_SIZE && !history.has_met_heavy_input;
        let is_compared = is_small && self.stage(case).is_random();
        let Some(sample) = is_compared.then(|| inputs.draw(&mut Draw::from(random))).flatten()
        else {
            history.drawn.remove(&case);
            return true;
        };
        history.has_met_heavy_input |= inputs.weight(&sample) > COMPARED_WEIGHT;
        let is_new = history.seen.insert(fingerprint(inputs.print(&sample).as_bytes()));
        if is_new || redraws == 0 {
            history.drawn.insert(case, sample);
        }
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::vec;

    fn lists() -> Problem<Vec<u8>, ()> {
        Problem::new("lists", vec(0..=3, 0..=1000), |_| ()).example(vec![9], ())
    }

    fn cases(saved: &[Vec<u8>], run: &Run<'_, Vec<u8>, ()>, count: u64) -> Vec<Vec<u8>> {
        let problem = lists();
        let plan = Plan::new(&problem, 1, saved.iter().map(|it| it.clone().into()).collect(), run);
        (0..count).map(|index| plan.case(index).unwrap().input).collect()
    }

    #[test]
    fn examples_and_saved_failures_come_first_and_leave_the_rest_alone() {
        let (without, with) =
            (cases(&[], &Run::default(), 99), cases(&[vec![8]], &Run::default(), 100));
        assert_eq!(with[..2], [[9], [8]]);
        assert_eq!(with[2..], without[1..]);
    }

    #[test]
    fn sizes_start_small_and_reach_the_largest() {
        let lengths: Vec<usize> = cases(&[], &Run::default(), 2000).iter().map(Vec::len).collect();
        assert_eq!(lengths[..=EARLY_CASES[0] as usize].iter().max(), Some(&FIRST_SIZE));
        assert_eq!(lengths.iter().max(), Some(&1000));
    }

    #[test]
    fn repeats_are_replaced_on_request() {
        let distinct = |avoids_repeats: bool| {
            let run = Run { redraws: avoids_repeats.then_some(REDRAWS), ..Run::default() };
            cases(&[], &run, 80).into_iter().collect::<HashSet<_>>().len()
        };
        assert!(distinct(false) < 65 && distinct(true) >= 78, "{}", distinct(true));
    }

    #[test]
    fn a_case_drawn_again_records_its_own_values() {
        let problem = lists();
        let plan = Plan::new(&problem, 1, Vec::new(), &Run::default());
        for index in 1..300 {
            let recorded =
                plan.trace(index).unwrap()[2..].iter().map(|it| it.value as u8).collect();
            assert_eq!(plan.case(index).map(|it| it.input), Some(recorded));
        }
    }
}
