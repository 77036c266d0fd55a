//! What a walk asks for, and whom it asks.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;
use twincheck::__private::values::integers::spread_out;

use super::ast::{Domain, GraphKind, Item, Name, Repeat};
use super::error::WalkError;
use super::interval::Interval;
use super::names::Candidates;
use super::outlook::{Outlook, Totals};
use super::violation::Violation;

/// The values of one item; code points for a string. Most are one number, which needs no allocation.
pub(super) type Run = SmallVec<[i64; 1]>;

pub(super) const SPACE: i64 = b' ' as i64;

/// A request for the values of one item.
pub(super) struct Request<'a> {
    pub(super) name: &'a Name,
    /// Where in the spec the item is declared.
    pub(super) declared_at: usize,
    pub(super) is_count: bool,
    /// Whether its token goes on with the next item.
    pub(super) is_joined: bool,
    pub(super) domain: &'a Domain,
    pub(super) lengths: RangeInclusive<usize>,
    /// What each value may be.
    pub(super) range: RangeInclusive<i64>,
    /// The first values, where symmetry has settled them.
    pub(super) fixed: Run,
    pub(super) outlook: Outlook<'a>,
    /// If the item counts the edges of a graph, the vertices of that graph.
    pub(super) vertices: Option<usize>,
    /// How many times the enclosing repeats run in all.
    pub(super) rows: usize,
    /// How many of those are still to come, this one included.
    pub(super) rows_left: usize,
    /// How many earlier values for this item have broken a condition.
    pub(super) attempt: usize,
    /// Whether its row is being drawn again, having come out like another.
    pub(super) is_redrawing_row: bool,
}

impl Request<'_> {
    pub(super) fn each(&self) -> Interval {
        self.range.clone().into()
    }

    /// What is known of its values before any is chosen.
    pub(super) fn totals(&self, length: Interval) -> Totals {
        Totals::within(self.domain, length, self.each())
    }

    pub(super) fn allows(&self, values: &[i64]) -> bool {
        let hits = |&(target, _): &(i64, _)| {
            Interval::point(values.iter().filter(|&&it| it == target).count() as i128)
        };
        let hits: Vec<Interval> = self.name.counted.iter().map(hits).collect();
        !self.name.is_mentioned
            || Outlook { hits: &hits, ..self.outlook }.allows(self.outlook.totals_of(values))
    }

    /// The rules that hold within one item.
    pub(super) fn check(&self, values: &[i64]) -> Result<(), Violation> {
        let name = || self.name.text.clone();
        if !self.lengths.contains(&values.len()) {
            let wanted = self.lengths.clone();
            return Err(Violation::Length { name: name(), found: values.len(), wanted });
        }
        let Some(values) = values.strip_prefix(&self.fixed[..]) else {
            return Err(Violation::Asymmetric { name: name() });
        };
        let violation = match self.domain {
            Domain::OneOf(_) => None,
            Domain::Characters(_) if [values.first(), values.last()].contains(&Some(&SPACE)) => {
                Some(Violation::OuterSpace { name: name() })
            }
            Domain::Characters(class) => (values.iter().find(|&&code| !class.holds(code)))
                .and_then(|&code| char::from_u32(code as u32))
                .map(|found| Violation::Character { name: name(), found }),
            Domain::Parents => ((2..).zip(values))
                .find(|&(child, parent)| !(1..child).contains(parent))
                .map(|(child, &parent)| Violation::Parent { name: name(), child, parent }),
            Domain::Permutation => self.check_numbers(values, false, true),
            Domain::Numbers { sorted, distinct, .. } => {
                self.check_numbers(values, *sorted, *distinct)
            }
        };
        violation.map_or(Ok(()), Err)
    }

    fn check_numbers(&self, values: &[i64], sorted: bool, distinct: bool) -> Option<Violation> {
        let name = || self.name.text.clone();
        let shown = |value: &i64| match self.name.decimals {
            0 => value.to_string(),
            decimals => (*value as f64 / 10_f64.powi(decimals as i32)).to_string(),
        };
        if let Some(value) = values.iter().find(|value| !self.range.contains(value)) {
            let [found, low, high] = [value, self.range.start(), self.range.end()].map(shown);
            return Some(Violation::OutOfRange { name: name(), found, low, high });
        }
        if sorted && !values.is_sorted() {
            return Some(Violation::Unsorted { name: name() });
        }
        let mut seen = distinct.then(|| HashSet::with_capacity(values.len()))?;
        let &value = values.iter().find(|&&value| !seen.insert(value))?;
        Some(Violation::Repeated { name: name(), value })
    }

    /// Moves numbers as little as it takes to meet those rules and lie in `range`, keeping their order.
    pub(super) fn conform(&self, values: &mut [i64], range: RangeInclusive<i64>) {
        let (low, high) = range.into_inner();
        let (sorted, distinct) = match self.domain {
            Domain::OneOf(_) => return,
            Domain::Characters(class) => {
                let letter = class.iter().copied().find(|&code| code != SPACE).unwrap_or(SPACE);
                let last = values.len().wrapping_sub(1);
                for at in [0, last] {
                    values
                        .get_mut(at)
                        .filter(|code| **code == SPACE)
                        .into_iter()
                        .for_each(|code| *code = letter);
                }
                return;
            }
            Domain::Parents => {
                let latest = (1..).zip(values);
                return latest.for_each(|(latest, parent)| *parent = (*parent).clamp(1, latest));
            }
            Domain::Permutation => (false, true),
            Domain::Numbers { sorted, distinct, .. } => (*sorted, *distinct),
        };
        if sorted {
            values.sort_unstable();
        }
        match distinct {
            true => spread_out(values, low, high),
            false => values.iter_mut().for_each(|value| *value = (*value).clamp(low, high)),
        }
    }
}

