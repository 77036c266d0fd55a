//! A parsed spec.

pub(super) use twincheck::__private::values::graphs::GraphKind;

use super::class::Class;
pub(super) use super::error::Span;
use super::error::SpecError;
use super::interval::Interval;
pub(super) use super::interval::Operator;

/// An index into [`Spec::names`].
pub(super) type NameId = usize;

/// A word of one character stands for its code, and longer ones for numbers from here on.
pub(super) const FIRST_WORD: i64 = char::MAX as i64 + 1;

#[derive(Debug)]
pub(crate) struct Spec {
    pub(super) names: Vec<Name>,
    pub(super) body: Block,
    /// The greatest length or count that it allows.
    pub(super) largest: usize,
    /// The quoted words of more than one character. Each stands for `FIRST_WORD` plus its place.
    pub(super) words: Vec<String>,
    /// What is legal in it, but seldom meant.
    pub(super) doubts: Vec<SpecError>,
}

/// What a name stands for, and what the rest of the spec does with it.
#[derive(Clone, Debug, Default)]
pub(super) struct Name {
    pub(super) text: String,
    pub(super) form: Form,
    /// Values are kept as integers, with this many digits after the point.
    pub(super) decimals: u32,
    /// Zeros are put in front, up to this many digits.
    pub(super) width: usize,
    /// The count of a repeat that runs up to whatever follows it.
    pub(super) is_unprinted: bool,
    /// A string that always has one character, which expressions may use.
    pub(super) is_one_letter: bool,
    /// The repeats and graphs that it is in, by their places in the spec.
    pub(super) repeats: Vec<usize>,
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
    /// Each value that `count` looks for, with a nameless name that is 1 wherever that occurs.
    pub(super) counted: Vec<(i64, NameId)>,
    /// Whether its values are kept, for an aggregate or a later item.
    pub(super) is_logged: bool,
    /// From `graph(n,x)`: the vertices that these edges must fit.
    pub(super) edges_of: Option<Expr>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Number,
    List,
    Text,
    /// One of some quoted words.
    Word,
}

pub(super) type Block = Vec<Item>;

#[derive(Debug)]
pub(super) struct Item {
    pub(super) kind: Kind,
    pub(super) span: Span,
    pub(super) ends_line: bool,
    /// Whether the next item follows with no space.
    pub(super) is_joined: bool,
    /// The conditions that can be decided once this item is known.
    pub(super) conditions: Vec<Condition>,
}

#[derive(Debug)]
pub(super) enum Kind {
    Literal(String),
    Values(Values),
    Repeat(Repeat),
    Graph(Graph),
}

#[derive(Debug)]
pub(super) struct Repeat {
    /// Its place in the spec.
    pub(super) at: usize,
    pub(super) count: Expr,
    pub(super) choices: Vec<Block>,
    /// Whether its passes share a line.
    pub(super) is_inline: bool,
    /// If the count is not printed, its bounds; and the literals that follow the last pass, if any do.
    pub(super) open: Option<Bounds>,
    pub(super) ending: Option<String>,
    /// The name that numbers the passes, and its first value.
    pub(super) index: Option<(NameId, Expr)>,
    pub(super) sorted: bool,
    pub(super) distinct: bool,
}

#[derive(Debug)]
pub(super) struct Graph {
    pub(super) vertices: Expr,
    pub(super) edges: Expr,
    pub(super) kind: GraphKind,
    pub(super) ends: Option<[NameId; 2]>,
    /// The rest of each edge's line.
    pub(super) extras: Block,
}

/// A number, an array, a permutation or a string: all are a run of integers under one name.
#[derive(Debug)]
pub(super) struct Values {
    pub(super) name: NameId,
    pub(super) declared_at: usize,
    pub(super) lengths: Bounds,
    pub(super) domain: Domain,
    pub(super) mirror: Option<Mirror>,
}

/// For the rows of a symmetric matrix, which lies in the block at `depth`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mirror {
    pub(super) diagonal: Option<i64>,
    pub(super) depth: usize,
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
    Characters(Class),
    OneOf(Options),
}

#[derive(Clone, Debug)]
pub(super) enum Options {
    Listed(Vec<i64>),
    /// What the name has stood for in the current pass through the block at `depth`.
    Earlier {
        name: NameId,
        depth: usize,
    },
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Aggregate {
    Sum,
    Distinct,
    Length,
    Min,
    Max,
    /// The value before the latest.
    Previous,
}

#[derive(Debug)]
pub(super) struct Condition {
    /// It holds if all the comparisons of some way do.
    pub(super) ways: Vec<Vec<Comparison>>,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) struct Comparison {
    pub(super) left: Expr,
    pub(super) right: Expr,
    /// Whether it holds when `left` is less, equal and greater.
    pub(super) holds: [bool; 3],
}

impl Name {
    /// Whether its rows have a total between them: of values, or for a string, of lengths.
    pub(super) fn is_totalled(&self) -> bool {
        let total = if self.form == Form::Text { Aggregate::Length } else { Aggregate::Sum };
        self.is_in_rows && self.aggregates.contains(&total)
    }
}

impl Kind {
    pub(super) fn has_own_lines(&self) -> bool {
        matches!(self, Kind::Graph(_) | Kind::Repeat(Repeat { is_inline: false, .. }))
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

    pub(super) fn word(&self, code: i64) -> String {
        let long = usize::try_from(code - FIRST_WORD).ok().and_then(|at| self.words.get(at));
        long.cloned().unwrap_or_else(|| char::from_u32(code as u32).into_iter().collect())
    }

    pub(super) fn is_count(&self, values: &Values) -> bool {
        self.names[values.name].counts_at.contains(&values.declared_at)
    }
}

impl Expr {
    pub(super) fn constant(value: i128, span: Span) -> Expr {
        Expr { term: Term::Constant(value), span }
    }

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
