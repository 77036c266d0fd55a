//! Random integers, at a scale that those of one input share.

use std::ops::RangeInclusive;

use super::Random;

/// Numbers that contest answers are reduced by.
const MODULI: [i128; 3] = [998_244_353, 1_000_000_007, 1_000_000_009];

/// One input in this many has integers at their edges, and one in this many has ones that repeat.
const EDGES_RARITY: usize = 8;
const ECHO_RARITY: usize = 8;

/// How large the numbers of one input are. They share a scale, because bugs need numbers that
/// collide or that overflow *together*.
#[derive(Clone, Copy)]
pub(crate) enum Scale {
    /// Within this distance of the value nearest to zero.
    Within(u128),
    Uniform,
    /// At or near the top of the range.
    High,
    /// At or near the bottom of the range.
    Low,
    /// An end of the range, or next to one or to zero.
    Edges,
    /// A new choice for every number.
    Mixed,
}

impl Random<'_> {
    /// An integer at the scale that this input's integers share.
    #[inline]
    pub(crate) fn integer(&mut self, range: RangeInclusive<i128>) -> i128 {
        let scale = self.scale.unwrap_or_else(|| self.start_integers());
        self.echoed_or(&range, |random| random.integer_at(scale, range.clone()))
    }

    /// Appends what `count` calls of [`integer`](Self::integer) would give. The usual scales have loops
    /// of their own, in which all that depends on the range is worked out once.
    #[inline]
    pub(crate) fn integers<T>(
        &mut self,
        range: RangeInclusive<i128>,
        count: usize,
        values: &mut Vec<T>,
        narrow: impl Fn(i128) -> T,
    ) {
        macro_rules! each {
            ($new:expr) => {
                values.extend((0..count).map(|_| narrow(self.echoed_or(&range, $new))))
            };
        }
        if count == 0 {
            return;
        }
        let scale = self.scale.unwrap_or_else(|| self.start_integers());
        let (low, high) = match scale {
            Scale::Within(reach) => within(reach, *range.start(), *range.end()),
            _ => (*range.start(), *range.end()),
        };
        let span = u64::try_from(high.abs_diff(low)).ok();
        match (scale, span.filter(|_| self.echo.is_none() && self.bytes.is_empty())) {
            (Scale::Within(_) | Scale::Uniform, Some(span)) => {
                // A copy stays in a register.
                let mut noise = self.noise.clone();
                values.extend(
                    (0..count).map(|_| narrow(low.wrapping_add(noise.u64(..=span).into()))),
                );
                self.noise = noise;
            }
            (Scale::Within(_) | Scale::Uniform, None) => each!(|it| it.uniform(low, high)),
            (Scale::High, _) => each!(|it| it.near_the_top(low, high)),
            (Scale::Low, _) => each!(|it| it.near_the_bottom(low, high)),
            (Scale::Edges, _) => {
                let edges = edges(low, high);
                each!(|it| it.pick(&edges))
            }
            (Scale::Mixed, _) => each!(|it| it.mixed(low, high)),
        }
    }

    pub(crate) fn integer_at(&mut self, scale: Scale, range: RangeInclusive<i128>) -> i128 {
        let (low, high) = range.into_inner();
        match scale {
            Scale::Within(reach) => {
                let (low, high) = within(reach, low, high);
                self.uniform(low, high)
            }
            Scale::Uniform => self.uniform(low, high),
            Scale::High => self.near_the_top(low, high),
            Scale::Low => self.near_the_bottom(low, high),
            Scale::Edges => self.pick(&edges(low, high)),
            Scale::Mixed => self.mixed(low, high),
        }
    }

    /// A needle is seldom in a haystack by chance, so in some inputs integers repeat the last one.
    #[inline(always)]
    fn echoed_or(
        &mut self,
        range: &RangeInclusive<i128>,
        new: impl FnOnce(&mut Self) -> i128,
    ) -> i128 {
        if let Some(Some(last)) = self.echo
            && range.contains(&last)
            && self.one_in(2)
        {
            return last;
        }
        let value = new(self);
        self.echo.iter_mut().for_each(|last| *last = Some(value));
        value
    }

    fn start_integers(&mut self) -> Scale {
        let is_plain = self.is_saved_seed || self.is_full;
        self.echo = (!is_plain && (self.is_long() || self.one_in(ECHO_RARITY))).then_some(None);
        let scale =
            if !is_plain && self.one_in(EDGES_RARITY) { Scale::Edges } else { self.new_scale() };
        *self.scale.insert(scale)
    }

    pub(crate) fn new_scale(&mut self) -> Scale {
        type Choose = fn(&mut Random<'_>) -> Scale;
        const SCALES: [(usize, Choose); 8] = [
            (4, |random| Scale::Within(1 + random.below(4) as u128)),
            (3, |_| Scale::Within(10)),
            (1, |_| Scale::Within(100)),
            (1, |random| Scale::Within(10_u64.pow(3 + random.below(8) as u32).into())),
            (2, |_| Scale::Uniform),
            (2, |_| Scale::High),
            (1, |_| Scale::Low),
            (2, |_| Scale::Mixed),
        ];
        self.weighted(&SCALES)(self)
    }

    fn mixed(&mut self, low: i128, high: i128) -> i128 {
        if high > MODULI[0] && self.one_in(6) {
            (self.pick(&MODULI) + self.uniform(-1, 1)).clamp(low, high)
        } else if self.one_in(3) {
            self.near_a_power(low, high)
        } else {
            let scale = self.new_scale();
            self.integer_at(scale, low..=high)
        }
    }

    fn near_a_power(&mut self, low: i128, high: i128) -> i128 {
        let widest = low.unsigned_abs().max(high.unsigned_abs()).max(1);
        let power = match self.one_in(3) {
            true => 10_u128.pow(self.below(widest.ilog10() as usize + 1) as u32),
            false => 1 << self.below(widest.ilog2() as usize + 1),
        };
        let near = (power.min(i128::MAX as u128 - 1) as i128) + self.uniform(-1, 1);
        let negative = low < 0 && self.one_in(2);
        (if negative { -near } else { near }).clamp(low, high)
    }

    #[inline(always)]
    fn near_the_top(&mut self, low: i128, high: i128) -> i128 {
        high.wrapping_sub_unsigned(self.offset_from_end(high.abs_diff(low)))
    }

    #[inline(always)]
    fn near_the_bottom(&mut self, low: i128, high: i128) -> i128 {
        low.wrapping_add_unsigned(self.offset_from_end(high.abs_diff(low)))
    }

    #[inline(always)]
    fn offset_from_end(&mut self, span: u128) -> u128 {
        let most = self.pick(&[0, 0, span.min(3), span / 8]);
        self.up_to(most)
    }
}

