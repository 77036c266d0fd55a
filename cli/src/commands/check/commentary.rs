//! What `check` says beside its verdict.

use std::path::PathBuf;

use crate::task::Slowest;

#[derive(Default)]
pub(super) struct Commentary {
    /// Shown in place of an input that is too long to read.
    pub(super) input: Option<String>,
    /// Shown in place of the input of a function.
    pub(super) call: Option<String>,
    /// Which board of ten fails, from 1.
    pub(super) board: Option<usize>,
    pub(super) explanation: Option<String>,
    /// From standard error, with a heading.
    pub(super) errors: Option<(&'static str, String)>,
    /// The sample or the test that has the input.
    pub(super) sample: Option<PathBuf>,
    pub(super) hint: Option<String>,
    /// The slowest of the large inputs that the program ran on alone.
    pub(super) slowest: Option<Slowest>,
    /// Whether it passes all of a whole folder's tests, if that has any and all ran.
    pub(super) passes_tests: Option<bool>,
}
