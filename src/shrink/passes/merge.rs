//! Deletes one item and makes up for it in the others, so that a sum needs ever fewer terms.

use crate::choice::{Choice, Kind};
use crate::shrink::axis::Axis;
use crate::shrink::cutting::{Cutter, Draft};
use crate::shrink::shrinker::{Fit, OutOfTime, Shrinker, Step};
use crate::shrink::structure::by_site;

/// Adds an item's numbers to those of the item before it.
pub(super) fn merge(shrinker: &mut Shrinker<'_>) -> Step {
    for_each_small_axis(shrinker, |shrinker, axis, without| {
        for position in 1..axis.len {
            for wraps in [false, true] {
                let mut draft = without(position);
                for list in axis.lists.iter().filter(|list| list.len() == axis.len) {
                    for (kept, gone) in list.item(position - 1).zip(list.item(position)) {
                        if !axis.positions.contains(&kept) {
                            draft.choices[kept].value =
                                sum(&draft.choices[kept], &draft.choices[gone], wraps);
                        }
                    }
                }
                if shrinker.offer(&draft.finish(), Fit::Shorter)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    })
}

fn sum(kept: &Choice, gone: &Choice, wraps: bool) -> i128 {
    let sum = kept.value.saturating_add(gone.value);
    let count = kept.high.checked_sub(kept.low).and_then(|span| span.checked_add(1));
    match count {
        _ if kept.kind != Kind::Number || kept.site != gone.site => kept.value,
        Some(count) if wraps => kept.low + sum.saturating_sub(kept.low).rem_euclid(count),
        _ => sum,
    }
}

/// Deletes the first or the last item, and pushes all the numbers of one site to an extreme.
pub(super) fn cut_and_saturate(shrinker: &mut Shrinker<'_>) -> Step {
    for_each_small_axis(shrinker, |shrinker, axis, without| {
        let (trace, mut places) = (shrinker.trace(), shrinker.plain_values()?);
        places.retain(|&at| at > axis.count && !axis.positions.contains(&at));
        for own in by_site(&trace, &places) {
            for position in [axis.len - 1, 0] {
                for extreme in [i128::MAX, i128::MIN] {
                    let mut draft = without(position);
                    own.iter().for_each(|&at| draft.choices[at].value = extreme);
                    if shrinker.offer(&draft.finish(), Fit::Shorter)? {
                        return Ok(true);
                    }
                }
            }
        }
        Ok(false)
    })
}

/// Calls `work`, with a way to draft the axis without one position, for as long as it gains.
fn for_each_small_axis(
    shrinker: &mut Shrinker<'_>,
    work: impl Fn(&mut Shrinker<'_>, &Axis, &dyn Fn(usize) -> Draft) -> Result<bool, OutOfTime>,
) -> Step {
    shrinker.for_each_count(|shrinker, count, mut axes| {
        while let Some(axis) = axes
            .first()
            .filter(|axis| !shrinker.is_large() && !axis.lists.is_empty() && axis.len > 1)
        {
            let trace = shrinker.trace();
            let cutter = Cutter::new(shrinker, &trace, axis)?;
            let way = cutter.ways()[0];
            if !work(shrinker, axis, &|position| cutter.draft(&[position], way).0)? {
                break;
            }
            axes = shrinker.axes(count)?;
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::vec;
    use crate::{Draw, Generator};

    fn bytes(draw: &mut Draw<'_>) -> Option<Vec<u8>> {
        vec(0..=255, 0..=9).draw(draw)
    }

    #[test]
    fn an_exact_sum_needs_one_term_even_if_it_wraps() {
        let sums_to_44 =
            |list: &Vec<u8>| list.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(byte)) == 44;
        assert_eq!(after(merge, bytes, &[4, 100, 100, 50, 50], sums_to_44), [44]);
    }

    #[test]
    fn a_product_overflows_with_the_fewest_factors() {
        let overflows =
            |list: &Vec<u8>| list.iter().map(|&byte| u64::from(byte)).product::<u64>() > 60_000;
        assert_eq!(after(cut_and_saturate, bytes, &[5, 10, 10, 10, 10, 10], overflows), [255, 255]);
    }
}
