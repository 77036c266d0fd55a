//! What the user sees and can do while a search runs: a spinner, and Ctrl-C.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, LazyLock, Once};
use std::time::Duration;
use std::{env, process, thread};

use indicatif::{HumanCount, ProgressBar};

use super::Status;
use crate::Search;
use crate::program::process::kill_strays;

const REFRESH: Duration = Duration::from_millis(100);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// A search that ends early on Ctrl-C or a termination signal. A second signal ends the process.
pub(super) fn interruptible() -> Search {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler the signal still ends the process, only with no summary.
        let _ = ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                kill_strays();
                process::exit(Status::Interrupted as i32);
            }
        });
    });
    let mut search = Search::new();
    search.stop = Arc::clone(&INTERRUPTED);
    search
}

pub(super) fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Does `work`, showing how `search` is getting on if standard error is a terminal.
pub(super) fn watching<T>(label: &str, search: &Search, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() || env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty()) {
        return work();
    }
    let (working, done) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(move || {
            let spinner = ProgressBar::new_spinner();
            while done.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
                let cases = HumanCount(search.progress.cases.load(Ordering::Relaxed));
                let phase = if search.progress.shrinking.load(Ordering::Relaxed) {
                    ", shrinking"
                } else {
                    ""
                };
                spinner.set_message(format!(
                    "{label}: {cases} cases in {}s{phase}",
                    spinner.elapsed().as_secs()
                ));
                spinner.tick();
            }
            spinner.finish_and_clear();
        });
        let _until_done = working;
        work()
    })
}
