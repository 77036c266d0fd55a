//! A run that a swap makes is a window of one colour with one hole, and next to the hole a candy
//! of that colour: beside the window, or just beyond its end. So no swap needs to be tried.
//!
//! Walk down the board with one column in each lane. Comparing a row with the rows before it and
//! with itself shifted sideways gives masks, and the masks grow two windows for every column at
//! once: the plain run that ends here, and the longest window that ends here with its hole filled.
//! Each lane follows its own colour, so 26 letters cost no more than four, and there is no branch
//! for a long run to spoil. Rows are the columns of the transposed board. O(cells).

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64, u16x32};

use crate::problems::grid::{Board, Case, View};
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
        true => best_in_columns(level, board.view()),
        false => best_in_columns(level, turned(level, board).view()),
    });
    rows.max(columns)
}

fn turned(level: Level, board: &Board) -> Board {
    dispatch!(level, simd => transposed(simd, board))
}

fn best_in_columns(level: Level, board: View<'_>) -> usize {
    match board.height() <= usize::from(u8::MAX) {
        true => dispatch!(level, simd => walk::<_, u8x64<_>, 1>(simd, board)),
        false => dispatch!(level, simd => walk::<_, u16x32<_>, 2>(simd, board)),
    }
}

/// Counters, of which `PARTS` vectors cover 64 columns. Bytes are quickest, where they suffice.
trait Lengths<S: Simd, const PARTS: usize>: SimdInt<S, Element: From<u8> + Into<usize>> {
    fn spread(columns: mask8x64<S>) -> [Self::Mask; PARTS];
}

impl<S: Simd> Lengths<S, 1> for u8x64<S> {
    #[inline(always)]
    fn spread(columns: mask8x64<S>) -> [Self::Mask; 1] {
        [columns]
    }
}

impl<S: Simd> Lengths<S, 2> for u16x32<S> {
    #[inline(always)]
    fn spread(columns: mask8x64<S>) -> [Self::Mask; 2] {
        columns.widen().into()
    }
}

/// Lengths of windows, a column to a lane.
#[derive(Clone, Copy)]
struct Windows<V> {
    /// The plain run that ends in the last row, and in the row before.
    run: V,
    earlier_run: V,
    /// The longest window that ends on its own colour in the last row, a hole allowed.
    patched: V,
    best: V,
}

#[inline(always)]
fn walk<S: Simd, V: Lengths<S, PARTS>, const PARTS: usize>(simd: S, board: View<'_>) -> usize {
    let (height, width) = (board.height(), board.width());
    let zero = V::splat(simd, 0.into());
    let start = Windows { run: zero, earlier_run: zero, patched: zero, best: zero };
    // For the judge's boards, allocating would take a tenth of the time.
    let strips: &mut [_] = match width.div_ceil(LANES) {
        1 => &mut [[start; PARTS]],
        count => &mut vec![[start; PARTS]; count],
    };
    for top in (0..height).step_by(BAND) {
        for (strip, windows) in strips.iter_mut().enumerate() {
            *windows = advance(simd, board, strip * LANES, top..height.min(top + BAND), *windows);
        }
    }
    let mut best = zero;
    for (part, windows) in strips.as_flattened().iter().enumerate() {
        let on_board = first_lanes(width.saturating_sub(part * V::LEN));
        best = best.max(V::Mask::from_bitmask(simd, on_board).select(windows.best, zero));
    }
    best.reduce_max().into()
}

/// Grows the windows of the 64 columns from `left` through `rows`.
#[inline(always)]
fn advance<S: Simd, V: Lengths<S, PARTS>, const PARTS: usize>(
    simd: S,
    board: View<'_>,
    left: usize,
    rows: std::ops::Range<usize>,
    mut windows: [Windows<V>; PARTS],
) -> [Windows<V>; PARTS] {
    let width = board.width();
    // Shifted loads wrap into the next row at the board's sides; these blank those lanes.
    let (all, none) = (u8x64::splat(simd, u8::MAX), u8x64::splat(simd, 0));
    let has_left = mask8x64::from_bitmask(simd, !u64::from(left == 0)).select(all, none);
    let has_right = mask8x64::from_bitmask(simd, first_lanes(width - left - 1)).select(all, none);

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

        let continues = V::spread(here.simd_eq(last));
        let resumes = V::spread(here.simd_eq(before_last));
        let fills_last = V::spread(here.simd_eq(last_left) | here.simd_eq(last_right));
        let fills_here = V::spread(last.simd_eq(left) | last.simd_eq(right) | last.simd_eq(next));
        for (part, windows) in windows.iter_mut().enumerate() {
            let Windows { run, earlier_run, patched, best } = *windows;
            let (zero, one) = (V::splat(simd, 0.into()), V::splat(simd, 1.into()));
            let (continues, resumes, fills_last) =
                (continues[part], resumes[part], fills_last[part]);
            // A new colour starts at a hole in the last row. Filled from the side, the hole joins
            // the run above it; filled from above, it only adds itself.
            let hole = (fills_last | resumes).select(one, zero);
            let restarted = hole + (fills_last & resumes).select(earlier_run, zero);
            let patched = continues.select(patched, restarted) + one;
            let ending_in_hole = fills_here[part].select(run + one, zero);
            *windows = Windows {
                run: continues.select(run, zero) + one,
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
