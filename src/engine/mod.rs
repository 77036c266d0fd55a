//! The one pipeline: draw an input, judge the solvers on it, shrink a failure, report and store it.
//! Nothing here knows of grids, processes or terminals.

mod confirm;
#[cfg(any(feature = "bench", feature = "cli"))]
pub(crate) mod cost;
pub(crate) mod draw;
mod error;
pub(crate) mod generator;
pub(crate) mod judge;
pub(crate) mod monitor;
pub(crate) mod problem;
pub(crate) mod report;
pub(crate) mod sample;
pub(crate) mod search;
pub(crate) mod shrink;
pub(crate) mod solver;
pub(crate) mod store;
pub(crate) mod threads;

pub use draw::Draw;
pub(crate) use error::Error;
pub use generator::{Fails, Family, Generator, Input, OutOfTime};
pub use problem::{Answer, Output, Problem};
pub use report::{Counterexample, FailureKind, Report};
pub use search::Search;

/// FNV-1a. Unlike the standard hasher it is the same on every platform and toolchain, which file
/// names rely on.
pub(crate) fn fingerprint(bytes: &[u8]) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    bytes.iter().fold(OFFSET_BASIS, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}
