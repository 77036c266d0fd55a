//! What a search found, as data and as plain text.

mod excerpt;
mod tally;

use std::fmt::{self, Debug, Display};
use std::path::PathBuf;
use std::time::Duration;

pub(crate) use self::excerpt::{cut, cut_text, wants_colour};
pub(crate) use self::tally::{Counting, Tally};
use super::judge::Failure;
use super::problem::REFERENCE;
use super::solver::Fault;
use super::{Input, Output, Problem};

/// How a solver failed. A Rust function is never over a memory or output limit.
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

/// How far the search got through an exhaustive family.
#[derive(Debug)]
pub(crate) struct Enumeration {
    pub(crate) name: String,
    pub(crate) visited: u64,
    pub(crate) count: u64,
}

impl Display for Enumeration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, visited, count } = self;
        match visited == count {
            true => write!(f, "exhausted {name} ({count} cases)"),
            false => write!(f, "cut short after {visited} of {count} cases: {name}"),
        }
    }
}

/// A shrunk input on which a solver fails. It prints as a full account of the failure.
#[derive(Debug)]
pub struct Counterexample<I, O> {
    pub(crate) solver: String,
    pub(crate) fault: Fault,
    pub(crate) input: I,
    /// The input as its generator prints it.
    pub(crate) text: String,
    pub(crate) expected: Option<O>,
    pub(crate) actual: Option<O>,
    /// Shown in place of the input and the answers.
    pub(crate) depiction: Option<String>,
    pub(crate) explanation: Option<String>,
    /// The stage of the search that found it.
    pub(crate) origin: String,
    pub(crate) case: u64,
    /// Whether a time limit cut shrinking short, so that another run may give another input.
    pub(crate) shrink_timed_out: bool,
    /// Where it was saved or why it could not be, if saving was asked for.
    pub(crate) saved: Option<Result<PathBuf, String>>,
}

impl<I: Input, O: Output> Counterexample<I, O> {
    pub(crate) fn new(
        problem: &Problem<I, O>,
        failure: Failure<I, O>,
        origin: &str,
        case: u64,
    ) -> Self {
        let explain = problem.explain.as_ref().filter(|_| failure.solver > 0);
        Counterexample {
            solver: problem.solvers[failure.solver].0.clone(),
            fault: failure.fault,
            text: problem.inputs.print(&failure.sample),
            depiction: problem.depict.map(|depict| {
                depict(&failure.sample.input, failure.expected.as_ref(), failure.actual.as_ref())
            }),
            explanation: explain.map(|explain| explain(&failure.sample.input)),
            input: failure.sample.input,
            expected: failure.expected,
            actual: failure.actual,
            origin: origin.to_owned(),
            case,
            shrink_timed_out: false,
            saved: None,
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
        self.fault.kind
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
        self.case
    }

    pub(crate) fn blames_reference(&self) -> bool {
        self.solver == REFERENCE
    }
}

impl<I, O: Debug> Display for Counterexample<I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solver, origin, .. } = self;
        writeln!(f, "`{solver}`: {} (found by: {origin})", self.fault.kind)?;
        match (&self.depiction, &self.expected, &self.actual) {
            (Some(depiction), _, _) => writeln!(f, "\n{}\n", cut_text(depiction))?,
            (None, expected, actual) => {
                writeln!(f, "\ninput:\n{}\n", cut_text(&self.text))?;
                expected.iter().try_for_each(|it| writeln!(f, "expected: {}", cut(it)))?;
                actual.iter().try_for_each(|it| writeln!(f, "actual:   {}", cut(it)))?;
                if let (Some(expected), Some(actual), "") = (expected, actual, &*self.fault.detail)
                {
                    write!(f, "{}", excerpt::first_difference(expected, actual))?;
                }
            }
        }
        if !self.fault.detail.is_empty() {
            writeln!(f, "{}", self.fault.detail.trim_end())?;
        }
        if !self.fault.printed.is_empty() {
            writeln!(f, "\nit printed:\n{}", cut_text(&self.fault.printed))?;
        }
        if let Some(explanation) = &self.explanation {
            writeln!(f, "\n{}", explanation.trim_end())?;
        }
        if self.shrink_timed_out {
            writeln!(f, "\nshrinking ran out of time, so a smaller input may fail too")?;
        }
        match &self.saved {
            Some(Ok(path)) => {
                writeln!(f, "\nsaved as {}, and tried first from now on", path.display())
            }
            Some(Err(reason)) => writeln!(f, "\nnot saved: {reason}"),
            None => Ok(()),
        }
    }
}

/// The result of a [`Search`](crate::Search). It prints as a summary, with every counterexample.
#[derive(Debug)]
#[must_use]
pub struct Report<I, O> {
    pub(crate) problem: String,
    pub(crate) seed: u64,
    pub(crate) tally: Tally,
    /// Each solver's own tally, which ends where it failed.
    pub(crate) rows: Vec<(String, Tally)>,
    pub(crate) enumerations: Vec<Enumeration>,
    pub(crate) counterexamples: Vec<Counterexample<I, O>>,
    pub(crate) reference_failure: Option<Counterexample<I, O>>,
    /// Whether every input that the generator can draw was checked, or found illegal.
    pub(crate) is_exhausted: bool,
    pub(crate) error: Option<String>,
    pub(crate) interrupted: bool,
    pub(crate) elapsed: Duration,
}

impl<I, O> Report<I, O> {
    pub(crate) fn new(problem: &str, seed: u64) -> Self {
        Report {
            problem: problem.to_owned(),
            seed,
            tally: Tally::default(),
            rows: Vec::new(),
            enumerations: Vec::new(),
            counterexamples: Vec::new(),
            reference_failure: None,
            is_exhausted: false,
            error: None,
            interrupted: false,
            elapsed: Duration::ZERO,
        }
    }

    /// Whether at least one input was checked, and every solver agreed on all of them.
    pub fn agreed(&self) -> bool {
        self.counterexamples.is_empty() && self.error.is_none() && !self.interrupted
    }

    /// One for each solver that failed, in the order found.
    pub fn counterexamples(&self) -> &[Counterexample<I, O>] {
        &self.counterexamples
    }

    /// Why there is no verdict: the reference failed, say, or no input was legal.
    pub fn error(&self) -> Option<&str> {
        self.error.as_deref()
    }

    /// How many inputs were checked, not counting rejected and skipped ones.
    pub fn cases(&self) -> u64 {
        self.tally.checked
    }
}

impl<I, O: Debug> Display for Report<I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { problem, seed, tally, elapsed, .. } = self;
        let (checked, sizes, rest) = (tally.checked, tally.size_range(), tally.passed_over());
        writeln!(f, "{problem}, seed {seed}: {checked} checked, {rest}")?;
        writeln!(f, "  sizes {sizes}, in {elapsed:.1?}")?;
        for enumeration in &self.enumerations {
            writeln!(f, "  {enumeration}")?;
        }
        tally.statistics.write(tally.digests.len(), f)?;
        let has_failed = |solver: &str| self.counterexamples.iter().any(|it| it.solver == solver);
        for (solver, tally) in self.rows.iter().filter(|_| !self.counterexamples.is_empty()) {
            if !has_failed(solver) {
                writeln!(f, "  `{solver}` agreed on {}", tally.checked)?;
            }
        }
        if let Some(error) = &self.error {
            writeln!(f, "error: {error}")?;
        }
        (self.counterexamples.iter().chain(&self.reference_failure))
            .try_for_each(|counterexample| write!(f, "\n{counterexample}"))
    }
}
