//! The choices that every generator reads, whoever supplies them: a seed, a fuzzer, a saved file or
//! the shrinker. A draw can record them as a [`Trace`], and answer from one.

pub(crate) mod arrange;
mod bytes;
#[cfg(any(feature = "bench", feature = "cli"))]
mod columns;
mod odometer;
mod random;
mod recursion;
mod replay;
mod sequence;
#[cfg(any(feature = "bench", feature = "cli"))]
mod shape;
pub(crate) mod trace;

use std::ops::RangeInclusive;
use std::slice;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use self::bytes::{Bytes, GUESSABLE, Number};
#[cfg(any(feature = "bench", feature = "cli"))]
pub(crate) use self::columns::{Column, Edit, Key, Reshaper, columns};
pub(crate) use self::odometer::Odometer;
#[cfg(feature = "cli")]
pub(crate) use self::random::Scale;
pub(crate) use self::random::{Hub, Random, Timing};
use self::recursion::Recursion;
pub(crate) use self::replay::OnMismatch;
use self::replay::Replay;
#[cfg(any(feature = "bench", feature = "cli"))]
pub(crate) use self::shape::Shape;
pub(crate) use self::trace::{Choice, Kind, Site, Trace, choice_to_float, float_to_choice};
use super::fingerprint;

/// A replay answers this many unrecorded requests with simple values, and any more at random: a
/// generator may recurse, or try again, for as long as it gets the simplest value.
const MOST_GUESSES: usize = 64;

/// About the most of a fuzzer's bytes that one recipe reads.
const RECIPE_BYTES: usize = 128;

/// So many of them also seed the noise that follows them, or all short inputs would end alike. They
/// set the size and the shape, so a mutation there would make a new input anyway.
const RECIPE_SEED_BYTES: usize = 8;

/// A length that may go beyond this is taken to have no bound of its own.
pub(crate) const LONGEST: usize = 1 << 20;

/// A source of choices for a [`Generator`](crate::Generator).
///
/// The search, the fuzzer and the shrinker all feed generators through this type. To shrink an
/// input, twincheck edits the choices that it was drawn from and draws again, so a generator must
/// take all its randomness from here. Which choice a given seed or fuzzer's byte makes may change
/// between releases.
pub struct Draw<'a> {
    supply: Supply<'a>,
    random: Random<'a>,
    recording: Option<Trace>,
    /// Where the next choice stands among the sequences.
    depth: u16,
    starts_item: bool,
    recursion: Recursion,
    guesses: usize,
    size_was_read: AtomicBool,
    longest_request: usize,
}

enum Supply<'a> {
    Random,
    Fuzzer(Bytes<'a>),
    /// The bare values of a trace.
    Values(slice::Iter<'a, i128>),
    Replay(Replay<'a>),
    Odometer(Odometer),
    #[cfg(any(feature = "bench", feature = "cli"))]
    Reshaper(Reshaper<'a>),
}

impl Draw<'static> {
    /// Choices made by `seed`, for an input whose lengths stay within `size`.
    pub fn seeded(seed: u64, size: usize) -> Self {
        Random::seeded(seed, size).into()
    }
}

impl Draw<'_> {
    /// The cap on sides, lengths and counts for this input.
    pub fn size(&self) -> usize {
        self.size_was_read.store(true, Ordering::Relaxed);
        self.random.size()
    }

    /// A uniform number below `bound`, or 0 if there is none. It shrinks toward 0.
    #[track_caller]
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        let last = bound.saturating_sub(1) as i128;
        let request = Choice::request(Site::caller(), Kind::Number, 0, last);
        self.choose(request, |random| random.below(bound) as i128) as usize
    }

    /// True once in `n` times. It shrinks toward false.
    #[track_caller]
    #[inline]
    pub fn one_in(&mut self, n: usize) -> bool {
        n <= 1 || self.flag(|random| random.one_in(n))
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
        if *range.end() <= LONGEST {
            self.longest_request = self.longest_request.max(*range.end());
        }
        let (least, most) = self.random.within_size(range.clone()).into_inner();
        if let Supply::Odometer(odometer) = &mut self.supply {
            odometer.is_defeated |= most < *range.end();
        }
        let request = Choice::request(Site::caller(), Kind::Length, least as i128, most as i128);
        let most = if self.must_wind_down() { least } else { most };
        let depth = self.depth;
        self.choose(request, |random| random.length_at(depth, least..=most) as i128) as usize
    }

    /// An integer in `range`. It favours small numbers, both ends, and the neighbours of powers of
    /// two and ten; the integers of one input tend to be of one magnitude. It shrinks toward zero.
    ///
    /// # Panics
    /// If `range` is empty.
    #[track_caller]
    #[inline]
    pub fn integer(&mut self, range: RangeInclusive<i128>) -> i128 {
        assert!(!range.is_empty(), "the range {range:?} is empty");
        let request = Choice::request(Site::caller(), Kind::Number, *range.start(), *range.end());
        self.choose(request, |random| random.integer(range))
    }
}

