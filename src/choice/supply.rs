//! What stands behind a draw and answers its requests.

use std::slice;

use super::fuzzer::Bytes;
use super::trace::{Choice, Site};
use crate::tuning::shrink::MOST_GUESSES;
use crate::values::Random;

/// Answers a draw's requests. A draw with no supply leaves everything to chance.
pub trait Supply: Send + Sync {
    /// The answer to `request`, or `None` to leave it to chance.
    fn answer(&mut self, request: &Choice, random: &mut Random) -> Option<i128>;

    /// Whether asking again would give other answers, so that sequences may be rearranged and
    /// rejected values drawn again.
    fn is_random(&self) -> bool {
        false
    }

    /// What is to become of the sequence of single values that `length` asks for. `None` if its values are to
    /// be asked for one by one.
    fn run(&mut self, _length: &Choice) -> Option<SuppliedRun<'_>> {
        None
    }

    /// Whether the lengths that it leaves to chance should mostly be short.
    fn wants_short(&self) -> bool {
        false
    }

    /// The bytes behind the answers, if they are a fuzzer's.
    fn bytes(&mut self) -> Option<&mut Bytes> {
        None
    }

    /// What is known of the next answers, up to `most` of them.
    fn upcoming(&self, _most: usize) -> Upcoming {
        Upcoming::default()
    }
}

pub enum SuppliedRun<'a> {
    /// These items, with so many edits.
    Edited(&'a [Choice], usize),
    /// Left to chance, but short.
    New,
}

/// A look ahead, for a generator in another process that would rather not ask for each value.
#[derive(Default)]
pub struct Upcoming {
    /// How many answers the supply still holds.
    pub left: usize,
    /// The values that the next requests for plain numbers will get, for as long as they come from
    /// these sites and allow them. The default site stands for any.
    pub numbers: Vec<(Site, i128)>,
}

/// Lends a supply to a draw, so that its owner can see afterwards how it was used.
impl<S: Supply> Supply for &mut S {
    fn answer(&mut self, request: &Choice, random: &mut Random) -> Option<i128> {
        S::answer(self, request, random)
    }

    fn is_random(&self) -> bool {
        S::is_random(self)
    }

    fn run(&mut self, length: &Choice) -> Option<SuppliedRun<'_>> {
        S::run(self, length)
    }

    fn bytes(&mut self) -> Option<&mut Bytes> {
        S::bytes(self)
    }

    fn upcoming(&self, most: usize) -> Upcoming {
        S::upcoming(self, most)
    }
}

/// Each choice takes bytes of its own.
impl Supply for Bytes {
    fn answer(&mut self, request: &Choice, random: &mut Random) -> Option<i128> {
        self.take(request).or_else(|| {
            // Chance then depends only on the place, so that a mutation elsewhere leaves it alone.
            *random = Random::seeded(self.wanted as u64, random.size);
            None
        })
    }

    fn bytes(&mut self) -> Option<&mut Bytes> {
        Some(self)
    }
}

/// Counts the requests that a supply had no answer for. The first few get a simple value and the rest
/// are left to chance, since a generator may recurse, or try again, for as long as it gets the simplest.
#[derive(Clone, Default)]
pub(super) struct Guesses(usize);

impl Guesses {
    pub(super) fn are_spent(&self) -> bool {
        self.0 >= MOST_GUESSES
    }

    pub(super) fn spend(&mut self, guess: i128) -> Option<i128> {
        let allowed = (!self.are_spent()).then_some(guess);
        self.0 += 1;
        allowed
    }
}

/// The bare values of a trace. Each is moved into the range that is asked for.
pub(super) struct Values<'a>(pub(super) slice::Iter<'a, i128>, pub(super) Guesses);

impl Supply for Values<'_> {
    fn answer(&mut self, request: &Choice, _: &mut Random) -> Option<i128> {
        match self.0.next() {
            Some(&value) => Some(request.nearest_legal(value)),
            None => self.1.spend(request.origin()),
        }
    }

    fn upcoming(&self, most: usize) -> Upcoming {
        let numbers = self.0.clone().take(most).map(|&value| (Site::default(), value));
        Upcoming { left: self.0.len(), numbers: numbers.collect() }
    }
}
