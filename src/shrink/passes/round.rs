//! Simpler floats: positive, whole and small, or else with few digits.

use crate::choice::{Choice, choice_to_float, float_to_choice};
use crate::shrink::descent::least;
use crate::shrink::shrinker::{OutOfTime, Step};

/// Every whole number up to here is a float.
const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
const MOST_DIGITS: usize = 17;

/// `set` tries a new value for `choice`, and says whether it was kept.
pub(super) fn round(choice: &Choice, mut set: impl FnMut(i128) -> Result<bool, OutOfTime>) -> Step {
    let float = choice_to_float(choice.value);
    if set(choice.origin())? {
        return Ok(());
    }
    let sign = if float < 0.0 && !set(float_to_choice(-float))? { -1.0 } else { 1.0 };
    let mut magnitude = float.abs();
    let mut set = |magnitude: &mut f64, simpler: f64| {
        let is_kept = simpler != *magnitude && set(float_to_choice(sign * simpler))?;
        *magnitude = if is_kept { simpler } else { *magnitude };
        Ok(is_kept)
    };
    for whole in [magnitude.min(EXACT).floor(), magnitude.ceil()] {
        set(&mut magnitude, whole)?;
    }
    if magnitude.fract() == 0.0 && magnitude <= EXACT {
        return least(magnitude as u128, |whole| set(&mut magnitude, whole as f64));
    }
    if !magnitude.is_finite() {
        return set(&mut magnitude, f64::MAX).map(drop);
    }
    // A number that cannot be small and whole may still be near one, or have a short fraction.
    let exponent = magnitude.log10().floor();
    let start = magnitude;
    least(exponent.abs() as u128, |nearer| {
        set(&mut magnitude, start / 10_f64.powf(exponent - (nearer as f64).copysign(exponent)))
    })?;
    let text = format!("{magnitude:.MOST_DIGITS$e}");
    let Some((digits, exponent)) = text.split_once('e') else { return Ok(()) };
    for kept in 0..MOST_DIGITS {
        let truncated = format!("{}e{exponent}", &digits[.."0.".len() + kept]);
        for shorter in [truncated, format!("{magnitude:.kept$e}")] {
            let shorter = shorter.parse().unwrap_or(magnitude);
            if shorter == magnitude || set(&mut magnitude, shorter)? {
                return Ok(());
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::super::lower::lower_each;
    use super::*;
    use crate::{Draw, Generator};

    #[test]
    fn floats_become_whole_or_short() {
        let rounded = |float, fails: fn(&f64) -> bool| {
            let draw = |draw: &mut Draw<'_>| (f64::MIN..=f64::MAX).draw(draw);
            after(lower_each, draw, &[float_to_choice(float)], fails)
        };
        assert_eq!(rounded(-8.7654e200, |x| x.abs() > 1234.5), 1235.0);
        assert_eq!(rounded(0.317_284, |x| (0.31..0.33).contains(x)), 0.31);
        assert_eq!(rounded(3.7654e200, |&x| x > 1e100), 3e100);
    }
}
