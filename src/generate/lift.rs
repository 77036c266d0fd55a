//! A part's families, as families of the whole.

use crate::engine::draw::Random;
use crate::engine::generator::Role;
use crate::{Draw, Family, Generator};

/// How many small inputs are drawn to find a few that can stand around a family's members.
const TRIES: u64 = 32;
const SIZE: usize = 4;

/// Each of `families`, put by `insert` into small inputs of `whole`.
pub(super) fn lifted<G: Generator, T: 'static>(
    whole: &G,
    families: Vec<Family<T>>,
    insert: fn(G::Input, T) -> Option<G::Input>,
) -> Vec<Family<G::Input>> {
    let lift = |Family { name, role, count, member }: Family<T>| {
        let draw =
            |seed| whole.draw(&mut Random::seeded(seed, SIZE).at_full_size(seed % 2 == 0).into());
        let frames: Vec<G::Input> = (0..TRIES).filter_map(draw).collect();
        let member = move |index: u64, draw: &mut Draw<'_>| {
            let mut frames =
                frames.iter().cycle().skip(index as usize % TRIES as usize).take(frames.len());
            frames.find_map(|frame| insert(frame.clone(), member(index, draw)?))
        };
        let name = if role == Role::Exhaustive {
            format!("{name}, as one part of the input")
        } else {
            name
        };
        Family { name, role, count, member: Box::new(member) }
    };
    families.into_iter().map(lift).collect()
}
