//! Small tools that know nothing of solvers or inputs.

pub mod excerpt;
mod panics;
pub mod printed;
pub mod threads;

use std::cmp::Ordering;

pub use self::panics::catch_quietly;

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
