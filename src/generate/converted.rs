//! A `map` that has a way back, so that examples are varied and shrunk too.

use std::sync::Arc;

use crate::choice::{Draw, Site};
use crate::source::{Generator, Input};

pub(super) fn converted<G: Generator, T: Input>(
    inputs: G,
    there: fn(G::Input) -> T,
    back: fn(&T) -> G::Input,
) -> impl Generator<Input = T> {
    Arc::new(Converted { inputs, there, back })
}

struct Converted<G: Generator, T> {
    inputs: G,
    there: fn(G::Input) -> T,
    back: fn(&T) -> G::Input,
}

impl<G: Generator, T: Input> Generator for Converted<G, T> {
    type Input = T;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<T> {
        self.inputs.draw_at(draw, site).map(self.there)
    }

    fn write_choices(&self, input: &T, values: &mut Vec<i128>) -> bool {
        self.inputs.write_choices(&(self.back)(input), values)
    }

    fn largest(&self) -> usize {
        self.inputs.largest()
    }

    fn knows_size(&self) -> bool {
        false
    }

    /// This serves a type that prints as what it holds, such as a box. Any other is saved as its choices.
    fn read(&self, text: &mut &str) -> Result<T, String> {
        self.inputs.read(text).map(self.there)
    }
}
