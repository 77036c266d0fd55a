//! How long a program may take.

use std::time::Duration;

/// The default limit for one run on a small input, which any runtime can start within.
pub(crate) const LEAST_TIMEOUT: Duration = Duration::from_secs(5);
/// It rises by this for each byte of input, so that a script can read a large one.
pub(crate) const TIME_PER_BYTE: Duration = Duration::from_micros(5);
/// It stops rising at this many bytes, so that a hang is still reported within a minute.
pub(crate) const MOST_BYTES_TIMED: usize = 10_000_000;
/// A plain compiled solution may be this much slower than a built-in reference, with room to spare.
pub(crate) const COMPILED_SLOWDOWN: u32 = 500;
/// A plain script may be this much slower.
pub(crate) const SCRIPT_SLOWDOWN: u32 = 2500;
/// Most judges set this limit, so a run that takes longer gets a warning.
pub(crate) const USUAL_LIMIT: Duration = Duration::from_secs(2);

/// Checkers, validators and generators get this long, since their speed is not being judged.
pub(crate) const HELPER_TIMEOUT: Duration = Duration::from_secs(30);

/// However busy the machine, a run ends after this many times its limit, so that a search ends too.
pub(crate) const MOST_STRETCH: u32 = 4;

/// A generator gets only this long on edited numbers, which may lead it into an endless loop.
pub(crate) const REPLAY_TIME: Duration = Duration::from_secs(2);

/// A generator ignores its seed if its output changes less than once in this many runs, as one
/// seeded by the clock does.
pub(crate) const RUNS_PER_CHANGE: usize = 10;
