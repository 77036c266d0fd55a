//! Starts children until one lives to give a verdict.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{ExitStatus, Stdio};

use super::child::CHILD;
use super::journal::Entry;
use super::launcher::Launcher;
use super::settings::Verdict;
use crate::search::Repeat;
use crate::support::excerpt::{cut_text, wants_colour};

/// Of what one run prints, this many bytes from the end are kept.
const PRINTS_KEPT: usize = 1 << 14;
/// A search that takes more children than this is not getting anywhere.
const MOST_CHILDREN: usize = 10_000;

/// What was heard from one child.
#[derive(Default)]
struct ChildRun {
    has_greeted: bool,
    is_gone: bool,
    under_way: Option<Repeat>,
    /// What has come of that so far.
    journal: Vec<Entry>,
    blamed: Vec<Entry>,
    /// The solver that was running at the end, and the digest of its input.
    running: Option<(usize, u64)>,
    hang: Option<(usize, String)>,
    /// What was printed since the last run of a solver began.
    printed: VecDeque<u8>,
    verdict: Option<Verdict>,
    status: Option<ExitStatus>,
}

/// `None` if the test cannot be started again here, as under an emulator or another harness.
pub(super) fn supervise(test: &str) -> Option<Verdict> {
    let greeted = |launcher: &Launcher, orders: &[Entry]| {
        ChildRun::start((launcher, test), orders).ok().filter(|child| child.has_greeted)
    };
    let (mut first, launcher) =
        Launcher::all().find_map(|launcher| Some((greeted(&launcher, &[])?, launcher)))?;
    let (mut blamed, mut failures) = (Vec::new(), String::new());
    loop {
        if let Some(verdict) = first.verdict.take() {
            let verdict = first.unless_it_died(verdict);
            if blamed.is_empty() {
                return Some(verdict);
            }
            failures += &verdict.text;
            break;
        }
        // The other solvers are then searched without this one.
        let known = blamed.len();
        failures += &(isolate((&launcher, test), &first, &mut blamed) + "\n");
        let Some(next) = (blamed.len() > known).then(|| greeted(&launcher, &blamed)).flatten()
        else {
            break;
        };
        first = next;
    }
    Some(Verdict { has_passed: false, text: failures })
}

/// Finds the case that ended the `first` child, has it shrunk, and gives the report.
fn isolate(test: (&Launcher, &str), first: &ChildRun, blamed: &mut Vec<Entry>) -> String {
    let suspects =
        if let Some(Repeat::Cases(cases)) = &first.under_way { cases.clone() } else { 0..1 };
    let (mut repeat, mut journal, mut hung) =
        (Repeat::Cases(suspects.clone()), Vec::new(), first.hang.clone());
    for _ in 0..MOST_CHILDREN {
        let mut orders = [&blamed[..], &[Entry::UnderWay(repeat.clone())], &journal].concat();
        orders.extend(hung.clone().map(|(solver, detail)| Entry::Hung { solver, detail }));
        let mut run = match ChildRun::start(test, &orders) {
            Ok(run) => run,
            Err(error) => {
                return format!("{}\nIt cannot be started again: {error}", first.failure_message());
            }
        };
        match (run.verdict.take(), run.under_way.take(), run.running) {
            (Some(verdict), ..) if !verdict.has_passed => {
                blamed.append(&mut run.blamed);
                return verdict.text;
            }
            (Some(_), ..) => match repeat {
                // It was only slow.
                Repeat::Case(case, _) => {
                    (repeat, journal) = (Repeat::Cases(case + 1..suspects.end), Vec::new())
                }
                Repeat::Cases(_) => return first.unrepeated(),
            },
            // The examples run before any case.
            (None, None, _) if run.hang.is_some() => {
                return format!("on an example, the reference was {}", run.failure_message());
            }
            (None, Some(case), None) if run.hang.is_some() => {
                (repeat, journal) = (case, run.journal)
            }
            (None, Some(case), Some((solver, digest))) => {
                let (is_hang, detail, printed) = (run.hang.is_some(), run.cause(), run.prints());
                (repeat, journal, hung) = (case, run.journal, run.hang.or(hung));
                journal.push(Entry::Fatal { solver, digest, is_hang, detail, printed });
            }
            (None, ..) => return format!("outside any solver's run, {}", run.failure_message()),
        }
    }
    first.failure_message()
}

