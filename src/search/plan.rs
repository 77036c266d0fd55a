//! Which input is case number `i`: a pure function of the seed, so workers cannot change it.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;
use std::sync::{Mutex, MutexGuard};

use super::options::Extent;
use super::options::Options;
use super::space::{Reading, Space};
use crate::choice::{Draw, Odometer};
use crate::problem::DynProblem;
use crate::source::tracing;
use crate::source::{DynInput, Family, Traced, When};
use crate::support::fingerprint;
use crate::support::printed::without_placements;
use crate::support::threads::lock;
use crate::tuning::search::{
    COMPARED_CASES, COMPARED_SIZE, COMPARED_WEIGHT, EARLY_CASES, FIRST_RANDOM_SIZE,
    FIRST_SMALL_STEP, LATER_CASES, LEAST_LONG, LONG_CASES, RANDOM_BEFORE_ENUMERATING,
};
use crate::tuning::variation::{COSTLY_SIZE, COSTLY_STRIDE};
use crate::values::Aim;
use crate::values::Aims;
use crate::values::sizes::{self, WORD_SIZE};
use crate::values::{Purpose, Random, Scale};

const EXTREMES: &[Purpose] = &[
    Purpose::Extreme(Some(Scale::Within(0))),
    Purpose::Extreme(Some(Scale::High)),
    Purpose::Extreme(Some(Scale::Low)),
    Purpose::Extreme(Some(Scale::Uniform)),
    Purpose::LongestPath,
];
const SMALL_VALUES: &[Purpose] = &[Purpose::Extreme(Some(Scale::Within(10)))];

enum Cases {
    Listed(Vec<Traced>),
    Family(Family<DynInput>),
    RandomUpTo(usize),
    RandomOfAnySize,
    /// Likewise, but some are slots, which may hold a variation of an earlier input instead.
    Endless,
    RandomAndLong,
    /// Every length at its most within this size, once for each of these purposes.
    Extreme(usize, &'static [Purpose]),
    /// Every input there is.
    Space(Vec<Reading>),
}

pub(super) struct Stage {
    pub(super) name: String,
    start: u64,
    pub(super) count: u64,
    cases: Cases,
}

impl Stage {
    pub(super) fn is_enumeration(&self) -> bool {
        matches!(self.cases, Cases::Family(Family { when: When::Exhaustive, .. }) | Cases::Space(_))
    }

    pub(super) fn is_random(&self) -> bool {
        matches!(
            self.cases,
            Cases::RandomUpTo(_) | Cases::RandomOfAnySize | Cases::Endless | Cases::RandomAndLong
        )
    }

    /// More than `count`, if only some of a family is planned.
    pub(super) fn whole_count(&self) -> u64 {
        if let Cases::Family(family) = &self.cases { family.count } else { self.count }
    }
}

/// What the cases so far have been, in order, so that the next can be something else.
#[derive(Default)]
struct History {
    most_redraws: u8,
    seen: HashSet<u64>,
    /// For each of those, and for the plan's own inputs in slots, the first case that had it.
    first_cases: HashMap<u64, u64>,
    /// The cases that were drawn to be compared, until they are run.
    drawn: HashMap<u64, DynInput>,
    /// For each case, how often it was drawn again.
    redraws: Vec<u8>,
    has_met_heavy_input: bool,
}

pub(super) struct Plan<'a> {
    pub(super) problem: &'a DynProblem,
    /// The generator's own, which may be slow to work out.
    largest: usize,
    pub(super) seed: u64,
    pub(super) aims: Aims,
    /// Whether inputs that are aimed at blocks may be far longer than the others.
    has_long_tail: bool,
    /// One endless case in this many is a slot, and one in this many may be a variation.
    stride: u64,
    variation_stride: u64,
    /// A digest of each listed input.
    listed_contents: OnceLock<HashSet<u64>>,
    pub(super) stages: Vec<Stage>,
    saved_count: u64,
    /// How many legal inputs to check, where the extent says.
    pub(super) wanted: Option<u64>,
    /// How many it takes to finish a listing that is about as long as that.
    pub(super) to_finish: Option<u64>,
    /// Kept only where repeated inputs are worth weeding out: if a run costs far more than a draw,
    /// or if an input is just a few numbers.
    history: Option<Mutex<History>>,
}

