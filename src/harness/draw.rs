//! The stream of choices that every generator reads, whoever supplies it.

use std::ops::RangeInclusive;

use arbitrary::Unstructured;
use fastrand::Rng;

/// Lengths at which words, vectors and narrow counters end.
const BOUNDARIES: [usize; 6] = [8, 16, 32, 64, 128, 256];

/// Numbers that contest answers are reduced by.
const MODULI: [i128; 3] = [998_244_353, 1_000_000_007, 1_000_000_009];

/// A source of choices for a [`Generator`](crate::Generator).
///
/// The search, proptest and the fuzzer all feed generators through this type. Supplied bytes
/// decide the first choices and seeded noise the rest, so a short fuzz input can still describe a
/// large value. Which choice a given seed or byte makes may change between releases.
pub struct Draw<'a> {
    bytes: Unstructured<'a>,
    noise: Rng,
    size: usize,
    full: bool,
    scale: Option<Scale>,
    failure: Option<String>,
}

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
    /// A new choice for every number.
    Mixed,
}

impl Draw<'static> {
    /// Choices made by `seed`, for an input whose lengths stay within `size`.
    pub fn seeded(seed: u64, size: usize) -> Self {
        Draw::new(&[], scramble(seed), size)
    }

    /// The choices for case `index` of a run. They depend on nothing else, so any worker can
    /// draw any case.
    pub(crate) fn for_case(seed: u64, index: u64, size: usize) -> Self {
        Draw::seeded(scramble(seed) ^ index, size)
    }
}

impl<'a> Draw<'a> {
    fn new(bytes: &'a [u8], noise: u64, size: usize) -> Self {
        Draw {
            bytes: Unstructured::new(bytes),
            noise: Rng::with_seed(noise),
            size,
            full: false,
            scale: None,
            failure: None,
        }
    }

    /// Choices made by a fuzzer's or proptest's bytes. The first ones pick the size.
    pub(crate) fn from_bytes(bytes: &'a [u8], largest: usize) -> Self {
        Draw::new(bytes, fingerprint(bytes), 0).with_random_size(largest)
    }

    /// Picks a size up to `largest`. The tail is heavy enough to reach every size, and light
    /// enough that large, slow inputs leave most of the time to small ones.
    pub(crate) fn with_random_size(mut self, largest: usize) -> Self {
        let share = (65_536 - self.below(65_536)) as f64 / 65_536.0;
        self.size = ((4.0 * share.powf(-4.0 / 3.0)) as usize).min(largest);
        self
    }

    /// Makes [`length`](Self::length) always give its most, for timing.
    pub(crate) fn at_full_size(mut self) -> Self {
        self.full = true;
        self
    }

    /// The cap on sides, lengths and counts for this input.
    pub fn size(&self) -> usize {
        self.size
    }

    /// A uniform number below `bound`, or 0 if there is none.
    pub fn below(&mut self, bound: usize) -> usize {
        self.up_to(bound.saturating_sub(1) as u128) as usize
    }

    /// True once in `n` times.
    pub fn one_in(&mut self, n: usize) -> bool {
        self.below(n) + 1 >= n
    }

    /// One of `options`, uniformly.
    ///
    /// # Panics
    /// If `options` is empty.
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// A length in `range`, within [`size`](Self::size) where the range allows. It favours both
    /// ends, and the neighbours of 32, 64 and other word sizes.
    pub fn length(&mut self, range: RangeInclusive<usize>) -> usize {
        let (least, most) = range.into_inner();
        let most = most.min(self.size).max(least);
        if self.full { most } else { self.edgy(least..=most) }
    }

    /// Like [`length`](Self::length), but free of the size cap: for positions and counts.
    pub(crate) fn edgy(&mut self, range: RangeInclusive<usize>) -> usize {
        let (least, most) = range.into_inner();
        let reached = BOUNDARIES.partition_point(|&boundary| boundary <= most);
        let choice = match self.below(12) {
            0 => least,
            1 => least + 1 + self.below(2),
            2 | 3 => most,
            4 => most.saturating_sub(1 + self.below(2)),
            5 | 6 if reached > 0 => {
                self.pick(&BOUNDARIES[reached.saturating_sub(3)..reached]) - 1 + self.below(4)
            }
            _ => self.between(least..=most),
        };
        choice.clamp(least, most)
    }

    /// An integer in `range`. It favours small numbers, both ends, and the neighbours of powers of
    /// two and ten; the integers of one input tend to be of one magnitude.
    pub fn integer(&mut self, range: RangeInclusive<i128>) -> i128 {
        let scale = match self.scale {
            Some(scale) => scale,
            None => {
                let scale = self.new_scale();
                *self.scale.insert(scale)
            }
        };
        self.integer_at(scale, range)
    }

