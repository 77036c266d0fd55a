//! Trees and graphs: what they can hold, their rules and their shapes.

mod rules;
mod shapes;

use std::ops::RangeInclusive;

pub(super) use self::rules::{check_edge, check_whole};
pub(super) use self::shapes::{parents, random};
use super::ast::GraphKind;

/// Two vertices, numbered from 1. Narrow, so that more of a large graph stays in the cache.
pub(super) type Edge = [u32; 2];

impl GraphKind {
    pub(super) fn edge_counts(self, vertices: usize) -> RangeInclusive<usize> {
        let ordered_pairs = vertices.saturating_mul(vertices.saturating_sub(1));
        let least = if self.connected { vertices.saturating_sub(1) } else { 0 };
        least..=if self.has_both_ways() { ordered_pairs } else { ordered_pairs / 2 }
    }

    pub(super) fn has_both_ways(self) -> bool {
        self.directed && !self.acyclic
    }

    /// What two edges share if they may not both be there.
    fn key(self, [from, to]: Edge) -> Edge {
        if self.has_both_ways() || from < to { [from, to] } else { [to, from] }
    }
}
