//! Orderings of the numbers below a length.

use std::ops::RangeInclusive;

use super::{Lengths, literal};
use crate::engine::draw::arrange::Arrangement;
use crate::engine::draw::trace::sort_places;
use crate::engine::draw::{Choice, Kind, LONGEST, Random, Site};
use crate::{Draw, Generator};

/// Permutations of `0..length`: shuffled, rotated, nearly sorted or reversed, or made of sorted runs.
/// They shrink toward the identity.
///
/// # Panics
/// If `lengths` is empty.
pub fn permutation(lengths: impl Lengths) -> impl Generator<Input = Vec<usize>> + Clone {
    Permutations(lengths.checked())
}

pub(crate) fn random(random: &mut Random<'_>, length: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    if random.is_full() || random.one_in(3) {
        random.shuffle(&mut order);
    } else if random.one_in(5) {
        order.rotate_left(random.biased(0..=length));
    } else {
        let arrangement = Arrangement::random(random, length);
        let pool = (0..arrangement.pool_size).map(|_| random.below(length)).collect();
        return ranks(
            &arrangement.apply(random, pool, |keys| sort_places(keys, &|a, b| a.cmp(&b))),
        );
    }
    order
}

/// Of equal keys, the earlier ranks lower.
fn ranks(keys: &[usize]) -> Vec<usize> {
    let (mut order, mut ranks): (Vec<usize>, _) = ((0..keys.len()).collect(), vec![0; keys.len()]);
    sort_places(&mut order, &|a, b| keys[a].cmp(&keys[b]));
    order.into_iter().enumerate().for_each(|(rank, at)| ranks[at] = rank);
    ranks
}

#[derive(Clone)]
struct Permutations(RangeInclusive<usize>);

impl Generator for Permutations {
    type Input = Vec<usize>;

    #[track_caller]
    fn draw(&self, draw: &mut Draw<'_>) -> Option<Vec<usize>> {
        let length = draw.length(self.0.clone());
        // Only the order counts, which a bound of this length would spoil when items are deleted.
        let key = Choice::request(
            Site::default(),
            Kind::Number,
            0,
            self.largest().max(length) as i128 - 1,
        );
        let mut invented = None;
        let keys = draw.items(length, |draw| {
            let invent = |it: &mut Random<'_>| {
                invented.get_or_insert_with(|| random(it, length).into_iter()).next().unwrap_or(0)
                    as i128
            };
            Some(draw.choose(key, invent) as usize)
        })?;
        let ranks = ranks(&keys);
        for (choice, &rank) in draw.recorded().iter_mut().rev().zip(ranks.iter().rev()) {
            choice.value = rank as i128;
        }
        Some(ranks)
    }

    fn write_choices(&self, input: &Vec<usize>, values: &mut Vec<i128>) -> bool {
        values.extend([input.len()].iter().chain(input).map(|&it| it as i128));
        true
    }

    fn largest(&self) -> usize {
        LONGEST.min(*self.0.end()).max(1)
    }

    fn weight(&self, input: &Vec<usize>) -> usize {
        input.len()
    }

    fn read(&self, text: &mut &str) -> Result<Vec<usize>, String> {
        literal::list(text, literal::word)
    }
}
