//! Lowers a number by multiples of a stride, for failures that need a remainder or a round number.

use crate::choice::Kind;
use crate::shrink::descent::inward;
use crate::shrink::shrinker::{Shrinker, Step};
use crate::tuning::shrink::MOST_STRIDING_NUMBERS;

const STRIDES: [i128; 14] = [2, 3, 4, 5, 6, 7, 8, 9, 10, 16, 64, 100, 256, 1000];

pub(super) fn stride(shrinker: &mut Shrinker<'_>) -> Step {
    let trace = shrinker.trace();
    let mut places = shrinker.plain_values()?;
    places.retain(|&at| trace[at].kind != Kind::Float && !trace[at].is_simplest());
    for &at in places.iter().filter(|_| places.len() <= MOST_STRIDING_NUMBERS) {
        for stride in STRIDES {
            shrinker.descend_if_possible(&[(at, stride * inward(&trace[at]))])?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::Draw;

    #[test]
    fn a_remainder_is_kept_down_to_the_boundary() {
        let draw = |draw: &mut Draw<'_>| Some(draw.integer(0..=1 << 40));
        assert_eq!(after(stride, draw, &[7_000_000_003], |n| n % 7 == 3 && *n > 1000), 1004);
    }
}
