//! The distributions that inputs are drawn from. Nothing here is recorded: a trace holds the values
//! that came out, and not the styles that led to them.

mod integers;

use std::ops::RangeInclusive;

use arbitrary::Unstructured;
use fastrand::Rng;

pub(crate) use self::integers::Scale;
use super::Site;

/// Lengths at which words, vectors and narrow counters end.
const BOUNDARIES: [usize; 6] = [8, 16, 32, 64, 128, 256];

/// Beside a long sequence, those around it and within it have at most this many items to spare.
const SHORT: usize = 4;

/// Random sizes follow a Pareto distribution from this least size, with this exponent.
const LEAST_RANDOM_SIZE: f64 = 4.0;
const SIZE_EXPONENT: f64 = -4.0 / 3.0;

/// Random numbers for one input. Supplied bytes decide the first ones, and a seed the rest.
pub(crate) struct Random<'a> {
    bytes: Unstructured<'a>,
    noise: Rng,
    size: usize,
    is_full: bool,
    timing: Option<Timing>,
    /// How deep among the sequences lengths are near their most. At other depths they are short.
    long_at: Option<u16>,
    scale: Option<Scale>,
    /// The last integer, if this input's integers tend to repeat it.
    echo: Option<Option<i128>>,
    /// What else the values of this input have in common.
    theme: Option<u64>,
    /// Saved seeds of proptest's stand for the integers that they always did.
    is_saved_seed: bool,
}

/// The style of a full-size input that is to be timed. It is the same at every size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(not(any(feature = "bench", feature = "cli")), allow(dead_code))]
pub(crate) enum Timing {
    /// Uniform values, and graphs of no particular shape.
    Typical,
    /// Likewise, but a graph is a path with a shortcut between one vertex and each of the others.
    /// If the path is light, searches for shortest ways keep finding better ones.
    Shortcuts(Hub),
    /// Any of the generator's styles, as this seed picks them.
    Styled(u64),
}

/// Where on the path all shortcuts meet.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(not(any(feature = "bench", feature = "cli")), allow(dead_code))]
pub(crate) enum Hub {
    First,
    Middle,
}

impl Random<'static> {
    #[cfg(any(feature = "bench", feature = "cli"))]
    pub(crate) fn for_timing(timing: Timing, seed: u64, size: usize) -> Self {
        let (seed, scale) = match timing {
            Timing::Styled(own) => (own, None),
            Timing::Typical | Timing::Shortcuts(_) => (seed, Some(Scale::Uniform)),
        };
        Random { is_full: true, timing: Some(timing), scale, ..Random::seeded(seed, size) }
    }

    pub(crate) fn seeded(seed: u64, size: usize) -> Self {
        Random::new(&[], scramble(seed), size)
    }

    /// The numbers for case `index` of a run. They depend on nothing else, so any worker can draw
    /// any case.
    pub(crate) fn for_case(seed: u64, index: u64, size: usize) -> Self {
        Random::seeded(scramble(seed) ^ index, size)
    }
}

impl<'a> Random<'a> {
    pub(crate) fn new(bytes: &'a [u8], seed: u64, size: usize) -> Self {
        let (is_saved_seed, noise) = (!bytes.is_empty(), Rng::with_seed(seed));
        let (bytes, (is_full, timing, long_at, scale, echo, theme)) =
            (Unstructured::new(bytes), Default::default());
        Random { bytes, noise, size, is_full, timing, long_at, scale, echo, theme, is_saved_seed }
    }

    /// Picks a size up to `largest`. The tail is heavy enough to reach every size, and light
    /// enough that large, slow inputs leave most of the time to small ones.
    pub(crate) fn with_random_size(mut self, largest: usize) -> Self {
        const STEPS: usize = 1 << 16;
        let share = (STEPS - self.below(STEPS)) as f64 / STEPS as f64;
        self.size = ((LEAST_RANDOM_SIZE * share.powf(SIZE_EXPONENT)) as usize).min(largest);
        self
    }

    /// Whether [`length`](Self::length) always gives its most, as timing needs.
    pub(crate) fn at_full_size(self, is_full: bool) -> Self {
        Random { is_full, ..self }
    }

    /// For an input that is long enough to wrap a narrow counter, and mostly of one value.
    pub(crate) fn long(mut self) -> Self {
        Random { long_at: Some(self.one_in(4).into()), ..self }
    }

    pub(crate) fn is_long(&self) -> bool {
        self.long_at.is_some()
    }

    /// One of `options` that is the same throughout an input, whoever asks.
    pub(crate) fn themed<T: Copy>(&mut self, options: &[(usize, T)]) -> T {
        let theme = self.theme.unwrap_or_else(|| self.up_to(u64::MAX.into()) as u64);
        self.theme = Some(theme);
        // Tables of different lengths make unrelated choices.
        Random::new(&[], theme.rotate_left(options.len() as u32), 0).weighted(options)
    }

    pub(crate) fn size(&self) -> usize {
        self.size
    }

    pub(crate) fn is_full(&self) -> bool {
        self.is_full
    }

    /// Whether styles that are rare, or slow to draw, are wanted.
    #[cfg(feature = "cli")]
    pub(crate) fn is_varied(&self) -> bool {
        !self.is_full || matches!(self.timing, Some(Timing::Styled(_)))
    }

    /// Whether it is for timing, with no style left to chance.
    #[cfg(feature = "cli")]
    pub(crate) fn is_typical(&self) -> bool {
        matches!(self.timing, Some(Timing::Typical | Timing::Shortcuts(_)))
    }

