//! The one shrink loop.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::draw::fingerprint;
use super::generator::Role;
use super::judge::{Failure, Outcome};
use super::solver::Mode;
use super::source::Sample;
use super::{Answer, Draw, FailureKind, Input, OutOfTime, Problem};

/// A slow program gets more than the budget: this many runs, within `MOST_STRETCH` budgets.
const LEAST_RUNS: u32 = 12;
const MOST_STRETCH: u32 = 6;
/// The part of the budget that the second search may take.
const SECOND_SEARCH_SHARE: u32 = 3;
/// Fresh failures that are shrunk although they start out heavier than the best.
const RESTARTS: u32 = 48;

type Found<I, O> = Box<Failure<I, O>>;

pub(crate) struct Minimizer<'a, I, O> {
    pub(crate) problem: &'a Problem<I, O>,
    pub(crate) seed: u64,
    pub(crate) budget: Duration,
    /// Whether the budget is the user's own word, never to be stretched.
    pub(crate) strict: bool,
    pub(crate) stop: &'a AtomicBool,
}

/// The state of one attempt at shrinking.
struct Attempt<'a, I, O> {
    settings: &'a Minimizer<'a, I, O>,
    original: &'a Failure<I, O>,
    mode: Mode,
    start: Instant,
    budget: Duration,
    runs: u32,
    /// Every input that has run. Refusing repeats saves runs and rules out cycles.
    seen: HashSet<u64>,
}

impl<I: Input, O: Answer> Minimizer<'_, I, O> {
    /// The smallest failure found that is like `original` and holds when rerun, and whether the
    /// budget ended before the moves did.
    pub(crate) fn minimize(&self, original: Found<I, O>) -> Result<(Found<I, O>, bool), String> {
        let quick = match original.fault.kind {
            FailureKind::Flaky => return Ok((original, false)),
            FailureKind::Timeout | FailureKind::OutputLimit => Mode::Impatient,
            _ => Mode::Search,
        };
        let mut ran_out = false;
        // Shortcuts may lead to an input that fails only under them; then go again without.
        for mode in [quick, Mode::Confirm] {
            let mut attempt = Attempt {
                settings: self,
                original: &original,
                mode,
                start: Instant::now(),
                budget: self.budget,
                runs: 0,
                seen: HashSet::new(),
            };
            let mut best = None;
            ran_out = attempt.improve(&mut best).is_err();
            let Some(smaller) = best else { break };
            match self.problem.reconfirm(smaller) {
                _ if self.stop.load(Ordering::Relaxed) => break,
                Ok(None) => {}
                Ok(Some(confirmed)) => return Ok((confirmed, ran_out)),
                Err(message) => return Err(message),
            }
        }
        Ok((original, ran_out))
    }
}

