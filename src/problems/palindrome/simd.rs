//! Grow 64 neighbouring centres at once: the cells `k` before them are one load, the cells `k`
//! after them another, and a comparison says which centres survive. In a row a step is one cell
//! and in a column it is the board's width, so both directions are the same code and nothing is
//! transposed.
//!
//! Only a centre that could beat the best so far matters. So the first few pairs are compared
//! with no branch between them, which rules out nearly every block of 64, and centres too near an
//! end are never loaded.
//!
//! Growing is slow where many centres survive, as in long runs. There the answer is often near the
//! side of the board, and trying lengths from the top finds it at once. So the two methods take
//! turns, each on a small budget and then on a larger one, and if neither finishes, Manacher's
//! algorithm keeps the whole linear.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::problems::grid::{Case, MARGIN, View};
use crate::problems::lanes::{both_directions, first_lanes, has_zero, is_worth_two_threads, load};
use crate::problems::mirror::{is_mirrored, mirrored_lanes};

const LANES: usize = 64;

pub(super) fn solve(level: Level, case: &Case) -> usize {
    let board = case.board();
    let cells = board.cells().len();
    // The answer is known to lie within these.
    let (mut best, mut most) = (1, board.longer_side());
    if level.is_fallback() {
        return super::windows::longest(board).unwrap_or_else(|| super::manacher::solve(board));
    }
    for (descent, growth) in [(0, cells / 64), (cells / 128, cells / 16), (2 * cells, cells / 4)] {
        if dispatch!(level, simd => descend(simd, board.view(), best, &mut most, descent)) {
            return most;
        }
        let grow = |best, vertical| grow(level, board.view(), vertical, best, growth + LANES);
        let swept = match is_worth_two_threads(board) {
            true => match both_directions(board, |vertical| grow(best, vertical)) {
                [Ok(rows), Ok(columns)] => Ok(rows.max(columns)),
                [Ok(rows) | Err(rows), Ok(columns) | Err(columns)] => Err(rows.max(columns)),
            },
            false => grow(best, false).and_then(|best| grow(best, true)),
        };
        match swept {
            Ok(answer) => return answer,
            Err(so_far) => best = so_far,
        }
    }
    let [rows, columns] =
        both_directions(board, |vertical| super::manacher::longest(board, vertical).length);
    rows.max(columns)
}

fn grow(
    level: Level,
    board: View<'_>,
    vertical: bool,
    best: usize,
    steps: usize,
) -> Result<usize, usize> {
    match vertical {
        true => dispatch!(level, simd => sweep::<_, true>(simd, board, best, steps)),
        false => dispatch!(level, simd => sweep::<_, false>(simd, board, best, steps)),
    }
}

/// Lowers `most` past lengths that no palindrome has, for about `steps` comparisons. True if it has
/// arrived at the answer.
#[inline(always)]
fn descend<S: Simd>(simd: S, board: View<'_>, best: usize, most: &mut usize, steps: usize) -> bool {
    let (height, width) = (board.height(), board.width());
    let mut work = 0;
    while *most > best {
        if work >= steps {
            return false;
        }
        let length = *most;
        for start in 0..(width + 1).saturating_sub(length) {
            if board.rows().any(|row| is_mirrored(&row[start..start + length], &mut work)) {
                return true;
            }
        }
        for top in 0..(height + 1).saturating_sub(length) {
            for left in (0..width).step_by(LANES) {
                let windows = (top * width + left, width, length);
                if mirrored_lanes(simd, board, windows, first_lanes(width - left), &mut work) != 0 {
                    return true;
                }
            }
        }
        *most -= 1;
    }
    true
}

/// The greater of `best` and the longest palindrome in one direction; or, as an error, the best so
/// far when growing has used up `steps`.
#[inline(always)]
fn sweep<S: Simd, const VERTICAL: bool>(
    simd: S,
    board: View<'_>,
    mut best: usize,
    mut steps: usize,
) -> Result<usize, usize> {
    let (cells, width) = (board.height() * board.width(), board.width());
    let mut at = 0;
    loop {
        // A better palindrome has at least this many pairs, so centres nearer to an end are skipped.
        let pairs = best.div_ceil(2);
        if 2 * pairs > if VERTICAL { board.height() } else { width } {
            return Ok(best);
        }
        let centres = match VERTICAL {
            true => at.max(pairs * width)..cells + width - pairs * width,
            false if at % width + pairs > width => at.next_multiple_of(width) + pairs..cells,
            false => at + pairs.saturating_sub(at % width)..cells,
        };
        let block = match pairs {
            ..3 => sieve::<_, VERTICAL, 1>(simd, board, centres),
            3..5 => sieve::<_, VERTICAL, 3>(simd, board, centres),
            5..7 => sieve::<_, VERTICAL, 5>(simd, board, centres),
            7.. => sieve::<_, VERTICAL, 7>(simd, board, centres),
        };
        let Some(Survivors { start, mut odd, mut even, pairs }) = block else { return Ok(best) };
        // Survivors grow a row at a time.
        while odd | even != 0 {
            let lane = (odd | even).trailing_zeros() as usize;
            if start + lane >= cells {
                break;
            }
            let (row, column) = ((start + lane) / width, (start + lane) % width);
            let centres = Centres::<VERTICAL> { board, row, column };
            let length = centres.grow(simd, odd >> lane, even >> lane, pairs);
            best = best.max(length);
            steps = steps.checked_sub((length / 2 + 1).saturating_sub(pairs)).ok_or(best)?;
            let later = !first_lanes(lane + width - column);
            (odd, even) = (odd & later, even & later);
        }
        at = start + LANES;
    }
}

