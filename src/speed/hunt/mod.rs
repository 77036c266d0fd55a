//! The search for the input on which a solver is slowest.
//!
//! Bad growth shows well below the largest size, where a run costs far less. So [designs](Design)
//! are tried and varied on inputs of a trial size, and the costliest are then run at the full size.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::describe::describe;
use super::design::{Design, Designer};
use crate::choice::{Column, Draw, Edit, Reshaper, Trace, columns};
use crate::judge::{Judge, Stop};
use crate::problem::{DynProblem, FailureKind, Fault, Mode, Party};
use crate::report::{DynCounterexample, DynReport, Tally, Wants};
use crate::search::{Minimizer, Search, Watcher};
use crate::source::tracing::{self, trace_of};
use crate::source::{DynInput, Source, Traced};
use crate::support::threads::{lock, on_large_stack, on_threads};
use crate::support::{catch_quietly, fingerprint};
use crate::tuning::speed::{
    ATTEMPTS, BEYOND_NOISE, CASES_PER_RUN, FULL_SIZE_SHARE, LEAST_RUNS, LEAST_TRIAL_SIZE,
    MOST_GROWTH, MOST_REPEATED_DESIGNS, MOSTLY_START_UP, STANDING_OUT, TRIAL_WEIGHT,
};
use crate::tuning::values::HEAVIEST;
use crate::values::{Random, Timing, sizes};

/// The search for the input on which one solver is slowest. It checks no answer.
pub struct Hunt<'a> {
    pub judge: &'a Judge<'a>,
    pub party: Party,
    /// The seed, the workers and the budget.
    pub search: &'a Search,
    pub watcher: &'a dyn Watcher,
    /// Inputs to try first.
    pub given: Vec<DynInput>,
    pub size: usize,
    /// Whether a crash is shrunk. A time-out never is, since a smaller input would only be nearer to
    /// the limit.
    pub shrinks: bool,
}

/// The input that the solver was stopped on, or else the one that it took longest on.
pub struct SlowestInput {
    pub input: DynInput,
    pub size: usize,
    /// The CPU time, or the limit if the run did not end well.
    pub cost: Duration,
    /// What the input looks like, in a line.
    pub shape: String,
    /// The limit that the run broke, if that was no failure.
    pub excused: Option<Fault>,
}

/// Typical, legal inputs to time a solver on, in rising order of size.
pub fn typical_inputs(problem: &DynProblem, seed: u64, watcher: &dyn Watcher) -> Vec<DynInput> {
    let inputs = &*problem.inputs;
    let draw = |(step, size)| {
        (0..ATTEMPTS).take_while(|_| !watcher.wants_to_stop()).find_map(|attempt| {
            let random = Random::for_timing(
                Timing::Typical,
                seed.wrapping_add(step * ATTEMPTS + attempt),
                size,
            );
            inputs.invent(&mut random.into()).filter(|input| problem.is_timeable(input))
        })
    };
    let mut drawn: Vec<_> = (0..).zip(sizes::to_time(inputs.largest())).filter_map(draw).collect();
    drawn.sort_by_key(|input| inputs.size(input));
    drawn.dedup_by_key(|input| inputs.size(input));
    drawn
}

struct Trial {
    design: Design,
    cost: f64,
    is_promoted: bool,
}

/// An input that has run.
struct Run {
    drawn: Traced,
    cost: Duration,
}

struct State {
    start: Instant,
    given: Vec<DynInput>,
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
    slowest: Option<Run>,
    stopped: Option<(Traced, Stop)>,
}

