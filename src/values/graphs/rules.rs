//! Whether some edges are a graph of the kind asked for.

use super::{Edge, GraphKind};

#[derive(Debug, thiserror::Error)]
pub enum GraphViolation {
    #[error("vertex {vertex} is outside {first}..{last}")]
    Vertex { vertex: i64, first: i64, last: i64 },
    #[error("the edge {0} {0} is a loop")]
    Loop(i64),
    #[error("the edge {0} {1} has its greater end first")]
    Unordered(i64, i64),
    #[error("{0} and {1} are already joined")]
    RepeatedEdge(i64, i64),
    #[error("the graph is not connected: nothing joins {0} to {1}")]
    Disconnected(i64, i64),
    #[error("the graph has a cycle")]
    Cycle,
}

pub fn check_edge(
    kind: GraphKind,
    vertices: usize,
    ends: [i64; 2],
) -> Result<Edge, GraphViolation> {
    let ([from, to], [first, last]) =
        (ends.map(|end| kind.label(end)), [1, vertices as i64].map(|end| kind.label(end)));
    match [from, to].into_iter().find(|end| !(first..=last).contains(end)) {
        Some(vertex) => Err(GraphViolation::Vertex { vertex, first, last }),
        None if from == to && !kind.has_loops => Err(GraphViolation::Loop(from)),
        None if from > to && kind.is_ordered => Err(GraphViolation::Unordered(from, to)),
        None => Ok(ends.map(|end| end as u32)),
    }
}

/// The rules that take all the edges; a violation comes with the edge at which it shows. In loops of
/// their own, their cache misses overlap; between the lines being read, each would be waited for.
pub fn check_whole(
    kind: GraphKind,
    vertices: usize,
    edges: &[Edge],
) -> Result<(), (usize, GraphViolation)> {
    // A tree that repeats an edge is not connected either, and that is cheaper to find.
    let is_tree = kind.connected && edges.len() + 1 == vertices;
    let lost = kind.connected.then(|| cut_off_vertex(vertices, edges)).flatten();
    if (!is_tree || lost.is_some())
        && !kind.has_repeats
        && let Some(at) = first_repeat(kind, edges)
    {
        let [from, to] = edges[at].map(|end| kind.label(end.into()));
        return Err((at, GraphViolation::RepeatedEdge(from, to)));
    }
    let cause = match lost {
        Some(lost) => GraphViolation::Disconnected(kind.label(lost as i64), kind.label(1)),
        None if kind.acyclic && has_cycle(vertices, edges) => GraphViolation::Cycle,
        None => return Ok(()),
    };
    Err((edges.len().saturating_sub(1), cause))
}

fn first_repeat(kind: GraphKind, edges: &[Edge]) -> Option<usize> {
    let packed = |edge: &Edge| {
        let [from, to] = kind.key(*edge).map(u64::from);
        from << 32 | to
    };
    let mut keys: Vec<u64> = edges.iter().map(packed).collect();
    keys.sort_unstable();
    let repeated = keys.windows(2).find(|pair| pair[0] == pair[1])?[0];
    (0..edges.len()).filter(|&at| packed(&edges[at]) == repeated).nth(1)
}

/// A vertex that nothing joins to vertex 1, ignoring directions.
fn cut_off_vertex(vertices: usize, edges: &[Edge]) -> Option<usize> {
    let mut sets = DisjointSets::new(vertices);
    let joins = edges.iter().filter(|&&edge| sets.join(edge)).count();
    if joins + 1 >= vertices {
        return None;
    }
    (2..=vertices).find(|&vertex| sets.root(vertex) != sets.root(1))
}

/// For each vertex its parent; for a root, minus the size of its set.
pub struct DisjointSets(Vec<i32>);

impl DisjointSets {
    pub fn new(vertices: usize) -> Self {
        DisjointSets(vec![-1; vertices + 1])
    }

    fn root(&self, mut vertex: usize) -> usize {
        while let Ok(parent) = usize::try_from(self.0[vertex]) {
            vertex = parent;
        }
        vertex
    }

    /// False if the ends were joined already.
    pub fn join(&mut self, [from, to]: Edge) -> bool {
        let (from, to) = (self.root(from as usize), self.root(to as usize));
        let (larger, smaller) = if self.0[from] <= self.0[to] { (from, to) } else { (to, from) };
        if from != to {
            self.0[larger] += self.0[smaller];
            self.0[smaller] = larger as i32;
        }
        from != to
    }
}

/// Takes away vertices that no edge enters; a cycle is what remains.
fn has_cycle(vertices: usize, edges: &[Edge]) -> bool {
    const NONE: u32 = u32::MAX;
    let mut entering = vec![0_u32; vertices + 1];
    // The edges that leave each vertex, as linked lists.
    let (mut first, mut next) = (vec![NONE; vertices + 1], Vec::with_capacity(edges.len()));
    for (at, &[from, to]) in (0..).zip(edges) {
        entering[to as usize] += 1;
        next.push((to, std::mem::replace(&mut first[from as usize], at)));
    }
    let mut free: Vec<usize> = (1..=vertices).filter(|&vertex| entering[vertex] == 0).collect();
    let mut taken = 0;
    while let Some(&vertex) = free.get(taken) {
        taken += 1;
        let mut edge = first[vertex];
        while let Some(&(to, later)) = next.get(edge as usize) {
            entering[to as usize] -= 1;
            if entering[to as usize] == 0 {
                free.push(to as usize);
            }
            edge = later;
        }
    }
    taken < vertices
}
