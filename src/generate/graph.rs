//! Trees and graphs as generators. Their choices are laid out as an input spec's are, so the same
//! passes prune twigs, contract edges and renumber vertices.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::literal;
use crate::choice::{Bytes, Choice, Draw, Kind, Role, Site};
use crate::source::if_drawn;
use crate::source::{Generator, Lengths};
use crate::values::graphs::{self, DisjointSets, Edge, GraphKind, check_edge, check_whole};
use crate::values::sizes::{self, LONGEST};
use crate::values::{Random, Sampler};

/// A graph with no loops and no repeated edges.
///
/// ```
/// use twincheck::{Draw, Generator, generate};
///
/// let generate::Graph { vertices, edges } = generate::tree(5).draw(&mut Draw::seeded(0, 5)).unwrap();
/// assert_eq!((vertices, edges.len()), (5, 4));
/// ```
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
///
/// ```
/// let dependencies: twincheck::generate::Graphs = twincheck::generate::graph(1..=50, 0..=200).acyclic();
/// ```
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

    fn edge_count(&self, draw: &mut Draw<'_>, site: Site, vertices: usize) -> Option<usize> {
        let (fewest, room) = self.kind.edge_counts(vertices).into_inner();
        let Some(wanted) = &self.edges else { return Some(fewest) };
        let (least, most) = (fewest.max(*wanted.start()), room.min(*wanted.end()));
        let request = Choice::request(site, Kind::Length, least as i128, most as i128);
        let invent = |Sampler { random, .. }: &mut Sampler| {
            let counts = sizes::within(graphs::most_edges(random.size), least..=most);
            match graphs::sparse_edge_count(random, vertices) {
                Some(count) => count.clamp(least, most) as i128,
                None => sizes::length(random, counts) as i128,
            }
        };
        (least <= most).then(|| draw.choose(request, invent) as usize)
    }

    /// `weight` is called after each edge.
    fn draw_with(
        &self,
        draw: &mut Draw<'_>,
        site: Site,
        weight: &mut dyn FnMut(&mut Draw<'_>) -> Option<()>,
    ) -> Option<Graph> {
        // There must be enough vertices to hold the fewest edges, and few enough for the most to connect them.
        let (least_edges, most_edges) =
            self.edges.clone().map_or((0, usize::MAX), RangeInclusive::into_inner);
        let least = self
            .vertices
            .clone()
            .find(|&count| *self.kind.edge_counts(count).end() >= least_edges)?;
        let most = if self.kind.connected { most_edges.saturating_add(1) } else { usize::MAX };
        let allowed =
            Some(least..=most.min(*self.vertices.end())).filter(|range| !range.is_empty())?;
        let vertices = draw.length_at(site.part(0), allowed, Sampler::length);
        let count = self.edge_count(draw, site.part(1), vertices)?;
        let count = draw.length_at(site.part(2), count..=count, Sampler::length);

        let ends = [(3, Role::EdgeStart), (4, Role::EdgeEnd)].map(|(part, role)| Choice {
            role,
            ..Choice::request(site.part(part), Kind::Number, 1, vertices.max(1) as i128)
        });
        let read = draw.read_bytes(|bytes| Some(self.read_edges(bytes, &ends[0], count)));
        let (mut edges, mut invented) = (Vec::with_capacity(count), None);
        draw.items(count, &mut |draw| {
            let edge = [0, 1].map(|side| {
                let end = |planned: &Vec<Edge>| i128::from(planned[edges.len()][side]);
                let invent = |sampler: &mut Sampler| {
                    end(invented.get_or_insert_with(|| {
                        graphs::graph(&mut sampler.random, self.kind, vertices, count)
                    }))
                };
                draw.choose_from_bytes(ends[side], |_| read.as_ref().map(end), invent) as u32
            });
            edges.push(edge);
            weight(draw)
        })?;
        for edge in &edges {
            check_edge(self.kind, vertices, edge.map(i64::from)).ok()?;
        }
        check_whole(self.kind, vertices, &edges).ok()?;
        let edges = edges.iter().map(|edge| edge.map(|end| end as usize - 1).into()).collect();
        Some(Graph { vertices, edges })
    }

    fn read_edges(&self, bytes: &mut Bytes, end: &Choice, count: usize) -> Vec<Edge> {
        let mut take = || {
            bytes
                .take(end)
                .unwrap_or_else(|| Random::seeded(bytes.wanted as u64, 0).uniform(1, end.high))
                as u32
        };
        let mut edges: Vec<Edge> = (0..count).map(|_| [take(), take()]).collect();
        self.make_legal(end.high as usize, &mut edges);
        edges
    }

    /// A fuzzer's bytes are seldom a legal graph, so each edge that is not moves on to the next that is.
    fn make_legal(&self, vertices: usize, edges: &mut [Edge]) {
        let (mut seen, mut pieces) = (HashSet::new(), DisjointSets::new(vertices));
        for (at, edge) in edges.iter_mut().enumerate() {
            let must_join = self.kind.connected && at + 1 < vertices;
            let start = (edge[0] as usize - 1) * vertices + edge[1] as usize - 1;
            let pairs = (start..vertices * vertices)
                .chain(0..start)
                .map(|place| [place / vertices, place % vertices].map(|end| end as u32 + 1));
            let mut legal = pairs.filter(|&edge| {
                edge[0] != edge[1]
                    && (!must_join || pieces.join(edge))
                    && seen.insert(self.kind.key(edge))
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
        weight: &dyn Fn(usize, &mut Vec<i128>) -> bool,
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

impl Generator for Graphs {
    type Input = Graph;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Graph> {
        self.draw_with(draw, site, &mut |_| Some(()))
    }

    fn write_choices(&self, graph: &Graph, values: &mut Vec<i128>) -> bool {
        self.write_with(graph, values, &|_, _| true)
    }

    fn largest(&self) -> usize {
        let for_edges = self.edges.as_ref().map_or(0, |counts| {
            counts
                .end()
                .min(self.kind.edge_counts(*self.vertices.end()).end())
                .div_ceil(graphs::most_edges(1))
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
        literal::expect(text, "}").and_then(|()| if_drawn(self, Graph { vertices, edges }))
    }
}

struct Weighted<G>(Graphs, G);

impl<G: Generator> Generator for Weighted<G> {
    type Input = (Graph, Vec<G::Input>);

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Self::Input> {
        let mut weights = Vec::new();
        let graph = self.0.draw_with(draw, site.part(0), &mut |draw| {
            weights.push(self.1.draw_at(draw, site.part(1))?);
            Some(())
        })?;
        Some((graph, weights))
    }

    fn write_choices(&self, (graph, weights): &Self::Input, values: &mut Vec<i128>) -> bool {
        self.0.write_with(graph, values, &|at, values| {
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
            assert!(
                graphs
                    .draw(&mut Draw::supplied(Bytes::new(&bytes), Random::seeded(0, 9)))
                    .is_some(),
                "{graphs:?} {bytes:?}"
            );
        }
    }
}