impl<'a> Plan<'a> {
    pub(super) fn new(
        problem: &'a DynProblem,
        seed: u64,
        saved: Vec<Traced>,
        dirtying: &[DynInput],
        &Options { extent, ref without, .. }: &Options<'_>,
    ) -> Self {
        // An input of a few numbers has no lengths to give it variety.
        let weeds_out_repeats = problem.is_costly || problem.inputs.largest() <= 1;
        let history = weeds_out_repeats.then(|| {
            Mutex::new(History {
                most_redraws: problem.inputs.cost().redraws,
                ..History::default()
            })
        });
        let is_model = !problem.inputs.domain().operations.is_empty();
        let without = [&without[..], if is_model { &[] } else { &[Aim::Deep] }].concat();
        let saved_count = saved.len() as u64;
        let mut plan = Plan {
            problem,
            largest: problem.inputs.largest(),
            seed,
            aims: Aims::all_but(&without, &problem.literals),
            has_long_tail: false,
            stride: if problem.is_costly { COSTLY_STRIDE } else { 1 },
            // Variations may repeat, so they must leave room for cases that do not.
            variation_stride: if weeds_out_repeats { COSTLY_STRIDE } else { 1 },
            listed_contents: OnceLock::new(),
            stages: Vec::new(),
            saved_count,
            wanted: None,
            to_finish: None,
            history,
        };
        if extent == Extent::Given {
            plan.push_listed("the given input", saved);
            return plan;
        }
        let examples = problem.examples.iter().map(|example| example.0.clone().into());
        plan.push_listed(
            "inputs to dirty a scratch value with",
            dirtying.iter().cloned().map(Traced::from).collect(),
        );
        plan.push_listed("examples", examples.collect());
        plan.push_listed("saved failures", saved);
        plan.push_listed("the corpus", problem.corpus.iter().cloned().map(Traced::from).collect());
        let listed = plan.len();

        let mut families = problem.inputs.families();
        let has_own_long_inputs = families
            .iter()
            .any(|family| matches!(family.when, When::Edge { size } if size >= LEAST_LONG));
        plan.has_long_tail = !has_own_long_inputs && !problem.is_costly;
        plan.push_families(&mut families, |when| when == When::Smallest);
        plan.push_ladder(&mut families);
        if !has_own_long_inputs && problem.inputs.largest() >= LEAST_LONG {
            let count = if problem.is_costly { LATER_CASES } else { LONG_CASES };
            plan.push("long inputs", count, Cases::RandomAndLong);
        }
        if let Extent::Random(count) | Extent::Exactly(count) = extent {
            for family in families {
                plan.push(&family.name.clone(), family.count.min(count), Cases::Family(family));
            }
            plan.wanted = Some(plan.len().saturating_add(count));
        } else if !families.is_empty() {
            plan.push_random(RANDOM_BEFORE_ENUMERATING, Cases::RandomOfAnySize);
            plan.push_families(&mut families, |when| when == When::Exhaustive);
        }
        if let Extent::Exactly(count) = extent {
            plan.wanted = Some(count.max(listed));
            plan.thin_out(count.saturating_sub(listed), plan.len() - listed);
        }
        plan.push_random(u64::MAX, Cases::Endless);
        plan
    }

    /// Keeps at most so many of the `drawn` cases, from all along the ladder.
    fn thin_out(&mut self, kept: u64, drawn: u64) {
        let (mut before, share) =
            (0, |cases: u64| (u128::from(cases) * u128::from(kept) / u128::from(drawn)) as u64);
        for stage in std::mem::take(&mut self.stages) {
            let mut count = stage.count;
            if kept < drawn && !matches!(stage.cases, Cases::Listed(_)) {
                before += count;
                count = share(before) - share(before - count);
            }
            self.push(&stage.name, count, stage.cases);
        }
    }

    /// If there are at most `most` inputs, puts each of them once in place of all that is drawn.
    /// What the ladder would have drawn still comes first.
    pub(super) fn exhaust_if_within(&mut self, most: u64) {
        let inputs = &*self.problem.inputs;
        let Some(space) = Space::of(inputs, most) else { return };
        let is_drawn = |stage: &Stage| {
            stage.is_random()
                || matches!(
                    stage.cases,
                    Cases::Extreme(..) | Cases::Family(Family { when: When::Edge { .. }, .. })
                )
        };
        let is_early = |stage: &&Stage| {
            is_drawn(stage) && !matches!(stage.cases, Cases::RandomOfAnySize | Cases::Endless)
        };
        let early = self
            .stages
            .iter()
            .filter(is_early)
            .flat_map(|stage| stage.start..stage.start + stage.count);
        let first = early.filter_map(|index| self.draw_case(index, 0));
        let Some(readings) = space.in_order(first.map(|input| inputs.print(&input)), self.seed)
        else {
            return;
        };
        self.history = None;
        let is_wanted = self.wanted.is_some_and(|wanted| readings.len() as u64 <= wanted);
        for stage in std::mem::take(&mut self.stages).into_iter().filter(|stage| !is_drawn(stage)) {
            self.push(&stage.name, stage.count, stage.cases);
        }
        self.push("all inputs", readings.len() as u64, Cases::Space(readings));
        self.to_finish = is_wanted.then(|| self.len());
    }

