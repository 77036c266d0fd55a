//! Runs a plan's cases on several threads, with the result that one thread would have had.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Run;
use super::plan::Plan;
use super::schedule::Schedule;
use crate::engine::judge::{Failure, Outcome};
use crate::engine::report::{Counting, Tally};
use crate::engine::threads::{lock, on_threads};
use crate::engine::{Error, FailureKind, Input, Output, Problem};

/// Workers take cases in batches that last about this long, so the lock stays cold.
const BATCH_TIME: Duration = Duration::from_millis(1);
const LARGEST_BATCH: u64 = 256;
/// A run with no time limit gives up after this many unchecked inputs for each checked one.
const PATIENCE: u64 = 1000;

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
pub(super) struct Finding<I, O> {
    /// Its place in the schedule, and in the plan.
    pub(super) turn: u64,
    pub(super) index: u64,
    pub(super) failure: Result<Box<Failure<I, O>>, Error>,
}

struct Batch<I, O> {
    cases: Range<u64>,
    tally: Tally,
    finding: Option<Finding<I, O>>,
}

/// Batches finish in any order, and are counted in the plan's order.
struct Ledger<I, O> {
    claimed: u64,
    counted: u64,
    waiting: Vec<Batch<I, O>>,
    tally: Tally,
    finding: Option<Finding<I, O>>,
}

pub(super) struct Sweep<'a, I, O> {
    run: &'a Run<'a, I, O>,
    problem: &'a Problem<I, O>,
    plan: &'a Plan<'a, I, O>,
    schedule: &'a Schedule,
    candidates: &'a [usize],
    budget: Budget,
    /// The earliest known finding. Cases before it still run, since one of them may fail too.
    stop_at: AtomicU64,
    stall_forgiven: AtomicBool,
}

impl<'a, I: Input, O: Output> Sweep<'a, I, O> {
    pub(super) fn new(
        run: &'a Run<'a, I, O>,
        problem: &'a Problem<I, O>,
        plan: &'a Plan<'a, I, O>,
        schedule: &'a Schedule,
        candidates: &'a [usize],
        budget: Budget,
    ) -> Self {
        Sweep {
            run,
            problem,
            plan,
            schedule,
            candidates,
            budget,
            stop_at: AtomicU64::new(plan.len()),
            stall_forgiven: AtomicBool::new(false),
        }
    }

    /// Runs from case `first`, adding to `tally` all that comes before the first finding.
    pub(super) fn run(
        &self,
        jobs: usize,
        first: u64,
        tally: Tally,
    ) -> (Tally, Option<Finding<I, O>>) {
        let ledger = Mutex::new(Ledger {
            claimed: first,
            counted: first,
            waiting: Vec::new(),
            tally,
            finding: None,
        });
        let workers = (self.plan.len() - first).min(jobs.max(1) as u64);
        on_threads(workers as usize, &|| self.work(&ledger));
        let ledger = ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
        (ledger.tally, ledger.finding)
    }

    fn work(&self, ledger: &Mutex<Ledger<I, O>>) {
        let mut wanted = 1;
        loop {
            let cases = self.claim(&mut lock(ledger), wanted);
            if cases.is_empty() {
                return;
            }
            let start = Instant::now();
            let batch = self.run_batch(cases);
            wanted = match start.elapsed() < BATCH_TIME {
                true => (wanted * 2).min(LARGEST_BATCH),
                false => (wanted / 2).max(1),
            };
            let mut ledger = lock(ledger);
            ledger.waiting.push(batch);
            ledger.count_ready_batches();
            self.run.watcher.has_checked(ledger.tally.checked);
        }
    }

    fn claim(&self, ledger: &mut Ledger<I, O>, wanted: u64) -> Range<u64> {
        let start = ledger.claimed;
        let tally = &ledger.tally;
        let hopeless = self.budget.time.is_none()
            && tally.rejected + tally.skipped > PATIENCE * (tally.checked + 2)
            && self.plan.stage(start).is_random();
        // Never more in flight than could be needed, so that exactly `cases` inputs run.
        let allowed = (self.budget.cases)
            .map_or(wanted, |cases| cases.saturating_sub(tally.checked + start - ledger.counted));
        if !hopeless && self.may_start(start) {
            ledger.claimed = (start + wanted.min(allowed)).min(self.plan.len());
        }
        start..ledger.claimed
    }

    fn may_start(&self, turn: u64) -> bool {
        turn < self.stop_at.load(Ordering::Relaxed)
            && !self.run.watcher.wants_to_stop()
            && (self.budget.time).is_none_or(|time| self.budget.elapsed() < time)
    }

    fn run_batch(&self, cases: Range<u64>) -> Batch<I, O> {
        let mut batch = Batch { cases: cases.clone(), tally: Tally::default(), finding: None };
        for turn in cases.take_while(|&turn| self.may_start(turn)) {
            let run = |index| (index, self.run_case(index, &mut batch.tally));
            if let (index, Some(failure)) =
                self.schedule.take(turn, |it| self.plan.class_of(it), run)
            {
                self.stop_at.fetch_min(turn, Ordering::Relaxed);
                batch.finding = Some(Finding { turn, index, failure });
                break;
            }
        }
        batch
    }

    fn run_case(&self, index: u64, tally: &mut Tally) -> Option<Result<Box<Failure<I, O>>, Error>> {
        let inputs = &*self.problem.inputs;
        let Some(sample) = self.plan.case(index) else {
            tally.rejected += 1;
            *tally.visited.entry(self.plan.stage_of(index)).or_default() += 1;
            return None;
        };
        let outcome = self.problem.judge_carefully(&sample, self.candidates);
        if matches!(outcome, Outcome::Rejected | Outcome::Skipped) {
            tally.largest_passed_over = tally.largest_passed_over.max(inputs.size(&sample));
        }
        match outcome {
            Outcome::Agreed(answer) => {
                tally.count_checked(inputs, &sample, self.run.counting);
                if self.run.counting == Counting::Statistics {
                    tally.statistics.count(inputs.size(&sample), answer.as_ref());
                }
            }
            Outcome::Rejected => tally.rejected += 1,
            // The inputs may have been narrowed since. If not, the search will come to one like it.
            Outcome::Failed(failure)
                if failure.solver == 0 && self.plan.is_saved(index) && !self.run.is_costly =>
            {
                tally.rejected += 1
            }
            Outcome::Failed(failure) if !self.forgives(&failure) => return Some(Ok(failure)),
            Outcome::Skipped | Outcome::Failed(_) => {
                tally.skipped += 1;
                return None;
            }
            Outcome::Broken(error) => return Some(Err(error)),
        }
        *tally.visited.entry(self.plan.stage_of(index)).or_default() += 1;
        None
    }

    /// One time-out that does not repeat is more likely a busy machine than a bug.
    fn forgives(&self, failure: &Failure<I, O>) -> bool {
        failure.fault.kind == FailureKind::Flaky
            && failure.fault.first_seen_as == FailureKind::Timeout
            && !self.stall_forgiven.swap(true, Ordering::Relaxed)
    }
}

impl<I, O> Ledger<I, O> {
    fn count_ready_batches(&mut self) {
        while self.finding.is_none()
            && let Some(at) = self.waiting.iter().position(|it| it.cases.start == self.counted)
        {
            let batch = self.waiting.swap_remove(at);
            self.counted = batch.cases.end;
            self.tally.add(batch.tally);
            self.finding = batch.finding;
        }
    }
}
