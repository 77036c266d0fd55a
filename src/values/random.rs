//! The random numbers that every distribution is built on.

use std::ops::RangeInclusive;
use std::panic::Location;

use arbitrary::Unstructured;
use fastrand::Rng;

use super::aims::Aims;
use super::purpose::{Purpose, Timing};

/// Lengths at which words, vectors and narrow counters end.
const BOUNDARIES: [usize; 6] = [8, 16, 32, 64, 128, 256];

/// The random numbers for one input, with the size and the purpose of that input.
///
/// Saved boards and saved seeds are drawn again from these numbers, so what each method makes of a
/// seed is a file format. `tests/release` pins it.
pub struct Random {
    noise: Rng,
    /// Bytes that decide the first numbers, until they run out.
    script: Option<Box<Script>>,
    pub size: usize,
    pub purpose: Purpose,
    pub aims: Aims,
    /// The seed of the choices that hold throughout the input.
    theme: Option<u64>,
}

struct Script {
    bytes: Vec<u8>,
    read: usize,
}

impl Random {
    #[inline]
    pub fn seeded(seed: u64, size: usize) -> Self {
        Random::from_noise(scramble(seed), size)
    }

    /// The numbers for case `index` of a search. They depend on nothing else, so any worker can draw
    /// any case.
    #[inline]
    pub fn for_case(seed: u64, index: u64, size: usize) -> Self {
        Random::seeded(scramble(seed) ^ index, size)
    }

    pub fn for_timing(timing: Timing, seed: u64, size: usize) -> Self {
        let seed = if let Timing::Styled(own) = timing { own } else { seed };
        Random::seeded(seed, size).for_purpose(Purpose::Timing(timing))
    }

    /// `bytes` decide the first numbers, and `seed` the rest.
    pub fn from_bytes(bytes: &[u8], seed: u64) -> Self {
        let script = Box::new(Script { bytes: bytes.to_vec(), read: 0 });
        Random { script: (!bytes.is_empty()).then_some(script), ..Random::from_noise(seed, 0) }
    }

    #[inline]
    fn from_noise(seed: u64, size: usize) -> Self {
        let noise = Rng::with_seed(seed);
        Random {
            noise,
            script: None,
            size,
            purpose: Purpose::Check,
            aims: Aims::default(),
            theme: None,
        }
    }

    #[inline]
    pub fn for_purpose(self, purpose: Purpose) -> Self {
        Random { purpose, ..self }
    }

    #[inline]
    pub fn aimed(self, aims: Aims) -> Self {
        Random { aims, ..self }
    }

    /// An independent stream for bulk choices, so that filling a large board costs the fuzzer four
    /// bytes and leaves the later choices where they were.
    #[inline]
    pub fn fork(&mut self) -> Random {
        Random::seeded(self.up_to(u32::MAX.into()), self.size).for_purpose(self.purpose)
    }

    /// A uniform number from 0 to `most`.
    #[inline(always)]
    pub fn up_to(&mut self, most: u64) -> u64 {
        match self.script {
            None => self.noise.u64(..=most),
            Some(_) => self.wide_or_scripted(most.into()) as u64,
        }
    }

    #[inline(always)]
    pub fn uniform(&mut self, low: i128, high: i128) -> i128 {
        let span = high.abs_diff(low);
        low.wrapping_add_unsigned(match u64::try_from(span) {
            Ok(span) => self.up_to(span).into(),
            Err(_) => self.wide_or_scripted(span),
        })
    }

    #[inline(never)]
    fn wide_or_scripted(&mut self, most: u128) -> u128 {
        let Some(script) = &mut self.script else { return self.noise.u128(..=most) };
        let mut rest = Unstructured::new(&script.bytes[script.read..]);
        let number = rest.int_in_range(0..=most).unwrap_or(0);
        match rest.len() {
            0 => self.script = None,
            left => script.read = script.bytes.len() - left,
        }
        number
    }

    /// A uniform number below `bound`, or 0 if there is none.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        self.up_to(bound.saturating_sub(1) as u64) as usize
    }

    #[inline]
    pub fn between(&mut self, range: RangeInclusive<usize>) -> usize {
        range.start() + self.up_to((range.end() - range.start()) as u64) as usize
    }

    #[inline]
    pub fn one_in(&mut self, n: usize) -> bool {
        self.below(n) + 1 >= n
    }

    #[inline]
    pub fn byte(&mut self) -> u8 {
        self.up_to(u8::MAX.into()) as u8
    }

    #[inline]
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    /// One of `options`, each as often as the number before it says.
    #[inline(always)]
    pub fn weighted<T: Copy>(&mut self, options: &[(usize, T)]) -> T {
        let ticket = self.below(options.iter().map(|option| option.0).sum());
        // The options are counted, since a branch that ended the search would be mispredicted.
        let (mut passed, mut sum) = (0, 0);
        for option in options {
            sum += option.0;
            passed += usize::from(sum <= ticket);
        }
        options[passed].1
    }

    /// One of `options` that is the same throughout an input, whoever asks.
    pub fn themed<T: Copy>(&mut self, options: &[(usize, T)]) -> T {
        let theme = self.theme.unwrap_or_else(|| self.up_to(u64::MAX));
        self.theme = Some(theme);
        // The rotation makes tables of different lengths choose independently.
        Random::from_noise(theme.rotate_left(options.len() as u32), 0).weighted(options)
    }

    /// A choice of style. For timing it is `typical`, or else it does not depend on how many numbers
    /// were drawn before it, so that it is the same at every size.
    #[track_caller]
    pub fn style<T>(&mut self, typical: T, choose: impl FnOnce(&mut Random) -> T) -> T {
        match self.purpose {
            Purpose::Timing(Timing::Styled(seed)) => {
                let place = Location::caller();
                let place = u64::from(place.line()) << u32::BITS | u64::from(place.column());
                choose(&mut Random::for_case(seed, place, self.size))
            }
            Purpose::Timing(_) => typical,
            _ => choose(self),
        }
    }

    /// A position or a count that favours both ends, and the neighbours of word sizes.
    #[inline]
    pub fn biased(&mut self, range: RangeInclusive<usize>) -> usize {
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
        const SPOTS: [(usize, Spot); 6] = [
            (1, Least),
            (1, NearLeast),
            (2, Most),
            (1, NearMost),
            (2, NearBoundary),
            (5, Anywhere),
        ];

        let (least, most) = range.into_inner();
        let reached = BOUNDARIES.partition_point(|&boundary| boundary <= most);
        let choice = match self.weighted(&SPOTS) {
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
}

/// Spreads neighbouring seeds far apart.
#[inline]
fn scramble(seed: u64) -> u64 {
    Rng::with_seed(seed).u64(..)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_varying_after_the_bytes_run_out() {
        let mut random = Random::from_bytes(&[7], 0);
        assert_eq!(random.below(100), 7);
        assert!((0..20).any(|_| random.below(100) > 0));
    }
}
