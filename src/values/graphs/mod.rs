//! Trees and graphs: what they can hold, their rules, and the shapes that break programs.

mod kind;
mod rules;
mod shapes;

pub use self::kind::{Edge, GraphKind};
pub use self::rules::{DisjointSets, GraphViolation, check_edge, check_whole};
pub use self::shapes::{graph, most_edges, parents, sparse_edge_count};
