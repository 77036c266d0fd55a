//! The process in which solvers run.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use super::journal::{Entry, number_of, party_of};
use super::place::Place;
use super::settings::{Verdict, number_in, search};
use super::watchdog;
use crate::choice::Trace;
use crate::judge::{Care, Judge, Known, Monitor};
use crate::problem::{DynProblem, FailureKind, Fault, Party};
use crate::search::{Options, Repeat};
use crate::support::print_caught_panics;
use crate::support::threads::{lock, on_large_stack};
use crate::tuning::judge::REPEATED_SHRINK_TIME;

/// It holds the name of the test that a child is started for.
pub(super) const CHILD: &str = "TWINCHECK_CHILD";

/// Searches at full speed, unless the parent hands over something to repeat.
pub(super) fn serve(problem: &DynProblem, place: &Place) {
    let (mut options, mut hung, mut past) = (Options::default(), None, VecDeque::new());
    for entry in io::stdin().lock().lines().map_while(|line| Entry::parse(&line.ok()?)) {
        match entry {
            Entry::UnderWay(repeat) => options.repeat = Some(repeat),
            Entry::Blamed(solver) => options.excused.push(party_of(solver)),
            Entry::Hung { solver, .. } => hung = Some(party_of(solver)),
            entry => past.push_back(entry),
        }
    }
    if !options.excused.is_empty() && options.excused.len() == problem.candidates.len() {
        return Entry::Verdict { has_passed: true, text: String::new() }.send();
    }
    let from_variable =
        number_in("PROPTEST_TIMEOUT").filter(|&limit| limit > 0).map(Duration::from_millis);
    let problem = &DynProblem { timeout: from_variable.or(problem.timeout), ..problem.clone() };
    watchdog::start();
    if options.repeat.is_some() {
        print_caught_panics();
    }

    let repeated = Repeated { memory: Mutex::new(Memory { past, ..Memory::default() }), hung };
    let monitor: &dyn Monitor = if options.repeat.is_some() { &repeated } else { &Watched };
    let (report, Verdict { has_passed, text }) =
        search(problem, place, Options { monitor: Some(monitor), ..options });
    report.counterexamples.iter().for_each(|found| Entry::Blamed(number_of(found.party)).send());
    Entry::Verdict { has_passed, text }.send();

    // The solver runs once more, so that the parent can show what it prints for this input alone.
    let mut failures = report.counterexamples.iter().chain(&report.reference_failure);
    if let Some(found) = failures.find(|found| !found.fault.is_fatal) {
        Entry::Starts { solver: number_of(found.party), digest: 0 }.send();
        on_large_stack(|| {
            Judge::monitored(problem, Some(monitor)).answer(found.party, &found.input, Care::Full)
        });
        Entry::Ends.send();
    }
}

struct Watched;

impl Monitor for Watched {
    fn starts(&self, party: Party, limit: Duration) {
        watchdog::run_starts(number_of(party), limit);
    }

    fn ends(&self) {
        watchdog::run_ends();
    }

    fn may_run(&self, cases: Range<u64>) {
        Entry::UnderWay(Repeat::Cases(cases)).send();
    }
}

/// Tells the search what the last child found, and writes the journal anew as it goes.
struct Repeated {
    memory: Mutex<Memory>,
    hung: Option<Party>,
}

#[derive(Default)]
struct Memory {
    past: VecDeque<Entry>,
    /// The digest of the input that is being judged.
    digest: Option<u64>,
    deadline: u64,
}

fn milliseconds_from_now(time: Duration) -> u64 {
    (SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + time).as_millis() as u64
}

impl Repeated {
    fn memory(&self) -> MutexGuard<'_, Memory> {
        lock(&self.memory)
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
                Some(Known::Fatal(party_of(solver), Fault { printed, ..Fault::new(kind, detail) }))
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

    fn starts(&self, party: Party, limit: Duration) {
        if let Some(digest) = self.memory().digest {
            Entry::Starts { solver: number_of(party), digest }.send();
        }
        Watched.starts(party, limit);
    }

    fn ends(&self) {
        Watched.ends();
        if self.memory().digest.is_some() {
            Entry::Ends.send();
        }
    }

    fn takes_up(&self, case: u64, variation: &dyn Fn() -> Option<Trace>) {
        let choices = variation().unwrap_or_default().iter().map(|choice| choice.value).collect();
        Entry::UnderWay(Repeat::Case(case, choices)).send();
    }

    fn hung(&self) -> Option<Party> {
        self.hung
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
            _ => milliseconds_from_now(REPEATED_SHRINK_TIME),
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
