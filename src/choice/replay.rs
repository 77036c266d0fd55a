//! Answers a generator from an edited trace, which may no longer be the one that it would ask for.

use std::ops::Range;

use super::supply::{Guesses, Supply, Upcoming};
use super::trace;
use super::trace::{Choice, Kind, Site};
use crate::values::Random;

/// What to do when the next recorded choice is not from the site that is asking.
#[derive(Clone, Copy)]
pub enum OnMismatch {
    /// Take the request for a new one, and leave the recorded choice for later.
    Insert,
    /// Look ahead for the site, since a lowered count leaves items over. Never look past a choice
    /// from this site, where the edit was: that one starts the next pass through a loop.
    SkipUpTo(Site),
    /// Take the next choice of the item that could stand in its place, from whatever site.
    TakeAlike,
}

pub struct Replay<'a> {
    choices: &'a [Choice],
    next: usize,
    on_mismatch: OnMismatch,
    /// How many choices from `next` on have been reused for requests that had none.
    reused: usize,
    guesses: Guesses,
    /// For each answer so far, the place in `choices` that it was taken from.
    pub taken: Vec<Option<u32>>,
}

impl<'a> Replay<'a> {
    /// The first choice is the [size](Self::size), which no generator asks for.
    pub fn new(choices: &'a [Choice], on_mismatch: OnMismatch) -> Self {
        Replay {
            choices,
            next: 1,
            on_mismatch,
            reused: 0,
            guesses: Guesses::default(),
            taken: vec![Some(0)],
        }
    }

    /// The size that the trace is to be drawn at.
    pub fn size(&self) -> usize {
        self.choices[0].nearest_legal(self.choices[0].value) as usize
    }

    fn rest(&self) -> &'a [Choice] {
        &self.choices[self.next.min(self.choices.len())..]
    }

    /// The recorded value for `request`, if there is one.
    pub(super) fn take(&mut self, request: &Choice) -> Option<i128> {
        self.skip_leftovers(request);
        let found = match self.choices.get(self.next) {
            Some(next) if next.depth < request.depth => None,
            Some(_) if request.starts_item => Some(self.next),
            _ => self.find_site(request),
        };
        self.taken.push(found.map(|at| at as u32));
        (self.next, self.reused) = (found? + 1, 0);
        Some(request.nearest_legal(self.choices[found?].value))
    }

    /// The places of the items of the sequence whose length was the last choice to be taken.
    pub(super) fn take_items(&mut self) -> Range<usize> {
        let items = self.next..trace::end_of_items(self.choices, self.next - 1);
        self.next = items.end;
        items
    }

    /// A value for a request that has none. When a variant of an enum has changed, the fields of
    /// the old one are the best guess at those of the new.
    fn guess(&mut self, request: &Choice) -> i128 {
        let reusable_choice = match self.on_mismatch {
            OnMismatch::Insert | OnMismatch::TakeAlike => None,
            OnMismatch::SkipUpTo(edited) => {
                let later = self.rest_of_item(request).map(|(_, choice)| choice);
                later.take_while(|choice| choice.site != edited).nth(self.reused)
            }
        };
        self.reused += 1;
        let fits = |choice: &&Choice| choice.kind == request.kind && request.allows(choice.value);
        reusable_choice.filter(fits).map_or(request.origin(), |choice| choice.value)
    }

    /// Skips recorded choices that this draw has no use for: the remaining items of a sequence that
    /// is now shorter, and the remaining choices of the previous item when a new one starts.
    fn skip_leftovers(&mut self, request: &Choice) {
        let is_left_over = |choice: &Choice| {
            choice.depth > request.depth
                || request.starts_item && choice.depth == request.depth && !choice.starts_item
        };
        while self.choices.get(self.next).is_some_and(is_left_over) {
            self.next += 1;
        }
    }

    fn find_site(&self, request: &Choice) -> Option<usize> {
        let is_alike = |choice: &Choice| {
            choice.is_like(request) || choice.kind == Kind::Length && request.kind == Kind::Length
        };
        let ends_search = |choice: &Choice| match self.on_mismatch {
            OnMismatch::Insert => true,
            OnMismatch::TakeAlike => choice.site == request.site || is_alike(choice),
            OnMismatch::SkipUpTo(edited) => [request.site, edited].contains(&choice.site),
        };
        let (at, choice) = self.rest_of_item(request).find(|(_, choice)| ends_search(choice))?;
        (choice.site == request.site || matches!(self.on_mismatch, OnMismatch::TakeAlike))
            .then_some(at)
    }

    /// The choices to come that belong to the item being drawn, without those of nested sequences.
    fn rest_of_item(
        &self,
        request: &Choice,
    ) -> impl Iterator<Item = (usize, &'a Choice)> + use<'a> {
        let depth = request.depth;
        (self.next..)
            .zip(self.rest())
            .take_while(move |(_, choice)| choice.continues_item(depth))
            .filter(move |(_, choice)| choice.depth == depth)
    }
}

impl Supply for Replay<'_> {
    fn answer(&mut self, request: &Choice, _: &mut Random) -> Option<i128> {
        if self.guesses.are_spent() {
            self.taken.push(None);
            return None;
        }
        self.take(request).or_else(|| {
            let guess = self.guess(request);
            self.guesses.spend(guess)
        })
    }

    fn upcoming(&self, most: usize) -> Upcoming {
        let is_plain = |choice: &&Choice| {
            choice.depth == 0 && choice.kind == Kind::Number && !self.guesses.are_spent()
        };
        let numbers = self.rest().iter().take(most).take_while(is_plain);
        let numbers = numbers.map(|choice| (choice.site, choice.value)).collect();
        Upcoming { left: self.rest().len(), numbers }
    }
}
