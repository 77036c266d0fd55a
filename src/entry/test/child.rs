//! The process in which solvers run.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};
use std::{env, process, thread};

use super::journal::Entry;
use super::{Verdict, number_in, search, watchdog};
use crate::engine::Output;
use crate::engine::monitor::{Known, Monitor};
use crate::engine::solver::{Fault, Mode};
use crate::engine::threads::{lock, on_large_stack};
use crate::{FailureKind, Input, Problem, Search};

const ORDERS: &str = "TWINCHECK_CHILD";
const DEFAULT_LIMIT: Duration = Duration::from_secs(60);
/// A reference is slow on purpose, and gets this many times the limit.
const REFERENCE_FACTOR: u32 = 10;
/// Once a solver has hung, this long a run is taken for another hang. The input that is reported
/// gets the whole limit, or in place of the default, `CONFIRMING_LIMIT`.
const PATIENCE: Duration = Duration::from_millis(100);
const CONFIRMING_LIMIT: Duration = Duration::from_secs(10);
const SHRINK_TIME: Duration = Duration::from_secs(20);

/// What the parent wants of a child.
#[derive(Clone, Copy)]
pub(super) enum Orders {
    /// Search at full speed.
    Search,
    /// Search on one thread, keeping a journal. With the solver that has hung, if one has.
    Repeat(Option<usize>),
}

impl Orders {
    /// The variable that gives a child these orders.
    pub(super) fn variable(self, test: &str) -> (&'static str, String) {
        let orders = match self {
            Orders::Search => "search".to_owned(),
            Orders::Repeat(hung) => hung.map_or("repeat".to_owned(), |solver| solver.to_string()),
        };
        (ORDERS, format!("{orders} {test}"))
    }

    /// `None` unless this process is a child that was started for `test`.
    pub(super) fn for_test(test: &str) -> Option<Orders> {
        Some(match env::var(ORDERS).ok()?.strip_suffix(test)?.strip_suffix(' ')? {
            "search" => Orders::Search,
            hung => Orders::Repeat(hung.parse().ok()),
        })
    }
}

pub(super) fn serve<I: Input, O: Output>(problem: &Problem<I, O>, root: &Path, orders: &Orders) {
    let past = io::stdin().lock().lines().map_while(|line| Entry::parse(&line.ok()?)).collect();
    // The parent holds the pipe open, so its end means that nobody is waiting for a verdict.
    thread::spawn(|| {
        let _ = io::stdin().read_line(&mut String::new());
        process::exit(1)
    });
    let from_variable =
        number_in("PROPTEST_TIMEOUT").filter(|&it| it > 0).map(Duration::from_millis);
    let (chosen, orders) = (from_variable.or(problem.timeout), *orders);
    watchdog::start(move |solver, is_quick| limit(orders, chosen, solver, is_quick));

    let (monitor, settings): (Arc<dyn Monitor>, _) = match orders {
        Orders::Search => (Arc::new(Watched), Search::new()),
        Orders::Repeat(_) => (
            Arc::new(Repeated(Mutex::new(Memory { past, ..Memory::default() }))),
            Search::new().jobs(1),
        ),
    };
    let _ = problem.monitor.set(monitor);
    let report = search(problem, root, settings);
    let Verdict { has_passed, text } = Verdict::of(&report);
    Entry::Verdict { has_passed, text }.send();

    // Once more, so that the parent can show what the solver prints for this input alone.
    if let Some(found) = report
        .counterexamples()
        .iter()
        .chain(&report.reference_failure)
        .find(|it| !it.fault.is_fatal)
    {
        let solver = problem.find(found.solver()).unwrap_or(0);
        Entry::Starts { solver, digest: 0 }.send();
        let _ = on_large_stack(|| problem.run_solver(solver, found.input(), Mode::Exact));
        Entry::Ends.send();
    }
}

fn limit(orders: Orders, chosen: Option<Duration>, solver: usize, is_quick: bool) -> Duration {
    let whole = |default| {
        chosen.unwrap_or(default).saturating_mul(if solver == 0 { REFERENCE_FACTOR } else { 1 })
    };
    match orders {
        Orders::Repeat(hung) if hung == Some(solver) && is_quick => {
            PATIENCE.min(whole(DEFAULT_LIMIT))
        }
        Orders::Repeat(hung) if hung == Some(solver) => whole(CONFIRMING_LIMIT),
        _ => whole(DEFAULT_LIMIT),
    }
}

struct Watched;

impl Monitor for Watched {
    fn starts(&self, solver: usize, mode: Mode) {
        watchdog::run_starts(solver, mode);
    }

    fn ends(&self) {
        watchdog::run_ends();
    }
}

/// Tells the search what the last child found, and writes the journal anew as it goes.
struct Repeated(Mutex<Memory>);

#[derive(Default)]
struct Memory {
    past: VecDeque<Entry>,
    /// Of the input that is being judged.
    digest: Option<u64>,
    deadline: u64,
}

fn milliseconds_from_now(time: Duration) -> u64 {
    (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + time).as_millis() as u64
}

impl Repeated {
    fn memory(&self) -> MutexGuard<'_, Memory> {
        lock(&self.0)
    }
}

impl Monitor for Repeated {
    fn recall(&self, digest: &dyn Fn() -> u64) -> Option<Known> {
        let memory = &mut *self.memory();
        let entry = memory.past.pop_front();
        let known = match entry.clone() {
            Some(Entry::Agreed) => Some(Known::Agreed),
            Some(Entry::Rejected) => Some(Known::Rejected),
            Some(Entry::Fatal { solver, digest: theirs, is_hang, detail, printed })
                if theirs == digest() =>
            {
                let kind = if is_hang { FailureKind::Timeout } else { FailureKind::Crash };
                Some(Known::Fatal(solver, Fault { printed, ..Fault::new(kind, detail) }))
            }
            Some(Entry::Failed) => None,
            // A flaky solver has led the search another way.
            _ => {
                memory.past.clear();
                None
            }
        };
        match entry.filter(|_| known.is_some()) {
            Some(entry) => entry.send(),
            None => memory.digest = Some(digest()),
        }
        known
    }

    fn starts(&self, solver: usize, mode: Mode) {
        self.memory().digest.into_iter().for_each(|digest| Entry::Starts { solver, digest }.send());
        Watched.starts(solver, mode);
    }

    fn ends(&self) {
        Watched.ends();
        self.memory().digest.into_iter().for_each(|_| Entry::Ends.send());
    }

    fn record(&self, known: Option<Known>) {
        self.memory().digest = None;
        match known {
            Some(Known::Agreed) => Entry::Agreed,
            Some(Known::Rejected) => Entry::Rejected,
            Some(Known::Fatal(..)) | None => Entry::Failed,
        }
        .send();
    }

    fn starts_shrinking(&self) {
        let memory = &mut *self.memory();
        memory.deadline = match memory.past.pop_front() {
            Some(Entry::Deadline(deadline)) => deadline,
            _ => milliseconds_from_now(SHRINK_TIME),
        };
        Entry::Deadline(memory.deadline).send();
    }

    fn is_repeated(&self) -> bool {
        true
    }

    fn is_out_of_time(&self) -> bool {
        let memory = &mut *self.memory();
        let is_out = memory.past.front().map_or_else(
            || milliseconds_from_now(Duration::ZERO) > memory.deadline,
            |next| *next == Entry::OutOfTime,
        );
        if is_out {
            memory.past.pop_front();
            Entry::OutOfTime.send();
        }
        is_out
    }
}
