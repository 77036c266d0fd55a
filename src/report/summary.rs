//! All that a search found.

use std::fmt::{self, Display};
use std::time::Duration;

use super::counterexample::DynCounterexample;
use super::tally::Tally;
use crate::problem::DynProblem;

/// How far the search got through an exhaustive family.
pub struct Enumeration {
    pub name: String,
    pub visited: u64,
    pub count: u64,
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

/// The result of one search, or of several in turn. It prints as a summary, with every counterexample.
#[derive(Default)]
#[must_use]
pub struct DynReport {
    pub problem: String,
    pub seed: u64,
    /// Whether the cases in the tally had their answers checked.
    pub is_compared: bool,
    pub tally: Tally,
    /// Later cases that ran with no reference, and so must not add to the tally.
    pub uncompared: u64,
    /// Each solver's own tally, which ends where it failed.
    pub rows: Vec<(String, Tally)>,
    pub enumerations: Vec<Enumeration>,
    pub counterexamples: Vec<DynCounterexample>,
    pub reference_failure: Option<DynCounterexample>,
    /// Whether every input that the generator can draw was checked, or found illegal.
    pub is_exhausted: bool,
    pub error: Option<String>,
    pub interrupted: bool,
    pub elapsed: Duration,
}

impl DynReport {
    pub fn new(problem: &DynProblem, seed: u64) -> Self {
        let (is_compared, problem) = (problem.reference.is_some(), problem.name.clone());
        DynReport { problem, seed, is_compared, ..DynReport::default() }
    }

    pub fn agreed(&self) -> bool {
        self.counterexamples.is_empty() && self.error.is_none() && !self.interrupted
    }

    /// The first input that a candidate or the reference failed on.
    pub fn first_failure(&self) -> Option<&DynCounterexample> {
        self.counterexamples.first().or(self.reference_failure.as_ref())
    }

    /// No verdict holds if the source of the inputs has turned out to be broken.
    pub fn check_source(&mut self, problem: &DynProblem) {
        if let Some(error) = problem.inputs.error().filter(|_| !self.interrupted) {
            self.error = Some(error);
            self.counterexamples.clear();
        }
    }

    /// Adds what a later phase found.
    pub fn add(&mut self, phase: DynReport) {
        for mut found in phase.counterexamples {
            found.case += self.tally.checked + self.uncompared;
            self.counterexamples.push(found);
        }
        if self.is_compared && !phase.is_compared {
            self.uncompared += phase.tally.checked;
        } else {
            self.tally.add(phase.tally);
            self.elapsed += phase.elapsed;
            self.is_exhausted = phase.is_exhausted;
        }
        self.reference_failure = self.reference_failure.take().or(phase.reference_failure);
        self.error = self.error.take().or(phase.error);
        self.interrupted |= phase.interrupted;
    }
}

impl Display for DynReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { problem, seed, tally, elapsed, .. } = self;
        let (checked, sizes, rest) = (tally.checked, tally.size_range(), tally.passed_over());
        writeln!(f, "{problem}, seed {seed}: {checked} checked, {rest}")?;
        writeln!(f, "  sizes {sizes}, in {elapsed:.1?}")?;
        for enumeration in &self.enumerations {
            writeln!(f, "  {enumeration}")?;
        }
        tally.statistics.write(tally.digests.len(), f)?;
        let has_failed =
            |solver: &str| self.counterexamples.iter().any(|found| found.solver == solver);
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