impl<'a> From<Random<'a>> for Draw<'a> {
    fn from(random: Random<'a>) -> Self {
        Draw {
            supply: Supply::Random,
            random,
            recording: None,
            depth: 0,
            starts_item: false,
            recursion: Recursion::default(),
            guesses: 0,
            size_was_read: AtomicBool::new(false),
            longest_request: 0,
        }
    }
}

impl<'a> Draw<'a> {
    fn supplied(supply: Supply<'a>, size: usize) -> Self {
        Draw { supply, ..Random::seeded(0, size).into() }
    }

    pub(crate) fn fuzzing(bytes: &'a [u8], size: usize) -> Self {
        Draw::supplied(Supply::Fuzzer(Bytes::new(bytes)), size)
    }

    /// Gives `values` in turn, each moved into the range that is asked for.
    pub(crate) fn from_values(values: &'a [i128], size: usize) -> Self {
        Draw::supplied(Supply::Values(values.iter()), size)
    }

    pub(crate) fn replaying(trace: &'a [Choice], on_mismatch: OnMismatch) -> Self {
        let size = trace[0].nearest_legal(trace[0].value) as usize;
        Draw::supplied(Supply::Replay(Replay::new(trace, on_mismatch)), size)
    }

    #[cfg(any(feature = "bench", feature = "cli"))]
    pub(crate) fn reshaping(reshaper: Reshaper<'a>, size: usize) -> Self {
        Draw::supplied(Supply::Reshaper(reshaper), size)
    }

    pub(crate) fn enumerating(odometer: Odometer, random: Random<'a>) -> Self {
        Draw { supply: Supply::Odometer(odometer), ..random.into() }
    }

    /// Whether every choice will be tried in turn, so that a generator should ask for no more than
    /// it needs. It stops being so when the choices prove too many.
    #[cfg(feature = "cli")]
    pub(crate) fn is_enumerating(&self) -> bool {
        matches!(&self.supply, Supply::Odometer(odometer) if !odometer.is_defeated)
    }

    /// After enumerating: the odometer, unless it is defeated or the input depends on the size.
    pub(crate) fn into_odometer(self) -> Option<Odometer> {
        let Supply::Odometer(odometer) = self.supply else { return None };
        Some(odometer).filter(|it| !it.is_defeated && !self.size_was_read.into_inner())
    }

    /// Starts a trace. The search draws without one, and draws a failure again with one.
    pub(crate) fn start_recording(&mut self) {
        let size = self.random.size() as i128;
        let request = Choice::request(Site::default(), Kind::Number, size.min(1), size);
        self.recording = Some(vec![Choice { value: size, ..request }]);
    }

