//! Deletes passes through a loop that has no count, such as `while draw.one_in(..)`.

use std::collections::HashSet;

use crate::choice::{Choice, Site};
use crate::shrink::shrinker::{Fit, Shrinker, Step};
use crate::shrink::stretches::delete_coarsely;

pub(super) fn delete_repeats(shrinker: &mut Shrinker<'_>) -> Step {
    let outermost = |choice: &&Choice| choice.depth == 0;
    let trace = shrinker.trace();
    let mut done = HashSet::new();
    for site in trace[1..]
        .iter()
        .filter(outermost)
        .map(|choice| choice.site)
        .filter(|&site| done.insert(site))
    {
        let mut starts = places(&shrinker.trace(), site);
        delete_coarsely(starts.len().saturating_sub(1), |gone| {
            let Some(&end) = starts.get(gone.end) else { return Ok(false) };
            let trace = shrinker.trace();
            let is_gone = shrinker
                .offer(&[&trace[..starts[gone.start]], &trace[end..]].concat(), Fit::Shorter)?;
            if is_gone {
                starts = places(&shrinker.trace(), site);
            }
            Ok(is_gone)
        })?;
    }
    Ok(())
}

fn places(trace: &[Choice], site: Site) -> Vec<usize> {
    (1..trace.len()).filter(|&at| (trace[at].site, trace[at].depth) == (site, 0)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::Draw;

    #[test]
    fn a_loop_that_ends_by_chance_loses_its_other_passes() {
        let draw = |draw: &mut Draw<'_>| {
            let mut digits = Vec::new();
            while !draw.one_in(9) {
                digits.push(draw.below(10));
            }
            Some((digits, draw.below(10)))
        };
        let values = [0, 4, 0, 7, 0, 2, 1, 5];
        assert_eq!(
            after(delete_repeats, draw, &values, |input| input.0.contains(&7)),
            (vec![7], 5)
        );
    }
}
