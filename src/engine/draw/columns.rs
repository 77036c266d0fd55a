//! A trace seen as columns, each with all that one place in the generator asked for, and a supply
//! that answers from those with some of them reshaped.
//!
//! A shape is fitted to each request as it comes. So it follows bounds that depend on earlier values,
//! and a count or an alternative can change without putting the later values out of step.

use fastrand::Rng;

use super::{Choice, Kind, Shape, Site};

/// A shape runs along each sequence that is longer than this, and otherwise along the whole column.
const SHORT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key {
    pub(crate) site: Site,
    pub(crate) kind: Kind,
    depth: u16,
}

impl Key {
    fn of(&Choice { site, kind, depth, .. }: &Choice) -> Key {
        Key { site, kind, depth }
    }
}

pub(crate) struct Column {
    pub(crate) key: Key,
    pub(crate) values: Vec<i128>,
    /// Whether every value had no other to choose from, or was the least or the most of those.
    pub(crate) is_fixed: bool,
    pub(crate) is_least: bool,
    pub(crate) is_most: bool,
}

/// In the order in which they start.
pub(crate) fn columns(trace: &[Choice]) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    for choice in trace.iter().skip(1) {
        let key = Key::of(choice);
        let at = columns.iter().position(|it| it.key == key).unwrap_or_else(|| {
            let values = Vec::new();
            columns.push(Column { key, values, is_fixed: true, is_least: true, is_most: true });
            columns.len() - 1
        });
        let column = &mut columns[at];
        column.values.push(choice.value);
        column.is_fixed &= choice.low == choice.high;
        column.is_least &= choice.value == choice.low;
        column.is_most &= choice.value == choice.high;
    }
    columns
}

/// A new shape for one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Edit {
    pub(crate) key: Key,
    pub(crate) shape: Shape,
    /// Whether its values must stay within the size.
    pub(crate) is_count: bool,
}

struct Source<'a> {
    column: &'a Column,
    edit: Option<Edit>,
    taken: usize,
    /// The last request's bounds and its answer, if the shape is constant.
    known: Option<([i128; 2], i128)>,
}

#[derive(Clone, Copy, Default)]
struct Sequence {
    length: usize,
    items_started: usize,
}

pub(crate) struct Reshaper<'a> {
    sources: Vec<Source<'a>>,
    /// The latest sequence at each depth.
    sequences: Vec<Sequence>,
    size: usize,
    /// Raised counts multiply, so after this many answers the rest are the simplest.
    answers_left: usize,
    rng: Rng,
}

impl<'a> Reshaper<'a> {
    pub(crate) fn new(columns: &'a [Column], edits: &[Edit], size: usize, most: usize) -> Self {
        let source = |column: &'a Column| {
            let edit = edits.iter().find(|it| it.key == column.key).copied();
            Source { column, edit, taken: 0, known: None }
        };
        let (sources, rng) = (columns.iter().map(source).collect(), Rng::with_seed(0));
        Reshaper { sources, sequences: Vec::new(), size, answers_left: most, rng }
    }

    pub(crate) fn answer(&mut self, request: &Choice) -> i128 {
        let depth = usize::from(request.depth);
        self.sequences.resize(self.sequences.len().max(depth + 2), Sequence::default());
        self.sequences[depth].items_started += usize::from(request.starts_item);
        self.answers_left = self.answers_left.saturating_sub(1);
        let value = self.value(request, self.sequences[depth]).unwrap_or(0);
        let value = request.nearest_legal(value);
        if request.kind == Kind::Length {
            self.sequences[depth + 1] = Sequence { length: value as usize, items_started: 0 };
        }
        value
    }

    fn value(&mut self, request: &Choice, sequence: Sequence) -> Option<i128> {
        let is_wanted = |it: &&mut Source<'_>| it.column.key == Key::of(request);
        let source = self.sources.iter_mut().find(is_wanted).filter(|_| self.answers_left > 0)?;
        let (values, taken) = (&source.column.values, source.taken);
        source.taken += 1;
        let Some(Edit { shape, is_count, .. }) = source.edit else {
            return Some(values[taken % values.len()]);
        };
        let most = if is_count { request.nearest_legal(self.size as i128) } else { request.high };
        let range = [request.low, most.max(request.low)];
        if let Some((_, value)) = source.known.filter(|known| known.0 == range) {
            return Some(value);
        }
        let (at, length) = match sequence.length > SHORT {
            true => (sequence.items_started.saturating_sub(1), sequence.length),
            false => (taken, values.len()),
        };
        let value = shape.value(at % length, length, range, &mut self.rng);
        source.known = Shape::CONSTANT.contains(&shape).then_some((range, value));
        Some(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::draw::Random;
    use crate::engine::shrink::record;
    use crate::generate::{from_fn, vec};
    use crate::{Draw, Generator};

    fn reshaped<G: Generator>(inputs: &G, shapes: &[(usize, Shape)]) -> G::Input {
        let trace = record(inputs, &mut Random::seeded(1, 20).at_full_size(true).into()).1;
        let columns = columns(&trace);
        let edit = |&(at, shape): &(usize, Shape)| Edit {
            key: columns[at].key,
            shape,
            is_count: columns[at].key.kind == Kind::Length,
        };
        let edits: Vec<Edit> = shapes.iter().map(edit).collect();
        record(inputs, &mut Draw::reshaping(Reshaper::new(&columns, &edits, 20, 1000), 20))
            .0
            .unwrap()
    }

    #[test]
    fn a_shape_follows_a_changed_length() {
        let list = reshaped(&vec(0..=9, 0..=1000), &[(0, Shape::Middle), (1, Shape::OddLast)]);
        assert_eq!(list, [0, 0, 0, 0, 0, 0, 0, 0, 0, 1]);
    }

    #[test]
    fn a_shape_follows_bounds_that_depend_on_earlier_values() {
        let span = from_fn(|draw| {
            let start = draw.integer(0..=19);
            Some((start, draw.integer(start..=19)))
        });
        let spans = reshaped(&vec(span, 0..=1000), &[(1, Shape::Ascending), (2, Shape::Least)]);
        assert_eq!(spans, Vec::from_iter((0..20).map(|at| (at, at))));
    }
}