/// Where a walk's values come from. `at` is always a place in the spec's text.
pub(super) trait Supplier {
    /// Whether a walk that has broken a rule goes on to the end before it says so.
    const IS_PATIENT: bool = false;
    /// Whether it takes its values from a text, in which a count that is not printed cannot be seen.
    const IS_READER: bool = false;
    /// Whether rows that come out of order are to be sorted, and not refused.
    const SORTS_ROWS: bool = false;

    fn values(&mut self, request: &Request<'_>) -> Result<Run, Violation>;

    /// The place of one of the `candidates`, of which there are some.
    fn pick(
        &mut self,
        request: &Request<'_>,
        candidates: Candidates<'_>,
    ) -> Result<usize, Violation>;

    /// The alternatives to try for a row, in order.
    fn alternatives(&mut self, at: usize, count: usize) -> Range<usize>;

    /// Called before the edges of a graph are asked for.
    fn start_graph(
        &mut self,
        _: GraphKind,
        _vertices: usize,
        _edges: usize,
    ) -> Result<(), Violation> {
        Ok(())
    }

    /// Its ends count from 1, however they are written.
    fn edge(&mut self, at: usize, kind: GraphKind, vertices: usize) -> Result<[i64; 2], Violation>;

    /// A row is one pass through a repeat, or one edge.
    fn start_rows(&mut self, _at: usize, _count: usize) {}

    fn start_row(&mut self) {}

    fn end_rows(&mut self) {}

    fn literal(&mut self, _: &str, _is_joined: bool) -> Result<(), Violation> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), Violation> {
        Ok(())
    }

    /// How often to redraw an item that breaks a condition.
    fn retries(&self, _: &Item) -> usize {
        0
    }

    /// Likewise for a row that is like an earlier one, when there are so many of those.
    fn row_retries(&self, _earlier: usize) -> usize {
        0
    }

    /// For a supplier that reads text: where it is, and a way back there.
    fn position(&self) -> usize {
        0
    }

    fn rewind(&mut self, _position: usize) {}

    /// False if the text shows that an open repeat is over.
    fn may_have_row(&self, _: &Repeat) -> bool {
        true
    }

    /// An open repeat has ended because the next row did not fit, for this reason.
    fn has_given_up(&mut self, _: WalkError) {}
}
