//! Tests whether windows of a known length are palindromes, many letters at a time.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::lanes::{has_zero, load};
use crate::problems::grid::View;

/// Pairs compared between looks at whether any window is left. By then hardly any is, so the
/// branch is predictable.
const PAIRS_PER_LOOK: usize = 6;

/// One window, eight letters at a time. Its comparisons are added to `work`.
#[inline(always)]
pub(super) fn is_mirrored(mut window: &[u8], work: &mut usize) -> bool {
    *work += 1;
    while let (Some(&front), Some(&back)) = (window.first_chunk(), window.last_chunk()) {
        if u64::from_le_bytes(front) != u64::from_be_bytes(back) {
            return false;
        }
        *work += 1;
        window = window.get(8..window.len() - 8).unwrap_or(&[]);
    }
    window.iter().eq(window.iter().rev())
}

/// Of the `lanes` among 64 windows that start at neighbouring cells from `at`, and run in steps of
/// `step` cells, the palindromes. The pairs that it compared are added to `work`.
#[inline(always)]
pub(super) fn mirrored_lanes<S: Simd>(
    simd: S,
    board: View<'_>,
    (at, step, length): (usize, usize, usize),
    mut lanes: u64,
    work: &mut usize,
) -> u64 {
    let mut pair = 0;
    while pair < length / 2 && lanes != 0 {
        let mut difference = u8x64::splat(simd, 0);
        for pair in pair..(pair + PAIRS_PER_LOOK).min(length / 2) {
            let front: u8x64<S> = load(simd, board, at + pair * step);
            difference |= front ^ load::<S, u8x64<S>>(simd, board, at + (length - 1 - pair) * step);
        }
        lanes &= if has_zero(difference) { difference.simd_eq(0).to_bitmask() } else { 0 };
        pair += PAIRS_PER_LOOK;
    }
    *work += pair.min(length / 2);
    lanes
}
