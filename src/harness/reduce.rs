//! Shrinking moves that many input types share.

use std::ops::Range;

use super::{Fails, OutOfTime};

/// Moves `input` to `candidate` if that still fails.
pub(crate) fn adopt<I>(
    input: &mut I,
    candidate: I,
    fails: &mut Fails<'_, I>,
) -> Result<bool, OutOfTime> {
    let still_fails = fails(&candidate)?;
    if still_fails {
        *input = candidate;
    }
    Ok(still_fails)
}

/// Tries to delete stretches of a sequence of `len` items, long ones first. `delete` says whether
/// the stretch is gone.
pub(crate) fn delete_stretches(
    mut len: usize,
    mut delete: impl FnMut(Range<usize>) -> Result<bool, OutOfTime>,
) -> Result<(), OutOfTime> {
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

/// Moves `value` toward `origin`, preferring round numbers. `set` says whether a value was kept.
pub(crate) fn simplify_number(
    value: i128,
    origin: i128,
    mut set: impl FnMut(i128) -> Result<bool, OutOfTime>,
) -> Result<(), OutOfTime> {
    if value == origin || set(origin)? {
        return Ok(());
    }
    let sign = if value < origin && !set(value.saturating_neg())? { -1 } else { 1 };
    let mut set_magnitude = |magnitude: u128| match i128::try_from(magnitude) {
        Ok(magnitude) => set(sign * magnitude),
        Err(_) => Ok(false),
    };
    let magnitude = value.unsigned_abs();
    let mut rungs: Vec<u128> = round_numbers()
        .skip_while(|&rung| rung <= origin.unsigned_abs())
        .take_while(|&rung| rung < magnitude)
        .collect();

    // The very smallest are tried in turn, since a bug may need just a parity or a remainder.
    for rung in rungs.drain(..rungs.len().min(3)) {
        if set_magnitude(rung)? {
            return Ok(());
        }
    }
    let mut lowered = false;
    let mut rungs = rungs.as_slice();
    while !rungs.is_empty() {
        let middle = rungs.len() / 2;
        if set_magnitude(rungs[middle])? {
            lowered = true;
            rungs = &rungs[..middle];
        } else {
            rungs = &rungs[middle + 1..];
        }
    }
    if lowered || magnitude < 100 {
        return Ok(());
    }
    // No round number below will do, so settle for fewer significant digits.
    for unit in (1..=magnitude.ilog10()).rev().map(|zeros| 10_u128.pow(zeros)) {
        let below = magnitude / unit * unit;
        if below == magnitude || set_magnitude(below)? || set_magnitude(below + unit)? {
            break;
        }
    }
    Ok(())
}

/// 1 to 99, then the numbers with one significant digit.
fn round_numbers() -> impl Iterator<Item = u128> {
    (1..100).chain((2..38).flat_map(|zeros| (1..10).map(move |digit| digit * 10_u128.pow(zeros))))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn simplified(mut value: i128, origin: i128, fails: fn(i128) -> bool) -> i128 {
        simplify_number(value, origin, |candidate| {
            if fails(candidate) {
                value = candidate;
            }
            Ok(fails(candidate))
        })
        .unwrap();
        value
    }

    #[test]
    fn numbers_move_to_small_round_ones() {
        assert_eq!(simplified(987_654, 0, |n| n > 41), 42);
        assert_eq!(simplified(987_654, 0, |n| n > 123_456), 200_000);
        assert_eq!(simplified(987_654, 0, |n| n > 950_000), 1_000_000);
        assert_eq!(simplified(-77, 0, |n| n < 0), -1);
        assert_eq!(simplified(-77, 0, |n| n != 0), 1);
        assert_eq!(simplified(77, 5, |n| n > 5), 6);
        assert_eq!(simplified(i128::MIN, 0, |n| n < -5), -6);
    }

    #[test]
    fn deleting_keeps_only_what_is_needed() {
        let mut items: Vec<u32> = (0..100).collect();
        delete_stretches(items.len(), |stretch| {
            let needless = !items[stretch.clone()].iter().any(|n| [13, 71].contains(n));
            if needless {
                items.drain(stretch);
            }
            Ok(needless)
        })
        .unwrap();
        assert_eq!(items, [13, 71]);
    }
}
