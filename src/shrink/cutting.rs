//! Takes positions out of an axis: their items go from every list, and the count falls.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;

use super::axis::{Axis, List};
use super::shrinker::{Fit, OutOfTime, Shrinker};
use crate::choice::{Choice, Trace};
use crate::tuning::shrink::EDGE_COUNT_GUESSES;

/// What becomes of the choices that are positions along the axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Positions {
    /// They stay as they are.
    Keep,
    /// They follow their items. One whose item goes moves to the gap.
    Shift,
    /// Likewise, but one whose item goes moves along the edges, or pointers, to one that stays.
    Contract,
    /// Edges go with their vertices.
    DropEdges,
}

/// A trace being edited. Places keep their meaning until it is finished.
pub(super) struct Draft {
    pub(super) choices: Trace,
    is_deleted: Vec<bool>,
}

impl Draft {
    pub(super) fn new(trace: &[Choice]) -> Draft {
        Draft { choices: trace.to_vec(), is_deleted: vec![false; trace.len()] }
    }

    pub(super) fn delete(&mut self, places: Range<usize>) {
        self.is_deleted[places].fill(true);
    }

    pub(super) fn finish(mut self) -> Trace {
        let mut is_deleted = self.is_deleted.into_iter();
        self.choices.retain(|_| is_deleted.next() == Some(false));
        self.choices
    }
}

