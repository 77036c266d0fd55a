//! A problem as plain data, with its types erased.

use std::sync::Arc;
use std::time::Duration;

use super::fault::{Fault, RunError};
use super::solver::{DynAnswer, Solver, Terms};
use crate::choice::Draw;
use crate::source::{DynInput, Source, Value};
use crate::support::kinds;
use crate::support::{Cause, catch_quietly, printed};
use crate::values::Literals;

/// Says whether an input is legal.
pub(super) type Rule = dyn Fn(&dyn Value) -> Result<bool, Cause> + Send + Sync;
/// Takes the input, the expected answer and the actual one.
pub(super) type Comparison =
    dyn Fn(&dyn Value, &dyn Value, &dyn Value) -> Result<(), RunError> + Send + Sync;
/// Takes the input and an answer, where no answer is known.
type Checker = dyn Fn(&dyn Value, &dyn Value) -> Result<(), RunError> + Send + Sync;

pub type Length = dyn Fn(&dyn Value) -> usize + Send + Sync;
type Explanation = dyn Fn(&dyn Value) -> String + Send + Sync;
/// Takes the input; the reference's answer and the solver's, where there are those; and what went wrong.
type Depiction = fn(&DynProblem, &dyn Value, [Option<&dyn Value>; 2], &Fault) -> Depicted;
/// Takes an input, the magnitude of its size and its right answer, and shows a number for each of their traits.
/// An input that shows a new one is worth varying.
pub(super) type Features = fn(&dyn Value, u64, &dyn Value, &mut dyn FnMut(u64));
/// Gives first guesses at a smaller input, best first, from an input and its two answers.
type ShrinkHints = dyn Fn(&dyn Value, &dyn Value, &dyn Value) -> Vec<DynInput> + Send + Sync;

pub struct Depicted {
    pub text: String,
    /// How many steps that shows.
    pub steps: usize,
}

/// One of a problem's solvers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Party {
    Reference,
    /// With its place among the candidates.
    Candidate(usize),
}

/// All that is known of a problem. It decides nothing: that is for the judge.
#[derive(Clone)]
pub struct DynProblem {
    pub name: String,
    pub inputs: Arc<dyn Source>,
    /// With neither this nor a checker, a candidate can only crash or break a limit.
    pub reference: Option<Arc<dyn Solver>>,
    pub candidates: Vec<(String, Arc<dyn Solver>)>,
    pub examples: Vec<Arc<(DynInput, DynAnswer)>>,
    /// Real inputs with no known answer.
    pub corpus: Vec<DynInput>,
    pub rules: Vec<Arc<Rule>>,
    /// Classes of inputs that must occur, by name.
    pub classes: Vec<(String, Arc<Rule>)>,
    /// For a solver's name, the inputs that it is for.
    pub conditions: Vec<(String, Arc<Rule>)>,
    /// How many items the solvers of a problem `with_output` fill.
    pub output_length: Option<Arc<Length>>,
    pub literals: Arc<Literals>,
    pub features: Features,
    pub compare: Arc<Comparison>,
    /// Whether that is a rule of the user's, which another rule must not replace.
    pub has_own_rule: bool,
    /// Whether the solvers must panic where the reference does.
    pub has_same_panics: bool,
    /// Judges the answers if there is no reference.
    pub checker: Option<Arc<Checker>>,
    /// Whether an answer holds nothing, so that agreeing on it shows nothing.
    pub is_blank: fn(&dyn Value) -> bool,
    pub explain: Option<Arc<Explanation>>,
    /// Shows a failure in place of the input and the answers.
    pub depict: Option<Depiction>,
    pub shrink_hints: Option<Arc<ShrinkHints>>,
    /// The limit for a solver that has none of its own.
    pub timeout: Option<Duration>,
    /// How many cases a test runs, if the user has said.
    pub cases: Option<u64>,
    /// Whether a run takes so long that the search and the shrinker must be sparing with them.
    pub is_costly: bool,
    pub workloads: Vec<Workload>,
    pub benchmark_limits: Vec<(String, usize)>,
    /// For a solver's name, how many times as fast as the reference it must be.
    pub speedups: Vec<(String, f64)>,
}

/// Inputs to benchmark on.
#[derive(Clone)]
pub struct Workload {
    pub name: String,
    pub sizes: Vec<usize>,
    pub make: Arc<dyn Fn(&mut Draw<'_>) -> DynInput + Send + Sync>,
}

impl DynProblem {
    pub fn new(
        name: &str,
        inputs: Arc<dyn Source>,
        reference: Option<Arc<dyn Solver>>,
        compare: Arc<Comparison>,
    ) -> Self {
        DynProblem {
            name: name.to_owned(),
            inputs,
            reference,
            candidates: Vec::new(),
            examples: Vec::new(),
            corpus: Vec::new(),
            rules: Vec::new(),
            classes: Vec::new(),
            conditions: Vec::new(),
            output_length: None,
            literals: Arc::default(),
            features: |_, size, answer, show| show(kinds::mix(kinds::kind_of(answer), size)),
            compare,
            has_own_rule: false,
            has_same_panics: false,
            checker: None,
            is_blank: |answer| printed::is_blank(&format!("{answer:?}")),
            explain: None,
            depict: None,
            shrink_hints: None,
            timeout: None,
            cases: None,
            is_costly: false,
            workloads: Vec::new(),
            benchmark_limits: Vec::new(),
            speedups: Vec::new(),
        }
    }

