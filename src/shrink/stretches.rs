//! Which stretches of a sequence to try deleting, and in what order.

use std::ops::Range;

use super::shrinker::{OutOfTime, Step};
use crate::tuning::shrink::{BOLDEST_CUT, FINEST_PART, LARGE, LEAST_IN_BLOCKS};

/// Tries to delete stretches of a sequence of `len` items, long ones first. `delete` says whether
/// the stretch is gone.
pub fn delete_stretches(
    mut len: usize,
    delete: &mut dyn FnMut(Range<usize>) -> Result<bool, OutOfTime>,
) -> Step {
    let mut stretch = len;
    while stretch > 0 {
        // Pairs are tried at every offset: they keep parity and symmetry where singles cannot.
        let step = if stretch <= 2 { 1 } else { stretch };
        let mut end = len;
        while end > 0 {
            let start = end.saturating_sub(stretch);
            if delete(start..end)? {
                len -= end - start;
                end = start;
            } else {
                end = end.saturating_sub(step);
            }
        }
        stretch = if stretch == 1 { 0 } else { stretch.div_ceil(2) }.min(len);
    }
    Ok(())
}

/// Like [`delete_stretches`], but in a number of runs that hardly grows with a [`LARGE`] `len`.
pub(super) fn delete_coarsely(
    len: usize,
    mut delete: impl FnMut(Range<usize>) -> Result<bool, OutOfTime>,
) -> Step {
    match delete_large_stretches(len, &mut delete)? {
        left @ ..=LARGE => delete_stretches(left, &mut delete),
        _ => Ok(()),
    }
}

/// Like [`delete_coarsely`], and then whole blocks. A bug in the tail of a loop needs the length's remainder,
/// which nothing else keeps.
pub(super) fn shorten(
    mut len: usize,
    mut delete: impl FnMut(Range<usize>) -> Result<bool, OutOfTime>,
) -> Step {
    delete_coarsely(len, |gone| Ok(delete(gone.clone())?.then(|| len -= gone.len()).is_some()))?;
    for block in (2..=len.max(1).ilog2()).rev().map(|power| 1 << power).chain([3]) {
        while len > block.max(LEAST_IN_BLOCKS) {
            let mut outcomes = [0, len - block, (len - block) / 2]
                .into_iter()
                .map(|start| delete(start..start + block));
            match outcomes.find(|outcome| !matches!(outcome, Ok(false))).transpose()? {
                Some(_) => len -= block,
                None => break,
            }
        }
    }
    Ok(())
}

/// Deletes until the sequence is no longer [`LARGE`], or no large stretch can go, and gives its
/// length. The ends go first, since that finds a threshold of size in few runs.
pub(super) fn delete_large_stretches(
    mut len: usize,
    mut delete: impl FnMut(Range<usize>) -> Result<bool, OutOfTime>,
) -> Result<usize, OutOfTime> {
    // Most bugs that show on a large input show on a small part of it.
    while len > LARGE && delete(len / BOLDEST_CUT..len)? {
        len /= BOLDEST_CUT;
    }
    for cuts_inside in [false, true] {
        let mut step = len / 2;
        while len > LARGE && step >= if cuts_inside { len / FINEST_PART } else { 1 } {
            let starts = match cuts_inside {
                false => vec![len - step, 0],
                true => (1..len / step).map(|part| part * step).collect(),
            };
            let mut outcomes = starts.into_iter().map(|start| delete(start..start + step));
            match outcomes.find(|outcome| !matches!(outcome, Ok(false))).transpose()? {
                Some(_) => len -= step,
                None => step /= 2,
            }
            step = step.min(len / 2);
        }
    }
    Ok(len)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn deleting_keeps_only_what_is_needed_in_few_runs() {
        let (mut items, mut runs): (Vec<u32>, _) = ((0..100_000).collect(), 0);
        delete_coarsely(items.len(), |stretch| {
            runs += 1;
            let needless = !items[stretch.clone()].iter().any(|n| [13, 71_000].contains(n));
            if needless {
                items.drain(stretch);
            }
            Ok(needless)
        })
        .unwrap();
        assert_eq!((items, runs < 200), (vec![13, 71_000], true), "{runs} runs");
    }
}
