//! Runs a plan's cases on several threads, with the result that one thread would have had.

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::feedback::{Feedback, Filling, Learner};
use super::options::Repeat;
use super::options::{Extent, Options};
use super::plan::Plan;
use super::schedule::Schedule;
use crate::choice::{Draw, Trace};
use crate::judge::{Error, Failure, Judge, Outcome};
use crate::problem::{DynAnswer, Party};
use crate::report::{Tally, Wants};
use crate::source::Domain;
use crate::source::{DynInput, Traced, Value, tracing};
use crate::support::threads::{lock, on_threads};
use crate::tuning::evidence::FEW_CASES;
use crate::tuning::search::ANNOUNCED_CASES;
use crate::tuning::search::{BATCH_TIME, LARGEST_BATCH, UNCHECKED_PER_CHECKED};

#[derive(Clone, Copy)]
pub(super) struct Budget {
    start: Instant,
    cases: Option<u64>,
    time: Option<Duration>,
}

impl Budget {
    pub(super) fn starting_now(cases: Option<u64>, time: Option<Duration>) -> Self {
        let start = Instant::now();
        Budget { start, cases, time }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }
}

/// The case at which a sweep ended early.
pub(super) struct FailedCase {
    /// Its place in the schedule, and in the plan.
    pub(super) turn: u64,
    pub(super) index: u64,
    /// Its trace, if it is not the plan's own case.
    pub(super) variation: Option<Trace>,
    pub(super) failure: Result<Box<Failure>, Error>,
}

struct Batch {
    cases: Range<u64>,
    tally: Tally,
    failed: Option<FailedCase>,
}

/// Batches finish in any order, and are counted in the plan's order.
struct Ledger {
    claimed: u64,
    /// The monitor has been told that cases up to here may run.
    announced: u64,
    counted: u64,
    waiting: Vec<Batch>,
    tally: Tally,
    failed: Option<FailedCase>,
}

pub(super) struct Sweep<'a> {
    pub(super) options: &'a Options<'a>,
    pub(super) judge: &'a Judge<'a>,
    pub(super) plan: &'a Plan<'a>,
    pub(super) schedule: &'a Schedule,
    pub(super) feedback: Option<&'a Feedback<'a>>,
    pub(super) candidates: &'a [Party],
    pub(super) domain: &'a Domain,
    pub(super) budget: Budget,
    /// The earliest known failure. Cases before it still run, since one of them may fail too.
    pub(super) stop_at: AtomicU64,
}

