//! Moves numbers that can only fall together: by one amount, in one ratio, or with one sum.

use std::collections::HashSet;

use crate::choice::{Choice, Kind};
use crate::shrink::descent::{Move, inward};
use crate::shrink::shrinker::{OutOfTime, Shrinker, Step};
use crate::shrink::structure::by_range;
use crate::support::sort_places;
use crate::tuning::shrink::{FEW_NUMBERS, MOST_PAIRED};

/// Keeps the differences, and then the ratios, of all numbers and of those of each range.
pub(super) fn lower_all(shrinker: &mut Shrinker<'_>) -> Step {
    let trace = shrinker.trace();
    let all = numbers(shrinker, false)?;
    for group in [all.clone()].into_iter().filter(|all| all.len() > 1).chain(by_range(&trace, &all))
    {
        let step = inward(&trace[group[0]]);
        shrinker.descend_if_possible(&group.iter().map(|&at| (at, step)).collect::<Vec<Move>>())?;
        for divisor in [1000, 10, 2] {
            while divide(shrinker, &group, divisor)? {}
        }
    }
    Ok(())
}

fn divide(shrinker: &mut Shrinker<'_>, group: &[usize], divisor: i128) -> Result<bool, OutOfTime> {
    let trace = shrinker.trace();
    let divided = group.iter().filter_map(|&at| Some((at, trace.get(at)?.value / divisor)));
    shrinker.offer_values(&trace, divided)
}

/// Keeps the difference, the ratio, or the quotient and the remainder, of two numbers.
pub(super) fn lower_pairs(shrinker: &mut Shrinker<'_>) -> Step {
    let places = numbers(shrinker, false)?;
    for_each_pair(shrinker, &places, |a, b| {
        let [x, y] =
            [a, b].map(|choice| choice.value.unsigned_abs().clamp(1, i128::MAX as u128) as i128);
        let common = greatest_common_divisor(x, y);
        let sizes = [[1, 1], [x / common, y / common], [(x / y).max(1), (y / x).max(1)]];
        sizes.map(|[first, second]| [first * inward(a), second * inward(b)]).to_vec()
    })
}

/// Moves an amount from one number to a later one, so that their sum or difference stays.
pub(super) fn redistribute(shrinker: &mut Shrinker<'_>) -> Step {
    let places = numbers(shrinker, true)?;
    for_each_pair(shrinker, &places, |a, b| match !a.is_simplest() && a.is_like(b) {
        true => vec![[inward(a), -inward(a)], [inward(a), inward(a)]],
        false => Vec::new(),
    })?;
    // Two counts side by side may share one loop, which then keeps its length.
    let trace = shrinker.trace();
    let is_count = |at: usize| trace[at].kind == Kind::Number && places.binary_search(&at).is_err();
    let are_counts =
        |&at: &usize| is_count(at - 1) && is_count(at) && trace[at - 1].is_like(&trace[at]);
    for second in (2..trace.len()).filter(are_counts).take(FEW_NUMBERS) {
        if shrinker.descend_if_possible(&[(second - 1, -1), (second, 1)])? {
            break;
        }
    }
    Ok(())
}

/// Descends by each of the `steps` that a pair has, up to the first that is of use.
fn for_each_pair(
    shrinker: &mut Shrinker<'_>,
    places: &[usize],
    steps: impl Fn(&Choice, &Choice) -> Vec<[i128; 2]>,
) -> Step {
    for [first, second] in pairs(&shrinker.trace(), places) {
        let trace = shrinker.trace();
        let (Some(a), Some(b)) = (trace.get(first), trace.get(second)) else { break };
        for [step, other] in steps(a, b).into_iter().filter(|_| !a.is_simplest()) {
            if shrinker.descend_if_possible(&[(first, step), (second, other)])? {
                break;
            }
        }
    }
    Ok(())
}

