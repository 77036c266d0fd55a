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

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::grid::{Case, MARGIN, View};
use crate::problems::lanes::{both_directions, first_lanes, is_worth_two_threads, load};
use crate::problems::mirror::{is_mirrored, mirrored_lanes};

const LANES: usize = 64;
/// Pairs compared before the first branch. On three letters, 1 block in 17 has a survivor.
const SIEVE: usize = 7;

pub(super) fn solve(level: Level, case: &Case) -> usize {
    let board = case.board();
    let cells = board.cells().len();
    // The answer is known to lie within these.
    let (mut best, mut most) = (1, board.longer_side());
    for (descent, growth) in [(cells / 64, cells / 16), (2 * cells, cells / 4)] {
        if dispatch!(level, simd => descend(simd, board.view(), best, &mut most, descent)) {
            return most;
        }
        let grow = |best: usize, vertical: bool| match vertical {
            true => {
                dispatch!(level, simd => sweep::<_, true>(simd, board.view(), best, growth + LANES))
            }
            false => {
                dispatch!(level, simd => sweep::<_, false>(simd, board.view(), best, growth + LANES))
            }
        };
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

/// Lowers `most` past lengths that no palindrome has, for about `steps` comparisons. True if it has
/// arrived at the answer.
#[inline(always)]
fn descend<S: Simd>(simd: S, board: View<'_>, best: usize, most: &mut usize, steps: usize) -> bool {
    let (height, width) = (board.height(), board.width());
    let mut work = 0;
    while *most > best {
        if work > steps {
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
    let (height, width) = (board.height(), board.width());
    for row in 0..height {
        // A better palindrome has at least this many pairs.
        let pairs = best.div_ceil(2);
        let columns = match VERTICAL {
            true if row < pairs || row + pairs > height => continue,
            true => 0..width,
            false => pairs..(width + 1).saturating_sub(pairs),
        };
        for column in columns.step_by(LANES) {
            let centres = Centres::<VERTICAL> { board, row, column };
            let (odd, even, reached) = match pairs >= SIEVE {
                // A constant count lets the compiler unroll the usual case.
                true => centres.sieve(simd, SIEVE),
                false => centres.sieve(simd, pairs),
            };
            if odd | even != 0 {
                let length = centres.grow(simd, odd, even, reached);
                best = best.max(length);
                steps = steps.checked_sub((length / 2 + 1).saturating_sub(reached)).ok_or(best)?;
            }
        }
    }
    Ok(best)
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

    /// Like [`cells`](Self::cells), within the sieve. Along a row that stays inside the margins, so
    /// one bounds check serves all the loads.
    #[inline(always)]
    fn near<S: Simd>(&self, simd: S, offset: isize) -> u8x64<S> {
        if VERTICAL {
            return self.cells(simd, offset);
        }
        let first = MARGIN - SIEVE + self.row * self.board.width() + self.column;
        let around = &self.board.padded()[first..][..LANES + 2 * SIEVE];
        u8x64::from_slice(simd, &around[SIEVE.wrapping_add_signed(offset)..][..LANES])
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

    /// The odd and the even centres whose first `pairs` pairs match, ignoring where lines end.
    #[inline(always)]
    fn sieve<S: Simd>(&self, simd: S, pairs: usize) -> (u64, u64, usize) {
        let (mut odd, mut even) = (u8x64::splat(simd, 0), u8x64::splat(simd, 0));
        let mut inner = self.near(simd, 0);
        for pair in 1..pairs as isize + 1 {
            let (before, after) = (self.near(simd, -pair), self.near(simd, pair));
            odd |= before ^ after;
            even |= before ^ inner;
            inner = after;
        }
        match odd.min(even).simd_eq(0).any_true() {
            true => (odd.simd_eq(0).to_bitmask(), even.simd_eq(0).to_bitmask(), pairs),
            false => (0, 0, pairs),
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
