//! What the `simd` solvers share: instruction levels, loads, and threads for large boards.
//!
//! Kernels are generic over [`Simd`] and `#[inline(always)]`, so that `dispatch!` compiles one copy
//! for each level with that level's instructions enabled. It is called from plain functions, since a
//! closure would be compiled again wherever it is used.

use std::thread;

use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16, u8x64};

use crate::Problem;
use crate::problems::grid::{Board, Case, MARGIN, View};

/// Below this many cells, starting a thread costs more than it saves.
const CELLS_FOR_TWO_THREADS: usize = 1 << 22;

/// Adds `simd` at the best level, and each level that this CPU can run as a solver of its own. A
/// level below the one that the crate is built for would run as that one, so it is left out.
pub(super) fn with_simd(
    problem: Problem<Case, usize>,
    solve: fn(Level, &Case) -> usize,
) -> Problem<Case, usize> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let built_for = Level::baseline();
    let levels = [
        ("simd", Some(best)),
        ("simd-portable", Some(Level::fallback())),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("simd-sse2", best.as_sse2().filter(|_| built_for.as_sse4_2().is_none()).map(Level::Sse2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        (
            "simd-sse4",
            best.as_sse4_2().filter(|_| built_for.as_avx2().is_none()).map(Level::Sse4_2),
        ),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("simd-avx2", best.as_avx2().filter(|_| built_for.as_avx512().is_none()).map(Level::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("simd-avx512", best.as_avx512().map(Level::Avx512)),
        #[cfg(target_arch = "aarch64")]
        ("simd-neon", best.as_neon().map(Level::Neon)),
    ];
    levels.into_iter().fold(problem, |problem, (name, level)| match level {
        Some(level) => problem.solver(name, move |case| solve(level, case)),
        None => problem,
    })
}

/// The cells from index `at` on, one to a lane. `at` may have wrapped below zero; whatever lies
/// before the first cell or after the last reads as 0, which is no letter.
#[inline(always)]
pub(super) fn load<S: Simd, V: SimdBase<S, Element = u8>>(
    simd: S,
    board: View<'_>,
    at: usize,
) -> V {
    let (padded, start) = (board.padded(), at.wrapping_add(MARGIN));
    // Any load from further out is all zeros too, as is the last whole vector of the margin.
    let start = start.min(padded.len() - V::LEN);
    V::from_slice(simd, &padded[start..][..V::LEN])
}

/// Whether any lane is 0. Folding the vector first spares the portable level a branch for each lane.
#[inline(always)]
pub(super) fn has_zero<S: Simd>(lanes: u8x64<S>) -> bool {
    let (low, high) = lanes.split();
    let (low, high) = low.min(high).split();
    low.min(high).simd_eq(0).any_true()
}

/// A bit for each of the first `count` lanes of 64.
#[inline(always)]
pub(super) fn first_lanes(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

pub(super) fn is_worth_two_threads(board: &Board) -> bool {
    board.cells().len() >= CELLS_FOR_TWO_THREADS
}

/// `work` on the rows and on the columns: at the same time, if the board is large.
pub(super) fn both_directions<T: Send>(board: &Board, work: impl Fn(bool) -> T + Sync) -> [T; 2] {
    if !is_worth_two_threads(board) {
        return [work(false), work(true)];
    }
    thread::scope(|scope| {
        let columns = scope.spawn(|| work(true));
        [work(false), columns.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))]
    })
}

/// Exchanges rows and columns, a tile of 16×16 at a time.
#[inline(always)]
pub(super) fn transposed<S: Simd>(simd: S, board: &Board) -> Board {
    const TILE: usize = 16;
    /// Rows turned together, so that whole cache lines are written.
    const BAND: usize = 8 * TILE;
    let (height, width) = (board.height(), board.width());
    if height < TILE || width < TILE {
        return board.transposed();
    }
    let mut turned = Board::blank(width, height);
    let (board, cells) = (board.cells(), turned.cells_mut());
    for band in (0..height).step_by(BAND) {
        for left in (0..width).step_by(TILE) {
            for top in (band..height.min(band + BAND)).step_by(TILE) {
                // The last tile of a line overlaps the one before instead of hanging over the edge.
                let (top, left) = (top.min(height - TILE), left.min(width - TILE));
                let mut tile = [u8x16::splat(simd, 0); TILE];
                let rows = &board[top * width + left..][..(TILE - 1) * width + TILE];
                for (row, line) in tile.iter_mut().enumerate() {
                    *line = u8x16::from_slice(simd, &rows[row * width..row * width + TILE]);
                }
                // Four perfect shuffles rotate a cell's 8-bit index by 4, exchanging row and column.
                for _ in 0..4 {
                    let before = tile;
                    for row in 0..TILE / 2 {
                        (tile[2 * row], tile[2 * row + 1]) =
                            before[row].interleave(before[row + TILE / 2]);
                    }
                }
                for (column, line) in tile.iter().enumerate() {
                    line.store_slice(&mut cells[(left + column) * height + top..][..TILE]);
                }
            }
        }
    }
    turned
}