    pub(crate) fn timing(&self) -> Option<Timing> {
        self.timing
    }

    /// A choice of style. For timing it is `typical`, or else does not depend on how many numbers
    /// were drawn before it.
    #[track_caller]
    pub(crate) fn style<T>(&mut self, typical: T, choose: impl FnOnce(&mut Random<'_>) -> T) -> T {
        match self.timing {
            None => choose(self),
            Some(Timing::Typical | Timing::Shortcuts(_)) => typical,
            Some(Timing::Styled(seed)) => {
                choose(&mut Random::for_case(seed, Site::caller().0.into(), self.size))
            }
        }
    }

    /// A uniform number below `bound`, or 0 if there is none.
    #[inline]
    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.up_to(bound.saturating_sub(1) as u128) as usize
    }

    #[inline]
    pub(crate) fn one_in(&mut self, n: usize) -> bool {
        self.below(n) + 1 >= n
    }

    pub(crate) fn byte(&mut self) -> u8 {
        self.up_to(u8::MAX.into()) as u8
    }

    #[inline]
    pub(crate) fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub(crate) fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// One of `options`, each as often as the number before it says.
    #[inline(always)]
    pub(crate) fn weighted<T: Copy>(&mut self, options: &[(usize, T)]) -> T {
        let ticket = self.below(options.iter().map(|option| option.0).sum());
        // Counted, since a branch that ended the search would be mispredicted.
        let (mut passed, mut sum) = (0, 0);
        for option in options {
            sum += option.0;
            passed += usize::from(sum <= ticket);
        }
        options[passed].1
    }

    pub(crate) fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.up_to((range.end() - range.start()) as u128) as usize
    }

    /// As much of `range` as the size allows.
    pub(crate) fn within_size(&self, range: RangeInclusive<usize>) -> RangeInclusive<usize> {
        let (least, most) = range.into_inner();
        least..=most.min(self.size).max(least)
    }

    pub(crate) fn length(&mut self, range: RangeInclusive<usize>) -> usize {
        let range = self.within_size(range);
        if self.is_full { *range.end() } else { self.biased(range) }
    }

    /// Likewise, for a sequence that lies within `depth` others.
    pub(crate) fn length_at(&mut self, depth: u16, range: RangeInclusive<usize>) -> usize {
        let (least, most) = self.within_size(range).into_inner();
        match self.long_at {
            None => self.length(least..=most),
            Some(long_at) if long_at == depth => most - self.biased(0..=(most - least) / 2),
            Some(_) => self.biased(least..=most.min(least.saturating_add(SHORT))),
        }
    }

    /// A position or a count that favours both ends, and the neighbours of word sizes.
    pub(crate) fn biased(&mut self, range: RangeInclusive<usize>) -> usize {
        #[derive(Clone, Copy)]
        enum Spot {
            Least,
            NearLeast,
            Most,
            NearMost,
            NearBoundary,
            Anywhere,
        }
        use Spot::*;
        let (least, most) = range.into_inner();
        let reached = BOUNDARIES.partition_point(|&boundary| boundary <= most);
        let spots = [
            (1, Least),
            (1, NearLeast),
            (2, Most),
            (1, NearMost),
            (2, NearBoundary),
            (5, Anywhere),
        ];
        let choice = match self.weighted(&spots) {
            Least => least,
            NearLeast => least.saturating_add(1 + self.below(2)),
            Most => most,
            NearMost => most.saturating_sub(1 + self.below(2)),
            NearBoundary if reached > 0 => {
                self.pick(&BOUNDARIES[reached.saturating_sub(3)..reached]) - 1 + self.below(4)
            }
            NearBoundary | Anywhere => self.between(least..=most),
        };
        choice.clamp(least, most)
    }

    #[inline]
    pub(crate) fn uniform(&mut self, low: i128, high: i128) -> i128 {
        low.wrapping_add_unsigned(self.up_to(high.abs_diff(low)))
    }

    #[inline(always)]
    pub(super) fn up_to(&mut self, most: u128) -> u128 {
        match u64::try_from(most) {
            Ok(most) if self.bytes.is_empty() => self.noise.u64(..=most).into(),
            _ => self.wide_or_supplied(most),
        }
    }

    #[inline(never)]
    fn wide_or_supplied(&mut self, most: u128) -> u128 {
        match self.bytes.is_empty() {
            true => self.noise.u128(..=most),
            false => self.bytes.int_in_range(0..=most).unwrap_or(0),
        }
    }

    /// An independent stream for bulk choices, so that filling a large board costs the fuzzer
    /// four bytes and leaves the later choices where they were.
    #[cfg(feature = "problems")]
    pub(crate) fn fork(&mut self) -> Random<'static> {
        let seed = self.up_to(u32::MAX.into()) as u64;
        Random::seeded(seed, self.size).at_full_size(self.is_full)
    }
}

/// Spreads neighbouring seeds far apart.
fn scramble(seed: u64) -> u64 {
    Rng::with_seed(seed).u64(..)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_obey_the_size_unless_the_range_forbids_it() {
        for seed in 0..200 {
            assert!(Random::seeded(seed, 5).length(1..=100) <= 5);
            assert_eq!(Random::seeded(seed, 5).length(9..=100), 9);
        }
    }

    #[test]
    fn numbers_keep_varying_after_the_bytes_run_out() {
        let mut random = Random::new(&[7], 0, 10);
        assert_eq!(random.below(100), 7);
        assert!((0..20).any(|_| random.below(100) > 0));
    }
}