    /// Ends the recording. A size that the generator read is a choice to shrink like any other.
    /// Otherwise it becomes the `largest`, so that a sequence may take in another's items.
    pub(crate) fn take_trace(&mut self, largest: usize) -> Trace {
        let mut trace = self.recording.take().unwrap_or_default();
        if let Some(size) = trace.first_mut().filter(|_| !*self.size_was_read.get_mut()) {
            let most = size.value.max(largest as i128);
            *size = Choice::request(size.site, size.kind, most, most);
        }
        trace
    }

    /// After a replay: for each choice made, the place in the replayed trace that it came from.
    pub(crate) fn into_places_taken(self) -> Vec<Option<u32>> {
        if let Supply::Replay(replay) = self.supply { replay.taken } else { Vec::new() }
    }

    /// How many choices of a trace are still to be replayed.
    #[cfg(feature = "cli")]
    pub(crate) fn choices_left(&self) -> usize {
        match &self.supply {
            Supply::Values(values) => values.len(),
            Supply::Replay(replay) => replay.rest().len(),
            _ => 0,
        }
    }

    /// The values that the next requests for plain numbers will get, for as long as they come from
    /// these sites and allow them. The default site stands for any.
    #[cfg(feature = "cli")]
    pub(crate) fn upcoming(&self) -> impl Iterator<Item = (Site, i128)> {
        let (values, choices): (&[i128], &[Choice]) = match &self.supply {
            Supply::Values(values) => (values.as_slice(), &[]),
            Supply::Replay(replay) if self.guesses < MOST_GUESSES => (&[], replay.rest()),
            _ => (&[], &[]),
        };
        let plain = choices.iter().take_while(|it| it.depth == 0 && it.kind == Kind::Number);
        values
            .iter()
            .map(|&value| (Site::default(), value))
            .chain(plain.map(|it| (it.site, it.value)))
    }

    /// The greatest bound that [`length`](Self::length) was given.
    pub(crate) fn longest_request(&self) -> usize {
        self.longest_request
    }

    /// Answers `request` from the supply, or else with `invent`.
    #[inline]
    pub(crate) fn choose(
        &mut self,
        request: Choice,
        invent: impl FnOnce(&mut Random<'_>) -> i128,
    ) -> i128 {
        let request = Choice { depth: self.depth, starts_item: self.starts_item, ..request };
        let supplied = if self.is_random() { None } else { self.supplied_value(&request) };
        let value = supplied.unwrap_or_else(|| invent(&mut self.random));
        self.record(Choice { value, ..request });
        value
    }

    /// The fuzzer's case stands apart, since under coverage a `match` calls a slow hook.
    fn supplied_value(&mut self, request: &Choice) -> Option<i128> {
        let Supply::Fuzzer(bytes) = &mut self.supply else { return self.known_value(request) };
        bytes.take(request).or_else(|| {
            self.random = Random::seeded(bytes.wanted as u64, self.random.size());
            None
        })
    }

    #[inline(never)]
    fn known_value(&mut self, request: &Choice) -> Option<i128> {
        let may_guess = self.guesses < MOST_GUESSES;
        let mut guess = |value| {
            self.guesses += 1;
            may_guess.then_some(value)
        };
        match &mut self.supply {
            Supply::Random | Supply::Fuzzer(_) => None,
            #[cfg(any(feature = "bench", feature = "cli"))]
            Supply::Reshaper(reshaper) => Some(reshaper.answer(request)),
            Supply::Odometer(odometer) => {
                odometer.take(request, &mut self.random).or_else(|| guess(request.origin()))
            }
            Supply::Values(values) => match values.next() {
                Some(&value) => Some(request.nearest_legal(value)),
                None => guess(request.origin()),
            },
            Supply::Replay(replay) if !may_guess => {
                replay.taken.push(None);
                None
            }
            Supply::Replay(replay) => replay.take(request).or_else(|| guess(replay.guess(request))),
        }
    }

    #[inline]
    fn record(&mut self, choice: Choice) {
        self.starts_item = false;
        if let Some(trace) = &mut self.recording {
            trace.push(choice);
        }
    }

    /// Whether the choices are still to be made, so that a generator may make them in bulk.
    #[inline]
    pub(crate) fn is_random(&self) -> bool {
        matches!(self.supply, Supply::Random)
    }

    /// Numbers that no trace will hold.
    pub(crate) fn unrecorded(&mut self) -> &mut Random<'a> {
        if let Supply::Odometer(odometer) = &mut self.supply {
            odometer.is_defeated = true;
        }
        &mut self.random
    }

