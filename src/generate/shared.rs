//! Generators that are cheap to clone, whatever they are made of.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::choice::{Draw, Site};
use crate::shrink::OutOfTime;
use crate::source::{Fails, Family, Generator};

/// `Arc<dyn Generator<Input = T>>` gives generators of different types one type.
impl<G: Generator + ?Sized> Generator for Arc<G> {
    type Input = G::Input;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<G::Input> {
        G::draw_at(self, draw, site)
    }

    fn shrink(
        &self,
        input: &mut G::Input,
        fails: &mut Fails<'_, G::Input>,
    ) -> Result<(), OutOfTime> {
        G::shrink(self, input, fails)
    }

    fn write_choices(&self, input: &G::Input, values: &mut Vec<i128>) -> bool {
        G::write_choices(self, input, values)
    }

    fn draw_run(
        &self,
        draw: &mut Draw<'_>,
        site: Site,
        lengths: RangeInclusive<usize>,
    ) -> Option<Vec<G::Input>> {
        G::draw_run(self, draw, site, lengths)
    }

    fn knows_size(&self) -> bool {
        G::knows_size(self)
    }

    fn families(&self) -> Vec<Family<G::Input>> {
        G::families(self)
    }

    fn largest(&self) -> usize {
        G::largest(self)
    }

    fn size(&self, input: &G::Input) -> usize {
        G::size(self, input)
    }

    fn weight(&self, input: &G::Input) -> usize {
        G::weight(self, input)
    }

    fn print(&self, input: &G::Input) -> String {
        G::print(self, input)
    }

    fn read(&self, text: &mut &str) -> Result<G::Input, String> {
        G::read(self, text)
    }
}
