//! What can go wrong in one run of a solver.

use std::fmt::{self, Display};
use std::sync::Arc;

use crate::source::Value;
use crate::support::Cause;

/// How a solver failed. A Rust function is never over a memory or output limit.
///
/// ```
/// use twincheck::{FailureKind, Problem, Search};
///
/// let problem = Problem::new("halve", -9..=9, |n: &i32| n / 2).solver("shift", |n| n >> 1);
/// let report = Search::new().run(&problem);
/// assert_eq!(report.counterexamples()[0].kind(), FailureKind::WrongAnswer);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FailureKind {
    /// Its answer was not accepted.
    WrongAnswer,
    /// It panicked, died of a signal, or exited with an error.
    Crash,
    /// It ran for too long.
    Timeout,
    /// It used too much memory.
    MemoryLimit,
    /// It printed too much.
    OutputLimit,
    /// It fails on some runs of an input and passes on others.
    Flaky,
}

impl Display for FailureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WrongAnswer => "wrong answer",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::MemoryLimit => "memory limit",
            Self::OutputLimit => "output limit",
            Self::Flaky => "flaky",
        })
    }
}

/// What a solver did wrong.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: FailureKind,
    pub detail: String,
    /// What it printed before it failed.
    pub printed: String,
    /// Whether only the form of the answer is wrong.
    pub is_cosmetic: bool,
    /// Whether it ends the process that the search runs in, so that each sight of it costs one.
    pub is_fatal: bool,
    /// If it is a panic in this process, the places that its message names. Those tell one panic from another.
    pub panic: Option<String>,
    pub so_far: Option<Arc<dyn SoFar>>,
}

/// The part of an answer that a solver had given before it crashed, as a model does step by step.
pub trait SoFar: Value {
    fn answer(&self) -> Box<dyn Value>;
}

impl Fault {
    pub fn new(kind: FailureKind, detail: impl Into<String>) -> Self {
        let (detail, printed) = (detail.into(), String::new());
        Fault {
            kind,
            detail,
            printed,
            is_cosmetic: false,
            is_fatal: false,
            panic: None,
            so_far: None,
        }
    }

    pub fn of_panic(message: String) -> Self {
        let places = message.lines().filter_map(|line| Some(line.split_once("panicked at ")?.1));
        Fault { panic: Some(places.collect()), ..Fault::new(FailureKind::Crash, message) }
    }

    /// Whether the run was stopped at a limit, and did not end by itself.
    pub fn is_over_limit(&self) -> bool {
        use FailureKind::*;
        matches!(self.kind, Timeout | MemoryLimit | OutputLimit)
    }
}

/// Stands for an answer where a panic is one. Any two are equal.
pub struct Panicked(pub String);

impl PartialEq for Panicked {
    fn eq(&self, _: &Panicked) -> bool {
        true
    }
}

/// It prints as an error, and so is no more evidence than one.
impl fmt::Debug for Panicked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Err(panic)")
    }
}

/// Why a run gave no acceptable answer.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("{}", .0.detail)]
    Fault(Box<Fault>),
    /// The solver did not try: it knows no answer, or expects to be too slow.
    #[error("it was not run")]
    Declined,
    /// The set-up is at fault, so no verdict can be trusted.
    #[error("{0}")]
    Broken(Cause),
}

impl RunError {
    pub fn fault(kind: FailureKind, detail: impl Into<String>) -> Self {
        Fault::new(kind, detail).into()
    }
}

impl From<Fault> for RunError {
    fn from(fault: Fault) -> Self {
        RunError::Fault(Box::new(fault))
    }
}
