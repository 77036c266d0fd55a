//! Test 64 neighbouring windows at once: their first cells are one load and their last cells
//! another, then the second and the second to last, and so on inward. The survivors are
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
        ..4 => Some(sweep_short::<_, 1>(simd, board, length, vertical)),
        4..6 => Some(sweep_short::<_, 2>(simd, board, length, vertical)),
        6..8 => Some(sweep_short::<_, 3>(simd, board, length, vertical)),
        8..10 => Some(sweep_short::<_, 4>(simd, board, length, vertical)),
        10.. => sweep_long(simd, board, length, vertical),
    }
}

/// Where the windows of one direction start: in stretches of neighbouring cells, a row apart. The rows of
/// vertical ones join up.
struct Starts<'a, const PAIRS: usize> {
    stretches: usize,
    each: usize,
    /// From one cell of a window to the next.
    step: usize,
    /// The board as seen from each cell of the outer pairs. These are equally long, so one bounds check serves
    /// all the loads.
    pairs: [(&'a [u8], &'a [u8]); PAIRS],
    reach: usize,
}

impl<'a, const PAIRS: usize> Starts<'a, PAIRS> {
    #[inline(always)]
    fn new(board: View<'a>, length: usize, vertical: bool) -> Self {
        let (height, width) = (board.height(), board.width());
        let (stretches, each, step) = if vertical {
            (1, (height + 1 - length) * width, width)
        } else {
            (height, width + 1 - length, 1)
        };
        let reach = (stretches - 1) * width + each + LANES;
        let cells = |place: usize| &board.padded()[MARGIN + place * step..][..reach];
        // Not `array::from_fn`: where that is not inlined, the compiler forgets the lengths.
        let mut pairs = [(cells(0), cells(0)); PAIRS];
        for (at, pair) in pairs.iter_mut().enumerate() {
            *pair = (cells(at), cells(length - 1 - at));
        }
        Starts { stretches, each, step, pairs, reach }
    }

    /// A lane is 0 where the window that starts there has equal outer pairs.
    #[inline(always)]
    fn difference<S: Simd, V: SimdInt<S, Element = u8>>(&self, simd: S, at: usize) -> V {
        let load = |cells: &[u8]| V::from_slice(simd, &cells[..self.reach][at..at + V::LEN]);
        let mut difference = V::splat(simd, 0);
        for (front, back) in &self.pairs {
            difference |= load(front) ^ load(back);
        }
        difference
    }
}

/// For windows of just `PAIRS` pairs. Each lane counts its own palindromes, so nothing leaves the vectors.
#[inline(always)]
fn sweep_short<S: Simd, const PAIRS: usize>(
    simd: S,
    board: View<'_>,
    length: usize,
    vertical: bool,
) -> usize {
    let (starts, lanes) = (Starts::<PAIRS>::new(board, length, vertical), S::u8s::LEN);
    let (zero, one) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 1));
    // Columns of vectors go down the rows, or along one stretch. Only the last column may hang over the end.
    let (columns, rows, pitch) = if vertical {
        (1, starts.each / lanes, lanes)
    } else {
        (starts.each.div_ceil(lanes), starts.stretches, board.width())
    };
    let tail = (vertical && starts.each % lanes > 0).then_some((rows * lanes, 0..1));
    let mut count = 0;
    for (left, rows) in (0..columns).map(|column| (column * lanes, 0..rows)).chain(tail) {
        for top in rows.clone().step_by(u8::MAX.into()) {
            let mut misses = zero;
            let batch = top..rows.end.min(top + usize::from(u8::MAX));
            for row in batch.clone() {
                misses += starts.difference::<S, S::u8s>(simd, left + row * pitch).min(one);
            }
            let used = lanes.min(starts.each - left);
            let on_board = <S::u8s as SimdBase<S>>::Mask::from_bitmask(simd, first_lanes(used));
            let misses = on_board
                .select(misses, zero)
                .as_slice()
                .iter()
                .map(|&misses| u16::from(misses))
                .sum::<u16>();
            count += batch.len() * used - usize::from(misses);
        }
    }
    count
}

/// The outer pairs are compared with no branch between them, and the rest only in windows that survive.
#[inline(always)]
fn sweep_long<S: Simd>(simd: S, board: View<'_>, length: usize, vertical: bool) -> Option<usize> {
    let (starts, height, width) =
        (Starts::<MOST_PAIRS>::new(board, length, vertical), board.height(), board.width());
    let rows = if vertical { height + 1 - length } else { height };
    let (inner_length, allowance) =
        (length.saturating_sub(2 * MOST_PAIRS), 3 * height * width / rows);
    let (mut count, mut work) = (0, 0);
    for stretch in 0..starts.stretches {
        let (mut at, end) = (stretch * width, stretch * width + starts.each);
        while at < end {
            let difference: u8x64<S> = starts.difference(simd, at);
            if has_zero(difference) {
                let (inner, lanes) = (
                    (at + MOST_PAIRS * starts.step, starts.step, inner_length),
                    difference.simd_eq(0).to_bitmask() & first_lanes(end - at),
                );
                count += mirrored_lanes(simd, board, inner, lanes, &mut work).count_ones() as usize;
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
