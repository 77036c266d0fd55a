//! Random trees and graphs, in the shapes that break programs.

use std::collections::HashSet;

use super::{Edge, GraphKind};
use crate::tuning::values::{EDGES_PER_VERTEX, SPARSE_RARITY};
use crate::values::{Hub, Purpose, Random, Timing};

#[derive(Clone, Copy)]
enum Tree {
    Path,
    Star,
    Binary,
    Caterpillar,
    Broom,
    Thin,
    Any,
}

const TREES: [(usize, Tree); 7] = [
    (1, Tree::Path),
    (1, Tree::Star),
    (1, Tree::Binary),
    (1, Tree::Caterpillar),
    (1, Tree::Broom),
    (1, Tree::Thin),
    (3, Tree::Any),
];

/// How vertices are numbered.
#[derive(Clone, Copy)]
enum Labels {
    InOrder,
    Reversed,
    /// Many problems ask for the way from the first vertex to the last.
    EndsInPlace,
    Any,
}

const LABELS: [(usize, Labels); 4] =
    [(1, Labels::InOrder), (1, Labels::Reversed), (1, Labels::EndsInPlace), (3, Labels::Any)];

/// Where the edges beyond a tree go.
#[derive(Clone, Copy, PartialEq)]
enum Extras {
    /// Between one vertex and each of the others.
    Around(Hub),
    /// Each spans as many vertices, which makes a path a narrow grid.
    Grid,
    Any,
}

const EXTRAS: [(usize, Extras); 3] =
    [(1, Extras::Around(Hub::Middle)), (1, Extras::Grid), (1, Extras::Any)];
const GRID_WIDTHS: [usize; 3] = [2, 10, 100];

/// What a graph is drawn for. Slowness often needs labels, edges and weights to line up, and depth
/// more than anything.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// Comparing answers, or a typical time.
    Plain,
    /// The heaviest path there is: from the first vertex through all the others to the last.
    Path,
    Timing {
        is_orderly: bool,
    },
    Shortcuts(Hub),
}

impl Aim {
    fn of(random: &mut Random) -> Aim {
        match random.purpose {
            Purpose::LongestPath => Aim::Path,
            Purpose::Timing(Timing::Shortcuts(hub)) => Aim::Shortcuts(hub),
            Purpose::Timing(Timing::Styled(_)) => Aim::Timing { is_orderly: happens(random, 2) },
            _ => Aim::Plain,
        }
    }

    /// Whether labels and edges stay in the order in which they were made.
    fn is_orderly(self) -> bool {
        matches!(self, Aim::Timing { is_orderly: true } | Aim::Shortcuts(_))
    }

    fn wants_path(self, random: &mut Random) -> bool {
        matches!(self, Aim::Path | Aim::Shortcuts(_)) || self.is_orderly() && happens(random, 2)
    }

    fn extras(self, random: &mut Random) -> Extras {
        match self {
            Aim::Plain | Aim::Path => Extras::Any,
            Aim::Timing { .. } => random.style(Extras::Any, |random| random.weighted(&EXTRAS)),
            Aim::Shortcuts(hub) => Extras::Around(hub),
        }
    }
}

/// A style that one graph in `rarity` has, and a typical one has not.
#[track_caller]
fn happens(random: &mut Random, rarity: usize) -> bool {
    random.style(false, |random| random.one_in(rarity))
}

/// A short edge spans at most this many vertices.
const NEAR: usize = 3;

/// Dense graphs have more edges than vertices, so an input of this size may have this many.
pub fn most_edges(size: usize) -> usize {
    size.saturating_mul(EDGES_PER_VERTEX)
}

/// A number of edges that is few enough for a tree's shape to survive, if the graph is to have that.
pub fn sparse_edge_count(random: &mut Random, vertices: usize) -> Option<usize> {
    let in_tree = vertices.saturating_sub(1);
    match Aim::of(random) {
        Aim::Path => Some(in_tree),
        Aim::Shortcuts(_) => Some((2 * in_tree).saturating_sub(1)),
        _ => (random.purpose.wants_variety() && random.one_in(SPARSE_RARITY))
            .then(|| in_tree + random.below(3)),
    }
}