    pub(super) fn is_whole_space(&self) -> bool {
        self.stages.last().is_some_and(|last| matches!(last.cases, Cases::Space(_)))
    }

    pub(super) fn is_listed(&self, index: u64) -> bool {
        matches!(self.stage(index).cases, Cases::Listed(_))
    }

    /// The examples, the saved failures and the corpus, or whatever else was given.
    pub(super) fn listed(&self) -> impl Iterator<Item = &Traced> {
        self.stages.iter().flat_map(|stage| {
            if let Cases::Listed(inputs) = &stage.cases { &inputs[..] } else { &[] }
        })
    }

    /// The number of the slot that case `index` is, if it is one.
    #[inline]
    pub(super) fn slot(&self, index: u64) -> Option<u64> {
        let last = self.stages.last().filter(|last| matches!(last.cases, Cases::Endless))?;
        let offset = index.checked_sub(last.start)?;
        if self.stride == 1 {
            Some(offset)
        } else {
            offset.is_multiple_of(self.stride).then_some(offset / self.stride)
        }
    }

    #[inline]
    pub(super) fn may_vary(&self, slot: u64) -> bool {
        self.variation_stride == self.stride || slot.is_multiple_of(self.variation_stride)
    }

    /// Whether `input` is one of those that are listed, as a variation may be.
    pub(super) fn is_copy_of_listed(&self, input: &DynInput) -> bool {
        let digest = |input: &DynInput| {
            fingerprint(without_placements(&self.problem.inputs.print(input)).as_bytes())
        };
        self.listed_contents
            .get_or_init(|| self.listed().map(|listed| digest(&listed.input)).collect())
            .contains(&digest(input))
    }

    pub(super) fn index_of(&self, slot: u64) -> u64 {
        self.stages.last().map_or(0, |last| last.start) + slot * self.stride
    }

    pub(super) fn is_endless(&self) -> bool {
        self.len() == u64::MAX
    }

    /// At each rung, the extremes and the families that are due, and then some random inputs.
    fn push_ladder(&mut self, families: &mut Vec<Family<DynInput>>) {
        let largest = self.largest;
        let has_own_extremes =
            families.iter().any(|family| matches!(family.when, When::Edge { .. }));
        let mut counts = EARLY_CASES.into_iter();
        let mut small_steps = (FIRST_SMALL_STEP..WORD_SIZE.min(largest)).step_by(2).peekable();
        for rung in sizes::ladder(largest) {
            if !has_own_extremes {
                while let Some(size) =
                    small_steps.next_if(|&size| size < rung && self.problem.is_costly)
                {
                    self.push_extremes("growing lengths", size, SMALL_VALUES);
                }
                if sizes::has_extremes(rung, largest) {
                    self.push_extremes("extreme lengths and values", rung, EXTREMES);
                }
            }
            if rung >= FIRST_RANDOM_SIZE.min(largest) {
                let is_due =
                    |when| matches!(when, When::Edge { size } if size <= rung || rung == largest);
                self.push_families(families, is_due);
                self.push_random(counts.next().unwrap_or(LATER_CASES), Cases::RandomUpTo(rung));
            }
        }
    }

    fn push_extremes(&mut self, name: &str, size: usize, purposes: &'static [Purpose]) {
        self.push(name, purposes.len() as u64, Cases::Extreme(size, purposes));
    }

    fn push(&mut self, name: &str, count: u64, cases: Cases) {
        self.stages.push(Stage { name: name.to_owned(), start: self.len(), count, cases });
    }

    fn push_random(&mut self, count: u64, cases: Cases) {
        self.push("random inputs", count, cases);
    }

    fn push_listed(&mut self, name: &str, inputs: Vec<Traced>) {
        self.push(name, inputs.len() as u64, Cases::Listed(inputs));
    }

