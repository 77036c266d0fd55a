//! Runs the solvers on one input, once.

use std::slice;

use super::Judge;
use super::error::Error;
use super::limits::Care;
use super::monitor::Known;
use super::outcome::{Failure, Outcome};
use crate::memory;
use crate::problem::{DynAnswer, FailureKind, Fault, Panicked, Party, RunError, Solver, Terms};
use crate::source::{DynInput, Value};
use crate::support::catch_quietly;
use crate::support::printed::unordered_digest;

impl Judge<'_> {
    /// Runs the reference and then `candidates`, up to the first that fails. A failure is not yet
    /// confirmed: [`check`](Self::check) does that.
    pub fn run(&self, input: &DynInput, candidates: &[Party], care: Care) -> Outcome {
        let Some(monitor) = self.monitor else { return self.run_all(input, candidates, care) };
        let outcome = match monitor.recall(&|| unordered_digest(&self.problem.inputs.print(input)))
        {
            Some(Known::Agreed) => return Outcome::Agreed(None),
            Some(Known::Rejected) => return Outcome::Rejected,
            Some(Known::Fatal(party, fault)) => {
                return Outcome::Failed(Failure::new(
                    input,
                    party,
                    Fault { is_fatal: true, ..fault },
                ));
            }
            None => self.run_all(input, candidates, care),
        };
        monitor.record(match outcome {
            Outcome::Agreed(_) => Some(Known::Agreed),
            Outcome::Rejected => Some(Known::Rejected),
            _ => None,
        });
        outcome
    }

    /// Runs `input` on the solver that has the `original` failure.
    pub fn run_like(&self, original: &Failure, input: &DynInput, care: Care) -> Outcome {
        self.run(input, self.candidates_of(original), care)
    }

    /// One solver's answer, for a report.
    pub fn answer(&self, party: Party, input: &DynInput, care: Care) -> Option<DynAnswer> {
        self.run_one(party, input.value(), care).ok()
    }

    /// Holds the reference against an answer that is known to be right.
    pub fn check_reference(&self, input: &DynInput, known: &dyn Value) -> Outcome {
        let answer = match self.run_one(Party::Reference, input.value(), Care::Full) {
            Ok(answer) => answer,
            Err(error) => return self.blame(input, Party::Reference, error, None, None),
        };
        match (self.problem.compare)(input.value(), known, answer.value()) {
            Ok(()) => Outcome::Agreed(Some(answer)),
            Err(error) => self.blame(input, Party::Reference, error, None, Some(answer)),
        }
    }

    /// Nothing else vouches for the reference, so one that misses an example ends the search. So does an
    /// example that no solver would get to see.
    pub fn check_examples(&self) -> Result<(), Error> {
        for (input, known) in self.problem.examples.iter().map(|example| &**example) {
            if !self.problem.is_legal(input.value()).map_err(Error::Broken)? {
                return Err(Error::IllegalExample(self.problem.inputs.print(input)));
            }
            let found = match self.check_reference(input, known.value()) {
                Outcome::Failed(failure) => match failure.actual {
                    Some(answer) => format!("answers {:?}", answer.value()),
                    None => failure.fault.detail,
                },
                Outcome::Broken(error) => return Err(error),
                _ => continue,
            };
            let (known, input) = (format!("{:?}", known.value()), self.problem.inputs.print(input));
            return Err(Error::WrongOnExample { known, found, input });
        }
        Ok(())
    }

    /// The candidates to run to see `failure` again.
    pub(super) fn candidates_of<'f>(&self, failure: &'f Failure) -> &'f [Party] {
        if Some(failure.party) == self.standard { &[] } else { slice::from_ref(&failure.party) }
    }

    #[inline]
    pub(super) fn run_one(
        &self,
        party: Party,
        input: &dyn Value,
        care: Care,
    ) -> Result<DynAnswer, RunError> {
        let terms = &self.terms(party, input, care);
        self.watched(party, terms, |solver| solver.run(input, terms))
    }

    #[inline(always)]
    pub(super) fn watched<T>(
        &self,
        party: Party,
        terms: &Terms,
        run: impl FnOnce(&dyn Solver) -> Result<T, RunError>,
    ) -> Result<T, RunError> {
        if let Some(monitor) = self.monitor {
            monitor.starts(party, terms.limit);
        }
        let watched = memory::watch(|| catch_quietly(|| run(self.problem.solver(party))));
        let solved = match watched {
            Ok(Ok(solved)) => solved,
            Err(stray) => Err(RunError::fault(FailureKind::Crash, stray.to_string())),
            // A program cannot panic in this process, so that was twincheck's own code.
            Ok(Err(panic)) if self.problem.is_costly => {
                Err(RunError::Broken(format!("twincheck {panic}").into()))
            }
            Ok(Err(panic)) => Err(Fault::of_panic(panic).into()),
        };
        if let Some(monitor) = self.monitor {
            monitor.ends();
        }
        solved
    }

    fn run_all(&self, input: &DynInput, candidates: &[Party], care: Care) -> Outcome {
        let value = input.value();
        match self.problem.is_legal(value) {
            Ok(true) => {}
            Ok(false) => return Outcome::Rejected,
            Err(cause) => return Outcome::Broken(Error::Broken(cause)),
        }
        let left_out = match self.problem.left_out(value) {
            Ok(left_out)
                if !left_out.is_empty() && left_out.len() == self.problem.candidates.len() =>
            {
                return Outcome::Rejected;
            }
            Ok(left_out) => left_out,
            Err(cause) => return Outcome::Broken(Error::Broken(cause)),
        };
        let (mut expected, candidates) =
            (None, candidates.iter().filter(|party| !left_out.contains(party)));
        if let Some(standard) = self.standard {
            match self.run_one(standard, value, care) {
                Ok(answer) => expected = Some(answer),
                Err(RunError::Fault(fault)) if self.problem.expects_to_panic(&fault) => {
                    return self.expect_panics(input, candidates, &fault.detail, care);
                }
                Err(error) => return self.blame(input, standard, error, None, None),
            }
        }
        for &party in candidates {
            let terms = &self.terms(party, value, care);
            let run = |solver: &dyn Solver| solver.run(value, terms);
            let mut verdict = self.run_candidate(terms, party, value, expected.as_ref(), run);
            for placement in self.problem.solver(party).other_placements() {
                let run = |solver: &dyn Solver| solver.run_placed(value, placement);
                verdict = verdict
                    .and_then(|()| self.run_candidate(terms, party, value, expected.as_ref(), run));
            }
            if self.problem.solver(party).has_scratch() {
                verdict = verdict.and_then(|()| {
                    self.run_on_used_scratch(terms, party, input, expected.as_ref())
                });
            }
            if let Err((error, actual)) = verdict {
                return self.blame(input, party, error, expected, actual);
            }
        }
        Outcome::Agreed(expected)
    }

    /// For an input on which the reference has had this `panic`.
    fn expect_panics<'p>(
        &self,
        input: &DynInput,
        candidates: impl Iterator<Item = &'p Party>,
        panic: &str,
        care: Care,
    ) -> Outcome {
        for &party in candidates {
            match self.run_one(party, input.value(), care) {
                Err(RunError::Fault(fault)) if fault.panic.is_some() => {}
                Err(error) => return self.blame(input, party, error, None, None),
                Ok(actual) => {
                    let error = RunError::fault(
                        FailureKind::WrongAnswer,
                        format!("it should panic, since the reference {panic}"),
                    );
                    return self.blame(input, party, error, None, Some(actual));
                }
            }
        }
        Outcome::Agreed(Some(DynAnswer::new(Panicked(panic.to_owned()))))
    }

    /// An error comes with the candidate's answer, if it gave one.
    #[inline(always)]
    pub(super) fn run_candidate(
        &self,
        terms: &Terms,
        party: Party,
        input: &dyn Value,
        expected: Option<&DynAnswer>,
        run: impl FnOnce(&dyn Solver) -> Result<DynAnswer, RunError>,
    ) -> Result<(), (RunError, Option<DynAnswer>)> {
        let actual = self
            .watched(party, terms, run)
            .map_err(|error| self.first_error(input, expected, error))?;
        let verdict = match (expected, &self.problem.checker) {
            (Some(expected), _) => (self.problem.compare)(input, expected.value(), actual.value()),
            (None, Some(check)) => check(input, actual.value()),
            (None, None) => Ok(()),
        };
        verdict.map_err(|error| (error, Some(actual)))
    }

    /// A crash may only follow from a wrong answer before it.
    #[cold]
    fn first_error(
        &self,
        input: &dyn Value,
        expected: Option<&DynAnswer>,
        error: RunError,
    ) -> (RunError, Option<DynAnswer>) {
        if let (RunError::Fault(fault), Some(expected)) = (&error, expected)
            && let Some(answer) = fault.so_far.as_ref().map(|so_far| DynAnswer(so_far.answer()))
            && let Err(earlier) = (self.problem.compare)(input, expected.value(), answer.value())
        {
            return (earlier, Some(answer));
        }
        (error, None)
    }

    pub(super) fn blame(
        &self,
        input: &DynInput,
        party: Party,
        error: RunError,
        expected: Option<DynAnswer>,
        actual: Option<DynAnswer>,
    ) -> Outcome {
        match error {
            RunError::Declined => Outcome::Skipped,
            RunError::Fault(fault) if Some(party) == self.standard && fault.is_over_limit() => {
                Outcome::Skipped
            }
            RunError::Fault(fault) => Outcome::Failed(Box::new(Failure {
                input: input.clone(),
                party,
                fault: *fault,
                expected,
                actual,
            })),
            RunError::Broken(cause) => Outcome::Broken(Error::Broken(cause)),
        }
    }
}