    pub(crate) fn new_scale(&mut self) -> Scale {
        match self.below(16) {
            0..=3 => Scale::Within(1 + self.below(4) as u128),
            4..=6 => Scale::Within(10),
            7 => Scale::Within(100),
            8 => Scale::Within(10_u128.pow(3 + self.below(8) as u32)),
            9 | 10 => Scale::Uniform,
            11 | 12 => Scale::High,
            13 => Scale::Low,
            _ => Scale::Mixed,
        }
    }

    pub(crate) fn integer_at(&mut self, scale: Scale, range: RangeInclusive<i128>) -> i128 {
        let (low, high) = range.into_inner();
        let origin = 0.clamp(low, high);
        let span = high.abs_diff(low);
        match scale {
            Scale::Within(reach) => {
                let from = origin.saturating_sub_unsigned(reach).max(low);
                self.uniform(from, origin.saturating_add_unsigned(reach).min(high))
            }
            Scale::Uniform => self.uniform(low, high),
            Scale::High => high.saturating_sub_unsigned(self.offset_from_end(span)),
            Scale::Low => low.saturating_add_unsigned(self.offset_from_end(span)),
            Scale::Mixed if high > MODULI[0] && self.one_in(6) => {
                (self.pick(&MODULI) + self.uniform(-1, 1)).clamp(low, high)
            }
            Scale::Mixed if self.one_in(3) => {
                let base: u128 = self.pick(&[2, 2, 10]);
                let widest = low.unsigned_abs().max(high.unsigned_abs()).max(1);
                let power = base.pow(self.below(widest.ilog(base) as usize + 1) as u32);
                let near = (power.min(i128::MAX as u128 - 1) as i128) + self.uniform(-1, 1);
                let negative = low < 0 && self.one_in(2);
                (if negative { -near } else { near }).clamp(low, high)
            }
            Scale::Mixed => {
                let scale = self.new_scale();
                self.integer_at(scale, low..=high)
            }
        }
    }

    fn offset_from_end(&mut self, span: u128) -> u128 {
        let most = self.pick(&[0, 0, 3, span / 8]);
        self.up_to(most.min(span))
    }

    pub(crate) fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.up_to((range.end() - range.start()) as u128) as usize
    }

    fn uniform(&mut self, low: i128, high: i128) -> i128 {
        low.saturating_add_unsigned(self.up_to(high.abs_diff(low)))
    }

    fn up_to(&mut self, most: u128) -> u128 {
        if !self.bytes.is_empty() {
            return self.bytes.int_in_range(0..=most).unwrap_or(0);
        }
        match u64::try_from(most) {
            Ok(most) => self.noise.u64(..=most).into(),
            Err(_) => self.noise.u128(..=most),
        }
    }

    /// An independent stream for bulk choices, so that filling a large board costs the fuzzer
    /// four bytes and leaves the later choices where they were.
    pub(crate) fn fork(&mut self) -> Draw<'static> {
        let seed = self.up_to(u32::MAX.into()) as u64;
        Draw { full: self.full, ..Draw::seeded(seed, self.size) }
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// Ends the whole run: the generator itself is broken.
    pub(crate) fn fail(&mut self, message: String) {
        self.failure = Some(message);
    }

    pub(crate) fn take_failure(&mut self) -> Option<String> {
        self.failure.take()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.full
    }
}

/// Spreads neighbouring seeds far apart.
fn scramble(seed: u64) -> u64 {
    Rng::with_seed(seed).u64(..)
}

/// FNV-1a. Unlike the standard hasher it is the same on every platform and toolchain, which file
/// names and fuzz artifacts rely on.
pub(crate) fn fingerprint(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_stay_in_range_and_reach_both_ends() {
        for (low, high) in [(0, 0), (-5, -3), (7, 1 << 40), (i128::MIN, i128::MAX)] {
            let drawn: Vec<i128> =
                (0..2000).map(|seed| Draw::seeded(seed, 8).integer(low..=high)).collect();
            assert_eq!(drawn.iter().min(), Some(&low));
            assert_eq!(drawn.iter().max(), Some(&high));
        }
    }

    #[test]
    fn lengths_obey_the_size_unless_the_range_forbids_it() {
        for seed in 0..200 {
            assert!(Draw::seeded(seed, 5).length(1..=100) <= 5);
            assert_eq!(Draw::seeded(seed, 5).length(9..=100), 9);
        }
    }

    #[test]
    fn choices_keep_varying_after_the_bytes_run_out() {
        let mut draw = Draw::from_bytes(&[7], 10);
        assert!((0..20).any(|_| draw.below(100) > 0));
    }
}
