//! Test 64 neighbouring windows at once: their first cells are one load and their last cells
//! another, then the second and the second to last, and so on inward. The mask of survivors is
//! counted. A column differs from a row only in the step between a window's cells.
//!
//! Long windows on a nearly flat board would survive for many steps, so when the steps outnumber
//! what a linear algorithm would take, Manacher's takes over.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::grid::{Case, View};
use crate::problems::lanes::{both_directions, first_lanes};
use crate::problems::mirror::{is_mirrored, mirrored_lanes};

const LANES: usize = 64;
/// With fewer windows in a row than this, most lanes would idle.
const FEW_WINDOWS: usize = 4;

pub(super) fn solve(level: Level, case: &Case) -> usize {
    let (board, length) = (case.board(), case.length());
    if length == 0 {
        return 0;
    }
    let [rows, columns] = both_directions(board, |vertical| {
        dispatch!(level, simd => count(simd, board.view(), length, vertical))
            .unwrap_or_else(|| super::manacher::count(board, length, vertical))
    });
    rows + columns
}

/// The palindromes in one direction; `None` if counting them got costly.
#[inline(always)]
fn count<S: Simd>(simd: S, board: View<'_>, length: usize, vertical: bool) -> Option<usize> {
    let (height, width) = (board.height(), board.width());
    // The windows start in a rectangle at the top left.
    let (rows, columns, step) = match vertical {
        true => ((height + 1).saturating_sub(length), width, width),
        false => (height, (width + 1).saturating_sub(length), 1),
    };
    if !vertical && columns < FEW_WINDOWS && length >= size_of::<u64>() {
        return Some(
            board
                .rows()
                .map(|row| row.windows(length).filter(|it| is_mirrored(it, &mut 0)).count())
                .sum(),
        );
    }
    let allowance = 3 * height * width / rows.max(1);
    let (mut count, mut work) = (0, 0);
    for row in 0..rows {
        for column in (0..columns).step_by(LANES) {
            let windows = (row * width + column, step, length);
            count += mirrored_lanes(simd, board, windows, first_lanes(columns - column), &mut work)
                .count_ones() as usize;
        }
        // Judged by the pace so far, so that little is wasted before giving up.
        if work > (row + 1) * allowance + length {
            return None;
        }
    }
    Some(count)
}
