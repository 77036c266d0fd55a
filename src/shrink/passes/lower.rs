//! Moves one value, or all the copies of one value, toward zero.

use super::round::round;
use crate::choice::Kind;
use crate::shrink::descent::least;
use crate::shrink::shrinker::{Shrinker, Step};
use crate::shrink::structure::grouped;
use crate::tuning::shrink::{LARGE, OUTERMOST};

pub(super) fn lower_each(shrinker: &mut Shrinker<'_>) -> Step {
    let trace = shrinker.trace();
    let mut places: Vec<usize> = (0..trace.len()).filter(|&at| !trace[at].is_simplest()).collect();
    if places.len() > LARGE {
        places.retain(|&at| trace[at].depth == 0);
        places.truncate(OUTERMOST);
    }
    places.into_iter().try_for_each(|at| lower(shrinker, &[at]))
}

pub(super) fn lower_equal(shrinker: &mut Shrinker<'_>) -> Step {
    let trace = shrinker.trace();
    let mut places = shrinker.plain_values()?;
    places.retain(|&at| !trace[at].is_simplest());
    // Copies wherever they are, and then those within one range, such as a string's letters.
    let mut groups = grouped(&places, &|at| (trace[at].value, trace[at].high));
    groups.extend(grouped(&places, &|at| (trace[at].value, trace[at].kind as i128)));
    for group in groups.iter().filter(|group| group.len() > 1 && groups.len() <= LARGE).rev() {
        let now = shrinker.trace();
        if group.iter().all(|&at| now.get(at).map(|choice| choice.value) == Some(trace[at].value)) {
            lower(shrinker, group)?;
        }
    }
    Ok(())
}

/// Gives all of `places`, which hold one value, a simpler one.
fn lower(shrinker: &mut Shrinker<'_>, places: &[usize]) -> Step {
    let trace = shrinker.trace();
    let Some(&choice) = trace.get(places[0]).filter(|choice| !choice.is_simplest()) else {
        return Ok(());
    };
    let mut best = choice.value;
    let mut set = |value: i128| {
        let is_kept = choice.allows(value)
            && shrinker.offer_values(&trace, places.iter().map(|&at| (at, value)))?;
        best = if is_kept { value } else { best };
        Ok((is_kept, best))
    };
    if choice.kind == Kind::Float {
        return round(&choice, |value| Ok(set(value)?.0));
    }
    let origin = choice.origin();
    if set(origin)?.0 {
        return Ok(());
    }
    let is_negative = choice.value < origin && !set(choice.value.saturating_neg())?.0;
    let at_distance = |distance| match is_negative {
        true => origin.saturating_sub_unsigned(distance),
        false => origin.saturating_add_unsigned(distance),
    };
    least(choice.value.abs_diff(origin), |distance| Ok(set(at_distance(distance))?.0))?;
    // The next simpler value has the other sign.
    let (_, best) = set(origin)?;
    set(if best > 0 { 1 - best } else { best.saturating_neg() }).map(drop)
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::Draw;

    fn pair(draw: &mut Draw<'_>) -> Option<[i128; 2]> {
        Some([draw.integer(i128::MIN..=i128::MAX), draw.integer(-1_000_000..=1_000_000)])
    }

    #[test]
    fn each_value_ends_on_its_boundary() {
        let lowered = |values: [i128; 2], fails: fn(&[i128; 2]) -> bool| {
            after(lower_each, pair, &values, fails)
        };
        assert_eq!(
            lowered([i128::MIN, 987_654], |[a, b]| *a < -5 && b * b >= 1 << 31),
            [-6, 46_341]
        );
        assert_eq!(lowered([-77, 77], |[a, b]| *a != 0 && a != b && *b != 0), [1, -1]);
    }

    #[test]
    fn equal_values_fall_together() {
        assert_eq!(
            after(lower_equal, pair, &[987_654, 987_654], |[a, b]| a == b && *a >= 10),
            [10, 10]
        );
    }
}
