//! Lowers a count by deleting the same stretch from everything that it counts.

use std::ops::Range;

use smallvec::smallvec;

use super::tree::Site;
use crate::spec::ast::{Domain, Expr, Form, Item, Kind, NameId, Spec, Term};
use crate::spec::graph::remove_vertices;
use crate::spec::instance::Node;

pub(super) struct Cut<'a> {
    pub(super) spec: &'a Spec,
    /// The count, and its value before the cut.
    pub(super) name: NameId,
    pub(super) count: usize,
    /// The positions that go, from 0.
    pub(super) gone: Range<usize>,
    /// Whether positions keep pointing at the same elements, and edges are contracted.
    pub(super) remap: bool,
    /// Whether an array's deleted values are added to the one before them.
    pub(super) merge: bool,
}

/// As much of `gone` as there is in a sequence of `len` items.
pub(super) fn within(len: usize, gone: &Range<usize>) -> Range<usize> {
    gone.start.min(len)..gone.end.min(len)
}

impl Cut<'_> {
    /// `site` is where the count stands.
    pub(super) fn apply(&self, site: &Site, nodes: &mut [Node]) {
        if let (Some(block), Some(siblings)) = (site.block(self.spec, nodes), site.siblings(nodes))
        {
            siblings[site.index] = Node::Values(smallvec![(self.count - self.gone.len()) as i64]);
            self.cut_block(block, siblings, site.index + 1);
        }
    }

    fn counts(&self, length: &Expr) -> bool {
        length.numbers().contains(&self.name)
    }

    /// A list of `n-1`, such as parents, lines up with the *end* of a list of `n`.
    fn gone_from(&self, len: usize) -> Range<usize> {
        let start = self.gone.start.saturating_sub(self.count.saturating_sub(len));
        within(len, &(start..start + self.gone.len()))
    }

    fn cut_block(&self, block: &[Item], nodes: &mut [Node], from: usize) {
        for (index, item) in block.iter().enumerate().skip(from) {
            match (&item.kind, &mut nodes[index]) {
                (Kind::Values(run), Node::Values(values)) => {
                    let name = &self.spec.names[run.name];
                    if self.counts(&run.lengths.low) {
                        if self.remap && matches!(run.domain, Domain::Parents) {
                            self.adopt_orphans(values);
                        }
                        if self.merge && name.form == Form::List && self.gone.start < values.len() {
                            values[self.gone.start - 1] =
                                values[self.gone.start - 1].saturating_add(values[self.gone.start]);
                        }
                        values.drain(self.gone_from(values.len()));
                    }
                    if self.remap
                        && !self.spec.is_count(run)
                        && name.bounded_by.contains(&self.name)
                    {
                        let first = i64::from(name.reach.0 > 0);
                        values.iter_mut().for_each(|value| {
                            *value = self.moved(value.saturating_sub(first)) + first
                        });
                    }
                }
                (kind, Node::Rows(rows)) => {
                    match kind {
                        Kind::Graph { vertices, kind, .. } if self.counts(vertices) => {
                            remove_vertices(rows, *kind, &self.gone, self.remap);
                        }
                        Kind::Graph { edges: count, .. } | Kind::Repeat { count, .. }
                            if self.counts(count) =>
                        {
                            rows.drain(self.gone_from(rows.len()));
                        }
                        _ => {}
                    }
                    rows.iter_mut().for_each(|row| {
                        self.cut_block(kind.row_block(row.choice), &mut row.nodes, 0)
                    });
                    if let Kind::Graph {
                        edges: Expr { term: Term::Name(edges), .. }, vertices, ..
                    } = kind
                        && !matches!(vertices.term, Term::Name(same) if same == *edges)
                    {
                        let left = rows.len() as i64;
                        let declares = |item: &Item| matches!(&item.kind, Kind::Values(run) if run.name == *edges);
                        if let Some(at) = block.iter().position(declares) {
                            nodes[at] = Node::Values(smallvec![left]);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// Hands the children of deleted vertices to the nearest ancestor that stays.
    fn adopt_orphans(&self, parents: &mut [i64]) {
        for child in 0..parents.len() {
            let parent = parents[child] as usize;
            if parent > 1 && self.gone.contains(&(parent - 1)) {
                parents[child] = parents[parent - 2];
            }
        }
    }

    /// Where a position (from 0) is after the cut. One that is deleted moves to the gap.
    fn moved(&self, position: i64) -> i64 {
        let (start, end) = (self.gone.start as i64, self.gone.end as i64);
        if position >= end { position - (end - start) } else { position.min(start) }
    }
}
