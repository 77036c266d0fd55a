//! What a walk asks for, and whom it asks.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use super::ast::{Domain, GraphKind, Item, Name};
use super::instance::{Row, Run};

/// A request for the values of one item.
pub(super) struct Ask<'a> {
    pub(super) name: &'a Name,
    pub(super) is_count: bool,
    pub(super) domain: &'a Domain,
    pub(super) lengths: RangeInclusive<usize>,
    /// For numbers, what each may be; for a string, its lengths again.
    pub(super) range: RangeInclusive<i64>,
    /// For a generator: the part of `range` that later conditions and graphs leave room for.
    pub(super) advised: RangeInclusive<i64>,
    /// If the item counts the edges of a graph, the vertices of that graph.
    pub(super) vertices: Option<usize>,
    /// How many times the enclosing repeats run in all.
    pub(super) rows: usize,
    /// How many earlier values for this item have broken a condition.
    pub(super) attempt: usize,
    /// What stood here in the input being mended.
    pub(super) old: &'a [i64],
}

impl Ask<'_> {
    /// The rules that hold within one item.
    pub(super) fn check(&self, values: &[i64]) -> Result<(), String> {
        let (name, (least, most)) = (&self.name.text, self.lengths.clone().into_inner());
        if !self.lengths.contains(&values.len()) {
            let wanted =
                if least == most { least.to_string() } else { format!("{least} to {most}") };
            return Err(format!("`{name}` has length {}, not {wanted}", values.len()));
        }
        let (sorted, distinct) = match self.domain {
            Domain::Characters(class) => {
                let stray = values
                    .iter()
                    .find(|code| !class.contains(code))
                    .and_then(|&code| char::from_u32(code as u32));
                return stray.map_or(Ok(()), |stray| {
                    Err(format!("`{name}` holds {stray:?}, which is not in its class"))
                });
            }
            Domain::Parents => {
                let late = (2..).zip(values).find(|&(child, parent)| !(1..child).contains(parent));
                return late.map_or(Ok(()), |(child, parent)| {
                    Err(format!(
                        "`{name}` gives vertex {child} the parent {parent}, which is outside 1..{}",
                        child - 1
                    ))
                });
            }
            Domain::Permutation => (false, true),
            Domain::Numbers { sorted, distinct, .. } => (*sorted, *distinct),
        };
        let mut seen = HashSet::with_capacity(if distinct { values.len() } else { 0 });
        if let Some(value) = values.iter().find(|value| !self.range.contains(value)) {
            let shown = |value: &i64| match self.name.decimals {
                0 => value.to_string(),
                decimals => (*value as f64 / 10_f64.powi(decimals as i32)).to_string(),
            };
            Err(format!(
                "`{name}` holds {}, which is outside {}..{}",
                shown(value),
                shown(self.range.start()),
                shown(self.range.end())
            ))
        } else if sorted && !values.is_sorted() {
            Err(format!("`{name}` is not sorted"))
        } else if let Some(value) = values.iter().find(|&&value| distinct && !seen.insert(value)) {
            Err(format!("`{name}` holds {value} twice"))
        } else {
            Ok(())
        }
    }
}

/// Where values come from. An error says what was found instead.
pub(super) trait Source {
    fn values(&mut self, ask: &Ask<'_>) -> Result<Run, String>;

    /// The alternatives to try for a row, in order.
    fn choices(&mut self, count: usize, old: Option<&Row>) -> Range<usize>;

    /// Called before the edges of a graph are asked for.
    fn start_graph(&mut self, _: GraphKind, _vertices: usize, _edges: usize) {}

    fn edge(&mut self, old: Option<&Row>) -> Result<[i64; 2], String>;

    fn literal(&mut self, _: &str) -> Result<(), String> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), String> {
        Ok(())
    }

    /// How often to redraw an item that breaks a condition.
    fn retries(&self, _: &Item) -> usize {
        0
    }

    /// For a source that reads text: where it is, and a way back there.
    fn position(&self) -> usize {
        0
    }

    fn rewind(&mut self, _position: usize) {}
}
