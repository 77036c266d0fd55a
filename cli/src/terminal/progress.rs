//! What the user sees and can do while a search runs: a spinner, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};
use std::{env, process, thread};

use indicatif::{HumanCount, ProgressBar};
use twincheck::__private::problem::DynProblem;
use twincheck::__private::report::{Counting, DynReport};
use twincheck::__private::search::{self, Options, Watcher};
use twincheck::Search;

use super::output;
use super::status::Status;
use crate::budget;
use crate::program::process::kill_strays;

const REFRESH: Duration = Duration::from_millis(100);

/// A signal this soon after the first is the same one again: `timeout` sends it to the process, and
/// then to its group.
const ECHO_TIME: Duration = Duration::from_millis(200);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes Ctrl-C or a termination signal raise the flag that this gives. A second ends the process.
pub(crate) fn catch_interrupts() -> Arc<AtomicBool> {
    let mut first = None;
    // Without a handler the signal still ends the process, only with no summary.
    let _ = ctrlc::set_handler(move || {
        INTERRUPTED.store(true, Ordering::Relaxed);
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO_TIME {
            kill_strays();
            process::exit(Status::Interrupted as i32);
        }
    });
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGQUIT, Arc::clone(&INTERRUPTED));
    Arc::clone(&INTERRUPTED)
}

pub(crate) fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// How far one search has got.
#[derive(Default)]
pub(crate) struct Progress {
    cases: AtomicU64,
    is_shrinking: AtomicBool,
}

impl Watcher for Progress {
    fn has_checked(&self, cases: u64) {
        self.cases.store(cases, Ordering::Relaxed);
    }

    fn starts_shrinking(&self) {
        self.is_shrinking.store(true, Ordering::Relaxed);
        budget::set_deadline(None);
    }

    fn wants_to_stop(&self) -> bool {
        was_interrupted()
    }
}

impl Progress {
    /// Runs a search, showing how it is getting on if standard error is a terminal.
    pub(crate) fn watch(
        &self,
        label: &str,
        settings: &Search,
        problem: &DynProblem,
        options: Options<'_>,
    ) -> DynReport {
        let options = Options { watcher: self, counting: Counting::DistinctInputs, ..options };
        self.show(label, || search::run(settings, problem, options))
    }

    /// Likewise for any work.
    pub(crate) fn show<T>(&self, label: &str, work: impl FnOnce() -> T) -> T {
        let is_shown = io::stderr().is_terminal()
            && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        self.is_shrinking.store(false, Ordering::Relaxed);
        self.has_checked(0);
        let (working, done) = mpsc::channel::<()>();
        thread::scope(|scope| {
            if is_shown {
                scope.spawn(move || self.spin(label, &done));
            }
            let _until_done = working;
            work()
        })
    }

    fn spin(&self, label: &str, done: &mpsc::Receiver<()>) {
        let (spinner, label) =
            (ProgressBar::new_spinner(), output::escaped(label).replace('\n', "\\n"));
        while done.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
            let cases = HumanCount(self.cases.load(Ordering::Relaxed));
            let phase = if self.is_shrinking.load(Ordering::Relaxed) { ", shrinking" } else { "" };
            let count = if cases.0 == 0 { String::new() } else { format!("{cases} cases in ") };
            spinner.set_message(format!("{label}: {count}{}s{phase}", spinner.elapsed().as_secs()));
            spinner.tick();
        }
        spinner.finish_and_clear();
    }
}
