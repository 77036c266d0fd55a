//! Trees and graphs: what they can hold, and how they lose vertices.

mod rules;
mod shapes;

use std::collections::{HashSet, VecDeque};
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
    fn key<T: Ord>(self, [from, to]: [T; 2]) -> [T; 2] {
        if self.has_both_ways() || from < to { [from, to] } else { [to, from] }
    }
}

/// For each vertex, the nearest root, ignoring directions.
fn nearest_root(
    vertices: usize,
    edges: &[Edge],
    is_root: impl Fn(usize) -> bool,
) -> Vec<Option<usize>> {
    let mut neighbours = vec![Vec::new(); vertices + 1];
    for &[from, to] in edges {
        neighbours[from as usize].push(to as usize);
        neighbours[to as usize].push(from as usize);
    }
    let mut nearest: Vec<_> =
        (0..=vertices).map(|vertex| (vertex > 0 && is_root(vertex)).then_some(vertex)).collect();
    let mut queue: VecDeque<usize> = nearest.iter().copied().flatten().collect();
    while let Some(vertex) = queue.pop_front() {
        for &next in &neighbours[vertex] {
            if nearest[next].is_none() {
                nearest[next] = nearest[vertex];
                queue.push_back(next);
            }
        }
    }
    nearest
}

/// Removes the vertices at `gone` (counted from 0) and renumbers the rest. Their edges go too, or,
/// to `contract`, move to the nearest vertex that stays.
pub(super) fn remove_vertices(
    rows: &mut Vec<Row>,
    kind: GraphKind,
    gone: &Range<usize>,
    contract: bool,
) {
    let edges: Vec<Edge> = rows.iter().map(|row| row.ends).collect();
    let vertices = edges.iter().flatten().max().map_or(0, |&vertex| vertex as usize);
    let nearest = nearest_root(vertices, &edges, |vertex| !gone.contains(&(vertex - 1)));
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
