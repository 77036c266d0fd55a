//! Catches panics without printing them.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, Once};

use super::threads::lock;

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

static PRINTS_ALL: AtomicBool = AtomicBool::new(false);

/// The latest panics on threads that do not catch them, each at its number modulo the length. A solver's own
/// thread is one of those, and what the solver passes on seldom says more than "a thread panicked".
static UNCAUGHT: Mutex<[String; 64]> = Mutex::new([const { String::new() }; 64]);
static UNCAUGHT_COUNT: AtomicUsize = AtomicUsize::new(0);

/// For a process that is expected to die. A panic that cannot unwind, such as that of a failed check on unsafe
/// code, is never caught, and its message would be lost.
pub fn print_caught_panics() {
    PRINTS_ALL.store(true, Ordering::Relaxed);
}

/// Catches a panic before the panic hook sees it: the default hook would print thousands of
/// messages while shrinking, and libFuzzer's would abort. Other panics reach the hook as before.
#[inline(always)]
pub fn catch_quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let (was_catching, known) = (start_catching(), UNCAUGHT_COUNT.load(Ordering::Relaxed));
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    stop_catching(was_catching);
    result.map_err(|payload| message(&*payload, known))
}

/// Says whether panics were being caught already.
#[inline]
fn start_catching() -> bool {
    static WRAP_HOOK: Once = Once::new();
    WRAP_HOOK.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| match CATCHING.get() {
            true => {
                if PRINTS_ALL.load(Ordering::Relaxed) {
                    eprintln!("{info}");
                }
                LAST_PANIC.set(Some(info.to_string()));
            }
            false => {
                note_uncaught(info.to_string());
                hook(info)
            }
        }));
    });
    CATCHING.replace(true)
}

#[inline]
fn stop_catching(was_catching: bool) {
    CATCHING.set(was_catching);
}

fn note_uncaught(message: String) {
    let mut latest = lock(&UNCAUGHT);
    let at = UNCAUGHT_COUNT.fetch_add(1, Ordering::Relaxed) % latest.len();
    latest[at] = message;
}

/// The hook has seen where the panic was, which its payload does not say; but it does not see one that is resumed.
/// So many uncaught panics were `known` before this run.
#[cold]
fn message(payload: &(dyn Any + Send), known: usize) -> String {
    let latest = lock(&UNCAUGHT);
    let other =
        (UNCAUGHT_COUNT.load(Ordering::Relaxed) > known).then(|| &latest[known % latest.len()]);
    match (other, LAST_PANIC.take()) {
        (Some(other), Some(own)) => format!("{own}\nafter another thread {other}"),
        (Some(other), None) => other.clone(),
        (None, Some(own)) => own,
        (None, None) => {
            let text = payload
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(payload.downcast_ref::<&str>().copied());
            format!("panicked: {}", text.unwrap_or("with no message"))
        }
    }
}
