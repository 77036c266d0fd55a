//! Trees and graphs as generators. Their choices are laid out as an input spec's are, so the same
//! passes prune twigs, contract edges and renumber vertices.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::rules::DisjointSets;
use super::{Edge, GraphKind, check_edge, check_whole};
use crate::engine::draw::{Choice, Kind, LONGEST, Random, Site};
use crate::generate::{Lengths, literal};
use crate::{Draw, Generator};

/// A graph may have this many edges for each unit of size, since dense ones have more than vertices.
const EDGES_PER_VERTEX: usize = 4;
/// One graph in this many has about as many edges as vertices, so that its shape survives.
const SPARSE_RARITY: usize = 4;

/// A graph with no loops and no repeated edges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// How many there are. They are numbered from 0.
    pub vertices: usize,
    /// In a directed graph, each leads from its first vertex to its second.
    pub edges: Vec<(usize, usize)>,
}

/// Trees: paths, stars, caterpillars, brooms, binary or random, with labels and edges shuffled.
///
/// # Panics
/// If `vertices` is empty.
pub fn tree(vertices: impl Lengths) -> Graphs {
    Graphs { edges: None, ..graph(vertices, 0).connected() }
}

/// Undirected graphs, from those trees with a few more edges up to complete ones. A number of
/// edges that the vertices cannot hold is never drawn.
///
/// # Panics
/// If `vertices` or `edges` is empty.
pub fn graph(vertices: impl Lengths, edges: impl Lengths) -> Graphs {
    Graphs {
        vertices: vertices.checked(),
        edges: Some(edges.checked()),
        kind: GraphKind::default(),
    }
}

/// The generator that [`tree`] and [`graph`] give.
#[derive(Clone, Debug)]
#[must_use]
pub struct Graphs {
    vertices: RangeInclusive<usize>,
    /// `None` for a tree.
    edges: Option<RangeInclusive<usize>>,
    kind: GraphKind,
}

impl Graphs {
    /// Only graphs in one piece, ignoring directions.
    pub fn connected(self) -> Self {
        Graphs { kind: GraphKind { connected: true, ..self.kind }, ..self }
    }

    /// Two vertices may then be joined both ways.
    pub fn directed(self) -> Self {
        Graphs { kind: GraphKind { directed: true, ..self.kind }, ..self }
    }

    /// Only directed graphs with no cycle.
    pub fn acyclic(self) -> Self {
        Graphs { kind: GraphKind { directed: true, acyclic: true, ..self.kind }, ..self }
    }

    /// Each graph with a weight for each of its edges, in the same order.
    pub fn weighted<G: Generator>(
        self,
        weights: G,
    ) -> impl Generator<Input = (Graph, Vec<G::Input>)> + Clone {
        Arc::new(Weighted(self, weights))
    }

    fn edge_count(&self, draw: &mut Draw<'_>, vertices: usize) -> Option<usize> {
        let (fewest, room) = self.kind.edge_counts(vertices).into_inner();
        let Some(wanted) = &self.edges else { return Some(fewest) };
        let (least, most) = (fewest.max(*wanted.start()), room.min(*wanted.end()));
        let request = Choice::request(Site::caller(), Kind::Length, least as i128, most as i128);
        let invent = |random: &mut Random<'_>| {
            let most = most.min(random.size().saturating_mul(EDGES_PER_VERTEX)).max(least);
            let count = match random.is_full() {
                true => most,
                false if random.one_in(SPARSE_RARITY) => {
                    vertices.saturating_sub(1) + random.below(3)
                }
                false => random.biased(least..=most),
            };
            count.clamp(least, most) as i128
        };
        (least <= most).then(|| draw.choose(request, invent) as usize)
    }

    fn draw_with<W>(
        &self,
        draw: &mut Draw<'_>,
        weight: impl Fn(&mut Draw<'_>) -> Option<W>,
    ) -> Option<(Graph, Vec<W>)> {
        // Enough vertices to hold the fewest edges, and few enough for the most to connect them.
        let (least_edges, most_edges) =
            self.edges.clone().map_or((0, usize::MAX), RangeInclusive::into_inner);
        let least =
            self.vertices.clone().find(|&it| *self.kind.edge_counts(it).end() >= least_edges)?;
        let most = if self.kind.connected { most_edges.saturating_add(1) } else { usize::MAX };
        let vertices =
            draw.length(Some(least..=most.min(*self.vertices.end())).filter(|it| !it.is_empty())?);
        let count = self.edge_count(draw, vertices)?;
        let mut invented = match draw.is_random() {
            true => super::random(draw.unrecorded(), self.kind, vertices, count, false),
            false => Vec::new(),
        }
        .into_iter()
        .flatten();
        let count = draw.length(count..=count);
        let ends = [Site::caller(), Site::caller()]
            .map(|site| Choice::request(site, Kind::Number, 1, vertices.max(1) as i128));
        let rows = draw.items(count, |draw| {
            let edge = ends.map(|end| {
                draw.choose(end, |random| {
                    invented.next().map_or_else(|| random.uniform(1, end.high), i128::from)
                }) as u32
            });
            Some((edge, weight(draw)?))
        })?;
        let (mut edges, weights): (Vec<Edge>, Vec<W>) = rows.into_iter().unzip();
        if draw.fuzzers_bytes().is_some() {
            self.make_legal(vertices, &mut edges);
            correct_record(draw, ends, &edges);
        }
        edges
            .iter()
            .try_for_each(|edge| check_edge(self.kind, vertices, edge.map(i64::from)).map(drop))
            .ok()?;
        check_whole(self.kind, vertices, &edges).ok()?;
        let edges = edges.iter().map(|edge| edge.map(|end| end as usize - 1).into()).collect();
        Some((Graph { vertices, edges }, weights))
    }

    /// A fuzzer's bytes are seldom a legal graph, so each edge that is not moves on to the next that is.
    fn make_legal(&self, vertices: usize, edges: &mut [Edge]) {
        let (mut seen, mut pieces) = (HashSet::new(), DisjointSets::new(vertices));
        for (at, edge) in edges.iter_mut().enumerate() {
            let must_join = self.kind.connected && at + 1 < vertices;
            let start = (edge[0] as usize - 1) * vertices + edge[1] as usize - 1;
            let pairs = (start..vertices * vertices)
                .chain(0..start)
                .map(|it| [it / vertices, it % vertices].map(|end| end as u32 + 1));
            let mut legal = pairs.filter(|&it| {
                it[0] != it[1] && (!must_join || pieces.join(it)) && seen.insert(self.kind.key(it))
            });
            *edge = legal.next().unwrap_or(*edge);
        }
        if check_whole(self.kind, vertices, edges).is_err() {
            edges.iter_mut().for_each(|edge| edge.sort_unstable());
        }
    }

    fn write_with(
        &self,
        graph: &Graph,
        values: &mut Vec<i128>,
        weight: impl Fn(usize, &mut Vec<i128>) -> bool,
    ) -> bool {
        let count = graph.edges.len() as i128;
        values.extend(
            [graph.vertices as i128]
                .into_iter()
                .chain(self.edges.as_ref().map(|_| count))
                .chain([count]),
        );
        graph.edges.iter().enumerate().all(|(at, &(from, to))| {
            values.extend([from as i128 + 1, to as i128 + 1]);
            weight(at, values)
        })
    }
}

