//! Follows each tree of simpler values that the trace walks, as proptest would.

use crate::choice::Role;
use crate::choice::walk::{Turn, choices_of, turns_of};
use crate::shrink::shrinker::{Shrinker, Step};
use crate::tuning::shrink::MOST_TURNS;

pub(super) fn follow(shrinker: &mut Shrinker<'_>) -> Step {
    let mut from = 0;
    while let Some(at) =
        (from..shrinker.trace().len()).find(|&at| shrinker.trace()[at].role == Role::Walk)
    {
        let (mut turns, mut turn) = (turns_of(&shrinker.trace()[at..]).0, Turn::Simplify);
        while turns.len() < MOST_TURNS {
            turns.push(turn);
            let mut edited = shrinker.trace().to_vec();
            let (first, count) = (edited[at], turns_of(&edited[at..]).1);
            edited.splice(at..at + count, choices_of(&turns, first));
            let has_turned = |drawn: &[_]| {
                drawn.get(at..).is_some_and(|walk| turns_of(walk).0.len() == turns.len())
            };
            turn = match shrinker.offer_if(&edited, has_turned)? {
                Some(true) => Turn::Simplify,
                Some(false) => Turn::Complicate,
                None => break,
            };
        }
        from = at + turns_of(&shrinker.trace()[at..]).1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::strategy;
    use crate::{Draw, Generator};

    #[test]
    fn each_strategy_ends_where_proptest_would_take_it() {
        let draw = |draw: &mut Draw<'_>| {
            (strategy(0..u32::MAX), strategy(proptest::collection::vec(0..u64::MAX, 9))).draw(draw)
        };
        let fails = |(one, many): &(u32, Vec<u64>)| *one >= 1000 && many.iter().all(|&it| it >= 7);
        assert_eq!(after(follow, draw, &[5, 1, 6, 1], fails), (1000, vec![7; 9]));
    }
}
