//! Catches panics without printing them.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

static PRINTS_ALL: AtomicBool = AtomicBool::new(false);

/// For a process that is expected to die. A panic that cannot unwind, such as that of a failed check on unsafe
/// code, is never caught, and its message would be lost.
pub fn print_caught_panics() {
    PRINTS_ALL.store(true, Ordering::Relaxed);
}

/// Catches a panic before the panic hook sees it: the default hook would print thousands of
/// messages while shrinking, and libFuzzer's would abort. Other panics reach the hook as before.
#[inline(always)]
pub fn catch_quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let was_catching = start_catching();
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    stop_catching(was_catching);
    result.map_err(|_| last_message())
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
            false => hook(info),
        }));
    });
    CATCHING.replace(true)
}

#[inline]
fn stop_catching(was_catching: bool) {
    CATCHING.set(was_catching);
}

/// The hook has seen where the panic was, which its payload does not say.
fn last_message() -> String {
    LAST_PANIC.take().unwrap_or_else(|| "panicked".to_owned())
}
