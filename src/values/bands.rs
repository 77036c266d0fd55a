//! A quick way to draw the later integers of a long row from one range.
//!
//! Every scale comes down to picking a band of the range, and then a uniform value in it. Once the
//! bands are in a table, a draw takes no branch that depends on chance.

use super::integers::{Integers, around_zero, at_scale, reaches_from_end};
use super::{Random, Scale};
use crate::tuning::values::{BANDS, UNIFORM_BANDS};

pub struct Bands {
    /// Where each starts, and how far it goes, as distances from the least value of the range.
    bands: [(u64, u64); BANDS],
    echoes: bool,
    last: u64,
}

impl Bands {
    /// Goes on as `integers` would. The ends of the range must be less than 2⁶⁴ apart.
    pub fn new(integers: &Integers, random: &mut Random, low: i128, high: i128) -> Bands {
        let reaches = reaches_from_end(high.abs_diff(low)).map(|reach| reach as i128);
        let band = |at: usize| {
            let (least, most) = match integers.scale {
                Scale::Within(reach) => around_zero(reach, low, high),
                Scale::High => (high - reaches[at % reaches.len()], high),
                Scale::Low => (low, low + reaches[at % reaches.len()]),
                Scale::Uniform => (low, high),
                Scale::Mixed if at < UNIFORM_BANDS => (low, high),
                Scale::Edges | Scale::Mixed => {
                    [at_scale(random, integers.scale, low, high); 2].into()
                }
            };
            ((least - low) as u64, (most - least) as u64)
        };
        let bands: [_; BANDS] = std::array::from_fn(band);
        Bands { bands, echoes: integers.echoes, last: bands[0].0 }
    }

    /// How far the next integer is from the least value of the range.
    #[inline(always)]
    pub fn next(&mut self, random: &mut Random) -> u64 {
        let bits = random.up_to(u64::MAX) as usize;
        let (start, reach) = self.bands[bits / 2 % BANDS];
        let fresh = start + random.up_to(reach);
        self.last =
            std::hint::select_unpredictable(self.echoes & (bits % 2 == 1), self.last, fresh);
        self.last
    }
}

/// Adds `count` integers to `pool`, wrapped to 64 bits.
#[inline]
pub fn extend(
    pool: &mut Vec<i64>,
    count: usize,
    integers: &mut Integers,
    random: &mut Random,
    low: i128,
    high: i128,
) {
    // A stream of its own can stay in a register.
    let mut own = random.fork();
    // Aimed integers are slow to draw, and few of a long row would be.
    if count > BANDS && integers.is_aimed && !own.one_in(count / BANDS) {
        integers.is_aimed = false;
    }
    if let Some((least, most)) = integers.only_band(low, high) {
        let (least, reach) = (least as i64, (most - least) as u64);
        return pool.extend((0..count).map(move |_| least.wrapping_add_unsigned(own.up_to(reach))));
    }
    pool.extend((0..count.min(BANDS)).map(|_| integers.next(random, low, high) as i64));
    if count > BANDS {
        let mut bands = Bands::new(integers, random, low, high);
        pool.extend(
            (BANDS..count).map(move |_| (low as i64).wrapping_add_unsigned(bands.next(&mut own))),
        );
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn bands_give_the_values_that_their_scale_gives() {
        let (random, low, high) = (&mut Random::seeded(1, 0), -40, 55);
        for scale in [Scale::Within(3), Scale::Uniform, Scale::High, Scale::Low, Scale::Edges] {
            let mut bands = Bands::new(&Integers::at(scale), random, low, high);
            let quick =
                BTreeSet::from_iter((0..3000).map(|_| low + i128::from(bands.next(random))));
            let plain = BTreeSet::from_iter((0..3000).map(|_| at_scale(random, scale, low, high)));
            assert_eq!(quick, plain, "{scale:?}");
        }
    }
}
