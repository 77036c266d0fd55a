//! Integers, at a scale that those of one input share.

use super::aims::Aim;
use super::arithmetic;
use super::{Purpose, Random, Scale, notable};
use crate::tuning::values::{
    EARLIER_TURNS, ECHO_RARITY, EDGES_RARITY, MOST_NOTABLE, NARROW, NOTABLE_RARITY,
    NOTABLE_RARITY_ALONE, PLAIN_AMONG_NOTABLE,
};

/// Numbers that contest answers are reduced by.
const MODULI: [i128; 3] = [998_244_353, 1_000_000_007, 1_000_000_009];

/// A step of 0 stands for uniform keys, and `None` for the input's own scale.
const STEPS_OF_KEYS: [(usize, Option<i128>); 4] =
    [(2, None), (3, Some(0)), (2, Some(1)), (1, Some(-1))];

/// What the integers of one input, or of one part of it, have in common.
#[derive(Clone, Copy)]
pub struct Integers {
    pub scale: Scale,
    /// How many more may be primes, squares and the like.
    notable_left: usize,
    /// Whether they tend to repeat the last one. A needle is seldom in a haystack by chance.
    pub(super) echoes: bool,
    /// Whether they follow the input's aims.
    pub(super) is_aimed: bool,
    last: Option<i128>,
    /// One from further back.
    earlier: i128,
}

impl Integers {
    /// All at one scale, with nothing else in common.
    pub fn at(scale: Scale) -> Integers {
        Integers { scale, notable_left: 0, echoes: false, is_aimed: false, last: None, earlier: 0 }
    }

    #[inline]
    pub fn aimed(self, random: &Random) -> Integers {
        let Random { aims, .. } = random;
        let is_aimed = aims.has(Aim::Arithmetic)
            | aims.has(Aim::Related)
            | aims.has(Aim::Literals)
            | aims.has(Aim::Deep);
        Integers { is_aimed, ..self }
    }

    pub fn with_notable(self, is_notable: bool) -> Integers {
        Integers { notable_left: usize::from(is_notable) * MOST_NOTABLE, ..self }
    }

    #[inline]
    pub fn new(random: &mut Random, has_lengths: bool) -> Integers {
        let scale = random.purpose.scale().unwrap_or_else(|| scale(random));
        let is_notable = wants_notable(random, has_lengths);
        let echoes = match random.purpose {
            Purpose::Check => random.one_in(ECHO_RARITY),
            purpose => purpose == Purpose::Long,
        };
        Integers { echoes, ..Integers::at(scale).with_notable(is_notable).aimed(random) }
    }

    /// The next integer in `low..=high`.
    #[inline(always)]
    pub fn next(&mut self, random: &mut Random, low: i128, high: i128) -> i128 {
        match self.is_special() {
            true => self.next_special(random, low, high),
            false => at_scale(random, self.scale, low, high),
        }
    }

    /// The range that every value is uniform in, if they have nothing more in common.
    #[inline]
    pub fn only_band(&self, low: i128, high: i128) -> Option<(i128, i128)> {
        match self.scale {
            _ if self.is_special() => None,
            Scale::Within(reach) => Some(around_zero(reach, low, high)),
            Scale::Uniform => Some((low, high)),
            _ => None,
        }
    }

    #[inline(always)]
    fn is_special(&self) -> bool {
        self.echoes || self.is_aimed || self.notable_left > 0
    }

    fn next_aimed(&mut self, random: &mut Random, low: i128, high: i128) -> Option<i128> {
        if let Some(last) = self.last.filter(|_| random.aims.has(Aim::Related) && random.one_in(2))
        {
            let other = random.pick(&[last, self.earlier]);
            return arithmetic::related(random, other, low, high);
        }
        if let Some(literals) = random.aims.literals().filter(|_| random.one_in(2)) {
            return literals.integer(random, low, high);
        }
        if random.aims.has(Aim::Arithmetic) && !is_narrow(low, high) && !random.one_in(4) {
            return arithmetic::carrying(random, low, high);
        }
        // Keys that fill a structure are all different: anywhere, or each next to the last.
        match self
            .last
            .filter(|_| random.aims.has(Aim::Deep))
            .map(|last| (last, random.themed(&STEPS_OF_KEYS)))?
        {
            (_, None) => None,
            (_, Some(0)) => Some(random.uniform(low, high)),
            (last, Some(step)) => last
                .checked_add(step)
                .filter(|next| (low..=high).contains(next))
                .or_else(|| Some(random.uniform(low, high))),
        }
    }

    fn next_special(&mut self, random: &mut Random, low: i128, high: i128) -> i128 {
        if !self.is_aimed {
            return self.next_notable(random, low, high);
        }
        let value = self
            .next_aimed(random, low, high)
            .unwrap_or_else(|| self.next_notable(random, low, high));
        if self.earlier == 0 || random.one_in(EARLIER_TURNS) {
            self.earlier = value;
        }
        *self.last.insert(value)
    }

    fn next_notable(&mut self, random: &mut Random, low: i128, high: i128) -> i128 {
        let echo = self.last.filter(|last| self.echoes && (low..=high).contains(last));
        if let Some(echo) = echo.filter(|_| random.one_in(2)) {
            return echo;
        }
        let is_notable = self.notable_left > 0 && !is_narrow(low, high);
        self.notable_left -= usize::from(is_notable);
        let notable = (is_notable && !random.one_in(PLAIN_AMONG_NOTABLE))
            .then(|| notable::number(random, low, high));
        let value = notable.flatten().unwrap_or_else(|| at_scale(random, self.scale, low, high));
        *self.last.insert(value)
    }
}

