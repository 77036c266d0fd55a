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

/// An input may be drawn this often, since a rule may turn most away.
pub const TRIES_PER_INPUT: u64 = 100;
/// After an input this heavy, no larger default size is tried, since nested lengths multiply.
pub const HEAVIEST_INPUT: usize = 1 << 19;
/// At a default size, a solver is left out if one call is forecast to take longer. criterion makes a dozen.
pub const LONGEST_CALL: Duration = Duration::from_secs(1);
/// The search for the slowest input takes a time, so a solver that is as fast as the reference is given this one.
pub const PAR: Duration = Duration::from_millis(1);
/// Shorter times than this are not compared.
pub const LEAST_COMPARED: Duration = Duration::from_nanos(100);

/// In a pair of times, the shorter is at least this long, so that the clock's own cost fades.
pub const LEAST_LAP: Duration = Duration::from_micros(100);
/// A speed-up is measured for this long, and over all its inputs at least so many times.
pub const CONTRACT_TIME: Duration = Duration::from_millis(300);
pub const LEAST_ROUNDS: usize = 3;
/// Unless it then beats what is expected by this factor, that is done again, up to so many times.
pub const CLOSE_CALL: f64 = 1.05;
pub const MOST_EXTENSIONS: usize = 4;
