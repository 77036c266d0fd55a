//! What the user sees and can do while a search runs: a spinner, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{env, process, thread};

use indicatif::{HumanCount, ProgressBar};

use super::{Status, output};
use crate::engine::Output;
use crate::engine::report::Counting;
use crate::engine::search::{Run, Watcher};
use crate::program::process::kill_strays;
use crate::{Input, Problem, Report, Search};

const REFRESH: Duration = Duration::from_millis(100);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Makes Ctrl-C or a termination signal raise the flag that this gives. A second ends the process.
pub(super) fn catch_interrupts() -> Arc<AtomicBool> {
    // Without a handler the signal still ends the process, only with no summary.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            kill_strays();
            process::exit(Status::Interrupted as i32);
        }
    });
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGQUIT, Arc::clone(&INTERRUPTED));
    Arc::clone(&INTERRUPTED)
}

pub(super) fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// How far one search has got.
#[derive(Default)]
pub(super) struct Progress {
    cases: AtomicU64,
    is_shrinking: AtomicBool,
    is_abandoned: AtomicBool,
}

impl Watcher for Progress {
    fn has_checked(&self, cases: u64) {
        self.cases.store(cases, Ordering::Relaxed);
    }

    fn starts_shrinking(&self) {
        self.is_shrinking.store(true, Ordering::Relaxed);
    }

    fn wants_to_stop(&self) -> bool {
        was_interrupted() || self.is_abandoned.load(Ordering::Relaxed)
    }
}

impl Progress {
    pub(super) fn is_shrinking(&self) -> bool {
        self.is_shrinking.load(Ordering::Relaxed)
    }

    /// Ends the search, for a reason that the caller will report.
    pub(super) fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }

    /// Runs `search`, showing how it is getting on if standard error is a terminal.
    pub(super) fn watch<I: Input, O: Output>(
        &self,
        label: &str,
        search: &Search,
        problem: &Problem<I, O>,
        run: Run<'_, I, O>,
    ) -> Report<I, O> {
        let run = Run { watcher: self, counting: Counting::DistinctInputs, ..run };
        self.show(label, || search.run_with(problem, run))
    }

    /// Likewise for any work.
    pub(super) fn show<T>(&self, label: &str, work: impl FnOnce() -> T) -> T {
        let is_shown =
            io::stderr().is_terminal() && env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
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
            let phase = if self.is_shrinking() { ", shrinking" } else { "" };
            spinner.set_message(format!(
                "{label}: {cases} cases in {}s{phase}",
                spinner.elapsed().as_secs()
            ));
            spinner.tick();
        }
        spinner.finish_and_clear();
    }
}
