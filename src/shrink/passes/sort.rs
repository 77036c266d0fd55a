//! Puts the simpler of two items, or of two values, first.

use crate::choice::{Choice, Trace, trace};
use crate::shrink::axis::List;
use crate::shrink::shrinker::{Fit, Shrinker, Step};
use crate::support::sort_places;
use crate::tuning::shrink::NEAREST_SWAPPED;

pub(super) fn sort(shrinker: &mut Shrinker<'_>) -> Step {
    if shrinker.is_large() {
        return Ok(());
    }
    let trace = shrinker.trace();
    for list in shrinker.lists()? {
        let mut order: Vec<usize> = (0..list.len()).collect();
        let swaps = (1..list.len()).map(|at| {
            let mut swapped: Vec<usize> = (0..list.len()).collect();
            swapped.swap(at - 1, at);
            swapped
        });
        sort_places(&mut order, &|a, b| trace::compare(&trace[list.item(a)], &trace[list.item(b)]));
        for order in [order].into_iter().chain(swaps) {
            if shrinker.offer(&reordered(&trace, &list, &order), Fit::Exact)? {
                return Ok(());
            }
        }
    }
    swap_values(shrinker)
}

fn reordered(trace: &[Choice], list: &List, order: &[usize]) -> Trace {
    let items = order.iter().flat_map(|&index| &trace[list.item(index)]);
    let span = list.span();
    trace[..span.start].iter().chain(items).chain(&trace[span.end..]).copied().collect()
}

fn swap_values(shrinker: &mut Shrinker<'_>) -> Step {
    let (places, len) = (shrinker.plain_values()?, shrinker.trace().len());
    for (index, &first) in places.iter().enumerate() {
        for &second in places[index + 1..].iter().take(NEAREST_SWAPPED) {
            let trace = shrinker.trace();
            if trace.len() == len && trace[first].allows(trace[second].value) {
                let swapped = [(first, trace[second].value), (second, trace[first].value)];
                shrinker.offer_values(&trace, swapped)?;
            }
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
    fn items_are_sorted_whole() {
        let draw = |draw: &mut Draw<'_>| vec((0..=9, 0..=9), 0..=9).draw(draw);
        let fails =
            |pairs: &Vec<_>| [(7, 1), (2, 9), (2, 5)].iter().all(|pair| pairs.contains(pair));
        assert_eq!(after(sort, draw, &[3, 7, 1, 2, 9, 2, 5], fails), [(2, 5), (2, 9), (7, 1)]);
    }

    #[test]
    fn fields_change_places() {
        let draw = |draw: &mut Draw<'_>| (0..=9, 0..=9).draw(draw);
        assert_eq!(after(sort, draw, &[7, 3], |(a, b)| a * b == 21), (3, 7));
    }
}
