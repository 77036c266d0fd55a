//! The one type through which a generator gets its choices.

#![warn(missing_docs)]

use std::any::TypeId;
use std::ops::RangeInclusive;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};

use super::fuzzer::Bytes;
use super::supply::{Guesses, Supply, Upcoming, Values};
use super::trace::{Choice, Kind, Role, Site, Trace};
use crate::values::sizes::mostly_short;

use crate::tuning::search::FIRST_RANDOM_SIZE;

use crate::values::sizes::{self, LONGEST};
use crate::values::{Purpose, Random, Sampler};

/// A source of choices for a [`Generator`](crate::Generator).
///
/// The search, the fuzzer and the shrinker all feed generators through this type. To shrink an
/// input, twincheck edits the choices that it was drawn from and draws again, so a generator must
/// take all its randomness from here. Which choice a given seed or fuzzer's byte makes may change
/// between releases.
///
/// ```
/// use twincheck::{Draw, Generator, generate};
///
/// fn lookup(draw: &mut Draw<'_>) -> Option<(Vec<u8>, usize)> {
///     let data = generate::vec(0..=9, 1..=50).draw(draw)?;
///     let at = draw.below(data.len());
///     Some((data, at))
/// }
///
/// let (data, at) = lookup(&mut Draw::seeded(7, 10)).unwrap();
/// assert!(at < data.len() && data.len() <= 10);
/// let inputs = generate::from_fn(lookup);
/// ```
pub struct Draw<'a> {
    pub(super) supply: Option<Box<dyn Supply + 'a>>,
    pub(super) sampler: Sampler,
    pub(super) recording: Option<Trace>,
    /// Whether the next choice is the first of an item.
    pub(super) starts_item: bool,
    /// The largest size of the source, while it draws within its budget.
    pub(super) budgeted: Option<usize>,
    /// The choices of the innermost item so far, without those of the sequences in it.
    pub(super) turns: usize,
    /// The derived types that are being drawn.
    pub(super) open_types: Vec<TypeId>,
    /// How many more of those may nest, while the simplest value of one is looked for.
    pub(crate) depth_left: Option<usize>,
    /// Whether the trace is to be shrunk, so that it is worth recording in more detail.
    pub(crate) is_for_shrinking: bool,
    pub(crate) footprint: Footprint,
}

/// What a generator has asked of a draw so far.
#[derive(Default)]
pub(crate) struct Footprint {
    pub(crate) choices: usize,
    /// The greatest length that was drawn, and the greatest that was asked for.
    pub(crate) longest: Option<usize>,
    pub(crate) longest_allowed: usize,
    /// Whether the size ruled out some length.
    pub(crate) was_capped: bool,
    pub(crate) size_was_read: AtomicBool,
    /// A bit for the site of each alternative that drew nothing, and of each that drew something.
    pub(super) alternatives: [u64; 2],
}

// A draw that a panic has cut short is still a valid draw.
impl UnwindSafe for Draw<'_> {}
impl RefUnwindSafe for Draw<'_> {}

impl Draw<'static> {
    /// Choices made by `seed`, for an input whose lengths stay within `size`.
    pub fn seeded(seed: u64, size: usize) -> Self {
        Random::seeded(seed, size).into()
    }
}

impl Draw<'_> {
    /// The cap on sides, lengths and counts for this input.
    pub fn size(&self) -> usize {
        self.footprint.size_was_read.store(true, Ordering::Relaxed);
        self.sampler.random.size
    }

    /// A uniform number below `bound`, or 0 if there is none. It shrinks toward 0.
    #[track_caller]
    pub fn below(&mut self, bound: usize) -> usize {
        let request = Choice::pick(Site::caller(), bound);
        self.choose(request, |sampler| sampler.random.below(bound) as i128) as usize
    }

    /// True once in `n` times. It shrinks toward false.
    #[track_caller]
    pub fn one_in(&mut self, n: usize) -> bool {
        let request = Choice::pick(Site::caller(), 2);
        n <= 1 || self.choose(request, |sampler| sampler.random.one_in(n).into()) == 1
    }

    /// One of `options`, uniformly. It shrinks toward the first.
    ///
    /// # Panics
    /// If `options` is empty.
    #[track_caller]
    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    /// A length in `range`, within [`size`](Self::size) where the range allows. It favours both
    /// ends, and the neighbours of 32, 64 and other word sizes.
    #[track_caller]
    pub fn length(&mut self, range: RangeInclusive<usize>) -> usize {
        self.length_at(Site::caller(), range, Sampler::length)
    }

    /// An integer in `range`. It favours small numbers, both ends, primes, squares, and the
    /// neighbours of powers of two and ten; the integers of one input tend to be of one magnitude. It
    /// shrinks toward zero.
    ///
    /// # Panics
    /// If `range` is empty.
    #[track_caller]
    #[inline]
    pub fn integer(&mut self, range: RangeInclusive<i128>) -> i128 {
        let (low, high) = (*range.start(), *range.end());
        assert!(!range.is_empty(), "the range {low}..={high} is empty");
        self.integer_at(Site::caller(), low, high)
    }
}

