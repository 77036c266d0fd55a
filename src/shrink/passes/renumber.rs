//! Deletes one item, and takes small numbers for positions although their range does not say so.

use crate::choice::Kind;
use crate::shrink::cutting::{Cutter, Positions};
use crate::shrink::shrinker::{Shrinker, Step};

pub(super) fn renumber(shrinker: &mut Shrinker<'_>) -> Step {
    shrinker.for_each_count(|shrinker, count, axes| {
        let Some(mut axis) = axes.into_iter().next().filter(|_| !shrinker.is_large()) else {
            return Ok(());
        };
        let trace = shrinker.trace();
        let mut places = shrinker.plain_values()?;
        places.retain(|&at| at > count && trace[at].kind == Kind::Number);
        let could_be_position = |at: usize| (0..=axis.len as i128).contains(&trace[at].value);
        let all_could = |&at: &usize| {
            places
                .iter()
                .all(|&other| trace[other].site != trace[at].site || could_be_position(other))
        };
        axis.positions = places.iter().copied().filter(all_could).collect();
        let cutter = Cutter::new(shrinker, &trace, &axis)?;
        for position in
            (0..axis.len).filter(|_| !axis.positions.is_empty() && !axis.lists.is_empty())
        {
            for way in [Positions::Shift, cutter.ways()[0]] {
                if cutter.offer(shrinker, &[position], way)? {
                    return Ok(());
                }
            }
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

    #[test]
    fn values_that_point_at_each_other_still_do() {
        let draw = |draw: &mut Draw<'_>| vec(0..=10_usize, 0..=9).draw(draw);
        let has_pair = |list: &Vec<usize>| {
            (0..list.len()).any(|at| list[at] != at && list.get(list[at]) == Some(&at))
        };
        assert_eq!(after(renumber, draw, &[3, 0, 2, 1], has_pair), [1, 0]);
    }
}