impl State {
    /// The next design, and whether it is for the full size.
    fn next(&mut self, has_trial_size: bool) -> (Design, bool) {
        let Some(promoted_cost) = self.promoted_cost else {
            self.promoted_cost = Some(0.0);
            return (Design::TYPICAL, true);
        };
        let is_due = self.time_at_full_size * FULL_SIZE_SHARE < self.time_in_all;
        let waiting = self.trials.iter_mut().find(|it| !it.is_promoted && has_trial_size);
        match waiting.filter(|trial| is_due || trial.cost > STANDING_OUT * promoted_cost) {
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

    fn keep_if_slowest(&mut self, run: Run) {
        if self.slowest.as_ref().is_none_or(|slowest| slowest.cost < run.cost) {
            self.slowest = Some(run);
        }
    }
}

impl Hunt<'_> {
    pub fn run(&self) -> (DynReport, Option<SlowestInput>) {
        let start = Instant::now();
        let (least_trial_size, columns) = self.trial_size(start);
        let mut given: Vec<DynInput> = self.given.iter().rev().cloned().collect();
        let trial_size = self.outgrow_start_up(least_trial_size, &mut given);
        let is_slow = self.inputs().cost().is_slow;
        let has_largest = given.iter().any(|input| self.inputs().size(input) >= self.size);
        let mut state = State {
            start,
            given,
            designer: Designer::new(
                if self.inputs().may_be_shaped() { &columns } else { &[] },
                self.search.seed,
            ),
            trials: Vec::new(),
            promoted_cost: (is_slow && has_largest).then_some(0.0),
            time_at_full_size: Duration::ZERO,
            time_in_all: Duration::ZERO,
            repeats: 0,
            started: 0,
            tally: Tally::default(),
            slowest: None,
            stopped: None,
        };
        loop {
            let shared = Mutex::new(state);
            on_large_stack(|| {
                on_threads(self.search.workers(), &|| self.work(&shared, trial_size))
            });
            state = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
            let Some((drawn, stop)) = state.stopped.take() else {
                return self.conclude(state, None);
            };
            match self.judge.confirm_stop(self.party, &drawn.input, stop) {
                Ok(solved) => state.keep_if_slowest(Run { drawn, cost: solved.usage.cpu }),
                Err(stop) => {
                    let cost = self.judge.measuring_limit(self.party, drawn.input.value());
                    state.slowest = Some(Run { drawn, cost });
                    return self.conclude(state, Some(stop));
                }
            }
        }
    }

    fn inputs(&self) -> &dyn Source {
        &*self.judge.problem.inputs
    }

    fn measure(&self, input: &DynInput) -> Result<Duration, Stop> {
        Ok(self.judge.measure(self.party, input, Mode::Standalone)?.usage.cpu)
    }

    fn conclude(&self, state: State, stop: Option<Stop>) -> (DynReport, Option<SlowestInput>) {
        let (inputs, judge, seed) = (self.inputs(), self.judge, self.search.seed);
        let mut report = DynReport::new(judge.problem, seed);
        (report.is_compared, report.tally, report.elapsed) =
            (false, state.tally, state.start.elapsed());
        (report.wanted, report.has_sought_largest) =
            (self.search.cases.map(|_| report.tally.checked), stop.is_none());
        let (origin, case) = ("large inputs", report.tally.checked);
        let mut excused = None;
        if matches!(stop, Some(Stop::Failed(_))) {
            self.watcher.starts_shrinking();
        }
        match stop.filter(|_| !self.watcher.wants_to_stop()) {
            None => {}
            Some(Stop::Excused(fault)) => excused = Some(fault),
            Some(Stop::Broken(error)) => report.error = Some(error.to_string()),
            Some(Stop::Failed(failure))
                if self.shrinks && failure.fault.kind != FailureKind::Timeout =>
            {
                let minimizer =
                    Minimizer { judge, watcher: self.watcher, seed, time: self.search.shrink_time };
                match on_large_stack(|| minimizer.minimize(failure, None, (origin, case))) {
                    Ok(shrunk) => report.counterexamples.push(shrunk),
                    Err(error) => report.error = Some(error.to_string()),
                }
            }
            Some(Stop::Failed(failure)) => report.counterexamples.push(DynCounterexample::new(
                judge.problem,
                *failure,
                origin,
                case,
            )),
        }
        report.interrupted = self.watcher.wants_to_stop();
        report.check_source(judge.problem);

        let slowest = state.slowest.filter(|_| !report.interrupted).map(|Run { drawn, cost }| {
            let trace = trace_of(inputs, &drawn.input).or(drawn.trace).unwrap_or_default();
            let shape = describe(&columns(&trace), &|site| inputs.name_of(site));
            SlowestInput {
                size: inputs.size(&drawn.input),
                input: drawn.input,
                cost,
                shape,
                excused,
            }
        });
        (report, slowest)
    }

    /// With the columns of a typical input of that size.
    fn trial_size(&self, start: Instant) -> (usize, Vec<Column>) {
        let inputs = self.inputs();
        let mut rungs =
            sizes::ladder(self.size).filter(|&rung| rung >= LEAST_TRIAL_SIZE.min(self.size));
        loop {
            let size = rungs.next().unwrap_or(self.size);
            let drawn = self.draw_base(&Design::TYPICAL, size);
            let weight = drawn.as_ref().map_or(0, |drawn| inputs.weight(&drawn.input));
            let is_late =
                drawn.is_none() && self.search.time.is_some_and(|time| start.elapsed() > time);
            if size == self.size
                || weight >= TRIAL_WEIGHT
                || is_late
                || self.watcher.wants_to_stop()
            {
                let trace = drawn.and_then(|drawn| trace_of(inputs, &drawn.input).or(drawn.trace));
                return (size, columns(&trace.unwrap_or_default()));
            }
        }
    }

    /// Where start-up is most of a run, its noise hides what trials differ by, and larger ones cost
    /// little more. An input that fails on the way is added to `given`, to be judged like any other.
    fn outgrow_start_up(&self, mut size: usize, given: &mut Vec<DynInput>) -> usize {
        let mut cost_at = |size| {
            let input = self.draw_base(&Design::TYPICAL, size)?.input;
            self.measure(&input).map_err(|_| given.push(input)).ok()
        };
        let may_double = |size: usize| size <= self.size / 4 && !self.watcher.wants_to_stop();
        if may_double(size)
            && !self.inputs().cost().is_slow
            && let Some(allowed) = cost_at(size).map(|cost| cost.mul_f64(MOSTLY_START_UP))
        {
            while may_double(size) && cost_at(2 * size).is_some_and(|cost| cost <= allowed) {
                size *= 2;
            }
        }
        size
    }

    fn work(&self, shared: &Mutex<State>, trial_size: usize) {
        let time = self.search.time.unwrap_or(Duration::MAX);
        let runs =
            self.search.cases.map_or(u64::MAX, |cases| (cases / CASES_PER_RUN).max(LEAST_RUNS));
        loop {
            let mut state = lock(shared);
            let has_run_largest = state.promoted_cost.is_some()
                || state.tally.sizes.is_some_and(|(_, most)| most >= self.size);
            let is_late =
                has_run_largest && state.given.is_empty() && state.start.elapsed() >= time;
            let is_spent =
                is_late || state.started >= runs || state.repeats >= MOST_REPEATED_DESIGNS;
            if is_spent || state.stopped.is_some() || self.watcher.wants_to_stop() {
                return;
            }
            if let Some(input) = state.given.pop() {
                drop(state);
                if self.judge.problem.is_timeable(&input) {
                    self.time(shared, input.into(), None);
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
        shared: &Mutex<State>,
        design: Design,
        trial_size: usize,
        is_promoted: bool,
    ) -> Option<()> {
        if is_promoted {
            let (_, drawn) = self.draw(design, self.size)?;
            return self.time(shared, drawn, None).map(drop);
        }
        let (design, drawn) = self.draw(design, trial_size)?;
        // A generator that ignores the size must not crowd out the others.
        let excess = (self.inputs().size(&drawn.input) as f64 / trial_size as f64).max(1.0);
        let record = lock(shared).trials.first().map(|it| Duration::from_secs_f64(it.cost));
        let cost = self.time(shared, drawn, record)?.as_secs_f64() / excess;
        let trials = &mut lock(shared).trials;
        let place = trials.partition_point(|it| it.cost >= cost);
        trials.insert(place, Trial { design, cost, is_promoted: false });
        Some(())
    }

    /// Runs an input if it is new. The `record` to beat is by default the slowest of all.
    fn time(
        &self,
        shared: &Mutex<State>,
        drawn: Traced,
        record: Option<Duration>,
    ) -> Option<Duration> {
        let digest = fingerprint(self.inputs().print(&drawn.input).as_bytes());
        let mut state = lock(shared);
        if !state.tally.digests.insert(digest) {
            return None;
        }
        state.tally.count_checked(self.judge.problem, &drawn.input, None, Wants::NONE);
        let record = record.or(state.slowest.as_ref().map(|slowest| slowest.cost));
        drop(state);

        match self.cost_of(&drawn.input, record.unwrap_or_default()) {
            Ok(cost) => {
                lock(shared).keep_if_slowest(Run { drawn, cost });
                Some(cost)
            }
            Err(stop) => {
                lock(shared).stopped.get_or_insert((drawn, stop));
                None
            }
        }
    }

    /// Noise only ever adds to a time, so the lesser of two counts.
    fn cost_of(&self, input: &DynInput, record: Duration) -> Result<Duration, Stop> {
        let cost = self.measure(input)?;
        let is_doubtful = cost > record && (record.is_zero() || cost < record * BEYOND_NOISE);
        Ok(if is_doubtful { cost.min(self.measure(input)?) } else { cost })
    }

    fn draw_base(&self, design: &Design, size: usize) -> Option<Traced> {
        tracing::invent(self.inputs(), Random::for_timing(design.base, self.search.seed, size))
    }

    /// A legal input, and as much of the design as it has: an edit that breaks a rule is left out.
    fn draw(&self, design: Design, size: usize) -> Option<(Design, Traced)> {
        let inputs = self.inputs();
        let is_legal = |drawn: &Traced| self.judge.problem.is_timeable(&drawn.input);
        let random = Random::for_timing(design.base, self.search.seed, size);
        if let Some(input) = inputs.invent_shaped(random, &design.edits) {
            return Some((design, input?.into())).filter(|(_, drawn)| is_legal(drawn));
        }
        let mut base = self.draw_base(&design, size)?;
        if design.edits.is_empty() {
            return is_legal(&base).then_some((design, base));
        }
        let trace = trace_of(inputs, &base.input).or(base.trace.take())?;
        let columns = columns(&trace);
        let most = (trace.len() * MOST_GROWTH).min(HEAVIEST).max(trace.len() + TRIAL_WEIGHT);
        let edited = |edits: &[Edit]| {
            reshape(inputs, &trace, Reshaper::new(&columns, edits, size, most), size)
                .filter(is_legal)
        };
        if let Some(drawn) = edited(&design.edits) {
            return Some((design, drawn));
        }
        let (mut edits, mut best) = (Vec::new(), None);
        for &edit in design.edits.iter().filter(|_| design.edits.len() > 1) {
            edits.push(edit);
            match edited(&edits) {
                Some(legal) => best = Some(legal),
                None => drop(edits.pop()),
            }
        }
        Some((Design { edits, ..design }, best.or_else(|| Some(base).filter(is_legal))?))
    }
}

fn reshape(
    inputs: &dyn Source,
    base: &Trace,
    mut reshaper: Reshaper<'_>,
    size: usize,
) -> Option<Traced> {
    // An outside program is quick only if its values are known before it asks.
    if inputs.cost().is_slow {
        let values: Vec<i128> =
            base.iter().skip(1).map(|choice| reshaper.reshape(choice)).collect();
        return Some(
            catch_quietly(|| inputs.draw(&mut Draw::from_values(&values, size))).ok()??.into(),
        );
    }
    tracing::decode(inputs, Draw::supplied(reshaper, Random::seeded(0, size)))
}

#[cfg(test)]
mod tests;
