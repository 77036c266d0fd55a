//! Random trees and graphs, in the shapes that break programs.

use std::collections::HashSet;

use super::Edge;
use crate::engine::draw::Random;
use crate::input_spec::ast::GraphKind;
use crate::input_spec::random::shuffle;

/// A tree of a random shape, or a path: for each vertex after 0, an earlier one.
pub(in crate::input_spec) fn parents(
    random: &mut Random<'_>,
    vertices: usize,
    is_path: bool,
) -> impl Iterator<Item = u32> {
    let shape = if is_path { 0 } else { random.below(9) };
    let spine = 1 + random.below(vertices);
    let parent = move |child: usize| match shape {
        0 => child - 1,
        1 => 0,
        2 => (child - 1) / 2,
        // A caterpillar, a broom, and a deep, thin tree.
        3 | 4 if child < spine => child - 1,
        3 => random.below(spine),
        4 => spine - 1,
        5 => child - 1 - random.below(child.min(3)),
        _ => random.below(child),
    };
    (1..vertices).map(parent).map(|parent| parent as u32)
}

/// A graph of a random shape, or one built on a path from the first vertex to the last. `edges` must
/// be among the kind's [`edge_counts`](GraphKind::edge_counts).
pub(in crate::input_spec) fn random(
    random: &mut Random<'_>,
    kind: GraphKind,
    vertices: usize,
    edges: usize,
    is_path: bool,
) -> Vec<Edge> {
    // Until they are labelled, vertices count from 0 and their order is a topological one.
    let mut chosen: Vec<Edge> = Vec::with_capacity(edges);
    if kind.connected || is_path || random.one_in(2) {
        chosen.extend(parents(random, vertices, is_path).zip(1..).map(Edge::from).take(edges));
    }
    if edges > chosen.len() {
        add_edges(random, kind, vertices, edges, &mut chosen);
    }
    let mut labels: Vec<u32> = (1..=vertices as u32).collect();
    match random.below(6) {
        _ if is_path => {}
        0 => {}
        1 => labels.reverse(),
        // Many problems ask for the way from the first vertex to the last.
        2 if vertices > 2 => shuffle(random, &mut labels[1..vertices - 1]),
        _ => shuffle(random, &mut labels),
    }
    if !random.one_in(6) {
        shuffle(random, &mut chosen);
    }
    if !kind.directed && !random.one_in(4) {
        chosen.iter_mut().for_each(|edge| edge.swap(0, random.below(2)));
    }
    chosen.as_flattened_mut().iter_mut().for_each(|end| *end = labels[*end as usize]);
    chosen
}

fn add_edges(
    random: &mut Random<'_>,
    kind: GraphKind,
    vertices: usize,
    edges: usize,
    chosen: &mut Vec<Edge>,
) {
    let mut seen: HashSet<Edge> = HashSet::with_capacity(edges);
    seen.extend(&*chosen);
    // Guessing would be slow to find the last free pairs of a dense graph.
    if edges > kind.edge_counts(vertices).end() / 3 {
        let pairs =
            (0..vertices as u32).flat_map(|from| (0..vertices as u32).map(move |to| [from, to]));
        let mut free: Vec<_> = pairs
            .filter(|&it| it[0] != it[1] && kind.key(it) == it && !seen.contains(&it))
            .collect();
        shuffle(random, &mut free);
        chosen.extend(&free[..edges - chosen.len()]);
    }
    let local = random.one_in(3);
    while chosen.len() < edges {
        let from = random.below(vertices);
        let step = 1 + if local && !random.one_in(4) {
            random.below(3.min(vertices - 1))
        } else {
            random.below(vertices - 1)
        };
        let edge = kind.key([from as u32, ((from + step) % vertices) as u32]);
        if seen.insert(edge) {
            chosen.push(edge);
        }
    }
}
