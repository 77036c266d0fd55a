//! The one count of what a search has run. [`evidence`](super::evidence) says what it is worth.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;

use crate::problem::DynProblem;
use crate::problem::Party;
use crate::source::{DynInput, Value};
use crate::support::excerpt::cut;
use crate::support::fingerprint;
use crate::tuning::evidence::MOST_COUNTED;
use crate::tuning::evidence::{FEW_CASES, MOST, PLENTY, VARIED};

/// The width of the longest bar in a histogram.
const BAR: u64 = 30;

/// How much a search records of its cases. Each level includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counting {
    /// Just enough to weigh the evidence.
    #[default]
    Cases,
    DistinctInputs,
    Statistics,
}

/// What became of the cases.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub checked: u64,
    /// How many of those were variations, of which the rejected ones are not counted.
    pub(crate) varied: u64,
    pub rejected: u64,
    /// How many of those the user had given or saved.
    pub(crate) rejected_given: u64,
    pub skipped: u64,
    /// The least and the greatest size among the checked cases.
    pub sizes: Option<(usize, usize)>,
    /// The greatest size among the others.
    pub largest_passed_over: usize,
    /// Of the checked cases: all if the search counts distinct ones, and otherwise enough.
    pub digests: HashSet<u64>,
    /// Likewise of the rejected ones.
    pub(super) refused: HashSet<u64>,
    /// Whether the generator has itself turned inputs away, which nobody saw.
    pub(super) has_unseen: bool,
    pub(super) answers: Answers,
    /// The places of a model's operations that have run.
    pub(super) operations: BTreeSet<usize>,
    /// For the place of each class from `covers`, the cases that were in it.
    pub(crate) classes: BTreeMap<usize, u64>,
    /// For a solver, the cases that it was not for.
    pub(crate) left_out: BTreeMap<Party, u64>,
    pub(crate) statistics: Statistics,
    /// For each enumeration of the plan, the cases that were settled: checked, or found illegal.
    pub(crate) visited: BTreeMap<usize, u64>,
}

/// What is still to be learnt from the next cases. Printing a case can cost more than running it, so
/// that is done only until the evidence is in.
#[derive(Clone, Copy)]
pub struct Wants {
    inputs: bool,
    refused: bool,
    pub(crate) answers: bool,
    operations: bool,
    statistics: bool,
}

impl Wants {
    pub const ALL: Wants =
        Wants { inputs: true, refused: true, answers: true, operations: true, statistics: false };
    pub(crate) const NONE: Wants = Wants {
        inputs: false,
        refused: false,
        answers: false,
        operations: false,
        statistics: false,
    };
}

/// What the right answers have been like.
#[derive(Clone, Debug, Default)]
pub(super) struct Answers {
    /// The first that held nothing, and the first that held something.
    pub(super) blank: Option<String>,
    first_telling: Option<String>,
    /// Whether another has differed from that, and the greatest size among their inputs.
    is_varied: bool,
    pub(super) largest_telling: Option<usize>,
    counted: u64,
}

impl Answers {
    fn count(&mut self, problem: &DynProblem, size: usize, answer: &dyn Value) {
        self.counted += 1;
        if (problem.is_blank)(answer) {
            self.blank.get_or_insert_with(|| cut(answer));
            return;
        }
        let text = format!("{answer:?}");
        self.is_varied |= self.first_telling.as_ref().is_some_and(|first| *first != text);
        self.first_telling.get_or_insert(text);
        self.largest_telling = self.largest_telling.max(Some(size));
    }

    fn add(&mut self, other: Answers) {
        self.counted += other.counted;
        self.blank = self.blank.take().or(other.blank);
        self.is_varied |= other.is_varied
            || self
                .first_telling
                .as_ref()
                .zip(other.first_telling.as_ref())
                .is_some_and(|(a, b)| a != b);
        self.first_telling = self.first_telling.take().or(other.first_telling);
        self.largest_telling = self.largest_telling.max(other.largest_telling);
    }

    pub(super) fn is_constant(&self) -> bool {
        !self.is_varied && self.blank.is_none() && self.counted >= FEW_CASES
    }
}

impl Tally {
    /// The problem has so many `operations`.
    pub(crate) fn wants(&self, counting: Counting, operations: usize) -> Wants {
        let (enough, is_all) = (
            if self.percent_rejected() >= MOST { PLENTY } else { VARIED },
            counting >= Counting::DistinctInputs,
        );
        Wants {
            inputs: self.digests.len() < if is_all { MOST_COUNTED } else { enough },
            refused: self.refused.len() < VARIED,
            answers: is_all || self.answers.largest_telling.is_none_or(|size| size == 0),
            operations: self.operations.len() < operations,
            statistics: counting == Counting::Statistics,
        }
    }