impl From<Random> for Draw<'_> {
    #[inline]
    fn from(random: Random) -> Self {
        let (sampler, footprint) = (Sampler::new(random), Footprint::default());
        Draw {
            supply: None,
            sampler,
            recording: None,
            starts_item: false,
            budgeted: None,
            turns: 0,
            open_types: Vec::new(),
            depth_left: None,
            is_for_shrinking: false,
            footprint,
        }
    }
}

#[doc(hidden)]
impl<'a> Draw<'a> {
    pub(crate) fn supplied(supply: impl Supply + 'a, random: Random) -> Self {
        Draw { supply: Some(Box::new(supply)), ..random.into() }
    }

    /// Gives `values` in turn, each moved into the range that is asked for.
    pub fn from_values(values: &'a [i128], size: usize) -> Self {
        Draw::supplied(Values(values.iter(), Guesses::default()), Random::seeded(0, size))
    }

    /// Runs `generate`, and gives the trace of what it asked for. The search draws without one, and
    /// draws a failure again with one.
    ///
    /// If the generator read the size, the trace's first choice holds it, and it shrinks like any
    /// other. Otherwise that choice is fixed at `largest` or more, so that the size does not stop
    /// the shrinker from moving one sequence's items into another.
    pub(crate) fn record(mut self, largest: usize, generate: &mut dyn FnMut(&mut Self)) -> Trace {
        self.recording = Some(vec![Choice::pick(Site::default(), 1)]);
        generate(&mut self);
        // The size is taken last, since leaving an extreme may raise it.
        let size = self.sampler.random.size as i128;
        let (least, most) = match self.footprint.size_was_read.into_inner() {
            true => (size.min(1), size),
            false => [size.max(largest as i128); 2].into(),
        };
        let mut trace = self.recording.unwrap_or_default();
        if let Some(first) = trace.first_mut() {
            *first = Choice {
                value: most,
                ..Choice::request(Site::default(), Kind::Number, least, most)
            };
        }
        trace
    }

    /// Makes one choice: the supply's answer to `request`, or else what `invent` makes up.
    #[inline]
    pub fn choose(&mut self, request: Choice, invent: impl FnOnce(&mut Sampler) -> i128) -> i128 {
        self.choose_from_bytes(request, |_| None, invent)
    }

    /// Likewise, but a fuzzer's bytes are first offered to `read`. A value that has an encoding of
    /// its own must stand in the bytes that way, for the fuzzer to solve comparisons with it.
    #[inline]
    pub(crate) fn choose_from_bytes(
        &mut self,
        request: Choice,
        read: impl FnOnce(&mut Bytes) -> Option<i128>,
        invent: impl FnOnce(&mut Sampler) -> i128,
    ) -> i128 {
        if self.count_choice() {
            let free = &mut Sampler::new(self.free_random());
            return self.answer(request, read, |_| invent(free));
        }
        self.answer(request, read, invent)
    }

    #[inline]
    fn answer(
        &mut self,
        request: Choice,
        read: impl FnOnce(&mut Bytes) -> Option<i128>,
        invent: impl FnOnce(&mut Sampler) -> i128,
    ) -> i128 {
        let starts_item = std::mem::take(&mut self.starts_item);
        let request = Choice { depth: self.sampler.depth, starts_item, ..request };
        let supplied = self.supply.as_mut().and_then(|supply| {
            supply
                .bytes()
                .and_then(read)
                .or_else(|| supply.answer(&request, &mut self.sampler.random))
        });
        let value = supplied.unwrap_or_else(|| invent(&mut self.sampler));
        if let Some(trace) = &mut self.recording {
            trace.push(Choice { value, ..request });
        }
        value
    }

    /// What `read` makes of a fuzzer's bytes, for a value that takes many of them at once.
    pub(crate) fn read_bytes<T>(
        &mut self,
        read: impl FnOnce(&mut Bytes) -> Option<T>,
    ) -> Option<T> {
        read(self.supply.as_mut()?.bytes()?)
    }

    #[inline(always)]
    pub(crate) fn integer_at(&mut self, site: Site, low: i128, high: i128) -> i128 {
        // This is the most common request, so a search that only draws is spared the rest.
        if self.supply.is_none() && self.recording.is_none() {
            return if self.count_choice() {
                self.free_integer(low, high)
            } else {
                self.sampler.integer(low, high)
            };
        }
        self.chosen_integer(site, low, high)
    }

    #[cold]
    fn free_integer(&mut self, low: i128, high: i128) -> i128 {
        Sampler::new(self.free_random()).integer(low, high)
    }

    #[inline(never)]
    fn chosen_integer(&mut self, site: Site, low: i128, high: i128) -> i128 {
        let request = Choice::request(site, Kind::Number, low, high);
        self.choose(request, |sampler| sampler.integer(low, high))
    }

