//! Sizes and lengths: the one ladder of sizes, and how lengths are drawn within a size.

use std::iter::successors;
use std::ops::RangeInclusive;

use super::aims::Aim;
use super::{Purpose, Random};
use crate::tuning::values::{
    JUDGE_TOTAL, LARGEST_EARLY_EXTREME, LEAST_BLOCK, LEAST_BLOCKS_SIZE, LEAST_RANDOM_SIZE,
    LEAST_SHARE, LITERAL_SIZE_RARITY, ROOM_FOR_TOKENS, SIZE_EXPONENT, TOP_RUNGS,
};
use crate::tuning::variation::{LONG_NEW_RARITY, LONGEST_NEW};

/// A length that may go beyond this is taken to have no bound of its own.
pub const LONGEST: usize = 1 << 20;
/// From this size on, a brute force over `1 << n` subsets overflows, and answers nonsense at once.
pub const WORD_SIZE: usize = 31;

/// The sizes that everything climbs through: 1, 2, 3, the powers of two, and last `largest`.
pub fn ladder(largest: usize) -> impl Iterator<Item = usize> {
    let powers = successors(Some(4_usize), |size| size.checked_mul(2));
    (1..4).chain(powers).take_while(move |&size| size < largest).chain([largest])
}

/// Whether every length is tried at its most at this rung of the ladder.
pub fn has_extremes(rung: usize, largest: usize) -> bool {
    let is_power_of_16 = rung.is_power_of_two() && rung.ilog2().is_multiple_of(4);
    rung < 4 || rung == largest || is_power_of_16 && rung <= LARGEST_EARLY_EXTREME
}

/// Whether a size is far enough below `largest` to be timed beside it.
pub fn is_well_below(size: usize, largest: usize) -> bool {
    size + size / 2 <= largest
}

/// The rungs to time a solver at: all the highest, which show its growth, and every other one below.
pub fn to_time(largest: usize) -> Vec<usize> {
    let is_apart = |&rung: &usize| rung == largest || is_well_below(rung, largest);
    let rungs: Vec<usize> = ladder(largest).filter(is_apart).collect();
    let is_timed = |at: usize| at.is_multiple_of(2) || at + TOP_RUNGS >= rungs.len();
    (0..rungs.len()).filter(|&at| is_timed(at)).map(|at| rungs[at]).collect()
}

/// Any size up to `largest`. The tail is heavy enough to reach every size, and light
/// enough that large, slow inputs leave most of the time to small ones.
#[inline]
pub fn any(random: &mut Random, largest: usize) -> usize {
    const STEPS: usize = 1 << 16;
    let share = (STEPS - random.below(STEPS)) as f32 / STEPS as f32;
    ((LEAST_RANDOM_SIZE * share.powf(SIZE_EXPONENT)) as usize).min(largest)
}

/// The size of an input that may have aims that need room.
#[inline]
pub fn aimed(random: &mut Random, largest: usize) -> usize {
    if largest <= LEAST_BLOCK {
        return any(random, largest);
    }
    const STEPS: usize = 1 << 16;
    if random.aims.has(Aim::Deep) && random.one_in(3) {
        return largest;
    }
    if random.aims.has(Aim::Blocks) {
        let times = STEPS as f32 / (1 + random.below(STEPS)) as f32;
        return ((LEAST_BLOCKS_SIZE * times * times) as usize).min(largest);
    }
    let literals = random.aims.literals().filter(|_| random.one_in(LITERAL_SIZE_RARITY));
    let threshold = literals.and_then(|literals| literals.integer(random, 1, largest as i128));
    let least = if random.aims.has(Aim::NearlyValid) && random.one_in(2) {
        ROOM_FOR_TOKENS.min(largest)
    } else {
        0
    };
    threshold.map_or_else(|| any(random, largest).max(least), |size| size as usize)
}

/// As much of `lengths` as `size` allows. The least length is always allowed.
#[inline]
pub fn within(size: usize, lengths: RangeInclusive<usize>) -> RangeInclusive<usize> {
    let (least, most) = lengths.into_inner();
    least..=most.min(size).max(least)
}

/// One of `lengths` that suits the purpose.
pub fn length(random: &mut Random, lengths: RangeInclusive<usize>) -> usize {
    let (least, most) = lengths.into_inner();
    match random.purpose {
        Purpose::Check => {
            aimed_length(random, least, most).unwrap_or_else(|| random.biased(least..=most))
        }
        Purpose::Long => most - random.biased(0..=(most - least) / 2),
        Purpose::Extreme(_) | Purpose::LongestPath | Purpose::Timing(_) => most,
    }
}