/// Makes the last choices of `ends` those that give `edges` with no help.
fn correct_record(draw: &mut Draw<'_>, ends: [Choice; 2], edges: &[Edge]) {
    let recorded =
        draw.recorded().iter_mut().rev().filter(|it| ends.iter().any(|end| end.site == it.site));
    recorded
        .zip(edges.as_flattened().iter().rev())
        .for_each(|(choice, &end)| choice.value = end.into());
}

impl Generator for Graphs {
    type Input = Graph;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Graph> {
        self.draw_with(draw, |_| Some(())).map(|(graph, _)| graph)
    }

    fn write_choices(&self, graph: &Graph, values: &mut Vec<i128>) -> bool {
        self.write_with(graph, values, |_, _| true)
    }

    fn largest(&self) -> usize {
        let for_edges = self.edges.as_ref().map_or(0, |it| {
            it.end()
                .min(self.kind.edge_counts(*self.vertices.end()).end())
                .div_ceil(EDGES_PER_VERTEX)
        });
        LONGEST.min(for_edges.max(*self.vertices.end())).max(1)
    }

    fn size(&self, graph: &Graph) -> usize {
        graph.vertices
    }

    fn weight(&self, graph: &Graph) -> usize {
        graph.vertices + 2 * graph.edges.len()
    }

    fn read(&self, text: &mut &str) -> Result<Graph, String> {
        ["Graph", "{", "vertices:"].iter().try_for_each(|mark| literal::expect(text, mark))?;
        let vertices = literal::word(text)?;
        [",", "edges:"].iter().try_for_each(|mark| literal::expect(text, mark))?;
        let edges = literal::list(text, |text| (0..vertices, 0..vertices).read(text))?;
        literal::expect(text, "}").map(|()| Graph { vertices, edges })
    }
}

struct Weighted<G>(Graphs, G);

impl<G: Generator> Generator for Weighted<G> {
    type Input = (Graph, Vec<G::Input>);

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input> {
        self.0.draw_with(draw, |draw| self.1.draw(draw))
    }

    fn write_choices(&self, (graph, weights): &Self::Input, values: &mut Vec<i128>) -> bool {
        self.0.write_with(graph, values, |at, values| {
            weights.get(at).is_some_and(|it| self.1.write_choices(it, values))
        })
    }

    fn largest(&self) -> usize {
        self.0.largest().max(self.1.largest())
    }

    fn size(&self, (graph, _): &Self::Input) -> usize {
        self.0.size(graph)
    }

    fn weight(&self, (graph, weights): &Self::Input) -> usize {
        self.0.weight(graph) + weights.iter().map(|it| self.1.weight(it)).sum::<usize>()
    }

    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        literal::expect(text, "(")?;
        let graph = self.0.read(text)?;
        literal::expect(text, ",")?;
        let weights = literal::list(text, |text| self.1.read(text))?;
        literal::expect(text, ")").map(|()| (graph, weights))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_of_a_fuzzers_are_a_legal_graph() {
        let kinds = [
            tree(1..=9),
            graph(2..=9, 3..=20).connected().acyclic(),
            graph(1..=5, 0..=99).directed(),
        ];
        for (seed, graphs) in (0..600).zip(kinds.iter().cycle()) {
            let mut random = Random::seeded(seed, 0);
            let bytes: Vec<u8> = (0..seed % 60).map(|_| random.byte()).collect();
            assert!(graphs.draw(&mut Draw::fuzzing(&bytes, 9)).is_some(), "{graphs:?} {bytes:?}");
        }
    }
}