    fn push_families(&mut self, families: &mut Vec<Family<DynInput>>, due: impl Fn(When) -> bool) {
        for family in families.extract_if(.., |family| due(family.when)) {
            self.push(&family.name.clone(), family.count, Cases::Family(family));
        }
    }

    pub(super) fn len(&self) -> u64 {
        (self.stages.last()).map_or(0, |last| last.start.saturating_add(last.count))
    }

    pub(super) fn stage_of(&self, index: u64) -> usize {
        // A long search spends its time in the last stage, so that is looked at first.
        self.stages.iter().rposition(|stage| stage.start <= index).expect("the first starts at 0")
    }

    pub(super) fn stage(&self, index: u64) -> &Stage {
        &self.stages[self.stage_of(index)]
    }

    /// Case `index`; `None` if the generator rejected it.
    pub(super) fn case(&self, index: u64) -> Option<DynInput> {
        let redraws = self.redraws(index);
        let drawn = self.history(index).and_then(|mut history| history.drawn.remove(&index));
        drawn.or_else(|| self.draw_case(index, redraws))
    }

    /// Draws case `index` again, this time with a recording.
    pub(super) fn traced(&self, index: u64) -> Option<Traced> {
        let stage = self.stage(index);
        if let Cases::Listed(inputs) = &stage.cases {
            return Some(inputs[(index - stage.start) as usize].clone());
        }
        let draw = self.choices(stage, index, self.redraws(index));
        tracing::record(&*self.problem.inputs, draw, &|draw| self.generate(stage, index, draw))
    }

    fn draw_case(&self, index: u64, redraws: u8) -> Option<DynInput> {
        let stage = self.stage(index);
        let mut draw = self.choices(stage, index, redraws);
        self.generate(stage, index, &mut draw)
    }

