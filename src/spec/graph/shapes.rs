//! Random trees and graphs, in the shapes that break programs.

use std::collections::HashSet;

use super::Edge;
use crate::Draw;
use crate::spec::ast::GraphKind;

/// A graph of a random shape. `edges` must be among the kind's [`edge_counts`](GraphKind::edge_counts).
pub(in crate::spec) fn random(
    draw: &mut Draw<'_>,
    kind: GraphKind,
    vertices: usize,
    edges: usize,
) -> Vec<Edge> {
    // Until they are labelled, vertices count from 0 and their order is a topological one.
    let mut chosen: Vec<Edge> = Vec::with_capacity(edges);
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
        chosen.extend(
            (1..vertices).take(edges).map(|child| [parent(draw, child) as u32, child as u32]),
        );
    }
    if edges > chosen.len() {
        add_edges(draw, kind, vertices, edges, &mut chosen);
    }
    let mut labels: Vec<u32> = (1..=vertices as u32).collect();
    match draw.below(6) {
        0 => {}
        1 => labels.reverse(),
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
