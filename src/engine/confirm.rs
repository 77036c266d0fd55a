//! Decides whether a failure can be trusted, by running it again without shortcuts.

use std::fmt::Debug;
use std::time::{Duration, Instant};

use super::judge::{Failure, Outcome};
use super::report::cut;
use super::sample::Sample;
use super::solver::Mode;
use super::{Error, FailureKind, Input, Output, Problem};

/// Reruns that tell a steady failure from one that comes and goes, if they fit in the time.
const RERUNS: usize = 8;
const RERUN_TIME: Duration = Duration::from_millis(400);

type Found<I, O> = Box<Failure<I, O>>;

/// What rerunning a failure showed.
enum Reruns<I, O> {
    Always(Found<I, O>),
    Sometimes,
    Never,
    /// The reference could not manage the input again.
    Unknown,
}

impl<I: Input, O: Output> Problem<I, O> {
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
            let mut failure = match self.judge(sample, candidates, Mode::Quick) {
                Outcome::Failed(failure) => failure,
                outcome => return outcome,
            };
            match self.confirm(&failure) {
                Err(error) => return Outcome::Broken(error),
                Ok(Reruns::Always(confirmed)) => return Outcome::Failed(confirmed),
                Ok(Reruns::Unknown) => return Outcome::Skipped,
                // A quick run gets little time, so one that ends when it gets more was only slow.
                Ok(_) if failure.fault.is_fatal && failure.fault.kind == FailureKind::Timeout => {
                    return Outcome::Agreed(None);
                }
                // This worker or another has found a shortcut at fault, so start again without it.
                Ok(_) if with_shortcuts() < before => {}
                Ok(_) => {
                    return self
                        .mark_flaky(&mut failure)
                        .map_or_else(Outcome::Broken, |()| Outcome::Failed(failure));
                }
            }
        }
    }

    /// Reruns a failure without shortcuts. Those that fail again where plain runs do not are dropped.
    fn confirm(&self, failure: &Failure<I, O>) -> Result<Reruns<I, O>, Error> {
        let reruns = self.rerun(failure, Mode::Exact)?;
        let involved = [0, failure.solver].map(|solver| &self.solvers[solver].1);
        let [_, culprit] = involved;
        if !matches!(reruns, Reruns::Never) {
            return Ok(reruns);
        }
        // A shortcut may be slower on a long run, and one near the limit would come and go.
        if failure.fault.kind == FailureKind::Timeout && culprit.takes_shortcuts() {
            culprit.drop_shortcuts();
        } else if involved.iter().any(|solver| solver.takes_shortcuts())
            && matches!(self.rerun(failure, Mode::Quick)?, Reruns::Always(_) | Reruns::Sometimes)
        {
            involved.iter().for_each(|solver| solver.drop_shortcuts());
        }
        Ok(reruns)
    }

    pub(super) fn is_repeated(&self) -> bool {
        self.monitor.get().is_some_and(|monitor| monitor.is_repeated())
    }

    /// Reruns a failure that shrinking arrived at. `None` means that it does not hold.
    pub(super) fn reconfirm(&self, mut failure: Found<I, O>) -> Result<Option<Found<I, O>>, Error> {
        Ok(match self.rerun(&failure, Mode::Exact)? {
            Reruns::Always(confirmed) => Some(confirmed).filter(|seen| seen.is_like(&failure)),
            Reruns::Never | Reruns::Unknown => None,
            // A run that is only near the time limit says nothing about the original.
            Reruns::Sometimes if failure.fault.kind == FailureKind::Timeout => None,
            Reruns::Sometimes => {
                self.mark_flaky(&mut failure)?;
                Some(failure)
            }
        })
    }

    fn rerun(&self, failure: &Failure<I, O>, mode: Mode) -> Result<Reruns<I, O>, Error> {
        let start = Instant::now();
        let (mut failed, mut passed) = (None::<Found<I, O>>, false);
        for rerun in 0..RERUNS {
            match self.judge(&failure.sample, failure.candidates(), mode) {
                Outcome::Failed(again) => {
                    if let Some(earlier) = &failed {
                        self.check_reference_is_steady(earlier, again.expected.as_ref())?;
                    }
                    failed = Some(again);
                }
                Outcome::Broken(error) => return Err(error),
                Outcome::Agreed(_) | Outcome::Rejected => passed = true,
                Outcome::Skipped => {}
            }
            // A reference that has changed its answer gets another run, however slow.
            let wavers = || {
                failed
                    .as_ref()
                    .is_some_and(|again| !print_alike(&again.expected, &failure.expected))
            };
            let is_late = start.elapsed() > RERUN_TIME && !self.is_repeated();
            if failure.fault.is_fatal || is_late && (rerun > 0 || !wavers()) {
                break;
            }
        }

        Ok(match failed {
            Some(_) if passed => Reruns::Sometimes,
            Some(failure) => Reruns::Always(failure),
            None if passed => Reruns::Never,
            None => Reruns::Unknown,
        })
    }

    /// Blames the candidate for an unsteady failure, unless it is the reference that wavers.
    fn mark_flaky(&self, failure: &mut Failure<I, O>) -> Result<(), Error> {
        for _ in 0..RERUNS {
            let again = self.run_solver(0, &failure.sample.input, Mode::Exact);
            self.check_reference_is_steady(failure, again.ok().as_ref())?;
        }
        failure.fault = failure.fault.clone().into_flaky();
        Ok(())
    }

    fn check_reference_is_steady(
        &self,
        failure: &Failure<I, O>,
        again: Option<&O>,
    ) -> Result<(), Error> {
        let (Some(first), Some(again)) = (&failure.expected, again) else {
            return Ok(());
        };
        if print_alike(first, again) || (self.compare)(&failure.sample.input, first, again).is_ok()
        {
            return Ok(());
        }
        Err(Error::UnsteadyReference {
            first: cut(first),
            second: cut(again),
            input: self.inputs.print(&failure.sample),
        })
    }
}

