//! The one judge. Every verdict on an input is given here, for tests, the fuzzer, the commands, both
//! benchmarks and the search for slow inputs.
//!
//! [`run`] runs the solvers once, [`rerun`] decides whether a failure can be trusted, and [`timing`]
//! does both for runs that are measured. [`limits`] says how long a run may take, and lists all that
//! can become of a time-out.

mod error;
mod limits;
mod monitor;
mod outcome;
mod rerun;
mod run;
mod scratch;
#[cfg(test)]
mod tests;
mod timing;

use std::sync::OnceLock;

pub use self::error::Error;
pub use self::limits::{Care, Leniency, Stall};
pub use self::monitor::{Known, Monitor};
pub use self::outcome::{Failure, Outcome};
pub use self::scratch::dirtying_inputs;
pub use self::timing::{Lap, Stop};
use crate::problem::{DynProblem, Party};
use crate::source::DynInput;

/// Runs a problem's solvers, and says who is at fault.
pub struct Judge<'a> {
    pub problem: &'a DynProblem,
    pub monitor: Option<&'a dyn Monitor>,
    /// The solver whose answers are taken to be right.
    standard: Option<Party>,
    /// The solver that is known to hang on some input.
    hung: Option<Party>,
    /// The inputs that a scratch value is used on first.
    pub dirtying: &'a [DynInput],
    leniency: Leniency,
    stall: OnceLock<Stall>,
}

impl<'a> Judge<'a> {
    pub fn new(problem: &'a DynProblem) -> Self {
        Judge::monitored(problem, None)
    }

    pub fn monitored(problem: &'a DynProblem, monitor: Option<&'a dyn Monitor>) -> Self {
        Judge {
            problem,
            monitor,
            standard: problem.reference.as_ref().map(|_| Party::Reference),
            hung: monitor.and_then(Monitor::hung),
            dirtying: &[],
            leniency: Leniency::None,
            stall: OnceLock::new(),
        }
    }

    pub fn dirtying_with(self, dirtying: &'a [DynInput]) -> Self {
        Judge { dirtying, ..self }
    }

    /// The same judge, with something changed.
    fn but(&self, standard: Option<Party>, hung: Option<Party>) -> Self {
        Judge { standard, hung, stall: OnceLock::new(), ..*self }
    }
}
