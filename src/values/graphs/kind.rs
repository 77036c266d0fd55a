//! What a graph may hold.

use std::ops::RangeInclusive;

/// Two vertices, numbered from 1. Narrow, so that more of a large graph stays in the cache.
pub type Edge = [u32; 2];

#[derive(Clone, Copy, Debug, Default)]
pub struct GraphKind {
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    pub has_loops: bool,
    pub has_repeats: bool,
    /// Whether each edge has its lesser end first.
    pub is_ordered: bool,
    /// Whether vertex 1 is written as 0, and so on.
    pub is_from_zero: bool,
}

impl GraphKind {
    pub fn edge_counts(self, vertices: usize) -> RangeInclusive<usize> {
        let ordered_pairs = vertices.saturating_mul(vertices.saturating_sub(1));
        let least = if self.connected { vertices.saturating_sub(1) } else { 0 };
        let pairs = if self.has_both_ways() { ordered_pairs } else { ordered_pairs / 2 };
        let different = pairs.saturating_add(if self.has_loops { vertices } else { 0 });
        least..=if self.has_repeats && different > 0 { usize::MAX } else { different }
    }

    /// How a vertex is written.
    pub fn label(self, vertex: i64) -> i64 {
        vertex.saturating_sub(self.is_from_zero.into())
    }

    pub fn has_both_ways(self) -> bool {
        self.directed && !self.acyclic && !self.is_ordered
    }

    /// What two edges share if they may not both be there.
    pub fn key(self, [from, to]: Edge) -> Edge {
        if self.has_both_ways() || from < to { [from, to] } else { [to, from] }
    }
}
