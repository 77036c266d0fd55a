//! A part's families, as families of the whole.

use crate::choice::Draw;
use crate::source::{Family, Generator, When};
use crate::values::{Purpose, Random};

/// How many small inputs are drawn to find a few that can stand around a family's members.
const TRIES: u64 = 32;
const SIZE: usize = 4;

/// Each of `families`, put by `insert` into small inputs of `whole`.
pub(super) fn lifted<G: Generator, T: 'static>(
    whole: &G,
    families: Vec<Family<T>>,
    insert: fn(G::Input, T) -> Option<G::Input>,
) -> Vec<Family<G::Input>> {
    let mut lifted = Vec::new();
    for Family { name, when, count, member } in families {
        let mut frames = Vec::new();
        for seed in 0..TRIES {
            if let Some(frame) = whole.draw(&mut small_draw(seed)) {
                frames.push(frame);
            }
        }
        let member = Box::new(move |index: u64, draw: &mut Draw<'_>| {
            for turn in 0..frames.len() {
                let frame = frames[(index as usize).wrapping_add(turn) % frames.len()].clone();
                if let Some(whole) = insert(frame, member(index, draw)?) {
                    return Some(whole);
                }
            }
            None
        });
        lifted.push(Family { name: name_as_part(name, when), when, count, member });
    }
    lifted
}

fn small_draw(seed: u64) -> Draw<'static> {
    let purpose = if seed.is_multiple_of(2) { Purpose::Extreme(None) } else { Purpose::Check };
    Random::seeded(seed, SIZE).for_purpose(purpose).into()
}

fn name_as_part(name: String, when: When) -> String {
    if when == When::Exhaustive { format!("{name}, as one part of the input") } else { name }
}
