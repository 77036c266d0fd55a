//! Runs one input, and decides whether a failure can be trusted.

use std::time::{Duration, Instant};

use super::solver::{Fault, Halt, Mode};
use super::source::Sample;
use super::{Answer, FailureKind, Input, Problem};

/// Reruns that tell a steady failure from one that comes and goes, if they fit in the time.
const RERUNS: usize = 8;
const RERUN_TIME: Duration = Duration::from_millis(400);

pub(crate) enum Outcome<I, O> {
    Agreed,
    /// The input is not legal.
    Rejected,
    /// The reference could not manage the input.
    Skipped,
    Failed(Box<Failure<I, O>>),
    Broken(String),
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
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        self.solver == other.solver && self.fault.kind == other.fault.kind
    }

    /// The candidates to run to see this failure again.
    pub(crate) fn candidates(&self) -> &[usize] {
        match self.solver {
            0 => &[],
            _ => std::slice::from_ref(&self.solver),
        }
    }
}

/// What rerunning a failure showed.
enum Reruns<I, O> {
    Always(Box<Failure<I, O>>),
    Sometimes,
    Never,
}

impl<I: Input, O: Answer> Problem<I, O> {
    /// Runs the reference and then `candidates`, up to the first that fails.
    pub(crate) fn judge(
        &self,
        sample: &Sample<I>,
        candidates: &[usize],
        mode: Mode,
    ) -> Outcome<I, O> {
        let input = &sample.input;
        match (self.is_valid)(input) {
            Ok(true) => {}
            Ok(false) => return Outcome::Rejected,
            Err(message) => return Outcome::Broken(message),
        }
        let halted = |solver, halt, expected, actual| match halt {
            Halt::Fault(fault) => Outcome::Failed(Box::new(Failure {
                sample: sample.clone(),
                solver,
                fault,
                expected,
                actual,
            })),
            Halt::Declined => Outcome::Skipped,
            Halt::Broken(message) => Outcome::Broken(message),
        };
        let expected = match self.solvers[0].1.run(input, mode) {
            Ok(expected) => expected,
            Err(halt) => return halted(0, halt, None, None),
        };
        for &solver in candidates {
            let actual = match self.solvers[solver].1.run(input, mode) {
                Ok(actual) => actual,
                Err(halt) => return halted(solver, halt, Some(expected), None),
            };
            if let Err(halt) = (self.compare)(input, &expected, &actual) {
                return halted(solver, halt, Some(expected), Some(actual));
            }
        }
        Outcome::Agreed
    }

    /// Judges an input, and reports a failure only once it has been seen again without shortcuts.
    pub(crate) fn judge_carefully(
        &self,
        sample: &Sample<I>,
        candidates: &[usize],
    ) -> Outcome<I, O> {
        let with_shortcuts =
            || self.solvers.iter().filter(|(_, solver)| solver.takes_shortcuts()).count();
        loop {
            let before = with_shortcuts();
            let mut failure = match self.judge(sample, candidates, Mode::Search) {
                Outcome::Failed(failure) => failure,
                outcome => return outcome,
            };
            match self.confirm(&failure) {
                Err(message) => return Outcome::Broken(message),
                Ok(Some(confirmed)) => return Outcome::Failed(confirmed),
                // This worker or another has found a shortcut at fault, so start again without it.
                Ok(None) if with_shortcuts() < before => {}
                Ok(None) => {
                    return self
                        .mark_flaky(&mut failure)
                        .map_or_else(Outcome::Broken, |()| Outcome::Failed(failure));
                }
            }
        }
    }

    /// The failure as seen without shortcuts, if it is steady there. Shortcuts that fail again
    /// where plain runs do not are dropped.
    fn confirm(&self, failure: &Failure<I, O>) -> Result<Option<Box<Failure<I, O>>>, String> {
        match self.rerun(failure, Mode::Confirm)? {
            Reruns::Always(confirmed) => return Ok(Some(confirmed)),
            Reruns::Never if !matches!(self.rerun(failure, Mode::Search)?, Reruns::Never) => {
                [0, failure.solver]
                    .into_iter()
                    .for_each(|solver| self.solvers[solver].1.drop_shortcuts());
            }
            Reruns::Sometimes | Reruns::Never => {}
        }
        Ok(None)
    }

    /// Reruns a failure that shrinking arrived at. `None` means that it does not hold.
    pub(crate) fn reconfirm(
        &self,
        mut failure: Box<Failure<I, O>>,
    ) -> Result<Option<Box<Failure<I, O>>>, String> {
        Ok(match self.rerun(&failure, Mode::Confirm)? {
            Reruns::Always(confirmed) => Some(confirmed).filter(|seen| seen.is_like(&failure)),
            Reruns::Never => None,
            // A run that is only near the time limit says nothing about the original.
            Reruns::Sometimes if failure.fault.kind == FailureKind::Timeout => None,
            Reruns::Sometimes => {
                self.mark_flaky(&mut failure)?;
                Some(failure)
            }
        })
    }

    fn rerun(&self, failure: &Failure<I, O>, mode: Mode) -> Result<Reruns<I, O>, String> {
        let start = Instant::now();
        let (mut failed, mut passed) = (None::<Box<Failure<I, O>>>, false);
        for rerun in 0..RERUNS {
            match self.judge(&failure.sample, failure.candidates(), mode) {
                Outcome::Failed(again) => {
                    if let Some(earlier) = &failed {
                        self.check_reference_is_steady(earlier, again.expected.as_ref())?;
                    }
                    failed = Some(again);
                }
                Outcome::Broken(message) => return Err(message),
                Outcome::Agreed | Outcome::Rejected | Outcome::Skipped => passed = true,
            }
            // A reference that has changed its answer gets another run, however slow.
            let wavers = failed.as_ref().is_some_and(|again| again.expected != failure.expected);
            if start.elapsed() > RERUN_TIME && (rerun > 0 || !wavers) {
                break;
            }
        }

        Ok(match failed {
            Some(_) if passed => Reruns::Sometimes,
            Some(failure) => Reruns::Always(failure),
            None => Reruns::Never,
        })
    }

    /// Blames the candidate for an unsteady failure, unless it is the reference that wavers.
    fn mark_flaky(&self, failure: &mut Failure<I, O>) -> Result<(), String> {
        for _ in 0..RERUNS {
            let again = self.solvers[0].1.run(&failure.sample.input, Mode::Confirm);
            self.check_reference_is_steady(failure, again.ok().as_ref())?;
        }
        let Fault { kind, detail, .. } = &mut failure.fault;
        *detail = format!("only some runs on this input end in: {kind}\n{detail}");
        *kind = FailureKind::Flaky;
        Ok(())
    }

    fn check_reference_is_steady(
        &self,
        failure: &Failure<I, O>,
        again: Option<&O>,
    ) -> Result<(), String> {
        let (Some(first), Some(again)) = (&failure.expected, again) else {
            return Ok(());
        };
        if first == again || (self.compare)(&failure.sample.input, first, again).is_ok() {
            return Ok(());
        }
        Err(format!(
            "the reference does not agree with itself: it answered {first:?}, then {again:?}, to\n{}",
            self.inputs.print(&failure.sample)
        ))
    }
}
