//! A run that a swap makes is a window of one colour with one hole, and next to the hole a candy
//! of that colour: beside the window, or just beyond its end. So no swap needs to be tried.
//!
//! Walk down the board with one column in each lane. Comparing a row with the rows before it and
//! with itself shifted sideways gives masks, and the masks grow two windows for every column at
//! once: the plain run that ends here, and the longest window that ends here with its hole filled.
//! Each lane follows its own colour, so 26 letters cost no more than four, and there is no branch
//! for a long run to spoil. Rows are the columns of the transposed board. O(cells).

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u16x32};

use crate::grid::{Board, Case};
use crate::problems::lanes::{both_directions, first_lanes, load, transposed};

const LANES: usize = 64;
/// Rows that a strip of columns advances before the next strip has its turn: few enough that the
/// cache still holds them.
const BAND: usize = 32;

pub(super) fn solve(level: Level, case: &Case) -> usize {
    let board = case.board();
    if board.longer_side() > usize::from(u16::MAX) {
        return super::affected_lines::solve(board);
    }
    let [rows, columns] = both_directions(board, |vertical| match vertical {
        true => dispatch!(level, simd => best_in_columns(simd, board)),
        false => dispatch!(level, simd => best_in_columns(simd, &transposed(simd, board))),
    });
    rows.max(columns)
}

/// Lengths of windows, for 32 columns.
#[derive(Clone, Copy)]
struct Windows<S: Simd> {
    /// The plain run that ends in the last row, and in the row before.
    run: u16x32<S>,
    earlier_run: u16x32<S>,
    /// The longest window that ends on its own colour in the last row, a hole allowed.
    patched: u16x32<S>,
    best: u16x32<S>,
}

#[inline(always)]
fn best_in_columns<S: Simd>(simd: S, board: &Board) -> usize {
    let (height, width) = (board.height(), board.width());
    let zero = u16x32::splat(simd, 0);
    let start = Windows { run: zero, earlier_run: zero, patched: zero, best: zero };
    let mut strips = vec![[start; 2]; width.div_ceil(LANES)];
    for top in (0..height).step_by(BAND) {
        for (strip, windows) in strips.iter_mut().enumerate() {
            *windows = advance(simd, board, strip * LANES, top..height.min(top + BAND), *windows);
        }
    }
    let mut best = zero;
    for (half, windows) in strips.as_flattened().iter().enumerate() {
        let on_board = first_lanes(width.saturating_sub(half * LANES / 2));
        best = best
            .max(fearless_simd::mask16x32::from_bitmask(simd, on_board).select(windows.best, zero));
    }
    best.reduce_max().into()
}

/// Grows the windows of the 64 columns from `left` through `rows`.
#[inline(always)]
fn advance<S: Simd>(
    simd: S,
    board: &Board,
    left: usize,
    rows: std::ops::Range<usize>,
    mut windows: [Windows<S>; 2],
) -> [Windows<S>; 2] {
    let width = board.width();
    // Shifted loads wrap into the next row at the board's sides; these blank those lanes.
    let (all, none) = (u8x64::splat(simd, u8::MAX), u8x64::splat(simd, 0));
    let has_left =
        fearless_simd::mask8x64::from_bitmask(simd, !u64::from(left == 0)).select(all, none);
    let has_right = fearless_simd::mask8x64::from_bitmask(simd, first_lanes(width - left - 1))
        .select(all, none);

    let mut at = rows.start * width + left;
    let above = at.wrapping_sub(width);
    let mut here: u8x64<S> = load(simd, board, at);
    let mut last: u8x64<S> = load(simd, board, above);
    let mut before_last: u8x64<S> = load(simd, board, above.wrapping_sub(width));
    let mut last_left = has_left & load::<S, u8x64<S>>(simd, board, above.wrapping_sub(1));
    let mut last_right = has_right & load::<S, u8x64<S>>(simd, board, above.wrapping_add(1));
    for _ in rows {
        let next: u8x64<S> = load(simd, board, at + width);
        let left = has_left & load::<S, u8x64<S>>(simd, board, at.wrapping_sub(1));
        let right = has_right & load::<S, u8x64<S>>(simd, board, at + 1);

        let continues: [_; 2] = here.simd_eq(last).widen().into();
        let resumes: [_; 2] = here.simd_eq(before_last).widen().into();
        let fills_last: [_; 2] =
            (here.simd_eq(last_left) | here.simd_eq(last_right)).widen().into();
        let fills_here: [_; 2] =
            (last.simd_eq(left) | last.simd_eq(right) | last.simd_eq(next)).widen().into();
        for (half, windows) in windows.iter_mut().enumerate() {
            let Windows { run, earlier_run, patched, best } = *windows;
            let (zero, one, two) =
                (u16x32::splat(simd, 0), u16x32::splat(simd, 1), u16x32::splat(simd, 2));
            // A new colour starts at a hole in the last row. Filled from the side, the hole joins
            // the run above it; filled from above, it only adds itself.
            let joined = resumes[half].select(earlier_run, zero) + two;
            let restarted = fills_last[half].select(joined, resumes[half].select(two, one));
            let patched = continues[half].select(patched + one, restarted);
            let ending_in_hole = fills_here[half].select(run + one, zero);
            *windows = Windows {
                run: continues[half].select(run + one, one),
                earlier_run: run,
                patched,
                best: best.max(patched).max(ending_in_hole),
            };
        }
        (before_last, last, here, last_left, last_right) = (last, here, next, left, right);
        at += width;
    }
    windows
}
