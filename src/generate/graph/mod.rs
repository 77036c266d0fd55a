//! Trees and graphs: what they can hold, their rules and their shapes. Input specs share them.

pub(super) mod generator;
mod rules;
mod shapes;

use std::ops::RangeInclusive;

#[cfg(feature = "cli")]
pub(crate) use self::rules::Flaw;
pub(crate) use self::rules::{check_edge, check_whole};
#[cfg(feature = "cli")]
pub(crate) use self::shapes::parents;
pub(crate) use self::shapes::random;

/// Two vertices, numbered from 1. Narrow, so that more of a large graph stays in the cache.
pub(crate) type Edge = [u32; 2];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GraphKind {
    pub(crate) connected: bool,
    pub(crate) directed: bool,
    pub(crate) acyclic: bool,
    pub(crate) has_loops: bool,
    pub(crate) has_repeats: bool,
    /// Whether each edge has its lesser end first.
    pub(crate) is_ordered: bool,
    /// Whether vertex 1 is written as 0, and so on.
    pub(crate) is_from_zero: bool,
}

impl GraphKind {
    pub(crate) fn edge_counts(self, vertices: usize) -> RangeInclusive<usize> {
        let ordered_pairs = vertices.saturating_mul(vertices.saturating_sub(1));
        let least = if self.connected { vertices.saturating_sub(1) } else { 0 };
        let pairs = if self.has_both_ways() { ordered_pairs } else { ordered_pairs / 2 };
        let different = pairs.saturating_add(if self.has_loops { vertices } else { 0 });
        least..=if self.has_repeats && different > 0 { usize::MAX } else { different }
    }

    /// How a vertex is written.
    pub(crate) fn label(self, vertex: i64) -> i64 {
        vertex.saturating_sub(self.is_from_zero.into())
    }

    pub(crate) fn has_both_ways(self) -> bool {
        self.directed && !self.acyclic && !self.is_ordered
    }

    /// What two edges share if they may not both be there.
    fn key(self, [from, to]: Edge) -> Edge {
        if self.has_both_ways() || from < to { [from, to] } else { [to, from] }
    }
}