#[inline]
fn aimed_length(random: &mut Random, least: usize, most: usize) -> Option<usize> {
    if most < LEAST_BLOCK {
        return None;
    }
    if let Some(literals) = random.aims.literals().filter(|_| random.one_in(2)) {
        return literals.integer(random, least as i128, most as i128).map(|length| length as usize);
    }
    if !(random.aims.has(Aim::Blocks) || random.aims.has(Aim::Deep)) || random.one_in(4) {
        return None;
    }
    let long = random.between(least.max(most / 2).max(LEAST_BLOCK)..=most);
    let past = random.pick(&[-1, -1, 0, 0, 1, 1, 2, -2, 3]);
    Some(if random.one_in(3) {
        long
    } else {
        boundary(random, long).saturating_add_signed(past).clamp(least, most)
    })
}

/// The last multiple of some block that is within `length`, which is at least 1.
fn boundary(random: &mut Random, length: usize) -> usize {
    let block =
        1 << random.between(LEAST_BLOCK.min(length).ilog2() as usize..=length.ilog2() as usize);
    length / block * block
}

/// Where a stretch of this `width` starts in a sequence of this `length`: at an end, across the boundary
/// of a block or right beside it, or anywhere.
pub fn place(random: &mut Random, length: usize, width: usize) -> usize {
    let last = length.saturating_sub(width);
    match random.below(8) {
        0 => 0,
        1 | 2 => last,
        3..=5 if length >= LEAST_BLOCK => {
            let within =
                if random.one_in(2) { length } else { random.between(LEAST_BLOCK / 2..=length) };
            boundary(random, within).saturating_sub(random.between(0..=width)).min(last)
        }
        _ => random.between(0..=last),
    }
}

/// A count from 1 to `most`, or 1, with each order of magnitude as likely as the next.
pub fn short(random: &mut Random, most: usize) -> usize {
    let reach = most >> random.below(most.max(1).ilog2() as usize + 1);
    1 + random.below(reach)
}

/// The total length that the rows of an extreme input share. `JUDGE_TOTAL` is halved here because
/// [`share`] lets each row take twice its even share.
pub fn judge_total(size: usize) -> usize {
    size.max(JUDGE_TOTAL / 2)
}

/// The most that one of so many `rows` may take of `total`, which is twice its even share. A row or
/// two may take any amount.
pub fn share(random: &mut Random, total: usize, rows: usize) -> usize {
    match random.one_in(rows / 2) {
        true => usize::MAX,
        false => LEAST_SHARE.max(total.saturating_mul(2) / rows),
    }
}

/// Those of `lengths` that a sequence may have which a variation adds. The size may be that of a long one
/// around it; but a user's loop may be waiting for a long one.
pub fn mostly_short(random: &mut Random, lengths: RangeInclusive<usize>) -> RangeInclusive<usize> {
    if random.one_in(LONG_NEW_RARITY) {
        lengths
    } else {
        within(lengths.start().saturating_add(LONGEST_NEW), lengths)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_use_of_the_ladder_ends_at_the_largest_size() {
        assert_eq!(Vec::from_iter(ladder(20)), [1, 2, 3, 4, 8, 16, 20]);
        assert_eq!(Vec::from_iter(ladder(1)), [1]);
        let extremes = ladder(200_000).filter(|&rung| has_extremes(rung, 200_000));
        assert_eq!(Vec::from_iter(extremes), [1, 2, 3, 16, 256, 4096, 200_000]);
        assert_eq!(to_time(1100), [1, 3, 8, 32, 64, 128, 256, 512, 1100]);
        assert_eq!(ladder(usize::MAX).last(), Some(usize::MAX));
    }

    #[test]
    fn every_timed_rung_but_the_last_is_known_to_fall_short() {
        for largest in [100, 1000, 1100, 200_000] {
            let rungs = to_time(largest);
            let short = rungs.iter().filter(|&&rung| is_well_below(rung, largest));
            assert_eq!(short.count(), rungs.len() - 1);
        }
    }

    #[test]
    fn lengths_obey_the_size_unless_the_range_forbids_it() {
        assert_eq!([within(5, 1..=100), within(5, 9..=100)], [1..=5, 9..=9]);
    }
}