/// A tree of a random shape: for each vertex after 0, an earlier one.
pub fn parents(random: &mut Random, vertices: usize) -> impl Iterator<Item = u32> {
    let is_path = Aim::of(random) == Aim::Path;
    tree(random, vertices, is_path)
}

fn tree(random: &mut Random, vertices: usize, is_path: bool) -> impl Iterator<Item = u32> {
    let shape = if is_path {
        Tree::Path
    } else {
        random.style(Tree::Any, |random| random.weighted(&TREES))
    };
    let spine = 1 + random.style(0, |random| random.below(vertices));
    let parent = move |child: usize| match shape {
        Tree::Path => child - 1,
        Tree::Star => 0,
        Tree::Binary => (child - 1) / 2,
        Tree::Caterpillar | Tree::Broom if child < spine => child - 1,
        Tree::Caterpillar => random.below(spine),
        Tree::Broom => spine - 1,
        Tree::Thin => child - 1 - random.below(child.min(NEAR)),
        Tree::Any => random.below(child),
    };
    (1..vertices).map(parent).map(|parent| parent as u32)
}

/// A graph of a random shape. `edges` must be among the kind's [`edge_counts`](GraphKind::edge_counts).
pub fn graph(random: &mut Random, kind: GraphKind, vertices: usize, edges: usize) -> Vec<Edge> {
    let plain = GraphKind { has_loops: false, has_repeats: false, ..kind };
    let (least, most) = plain.edge_counts(vertices).into_inner();
    let odd_room = if kind.has_repeats { edges } else { usize::from(kind.has_loops) * vertices };
    // With nothing to repeat and no loops, there must be a plain edge.
    let least =
        least.max(edges.saturating_sub(odd_room)).max(usize::from(!kind.has_loops).min(edges));
    let count = if odd_room == 0 {
        edges
    } else {
        edges.min(most) - random.style(0, |random| random.biased(0..=edges.min(most) - least))
    };
    let mut chosen = plain_graph(random, plain, vertices, count);
    if count < edges {
        add_loops_and_repeats(random, kind, vertices, edges, &mut chosen);
    }
    chosen.iter_mut().filter(|_| kind.is_ordered).for_each(|edge| edge.sort_unstable());
    chosen
}

fn add_loops_and_repeats(
    random: &mut Random,
    kind: GraphKind,
    vertices: usize,
    edges: usize,
    chosen: &mut Vec<Edge>,
) {
    let mut unlooped: Vec<u32> = (1..=vertices as u32).filter(|_| kind.has_loops).collect();
    random.shuffle(&mut unlooped);
    while chosen.len() < edges {
        let wants_loop = !kind.has_repeats || chosen.is_empty() || random.one_in(3);
        let edge = unlooped
            .pop_if(|_| wants_loop)
            .map_or_else(|| random.pick(chosen), |vertex| [vertex; 2]);
        chosen.push(if !kind.directed && random.one_in(2) { [edge[1], edge[0]] } else { edge });
    }
    random.shuffle(chosen);
}

fn plain_graph(random: &mut Random, kind: GraphKind, vertices: usize, edges: usize) -> Vec<Edge> {
    let aim = Aim::of(random);
    let is_path = aim.wants_path(random);
    // Until they are labelled, vertices count from 0 and their order is a topological one.
    let mut chosen: Vec<Edge> = Vec::with_capacity(edges);
    if kind.connected || is_path || aim.is_orderly() || happens(random, 2) {
        chosen.extend(tree(random, vertices, is_path).zip(1..).map(Edge::from).take(edges));
    }
    if kind.directed && !is_path && random.style(true, |random| random.one_in(2)) {
        unroot(random, vertices, &mut chosen);
    }
    if edges > chosen.len() {
        let extras = aim.extras(random);
        add_edges(random, kind, extras, vertices, edges, &mut chosen);
    }
    let labels = labels(random, vertices, is_path || aim.is_orderly());
    arrange(random, kind, aim, &mut chosen);
    chosen.as_flattened_mut().iter_mut().for_each(|end| *end = labels[*end as usize]);
    chosen
}

