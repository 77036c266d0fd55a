//! A walk through a tree of ever simpler values that something else provides, as a proptest strategy does.
//!
//! Its turns are packed into choices, each with a leading 1, so their order is a file format. They do not make a
//! trace longer, and of two traces that are otherwise equal, the one that has walked further is simpler.

use super::draw::Draw;
use super::trace::{Choice, Kind, Role, Site};

/// So many turns fill a choice. Another then follows.
const TURNS_PER_CHOICE: usize = 120;

#[derive(Clone, Copy, PartialEq)]
pub enum Turn {
    Simplify,
    /// The last value was too simple to fail.
    Complicate,
}

fn unpacked(word: i128) -> impl Iterator<Item = Turn> {
    let turn = move |bit| if word >> bit & 1 == 0 { Turn::Simplify } else { Turn::Complicate };
    (0..word.max(1).ilog2()).rev().map(turn)
}

fn packed(turns: &[Turn]) -> i128 {
    turns.iter().fold(1, |word, &turn| word << 1 | i128::from(turn == Turn::Complicate))
}

/// The turns of the walk that `choices` start with, and how many choices hold them.
pub fn turns_of(choices: &[Choice]) -> (Vec<Turn>, usize) {
    let is_full = |choice: &&Choice| choice.value >> TURNS_PER_CHOICE != 0;
    let count = choices.len().min(1 + choices.iter().take_while(is_full).count());
    (choices[..count].iter().flat_map(|choice| unpacked(choice.value)).collect(), count)
}

/// The choices for `turns`, in the place of `first`.
pub fn choices_of(turns: &[Turn], first: Choice) -> impl Iterator<Item = Choice> {
    let rest = turns.chunks_exact(TURNS_PER_CHOICE).remainder();
    let words = turns.chunks_exact(TURNS_PER_CHOICE).chain([rest]).map(packed);
    words.map(move |value| Choice { value, low: value, high: value, ..first })
}

impl Draw<'_> {
    /// Hands each recorded turn to `take`, until that says that there is no way on. Only shrinking adds turns.
    pub(crate) fn walk(&mut self, site: Site, take: &mut dyn FnMut(Turn) -> bool) {
        let request = Choice {
            role: Role::Walk,
            ..Choice::request(site, Kind::Number, 1, (2 << TURNS_PER_CHOICE) - 1)
        };
        loop {
            let word = self.choose_from_bytes(request, |_| Some(1), |_| 1);
            let taken = Vec::from_iter(unpacked(word).take_while(|&turn| take(turn)));
            self.pin(packed(&taken));
            if taken.len() < TURNS_PER_CHOICE {
                return;
            }
        }
    }
}
