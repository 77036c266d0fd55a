//! Why a search has no verdict.

use crate::problem::FailureKind;
use crate::support::Cause;

#[derive(Debug, thiserror::Error)]
pub enum Error {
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
    #[error(
        "an example breaks the `valid_if` rule, so no solver would run on it; change one or the other\n{0}"
    )]
    IllegalExample(String),
    #[error(
        "`{solver}` failed once ({kind}), but the reference ran out of time when that was to be confirmed, on\n{input}"
    )]
    Unconfirmed { solver: String, kind: FailureKind, input: String },
    #[error("{0}")]
    Broken(Cause),
}

impl Error {
    pub fn broken(cause: impl Into<Cause>) -> Error {
        Error::Broken(cause.into())
    }
}