impl ChildRun {
    fn start((launcher, test): (&Launcher, &str), past: &[Entry]) -> io::Result<ChildRun> {
        let (heard, mut said) = io::pipe()?;
        let mut child = launcher
            .command()?
            .args([test, "--exact", "--include-ignored", "--nocapture", "--test-threads=1"])
            .env(CHILD, test)
            .envs(wants_colour().then_some(("CLICOLOR_FORCE", "1")))
            .stdin(Stdio::piped())
            .stdout(said.try_clone()?)
            .stderr(said.try_clone()?)
            .spawn()?;
        let (mut run, mut heard) = (ChildRun::default(), BufReader::new(heard));
        let lines: String = past.iter().map(|entry| format!("{entry}\n")).collect();
        let status = std::thread::scope(|scope| {
            let waiter = scope.spawn(move || {
                // The pipe is then closed, so a solver that reads it gets nothing, and does not wait.
                let _ = child.stdin.take().map(|mut pipe| pipe.write_all(lines.as_bytes()));
                let status = child.wait();
                // A process that a solver has left behind may hold the other pipe open for ever.
                let _ = said.write_all(format!("\n{}\n", Entry::Gone).as_bytes());
                status
            });
            while !run.is_gone && run.listen(&mut heard).is_ok_and(|bytes| bytes > 0) {}
            waiter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        });
        Ok(ChildRun { status: Some(status?), ..run })
    }

    /// Takes in one line, or as much of a print as is worth keeping.
    fn listen(&mut self, heard: &mut impl BufRead) -> io::Result<usize> {
        let mut line = Vec::new();
        heard.take(PRINTS_KEPT as u64).read_until(b'\n', &mut line)?;
        if Entry::is_in(&line) && !line.ends_with(b"\n") {
            heard.read_until(b'\n', &mut line)?;
        }
        match Entry::is_in(&line).then(|| Entry::parse(&String::from_utf8_lossy(&line))).flatten() {
            Some(entry) => self.hear(entry),
            None => {
                self.printed.extend(&line);
                self.printed.drain(..self.printed.len().saturating_sub(PRINTS_KEPT));
            }
        }
        Ok(line.len())
    }

    fn hear(&mut self, entry: Entry) {
        self.is_gone |= entry == Entry::Gone;
        // A solver that has hung may yet return, in the moment before the process ends.
        if self.is_gone || self.hang.is_some() || entry == Entry::Alive {
            // The entry started with a line end of its own.
            self.printed.pop_back();
            return;
        }
        let printed = if self.verdict.is_some() { self.prints() } else { String::new() };
        match (entry, &mut self.verdict) {
            (Entry::Hello, _) => self.has_greeted = true,
            (Entry::Hung { solver, detail }, _) => return self.hang = Some((solver, detail)),
            (Entry::Starts { solver, digest }, _) => self.running = Some((solver, digest)),
            (Entry::Ends, Some(verdict)) if !printed.is_empty() => {
                verdict.text += &format!("\nit printed:\n{}\n", cut_text(&printed));
            }
            (Entry::Ends, _) => self.running = None,
            (Entry::Verdict { has_passed, text }, _) => {
                self.verdict = Some(Verdict { has_passed, text })
            }
            (Entry::UnderWay(repeat), _) => {
                (self.under_way, self.journal) = (Some(repeat), Vec::new())
            }
            (entry @ Entry::Blamed(_), _) => self.blamed.push(entry),
            (entry, _) => self.journal.push(entry),
        }
        self.printed.clear();
    }

    fn prints(&self) -> String {
        String::from_utf8_lossy(&Vec::from(self.printed.clone())).trim().to_owned()
    }

    fn cause(&self) -> String {
        let status = self.status.map(|status| format!("the process ended with {status}"));
        self.hang.as_ref().map(|hang| hang.1.clone()).or(status).unwrap_or_default()
    }

    fn failure_message(&self) -> String {
        format!("{}\n{}", self.cause(), cut_text(&self.prints()))
    }

    /// For a first child that died of something that no later one met.
    fn unrepeated(&self) -> String {
        match &self.hang {
            Some((_, detail)) => format!(
                "flaky: a solver was {detail} on several threads, and passed every input on one. Look for a deadlock between calls that run at once; on a very busy machine, raise the timeout"
            ),
            None => format!(
                "flaky: on one thread every input passed, but on several {}",
                self.failure_message()
            ),
        }
    }

    /// A sanitizer, an exit handler or a thread that a solver left behind may have the last word.
    fn unless_it_died(&self, verdict: Verdict) -> Verdict {
        if !verdict.has_passed || self.status.is_some_and(|status| status.success()) {
            return verdict;
        }
        Verdict {
            has_passed: false,
            text: format!("every input passed, but then {}", self.failure_message()),
        }
    }
}
