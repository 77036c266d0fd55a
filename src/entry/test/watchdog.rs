//! Ends the process when a solver has run for too long, or nobody is waiting for a verdict.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{process, thread};

use super::journal::Entry;
use crate::support::threads::lock;

/// Time is counted in naps, so a machine that was suspended has not made a solver hang.
const NAP: Duration = Duration::from_millis(10);
const HEARTBEAT: Duration = Duration::from_millis(500);

/// For each thread that runs solvers, the run that is under way.
static RUNS: Mutex<Vec<Arc<Run>>> = Mutex::new(Vec::new());

/// Only its own thread writes to it.
#[derive(Default)]
struct Run {
    /// It rises at each start and each end, so it is odd while a solver runs.
    serial: AtomicU64,
    solver: AtomicUsize,
    limit_in_nanos: AtomicU64,
}

impl Run {
    fn advance(&self) {
        self.serial.store(self.serial.load(Ordering::Relaxed) + 1, Ordering::Release);
    }
}

thread_local! {
    static RUN: Arc<Run> = {
        let run = Arc::default();
        lock(&RUNS).push(Arc::clone(&run));
        run
    };
}

pub(super) fn run_starts(solver: usize, limit: Duration) {
    RUN.with(|run| {
        run.solver.store(solver, Ordering::Relaxed);
        run.limit_in_nanos
            .store(limit.as_nanos().try_into().unwrap_or(u64::MAX), Ordering::Relaxed);
        run.advance();
    });
}

pub(super) fn run_ends() {
    RUN.with(|run| run.advance());
}

pub(super) fn start() {
    // It has a thread of its own, since a solver may hang while it holds standard error.
    thread::spawn(|| {
        while Entry::is_heard() {
            thread::sleep(HEARTBEAT);
        }
        process::exit(1)
    });
    thread::spawn(|| {
        let mut seen: Vec<(u64, Duration)> = Vec::new();
        loop {
            thread::sleep(NAP);
            let runs = lock(&RUNS);
            seen.resize(runs.len(), Default::default());
            for (run, (last, age)) in runs.iter().zip(&mut seen) {
                let solver = run.solver.load(Ordering::Acquire);
                let limit = Duration::from_nanos(run.limit_in_nanos.load(Ordering::Acquire));
                let serial = run.serial.load(Ordering::Acquire);
                *age = if std::mem::replace(last, serial) == serial {
                    *age + NAP
                } else {
                    Duration::ZERO
                };
                if serial % 2 == 1 && !age.is_zero() && *age >= limit {
                    Entry::Hung { solver, detail: format!("still running after {limit:?}") }
                        .send_at_once();
                    process::exit(1);
                }
            }
        }
    });
}
