//! Problems: the plain data that the engine works on, and the typed ways to declare it.

mod builder;
mod close;
mod comparison;
mod data;
mod fault;
mod in_place;
mod model;
mod solver;

pub use self::builder::{Answer, Output, Problem};
pub use self::close::{Close, Difference, HasFloats, Leeway};
pub use self::data::{DynProblem, Length, Party};
pub use self::fault::{FailureKind, Fault, Panicked, RunError};
pub use self::model::{Answers, Holds, Model, Operation, Steps};
#[cfg(feature = "bench")]
pub use self::solver::Clock;
pub use self::solver::{DynAnswer, Mode, Solved, Solver, Terms, Usage};