/// Puts the vertices in another order, in which a tree's edges no longer all lead away from one root.
fn unroot(random: &mut Random, vertices: usize, tree: &mut [Edge]) {
    let mut order: Vec<u32> = (0..vertices as u32).collect();
    if happens(random, 4) {
        order.reverse()
    } else {
        random.shuffle(&mut order)
    }
    for edge in tree {
        *edge = edge.map(|end| order[end as usize]);
        edge.sort_unstable();
    }
}

fn labels(random: &mut Random, vertices: usize, are_in_order: bool) -> Vec<u32> {
    let mut labels: Vec<u32> = (1..=vertices as u32).collect();
    if !are_in_order {
        match random.style(Labels::Any, |random| random.weighted(&LABELS)) {
            Labels::InOrder => {}
            Labels::Reversed => labels.reverse(),
            Labels::EndsInPlace if vertices > 2 => random.shuffle(&mut labels[1..vertices - 1]),
            Labels::EndsInPlace | Labels::Any => random.shuffle(&mut labels),
        }
    }
    labels
}

/// Chooses the order of the edges, and of the two ends of each.
fn arrange(random: &mut Random, kind: GraphKind, aim: Aim, edges: &mut [Edge]) {
    match aim.is_orderly() {
        true if happens(random, 4) => edges.reverse(),
        false if !happens(random, 6) => random.shuffle(edges),
        _ => {}
    }
    if kind.directed {
        return;
    }
    if matches!(aim, Aim::Timing { .. }) && happens(random, 2) {
        edges.iter_mut().for_each(|edge| edge.reverse());
    }
    if !aim.is_orderly() && !happens(random, 4) {
        edges.iter_mut().for_each(|edge| edge.swap(0, random.below(2)));
    }
}

fn add_edges(
    random: &mut Random,
    kind: GraphKind,
    extras: Extras,
    vertices: usize,
    edges: usize,
    chosen: &mut Vec<Edge>,
) {
    let mut seen: HashSet<Edge> = HashSet::with_capacity(edges);
    seen.extend(&*chosen);
    if extras != Extras::Any {
        let width = random.style(0, |random| random.pick(&GRID_WIDTHS));
        let pair = |at: usize| match extras {
            // The furthest comes first, so that it is improved most often.
            Extras::Around(Hub::First) => [0, vertices - 1 - at],
            Extras::Around(Hub::Middle) => [at.min(vertices / 2), at.max(vertices / 2)],
            Extras::Grid | Extras::Any => [at, at + width],
        };
        let pairs = (0..vertices).map(pair).filter(|&[from, to]| from < to && to < vertices);
        let new = pairs.map(|pair| pair.map(|end| end as u32)).filter(|&edge| seen.insert(edge));
        chosen.extend(new.take(edges - chosen.len()));
    }
    // Guessing would be slow to find the last free pairs of a dense graph.
    if edges > kind.edge_counts(vertices).end() / 3 {
        let pairs =
            (0..vertices as u32).flat_map(|from| (0..vertices as u32).map(move |to| [from, to]));
        let mut free: Vec<_> = pairs
            .filter(|&edge| edge[0] != edge[1] && kind.key(edge) == edge && !seen.contains(&edge))
            .collect();
        random.shuffle(&mut free);
        chosen.extend(&free[..edges - chosen.len()]);
    }
    let local = happens(random, 3);
    while chosen.len() < edges {
        let from = random.below(vertices);
        let step = 1 + if local && !random.one_in(4) {
            random.below(NEAR.min(vertices - 1))
        } else {
            random.below(vertices - 1)
        };
        let edge = kind.key([from as u32, ((from + step) % vertices) as u32]);
        if seen.insert(edge) {
            chosen.push(edge);
        }
    }
}