    /// # Panics
    /// If the name is taken.
    pub fn add_candidate(&mut self, name: &str, solver: Arc<dyn Solver>) {
        assert!(self.find(name).is_err(), "`{}` already has a solver named `{name}`", self.name);
        self.candidates.push((name.to_owned(), solver));
    }

    /// The reference comes first.
    pub fn parties(&self) -> impl Iterator<Item = Party> + use<> {
        let reference = self.reference.as_ref().map(|_| Party::Reference);
        reference.into_iter().chain((0..self.candidates.len()).map(Party::Candidate))
    }

    /// # Panics
    /// If `party` is not among the [`parties`](Self::parties).
    pub fn solver(&self, party: Party) -> &(dyn Solver + 'static) {
        match party {
            Party::Reference => self.reference.as_deref().expect("there is a reference"),
            Party::Candidate(at) => &*self.candidates[at].1,
        }
    }

    pub fn name_of(&self, party: Party) -> &str {
        match party {
            Party::Reference => "reference",
            Party::Candidate(at) => &self.candidates[at].0,
        }
    }

    pub fn find(&self, name: &str) -> Result<Party, String> {
        let found = self.parties().find(|&party| self.name_of(party) == name);
        found.ok_or_else(|| {
            let names =
                Vec::from_iter(self.parties().map(|party| format!("`{}`", self.name_of(party))));
            format!("`{}` has no solver named `{name}`; it has {}", self.name, names.join(", "))
        })
    }

    /// Whether `input` keeps every rule.
    pub fn is_legal(&self, input: &dyn Value) -> Result<bool, Cause> {
        for rule in &self.rules {
            if !rule(input)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// An error, if a setting is for a solver that there is not.
    pub fn check_names(&self) -> Result<(), String> {
        let limited = self.benchmark_limits.iter().map(|(name, _)| name);
        let mut candidates = self
            .conditions
            .iter()
            .map(|(name, _)| name)
            .chain(self.speedups.iter().map(|(name, _)| name));
        limited.map(|name| self.find(name)).try_for_each(|found| found.map(drop))?;
        candidates.try_for_each(|name| match self.find(name)? {
            Party::Reference => Err("`only_if` and `expect_speedup` are not for the reference; `valid_if` limits its inputs".to_owned()),
            Party::Candidate(_) => Ok(()),
        })
    }

    /// The solvers that are not for `input`.
    #[inline]
    pub fn left_out(&self, input: &dyn Value) -> Result<Vec<Party>, Cause> {
        let mut parties = Vec::new();
        for (name, holds) in &self.conditions {
            let party = self.find(name)?;
            if !parties.contains(&party) && !holds(input)? {
                parties.push(party);
            }
        }
        Ok(parties)
    }

    /// Whether `party` is known to be for `input`.
    pub fn is_for(&self, party: Party, input: &dyn Value) -> bool {
        self.left_out(input).is_ok_and(|left_out| !left_out.contains(&party))
    }

    /// The places of the classes that `input` is in.
    #[inline]
    pub fn classes_of(&self, input: &dyn Value) -> Result<Vec<usize>, Cause> {
        let mut places = Vec::new();
        for (place, (_, is_in)) in self.classes.iter().enumerate() {
            places.extend(is_in(input)?.then_some(place));
        }
        Ok(places)
    }

    /// Whether the solvers must share this `fault` of the reference. A model gives the panics of its operations as
    /// answers, so any other is a fault in a check.
    pub fn expects_to_panic(&self, fault: &Fault) -> bool {
        self.has_same_panics && fault.panic.is_some() && self.depict.is_none()
    }

    /// Whether `input` is one on which the solvers are meant to panic, so that it is no use for timing them, or
    /// for dirtying a scratch value.
    pub fn is_meant_to_panic(&self, input: &dyn Value) -> bool {
        let run = || self.solver(Party::Reference).run(input, &Terms::UNLIMITED);
        self.has_same_panics && self.reference.is_some() && !matches!(catch_quietly(run), Ok(Ok(_)))
    }

    /// Whether `input` is legal, and is not meant to panic.
    pub fn is_timeable(&self, input: &DynInput) -> bool {
        matches!(self.is_legal(input.value()), Ok(true)) && !self.is_meant_to_panic(input.value())
    }

    /// `input`, if it is known to keep every rule.
    pub fn if_legal(&self, input: DynInput) -> Option<DynInput> {
        matches!(self.is_legal(input.value()), Ok(true)).then_some(input)
    }
}
