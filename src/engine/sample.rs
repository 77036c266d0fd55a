//! Inputs as the pipeline carries them, whichever kind of generator they came from.

use super::draw::Trace;
use super::{Draw, Fails, Family, Generator, Input, OutOfTime};

/// An input, with the bytes that rebuild it if it comes from a strategy or an `Arbitrary` type.
#[derive(Clone, Debug)]
pub(crate) struct Sample<I> {
    pub(crate) input: I,
    pub(crate) recipe: Vec<u8>,
}

impl<I> Sample<I> {
    pub(crate) fn plain(input: I) -> Self {
        Sample { input, recipe: Vec::new() }
    }
}

/// An input, with the trace that it was drawn from if that is known.
#[derive(Clone)]
pub(crate) struct Traced<I> {
    pub(crate) input: I,
    pub(crate) trace: Option<Trace>,
}

impl<I> From<I> for Traced<Sample<I>> {
    fn from(input: I) -> Self {
        Traced { input: Sample::plain(input), trace: None }
    }
}

/// A generator whose values need no recipe.
pub(crate) struct Plain<G>(pub(crate) G);

impl<I: Input, G: Generator<Input = I>> Generator for Plain<G> {
    type Input = Sample<I>;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Sample<I>> {
        self.0.draw(draw).map(Sample::plain)
    }

    fn shrink(
        &self,
        sample: &mut Sample<I>,
        fails: &mut Fails<'_, Sample<I>>,
    ) -> Result<(), OutOfTime> {
        self.0.shrink(&mut sample.input, &mut |input| fails(&Sample::plain(input.clone())))
    }

    fn write_choices(&self, sample: &Sample<I>, values: &mut Vec<i128>) -> bool {
        self.0.write_choices(&sample.input, values)
    }

    fn is_slow_to_draw(&self) -> bool {
        self.0.is_slow_to_draw()
    }

    fn families(&self) -> Vec<Family<Sample<I>>> {
        let families = self.0.families().into_iter();
        families.map(|family| family.map(Sample::plain)).collect()
    }

    fn largest(&self) -> usize {
        self.0.largest()
    }

    fn size(&self, sample: &Sample<I>) -> usize {
        self.0.size(&sample.input)
    }

    fn weight(&self, sample: &Sample<I>) -> usize {
        self.0.weight(&sample.input)
    }

    fn print(&self, sample: &Sample<I>) -> String {
        self.0.print(&sample.input)
    }

    fn read(&self, text: &mut &str) -> Result<Sample<I>, String> {
        self.0.read(text).map(Sample::plain)
    }
}
