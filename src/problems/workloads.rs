//! Square boards to benchmark on.

use crate::Draw;
use crate::problems::grid::{Board, Case};
use crate::values::grids;

pub(super) fn uniform(draw: &mut Draw<'_>, letters: &[u8]) -> Case {
    let side = draw.size();
    Case::new(grids::noise(&mut draw.recipe(), (side, side), letters).into())
}

/// One letter, but for about one cell in each line.
pub(super) fn nearly_flat(draw: &mut Draw<'_>, letters: &[u8]) -> Case {
    let side = draw.size();
    Case::new(grids::nearly_flat(&mut draw.recipe(), (side, side), letters, side).into())
}

/// Every row is three long runs.
pub(super) fn long_runs(draw: &mut Draw<'_>, letters: &[u8]) -> Case {
    let side = draw.size();
    let ends: Vec<[usize; 2]> =
        (0..side).map(|_| [1 + draw.below(side / 4), side - 1 - draw.below(side / 4)]).collect();
    Case::new(Board::from_fn(side, side, |row, column| {
        letters[(row + ends[row].partition_point(|&end| end <= column)) % letters.len()]
    }))
}
