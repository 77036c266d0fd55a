//! Thins out a long list of steps, or of other items that each start with a pick. Those that a bug needs are
//! spread all over it, so no stretch can go; but all of one kind may, and then single ones.

use crate::choice::{Choice, Kind, Role};
use crate::shrink::axis::List;
use crate::shrink::shrinker::{Fit, OutOfTime, Shrinker, Step};
use crate::tuning::shrink::{LARGE, MOST_KINDS, MOST_STEPS_TRIED};

pub(super) fn delete_steps(shrinker: &mut Shrinker<'_>) -> Step {
    let trace = shrinker.trace();
    let has_steps = |&at: &usize| {
        let is_pick = |first: &Choice| first.role == Role::Pick && first.high < MOST_KINDS;
        let (length, is_long) = (trace[at], trace[at].value > LARGE as i128);
        length.kind == Kind::Length
            && is_long
            && trace.get(at + 1).is_some_and(is_pick)
            && List::under(&trace, at).span().len() as i128 > length.value
    };
    let Some(length) = (1..trace.len()).rfind(has_steps) else { return Ok(()) };
    for kind in 0..=trace[length + 1].high {
        delete(shrinker, length, &|_, first| first.value == kind)?;
    }
    let count = shrinker.trace()[length].value as usize;
    for step in (0..count).rev().filter(|_| count <= MOST_STEPS_TRIED) {
        delete(shrinker, length, &|index, _| index == step)?;
    }
    Ok(())
}

/// Offers the list of this `length` without the items that `is_gone` picks by their index and first choice.
fn delete(
    shrinker: &mut Shrinker<'_>,
    length: usize,
    is_gone: &dyn Fn(usize, &Choice) -> bool,
) -> Result<bool, OutOfTime> {
    let trace = shrinker.trace();
    let (list, mut edited) = (List::under(&trace, length), trace[..=length].to_vec());
    for (index, item) in list.items().enumerate() {
        match is_gone(index, &trace[item.start]) {
            true => edited[length].value -= 1,
            false => edited.extend(&trace[item]),
        }
    }
    edited.extend(&trace[list.span().end..]);
    shrinker.offer(&edited, Fit::Shorter)
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::{option, vec};
    use crate::{Draw, Generator};

    #[test]
    fn only_the_steps_that_matter_are_left() {
        let draw = |draw: &mut Draw<'_>| vec(option(0..=9), 0..=1000).draw(draw);
        let values = [vec![960], [0, 1, 5, 1, 6].repeat(320)].concat();
        let fails = |all: &Vec<Option<u8>>| all.iter().filter(|it| **it == Some(5)).count() == 320;
        assert_eq!(after(delete_steps, draw, &values, fails), [Some(5); 320]);
    }
}
