//! The inputs and the times of `benches!`.

use std::time::Duration;

/// Solvers cycle through this many inputs, so that the branch predictor cannot learn them.
pub const MOST_INPUTS: usize = 256;
/// Inputs that are this heavy in all are enough, since it could not learn so much anyway.
pub const ENOUGH_WEIGHT: usize = 1 << 19;
/// There are at least this many, so that a solver cannot remember its one answer.
pub const LEAST_INPUTS: usize = 2;
/// The reference is slow, so it checks inputs only until it has spent this long on one size.
pub const REFERENCE_TIME: Duration = Duration::from_millis(500);

/// The search for a solver's slowest input takes this long, which adds little to criterion's own
/// time.
pub const TIME_FOR_EACH: Duration = Duration::from_secs(1);
/// A quick solver is called until this much time has passed, so that the clock's own cost fades.
pub const LEAST_TIMED: Duration = Duration::from_micros(50);
/// A shorter time than this may be mostly cold caches or an interrupt.
pub const NOISY: Duration = Duration::from_millis(1);
/// Such a time is taken again this often.
pub const REPEATS: usize = 2;
