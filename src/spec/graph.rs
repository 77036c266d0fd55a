//! Trees and graphs: their rules, their shapes, and how they lose vertices.

use std::collections::{HashSet, VecDeque};
use std::ops::{Range, RangeInclusive};

use super::ast::GraphKind;
use super::instance::Row;
use crate::Draw;

/// Two vertices, numbered from 1.
pub(super) type Edge = [i64; 2];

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

/// Checks a graph an edge at a time, so that an error has a place.
pub(super) struct Checker {
    kind: GraphKind,
    vertices: usize,
    /// With no edge to spare, any cycle is an error, so repeats need no set of their own.
    is_tree: bool,
    seen: HashSet<Edge>,
    /// Disjoint sets of joined vertices. The least of each is its root.
    leaders: Vec<u32>,
    /// Kept only to look for directed cycles.
    edges: Vec<Edge>,
}

impl Checker {
    pub(super) fn new(kind: GraphKind, vertices: usize, edges: usize) -> Self {
        let is_tree = kind.connected && edges + 1 == vertices;
        let (seen, leaders) = (
            HashSet::with_capacity(if is_tree { 0 } else { edges }),
            (0..=vertices as u32).collect(),
        );
        Checker { kind, vertices, is_tree, seen, leaders, edges: Vec::new() }
    }

    fn root(&mut self, mut vertex: usize) -> usize {
        while self.leaders[vertex] as usize != vertex {
            self.leaders[vertex] = self.leaders[self.leaders[vertex] as usize];
            vertex = self.leaders[vertex] as usize;
        }
        vertex
    }

    pub(super) fn add(&mut self, edge @ [from, to]: Edge) -> Result<(), String> {
        if let Some(end) = edge.iter().find(|&end| !(1..=self.vertices as i64).contains(end)) {
            return Err(format!("vertex {end} is outside 1..{}", self.vertices));
        }
        let [first, second] = edge.map(|end| self.root(end as usize));
        self.leaders[first.max(second)] = first.min(second) as u32;
        self.edges.extend(self.kind.acyclic.then_some(edge));
        if from == to {
            Err(format!("the edge {from} {to} is a loop"))
        } else if self.is_tree && first == second {
            Err(format!("the edge {from} {to} closes a cycle, so the graph is not connected"))
        } else if !self.is_tree && !self.seen.insert(self.kind.key(edge)) {
            Err(format!("{from} and {to} are already joined"))
        } else {
            Ok(())
        }
    }

    pub(super) fn finish(self) -> Result<(), String> {
        let is_root = |&vertex: &usize| self.leaders[vertex] as usize == vertex;
        if let Some(lost) = (2..=self.vertices).find(is_root).filter(|_| self.kind.connected) {
            return Err(format!("the graph is not connected: nothing joins {lost} to 1"));
        }
        if self.kind.acyclic {
            let (mut waiting, mut targets) =
                (vec![0; self.vertices + 1], vec![Vec::new(); self.vertices + 1]);
            for &[from, to] in &self.edges {
                waiting[to as usize] += 1;
                targets[from as usize].push(to as usize);
            }
            let mut free: Vec<usize> =
                (1..=self.vertices).filter(|&vertex| waiting[vertex] == 0).collect();
            while let Some(vertex) = free.pop() {
                for &target in &targets[vertex] {
                    waiting[target] -= 1;
                    free.extend((waiting[target] == 0).then_some(target));
                }
            }
            if waiting.iter().any(|&edges| edges > 0) {
                return Err("the graph has a cycle".to_owned());
            }
        }
        Ok(())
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
        row.ends = [from, to].map(|end| if end > gone.end { end - gone.len() } else { end } as i64);
        from != to && seen.insert(kind.key(row.ends))
    });
}

/// A graph of a random shape. `edges` must be among the kind's [`edge_counts`](GraphKind::edge_counts).
pub(super) fn random(
    draw: &mut Draw<'_>,
    kind: GraphKind,
    vertices: usize,
    edges: usize,
) -> Vec<Edge> {
    // Until they are labelled, vertices count from 0 and their order is a topological one.
    let mut chosen: Vec<[usize; 2]> = Vec::new();
    if kind.connected || draw.one_in(2) {
        let (shape, spine) = (draw.below(9), 1 + draw.below(vertices));
        let parent = |draw: &mut Draw<'_>, child: usize| match shape {
            0 => child - 1,
            1 => 0,
            2 => (child - 1) / 2,
            // A caterpillar, a broom, and a deep, thin tree.
            3 | 4 if child < spine => child - 1,
            3 => draw.below(spine),
            4 => spine - 1,
            5 => child - 1 - draw.below(child.min(3)),
            _ => draw.below(child),
        };
        chosen.extend((1..vertices).take(edges).map(|child| [parent(draw, child), child]));
    }
    if edges > chosen.len() {
        add_edges(draw, kind, vertices, edges, &mut chosen);
    }
    let mut labels: Vec<i64> = (1..=vertices as i64).collect();
    match draw.below(6) {
        0 => {}
        1 => labels.reverse(),
        _ => draw.shuffle(&mut labels),
    }
    if !draw.one_in(6) {
        draw.shuffle(&mut chosen);
    }
    let flips = !kind.directed && !draw.one_in(4);
    let label = |[from, to]: [usize; 2]| {
        if flips && draw.one_in(2) {
            [labels[to], labels[from]]
        } else {
            [labels[from], labels[to]]
        }
    };
    chosen.into_iter().map(label).collect()
}

fn add_edges(
    draw: &mut Draw<'_>,
    kind: GraphKind,
    vertices: usize,
    edges: usize,
    chosen: &mut Vec<[usize; 2]>,
) {
    let mut seen: HashSet<[usize; 2]> = chosen.iter().copied().collect();
    // Guessing would be slow to find the last free pairs of a dense graph.
    if edges > kind.edge_counts(vertices).end() / 3 {
        let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| [from, to]));
        let mut free: Vec<_> = pairs
            .filter(|&it| it[0] != it[1] && kind.key(it) == it && !seen.contains(&it))
            .collect();
        draw.shuffle(&mut free);
        chosen.extend(&free[..edges - chosen.len()]);
    }
    let local = draw.one_in(3);
    while chosen.len() < edges {
        let from = draw.below(vertices);
        let step = 1 + if local && !draw.one_in(4) {
            draw.below(3.min(vertices - 1))
        } else {
            draw.below(vertices - 1)
        };
        let edge = kind.key([from, (from + step) % vertices]);
        if seen.insert(edge) {
            chosen.push(edge);
        }
    }
}
