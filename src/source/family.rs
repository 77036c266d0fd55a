//! Inputs that are tried by name rather than by chance.

#![warn(missing_docs)]

use std::sync::Arc;

use crate::choice::Draw;

/// When in the search a family is tried.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Smallest,
    Edge { size: usize },
    Exhaustive,
}

type Member<I> = Box<dyn Fn(u64, &mut Draw<'_>) -> Option<I> + Send + Sync>;

/// A named, numbered set of inputs.
///
/// ```
/// use twincheck::{Draw, Family, Generator, Problem, Search};
///
/// struct Years;
///
/// impl Generator for Years {
///     type Input = usize;
///
///     fn draw(&self, draw: &mut Draw<'_>) -> Option<usize> {
///         Some(draw.below(1_000_000))
///     }
///
///     fn families(&self) -> Vec<Family<usize>> {
///         vec![Family::smallest("centuries", 30, |index| 100 * index as usize)]
///     }
/// }
///
/// let problem = Problem::new("leap", Years, |year| year % 4 == 0 && (year % 100 != 0 || year % 400 == 0))
///     .solver("julian", |year| year % 4 == 0);
/// assert!(Search::new().cases(100).run(&problem).to_string().contains("found by: centuries"));
/// ```
pub struct Family<I> {
    pub(crate) name: String,
    pub(crate) when: When,
    pub(crate) count: u64,
    pub(crate) member: Member<I>,
}

impl<I: 'static> Family<I> {
    /// A few of the very smallest inputs, tried before anything that is generated.
    pub fn smallest(
        name: impl Into<String>,
        count: u64,
        member: impl Fn(u64) -> I + Send + Sync + 'static,
    ) -> Self {
        Family {
            name: name.into(),
            when: When::Smallest,
            count,
            member: Box::new(move |index, _| Some(member(index))),
        }
    }

    /// Inputs at an extreme of the rules, tried just before random inputs reach `size`. A generator
    /// that has such a family does not get the search's own inputs of extreme lengths and values,
    /// and if `size` is 64 or more, it does not get the search's long inputs either.
    pub fn edge(
        name: impl Into<String>,
        size: usize,
        count: u64,
        member: impl Fn(u64, &mut Draw<'_>) -> Option<I> + Send + Sync + 'static,
    ) -> Self {
        Family { name: name.into(), when: When::Edge { size }, count, member: Box::new(member) }
    }

    /// *Every* input that `name` describes. The report calls it exhausted only if all have run.
    pub fn exhaustive(
        name: impl Into<String>,
        count: u64,
        member: impl Fn(u64) -> I + Send + Sync + 'static,
    ) -> Self {
        Family { when: When::Exhaustive, ..Family::smallest(name, count, member) }
    }

    /// Each of `families`, with its members passed through `convert`, which may reject them.
    pub(crate) fn map_all<T: 'static>(
        families: Vec<Self>,
        convert: Arc<dyn Fn(I) -> Option<T> + Send + Sync>,
    ) -> Vec<Family<T>> {
        let mut converted = Vec::new();
        for Family { name, when, count, member } in families {
            let convert = Arc::clone(&convert);
            let member: Member<T> = Box::new(move |index, draw| convert(member(index, draw)?));
            converted.push(Family { name, when, count, member });
        }
        converted
    }
}
