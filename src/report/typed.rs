//! Reports as a user gets them, with the types of the problem put back.

#![warn(missing_docs)]

use std::fmt::{self, Debug, Display};

use super::counterexample::DynCounterexample;
use super::evidence::Verdict;
use super::gap::Gap;
use super::summary::DynReport;
use crate::problem::{DynAnswer, FailureKind, Output};
use crate::source::Input;

/// A shrunk input on which a solver fails. It prints as a full account of the failure.
///
/// ```
/// use twincheck::{Problem, Search};
///
/// let problem = Problem::new("halve", -9..=9, |n: &i32| n / 2).solver("shift", |n| n >> 1);
/// let report = Search::new().run(&problem);
/// let found = &report.counterexamples()[0];
/// assert_eq!((found.input(), found.expected(), found.actual()), (&-1, Some(&0), Some(&-1)));
/// ```
#[derive(Debug)]
pub struct Counterexample<I, O> {
    solver: String,
    kind: FailureKind,
    input: I,
    expected: Option<O>,
    actual: Option<O>,
    cases: u64,
    account: String,
}

impl<I: Input, O: Output> Counterexample<I, O> {
    fn new(found: DynCounterexample) -> Self {
        Counterexample {
            account: found.to_string(),
            kind: found.fault.kind,
            input: found.input.get::<I>().clone(),
            expected: found.expected.map(DynAnswer::into_inner),
            actual: found.actual.map(DynAnswer::into_inner),
            solver: found.solver,
            cases: found.case,
        }
    }
}

impl<I, O> Counterexample<I, O> {
    /// The name of the solver that failed.
    pub fn solver(&self) -> &str {
        &self.solver
    }

    /// How it failed.
    pub fn kind(&self) -> FailureKind {
        self.kind
    }

    /// The shrunk input.
    pub fn input(&self) -> &I {
        &self.input
    }

    /// The reference's answer.
    pub fn expected(&self) -> Option<&O> {
        self.expected.as_ref()
    }

    /// The solver's answer, if it gave one.
    pub fn actual(&self) -> Option<&O> {
        self.actual.as_ref()
    }

    /// How many inputs the solver had been checked on, up to and with the one that failed.
    pub fn cases(&self) -> u64 {
        self.cases
    }
}

impl<I, O: Debug> Display for Counterexample<I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.account)
    }
}

/// The result of a [`Search`](crate::Search). It prints as a summary, with every counterexample.
///
/// ```
/// use twincheck::{Problem, Search};
///
/// let problem = Problem::new("halve", -9..=9, |n: &i32| n / 2).solver("shift", |n| n >> 1);
/// let report = Search::new().run(&problem);
/// assert!(!report.agreed() && report.error().is_none());
/// println!("{report}");
/// ```
#[derive(Debug)]
#[must_use]
pub struct Report<I, O> {
    agreed: bool,
    cases: u64,
    error: Option<String>,
    counterexamples: Vec<Counterexample<I, O>>,
    account: String,
}

impl<I: Input, O: Output> Report<I, O> {
    pub(crate) fn new(report: DynReport) -> Self {
        let (agreed, error) =
            (matches!(report.verdict(), Verdict::Agreed(_)), report.obstacle(Gap::for_rust));
        let (account, mut counterexamples) = (report.to_string(), Vec::new());
        for found in report.counterexamples {
            counterexamples.push(Counterexample::new(found));
        }
        Report { agreed, cases: report.tally.checked, error, counterexamples, account }
    }
}

impl<I, O> Report<I, O> {
    /// Whether every solver agreed on every input, and that is [evidence enough](crate#when-a-test-is-green).
    pub fn agreed(&self) -> bool {
        self.agreed
    }

    /// One for each solver that failed, in the order found.
    pub fn counterexamples(&self) -> &[Counterexample<I, O>] {
        &self.counterexamples
    }

    /// Why there is no verdict: the reference failed, say, or too little was checked.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// How many inputs were checked, not counting rejected and skipped ones.
    pub fn cases(&self) -> u64 {
        self.cases
    }
}

impl<I, O: Debug> Display for Report<I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.account)
    }
}
