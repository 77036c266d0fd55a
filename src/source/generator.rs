//! What the engine needs to know about an input type.

#![warn(missing_docs)]

use std::fmt::Debug;
use std::ops::RangeInclusive;

use super::family::Family;
use crate::choice::{Choice, Draw, Site, longest_allowed};
use crate::shrink::{self, OutOfTime, Subject};
use crate::tuning::values::DEFAULT_LARGEST;

/// A type that solvers can take. It is implemented for every type that qualifies.
///
/// ```
/// use twincheck::{Generator, Input, Problem};
///
/// fn reversal<T: Input + PartialEq>(lists: impl Generator<Input = Vec<T>>) -> Problem<Vec<T>, Vec<T>> {
///     Problem::new("reverse", lists, |a| a.iter().rev().cloned().collect()).solver_in_place("std", |a| a.reverse())
/// }
/// ```
pub trait Input: Clone + Debug + Send + Sync + 'static {}

impl<T: Clone + Debug + Send + Sync + 'static> Input for T {}

/// Answers whether a candidate is legal and still fails in the same way. [`OutOfTime`] has an example.
pub type Fails<'a, I> = dyn FnMut(&I) -> Result<bool, OutOfTime> + 'a;

/// Draws the inputs of a problem. Only [`draw`](Self::draw) is required: a failure is shrunk,
/// saved and fuzzed through the choices that it was drawn from.
///
/// [`generate`](crate::generate) has ready-made ones, and makes one from a closure. Write your own to
/// give inputs a text format, or [families](Family) of edge cases.
///
/// ```
/// use twincheck::{Draw, Generator, Problem, Search};
///
/// struct Times;
///
/// impl Generator for Times {
///     type Input = (usize, usize);
///
///     fn draw(&self, draw: &mut Draw<'_>) -> Option<(usize, usize)> {
///         Some((draw.below(24), draw.below(60)))
///     }
///
///     fn print(&self, (hour, minute): &(usize, usize)) -> String {
///         format!("{hour}:{minute:02}")
///     }
/// }
///
/// let problem = Problem::new("is-pm", Times, |&(hour, _)| hour >= 12).solver("after-noon", |&time| time > (12, 0));
/// assert!(Search::new().run(&problem).to_string().contains("12:00"));
/// ```
pub trait Generator: Send + Sync + 'static {
    /// What it generates.
    type Input: Input;

    /// One random input, or `None` to have the attempt counted as rejected. The same choices must
    /// give the same input.
    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input>;

    /// Moves of your own, for when editing the choices gets no further, or an input has none
    /// because it is an example. Offers simpler inputs to `fails`, moving `input` to each that it
    /// accepts.
    ///
    /// One pass is enough: the engine calls again while there is progress, and never runs two
    /// candidates that [`print`](Self::print) alike.
    fn shrink(
        &self,
        input: &mut Self::Input,
        fails: &mut Fails<'_, Self::Input>,
    ) -> Result<(), OutOfTime> {
        by_choices(self, input, fails).map(drop)
    }

    /// Inputs that are worth trying by name rather than by chance.
    fn families(&self) -> Vec<Family<Self::Input>> {
        Vec::new()
    }

    /// The largest [`Draw::size`] that still makes a difference. By default it is the greatest length that
    /// `draw` is seen to ask for, and at least 100.
    fn largest(&self) -> usize {
        longest_allowed(DEFAULT_LARGEST, &|draw| self.draw(draw).map(drop))
    }

    /// The longest side, length or count in `input`.
    fn size(&self, input: &Self::Input) -> usize {
        self.weight(input)
    }

    /// How much there is to read, in cells or elements. Of two shrunk failures, the lighter wins.
    fn weight(&self, input: &Self::Input) -> usize {
        self.print(input).len()
    }

    /// The input as reports show it and regression files store it.
    fn print(&self, input: &Self::Input) -> String {
        format!("{input:?}")
    }

    /// Reads what [`print`](Self::print) wrote from the front of `text`, and advances past it.
    /// Without this, a failure is saved as its choices, which a change to `draw` may outdate. With it, a
    /// saved input runs for as long as this takes it, so it should refuse one that `draw` could not give.
    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        let _ = text;
        Err("this generator cannot read a value back from its print; keep the value with `Problem::example`, and delete any file that holds it".to_owned())
    }

    /// Like `draw`, for a part of a ready-made generator, whose choices are asked for at `site`.
    /// Only a user's own code is reached through this default.
    #[doc(hidden)]
    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Self::Input> {
        let _ = site;
        draw.leave_extremes();
        draw.nested(|draw| self.draw(draw))
    }

    /// A whole sequence of its inputs, if they are single values that chance is to decide. It draws
    /// nothing if it gives `None`.
    #[doc(hidden)]
    fn draw_run(
        &self,
        draw: &mut Draw<'_>,
        site: Site,
        lengths: RangeInclusive<usize>,
    ) -> Option<Vec<Self::Input>> {
        let _ = (draw, site, lengths);
        None
    }

    /// Appends the values of the choices from which `draw` makes `input`. False if it cannot tell.
    #[doc(hidden)]
    fn write_choices(&self, input: &Self::Input, values: &mut Vec<i128>) -> bool {
        let _ = (input, values);
        false
    }

    /// Whether `size` can measure an input cheaply. If it cannot, the search uses the lengths that
    /// were drawn, which spares it from printing every input.
    #[doc(hidden)]
    fn knows_size(&self) -> bool {
        true
    }
}

/// What a ready-made generator's `read` says of an input that is well written, but is none of its own.
pub const NOT_DRAWN: &str = "the generator no longer draws this input";

/// An `input` that was read, if the generator can draw it or cannot tell.
pub fn if_drawn<G: Generator>(generator: &G, input: G::Input) -> Result<G::Input, String> {
    let mut values = Vec::new();
    let is_drawn = !generator.write_choices(&input, &mut values) || {
        let again = generator.draw(&mut Draw::from_values(&values, usize::MAX));
        format!("{again:?}") == format!("{:?}", Some(&input))
    };
    if is_drawn { Ok(input) } else { Err(NOT_DRAWN.to_owned()) }
}

/// Runs the shrinking passes on a bare input. False if its generator cannot work out its choices.
pub fn by_choices<G: Generator + ?Sized>(
    generator: &G,
    input: &mut G::Input,
    fails: &mut Fails<'_, G::Input>,
) -> Result<bool, OutOfTime> {
    let mut values = Vec::new();
    if !generator.write_choices(input, &mut values) {
        return Ok(false);
    }
    shrink::from_values(&mut Typed { generator, best: input, candidate: None, fails }, &values)
}

struct Typed<'a, 'f, G: Generator + ?Sized> {
    generator: &'a G,
    best: &'a mut G::Input,
    candidate: Option<G::Input>,
    fails: &'a mut Fails<'f, G::Input>,
}

impl<G: Generator + ?Sized> Subject for Typed<'_, '_, G> {
    fn draw(&mut self, draw: &mut Draw<'_>) -> bool {
        self.candidate = self.generator.draw(draw);
        self.candidate.is_some()
    }

    fn fails(&mut self, _: &[Choice]) -> Result<bool, OutOfTime> {
        let Some(candidate) = self.candidate.take() else { return Ok(false) };
        shrink::adopt(self.best, candidate, self.fails)
    }

    fn largest(&self) -> usize {
        self.generator.largest()
    }
}
