//! Every input that a generator can draw, where there are few.

use std::collections::HashMap;

use crate::choice::{Draw, Odometer};
use crate::source::Source;
use crate::support::fingerprint;
use crate::tuning::search::{
    CHOICES_PER_DRAW, DRAWS_PER_INPUT, LARGEST_SPACE, LEAST_DRAWS, MOST_OVERESTIMATE, PROBES,
};
use crate::values::Random;

/// The choices that draw one input.
pub(super) type Reading = Box<[u32]>;

pub(super) struct Space {
    /// Each input once. One that has been put in order is taken out.
    readings: Vec<Option<Reading>>,
    places: HashMap<u64, usize>,
    /// The length of the print of each.
    lengths: Vec<usize>,
}

impl Space {
    /// `None` if there are more than `most` inputs, or no way to be sure of having them all within
    /// the draws that the source can afford.
    pub(super) fn of(inputs: &dyn Source, most: u64) -> Option<Space> {
        let most = most.min(LARGEST_SPACE);
        let draws = (most * DRAWS_PER_INPUT).max(LEAST_DRAWS).min(inputs.cost().listing_draws);
        if draws == 0 {
            return None;
        }
        let turn = |mut odometer: Odometer, seed| {
            let mut draw = Draw::supplied(&mut odometer, Random::seeded(seed, inputs.largest()));
            let input = inputs.enumerate(&mut draw);
            let depends_on_size =
                draw.footprint.was_capped || *draw.footprint.size_was_read.get_mut();
            drop(draw);
            (!depends_on_size && !odometer.cannot_enumerate).then_some((input, odometer))
        };
        let probe =
            |&seed: &u64| turn(Odometer::probe(draws as f64 * MOST_OVERESTIMATE), seed).is_some();
        if (0..PROBES).filter(probe).count() as u64 <= PROBES / 2 {
            return None;
        }
        let (mut odometer, mut choices_left) = (Odometer::default(), draws * CHOICES_PER_DRAW);
        let mut space = Space { readings: Vec::new(), places: HashMap::new(), lengths: Vec::new() };
        for _ in 0..draws {
            let input;
            (input, odometer) = turn(odometer, 0)?;
            let reading = odometer.reading();
            choices_left = choices_left.checked_sub(reading.len() as u64)?;
            if let Some(input) = input {
                let (next, text) = (space.readings.len(), inputs.print(&input));
                let is_new =
                    *space.places.entry(fingerprint(text.as_bytes())).or_insert(next) == next;
                // Only a ready-made generator's print is sure to show all of an input.
                if is_new || !inputs.write_choices(&input, &mut Vec::new()) {
                    space.readings.push(Some(reading));
                    space.lengths.push(text.len());
                }
            }
            if space.readings.len() as u64 > most {
                return None;
            }
            if !odometer.advance() {
                return Some(space);
            }
        }
        None
    }

    /// The inputs that print as `first`, and then by turns the shortest and any of the rest, in case time
    /// runs out.
    /// `None` if one of `first` is not in the space, which then is not the whole of it.
    pub(super) fn in_order(
        mut self,
        first: impl Iterator<Item = String>,
        seed: u64,
    ) -> Option<Vec<Reading>> {
        let mut ordered = Vec::new();
        for text in first {
            ordered.extend(self.readings[*self.places.get(&fingerprint(text.as_bytes()))?].take());
        }
        let mut shuffled = Vec::from_iter(0..self.readings.len());
        Random::seeded(seed, 0).shuffle(&mut shuffled);
        let mut shortest = shuffled.clone();
        shortest.sort_by_key(|&at| self.lengths[at]);
        let turns = shortest.into_iter().zip(shuffled).flat_map(<[usize; 2]>::from);
        ordered.extend(turns.filter_map(|at| self.readings[at].take()));
        Some(ordered)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::generate::{from_fn, vec};

    fn count(inputs: impl crate::Generator, most: u64) -> Option<usize> {
        Space::of(&*crate::source::erase(inputs), most).map(|space| space.readings.len())
    }

    #[test]
    fn each_input_is_listed_once_if_its_print_can_be_trusted() {
        assert_eq!(count(vec(0..=2_u8, 0..=3), 100), Some(1 + 3 + 9 + 27));
        assert_eq!(count(from_fn(|draw| Some(draw.below(6) + draw.below(6))), 100), Some(36));
    }

    #[test]
    fn a_space_that_is_too_large_or_cannot_be_seen_whole_is_not_listed() {
        assert_eq!(count(vec(0..=2_u8, 0..=3), 39), None);
        assert_eq!(count(from_fn(|draw| Some(draw.length(0..=usize::MAX))), 1000), None);
        assert_eq!(count(vec(0..=u64::MAX, 0..=1000), u64::MAX), None);
        assert_eq!(count(from_fn(|draw| Some(draw.size() % 3)), 100), None);
    }
}
