//! Answers a generator from an edited trace, which may no longer be the one that it would ask for.

use super::{Choice, Site};

/// What to do when the next recorded choice is not from the site that is asking.
#[derive(Clone, Copy)]
pub(crate) enum OnMismatch {
    /// Take the request for a new one, and leave the recorded choice for later.
    Insert,
    /// Look ahead for the site, since a lowered count leaves items over. Never look past a choice
    /// from this site, where the edit was: that one starts the next pass through a loop.
    SkipUpTo(Site),
}

pub(crate) struct Replay<'a> {
    choices: &'a [Choice],
    next: usize,
    on_mismatch: OnMismatch,
    /// How many choices from `next` on have lent their values to requests that had none.
    lent: usize,
    /// For each answer so far, the place in `choices` that it was taken from.
    pub(super) taken: Vec<Option<u32>>,
}

impl<'a> Replay<'a> {
    /// The first choice, the size, is the draw's own business.
    pub(super) fn new(choices: &'a [Choice], on_mismatch: OnMismatch) -> Self {
        Replay { choices, next: 1, on_mismatch, lent: 0, taken: vec![Some(0)] }
    }

    pub(super) fn rest(&self) -> &'a [Choice] {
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
        (self.next, self.lent) = (found? + 1, 0);
        Some(request.nearest_legal(self.choices[found?].value))
    }

    /// A value for a request that has none. When a variant of an enum has changed, the fields of
    /// the old one are the best guess at those of the new.
    pub(super) fn guess(&mut self, request: &Choice) -> i128 {
        let lender = match self.on_mismatch {
            OnMismatch::Insert => None,
            OnMismatch::SkipUpTo(edited) => {
                self.rest_of_item(request).take_while(|it| it.1.site != edited).nth(self.lent)
            }
        };
        self.lent += 1;
        let fits = |lender: &&Choice| lender.kind == request.kind && request.allows(lender.value);
        lender.map(|it| it.1).filter(fits).map_or(request.origin(), |lender| lender.value)
    }

    /// Passes over the items that a shortened sequence, or the choices that an item, did not use.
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
        let ends_search = |choice: &Choice| match self.on_mismatch {
            OnMismatch::Insert => true,
            OnMismatch::SkipUpTo(edited) => [request.site, edited].contains(&choice.site),
        };
        let (at, choice) = self.rest_of_item(request).find(|it| ends_search(it.1))?;
        (choice.site == request.site).then_some(at)
    }

    /// The choices to come that belong to the item being drawn, without those of nested sequences.
    fn rest_of_item(
        &self,
        request: &Choice,
    ) -> impl Iterator<Item = (usize, &'a Choice)> + use<'a> {
        let depth = request.depth;
        (self.next..)
            .zip(self.rest())
            .take_while(move |(_, it)| it.depth > depth || it.depth == depth && !it.starts_item)
            .filter(move |(_, it)| it.depth == depth)
    }
}