/// The part of a range that is within `reach` of its value nearest to zero.
#[inline]
fn within(reach: u128, low: i128, high: i128) -> (i128, i128) {
    let origin = 0.clamp(low, high);
    (
        origin.saturating_sub_unsigned(reach).max(low),
        origin.saturating_add_unsigned(reach).min(high),
    )
}

fn edges(low: i128, high: i128) -> [i128; 11] {
    let [zero, one, minus_one, two] = [0, 1, -1, 2].map(|it| it.clamp(low, high));
    let (above, below) = (low.saturating_add(1).min(high), high.saturating_sub(1).max(low));
    [low, high, low, high, zero, one, minus_one, minus_one, two, above, below]
}

#[cfg(test)]
mod tests {
    use crate::engine::draw::Random;
    use crate::engine::shrink::record;
    use crate::generate::vec;
    use crate::{Draw, Generator};

    #[test]
    fn integers_stay_in_range_and_reach_both_ends() {
        for (low, high) in [(0, 0), (-5, -3), (7, 1 << 40), (i128::MIN, i128::MAX)] {
            let drawn: Vec<i128> =
                (0..2000).map(|seed| Random::seeded(seed, 8).integer(low..=high)).collect();
            assert_eq!(drawn.iter().min(), Some(&low));
            assert_eq!(drawn.iter().max(), Some(&high));
        }
    }

    #[test]
    fn a_list_drawn_in_bulk_is_the_one_that_is_recorded() {
        for range in [-3..=3, 7..=1 << 40, i128::MIN..=i128::MAX] {
            let lists = (vec(range.clone(), 0..=40), vec(range, 0..=3));
            for seed in 0..2000 {
                let draw = || Draw::seeded(seed, 40);
                assert_eq!(lists.draw(&mut draw()), record(&lists, &mut draw()).0);
            }
        }
    }
}
