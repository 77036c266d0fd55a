//! The portable level, for CPUs with no vectors: the bit planes of [`simd`](super::simd), with a whole column in
//! one ordinary word. Only the columns that have just fallen are looked at again.

use crate::problems::grid::{Board, MARGIN};

const PLANES: usize = 5;
type Column = [u64; PLANES];

/// `None` if the board is too large for a word to hold a column, or a set of columns.
pub(super) fn solve(board: &Board) -> Option<usize> {
    let width = board.width();
    if board.longer_side() > u64::BITS as usize {
        return None;
    }
    let mut columns = pack(board);
    // A bit for each column that may have a square with the next.
    let (pairs, mut vanished) = ((1_u64 << (width - 1)) - 1, 0);
    let (mut dirty, mut gone) = (pairs, [0_u64; u64::BITS as usize]);
    while dirty != 0 {
        let mut falling = 0;
        for left in bits(dirty) {
            let corners = corners(&columns[left], &columns[left + 1]);
            gone[left] |= corners | corners << 1;
            gone[left + 1] |= corners | corners << 1;
            falling |= u64::from(corners != 0) * (0b11 << left);
        }
        for column in bits(falling) {
            vanished += squeeze(&mut columns[column], std::mem::take(&mut gone[column]));
        }
        dirty = (falling | falling >> 1) & pairs;
    }
    Some(vanished)
}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// Eight rows of eight columns at a time, with a byte for each column.
fn pack(board: &Board) -> [Column; u64::BITS as usize] {
    const LOW_BITS: u64 = 0x0101_0101_0101_0101;
    let (height, width, mut columns) =
        (board.height(), board.width(), [[0; PLANES]; u64::BITS as usize]);
    let cells = &board.view().padded()[MARGIN..];
    for (left, group) in (0..width).step_by(8).zip(columns.chunks_exact_mut(8)) {
        for bottom in (0..height).step_by(8) {
            let mut planes = [0_u64; PLANES];
            for level in bottom..height.min(bottom + 8) {
                let letters = cells[(height - 1 - level) * width + left..]
                    .first_chunk()
                    .map_or(0, |&letters| u64::from_le_bytes(letters));
                (0..PLANES).for_each(|plane| {
                    planes[plane] |= (letters >> plane & LOW_BITS) << (level - bottom)
                });
            }
            for (at, column) in group.iter_mut().enumerate() {
                (0..PLANES).for_each(|plane| {
                    column[plane] |= (planes[plane] >> (8 * at) & 0xff) << bottom
                });
            }
        }
    }
    columns
}

/// The lower left cell of each square.
fn corners(left: &Column, right: &Column) -> u64 {
    let (mut occupied, mut unlike_right, mut unlike_above) = (0, 0, 0);
    for (&left, &right) in left.iter().zip(right) {
        occupied |= left;
        unlike_right |= left ^ right;
        unlike_above |= left ^ left >> 1;
    }
    let pairs = occupied & !unlike_right;
    pairs & pairs >> 1 & !unlike_above
}

/// Removes the cells that are `gone`, a run at a time, and counts them.
fn squeeze(column: &mut Column, mut gone: u64) -> usize {
    let mut count = 0;
    while gone != 0 {
        let level = gone.trailing_zeros();
        let (stays, run) = ((1 << level) - 1, (gone >> level).trailing_ones());
        column
            .iter_mut()
            .for_each(|plane| *plane = *plane & stays | plane.unbounded_shr(run) & !stays);
        gone = gone.unbounded_shr(run) & !stays;
        count += run as usize;
    }
    count
}
