//! What a solver costs: the input on which it is slowest, and how its time grows with the size.

mod describe;
mod design;
pub(crate) mod growth;
mod hunt;
mod plot;

pub(crate) use self::hunt::{Catch, Hunt, Timed};
use super::draw::{Column, Kind, Site};

/// What a generator says of the values that one of its sites asks for.
#[derive(Default)]
pub(crate) struct Meaning {
    pub(crate) name: Option<String>,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Default, PartialEq)]
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub(crate) enum Role {
    #[default]
    Value,
    Count,
    /// The column of the other ends comes next.
    EdgeStart,
    EdgeEnd,
}

pub(crate) type Meanings<'a> = dyn Fn(Site) -> Meaning + Sync + 'a;

fn meaning_of(column: &Column, meanings: &Meanings<'_>) -> Meaning {
    let meaning = meanings(column.key.site);
    match column.key.kind {
        Kind::Length => Meaning { role: Role::Count, ..meaning },
        Kind::Number | Kind::Float => meaning,
    }
}
