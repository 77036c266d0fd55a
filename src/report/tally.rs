//! Counts of what a search has run.

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use crate::source::{DynInput, Source, Value};
use crate::support::fingerprint;

/// The width of the longest bar in a histogram.
const BAR: u64 = 30;

/// How much a search records of its cases. Each level includes those before it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Counting {
    #[default]
    Cases,
    DistinctInputs,
    Statistics,
}

/// What became of the cases.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub checked: u64,
    pub rejected: u64,
    pub skipped: u64,
    /// The least and the greatest size among the checked cases.
    pub sizes: Option<(usize, usize)>,
    /// The greatest size among the others.
    pub largest_passed_over: usize,
    /// Of the checked cases, if the search counts distinct ones.
    pub digests: HashSet<u64>,
    pub(crate) statistics: Statistics,
    /// For each enumeration of the plan, the cases that were settled: checked, or found illegal.
    pub(crate) visited: BTreeMap<usize, u64>,
}

impl Tally {
    pub fn count_checked(&mut self, inputs: &dyn Source, input: &DynInput, counting: Counting) {
        let size = inputs.size(input);
        self.checked += 1;
        self.cover((size, size));
        if counting >= Counting::DistinctInputs {
            self.digests.insert(fingerprint(inputs.print(input).as_bytes()));
        }
    }

    pub fn add(&mut self, other: Tally) {
        self.checked += other.checked;
        self.rejected += other.rejected;
        self.skipped += other.skipped;
        self.largest_passed_over = self.largest_passed_over.max(other.largest_passed_over);
        self.digests.extend(other.digests);
        self.statistics.answers.extend(other.statistics.answers);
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

/// Empty unless the search was asked for it.
#[derive(Clone, Debug, Default)]
pub struct Statistics {
    /// Cases by the power of two that their size is within.
    sizes: BTreeMap<usize, u64>,
    answers: HashSet<u64>,
}

impl Statistics {
    pub fn count(&mut self, size: usize, answer: Option<&dyn Value>) {
        *self.sizes.entry(size.next_power_of_two()).or_default() += 1;
        self.answers.extend(answer.map(|answer| fingerprint(format!("{answer:?}").as_bytes())));
    }

    pub(super) fn write(&self, inputs: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(commonest) = self.sizes.values().max() else { return Ok(()) };
        writeln!(f, "  {inputs} different inputs, {} different answers", self.answers.len())?;
        self.sizes.iter().try_for_each(|(most, cases)| {
            let bar = "#".repeat((cases * BAR).div_ceil(*commonest) as usize);
            writeln!(f, "  size up to {most:<7} {cases:>7} {bar}")
        })
    }
}
