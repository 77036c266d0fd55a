//! Why a search has no verdict.

use super::store::StoreError;

/// An error from a part that a problem was given: a solver, a rule or a comparison.
pub(crate) type Cause = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("`{problem}` has no solver named `{solver}`")]
    UnknownSolver { problem: String, solver: String },
    #[error("there is no solver to check against the reference")]
    NoSolver,
    #[error("no case ran: {passed_over}")]
    NoCase { passed_over: String },
    #[error("too few inputs are legal: {passed_over}")]
    TooFewLegal { passed_over: String },
    #[error("the reference failed on a legal input")]
    ReferenceFailed,
    #[error("the reference is wrong on an example whose answer is {known}: it {found}\n{input}")]
    WrongOnExample { known: String, found: String, input: String },
    #[error(
        "the reference does not agree with itself: it answered {first}, then {second}, to\n{input}"
    )]
    UnsteadyReference { first: String, second: String, input: String },
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("{0}")]
    Broken(Cause),
}