    /// Counts an input that has run, with its right `answer` if that is known.
    #[inline]
    pub fn count_checked(
        &mut self,
        problem: &DynProblem,
        input: &DynInput,
        answer: Option<&dyn Value>,
        wants: Wants,
    ) {
        let size = problem.inputs.size(input);
        self.checked += 1;
        self.cover((size, size));
        if wants.inputs {
            self.digests.insert(digest(problem, input));
        }
        if let Some(answer) = answer.filter(|_| wants.answers) {
            self.answers.count(problem, size, answer);
        }
        if wants.operations {
            problem.inputs.operations_in(input, &mut self.operations);
        }
        if wants.statistics {
            self.statistics.count(size, answer);
        }
    }

    /// Counts the solvers that are not for an `input`, whether others were or not.
    #[inline]
    pub(crate) fn count_left_out(
        &mut self,
        problem: &DynProblem,
        input: &DynInput,
        is_checked: bool,
    ) {
        for party in problem.left_out(input.value()).unwrap_or_default() {
            *self.left_out.entry(party).or_default() += u64::from(is_checked);
        }
    }

    /// Counts a case that was not legal, with its input if the generator gave one.
    pub(crate) fn count_rejected(
        &mut self,
        problem: &DynProblem,
        input: Option<&DynInput>,
        wants: Wants,
    ) {
        self.rejected += 1;
        let Some(input) = input else { return self.has_unseen = true };
        self.largest_passed_over = self.largest_passed_over.max(problem.inputs.size(input));
        if wants.refused {
            self.refused.insert(digest(problem, input));
        }
    }

    /// Counts an input of this size that got no verdict.
    pub fn count_skipped(&mut self, size: usize) {
        self.skipped += 1;
        self.largest_passed_over = self.largest_passed_over.max(size);
    }

    pub(super) fn percent_rejected(&self) -> u64 {
        100 * self.rejected / (self.rejected + self.checked - self.varied).max(1)
    }

    pub fn add(&mut self, other: Tally) {
        self.checked += other.checked;
        self.varied += other.varied;
        self.rejected += other.rejected;
        self.rejected_given += other.rejected_given;
        self.skipped += other.skipped;
        self.largest_passed_over = self.largest_passed_over.max(other.largest_passed_over);
        self.digests.extend(other.digests);
        self.refused.extend(other.refused);
        self.has_unseen |= other.has_unseen;
        self.answers.add(other.answers);
        self.operations.extend(other.operations);
        let room = MOST_COUNTED.saturating_sub(self.statistics.answers.len());
        self.statistics.answers.extend(other.statistics.answers.into_iter().take(room));
        for (party, cases) in other.left_out {
            *self.left_out.entry(party).or_default() += cases;
        }
        for (class, cases) in other.classes {
            *self.classes.entry(class).or_default() += cases;
        }
        for (most, cases) in other.statistics.sizes {
            *self.statistics.sizes.entry(most).or_default() += cases;
        }
        if let Some(sizes) = other.sizes {
            self.cover(sizes);
        }
        for (stage, visited) in other.visited {
            *self.visited.entry(stage).or_default() += visited;
        }
    }

    fn cover(&mut self, (least, most): (usize, usize)) {
        let (low, high) = self.sizes.unwrap_or((least, most));
        self.sizes = Some((low.min(least), high.max(most)));
    }

    pub fn passed_over(&self) -> String {
        let (rejected, skipped) = (self.rejected, self.skipped);
        format!("{rejected} rejected as illegal, {skipped} skipped")
    }

    pub fn size_range(&self) -> String {
        match self.sizes {
            Some((least, most)) if least == most => least.to_string(),
            Some((least, most)) => format!("{least} to {most}"),
            None => "none".to_owned(),
        }
    }
}

fn digest(problem: &DynProblem, input: &DynInput) -> u64 {
    fingerprint(problem.inputs.print(input).as_bytes())
}

/// Empty unless the search was asked for it.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    /// Cases by the power of two that their size is within.
    sizes: BTreeMap<usize, u64>,
    answers: HashSet<u64>,
}

impl Statistics {
    fn count(&mut self, size: usize, answer: Option<&dyn Value>) {
        *self.sizes.entry(size.next_power_of_two()).or_default() += 1;
        self.answers.extend(answer.map(|answer| fingerprint(format!("{answer:?}").as_bytes())));
    }

    pub(super) fn write(&self, inputs: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(commonest) = self.sizes.values().max() else { return Ok(()) };
        let [inputs, answers] =
            [inputs, self.answers.len()].map(|count| match count < MOST_COUNTED {
                true => count.to_string(),
                false => format!("at least {MOST_COUNTED}"),
            });
        writeln!(f, "  {inputs} different inputs, {answers} different answers")?;
        self.sizes.iter().try_for_each(|(most, cases)| {
            let bar = "#".repeat((cases * BAR).div_ceil(*commonest) as usize);
            writeln!(f, "  size up to {most:<7} {cases:>7} {bar}")
        })
    }
}
