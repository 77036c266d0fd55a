//! What a caller inside twincheck can add to a search's settings.

use crate::judge::Monitor;
use crate::report::Counting;
use crate::source::Traced;

/// How far a search goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Nothing but the given inputs.
    Given,
    /// The examples, saved failures, families and the ladder of sizes; then up to this many from each
    /// enumeration, and this many random inputs.
    Random(u64),
    /// Likewise, but with whole enumerations, and with random inputs for ever.
    Endless,
}

/// Follows a search from another thread, and may end it.
pub trait Watcher: Sync {
    fn has_checked(&self, _cases: u64) {}

    fn starts_shrinking(&self) {}

    fn wants_to_stop(&self) -> bool {
        false
    }
}

impl Watcher for () {}

pub struct Options<'a> {
    /// Inputs to try first.
    pub given: Vec<Traced>,
    pub extent: Extent,
    pub counting: Counting,
    pub watcher: &'a dyn Watcher,
    pub monitor: Option<&'a dyn Monitor>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        let (given, extent, counting) = (Vec::new(), Extent::Endless, Counting::Cases);
        Options { given, extent, counting, watcher: &(), monitor: None }
    }
}
