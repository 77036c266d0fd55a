//! What a caller inside twincheck can add to a search's settings.

use std::ops::Range;
use std::time::Duration;

use crate::judge::Monitor;
use crate::problem::Party;
use crate::report::{Counting, Tally};
use crate::source::Traced;
use crate::values::Aim;

/// How far a search goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Nothing but the given inputs.
    Given,
    /// The examples, saved failures, families and the ladder of sizes; then up to this many from each
    /// enumeration, and this many random inputs.
    Random(u64),
    /// Just so many cases, with the ladder thinned out to fit if need be.
    Exactly(u64),
    /// Whole enumerations, and random inputs for ever.
    Endless,
}

/// Part of a search that has ended its process.
#[derive(Clone, Debug, PartialEq)]
pub enum Repeat {
    /// The cases before these have passed. The reference runs on them again, since they are learnt from.
    Cases(Range<u64>),
    /// With the size and the choices of its variation, or with none if it is the plan's own.
    Case(u64, Vec<i128>),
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
    /// Once the extent is covered with no failure, the search goes on for this long.
    pub extra_time: Option<Duration>,
    /// If there is this, it goes on only if that says so of the search so far.
    pub wants_extra_time: Option<&'a (dyn Fn(&Tally) -> bool + Sync)>,
    /// Whether a failure is shrunk, and not only confirmed.
    pub shrinks: bool,
    /// Only these cases are judged, on one thread, up to the first failure.
    pub repeat: Option<Repeat>,
    /// Solvers that have been found out already.
    pub excused: Vec<Party>,
    /// What the search is to do without, so that a benchmark can tell what each is worth.
    pub without: Vec<Aim>,
    pub counting: Counting,
    pub watcher: &'a dyn Watcher,
    pub monitor: Option<&'a dyn Monitor>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        let (given, extent, counting) = (Vec::new(), Extent::Endless, Counting::Cases);
        Options {
            given,
            extent,
            extra_time: None,
            wants_extra_time: None,
            shrinks: true,
            repeat: None,
            excused: Vec::new(),
            without: Vec::new(),
            counting,
            watcher: &(),
            monitor: None,
        }
    }
}
