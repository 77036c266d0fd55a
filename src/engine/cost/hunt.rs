//! The search for the input on which a solver is slowest.
//!
//! Bad growth shows well below the largest size, where a run costs far less. So [designs](Design)
//! are tried and varied on inputs of a trial size, and the costliest are then run at the full size.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Meanings;
use super::describe::describe;
use super::design::{Design, Designer};
use crate::engine::draw::{Column, Edit, Random, Reshaper, Trace, columns};
use crate::engine::report::{Counting, Tally};
use crate::engine::sample::Sample;
use crate::engine::search::Watcher;
use crate::engine::shrink::{record, trace_of};
use crate::engine::solver::{Halt, catch_quietly};
use crate::engine::threads::{lock, on_large_stack, on_threads};
use crate::engine::{Draw, FailureKind, Generator, Input, Output, Problem, fingerprint};

/// The trial size is the first at which a typical input is this heavy.
const TRIAL_WEIGHT: usize = 16_000;
const LEAST_TRIAL_SIZE: usize = 64;
/// It then doubles for as long as a run costs at most this many times as much.
const MOSTLY_START_UP: f64 = 1.5;
/// Edits may make an input this many times as heavy as the one that they start from, within limits.
const MOST_GROWTH: usize = 16;
const HEAVIEST: usize = 4_000_000;
/// Runs at the full size get one part in this many of the time, and more when a trial stands out by
/// this factor.
const FULL_SIZE_SHARE: u32 = 3;
const STANDING_OUT: f64 = 1.5;
/// A record is measured again, unless it is beyond the last by a factor that noise cannot explain.
const BEYOND_NOISE: u32 = 3;
/// The search ends after this many designs in a row have given no new input.
const MOST_REPEATS: u32 = 500;

pub(crate) struct Hunt<'a, I, O> {
    pub(crate) problem: &'a Problem<I, O>,
    /// Runs the solver, and gives the CPU time that it took.
    pub(crate) measure: &'a (dyn Fn(&I) -> Result<Duration, Halt> + Sync),
    pub(crate) meanings: &'a Meanings<'a>,
    pub(crate) watcher: &'a dyn Watcher,
    /// Inputs to try first.
    pub(crate) given: Vec<I>,
    pub(crate) seed: u64,
    pub(crate) size: usize,
    pub(crate) jobs: usize,
    /// It ends when either is used up.
    pub(crate) time: Duration,
    pub(crate) runs: u64,
}

pub(crate) struct Timed<I> {
    pub(crate) input: I,
    pub(crate) size: usize,
    /// Zero if the run did not end well.
    pub(crate) cost: Duration,
    /// What the input looks like, in a line.
    pub(crate) shape: String,
}

pub(crate) struct Catch<I> {
    /// The input that the solver failed on, or else the slowest.
    pub(crate) worst: Option<Timed<I>>,
    pub(crate) halt: Option<Halt>,
    pub(crate) tally: Tally,
    pub(crate) elapsed: Duration,
}

struct Trial {
    design: Design,
    cost: f64,
    is_promoted: bool,
}

/// An input that has run, with the columns that it was drawn from.
struct Run<I> {
    sample: Sample<I>,
    trace: Option<Trace>,
    cost: Duration,
}

struct State<I> {
    start: Instant,
    given: Vec<I>,
    designer: Designer,
    /// In falling order of cost.
    trials: Vec<Trial>,
    /// The greatest trial cost among the designs that have run at the full size.
    promoted_cost: Option<f64>,
    time_at_full_size: Duration,
    time_in_all: Duration,
    repeats: u32,
    started: u64,
    tally: Tally,
    slowest: Option<Run<I>>,
    failure: Option<(Run<I>, Halt)>,
}

impl<I> State<I> {
    /// The next design, and whether it is for the full size.
    fn next(&mut self, has_trial_size: bool) -> (Design, bool) {
        let Some(promoted_cost) = self.promoted_cost else {
            self.promoted_cost = Some(0.0);
            return (Design::TYPICAL, true);
        };
        let is_due = self.time_at_full_size * FULL_SIZE_SHARE < self.time_in_all;
        let waiting = self.trials.iter_mut().find(|it| !it.is_promoted && has_trial_size);
        match waiting.filter(|it| is_due || it.cost > STANDING_OUT * promoted_cost) {
            Some(trial) => {
                trial.is_promoted = true;
                self.promoted_cost = Some(promoted_cost.max(trial.cost));
                (trial.design.clone(), true)
            }
            None => {
                let design = self.designer.propose(self.trials.iter().map(|it| &it.design));
                let is_promoted = design.needs_full_size();
                (design, is_promoted)
            }
        }
    }

