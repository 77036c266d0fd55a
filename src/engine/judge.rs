//! Runs the solvers on one input, and says who is at fault.

use super::monitor::Known;
use super::sample::Sample;
use super::solver::{Fault, Halt, Mode};
use super::store::unordered_digest;
use super::{Error, FailureKind, Input, Output, Problem};

pub(crate) enum Outcome<I, O> {
    /// With the reference's answer, unless the outcome was only recalled.
    Agreed(Option<O>),
    /// The input is not legal.
    Rejected,
    /// The reference could not manage the input within its limits, which is nobody's fault.
    Skipped,
    Failed(Box<Failure<I, O>>),
    Broken(Error),
}

pub(crate) struct Failure<I, O> {
    pub(crate) sample: Sample<I>,
    /// The culprit's place in `Problem::solvers`; 0 is the reference.
    pub(crate) solver: usize,
    pub(crate) fault: Fault,
    pub(crate) expected: Option<O>,
    pub(crate) actual: Option<O>,
}

impl<I, O> Failure<I, O> {
    /// Whether it may stand for `original`. A slip of form must not hide a wrong value.
    pub(super) fn is_like(&self, original: &Self) -> bool {
        self.solver == original.solver
            && self.fault.kind == original.fault.kind
            && (original.fault.is_cosmetic || !self.fault.is_cosmetic)
    }

    /// The candidates to run to see this failure again.
    pub(super) fn candidates(&self) -> &[usize] {
        match self.solver {
            0 => &[],
            _ => std::slice::from_ref(&self.solver),
        }
    }
}

impl<I: Input, O: Output> Problem<I, O> {
    /// Runs the reference and then `candidates`, up to the first that fails.
    pub(crate) fn judge(
        &self,
        sample: &Sample<I>,
        candidates: &[usize],
        mode: Mode,
    ) -> Outcome<I, O> {
        let Some(monitor) = self.monitor.get() else {
            return self.run_solvers(sample, candidates, mode);
        };
        let outcome = match monitor.recall(&|| unordered_digest(&self.inputs.print(sample))) {
            Some(Known::Agreed) => return Outcome::Agreed(None),
            Some(Known::Rejected) => return Outcome::Rejected,
            Some(Known::Fatal(solver, fault)) => {
                let (sample, fault) = (sample.clone(), Fault { is_fatal: true, ..fault });
                return Outcome::Failed(Box::new(Failure {
                    sample,
                    solver,
                    fault,
                    expected: None,
                    actual: None,
                }));
            }
            None => self.run_solvers(sample, candidates, mode),
        };
        monitor.record(match outcome {
            Outcome::Agreed(_) => Some(Known::Agreed),
            Outcome::Rejected => Some(Known::Rejected),
            _ => None,
        });
        outcome
    }

    pub(crate) fn run_solver(&self, solver: usize, input: &I, mode: Mode) -> Result<O, Halt> {
        self.monitor.get().iter().for_each(|monitor| monitor.starts(solver, mode));
        let answer = self.solvers[solver].1.run(input, mode);
        self.monitor.get().iter().for_each(|monitor| monitor.ends());
        answer
    }

    fn run_solvers(&self, sample: &Sample<I>, candidates: &[usize], mode: Mode) -> Outcome<I, O> {
        let input = &sample.input;
        match (self.is_valid)(input) {
            Ok(true) => {}
            Ok(false) => return Outcome::Rejected,
            Err(cause) => return Outcome::Broken(Error::Broken(cause)),
        }
        let halted = |solver, halt, expected, actual| match halt {
            Halt::Fault(fault) if solver == 0 && fault.kind != FailureKind::Crash => {
                Outcome::Skipped
            }
            Halt::Fault(fault) => {
                let sample = sample.clone();
                Outcome::Failed(Box::new(Failure { sample, solver, fault, expected, actual }))
            }
            Halt::Broken(cause) => Outcome::Broken(Error::Broken(cause)),
        };
        let expected = match self.run_solver(0, input, mode) {
            Ok(expected) => expected,
            Err(halt) => return halted(0, halt, None, None),
        };
        for &solver in candidates {
            let again = self.solvers[solver].1.has_scratch().then_some(Mode::Reused);
            for mode in [Some(mode), again].into_iter().flatten() {
                let (halt, actual) = match self.run_solver(solver, input, mode) {
                    Ok(actual) => match (self.compare)(input, &expected, &actual) {
                        Ok(()) => continue,
                        Err(halt) => (halt, Some(actual)),
                    },
                    Err(halt) => (halt, None),
                };
                return halted(solver, with_mode(halt, mode), Some(expected), actual);
            }
        }
        Outcome::Agreed(Some(expected))
    }

    /// Nothing else vouches for the reference, so one that misses an example ends the run.
    pub(super) fn check_examples(&self) -> Result<(), Error> {
        for (input, known) in &self.examples {
            let found = match self.run_solver(0, input, Mode::Exact) {
                Ok(answer) if (self.compare)(input, known, &answer).is_ok() => continue,
                Ok(answer) => format!("answers {answer:?}"),
                Err(halt) => halt.to_string(),
            };
            let input = self.inputs.print(&Sample::plain(input.clone()));
            return Err(Error::WrongOnExample { known: format!("{known:?}"), found, input });
        }
        Ok(())
    }
}

fn with_mode(mut halt: Halt, mode: Mode) -> Halt {
    if let (Halt::Fault(fault), Mode::Reused) = (&mut halt, mode) {
        fault.detail.insert_str(
            0,
            "It is right with a new scratch value, and fails when that is used again.\n",
        );
    }
    halt
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::solver::Solver;

    /// Gives its input back, but for a crash on 1 and a time-out on 2.
    struct Fragile;

    impl Solver<u8, u8> for Fragile {
        fn run(&self, input: &u8, _: Mode) -> Result<u8, Halt> {
            match input {
                1 => Err(Halt::Fault(Fault::new(FailureKind::Crash, ""))),
                2 => Err(Halt::Fault(Fault::new(FailureKind::Timeout, ""))),
                _ => Ok(*input),
            }
        }
    }

    #[test]
    fn each_outcome_names_the_first_party_at_fault() {
        let problem = Problem::with_reference("same", 0..=9, Fragile)
            .solver("wrong on 4 and 5", |&n| if n / 2 == 2 { 0 } else { n })
            .solver("panics from 5", |&n| if n >= 5 { panic!() } else { n })
            .validated_by(|&n| if n == 7 { Err("no rule for 7".into()) } else { Ok(n != 3) });
        let outcome = |input| match problem.judge(&Sample::plain(input), &[1, 2], Mode::Quick) {
            Outcome::Agreed(_) => "agreed".to_owned(),
            Outcome::Rejected => "rejected".to_owned(),
            Outcome::Skipped => "skipped".to_owned(),
            Outcome::Failed(it) => format!("{} by {}, {:?}", it.fault.kind, it.solver, it.expected),
            Outcome::Broken(error) => error.to_string(),
        };
        assert_eq!(
            [0, 1, 2, 3, 5, 6, 7].map(outcome),
            [
                "agreed",
                "crash by 0, None",
                "skipped",
                "rejected",
                "wrong answer by 1, Some(5)",
                "crash by 2, Some(6)",
                "no rule for 7"
            ]
        );
    }
}
