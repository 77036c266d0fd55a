//! Small tools that know nothing of solvers or inputs.

pub mod excerpt;
pub mod folding;
pub mod kinds;
mod panics;
pub mod printed;
pub mod threads;

use std::cmp::Ordering;
use std::time::Duration;

pub use self::panics::{catch_quietly, print_caught_panics};

/// An error from a part that a problem was given: a generator, a solver, a rule or a comparison.
pub type Cause = Box<dyn std::error::Error + Send + Sync>;

/// FNV-1a. Unlike the standard hasher it is the same on every platform and toolchain, which file
/// names rely on.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    bytes.iter().fold(OFFSET_BASIS, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

/// A stable sort that is compiled once. Each copy of a sort has hundreds of branches, and a fuzzer
/// scans the counters of all of them after every run.
pub fn sort_places(places: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    places.sort_by(|&a, &b| compare(a, b));
}

/// `2s`, `500ms`, `1m 30s`, or a bare number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let duration = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).map_err(|error| error.to_string()),
        Err(_) => humantime::parse_duration(text).map_err(|error| error.to_string()),
    }?;
    Some(duration)
        .filter(|time| !time.is_zero() && *time <= YEAR)
        .ok_or_else(|| "expected a time above zero, and under a year".to_owned())
}
