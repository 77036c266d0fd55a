//! Ends the process when a solver has run for too long.

use std::process;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use super::journal::Entry;
use crate::engine::solver::Mode;
use crate::engine::threads::lock;

/// Time is counted in naps, so a machine that was suspended has not made a solver hang.
const NAP: Duration = Duration::from_millis(10);

/// For each thread that runs solvers, a number for the run that is under way.
static RUNS: Mutex<Vec<Arc<AtomicU64>>> = Mutex::new(Vec::new());

/// A run's number holds a serial number, then its solver, whether it is quick, and whether it is on.
const IS_ON: u64 = 1;
const IS_QUICK: u64 = 2;
const SOLVER_SHIFT: u32 = 2;
const SERIAL_SHIFT: u32 = 18;

thread_local! {
    static RUN: Arc<AtomicU64> = {
        let run = Arc::default();
        lock(&RUNS).push(Arc::clone(&run));
        run
    };
}

pub(super) fn run_starts(solver: usize, mode: Mode) {
    RUN.with(|run| {
        let serial = (run.load(Ordering::Relaxed) >> SERIAL_SHIFT) + 1;
        let is_quick = if mode == Mode::Quick { IS_QUICK } else { 0 };
        run.store(
            serial << SERIAL_SHIFT | (solver as u64) << SOLVER_SHIFT | is_quick | IS_ON,
            Ordering::Relaxed,
        );
    });
}

pub(super) fn run_ends() {
    RUN.with(|run| run.store(run.load(Ordering::Relaxed) & !IS_ON, Ordering::Relaxed));
}

/// `limit` takes a solver, and whether its run is a quick one.
pub(super) fn start(limit: impl Fn(usize, bool) -> Duration + Send + 'static) {
    thread::spawn(move || {
        let mut seen: Vec<(u64, Duration)> = Vec::new();
        loop {
            thread::sleep(NAP);
            let runs = lock(&RUNS);
            seen.resize(runs.len(), Default::default());
            for (run, (last, age)) in
                runs.iter().map(|run| run.load(Ordering::Relaxed)).zip(&mut seen)
            {
                *age =
                    if std::mem::replace(last, run) == run { *age + NAP } else { Duration::ZERO };
                let solver = ((run % (1 << SERIAL_SHIFT)) >> SOLVER_SHIFT) as usize;
                let limit = limit(solver, run & IS_QUICK != 0);
                if run & IS_ON != 0 && *age >= limit {
                    Entry::Hung { solver, detail: format!("still running after {limit:?}") }
                        .send_at_once();
                    process::exit(1);
                }
            }
        }
    });
}
