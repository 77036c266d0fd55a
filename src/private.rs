//! What the macros expand to, and all that `twincheck-cli` uses of the engine.
//!
//! This is not part of the API, and may change in any release. `twincheck-cli` therefore requires
//! this package's exact version.

pub use crate::entry::fuzz::Target;
pub use crate::entry::test::Place;
pub use crate::generate::derived::{Variant, derived, field};

/// A problem with its types erased.
pub fn erase_problem<I, O>(problem: crate::Problem<I, O>) -> problem::DynProblem {
    problem.data
}

pub mod choice {
    pub use crate::choice::{Boundary, Choice, Edit, Kind, Role, Site};
}

pub mod judge {
    pub use crate::judge::{Care, Failure, Judge, Lap, Leniency, Outcome, Stop};
}

pub mod problem {
    pub use crate::problem::{
        DynAnswer, DynProblem, Fault, Mode, Party, RunError, Solved, Solver, Terms, Usage,
    };
}

#[cfg(feature = "problems")]
pub mod puzzles {
    pub use crate::problems::grid::Batches;
    pub use crate::problems::grid::text::{Format, Text};
}

pub mod report {
    pub use crate::report::{
        Counting, DynCounterexample, DynReport, Gap, Hindrance, Row, Shrinking, Tally, Verdict,
        Wants,
    };
}

pub mod search {
    pub use crate::search::{Extent, Options, Watcher, run};
    pub use crate::tuning::search::DEFAULT_TIME;
}

pub mod source {
    pub use crate::entry::fuzz::Reader as FuzzReader;
    pub use crate::source::tracing::{run_passes, trace_of};
    pub use crate::source::{Domain, DrawCost, DynInput, Source, Traced, Value, erase};
}

pub mod speed {
    #[cfg(feature = "bench")]
    pub use crate::entry::bench::contract::speedup;
    pub use crate::speed::growth::{Curve, Point, show_seconds};
    pub use crate::speed::{Hunt, SlowestInput, table_and_plot, typical_inputs};
}

pub mod store {
    pub use crate::store::regressions::parse as parse_regression;
    pub use crate::store::{file_name, list, save};
}

pub mod support {
    pub use crate::support::threads::{cores, lock};
    pub use crate::support::{fingerprint, kinds, parse_duration};
}

pub mod values {
    pub use crate::tuning::values::{ALPHABET, HEAVIEST, JUDGE_TOTAL};
    pub use crate::values::*;
}
