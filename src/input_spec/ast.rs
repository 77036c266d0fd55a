//! A parsed spec.

use std::ops::Range;

use super::SpecError;
use super::interval::Interval;
pub(super) use crate::generate::graph::GraphKind;

/// A place in the spec's text, in bytes.
pub(super) type Span = Range<usize>;
/// An index into [`Spec::names`].
pub(super) type NameId = usize;

#[derive(Debug)]
pub(crate) struct Spec {
    pub(super) names: Vec<Name>,
    pub(super) body: Block,
    /// The greatest length or count that it allows.
    pub(super) largest: usize,
    pub(super) has_graph: bool,
    /// What is legal in it, but seldom meant.
    pub(super) doubts: Vec<SpecError>,
}

/// What a name stands for, and what the rest of the spec does with it.
#[derive(Debug, Default)]
pub(super) struct Name {
    pub(super) text: String,
    pub(super) form: Form,
    /// Values are kept as integers, with this many digits after the point.
    pub(super) decimals: u32,
    /// Bounds that hold for every value it can take.
    pub(super) reach: Interval,
    /// Where its latest declaration starts.
    pub(super) declared_at: usize,
    /// The declarations in which it is a length or a count, and so makes inputs large.
    pub(super) counts_at: Vec<usize>,
    pub(super) counts_rows: bool,
    /// The names in its lower bound.
    pub(super) at_least: Vec<NameId>,
    /// The names in its upper bound.
    pub(super) at_most: Vec<NameId>,
    /// Whether it is in the upper bound of a count, however indirectly.
    pub(super) bounds_count: bool,
    /// Whether any expression has it.
    pub(super) is_mentioned: bool,
    pub(super) is_in_rows: bool,
    /// The aggregates that range over it, and the depth of the first `distinct` among them.
    pub(super) aggregates: Vec<Aggregate>,
    pub(super) distinct_depth: Option<usize>,
    /// From `graph(n,x)`: the vertices that these edges must fit.
    pub(super) edges_of: Option<Expr>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Number,
    List,
    Text,
}

pub(super) type Block = Vec<Item>;

#[derive(Debug)]
pub(super) struct Item {
    pub(super) kind: Kind,
    pub(super) span: Span,
    pub(super) ends_line: bool,
    /// The conditions that can be decided once this item is known.
    pub(super) conditions: Vec<Condition>,
}

#[derive(Debug)]
pub(super) enum Kind {
    Literal(String),
    Values(Values),
    Repeat { count: Expr, choices: Vec<Block> },
    Graph { vertices: Expr, edges: Expr, kind: GraphKind, extras: Block },
}

/// A number, an array, a permutation or a string: all are a run of integers under one name.
#[derive(Debug)]
pub(super) struct Values {
    pub(super) name: NameId,
    pub(super) declared_at: usize,
    pub(super) lengths: Bounds,
    pub(super) domain: Domain,
}

#[derive(Debug)]
pub(super) enum Domain {
    Numbers {
        bounds: Bounds,
        sorted: bool,
        distinct: bool,
    },
    Permutation,
    /// For each vertex from 2 on, an earlier one.
    Parents,
    /// Code points, in the order written.
    Characters(Vec<i64>),
}

#[derive(Clone, Debug)]
pub(super) struct Bounds {
    pub(super) low: Expr,
    pub(super) high: Expr,
}

#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub(super) term: Term,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Term {
    Constant(i128),
    Name(NameId),
    Binary(Operator, Box<Expr>, Box<Expr>),
    /// Over all that the name has stood for in the current pass through the block at `depth`.
    Aggregate {
        function: Aggregate,
        name: NameId,
        depth: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Aggregate {
    Sum,
    Distinct,
    Length,
    Min,
    Max,
}

#[derive(Debug)]
pub(super) struct Condition {
    pub(super) left: Expr,
    pub(super) right: Expr,
    /// Whether it holds when `left` is less, equal and greater.
    pub(super) holds: [bool; 3],
    pub(super) span: Span,
}

impl Name {
    /// Whether its rows have a total between them: of values, or for a string, of lengths.
    pub(super) fn is_totalled(&self) -> bool {
        let total = if self.form == Form::Text { Aggregate::Length } else { Aggregate::Sum };
        self.is_in_rows && self.aggregates.contains(&total)
    }
}

impl Domain {
    pub(super) fn is_distinct(&self) -> bool {
        matches!(self, Domain::Permutation | Domain::Numbers { distinct: true, .. })
    }
}

impl Spec {
    /// Whether rows have a total size between them, as the tests of a multi-test do.
    pub(super) fn shares_size(&self) -> bool {
        let is_size = |name: &Name| name.form == Form::Text || !name.counts_at.is_empty();
        self.names.iter().any(|name| name.is_totalled() && is_size(name))
    }

    pub(super) fn is_count(&self, values: &Values) -> bool {
        self.names[values.name].counts_at.contains(&values.declared_at)
    }
}

impl Operator {
    /// `None` if the result is undefined, or beyond even 128 bits.
    pub(super) fn apply(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide => left.checked_div(right),
            Operator::Remainder => left.checked_rem(right),
            Operator::Power => left.checked_pow(right.try_into().ok()?),
            Operator::Min => Some(left.min(right)),
            Operator::Max => Some(left.max(right)),
        }
    }
}

impl Expr {
    /// The names whose single values it reads.
    pub(super) fn numbers(&self) -> Vec<NameId> {
        self.mentions(false)
    }

    /// Every name in it; `aggregated` ones too, if asked.
    pub(super) fn mentions(&self, aggregated: bool) -> Vec<NameId> {
        match &self.term {
            Term::Name(name) => vec![*name],
            Term::Aggregate { name, .. } if aggregated => vec![*name],
            Term::Binary(_, left, right) => {
                [left.mentions(aggregated), right.mentions(aggregated)].concat()
            }
            Term::Constant(_) | Term::Aggregate { .. } => Vec::new(),
        }
    }
}

impl Bounds {
    pub(super) fn exactly(value: Expr) -> Bounds {
        Bounds { low: value.clone(), high: value }
    }
}