/// Neighbours in the trace and neighbours in value, the earlier of each pair first.
fn pairs(trace: &[Choice], places: &[usize]) -> Vec<[usize; 2]> {
    let reach = match places.len() {
        0..=FEW_NUMBERS => FEW_NUMBERS,
        count if count <= MOST_PAIRED => 2,
        _ => 0,
    };
    let mut by_value = places.to_vec();
    sort_places(&mut by_value, &|a, b| {
        trace[a].value.unsigned_abs().cmp(&trace[b].value.unsigned_abs())
    });
    let at_gap = |order: &[usize], gap: usize| -> Vec<[usize; 2]> {
        order
            .windows(gap + 1)
            .map(|window| [window[0].min(window[gap]), window[0].max(window[gap])])
            .collect()
    };
    let all = (1..=reach).flat_map(|gap| [at_gap(&by_value, gap), at_gap(places, gap)].concat());
    let mut seen = HashSet::new();
    all.filter(|&pair| seen.insert(pair)).collect()
}

/// The whole numbers that count nothing.
fn numbers(shrinker: &mut Shrinker<'_>, with_simplest: bool) -> Result<Vec<usize>, OutOfTime> {
    let (trace, mut places) = (shrinker.trace(), shrinker.plain_values()?);
    places
        .retain(|&at| trace[at].kind != Kind::Float && (with_simplest || !trace[at].is_simplest()));
    Ok(places)
}

fn greatest_common_divisor(a: i128, b: i128) -> i128 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::Draw;

    fn triple(draw: &mut Draw<'_>) -> Option<[i128; 3]> {
        Some([(); 3].map(|()| draw.integer(0..=1_000_000_000)))
    }

    #[test]
    fn all_numbers_keep_their_differences_or_their_ratios() {
        let in_a_row = |&[a, b, c]: &[i128; 3]| a >= 7 && b == a + 1 && c == b + 1;
        assert_eq!(after(lower_all, triple, &[5000, 5001, 5002], in_a_row), [7, 8, 9]);
        let in_ratio = |&[a, b, c]: &[i128; 3]| a > 0 && b == 3 * a && c == 7 * a;
        assert_eq!(after(lower_all, triple, &[20_000, 60_000, 140_000], in_ratio), [1, 3, 7]);
    }

    #[test]
    fn a_pair_keeps_its_relation_while_a_third_number_stays() {
        let lowered = |values: [i128; 3], is_related: fn(i128, i128) -> bool| {
            after(lower_pairs, triple, &values, |&[a, b, c]| {
                b == 77 && c >= 1000 && is_related(a, c)
            })
        };
        assert_eq!(lowered([900_001, 77, 900_000], |a, c| a == c + 1), [1001, 77, 1000]);
        assert_eq!(lowered([3 * 7919, 77, 2 * 7919], |a, c| 2 * a == 3 * c), [1500, 77, 1000]);
        assert_eq!(lowered([5 * 7919 + 2, 77, 7919], |a, c| a == 5 * c + 2), [5002, 77, 1000]);
    }

    #[test]
    fn two_counts_of_one_loop_gather_in_the_second() {
        let draw = |draw: &mut Draw<'_>| {
            let (n, m) = (draw.integer(0..=99), draw.integer(0..=99));
            Some((n, m, Vec::from_iter((0..n + m).map(|_| draw.below(9)))))
        };
        let gathered = after(redistribute, draw, &[2, 1, 7, 7, 7], |(_, _, rows)| *rows == [7; 3]);
        assert_eq!(gathered, (0, 3, vec![7; 3]));
    }

    #[test]
    fn a_sum_gathers_in_the_last_numbers() {
        let overflows = |numbers: &[i128; 3]| numbers.iter().sum::<i128>() >= 1_200_000_000;
        let gathered = after(redistribute, triple, &[400_000_000; 3], overflows);
        assert_eq!(gathered, [0, 200_000_000, 1_000_000_000]);
    }
}
