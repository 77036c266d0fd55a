//! The one pipeline: draw an input, run the reference and a candidate, shrink a disagreement,
//! report it. Nothing here knows of grids, processes or terminals.

pub(crate) mod arrange;
#[cfg(feature = "bench")]
pub(crate) mod bench;
mod draw;
pub(crate) mod fuzzing;
pub mod generate;
mod generator;
mod judge;
mod minimize;
mod plan;
mod problem;
mod recipe;
pub(crate) mod reduce;
mod report;
mod search;
mod solver;
mod source;
pub(crate) mod store;
pub(crate) mod testing;

pub use draw::Draw;
pub use generator::{Fails, Family, Generator, Input, OutOfTime};
pub use problem::{Answer, Problem};
pub use report::{Counterexample, FailureKind, Report};
pub use search::Search;
#[cfg(feature = "cli")]
pub(crate) use {
    draw::{Scale, fingerprint},
    report::Tally,
    solver::{Fault, Halt, Mode, Solver},
    source::Sample,
};
