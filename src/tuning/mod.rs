//! The numbers that were chosen by measuring or by judgement, each with its reason. A change to one
//! should be held against the benchmarks in `docs/detection.md`.
//!
//! A number that a format, a system or the width of a screen settles stands where it is used.

#[cfg(feature = "bench")]
pub mod bench;
pub mod evidence;
pub mod judge;
pub mod search;
pub mod second_search;
pub mod shrink;
pub mod speed;
pub mod values;
pub mod variation;