    /// For a generator that reads a fuzzer's bytes itself, and to learn how they were read.
    pub(crate) fn fuzzers_bytes(&mut self) -> Option<&mut Bytes<'a>> {
        if let Supply::Fuzzer(bytes) = &mut self.supply { Some(bytes) } else { None }
    }

    /// A number that has no simpler form, such as a seed. It is replayed, and never shrunk.
    pub(crate) fn opaque(&mut self, invent: impl FnOnce(&mut Random<'_>) -> u64) -> u64 {
        let request = Choice::request(Site::default(), Kind::Number, 0, u64::MAX.into());
        let value = self.choose(request, |random| invent(random).into());
        if let Some(choice) = self.recording.as_mut().and_then(|trace| trace.last_mut()) {
            (choice.low, choice.high) = (value, value);
        }
        value as u64
    }

    /// Random numbers for an input that has shrinking moves of its own. The trace holds only their
    /// seed. A fuzzer's bytes pick the size and the styles, so a few of them reach a large input.
    pub(crate) fn recipe(&mut self) -> Random<'a> {
        let size = self.random.size();
        if let Some(bytes) = self.fuzzers_bytes() {
            // Several recipes in one input each get bytes of their own.
            let rest = bytes.rest();
            bytes.wanted += rest.len().min(RECIPE_BYTES);
            let seed = fingerprint(&rest[..rest.len().min(RECIPE_SEED_BYTES)]);
            return Random::new(rest, seed, 0).with_random_size(size);
        }
        let size = self.opaque(|_| size as u64);
        let seed = self.opaque(|random| random.up_to(u64::MAX.into()) as u64);
        Random::seeded(seed, size as usize).at_full_size(self.random.is_full())
    }

    /// True or false, as `invent` says. It shrinks toward false.
    #[track_caller]
    #[inline]
    pub(crate) fn flag(&mut self, invent: impl FnOnce(&mut Random<'_>) -> bool) -> bool {
        let request = Choice::request(Site::caller(), Kind::Number, 0, 1);
        self.choose(request, |random| invent(random).into()) == 1
    }

    /// Answers `request` with what `read` makes of a fuzzer's next bytes, where it can: a value that
    /// has a spelling of its own must stand so, for the fuzzer to solve comparisons with it.
    #[inline]
    pub(crate) fn choose_spelt(
        &mut self,
        request: Choice,
        read: impl FnOnce(&mut Bytes<'_>) -> Option<i128>,
        invent: impl FnOnce(&mut Random<'_>) -> i128,
    ) -> i128 {
        let Some(value) = self.fuzzers_bytes().and_then(read) else {
            return self.choose(request, invent);
        };
        let (depth, starts_item) = (self.depth, self.starts_item);
        self.record(Choice { value, depth, starts_item, ..request });
        value
    }

    /// A character of `alphabet`. It shrinks toward the first.
    #[track_caller]
    pub(crate) fn letter(&mut self, alphabet: &[char]) -> char {
        let last = alphabet.len() as i128 - 1;
        let request = Choice::request(Site::caller(), Kind::Number, 0, last);
        let place =
            |letter| alphabet.iter().position(|&known| known == letter).map(|it| it as i128);
        alphabet[self.choose_spelt(
            request,
            |bytes| bytes.take_character(place),
            |random| random.integer(0..=last),
        ) as usize]
    }
}
