//! Orderings of the numbers below a length.

use std::ops::RangeInclusive;

use super::literal;
use crate::choice::{Choice, Draw, Kind, Site};
use crate::source::{Generator, Lengths, if_drawn};
use crate::values::sizes::LONGEST;
use crate::values::{Sampler, permutations};

/// Permutations of `0..length`: shuffled, rotated, nearly sorted or reversed, or made of sorted runs.
/// They shrink toward the identity.
///
/// # Panics
/// If `lengths` is empty.
pub fn permutation(lengths: impl Lengths) -> impl Generator<Input = Vec<usize>> + Clone {
    Permutations(lengths.checked())
}

#[derive(Clone)]
struct Permutations(RangeInclusive<usize>);

impl Generator for Permutations {
    type Input = Vec<usize>;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Vec<usize>> {
        let length = draw.length_at(site, self.0.clone(), Sampler::length);
        // Only the order counts, which a bound of this length would spoil when items are deleted.
        let key =
            Choice::request(site.item(), Kind::Number, 0, self.largest().max(length) as i128 - 1);
        let (mut keys, mut invented) = (Vec::with_capacity(length), None);
        draw.items(length, &mut |draw| {
            let invent = |sampler: &mut Sampler| {
                let whole = || permutations::permutation(&mut sampler.random, length);
                invented.get_or_insert_with(whole)[keys.len()] as i128
            };
            keys.push(draw.choose(key, invent) as i64);
            Some(())
        })?;
        let ranks = permutations::ranks(&keys);
        draw.correct(&Vec::from_iter(ranks.iter().map(|&rank| rank as i64)));
        Some(ranks)
    }

    fn write_choices(&self, input: &Vec<usize>, values: &mut Vec<i128>) -> bool {
        values.extend([input.len()].iter().chain(input).map(|&value| value as i128));
        true
    }

    fn largest(&self) -> usize {
        LONGEST.min(*self.0.end()).max(1)
    }

    fn weight(&self, input: &Vec<usize>) -> usize {
        input.len()
    }

    fn read(&self, text: &mut &str) -> Result<Vec<usize>, String> {
        if_drawn(self, literal::list(text, literal::word)?)
    }
}
