//! Test 64 neighbouring windows at once: their first cells are one load and their last cells
//! another, then the second and the second to last, and so on inward. The mask of survivors is
//! counted. A column differs from a row only in the step between a window's cells.
//!
//! Long windows on a nearly flat board would survive for many steps, so when the steps outnumber
//! what a linear algorithm would take, Manacher's takes over.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::problems::grid::{Board, Case, MARGIN, View};
use crate::problems::lanes::{both_directions, first_lanes, has_zero};
use crate::problems::mirror::{is_mirrored, mirrored_lanes};

const LANES: usize = 64;
/// With fewer windows in a row than this, most lanes would idle.
const FEW_WINDOWS: usize = 4;
/// So many pairs leave hardly any window of a random board.
const MOST_PAIRS: usize = 6;

pub(super) fn solve(level: Level, case: &Case) -> usize {
    let (board, length) = (case.board(), case.length());
    if length == 0 {
        return 0;
    }
    let [rows, columns] =
        both_directions(board, |vertical| in_direction(level, board, length, vertical));
    rows + columns
}

fn in_direction(level: Level, board: &Board, length: usize, vertical: bool) -> usize {
    dispatch!(level, simd => count(simd, board.view(), length, vertical))
        .unwrap_or_else(|| super::manacher::count(board, length, vertical))
}

/// The palindromes in one direction; `None` if counting them got costly.
#[inline(always)]
fn count<S: Simd>(simd: S, board: View<'_>, length: usize, vertical: bool) -> Option<usize> {
    let side = if vertical { board.height() } else { board.width() };
    match length {
        _ if length > side => Some(0),
        _ if !vertical && side + 1 - length < FEW_WINDOWS && length >= size_of::<u64>() => {
            let windows = board.rows().flat_map(|row| row.windows(length));
            Some(windows.filter(|it| is_mirrored(it, &mut 0)).count())
        }
        ..4 => sweep::<_, 1>(simd, board, length, vertical),
        4..6 => sweep::<_, 2>(simd, board, length, vertical),
        6..8 => sweep::<_, 3>(simd, board, length, vertical),
        8..10 => sweep::<_, 4>(simd, board, length, vertical),
        10.. => sweep::<_, MOST_PAIRS>(simd, board, length, vertical),
    }
}

/// The outer `PAIRS` pairs are compared with no branch between them, and the rest only in windows
/// that survive.
#[inline(always)]
fn sweep<S: Simd, const PAIRS: usize>(
    simd: S,
    board: View<'_>,
    length: usize,
    vertical: bool,
) -> Option<usize> {
    let (height, width) = (board.height(), board.width());
    // Windows start in stretches of neighbouring cells. The rows of vertical ones join up.
    let (rows, stretches, starts, step) = match vertical {
        true => (height + 1 - length, 1, (height + 1 - length) * width, width),
        false => (height, height, width + 1 - length, 1),
    };
    // These are equally long, so one bounds check serves all the loads.
    let reach = (stretches - 1) * width + starts + LANES;
    let cells = |place: usize| &board.padded()[MARGIN + place * step..][..reach];
    // Not `array::from_fn`: where that is not inlined, the compiler forgets the lengths.
    let mut pairs = [(cells(0), cells(0)); PAIRS];
    for (at, pair) in pairs.iter_mut().enumerate() {
        *pair = (cells(at), cells(length - 1 - at));
    }
    let (inner_length, allowance) = (length.saturating_sub(2 * PAIRS), 3 * height * width / rows);
    let (mut count, mut work) = (0, 0);
    for stretch in 0..stretches {
        let (mut at, end) = (stretch * width, stretch * width + starts);
        while at < end {
            let load = |cells: &[u8]| u8x64::from_slice(simd, &cells[..reach][at..at + LANES]);
            let mut difference = u8x64::splat(simd, 0);
            for (front, back) in &pairs {
                difference |= load(front) ^ load(back);
            }
            let lanes = || difference.simd_eq(0).to_bitmask() & first_lanes(end - at);
            if PAIRS < MOST_PAIRS {
                count += lanes().count_ones() as usize;
            } else if has_zero(difference) {
                let inner = (at + PAIRS * step, step, inner_length);
                count +=
                    mirrored_lanes(simd, board, inner, lanes(), &mut work).count_ones() as usize;
                // Judged by the pace so far, so that little is wasted before giving up.
                if work > (at / width + 1) * allowance + length {
                    return None;
                }
            }
            at += LANES;
        }
    }
    Some(count)
}