/// Whether a range is more likely a set of kinds than an amount, so that all its values matter alike.
pub fn is_narrow(low: i128, high: i128) -> bool {
    high.abs_diff(low) < NARROW
}

/// Whether an input is to have primes, squares and the like. One that `has_lengths` gets variety from
/// those too, and needs less from its numbers.
#[inline]
pub fn wants_notable(random: &mut Random, has_lengths: bool) -> bool {
    let rarity = if has_lengths { NOTABLE_RARITY } else { NOTABLE_RARITY_ALONE };
    random.purpose.scale().is_none() && random.one_in(rarity)
}

/// Any scale.
#[inline]
pub fn scale(random: &mut Random) -> Scale {
    let has_edges = !random.purpose.fills_size() && random.one_in(EDGES_RARITY);
    if has_edges { Scale::Edges } else { usual_scale(random) }
}

/// Any scale but [`Scale::Edges`].
#[inline]
pub fn usual_scale(random: &mut Random) -> Scale {
    match random.below(16) {
        0..=3 => Scale::Within(1 + random.up_to(3)),
        4..=6 => Scale::Within(10),
        7 => Scale::Within(100),
        8 => Scale::Within(10_u64.pow(3 + random.below(8) as u32)),
        9 | 10 => Scale::Uniform,
        11 | 12 => Scale::High,
        13 => Scale::Low,
        _ => Scale::Mixed,
    }
}

/// An integer in `low..=high`.
#[inline(always)]
pub fn at_scale(random: &mut Random, scale: Scale, low: i128, high: i128) -> i128 {
    match scale {
        Scale::Within(reach) => {
            let (least, most) = around_zero(reach, low, high);
            random.uniform(least, most)
        }
        Scale::Uniform => random.uniform(low, high),
        Scale::High => high.wrapping_sub(offset_from_end(random, high.abs_diff(low))),
        Scale::Low => low.wrapping_add(offset_from_end(random, high.abs_diff(low))),
        Scale::Edges => at_an_edge(random, low, high),
        Scale::Mixed => mixed(random, low, high),
    }
}

/// The part of the range that is within `reach` of its value nearest to zero.
#[inline(always)]
pub(super) fn around_zero(reach: u64, low: i128, high: i128) -> (i128, i128) {
    let origin = 0.max(low).min(high);
    (origin.saturating_sub(reach.into()).max(low), origin.saturating_add(reach.into()).min(high))
}

/// How far from an end of a range a value near that end may be. Each is as likely as the others.
#[inline(always)]
pub(super) fn reaches_from_end(span: u128) -> [u128; 4] {
    [0, 0, span.min(3), span / 8]
}

#[inline(always)]
fn offset_from_end(random: &mut Random, span: u128) -> i128 {
    let most = random.pick(&reaches_from_end(span));
    random.uniform(0, most as i128)
}

#[inline(always)]
fn at_an_edge(random: &mut Random, low: i128, high: i128) -> i128 {
    const LOW: usize = 0;
    const HIGH: usize = 1;
    const ZERO: usize = 2;
    const STEPS: [(usize, i8); 11] = [
        (LOW, 0),
        (LOW, 0),
        (LOW, 1),
        (HIGH, 0),
        (HIGH, 0),
        (HIGH, -1),
        (ZERO, 0),
        (ZERO, 1),
        (ZERO, 2),
        (ZERO, -1),
        (ZERO, -1),
    ];
    let (from, step) = random.pick(&STEPS);
    [low, high, 0][from].wrapping_add(step.into()).max(low).min(high)
}

fn mixed(random: &mut Random, low: i128, high: i128) -> i128 {
    if high > MODULI[0] && random.one_in(6) {
        (random.pick(&MODULI) + random.uniform(-1, 1)).clamp(low, high)
    } else if random.one_in(3) {
        near_a_power(random, low, high)
    } else {
        let scale = usual_scale(random);
        at_scale(random, scale, low, high)
    }
}

fn near_a_power(random: &mut Random, low: i128, high: i128) -> i128 {
    let widest = low.unsigned_abs().max(high.unsigned_abs()).max(1);
    let power = match random.one_in(3) {
        true => 10_u128.pow(random.below(widest.ilog10() as usize + 1) as u32),
        false => 1 << random.below(widest.ilog2() as usize + 1),
    };
    let near = (power.min(i128::MAX as u128 - 1) as i128) + random.uniform(-1, 1);
    let is_negative = low < 0 && random.one_in(2);
    (if is_negative { -near } else { near }).clamp(low, high)
}

/// Moves numbers as little as it takes for all to differ and lie in `low..=high`, keeping their order.
pub fn spread_out(values: &mut [i64], low: i64, high: i64) {
    let mut floor = low;
    let mut ranks: Vec<usize> = (0..values.len()).collect();
    crate::support::sort_places(&mut ranks, &|a, b| values[a].cmp(&values[b]));
    for (above, &at) in (0..values.len() as i64).rev().zip(&ranks) {
        values[at] = values[at].min(high.saturating_sub(above)).max(floor);
        floor = values[at].saturating_add(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_stay_in_range_and_reach_both_ends() {
        for (low, high) in [(0, 0), (-5, -3), (7, 1 << 40), (i128::MIN, i128::MAX)] {
            let draw = |seed| {
                let random = &mut Random::seeded(seed, 8);
                Integers::new(random, false).next(random, low, high)
            };
            let drawn: Vec<i128> = (0..2000).map(draw).collect();
            assert_eq!((drawn.iter().min(), drawn.iter().max()), (Some(&low), Some(&high)));
        }
    }
}
