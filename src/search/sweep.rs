//! Runs a plan's cases on several threads, with the result that one thread would have had.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::options::{Extent, Options};
use super::plan::Plan;
use super::schedule::Schedule;
use crate::judge::{Error, Failure, Judge, Outcome};
use crate::problem::{DynAnswer, Party};
use crate::report::{Tally, Wants};
use crate::source::Domain;
use crate::support::threads::{lock, on_threads};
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
    pub(super) candidates: &'a [Party],
    pub(super) domain: &'a Domain,
    pub(super) budget: Budget,
    /// The earliest known failure. Cases before it still run, since one of them may fail too.
    pub(super) stop_at: AtomicU64,
}

impl Sweep<'_> {
    /// Runs from case `first`, adding to `tally` all that comes before the first failure.
    pub(super) fn run(&self, jobs: usize, first: u64, tally: Tally) -> (Tally, Option<FailedCase>) {
        let ledger = Mutex::new(Ledger {
            claimed: first,
            counted: first,
            waiting: Vec::new(),
            tally,
            failed: None,
        });
        let workers = (self.plan.len() - first).min(jobs.max(1) as u64);
        on_threads(workers as usize, &|| self.work(&ledger));
        let ledger = ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        (ledger.tally, ledger.failed)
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
        start..ledger.claimed
    }

    fn may_start(&self, turn: u64) -> bool {
        turn < self.stop_at.load(Ordering::Relaxed)
            && !self.options.watcher.wants_to_stop()
            && (self.budget.time).is_none_or(|time| self.budget.elapsed() < time)
    }

    fn run_batch(&self, cases: Range<u64>, wants: Wants) -> Batch {
        let mut batch = Batch { cases: cases.clone(), tally: Tally::default(), failed: None };
        for turn in cases.take_while(|&turn| self.may_start(turn)) {
            let run = |index| (index, self.run_case(index, &mut batch.tally, wants));
            if let (index, Some(failure)) =
                self.schedule.take(turn, &|index| self.plan.class_of(index), run)
            {
                self.stop_at.fetch_min(turn, Ordering::Relaxed);
                batch.failed = Some(FailedCase { turn, index, failure });
                break;
            }
        }
        batch
    }

    fn run_case(
        &self,
        index: u64,
        tally: &mut Tally,
        wants: Wants,
    ) -> Option<Result<Box<Failure>, Error>> {
        let problem = self.judge.problem;
        let Some(input) = self.plan.case(index) else {
            tally.count_rejected(problem, None, wants);
            self.visit(index, tally);
            return problem.inputs.error().map(|cause| Err(Error::broken(cause)));
        };
        match self.judge.check(&input, self.candidates) {
            Outcome::Agreed(answer) => {
                // An example's answer says nothing of the inputs that are drawn.
                let is_telling =
                    |_: &_| self.options.extent == Extent::Given || !self.plan.is_listed(index);
                tally.count_checked(
                    problem,
                    &input,
                    answer.as_ref().map(DynAnswer::value).filter(is_telling),
                    wants,
                );
            }
            Outcome::Rejected => {
                tally.count_rejected(problem, Some(&input), wants);
                tally.rejected_saved +=
                    u64::from(self.options.extent != Extent::Given && self.plan.is_listed(index));
            }
            Outcome::Failed(failure) => return Some(Ok(failure)),
            Outcome::Skipped => {
                tally.count_skipped(problem.inputs.size(&input));
                return None;
            }
            Outcome::Broken(error) => return Some(Err(error)),
        }
        self.visit(index, tally);
        None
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
