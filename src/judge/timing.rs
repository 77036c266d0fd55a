//! Runs that are measured, for the benchmarks and the search for slow inputs.

use super::Judge;
use super::error::Error;
use super::outcome::{Failure, Outcome};
use crate::problem::{DynAnswer, FailureKind, Fault, Mode, Party, RunError, Solved, Terms, Usage};
use crate::source::DynInput;

/// Why a measured run does not count.
pub enum Stop {
    /// It broke a limit about which the judge is lenient.
    Excused(Fault),
    Failed(Box<Failure>),
    Broken(Error),
}

/// How one solver did in a race. One that finished with the wrong answer has both.
pub struct Lap {
    pub usage: Option<Usage>,
    pub stop: Option<Stop>,
}

impl Judge<'_> {
    /// One newly started run. Its answer is not checked, and a stop is not yet confirmed.
    pub fn measure(&self, party: Party, input: &DynInput, mode: Mode) -> Result<Solved, Stop> {
        let limit = self.measuring_limit(party, input.value());
        let terms = &Terms { mode, limit, ..Terms::UNLIMITED };
        self.watched(party, terms, |solver| solver.measure(input.value(), terms)).map_err(|error| {
            match error {
                RunError::Fault(fault) if self.excuses(&fault) => Stop::Excused(*fault),
                RunError::Fault(fault) => Stop::Failed(Failure::new(input, party, *fault)),
                other => Stop::Broken(Error::broken(other)),
            }
        })
    }

    /// What comes of a `stop` that was seen beside other runs, now that none is under way.
    pub fn confirm_stop(&self, party: Party, input: &DynInput, stop: Stop) -> Result<Solved, Stop> {
        let is_timeout = |stop: &Stop| match stop {
            Stop::Excused(fault) => fault.kind == FailureKind::Timeout,
            Stop::Failed(failure) => failure.fault.kind == FailureKind::Timeout,
            Stop::Broken(_) => false,
        };
        let again = if is_timeout(&stop) {
            self.measure(party, input, Mode::Standalone)
        } else {
            Err(stop)
        };
        again.map_err(|stop| if is_timeout(&stop) { stop } else { self.confirmed(stop) })
    }

    /// Measures a run that has already been seen to finish. A stop is confirmed.
    pub fn measure_again(&self, party: Party, input: &DynInput) -> Result<Usage, Stop> {
        let solved = self.measure(party, input, Mode::Timed);
        solved.map(|solved| solved.usage).map_err(|stop| self.but(None, None).confirmed(stop))
    }

    /// Measures `parties` one after another, and holds each answer against the first, which is given too.
    pub fn race(&self, input: &DynInput, parties: &[Party]) -> (Vec<Lap>, Option<DynAnswer>) {
        let mut leader: Option<(Party, Solved)> = None;
        let lap = |&party: &Party| {
            let solved = match self.measure(party, input, Mode::Timed) {
                Ok(solved) => solved,
                Err(stop) => {
                    return Lap { usage: None, stop: Some(self.but(None, None).confirmed(stop)) };
                }
            };
            let usage = Some(solved.usage);
            let Some((standard, expected)) = &leader else {
                leader = Some((party, solved));
                return Lap { usage, stop: None };
            };
            let judge = self.but(Some(*standard), None);
            let verdict = (self.problem.compare)(
                input.value(),
                expected.answer.value(),
                solved.answer.value(),
            );
            let stop = verdict.err().map(|error| {
                let expected = judge.answer(*standard, input, super::Care::Full);
                match judge.blame(input, party, error, expected, Some(solved.answer)) {
                    Outcome::Failed(failure) => judge.confirmed(Stop::Failed(failure)),
                    Outcome::Broken(error) => Stop::Broken(error),
                    _ => Stop::Broken(Error::broken("the answers could not be compared")),
                }
            });
            Lap { usage, stop }
        };
        let laps = parties.iter().map(lap).collect();
        (laps, leader.map(|(_, solved)| solved.answer))
    }

    fn confirmed(&self, stop: Stop) -> Stop {
        let Stop::Failed(failure) = stop else { return stop };
        self.confirm_seen(failure).map_or_else(Stop::Broken, Stop::Failed)
    }
}
