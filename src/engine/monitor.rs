//! For a search in a process that a solver may kill. The search is then run again from its start,
//! and told what became of each input that it had judged.

use super::solver::{Fault, Mode};

/// An outcome that need not be seen again.
#[derive(Clone)]
pub(crate) enum Known {
    Agreed,
    Rejected,
    /// This solver killed the process, or never returned.
    Fatal(usize, Fault),
}

/// A search that is repeated must take the same steps, so the clock too is read through this.
pub(crate) trait Monitor: Send + Sync {
    /// Called before an input is judged. `digest` tells the input from others.
    fn recall(&self, _digest: &dyn Fn() -> u64) -> Option<Known> {
        None
    }

    fn starts(&self, solver: usize, mode: Mode);

    fn ends(&self);

    /// Called after an input is judged; with `None` if that must be done again next time.
    fn record(&self, _: Option<Known>) {}

    /// Starts the time for one attempt at shrinking.
    fn starts_shrinking(&self) {}

    /// If not, the search keeps its own time.
    fn is_repeated(&self) -> bool {
        false
    }

    fn is_out_of_time(&self) -> bool {
        false
    }
}
