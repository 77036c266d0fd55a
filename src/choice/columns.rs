//! A trace seen as columns, each with all that one place in the generator asked for, and a supply
//! that answers from those with some of them reshaped.
//!
//! A shape is fitted to each request as it comes. So it follows bounds that depend on earlier values,
//! and a count or an alternative can change without putting the later values out of step.

use super::supply::Supply;
use super::trace::{Choice, Kind, Role, Site};
use crate::values::Random;
use crate::values::shapes::Shape;

/// A shape runs along each sequence that is longer than this, and otherwise along the whole column.
const SHORT: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub site: Site,
    pub kind: Kind,
    depth: u16,
}

impl Key {
    fn of(&Choice { site, kind, depth, .. }: &Choice) -> Key {
        Key { site, kind, depth }
    }
}

pub struct Column {
    pub key: Key,
    pub role: Role,
    pub values: Vec<i128>,
    /// Whether every value had no other to choose from, or was the least or the most of those.
    pub is_fixed: bool,
    pub is_least: bool,
    pub is_most: bool,
}

/// In the order in which they start.
pub fn columns(trace: &[Choice]) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    for choice in trace.iter().skip(1) {
        let key = Key::of(choice);
        let at = columns.iter().position(|column| column.key == key).unwrap_or_else(|| {
            let values = Vec::new();
            columns.push(Column {
                key,
                role: choice.role,
                values,
                is_fixed: true,
                is_least: true,
                is_most: true,
            });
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
pub struct Edit {
    pub key: Key,
    pub shape: Shape,
    /// Whether its values must stay within the size.
    pub is_count: bool,
}

struct Cursor<'a> {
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

pub struct Reshaper<'a> {
    cursors: Vec<Cursor<'a>>,
    /// The latest sequence at each depth.
    sequences: Vec<Sequence>,
    size: usize,
    /// Raised counts multiply, so after this many answers the rest are the simplest.
    answers_left: usize,
    random: Random,
}

impl<'a> Reshaper<'a> {
    pub fn new(columns: &'a [Column], edits: &[Edit], size: usize, most: usize) -> Self {
        let cursor = |column: &'a Column| {
            let edit = edits.iter().find(|edit| edit.key == column.key).copied();
            Cursor { column, edit, taken: 0, known: None }
        };
        let (cursors, random) = (columns.iter().map(cursor).collect(), Random::seeded(0, size));
        Reshaper { cursors, sequences: Vec::new(), size, answers_left: most, random }
    }

    pub fn reshape(&mut self, request: &Choice) -> i128 {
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
        let is_wanted = |cursor: &&mut Cursor<'_>| cursor.column.key == Key::of(request);
        let cursor = self.cursors.iter_mut().find(is_wanted).filter(|_| self.answers_left > 0)?;
        let (values, taken) = (&cursor.column.values, cursor.taken);
        cursor.taken += 1;
        let Some(Edit { shape, is_count, .. }) = cursor.edit else {
            return Some(values[taken % values.len()]);
        };
        let most = if is_count { request.nearest_legal(self.size as i128) } else { request.high };
        let range = [request.low, most.max(request.low)];
        if let Some((_, value)) = cursor.known.filter(|known| known.0 == range) {
            return Some(value);
        }
        let (at, length) = match sequence.length > SHORT {
            true => (sequence.items_started.saturating_sub(1), sequence.length),
            false => (taken, values.len()),
        };
        let value = shape.value(at % length, length, range, &mut self.random);
        cursor.known = Shape::CONSTANT.contains(&shape).then_some((range, value));
        Some(value)
    }
}

impl Supply for Reshaper<'_> {
    fn answer(&mut self, request: &Choice, _: &mut Random) -> Option<i128> {
        Some(self.reshape(request))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::{from_fn, vec};
    use crate::values::Purpose;
    use crate::{Draw, Generator};

    fn reshaped<G: Generator>(inputs: &G, shapes: &[(usize, Shape)]) -> G::Input {
        let random = || Random::seeded(1, 20).for_purpose(Purpose::Extreme(None));
        let generate = |draw: &mut Draw<'_>| inputs.draw(draw).unwrap();
        let trace = Draw::from(random()).record(20, &mut |draw| drop(generate(draw)));
        let columns = columns(&trace);
        let edit = |&(at, shape): &(usize, Shape)| Edit {
            key: columns[at].key,
            shape,
            is_count: columns[at].key.kind == Kind::Length,
        };
        let edits: Vec<Edit> = shapes.iter().map(edit).collect();
        generate(&mut Draw::supplied(Reshaper::new(&columns, &edits, 20, 1000), random()))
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
