//! Replaces numbers by their ranks, which keeps their order and their equalities.

use crate::choice::Kind;
use crate::shrink::shrinker::{Shrinker, Step};
use crate::shrink::structure::{by_range, grouped};

pub(super) fn rank(shrinker: &mut Shrinker<'_>) -> Step {
    let trace = shrinker.trace();
    let mut places = shrinker.plain_values()?;
    places.retain(|&at| trace[at].kind == Kind::Number);
    // Numbers are compared with all the others, or else with those of the same range.
    for group in [places.clone()].into_iter().chain(by_range(&trace, &places)) {
        let first = group.iter().map(|&at| trace[at].origin()).min().unwrap_or(0);
        let equals = grouped(&group, &|at| (trace[at].value, 0));
        let ranks = equals.iter().rev().zip(0..).flat_map(|(equal, rank)| {
            equal.iter().map(move |&at| (at, first.saturating_add(rank)))
        });
        let now = shrinker.trace();
        if equals.len() > 1 && now.len() == trace.len() {
            shrinker.offer_values(&now, ranks)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::vec;
    use crate::{Draw, Generator};

    #[test]
    fn order_and_ties_survive() {
        let draw = |draw: &mut Draw<'_>| vec(1..=9999, 4..=4).draw(draw);
        let fails = |list: &Vec<i32>| list[0] == list[3] && list[1] > list[0] && list[2] < list[0];
        assert_eq!(after(rank, draw, &[4, 700, 9000, 55, 700], fails), [2, 3, 1, 2]);
    }
}