impl Sweep<'_> {
    /// Runs from turn `next`, adding to `tally` all that comes before the first failure. Moves `next` to that
    /// failure, or else past the last case.
    pub(super) fn run(&self, jobs: usize, next: &mut u64, tally: &mut Tally) -> Option<FailedCase> {
        let first = *next;
        let ledger = Mutex::new(Ledger {
            claimed: first,
            announced: first,
            counted: first,
            waiting: Vec::new(),
            tally: std::mem::take(tally),
            failed: None,
        });
        let workers = self.plan.len().saturating_sub(first).min(jobs.max(1) as u64);
        on_threads(workers as usize, &|| {
            // If a generator panics, the others must not wait for its cases.
            if let Err(panic) = panic::catch_unwind(AssertUnwindSafe(|| self.work(&ledger))) {
                self.stop_at.store(0, Ordering::Relaxed);
                panic::resume_unwind(panic);
            }
        });
        let ledger = ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        (*next, *tally) =
            (ledger.failed.as_ref().map_or(ledger.counted, |failed| failed.turn), ledger.tally);
        ledger.failed
    }

    fn work(&self, ledger: &Mutex<Ledger>) {
        let mut wanted = 1;
        loop {
            let (cases, wants) = {
                let (ledger, domain) = (&mut lock(ledger), self.domain);
                (
                    self.claim(ledger, wanted),
                    ledger.tally.wants(self.options.counting, domain.operations.len()),
                )
            };
            if cases.is_empty() {
                return;
            }
            let start = Instant::now();
            let batch = self.run_batch(cases, wants);
            wanted = match start.elapsed() < BATCH_TIME {
                true => (wanted * 2).min(LARGEST_BATCH),
                false => (wanted / 2).max(1),
            };
            let mut ledger = lock(ledger);
            ledger.waiting.push(batch);
            ledger.count_ready_batches();
            self.options.watcher.has_checked(ledger.tally.checked);
        }
    }

    fn claim(&self, ledger: &mut Ledger, wanted: u64) -> Range<u64> {
        let start = ledger.claimed;
        let tally = &ledger.tally;
        let hopeless = self.budget.time.is_none()
            && tally.rejected + tally.skipped > UNCHECKED_PER_CHECKED * (tally.checked + 2)
            && self.plan.stage(start).is_random();
        // No more are in flight than could be needed, so that exactly `cases` inputs run.
        let allowed = (self.budget.cases)
            .map_or(wanted, |cases| cases.saturating_sub(tally.checked + start - ledger.counted));
        if !hopeless && self.may_start(start) {
            ledger.claimed = (start + wanted.min(allowed)).min(self.plan.len());
        }
        if let Some(monitor) = self.judge.monitor.filter(|_| ledger.claimed > ledger.announced) {
            ledger.announced = ledger.claimed + ledger.claimed.min(ANNOUNCED_CASES);
            monitor.may_run(ledger.counted..ledger.announced.min(self.plan.len()));
        }
        start..ledger.claimed
    }

    fn may_start(&self, turn: u64) -> bool {
        turn < self.stop_at.load(Ordering::Relaxed)
            && !self.options.watcher.wants_to_stop()
            && (self.budget.time).is_none_or(|time| self.budget.elapsed() < time)
    }

    fn run_batch(&self, cases: Range<u64>, wants: Wants) -> Batch {
        let mut batch = Batch { cases: cases.clone(), tally: Tally::default(), failed: None };
        let mut learner = self.feedback.map(Learner::new);
        for turn in cases.take_while(|&turn| self.may_start(turn)) {
            let run =
                |index| self.run_case((turn, index), learner.as_mut(), &mut batch.tally, wants);
            if let Some(failed) = self.schedule.take(turn, &|index| self.plan.class_of(index), run)
            {
                self.stop_at.fetch_min(turn, Ordering::Relaxed);
                batch.failed = Some(failed);
                break;
            }
        }
        learner.iter_mut().for_each(Learner::report);
        batch
    }

    /// The variation that an earlier process ended on.
    fn repeated_variation(&self) -> Option<Traced> {
        let Some(Repeat::Case(_, choices)) = &self.options.repeat else { return None };
        let (&size, values) = choices.split_first()?;
        tracing::decode(&*self.plan.problem.inputs, Draw::from_values(values, size as usize))
    }

    fn run_case(
        &self,
        (turn, index): (u64, u64),
        learner: Option<&mut Learner<'_>>,
        tally: &mut Tally,
        wants: Wants,
    ) -> Option<FailedCase> {
        let mut learner = learner.zip(self.plan.slot(index));
        let filling = match &mut learner {
            Some((learner, slot)) => learner.filling(*slot, &|| self.may_start(turn))?,
            None => self
                .repeated_variation()
                .map_or(Filling::Plain, |variation| Filling::Varied(variation.input)),
        };
        let (is_watched, is_varied) =
            (!matches!(filling, Filling::Plain), matches!(filling, Filling::Varied(_)));
        let variation = |learner: &Option<(&mut Learner<'_>, u64)>| match learner {
            _ if !is_varied => None,
            Some((learner, slot)) => learner.trace(*slot),
            None => self.repeated_variation()?.trace,
        };
        if let Some(monitor) = self.judge.monitor {
            monitor.takes_up(index, &|| variation(&learner));
        }
        let input =
            if let Filling::Varied(input) = filling { Some(input) } else { self.plan.case(index) };
        let mut observe = |input: &DynInput, answer: Option<&dyn Value>, classes: &[usize]| {
            if let Some((learner, slot)) =
                learner.as_mut().filter(|_| is_watched || !classes.is_empty())
            {
                learner.observe(*slot, input, answer, classes);
            }
        };
        if let Err(failure) = self.check((index, is_varied), input, tally, wants, &mut observe) {
            return Some(FailedCase { turn, index, variation: variation(&learner), failure });
        }
        learner.into_iter().for_each(|(learner, slot)| learner.has_run(slot));
        None
    }

    /// Judges a case and counts it. `observe` gets one that passes, with its answer and its classes.
    #[inline]
    fn check(
        &self,
        (index, is_varied): (u64, bool),
        input: Option<DynInput>,
        tally: &mut Tally,
        wants: Wants,
        observe: &mut impl FnMut(&DynInput, Option<&dyn Value>, &[usize]),
    ) -> Result<(), Result<Box<Failure>, Error>> {
        let problem = self.judge.problem;
        let Some(input) = input else {
            tally.count_rejected(problem, None, wants);
            self.visit(index, tally);
            return problem.inputs.error().map_or(Ok(()), |cause| Err(Err(Error::broken(cause))));
        };
        let is_given = || self.options.extent != Extent::Given && self.plan.is_listed(index);
        match self.judge.check(&input, self.candidates) {
            Outcome::Agreed(answer) => {
                let answer = answer.as_ref().map(DynAnswer::value);
                // The answers to a few examples say nothing of the inputs that are drawn.
                let is_own = || is_given() || is_varied && self.plan.is_copy_of_listed(&input);
                let is_telling =
                    wants.answers && (problem.corpus.len() as u64 >= FEW_CASES || !is_own());
                tally.count_checked(problem, &input, answer.filter(|_| is_telling), wants);
                tally.varied += u64::from(is_varied);
                tally.count_left_out(problem, &input, true);
                let classes =
                    problem.classes_of(input.value()).map_err(|cause| Err(Error::Broken(cause)))?;
                classes.iter().for_each(|&class| *tally.classes.entry(class).or_default() += 1);
                observe(&input, answer, &classes);
            }
            // That an edit breaks a rule says nothing of the generator.
            Outcome::Rejected | Outcome::Skipped if is_varied => {}
            Outcome::Rejected => {
                tally.count_rejected(problem, Some(&input), wants);
                tally.rejected_given += u64::from(is_given());
                if !problem.conditions.is_empty() && problem.if_legal(input.clone()).is_some() {
                    tally.count_left_out(problem, &input, false);
                }
            }
            Outcome::Failed(failure) => return Err(Ok(failure)),
            Outcome::Skipped => {
                tally.count_skipped(problem.inputs.size(&input));
                return Ok(());
            }
            Outcome::Broken(error) => return Err(Err(error)),
        }
        self.visit(index, tally);
        Ok(())
    }

    /// Notes that a case is settled, if it is one of an enumeration.
    fn visit(&self, index: u64, tally: &mut Tally) {
        let stage = self.plan.stage_of(index);
        if self.plan.stages[stage].is_enumeration() {
            *tally.visited.entry(stage).or_default() += 1;
        }
    }
}

impl Ledger {
    fn count_ready_batches(&mut self) {
        while self.failed.is_none()
            && let Some(at) =
                self.waiting.iter().position(|batch| batch.cases.start == self.counted)
        {
            let batch = self.waiting.swap_remove(at);
            self.counted = batch.cases.end;
            self.tally.add(batch.tally);
            self.failed = batch.failed;
        }
    }
}
