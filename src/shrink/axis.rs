//! The lists in a trace, and the counts that they depend on.

use std::ops::Range;

use crate::choice::Choice;

/// Some items that follow one another in a trace.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct List {
    /// Where each item starts, and then where the last ends.
    pub(super) bounds: Vec<usize>,
}

impl List {
    pub(super) fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub(super) fn item(&self, index: usize) -> Range<usize> {
        self.bounds[index]..self.bounds[index + 1]
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.len()).map(|index| self.item(index))
    }

    pub(super) fn span(&self) -> Range<usize> {
        self.bounds[0]..self.bounds[self.len()]
    }

    /// The items of the sequence whose length stands at `header`.
    pub(super) fn under(trace: &[Choice], header: usize) -> List {
        let depth = trace[header].depth;
        let end = end_of_run(trace, header + 1, |choice| choice.depth > depth);
        let starts = |&at: &usize| trace[at].starts_item && trace[at].depth == depth + 1;
        List { bounds: (header + 1..end).filter(starts).chain([end]).collect() }
    }

    /// Every `width` items as one.
    pub(super) fn rows(&self, width: usize) -> List {
        let first = self.len() % width;
        List { bounds: self.bounds[first..].iter().copied().step_by(width).collect() }
    }

    /// Every `width` items as a list of their own.
    pub(super) fn split(&self, width: usize) -> impl Iterator<Item = List> {
        self.bounds.windows(width + 1).step_by(width).map(|row| List { bounds: row.to_vec() })
    }
}

/// The first place from `start` on whose choice does not `belong`.
pub(super) fn end_of_run(
    trace: &[Choice],
    start: usize,
    belongs: impl Fn(&Choice) -> bool,
) -> usize {
    start + trace[start..].iter().take_while(|choice| belongs(choice)).count()
}

/// A count, and all that depends on it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Axis {
    pub(super) count: usize,
    /// How many positions it has. A list with fewer items, such as parents, lines up with its end.
    pub(super) len: usize,
    pub(super) lists: Vec<List>,
    /// The choices that are positions along it.
    pub(super) positions: Vec<usize>,
}
