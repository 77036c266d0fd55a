//! For a search in a process that a solver may kill. The cases that were under way are then run again, and
//! each later process is told what became of the inputs that were judged before it.

use std::ops::Range;
use std::time::Duration;

use crate::choice::Trace;
use crate::problem::{Fault, Party};

/// An outcome that need not be seen again.
#[derive(Clone)]
pub enum Known {
    Agreed,
    Rejected,
    /// This solver killed the process, or never returned.
    Fatal(Party, Fault),
}

/// A search that is repeated must take the same steps, so the clock too is read through this.
pub trait Monitor: Sync {
    /// A run starts, which must not take longer than `limit`.
    fn starts(&self, party: Party, limit: Duration);

    fn ends(&self);

    /// Until this is called again, only these cases of the plan can be under way.
    fn may_run(&self, _cases: Range<u64>) {}

    /// A case is about to be judged. `variation` gives its trace, if it is not the plan's own.
    fn takes_up(&self, _case: u64, _variation: &dyn Fn() -> Option<Trace>) {}

    /// The solver that has hung in an earlier process, if one has.
    fn hung(&self) -> Option<Party> {
        None
    }

    /// This is called before an input is judged. `digest` tells the input from others.
    fn recall(&self, _digest: &dyn Fn() -> u64) -> Option<Known> {
        None
    }

    /// This is called after an input is judged, with `None` if that must be done again next time.
    fn record(&self, _: Option<Known>) {}

    /// Starts the time for one attempt at shrinking.
    fn starts_shrinking(&self) {}

    /// Whether the search is being repeated. If not, it keeps its own time.
    fn is_repeated(&self) -> bool {
        false
    }

    fn is_out_of_time(&self) -> bool {
        false
    }
}
