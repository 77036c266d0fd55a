//! Failures kept as readable files.

mod files;
pub mod regressions;
pub mod seeds;

pub use self::files::{file_name, list, save};