impl<I: Input, O: Answer> Attempt<'_, I, O> {
    /// Even when time runs out, `best` holds what was reached.
    fn improve(&mut self, best: &mut Option<Found<I, O>>) -> Result<(), OutOfTime> {
        let (problem, original) = (self.settings.problem, self.original);
        self.is_new(&original.sample);
        if let (Some(suspects), Some(expected), Some(actual)) =
            (&problem.suspects, &original.expected, &original.actual)
        {
            for suspect in suspects(&original.sample.input, expected, actual) {
                *best = self.test(&Sample::plain(suspect))?;
                if best.is_some() {
                    break;
                }
            }
        }
        self.descend(best)?;
        // The second search is meant to use up its share of the time.
        let _ = self.search_again(best);
        Ok(())
    }

    /// Applies the generator's moves until none helps.
    fn descend(&mut self, best: &mut Option<Found<I, O>>) -> Result<(), OutOfTime> {
        let inputs = &self.settings.problem.inputs;
        let mut sample = best.as_deref().unwrap_or(self.original).sample.clone();
        loop {
            let mut moved = false;
            inputs.shrink(&mut sample, &mut |candidate| {
                let Some(failure) = self.test(candidate)? else {
                    return Ok(false);
                };
                *best = Some(failure);
                moved = true;
                Ok(true)
            })?;
            if !moved {
                return Ok(());
            }
        }
    }

    /// Local moves stop at local minima, so look for unrelated failures below the size reached.
    fn search_again(&mut self, best: &mut Option<Found<I, O>>) -> Result<(), OutOfTime> {
        let (settings, original) = (self.settings, self.original);
        let inputs = &settings.problem.inputs;
        self.budget = (self.start.elapsed() + self.budget / SECOND_SEARCH_SHARE).min(self.budget);
        self.runs = LEAST_RUNS;
        let mut smallest = inputs.families();
        smallest.retain(|family| family.role == Role::Smallest);
        let mut smallest = (smallest.iter())
            .flat_map(|family| (0..family.count).map(move |index| (family, index)));
        let mut second = SecondSearch::new();
        for index in 0.. {
            self.check_time()?;
            let reached = &best.as_deref().unwrap_or(original).sample;
            let (size, weight) = (inputs.size(reached), inputs.weight(reached));
            if second.is_over(weight) {
                break;
            }
            second.draws += 1;
            // A lighter input may still be longer, as 1×7 is than 2×4.
            let size = [size, size + 1, size + 2, weight.min(4 * size)][index as usize / 4 % 4]
                .min(inputs.largest());
            let mut draw = Draw::for_case(!settings.seed, index, size);
            let drawn = match smallest.next() {
                Some((family, index)) => (family.member)(index, &mut draw),
                None => inputs.draw(&mut draw),
            };
            let Some(sample) = drawn else { continue };
            let lighter = inputs.weight(&sample) < weight;
            second.has_room |= lighter;
            let restart = second.has_room && second.restarts < RESTARTS && index % 4 == 3;
            if !lighter && !restart {
                continue;
            }
            let mut rival = self.test(&sample)?;
            if rival.is_some() {
                second.restarts += u32::from(!lighter);
                let finished = self.descend(&mut rival);
                if (rival.as_ref()).is_some_and(|rival| inputs.weight(&rival.sample) < weight) {
                    *best = rival;
                    second = SecondSearch { restarts: second.restarts, ..SecondSearch::new() };
                }
                finished?;
            }
        }
        Ok(())
    }

    fn test(&mut self, sample: &Sample<I>) -> Result<Option<Found<I, O>>, OutOfTime> {
        self.check_time()?;
        if !self.is_new(sample) {
            return Ok(None);
        }
        self.runs += 1;
        let problem = self.settings.problem;
        Ok(match problem.judge(sample, self.original.candidates(), self.mode) {
            Outcome::Failed(failure) if failure.is_like(self.original) => Some(failure),
            _ => None,
        })
    }

    fn is_new(&mut self, sample: &Sample<I>) -> bool {
        let text = self.settings.problem.inputs.print(sample);
        self.seen.insert(fingerprint(text.as_bytes()))
    }

    fn check_time(&self) -> Result<(), OutOfTime> {
        let stretch = match self.runs < LEAST_RUNS && !self.settings.strict {
            true => MOST_STRETCH,
            false => 1,
        };
        let spent = self.start.elapsed() / stretch > self.budget;
        match spent || self.settings.stop.load(Ordering::Relaxed) {
            true => Err(OutOfTime(())),
            false => Ok(()),
        }
    }
}

/// How the second search has fared since it last found something lighter.
struct SecondSearch {
    since: Instant,
    draws: u64,
    /// Whether any draw has been lighter than the best.
    has_room: bool,
    restarts: u32,
}

impl SecondSearch {
    fn new() -> Self {
        SecondSearch { since: Instant::now(), draws: 0, has_room: false, restarts: 0 }
    }

    fn is_over(&self, weight: usize) -> bool {
        let is_lightest = weight <= 1 || !self.has_room && self.draws >= 500;
        let is_tired =
            self.draws >= 30_000 || self.draws >= 500 && self.since.elapsed().as_secs() >= 1;
        // A bug that is seldom met at all deserves the whole share, unless it is small already.
        let is_rare = self.restarts < 8 && weight > 6;
        is_lightest || is_tired && !is_rare
    }
}
