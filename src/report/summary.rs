//! All that a search found.

use std::fmt::{self, Display};
use std::time::Duration;

use super::counterexample::DynCounterexample;
use super::tally::Tally;
use crate::judge::Stall;
use crate::problem::DynProblem;
use crate::source::Domain;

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

/// What one solver got through.
pub struct Row {
    pub solver: String,
    /// It ends where the solver failed.
    pub tally: Tally,
    /// How many of those cases it was not for.
    pub left_out: u64,
}

/// The result of one search, or of several in turn.
#[must_use]
pub struct DynReport {
    pub problem: String,
    pub seed: u64,
    /// Whether the cases in the tally had their answers checked.
    pub is_compared: bool,
    pub tally: Tally,
    /// Later cases that ran with no reference, and so must not add to the tally.
    pub uncompared: Tally,
    pub rows: Vec<Row>,
    pub enumerations: Vec<Enumeration>,
    pub counterexamples: Vec<DynCounterexample>,
    pub reference_failure: Option<DynCounterexample>,
    /// What there was to be searched.
    pub domain: Domain,
    /// The names of the classes that must occur.
    pub classes: Vec<String>,
    /// Whether inputs were drawn, so that the verdict speaks for others than those that ran.
    pub is_search: bool,
    /// How many cases the user asked for.
    pub wanted: Option<u64>,
    /// Whether every input that the source can draw was checked, or found illegal.
    pub is_listed: bool,
    /// Whether that was the plan.
    pub is_being_listed: bool,
    /// Whether some answer was accepted that a stricter judge would refuse.
    pub is_lenient: bool,
    /// Whether a phase has gone straight for the largest inputs.
    pub has_sought_largest: bool,
    pub is_of_programs: bool,
    pub stall: Option<Stall>,
    /// What the user gave that was not used, and whatever else they should know under any verdict.
    pub warnings: Vec<String>,
    pub error: Option<String>,
    pub interrupted: bool,
    pub elapsed: Duration,
}

impl DynReport {
    pub fn new(problem: &DynProblem, seed: u64) -> Self {
        DynReport {
            problem: problem.name.clone(),
            seed,
            is_compared: problem.reference.is_some() || problem.checker.is_some(),
            tally: Tally::default(),
            uncompared: Tally::default(),
            rows: Vec::new(),
            enumerations: Vec::new(),
            counterexamples: Vec::new(),
            reference_failure: None,
            domain: problem.inputs.domain(),
            classes: problem.classes.iter().map(|(name, _)| name.clone()).collect(),
            is_search: true,
            wanted: None,
            is_listed: false,
            is_being_listed: false,
            is_lenient: false,
            has_sought_largest: false,
            is_of_programs: problem.is_costly,
            stall: None,
            warnings: Vec::new(),
            error: None,
            interrupted: false,
            elapsed: Duration::ZERO,
        }
    }

    /// Whether nothing has gone wrong so far, so that another phase may follow. This is no verdict.
    pub fn is_clean(&self) -> bool {
        self.counterexamples.is_empty() && self.error.is_none() && !self.interrupted
    }

    /// The first input that a candidate or the reference failed on.
    pub fn first_failure(&self) -> Option<&DynCounterexample> {
        self.counterexamples.first().or(self.reference_failure.as_ref())
    }

    /// Takes in what the source has learnt during the search. No verdict holds if it is broken.
    pub fn check_source(&mut self, problem: &DynProblem) {
        self.domain = problem.inputs.domain();
        if let Some(error) = problem.inputs.error().filter(|_| !self.interrupted) {
            self.error = Some(error);
            self.counterexamples.clear();
        }
    }

    /// Adds what a later phase found.
    pub fn add(&mut self, phase: DynReport) {
        for mut found in phase.counterexamples {
            found.case += self.tally.checked + self.uncompared.checked;
            self.counterexamples.push(found);
        }
        if self.is_compared && !phase.is_compared {
            self.uncompared.add(phase.tally);
        } else {
            self.tally.add(phase.tally);
            self.elapsed += phase.elapsed;
            (self.is_listed, self.wanted) = (phase.is_listed, phase.wanted);
        }
        self.has_sought_largest |= phase.has_sought_largest;
        self.domain.cap = self.domain.cap.take().or(phase.domain.cap);
        self.domain.unseeded = self.domain.unseeded.take().or(phase.domain.unseeded);
        self.stall = self
            .stall
            .take()
            .into_iter()
            .chain(phase.stall)
            .max_by_key(|stall| stall.is_unexplained);
        self.warnings.extend(phase.warnings);
        self.reference_failure = self.reference_failure.take().or(phase.reference_failure);
        self.error = self.error.take().or(phase.error);
        self.interrupted |= phase.interrupted;
    }
}
