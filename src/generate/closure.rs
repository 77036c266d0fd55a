//! A closure as a generator.

use std::sync::{Arc, OnceLock};

use crate::choice::{Draw, Site, longest_allowed};
use crate::source::{Generator, Input};

use crate::tuning::values::DEFAULT_LARGEST;

/// Inputs from a closure, which may use other generators and any method of [`Draw`]. It returns
/// `None` to reject an attempt.
///
/// Dependent fields, enums and recursive types need nothing more. A failure is shrunk by editing
/// the choices that the closure made and calling it again, so every input on the way is one that it
/// can make.
///
/// A function may recurse through `from_fn` with no limit of its own: deep down, [`vec`](super::vec)
/// gives its least length, [`option`](super::option) `None` and [`one_of`](super::one_of) its first
/// alternative. One that calls itself directly must count its depth.
///
/// ```
/// use twincheck::{Generator, Problem, Search, generate};
///
/// let lookups = generate::from_fn(|draw| {
///     let data = generate::vec(-9..=9, 1..=100).draw(draw)?;
///     Some((draw.below(data.len()), data))
/// });
/// let problem = Problem::new("get", lookups, |(at, data)| data[*at])
///     .solver("wraps", |(at, data)| data[at % 2]);
/// let report = Search::new().cases(1000).run(&problem);
/// assert_eq!(report.counterexamples()[0].input(), &(2, vec![0, 0, 1]));
/// ```
pub fn from_fn<I, F>(draw: F) -> impl Generator<Input = I> + Clone
where
    I: Input,
    F: Fn(&mut Draw<'_>) -> Option<I> + Send + Sync + 'static,
{
    Arc::new(Closure { draw, largest: OnceLock::new() })
}

struct Closure<F> {
    draw: F,
    largest: OnceLock<usize>,
}

impl<I: Input, F: Fn(&mut Draw<'_>) -> Option<I> + Send + Sync + 'static> Generator for Closure<F> {
    type Input = I;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<I> {
        draw.nested(&self.draw)
    }

    fn draw_at(&self, draw: &mut Draw<'_>, _: Site) -> Option<I> {
        draw.leave_extremes();
        self.draw(draw)
    }

    /// The greatest length that it is seen to ask for.
    fn largest(&self) -> usize {
        *self
            .largest
            .get_or_init(|| longest_allowed(DEFAULT_LARGEST, &|draw| self.draw(draw).map(drop)))
    }

    fn knows_size(&self) -> bool {
        false
    }
}