    /// `invent` gets as much of `lengths` as the size allows.
    #[inline]
    pub(crate) fn length_at(
        &mut self,
        site: Site,
        lengths: RangeInclusive<usize>,
        invent: impl FnOnce(&mut Sampler, RangeInclusive<usize>) -> usize,
    ) -> usize {
        let allowed = *lengths.end();
        let mut size = self.sampler.random.size;
        if self.count_choice() {
            // The items that follow are in the new style too.
            let random = self.free_random();
            self.sampler.restart(random);
            size = size.max(self.footprint.longest_allowed);
        }
        let (least, most) = sizes::within(size, lengths).into_inner();
        let request = Choice::request(site, Kind::Length, least as i128, most as i128);
        let wants_short = self.supply.as_ref().is_some_and(|supply| supply.wants_short());
        let invent = |sampler: &mut Sampler| {
            let lengths = if wants_short {
                mostly_short(&mut sampler.random, least..=most)
            } else {
                least..=most
            };
            invent(sampler, lengths) as i128
        };
        let length = self.answer(request, |_| None, invent) as usize;
        self.count_sequence(length, least);
        let footprint = &mut self.footprint;
        footprint.longest = footprint.longest.max(Some(length));
        footprint.was_capped |= most < allowed;
        if least < allowed && allowed <= LONGEST {
            footprint.longest_allowed = footprint.longest_allowed.max(allowed);
        }
        length
    }

    /// A number that has no simpler form, such as a seed. It is replayed, and never shrunk.
    pub fn opaque(&mut self, invent: impl FnOnce(&mut Random) -> u64) -> u64 {
        self.opaque_at(Site::default(), invent)
    }

    pub(crate) fn opaque_at(&mut self, site: Site, invent: impl FnOnce(&mut Random) -> u64) -> u64 {
        let request =
            Choice { role: Role::Pick, ..Choice::request(site, Kind::Number, 0, u64::MAX.into()) };
        let value = self.choose(request, |sampler| invent(&mut sampler.random).into());
        self.pin(value);
        value as u64
    }

    /// Records `value` as the only one that the last choice could have.
    pub(crate) fn pin(&mut self, value: i128) {
        if let Some(choice) = self.recording.as_mut().and_then(|trace| trace.last_mut()) {
            (choice.value, choice.low, choice.high) = (value, value, value);
        }
    }

    /// Runs `generate`. If there is a trace, and `rewrite` gives other choices for the result, those are
    /// recorded in place of the ones that it made.
    pub(crate) fn rewritten<T>(
        &mut self,
        generate: impl FnOnce(&mut Self) -> Option<T>,
        rewrite: impl FnOnce(&T, &[Choice]) -> Option<Trace>,
    ) -> Option<T> {
        let (start, starts_item) = (self.recording.as_ref().map_or(0, Vec::len), self.starts_item);
        let drawn = generate(self)?;
        if let Some(trace) = &mut self.recording
            && let Some(choices) = rewrite(&drawn, &trace[start..])
        {
            trace.truncate(start);
            let placed = |(at, choice)| Choice {
                depth: self.sampler.depth,
                starts_item: starts_item && at == 0,
                ..choice
            };
            trace.extend(choices.into_iter().enumerate().map(placed));
        }
        Some(drawn)
    }

    /// Random numbers for an input that is not shrunk through this draw. The trace holds only their
    /// seed. A fuzzer's bytes pick the size and the styles, so a few of them reach a large input.
    pub fn recipe(&mut self) -> Random {
        let Random { size, purpose, .. } = self.sampler.random;
        if let Some(mut random) = self.read_bytes(|bytes| Some(bytes.take_recipe())) {
            random.size = sizes::any(&mut random, size);
            return random;
        }
        let size = self.opaque(|_| size as u64);
        let seed = self.opaque(|random| random.up_to(u64::MAX));
        Random::seeded(seed, size as usize).for_purpose(purpose)
    }

    /// Likewise, with the input's aims. The trace does not hold those, so this is for a source that works out
    /// its choices afterwards.
    pub fn aimed_recipe(&mut self) -> Random {
        self.recipe().aimed(self.sampler.random.aims.clone())
    }

    /// A generator that fixes the values that it was given, by sorting them say, says here what the
    /// last few choices should have been.
    pub fn correct(&mut self, values: &[i64]) {
        let recorded = self.recording.iter_mut().flatten().rev();
        for (choice, &value) in recorded.zip(values.iter().rev()) {
            choice.value = value.into();
        }
    }

    /// What is known of the next answers, up to `most` of them.
    pub fn upcoming(&self, most: usize) -> Upcoming {
        self.supply.as_ref().map(|supply| supply.upcoming(most)).unwrap_or_default()
    }

    /// Makes the rest an ordinary input. A user's code may draw until it gets another value, which an
    /// extreme never gives, and may count on the size being no less than random inputs have.
    pub(crate) fn leave_extremes(&mut self) {
        if matches!(self.sampler.random.purpose, Purpose::Extreme(Some(_)) | Purpose::LongestPath) {
            let mut random = self.sampler.random.fork().for_purpose(Purpose::Check);
            random.size =
                random.size.max(FIRST_RANDOM_SIZE.min(self.budgeted.unwrap_or(usize::MAX)));
            self.sampler.restart(random);
        }
    }
}
