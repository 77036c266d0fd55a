//! Gives many values their simplest at once: all those of one site, and then stretches of them.

use crate::shrink::shrinker::{Shrinker, Step};
use crate::shrink::stretches::delete_coarsely;
use crate::shrink::structure::by_site;
use crate::tuning::shrink::LEAST_STRETCH;

pub(super) fn reset(shrinker: &mut Shrinker<'_>) -> Step {
    let trace = shrinker.trace();
    let mut places = shrinker.plain_values()?;
    places.retain(|&at| !trace[at].is_simplest());
    let mut reset = |places: &[usize]| {
        let now = shrinker.trace();
        let is_same_shape = now.len() == trace.len();
        // Zero is moved into each range as it is then, which earlier resets may have widened.
        Ok(is_same_shape
            && places.len() >= LEAST_STRETCH
            && shrinker.offer_values(&now, places.iter().map(|&at| (at, 0)))?)
    };
    let mut is_left = vec![true; trace.len()];
    for own in by_site(&trace, &places) {
        if reset(&own)? {
            own.iter().for_each(|&at| is_left[at] = false);
        }
    }
    places.retain(|&at| is_left[at]);
    delete_coarsely(places.len(), |stretch| {
        let is_reset = reset(&places[stretch.clone()])?;
        if is_reset {
            places.drain(stretch);
        }
        Ok(is_reset)
    })
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::vec;
    use crate::{Draw, Generator};

    #[test]
    fn a_long_vector_keeps_few_values_beside_the_one_that_matters() {
        let draw = |draw: &mut Draw<'_>| vec(5..=999, 900..=900).draw(draw);
        let values: Vec<i128> = [900].into_iter().chain(50..950).collect();
        let shrunk = after(reset, draw, &values, |list| list[700] == 750);
        assert!(
            shrunk.iter().filter(|&&value| value != 5).count() <= 2 * LEAST_STRETCH,
            "{shrunk:?}"
        );
    }
}