    fn keep_if_slowest(&mut self, run: Run<I>) {
        if self.slowest.as_ref().is_none_or(|it| it.cost < run.cost) {
            self.slowest = Some(run);
        }
    }
}

impl<I: Input, O: Output> Hunt<'_, I, O> {
    pub(crate) fn run(&self) -> Catch<I> {
        let start = Instant::now();
        let (least_trial_size, columns) = self.trial_size();
        let mut given: Vec<I> = self.given.iter().rev().cloned().collect();
        let trial_size = self.outgrow_start_up(least_trial_size, &mut given);
        let mut state = State {
            start,
            given,
            designer: Designer::new(&columns, self.meanings, self.seed),
            trials: Vec::new(),
            promoted_cost: None,
            time_at_full_size: Duration::ZERO,
            time_in_all: Duration::ZERO,
            repeats: 0,
            started: 0,
            tally: Tally::default(),
            slowest: None,
            failure: None,
        };
        loop {
            let shared = Mutex::new(state);
            on_large_stack(|| on_threads(self.jobs, &|| self.work(&shared, trial_size)));
            state = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
            let Some((run, halt)) = state.failure.take() else { return self.catch(state, None) };
            // A time-out counts only if it comes again when nothing else is running.
            let is_timeout = matches!(&halt, Halt::Fault(it) if it.kind == FailureKind::Timeout);
            match if is_timeout { (self.measure)(&run.sample.input) } else { Err(halt) } {
                Ok(cost) => state.keep_if_slowest(Run { cost, ..run }),
                Err(halt) => return self.catch(State { slowest: Some(run), ..state }, Some(halt)),
            }
        }
    }

    fn catch(&self, state: State<I>, halt: Option<Halt>) -> Catch<I> {
        let inputs = &*self.problem.inputs;
        let worst = state.slowest.map(|Run { sample, trace, cost }| {
            let trace = trace_of(inputs, &sample).or(trace).unwrap_or_default();
            let shape = describe(&columns(&trace), self.meanings);
            Timed { size: inputs.size(&sample), input: sample.input, cost, shape }
        });
        Catch { worst, halt, tally: state.tally, elapsed: state.start.elapsed() }
    }

    /// With the columns of a typical input of that size.
    fn trial_size(&self) -> (usize, Vec<Column>) {
        let (inputs, mut size) = (&*self.problem.inputs, LEAST_TRIAL_SIZE.min(self.size));
        loop {
            let drawn = self.draw_base(&Design::TYPICAL, size);
            let weight = drawn.as_ref().map_or(0, |(sample, _)| inputs.weight(sample));
            if size == self.size || weight >= TRIAL_WEIGHT || self.watcher.wants_to_stop() {
                let trace = drawn.map(|(sample, trace)| trace_of(inputs, &sample).unwrap_or(trace));
                return (size, columns(&trace.unwrap_or_default()));
            }
            size = size.saturating_mul(2).min(self.size);
        }
    }

    /// Where start-up is most of a run, its noise hides what trials differ by, and larger ones cost
    /// little more. An input that fails on the way is added to `given`, to be judged like any other.
    fn outgrow_start_up(&self, mut size: usize, given: &mut Vec<I>) -> usize {
        let mut cost_at = |size| {
            let (sample, _) = self.draw_base(&Design::TYPICAL, size)?;
            (self.measure)(&sample.input).map_err(|_| given.push(sample.input)).ok()
        };
        let may_double = |size: usize| size <= self.size / 4 && !self.watcher.wants_to_stop();
        if may_double(size)
            && !self.problem.inputs.is_slow_to_draw()
            && let Some(allowed) = cost_at(size).map(|it| it.mul_f64(MOSTLY_START_UP))
        {
            while may_double(size) && cost_at(2 * size).is_some_and(|it| it <= allowed) {
                size *= 2;
            }
        }
        size
    }

    fn work(&self, shared: &Mutex<State<I>>, trial_size: usize) {
        loop {
            let mut state = lock(shared);
            let is_late = state.promoted_cost.is_some() && state.start.elapsed() >= self.time;
            let is_spent = is_late || state.started >= self.runs || state.repeats >= MOST_REPEATS;
            if is_spent || state.failure.is_some() || self.watcher.wants_to_stop() {
                return;
            }
            if let Some(input) = state.given.pop() {
                drop(state);
                if matches!((self.problem.is_valid)(&input), Ok(true)) {
                    self.time(shared, Sample::plain(input), None, None);
                }
                continue;
            }
            state.started += 1;
            let (design, is_promoted) = state.next(trial_size < self.size);
            drop(state);

            let began = Instant::now();
            let is_new = self.try_out(shared, design, trial_size, is_promoted).is_some();
            let mut state = lock(shared);
            state.repeats = if is_new { 0 } else { state.repeats + 1 };
            state.started -= u64::from(!is_new);
            state.time_in_all += began.elapsed();
            state.time_at_full_size += began.elapsed() * u32::from(is_promoted);
            self.watcher.has_checked(state.tally.checked);
        }
    }

    /// `None` if the design gave no new input that the solver finished.
    fn try_out(
        &self,
        shared: &Mutex<State<I>>,
        design: Design,
        trial_size: usize,
        is_promoted: bool,
    ) -> Option<()> {
        if is_promoted {
            let (_, sample, trace) = self.draw(design, self.size)?;
            return self.time(shared, sample, trace, None).map(drop);
        }
        let (design, sample, trace) = self.draw(design, trial_size)?;
        // A generator that ignores the size must not crowd out the others.
        let excess = (self.problem.inputs.size(&sample) as f64 / trial_size as f64).max(1.0);
        let record = lock(shared).trials.first().map(|it| Duration::from_secs_f64(it.cost));
        let cost = self.time(shared, sample, trace, record)?.as_secs_f64() / excess;
        let trials = &mut lock(shared).trials;
        let place = trials.partition_point(|it| it.cost >= cost);
        trials.insert(place, Trial { design, cost, is_promoted: false });
        Some(())
    }

    /// Runs an input if it is new. The `record` to beat is by default the slowest of all.
    fn time(
        &self,
        shared: &Mutex<State<I>>,
        sample: Sample<I>,
        trace: Option<Trace>,
        record: Option<Duration>,
    ) -> Option<Duration> {
        let inputs = &*self.problem.inputs;
        let digest = fingerprint(inputs.print(&sample).as_bytes());
        let mut state = lock(shared);
        state.tally.digests.insert(digest).then_some(())?;
        state.tally.count_checked(inputs, &sample, Counting::Cases);
        let record = record.or(state.slowest.as_ref().map(|it| it.cost));
        drop(state);
        let cost = self.cost_of(&sample.input, record.unwrap_or_default());
        let (mut state, run) = (lock(shared), Run { sample, trace, cost: Duration::ZERO });
        match cost {
            Ok(cost) => {
                state.keep_if_slowest(Run { cost, ..run });
                Some(cost)
            }
            Err(halt) => {
                state.failure.get_or_insert((run, halt));
                None
            }
        }
    }

    /// Noise only ever adds to a time, so the lesser of two counts.
    fn cost_of(&self, input: &I, record: Duration) -> Result<Duration, Halt> {
        let cost = (self.measure)(input)?;
        let is_doubtful = cost > record && (record.is_zero() || cost < record * BEYOND_NOISE);
        Ok(if is_doubtful { cost.min((self.measure)(input)?) } else { cost })
    }

    fn draw_base(&self, design: &Design, size: usize) -> Option<(Sample<I>, Trace)> {
        let random = Random::for_timing(design.base, self.seed, size);
        let (sample, trace) = record(&*self.problem.inputs, &mut random.into());
        Some((sample?, trace))
    }

    /// A legal input, and as much of the design as it has: an edit that breaks a rule is left out.
    fn draw(&self, design: Design, size: usize) -> Option<(Design, Sample<I>, Option<Trace>)> {
        let inputs = &*self.problem.inputs;
        let is_legal = |it: &Sample<I>| matches!((self.problem.is_valid)(&it.input), Ok(true));
        let (base, recorded) = self.draw_base(&design, size)?;
        if design.edits.is_empty() {
            return is_legal(&base).then_some((design, base, Some(recorded)));
        }
        let trace = trace_of(inputs, &base).unwrap_or(recorded);
        let columns = columns(&trace);
        let most = (trace.len() * MOST_GROWTH).min(HEAVIEST).max(trace.len() + TRIAL_WEIGHT);
        let edited = |edits: &[Edit]| {
            let reshaper = Reshaper::new(&columns, edits, size, most);
            reshape(inputs, &trace, reshaper, size).filter(|it| is_legal(&it.0))
        };
        if let Some((sample, trace)) = edited(&design.edits) {
            return Some((design, sample, trace));
        }
        let (mut edits, mut best) = (Vec::new(), None);
        for &edit in design.edits.iter().filter(|_| design.edits.len() > 1) {
            edits.push(edit);
            match edited(&edits) {
                Some(legal) => best = Some(legal),
                None => drop(edits.pop()),
            }
        }
        let (sample, trace) = best.or_else(|| is_legal(&base).then_some((base, None)))?;
        Some((Design { edits, ..design }, sample, trace))
    }
}