/// Of the 64 centres from cell `start`, the odd and the even ones whose first `pairs` pairs match.
struct Survivors {
    start: usize,
    odd: u64,
    even: u64,
    pairs: usize,
}

/// The first block of `centres` that has a survivor. Blocks run on from one row into the next, and
/// where lines end is ignored.
#[inline(always)]
fn sieve<S: Simd, const VERTICAL: bool, const PAIRS: usize>(
    simd: S,
    board: View<'_>,
    centres: Range<usize>,
) -> Option<Survivors> {
    let step = if VERTICAL { board.width() } else { 1 };
    for start in centres.step_by(LANES) {
        // Only the last cells after the centres can lie beyond the margins.
        let around =
            &board.padded()[MARGIN + start - PAIRS * step..][..(2 * PAIRS - 1) * step + LANES];
        let near =
            |place: usize| u8x64::from_slice(simd, &around[place * step..place * step + LANES]);
        let (mut odd, mut even) = (u8x64::splat(simd, 0), u8x64::splat(simd, 0));
        let mut inner = near(PAIRS);
        for pair in 1..PAIRS + 1 {
            let before = near(PAIRS - pair);
            let after = if pair < PAIRS {
                near(PAIRS + pair)
            } else {
                load(simd, board, start + pair * step)
            };
            odd |= before ^ after;
            even |= before ^ inner;
            inner = after;
        }
        if has_zero(odd.min(even)) {
            let (odd, even) = (odd.simd_eq(0).to_bitmask(), even.simd_eq(0).to_bitmask());
            return Some(Survivors { start, odd, even, pairs: PAIRS });
        }
    }
    None
}

/// The 64 cells from one place in a row. Each is the centre of an odd palindrome, and the first
/// cell after the centre of an even one.
struct Centres<'a, const VERTICAL: bool> {
    board: View<'a>,
    row: usize,
    column: usize,
}

impl<const VERTICAL: bool> Centres<'_, VERTICAL> {
    #[inline(always)]
    fn cells<S: Simd>(&self, simd: S, offset: isize) -> u8x64<S> {
        let step = if VERTICAL { self.board.width() as isize } else { 1 };
        load(
            simd,
            self.board,
            (self.row * self.board.width() + self.column).wrapping_add_signed(offset * step),
        )
    }

    /// The centres with that many cells of their own line `before` and `after` them.
    #[inline(always)]
    fn with_room(&self, before: usize, after: usize) -> u64 {
        let to_edge = self.board.width() - self.column;
        match VERTICAL {
            true if before <= self.row && self.row + after < self.board.height() => {
                first_lanes(to_edge)
            }
            true => 0,
            false => {
                first_lanes(to_edge.saturating_sub(after))
                    & !first_lanes(before.saturating_sub(self.column))
            }
        }
    }

    /// Grows centres that match for `pairs` pairs until none is left; gives the greatest length.
    #[inline(always)]
    fn grow<S: Simd>(&self, simd: S, mut odd: u64, mut even: u64, mut pairs: usize) -> usize {
        let mut length = 0;
        let mut inner = self.cells(simd, pairs as isize);
        loop {
            odd &= self.with_room(pairs, pairs);
            even &= self.with_room(pairs, pairs - 1);
            if odd | even == 0 {
                return length;
            }
            length = 2 * pairs + usize::from(odd != 0);
            pairs += 1;
            let (before, after) =
                (self.cells(simd, -(pairs as isize)), self.cells(simd, pairs as isize));
            odd &= before.simd_eq(after).to_bitmask();
            even &= before.simd_eq(inner).to_bitmask();
            inner = after;
        }
    }
}
