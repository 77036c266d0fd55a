//! Replaces numbers by their ranks, which keeps their order and their equalities.

use crate::engine::draw::Kind;
use crate::engine::shrink::shrinker::{Shrinker, Step};

pub(super) fn rank(shrinker: &mut Shrinker<'_>) -> Step {
    let trace = shrinker.trace();
    let mut places = shrinker.plain_values()?;
    places.retain(|&at| trace[at].kind == Kind::Number);
    // Numbers are compared with those of the same range, or else with all the others.
    places.sort_by_key(|&at| trace[at].high);
    let alike = places.chunk_by(|&a, &b| trace[a].high == trace[b].high).filter(|it| it.len() > 1);
    for group in [&places[..]].into_iter().chain(alike.rev().take(MOST_RANGES)) {
        let mut values: Vec<i128> = group.iter().map(|&at| trace[at].value).collect();
        values.sort_unstable();
        values.dedup();
        let first = group.iter().map(|&at| trace[at].origin()).min().unwrap_or(0);
        let ranked = |value| first.saturating_add(values.partition_point(|&it| it < value) as i128);
        let now = shrinker.trace();
        if values.len() > 1 && now.len() == trace.len() {
            shrinker.offer_values(&now, group.iter().map(|&at| (at, ranked(trace[at].value))))?;
        }
    }
    Ok(())
}

/// How many of the widest ranges are ranked on their own.
const MOST_RANGES: usize = 4;

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::vec;
    use crate::{Draw, Generator};

    #[test]
    fn order_and_ties_survive() {
        let draw = |draw: &mut Draw<'_>| vec(1..=9999, 4..=4).draw(draw);
        let fails = |it: &Vec<i32>| it[0] == it[3] && it[1] > it[0] && it[2] < it[0];
        assert_eq!(after(rank, draw, &[4, 700, 9000, 55, 700], fails), [2, 3, 1, 2]);
    }
}