fn reshape<G: Generator + ?Sized>(
    inputs: &G,
    base: &Trace,
    mut reshaper: Reshaper<'_>,
    size: usize,
) -> Option<(G::Input, Option<Trace>)> {
    // An outside program is quick only if its values are known before it asks.
    if inputs.is_slow_to_draw() {
        let values: Vec<i128> = base.iter().skip(1).map(|it| reshaper.answer(it)).collect();
        let drawn = catch_quietly(|| inputs.draw(&mut Draw::from_values(&values, size)));
        return Some((drawn.ok()??, None));
    }
    let (input, trace) = record(inputs, &mut Draw::reshaping(reshaper, size));
    Some((input?, Some(trace)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::cost::Meaning;
    use crate::engine::solver::Fault;
    use crate::generate::vec;

    type Counted<'a> = &'a (dyn Fn(&Vec<u32>) -> Result<u64, FailureKind> + Sync);

    fn hunt(measure: impl Fn(&Vec<u32>) -> Result<u64, FailureKind> + Sync) -> Catch<Vec<u32>> {
        hunt_up_to(40_000, 60, &measure)
    }

    /// Costs are counted and not timed, so that the result is the same on any machine.
    fn hunt_up_to(size: usize, runs: u64, measure: Counted<'_>) -> Catch<Vec<u32>> {
        let problem = &Problem::new("lists", vec(0..=1_000_000, 0..=size), |_| ());
        let measure = &|list: &Vec<u32>| {
            measure(list).map(Duration::from_nanos).map_err(|it| Halt::Fault(Fault::new(it, "")))
        };
        let (meanings, time, given) = (&|_| Meaning::default(), Duration::MAX, Vec::new());
        Hunt { problem, measure, meanings, watcher: &(), given, seed: 1, size, jobs: 1, time, runs }
            .run()
    }

    fn longest_descent(list: &[u32]) -> u64 {
        list.chunk_by(|a, b| a > b).map(<[u32]>::len).max().unwrap_or(0) as u64
    }

    #[test]
    fn the_costliest_shape_is_found_at_the_full_size_and_described() {
        let worst = hunt(|list| Ok(longest_descent(list).pow(2))).worst.unwrap();
        assert_eq!((worst.size, longest_descent(&worst.input)), (40_000, 40_000));
        assert!(worst.shape.contains("descending"), "{}", worst.shape);
    }

    #[test]
    fn a_queue_that_zeros_take_from_is_filled_and_then_drained() {
        let items_moved = |list: &[u32]| {
            let step = |(length, moved): (u64, u64), &value: &u32| match value {
                0 => (length.saturating_sub(1), moved + length),
                _ => (length + 1, moved),
            };
            list.iter().fold((0, 0), step).1
        };
        let worst = hunt(|list| Ok(items_moved(list))).worst.unwrap();
        assert_eq!(items_moved(&worst.input), (1..=20_000).sum::<u64>());
    }

    #[test]
    fn trials_are_larger_where_start_up_is_most_of_a_run() {
        let sizes_run = |start_up: u64| {
            let catch = hunt_up_to(300_000, 4, &|list| Ok(start_up + list.len() as u64));
            catch.tally.sizes.unwrap()
        };
        assert_eq!(sizes_run(0), (16_384, 300_000));
        assert_eq!(sizes_run(100_000), (65_536, 300_000));
        assert_eq!(sizes_run(1_000_000), (131_072, 300_000));
    }

    #[test]
    fn a_failure_is_not_lost_while_the_trial_size_is_chosen() {
        let measure: Counted<'_> =
            &|list| if list.len() == 32_768 { Err(FailureKind::Crash) } else { Ok(1) };
        let catch = hunt_up_to(300_000, 4, measure);
        assert!(catch.halt.is_some() && catch.worst.unwrap().size == 32_768);
    }

    #[test]
    fn a_failure_ends_it() {
        let catch = hunt(|list| if list.len() > 39_999 { Err(FailureKind::Crash) } else { Ok(1) });
        assert!(matches!(catch.halt, Some(Halt::Fault(it)) if it.kind == FailureKind::Crash));
        assert_eq!((catch.worst.unwrap().size, catch.tally.checked), (40_000, 1));
    }

    #[test]
    fn a_time_out_that_does_not_come_again_is_no_failure() {
        let has_stalled = Mutex::new(false);
        let catch = hunt(|_| match std::mem::replace(&mut *lock(&has_stalled), true) {
            true => Ok(1),
            false => Err(FailureKind::Timeout),
        });
        assert!(catch.halt.is_none() && catch.tally.checked >= 60);
    }
}
