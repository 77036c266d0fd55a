//! Trees and graphs: what they can hold, and how they lose vertices.

mod rules;
mod shapes;

use std::collections::HashSet;
use std::iter::successors;
use std::mem::replace;
use std::ops::{Range, RangeInclusive};

pub(super) use self::rules::{check_edge, check_whole};
pub(super) use self::shapes::{parents, random};
use super::ast::GraphKind;
use super::instance::Row;

/// Two vertices, numbered from 1. Narrow, so that more of a large graph stays in the cache.
pub(super) type Edge = [u32; 2];

impl GraphKind {
    pub(super) fn edge_counts(self, vertices: usize) -> RangeInclusive<usize> {
        let ordered_pairs = vertices.saturating_mul(vertices.saturating_sub(1));
        let least = if self.connected { vertices.saturating_sub(1) } else { 0 };
        least..=if self.has_both_ways() { ordered_pairs } else { ordered_pairs / 2 }
    }

    fn has_both_ways(self) -> bool {
        self.directed && !self.acyclic
    }

    /// What two edges share if they may not both be there.
    fn key(self, [from, to]: Edge) -> Edge {
        if self.has_both_ways() || from < to { [from, to] } else { [to, from] }
    }
}

/// Searches outward from the roots, ignoring directions. Gives each vertex reached, nearest first,
/// with the one that it was reached from; a root has itself.
fn spread(rows: &[Row], is_root: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
    let vertices = last_vertex(rows);
    let mut neighbours = vec![Vec::new(); vertices + 1];
    for [from, to] in rows.iter().map(|row| row.ends.map(|end| end as usize)) {
        neighbours[from].push(to);
        neighbours[to].push(from);
    }
    let mut is_reached: Vec<bool> =
        (0..=vertices).map(|vertex| vertex > 0 && is_root(vertex)).collect();
    let mut order: Vec<_> =
        (1..=vertices).filter(|&it| is_reached[it]).map(|it| (it, it)).collect();
    let mut done = 0;
    while let Some(&(vertex, _)) = order.get(done) {
        let fresh =
            neighbours[vertex].iter().filter(|&&next| !replace(&mut is_reached[next], true));
        order.extend(fresh.map(|&next| (next, vertex)));
        done += 1;
    }
    order
}

fn last_vertex(rows: &[Row]) -> usize {
    rows.iter().flat_map(|row| row.ends).max().unwrap_or(0) as usize
}

/// Renumbers the vertices: first the way from vertex 1 to the farthest, then the rest, nearest
/// first. Deleting the highest numbers then prunes twigs and spares the depth.
pub(super) fn number_by_depth(rows: &mut [Row]) {
    let (order, vertices) = (spread(rows, |vertex| vertex == 1), last_vertex(rows));
    let mut parents = vec![0; vertices + 1];
    order.iter().for_each(|&(vertex, parent)| parents[vertex] = parent);
    let farthest = order.last().map(|&(vertex, _)| vertex);
    let way_back: Vec<_> =
        successors(farthest, |&vertex| (vertex != 1).then(|| parents[vertex])).collect();
    let (mut labels, mut used) = (vec![0; vertices + 1], 0);
    for vertex in way_back.into_iter().rev().chain(order.iter().map(|it| it.0)).chain(1..=vertices)
    {
        if labels[vertex] == 0 {
            used += 1;
            labels[vertex] = used;
        }
    }
    rows.iter_mut().for_each(|row| row.ends = row.ends.map(|end| labels[end as usize]));
}

/// Removes the vertices at `gone` (counted from 0) and renumbers the rest. Their edges go too, or,
/// to `contract`, move to the nearest vertex that stays.
pub(super) fn remove_vertices(
    rows: &mut Vec<Row>,
    kind: GraphKind,
    gone: &Range<usize>,
    contract: bool,
) {
    let mut nearest = vec![None; last_vertex(rows) + 1];
    for (vertex, parent) in spread(rows, |vertex| !gone.contains(&(vertex - 1))) {
        nearest[vertex] = nearest[parent].or(Some(vertex));
    }
    let mut seen = HashSet::new();
    rows.retain_mut(|row| {
        let ends = row
            .ends
            .map(|end| nearest[end as usize].filter(|&root| contract || root == end as usize));
        let [Some(from), Some(to)] = ends else { return false };
        row.ends = [from, to].map(|end| if end > gone.end { end - gone.len() } else { end } as u32);
        from != to && seen.insert(kind.key(row.ends))
    });
}

/// Puts edges in the order that is easiest to read.
pub(super) fn sort_edges(rows: &mut [Row], kind: GraphKind) {
    rows.iter_mut().filter(|_| !kind.directed).for_each(|row| row.ends.sort_unstable());
    rows.sort_by_key(|row| row.ends);
}