/// Unlike inputs, answers that hold the same characters in another order are different answers.
fn print_alike<T: Debug>(one: &T, other: &T) -> bool {
    format!("{one:?}") == format!("{other:?}")
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

    use super::*;
    use crate::engine::solver::{Fault, Halt, Solver};

    /// Right, except through its shortcut, which gives what the function does.
    struct Hasty(AtomicBool, fn() -> Result<u8, Halt>);

    impl Solver<u8, u8> for Hasty {
        fn run(&self, input: &u8, mode: Mode) -> Result<u8, Halt> {
            if mode == Mode::Quick && self.takes_shortcuts() { self.1() } else { Ok(*input) }
        }

        fn takes_shortcuts(&self) -> bool {
            self.0.load(Relaxed)
        }

        fn drop_shortcuts(&self) {
            self.0.store(false, Relaxed);
        }
    }

    fn every_other_call() -> impl Fn(&u8) -> u8 {
        let calls = AtomicU8::new(1);
        move |n| n + calls.fetch_add(1, Relaxed) % 2
    }

    #[test]
    fn a_shortcut_that_fails_alone_is_dropped_and_not_blamed() {
        static HAS_RUN: AtomicBool = AtomicBool::new(false);
        let late_once = || match HAS_RUN.swap(true, Relaxed) {
            false => Err(Halt::Fault(Fault::new(FailureKind::Timeout, ""))),
            true => Ok(4),
        };
        for shortcut in [|| Ok(5), late_once] {
            let hasty = Hasty(true.into(), shortcut);
            let problem = Problem::new("same", 0..=9, |&n| n).with_solver("hasty", hasty);
            assert!(matches!(problem.judge_carefully(&Sample::plain(4), &[1]), Outcome::Agreed(_)));
            assert!(!problem.solvers[1].1.takes_shortcuts());
        }
    }

    #[test]
    fn a_rerun_that_the_reference_cannot_manage_is_no_pass() {
        struct Tiring(AtomicU8);
        impl Solver<u8, u8> for Tiring {
            fn run(&self, input: &u8, _: Mode) -> Result<u8, Halt> {
                let is_tired = self.0.fetch_add(1, Relaxed) == 2;
                if is_tired {
                    Err(Halt::Fault(Fault::new(FailureKind::Timeout, "")))
                } else {
                    Ok(*input)
                }
            }
        }
        let problem =
            Problem::with_reference("same", 0..=9, Tiring(0.into())).solver("zero", |_| 0);
        let outcome = problem.judge_carefully(&Sample::plain(4), &[1]);
        assert!(
            matches!(outcome, Outcome::Failed(it) if it.fault.kind == FailureKind::WrongAnswer)
        );
    }

    #[test]
    fn whoever_wavers_is_blamed() {
        let judge = |problem: Problem<u8, u8>| problem.judge_carefully(&Sample::plain(4), &[1]);
        let candidate = judge(Problem::new("same", 0..=9, |&n| n).solver("it", every_other_call()));
        assert!(matches!(candidate, Outcome::Failed(it) if it.fault.kind == FailureKind::Flaky));
        let reference = judge(Problem::new("same", 0..=9, every_other_call()).solver("it", |&n| n));
        assert!(matches!(reference, Outcome::Broken(Error::UnsteadyReference { .. })));
    }
}
