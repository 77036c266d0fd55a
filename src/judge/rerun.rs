//! Decides whether a failure can be trusted, by running it again as the user would.

use std::time::Instant;

use super::Judge;
use super::error::Error;
use super::limits::Care;
use super::outcome::{Failure, Outcome};
use crate::problem::{DynAnswer, FailureKind, Party};
use crate::source::DynInput;
use crate::support::excerpt::cut;
use crate::tuning::judge::{FLAKY_TRIES, RERUN_TIME, RERUNS};

/// What rerunning a failure showed.
enum Reruns {
    Always(Box<Failure>),
    Sometimes,
    Never,
    /// The reference could not manage the input again.
    Unknown,
}

impl Judge<'_> {
    /// Judges an input, and reports a failure only once it has been seen again with full care.
    #[inline]
    pub fn check(&self, input: &DynInput, candidates: &[Party]) -> Outcome {
        // Only programs can be warm, and counting would slow a search of Rust functions.
        let count_warm = || match self.problem.is_costly {
            true => {
                self.problem.parties().filter(|&party| self.problem.solver(party).is_warm()).count()
            }
            false => 0,
        };
        loop {
            let warm_before = count_warm();
            let failure = match self.run(input, candidates, Care::Quick) {
                Outcome::Failed(failure) => failure,
                outcome => return outcome,
            };
            return match self.confirm(&failure) {
                Err(error) => Outcome::Broken(error),
                Ok(Reruns::Always(confirmed)) => Outcome::Failed(confirmed),
                Ok(Reruns::Unknown) if failure.party == Party::Reference => Outcome::Skipped,
                Ok(Reruns::Unknown) => Outcome::Broken(Error::Unconfirmed {
                    solver: self.problem.name_of(failure.party).to_owned(),
                    kind: failure.fault.kind,
                    input: self.problem.inputs.print(input),
                }),
                // The quick run was stopped at a shortened limit. A solver that finishes when it
                // gets the whole limit was slow, and has not hung.
                Ok(_) if failure.fault.is_fatal && failure.fault.kind == FailureKind::Timeout => {
                    Outcome::Agreed(None)
                }
                // This worker or another has found a warm runner at fault, so start again without it.
                Ok(_) if count_warm() < warm_before => continue,
                Ok(_) if self.notes_stall(&failure) => Outcome::Skipped,
                Ok(_) => self.as_flaky(failure).map_or_else(Outcome::Broken, Outcome::Failed),
            };
        }
    }

    /// Reruns a failure that shrinking arrived at. `None` means that it does not hold.
    pub fn confirm_shrunk(&self, failure: Box<Failure>) -> Result<Option<Box<Failure>>, Error> {
        Ok(match self.rerun(&failure, Care::Full)? {
            Reruns::Always(confirmed) => Some(confirmed).filter(|seen| seen.is_like(&failure)),
            Reruns::Never if self.is_in_process(&failure) => Some(self.as_flaky(failure)?),
            Reruns::Never | Reruns::Unknown => None,
            // A run that is only near the time limit says nothing about the original.
            Reruns::Sometimes if failure.fault.kind == FailureKind::Timeout => None,
            Reruns::Sometimes => Some(self.as_flaky(failure)?),
        })
    }

    /// Likewise, where a larger input was flaky. It takes more reruns to believe that this one is not.
    pub fn confirm_unsteady(&self, mut failure: Box<Failure>) -> Result<Box<Failure>, Error> {
        for _ in 0..FLAKY_TRIES / RERUNS {
            match self.rerun(&failure, Care::Full)? {
                Reruns::Always(again) => failure = again,
                _ => return self.as_flaky(failure),
            }
        }
        Ok(failure)
    }

    /// Whether it came from a function that returned, so that neither a runner nor a limit had a part in it.
    pub fn is_in_process(&self, failure: &Failure) -> bool {
        !self.problem.is_costly && !failure.fault.is_fatal
    }

    /// Reruns a failure that was seen with full care. It stands either way, but it may prove flaky.
    pub(super) fn confirm_seen(&self, failure: Box<Failure>) -> Result<Box<Failure>, Error> {
        // A benchmark's workload need not keep the rules, and a rerun would then only reject it.
        if let Ok(false) = self.problem.is_legal(failure.input.value()) {
            return Ok(failure);
        }
        match self.rerun(&failure, Care::Full)? {
            Reruns::Always(_) | Reruns::Unknown => Ok(failure),
            Reruns::Sometimes | Reruns::Never => self.as_flaky(failure),
        }
    }

    pub(crate) fn is_repeated(&self) -> bool {
        self.monitor.is_some_and(|monitor| monitor.is_repeated())
    }

    /// Reruns a failure with full care. Warm runners that fail again where cold runs do not are dropped.
    fn confirm(&self, failure: &Failure) -> Result<Reruns, Error> {
        let reruns = self.rerun(failure, Care::Full)?;
        if !matches!(reruns, Reruns::Never) {
            return Ok(reruns);
        }
        let culprit = self.problem.solver(failure.party);
        let involved = [culprit, self.standard.map_or(culprit, |party| self.problem.solver(party))];
        // A warm runner may be slower on a long run, and one near the limit would come and go.
        if failure.fault.kind == FailureKind::Timeout && culprit.is_warm() {
            if !self.is_quick(failure) {
                culprit.go_cold();
            }
        } else if involved.iter().any(|solver| solver.is_warm())
            && matches!(self.rerun(failure, Care::Quick)?, Reruns::Always(_) | Reruns::Sometimes)
        {
            involved.iter().for_each(|solver| solver.go_cold());
        }
        Ok(reruns)
    }

    fn rerun(&self, failure: &Failure, care: Care) -> Result<Reruns, Error> {
        let start = Instant::now();
        let (mut failed, mut has_passed) = (None::<Box<Failure>>, false);
        for rerun in 0..RERUNS {
            match self.run(&failure.input, self.candidates_of(failure), care) {
                Outcome::Failed(again) => {
                    if let Some(earlier) = &failed {
                        self.check_reference_is_steady(earlier, again.expected.as_ref())?;
                    }
                    failed = Some(again);
                }
                Outcome::Broken(error) => return Err(error),
                Outcome::Agreed(_) | Outcome::Rejected => has_passed = true,
                Outcome::Skipped => {}
            }
            // A reference that has changed its answer gets another run, however slow.
            let wavers = || {
                let has_changed = |again: &Failure| {
                    !print_alike(again.expected.as_ref(), failure.expected.as_ref())
                };
                failed.as_deref().is_some_and(has_changed)
            };
            let is_late = start.elapsed() > RERUN_TIME && !self.is_repeated();
            if failure.fault.is_fatal || is_late && (rerun > 0 || !wavers()) {
                break;
            }
        }
        Ok(match failed {
            Some(_) if has_passed => Reruns::Sometimes,
            Some(failure) => Reruns::Always(failure),
            None if has_passed => Reruns::Never,
            None => Reruns::Unknown,
        })
    }

    /// Blames the candidate for an unsteady failure, unless it is the reference that wavers.
    fn as_flaky(&self, mut failure: Box<Failure>) -> Result<Box<Failure>, Error> {
        if let Some(standard) = self.standard {
            for _ in 0..RERUNS {
                let again = self.answer(standard, &failure.input, Care::Full);
                self.check_reference_is_steady(&failure, again.as_ref())?;
            }
        }
        let fault = &mut failure.fault;
        fault.detail =
            format!("only some runs on this input end in: {}\n{}", fault.kind, fault.detail);
        fault.kind = FailureKind::Flaky;
        Ok(failure)
    }

    fn check_reference_is_steady(
        &self,
        failure: &Failure,
        again: Option<&DynAnswer>,
    ) -> Result<(), Error> {
        let (Some(first), Some(again)) = (&failure.expected, again) else { return Ok(()) };
        if print_alike(Some(first), Some(again))
            || (self.problem.compare)(failure.input.value(), first.value(), again.value()).is_ok()
        {
            return Ok(());
        }
        Err(Error::UnsteadyReference {
            first: cut(first.value()),
            second: cut(again.value()),
            input: self.problem.inputs.print(&failure.input),
        })
    }
}

/// Unlike inputs, answers that hold the same characters in another order are different answers.
fn print_alike(one: Option<&DynAnswer>, other: Option<&DynAnswer>) -> bool {
    let print = |answer: Option<&DynAnswer>| format!("{:?}", answer.map(DynAnswer::value));
    print(one) == print(other)
}
