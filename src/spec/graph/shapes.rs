//! Random trees and graphs, in the shapes that break programs.

use std::collections::HashSet;

use super::Edge;
use crate::Draw;
use crate::spec::ast::GraphKind;

/// A tree of a random shape, or a path: for each vertex after 0, an earlier one.
pub(in crate::spec) fn parents(
    draw: &mut Draw<'_>,
    vertices: usize,
    is_path: bool,
) -> impl Iterator<Item = u32> {
    let shape = if is_path { 0 } else { draw.below(9) };
    let spine = 1 + draw.below(vertices);
    let parent = move |child: usize| match shape {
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
    (1..vertices).map(parent).map(|parent| parent as u32)
}

/// A graph of a random shape, or one built on a path from the first vertex to the last. `edges` must
/// be among the kind's [`edge_counts`](GraphKind::edge_counts).
pub(in crate::spec) fn random(
    draw: &mut Draw<'_>,
    kind: GraphKind,
    vertices: usize,
    edges: usize,
    is_path: bool,
) -> Vec<Edge> {
    // Until they are labelled, vertices count from 0 and their order is a topological one.
    let mut chosen: Vec<Edge> = Vec::with_capacity(edges);
    if kind.connected || is_path || draw.one_in(2) {
        chosen.extend(parents(draw, vertices, is_path).zip(1..).map(Edge::from).take(edges));
    }
    if edges > chosen.len() {
        add_edges(draw, kind, vertices, edges, &mut chosen);
    }
    let mut labels: Vec<u32> = (1..=vertices as u32).collect();
    match draw.below(6) {
        _ if is_path => {}
        0 => {}
        1 => labels.reverse(),
        // Many problems ask for the way from the first vertex to the last.
        2 if vertices > 2 => draw.shuffle(&mut labels[1..vertices - 1]),
        _ => draw.shuffle(&mut labels),
    }
    if !draw.one_in(6) {
        draw.shuffle(&mut chosen);
    }
    if !kind.directed && !draw.one_in(4) {
        chosen.iter_mut().for_each(|edge| edge.swap(0, draw.below(2)));
    }
    chosen.as_flattened_mut().iter_mut().for_each(|end| *end = labels[*end as usize]);
    chosen
}

fn add_edges(
    draw: &mut Draw<'_>,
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
        let edge = kind.key([from as u32, ((from + step) % vertices) as u32]);
        if seen.insert(edge) {
            chosen.push(edge);
        }
    }
}
