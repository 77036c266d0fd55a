//! Threads with the stack that a recursive solver would have on a judge.
//!
//! Work comes as a trait object, so that starting a thread is not compiled again for each input type.

use std::panic;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Builder};

const STACK: usize = 256 << 20;

pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// Nothing that is kept under a lock is left half changed by a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on a new thread, or where none can be had, on this one.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let (work, result) = (Mutex::new(Some(work)), Mutex::new(None));
    on_new_thread(&|| *lock(&result) = lock(&work).take().map(|work| work()));
    lock(&result).take().expect("it has run")
}

fn on_new_thread(work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| match Builder::new().stack_size(STACK).spawn_scoped(scope, work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic)),
        Err(_) => work(),
    })
}

/// Runs `work` on up to `count` threads at once, of which this is one.
pub fn on_threads(count: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        let spawn = |_| Builder::new().stack_size(STACK).spawn_scoped(scope, work).ok();
        (1..count).map_while(spawn).for_each(drop);
        work();
    })
}
