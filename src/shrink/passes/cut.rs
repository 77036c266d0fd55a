//! Lowers each count by deleting the same stretch from everything that it counts.

use std::ops::Range;

use crate::shrink::cutting::Cutter;
use crate::shrink::shrinker::{OutOfTime, Shrinker, Step};
use crate::shrink::stretches::{delete_large_stretches, shorten};

type Delete<'a> = dyn FnMut(Range<usize>) -> Result<bool, OutOfTime> + 'a;

pub(super) fn cut(shrinker: &mut Shrinker<'_>) -> Step {
    // Fine cuts along one axis would be slow while another is still long.
    if shrinker.is_large() {
        cut_each_axis(shrinker, |len, delete| delete_large_stretches(len, delete).map(drop))?;
    }
    cut_each_axis(shrinker, |len, delete| shorten(len, delete))
}

fn cut_each_axis(
    shrinker: &mut Shrinker<'_>,
    stretches: fn(usize, &mut Delete<'_>) -> Step,
) -> Step {
    shrinker.for_each_count(|shrinker, count, mut axes| {
        for reading in 0..axes.len() {
            stretches(axes.get(reading).map_or(0, |axis| axis.len), &mut |gone| {
                let Some(axis) = axes.get(reading).filter(|axis| gone.end <= axis.len) else {
                    return Ok(false);
                };
                let (trace, gone) = (shrinker.trace(), Vec::from_iter(gone));
                let cutter = Cutter::new(shrinker, &trace, axis)?;
                for &way in cutter.ways() {
                    if cutter.offer(shrinker, &gone, way)? {
                        axes = shrinker.axes(count)?;
                        return Ok(true);
                    }
                }
                Ok(false)
            })?;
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
    fn parallel_loops_lose_the_same_items_and_positions_follow() {
        let draw = |draw: &mut Draw<'_>| {
            let n = 1 + draw.below(9);
            let keys: Vec<_> = (0..n).map(|_| draw.integer(0..=99)).collect();
            let names: Vec<_> = (0..n).map(|_| draw.pick(&['a', 'b', 'c'])).collect();
            Some((keys, names, draw.below(n)))
        };
        let values = [3, 10, 11, 12, 13, 0, 1, 2, 0, 2];
        let shrunk =
            after(cut, draw, &values, |(keys, names, at)| (keys[*at], names[*at]) == (12, 'c'));
        assert_eq!(shrunk, (vec![12], vec!['c'], 0));
    }

    #[test]
    fn a_matrix_of_bare_cells_loses_rows_and_columns() {
        fn cells(draw: &mut Draw<'_>, height: usize, width: usize) -> Option<Vec<Vec<usize>>> {
            Some((0..height).map(|_| (0..width).map(|_| draw.below(10)).collect()).collect())
        }
        let has_five = |rows: &Vec<Vec<usize>>| rows.concat().contains(&5);
        let any = |draw: &mut Draw<'_>| {
            let (height, width) = (draw.length(1..=9), draw.length(1..=9));
            cells(draw, height, width)
        };
        assert_eq!(after(cut, any, &[2, 3, 1, 2, 3, 4, 5, 6], has_five), [[5]]);
        let square = |draw: &mut Draw<'_>| {
            let side = draw.length(1..=9);
            cells(draw, side, side)
        };
        assert_eq!(after(cut, square, &[3, 1, 2, 3, 4, 5, 6, 7, 8, 9], has_five), [[5]]);
    }

    #[test]
    fn a_path_is_contracted_and_its_edge_count_follows() {
        let draw = |draw: &mut Draw<'_>| {
            let n = draw.length(2..=9);
            Some((n, vec((0..=n - 1, 0..=n - 1), 0..=9).draw(draw)?))
        };
        let joins_first_to_last = |(n, edges): &(usize, Vec<(usize, usize)>)| {
            let step = |at, &(from, to): &(usize, usize)| (at == from && from != to).then_some(to);
            edges.len() > 1 && edges.iter().try_fold(0, step) == Some(n - 1)
        };
        let shrunk = after(cut, draw, &[5, 4, 0, 3, 3, 1, 1, 2, 2, 4], joins_first_to_last);
        assert_eq!(shrunk, (3, vec![(0, 1), (1, 2)]));
    }
}