    #[inline(always)]
    fn choices(&self, stage: &Stage, index: u64, redraws: u8) -> Draw<'static> {
        let random = || self.random(stage, index, redraws);
        let Cases::Space(readings) = &stage.cases else { return random().into() };
        Draw::supplied(Odometer::set_to(&readings[(index - stage.start) as usize]), random())
    }

    fn generate(&self, stage: &Stage, index: u64, draw: &mut Draw<'_>) -> Option<DynInput> {
        let offset = index - stage.start;
        match &stage.cases {
            Cases::Listed(inputs) => Some(inputs[offset as usize].input.clone()),
            Cases::Family(family) => {
                let spread =
                    u128::from(offset) * u128::from(family.count) / u128::from(stage.count);
                (family.member)(spread as u64, draw)
            }
            Cases::Space(_) => self.problem.inputs.enumerate(draw),
            _ => self.problem.inputs.invent(draw),
        }
    }

    /// A small number that case `index` shares with the cases that are likely to cost as much: those
    /// of its family, or random ones of about its size. It comes with the end of a stretch of such cases.
    pub(super) fn class_of(&self, index: u64) -> (usize, u64) {
        let stage = self.stage(index);
        match stage.is_random() {
            true if self.slot(index).is_some() => {
                (usize::BITS as usize + 1 + self.stage_of(index), index + 1)
            }
            true => {
                let size = self.random(stage, index, 0).size;
                ((usize::BITS - size.saturating_sub(1).leading_zeros()) as usize, index + 1)
            }
            false => (usize::BITS as usize + 1 + self.stage_of(index), stage.start + stage.count),
        }
    }

    #[inline(always)]
    fn random(&self, stage: &Stage, index: u64, redraws: u8) -> Random {
        // Cases are numbered as in a plan without saved failures, so that saving one does not change what a
        // seed means. The top byte is free, since no search gets that far.
        let number = match stage.cases {
            // These are then the same whatever the extent.
            Cases::Endless => !(index - stage.start),
            _ => index.wrapping_sub(self.saved_count),
        };
        let mut random = Random::for_case(self.seed, number ^ u64::from(redraws).swap_bytes(), 0);
        if matches!(stage.cases, Cases::RandomUpTo(_) | Cases::RandomOfAnySize | Cases::Endless) {
            random.aims = self.aims.some(random.up_to(u64::MAX));
        }
        (random.size, random.purpose) = match &stage.cases {
            Cases::Family(Family { when: When::Edge { size }, .. }) | Cases::RandomUpTo(size) => {
                (*size, Purpose::Check)
            }
            Cases::Family(_) | Cases::Listed(_) => (0, Purpose::Check),
            Cases::Space(_) => (self.largest, Purpose::Check),
            Cases::Extreme(size, purposes) => (*size, purposes[(index - stage.start) as usize]),
            Cases::RandomAndLong => (self.largest, Purpose::Long),
            Cases::RandomOfAnySize | Cases::Endless => {
                let is_small = self.problem.is_costly && self.slot(index).is_some();
                let largest = if is_small { self.largest.min(COSTLY_SIZE) } else { self.largest };
                let size = if self.has_long_tail {
                    sizes::aimed(&mut random, largest)
                } else {
                    sizes::any(&mut random, largest)
                };
                (size, Purpose::Check)
            }
        };
        random
    }

    fn history(&self, index: u64) -> Option<MutexGuard<'_, History>> {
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

    /// Whether `input` is known to be that of a case before `index`.
    pub(super) fn repeats(&self, index: u64, input: &DynInput) -> bool {
        self.redraws(index);
        self.history(index).is_some_and(|history| {
            let digest = fingerprint(self.problem.inputs.print(input).as_bytes());
            history.first_cases.get(&digest).is_some_and(|&first| first < index)
        })
    }

    fn is_new(&self, case: u64, redraws: u8, history: &mut History) -> bool {
        let (inputs, random) = (&self.problem.inputs, self.random(self.stage(case), case, redraws));
        let is_small = random.size <= COMPARED_SIZE && !history.has_met_heavy_input;
        let is_compared = is_small && self.stage(case).is_random();
        let Some(input) = is_compared.then(|| inputs.invent(&mut Draw::from(random))).flatten()
        else {
            history.drawn.remove(&case);
            return true;
        };
        history.has_met_heavy_input |= inputs.weight(&input) > COMPARED_WEIGHT;
        let digest = fingerprint(inputs.print(&input).as_bytes());
        let first = *history.first_cases.entry(digest).or_insert(case);
        // A variation may run in its place, so the input is still to be tried.
        if self.slot(case).is_some_and(|slot| self.may_vary(slot)) {
            return first == case;
        }
        let is_new = history.seen.insert(digest);
        if is_new || redraws == 0 {
            history.drawn.insert(case, input);
        }
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Problem;
    use crate::generate::vec;

    fn lists() -> DynProblem {
        Problem::new("lists", vec(0..=3_u8, 0..=1000), |_| ()).example(vec![9], ()).data
    }

    fn cases(problem: &DynProblem, saved: &[Vec<u8>], count: u64) -> Vec<Vec<u8>> {
        let saved = saved.iter().map(|list| DynInput::new(list.clone()).into()).collect();
        let plan = Plan::new(problem, 1, saved, &[], &Options::default());
        (0..count).map(|index| plan.case(index).unwrap().get::<Vec<u8>>().clone()).collect()
    }

    #[test]
    fn examples_and_saved_failures_come_first_and_leave_the_rest_alone() {
        let (without, with) = (cases(&lists(), &[], 99), cases(&lists(), &[vec![8]], 100));
        assert_eq!(with[..2], [[9], [8]]);
        assert_eq!(with[2..], without[1..]);
    }

    #[test]
    fn sizes_start_small_and_reach_the_largest() {
        let cases = cases(&lists(), &[], 300);
        let lengths: Vec<usize> = cases.iter().map(Vec::len).collect();
        assert_eq!(lengths[..=EARLY_CASES[0] as usize].iter().max(), Some(&FIRST_RANDOM_SIZE));
        assert!(cases.contains(&vec![0; 1000]));
    }

    #[test]
    fn repeats_are_replaced_where_runs_are_costly() {
        let distinct = |is_costly: bool| {
            let cases = cases(&DynProblem { is_costly, ..lists() }, &[], 96);
            HashSet::<&Vec<u8>>::from_iter(&cases[16..]).len()
        };
        assert!(distinct(false) < 65 && distinct(true) >= 78, "{}", distinct(true));
    }

    #[test]
    fn a_case_drawn_again_records_its_own_values() {
        let problem = lists();
        let plan = Plan::new(&problem, 1, Vec::new(), &[], &Options::default());
        for index in 1..300 {
            let trace = plan.traced(index).unwrap().trace.unwrap();
            let recorded: Vec<u8> = trace[2..].iter().map(|choice| choice.value as u8).collect();
            assert_eq!(plan.case(index).unwrap().get::<Vec<u8>>(), &recorded);
        }
    }
}
