//! Reruns and time limits.

use std::time::Duration;

/// So many reruns tell a steady failure from one that comes and goes.
pub const RERUNS: usize = 8;
/// While a flaky failure is shrunk, a smaller input gets so many runs to fail in.
pub const FLAKY_TRIES: usize = 32;
/// Reruns stop early after this long, so that a slow solver's report is not held up.
pub const RERUN_TIME: Duration = Duration::from_millis(400);
/// A Rust function has hung after this long, which even an unoptimized build seldom needs.
pub const DEFAULT_LIMIT: Duration = Duration::from_secs(60);
/// Once it has hung, a smaller input need only hang for this long, so that the report comes soon.
pub const CONFIRMING_LIMIT: Duration = Duration::from_secs(10);
/// A reference is slow on purpose, and gets this many times the limit.
pub const REFERENCE_FACTOR: u32 = 10;
/// A function that has hung is given this long on each later try, since shrinking takes many.
pub const FUNCTION_PATIENCE: Duration = Duration::from_millis(100);
/// A program gets one part in this many of its limit, so that what is kept is still truly slow.
pub const IMPATIENCE: u32 = 8;
/// It gets no less than this, which covers the start of a runtime.
pub const PROGRAM_PATIENCE: Duration = Duration::from_millis(300);
/// Shrinking a crash costs a process for each gain, so it gets twice the usual time.
pub const REPEATED_SHRINK_TIME: Duration = Duration::from_secs(20);

/// Noise may double or treble a time. It does not make a run take this many times as long.
pub const STALL_RATIO: u32 = 16;
/// An input to dirty a scratch value with is drawn this often, since a rule may refuse most.
pub const DIRTYING_TRIES: u64 = 64;