/// An axis, with its positions read as the edges of a graph where they come in pairs.
pub(super) struct Cutter<'a> {
    trace: &'a [Choice],
    axis: &'a Axis,
    /// The value that stands for the first position: 0 or 1.
    base: i128,
    edges: Option<List>,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(
        shrinker: &mut Shrinker<'_>,
        trace: &'a [Choice],
        axis: &'a Axis,
    ) -> Result<Self, OutOfTime> {
        let base = axis.positions.iter().map(|&at| trace[at].low).fold(1, i128::min);
        let mut cutter = Cutter { trace, axis, base, edges: None };
        if !axis.positions.is_empty() {
            let is_edge_list =
                |list: &List| list.items().all(|item| cutter.within(item).len() == 2);
            cutter.edges = shrinker.lists()?.into_iter().find(is_edge_list);
        }
        Ok(cutter)
    }

    /// The ways to treat positions that are worth trying, best first.
    pub(super) fn ways(&self) -> &'static [Positions] {
        use Positions::*;
        match self.edges {
            Some(_) => &[Contract, DropEdges, Shift],
            None if self.axis.positions.is_empty() => &[Keep],
            None if self.pointers().is_some() => &[Contract, Shift, Keep],
            None => &[Shift, Keep],
        }
    }

    /// Offers the trace without the positions in `gone`, which is sorted.
    pub(super) fn offer(
        &self,
        shrinker: &mut Shrinker<'_>,
        gone: &[usize],
        way: Positions,
    ) -> Result<bool, OutOfTime> {
        let count = self.trace[self.axis.count];
        if !count.allows(count.value - gone.len() as i128) {
            return Ok(false);
        }
        let (draft, edges_lost) = self.draft(gone, way);
        let edited = draft.finish();
        // Edges that the axis does not count have a count of their own, somewhere before them.
        let Some(edges) =
            self.edges.as_ref().filter(|list| edges_lost > 0 && !self.axis.lists.contains(list))
        else {
            return shrinker.offer(&edited, Fit::Any);
        };
        let may_count_edges = |&at: &usize| {
            let choice = &self.trace[at];
            at != self.axis.count && choice.low < choice.high && choice.value == edges.len() as i128
        };
        let depth = self.trace[edges.span().start].depth;
        let outside = (0..edges.span().start)
            .rev()
            .filter(|&at| self.trace[at].depth <= depth.saturating_sub(1));
        for at in outside.filter(may_count_edges).take(EDGE_COUNT_GUESSES) {
            let (mut draft, _) = self.draft(gone, way);
            draft.choices[at].value -= edges_lost as i128;
            if shrinker.offer(&draft.finish(), Fit::Shorter)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The edit, and how many edges it takes away.
    pub(super) fn draft(&self, gone: &[usize], way: Positions) -> (Draft, usize) {
        let mut draft = Draft::new(self.trace);
        draft.choices[self.axis.count].value -= gone.len() as i128;
        let edges = self
            .edges
            .as_ref()
            .filter(|_| matches!(way, Positions::Contract | Positions::DropEdges));
        for list in self.axis.lists.iter().filter(|&list| Some(list) != edges) {
            let offset = self.axis.len - list.len();
            let mut first_free = 0;
            for position in gone {
                let index = position.saturating_sub(offset).max(first_free);
                if index < list.len() {
                    draft.delete(list.item(index));
                }
                first_free = index + 1;
            }
        }
        let replacement_vertices =
            if way == Positions::Contract { self.replacement_vertices(gone) } else { Vec::new() };
        let replacement = |at: usize| {
            let position = self.position(at);
            replacement_vertices.get(position).copied().flatten().unwrap_or(position)
        };
        for &at in self.axis.positions.iter().filter(|_| way != Positions::Keep) {
            let shifted =
                replacement(at) - gone.partition_point(|&vertex| vertex < replacement(at));
            draft.choices[at].value = self.base + shifted as i128;
        }
        let (mut edges_lost, mut kept) = (0, HashSet::new());
        for item in edges.into_iter().flat_map(List::items) {
            let [old, new] =
                [self.ends(item.clone()), self.places_of_ends(item.clone()).map(replacement)];
            let is_moved = old != new;
            let is_cut = new.iter().any(|end| gone.binary_search(end).is_ok());
            let is_repeat = !kept.insert([new[0].min(new[1]), new[0].max(new[1])]);
            if is_cut || is_moved && new[0] == new[1] || way == Positions::Contract && is_repeat {
                draft.delete(item);
                edges_lost += 1;
            }
        }
        (draft, edges_lost)
    }

    /// The vertices: first the way from the first to the farthest, then the rest, nearest first.
    /// Cutting from the end then prunes twigs and spares the depth.
    pub(super) fn vertices_by_depth(&self) -> Option<Vec<usize>> {
        self.edges.as_ref()?;
        let (order, parents) = self.search_from(|vertex| vertex == 0);
        let way_back: Vec<usize> =
            std::iter::successors(order.last().copied(), |&at| parents[at].filter(|_| at != 0))
                .collect();
        let mut is_listed = vec![false; self.axis.len];
        let all = way_back.into_iter().rev().chain(order).chain(0..self.axis.len);
        Some(all.filter(|&vertex| !std::mem::replace(&mut is_listed[vertex], true)).collect())
    }

    /// For each position, the one that takes its place when those in `gone` are contracted.
    fn replacement_vertices(&self, gone: &[usize]) -> Vec<Option<usize>> {
        let (order, parents) = self.search_from(|vertex| gone.binary_search(&vertex).is_err());
        let mut replacement_vertices = vec![None; self.axis.len];
        for vertex in order {
            replacement_vertices[vertex] =
                parents[vertex].and_then(|parent| replacement_vertices[parent]).or(Some(vertex));
        }
        replacement_vertices
    }

    /// A breadth-first search along edges, or against pointers. Gives the vertices in the order
    /// reached, and for each the one that it was reached from; a root has itself.
    fn search_from(&self, is_root: impl Fn(usize) -> bool) -> (Vec<usize>, Vec<Option<usize>>) {
        let mut neighbours = vec![Vec::new(); self.axis.len];
        for [from, to] in self.edges.iter().flat_map(List::items).map(|item| self.ends(item)) {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
        if let Some(list) = self.pointers().filter(|_| self.edges.is_none()) {
            for (from, item) in (self.axis.len - list.len()..).zip(list.items()) {
                neighbours[self.position(self.within(item)[0])].push(from);
            }
        }
        let mut parents: Vec<_> =
            (0..self.axis.len).map(|vertex| is_root(vertex).then_some(vertex)).collect();
        let mut waiting: VecDeque<usize> = parents.iter().copied().flatten().collect();
        let mut order = Vec::new();
        while let Some(vertex) = waiting.pop_front() {
            order.push(vertex);
            for &next in &neighbours[vertex] {
                if parents[next].is_none() {
                    parents[next] = Some(vertex);
                    waiting.push_back(next);
                }
            }
        }
        (order, parents)
    }

    /// A list along the axis in which every item names one position.
    fn pointers(&self) -> Option<&List> {
        self.axis.lists.iter().find(|list| list.items().all(|item| self.within(item).len() == 1))
    }

    /// The places in `item` that hold positions.
    fn within(&self, item: Range<usize>) -> &[usize] {
        let first_from = |start| self.axis.positions.partition_point(|&at| at < start);
        &self.axis.positions[first_from(item.start)..first_from(item.end)]
    }

    fn places_of_ends(&self, edge: Range<usize>) -> [usize; 2] {
        let places = self.within(edge);
        [places[0], places[1]]
    }

    fn ends(&self, edge: Range<usize>) -> [usize; 2] {
        self.places_of_ends(edge).map(|at| self.position(at))
    }

    fn position(&self, at: usize) -> usize {
        (self.trace[at].value - self.base).clamp(0, self.axis.len as i128 - 1) as usize
    }
}
