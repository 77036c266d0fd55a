//! Vectors, arrays and other collections.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::lift::lifted;
use super::{literal, map};
use crate::choice::{Draw, Site};
use crate::shrink::{OutOfTime, adopt, delete_stretches};
use crate::source::{Fails, Family, Generator, Input, Lengths, NOT_DRAWN, by_choices};
use crate::values::Sampler;
use crate::values::sizes::LONGEST;

/// Vectors of `elements`: random, constant, sorted, periodic, mirrored or full of duplicates. Numbers
/// and characters may also repeat a stretch of the vector or the string before them, and nested vectors
/// may share one total length or form a pattern in two dimensions.
///
/// # Panics
/// If `lengths` is empty.
pub fn vec<G: Generator>(
    elements: G,
    lengths: impl Lengths,
) -> impl Generator<Input = Vec<G::Input>> + Clone {
    Arc::new(Vecs { elements, lengths: lengths.checked() })
}

/// Any collection, such as a set or a map, of what [`vec()`] would draw. Repeats may leave it shorter.
pub fn collection<C, G>(elements: G, lengths: impl Lengths) -> impl Generator<Input = C> + Clone
where
    C: Input + FromIterator<G::Input>,
    G: Generator,
{
    map(vec(elements, lengths), C::from_iter)
}

/// A length, and then so many `elements`.
pub(super) fn draw_vec<G: Generator + ?Sized>(
    elements: &G,
    draw: &mut Draw<'_>,
    site: Site,
    lengths: RangeInclusive<usize>,
) -> Option<Vec<G::Input>> {
    if let Some(run) = elements.draw_run(draw, site, lengths.clone()) {
        return Some(run);
    }
    let length = draw.length_at(site, lengths, Sampler::length);
    draw.sequence(length, |draw| elements.draw_at(draw, site.item()))
}

struct Vecs<G> {
    elements: G,
    lengths: RangeInclusive<usize>,
}

impl<G: Generator> Generator for Vecs<G> {
    type Input = Vec<G::Input>;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Self::Input> {
        draw_vec(&self.elements, draw, site, self.lengths.clone())
    }

    fn knows_size(&self) -> bool {
        self.elements.knows_size()
    }

    /// Elements whose choices are unknown may still have moves of their own.
    fn shrink(
        &self,
        input: &mut Self::Input,
        fails: &mut Fails<'_, Self::Input>,
    ) -> Result<(), OutOfTime> {
        if by_choices(self, input, fails)? {
            return Ok(());
        }
        delete_stretches(input.len(), &mut |stretch| {
            let mut shorter = input.clone();
            shorter.drain(stretch);
            Ok(self.lengths.contains(&shorter.len()) && adopt(input, shorter, fails)?)
        })?;
        for at in 0..input.len() {
            self.elements.shrink(&mut input[at].clone(), &mut |simpler| {
                let mut candidate = input.clone();
                candidate[at] = simpler.clone();
                adopt(input, candidate, fails)
            })?;
        }
        Ok(())
    }

    fn write_choices(&self, input: &Self::Input, values: &mut Vec<i128>) -> bool {
        values.push(input.len() as i128);
        input.iter().all(|element| self.elements.write_choices(element, values))
    }

    fn largest(&self) -> usize {
        self.elements.largest().max(LONGEST.min(*self.lengths.end()))
    }

    fn size(&self, input: &Self::Input) -> usize {
        let sizes = input.iter().map(|element| self.elements.size(element));
        sizes.fold(input.len(), usize::max)
    }

    fn weight(&self, input: &Self::Input) -> usize {
        let weights = input.iter().map(|element| self.elements.weight(element));
        1 + weights.sum::<usize>()
    }

    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        let items = literal::list(text, |text| self.elements.read(text))?;
        if self.lengths.contains(&items.len()) { Ok(items) } else { Err(NOT_DRAWN.to_owned()) }
    }

    fn families(&self) -> Vec<Family<Self::Input>> {
        lifted(self, self.elements.families(), |mut all, member| {
            *all.last_mut()? = member;
            Some(all)
        })
    }
}

pub(super) struct Arrays<G, const N: usize>(Vecs<G>);

impl<G, const N: usize> Arrays<G, N> {
    pub(super) fn new(elements: G) -> Self {
        Arrays(Vecs { elements, lengths: N..=N })
    }
}

impl<G: Generator, const N: usize> Generator for Arrays<G, N> {
    type Input = [G::Input; N];

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Self::Input> {
        self.0.draw_at(draw, site)?.try_into().ok()
    }

    fn knows_size(&self) -> bool {
        self.0.knows_size()
    }

    fn write_choices(&self, input: &Self::Input, values: &mut Vec<i128>) -> bool {
        self.0.write_choices(&input.to_vec(), values)
    }

    fn largest(&self) -> usize {
        self.0.elements.largest()
    }

    fn weight(&self, input: &Self::Input) -> usize {
        input.iter().map(|element| self.0.elements.weight(element)).sum()
    }

    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        self.0.read(text)?.try_into().map_err(|_| format!("expected {N} elements"))
    }
}
