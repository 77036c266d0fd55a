//! A letter is five bits, so a column is up to five bit planes, lowest cell in the lowest bit; an empty
//! cell is zero in all. A vector holds one 32-cell word of a plane for 16 columns.
//!
//! Cells are equal where no plane differs, so XOR with the planes shifted by a bit (the cell above)
//! and by a lane (the cell to the right) finds every square among 512 cells in a few dozen
//! instructions. Falling is bit compression: all lanes squeeze out their lowest vanished bits at
//! once, until none is left. On boards taller than a word, words then top up from those above.
//! A round revisits only the groups of columns that changed, from the lowest change up.
//!
//! A cascade with very many rounds is a thin one that winds through the board. Whole vectors are wasted on
//! that, so single [`words`](super::words) take over, or on a large board plain stacks.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask32x16, u8x16, u8x64, u32x16};

use crate::problems::grid::{Case, View};
use crate::problems::lanes::{first_lanes, load};

const LANES: usize = 16;
const BITS: usize = 32;
/// A random board of the judge's has fewer rounds. A longer cascade is a thin one.
const SMALL_ROUNDS: usize = 16;
/// In place of a word's number: there is no such word.
const NONE: usize = usize::MAX;

pub(super) fn solve(level: Level, case: &Case) -> usize {
    let board = case.board().view();
    let (groups, depth) = (board.width().div_ceil(LANES), board.height().div_ceil(BITS));
    let vanished = match level.is_fallback() {
        true => None,
        false if groups <= 2 && depth == 1 => {
            dispatch!(level, simd => match planes_in_use(simd, board) {
                ..=2 => play_small::<_, 2>(simd, board),
                3 => play_small::<_, 3>(simd, board),
                _ => play_small::<_, 5>(simd, board),
            })
        }
        // An empty group on each side gives every real one two neighbours.
        false => dispatch!(level, simd => {
            let mut words = vec![Word::<_, 5>::blank(simd); (groups + 2) * depth];
            play(simd, board, &mut words, &mut vec![IDLE; groups + 2])
        }),
    };
    vanished
        .or_else(|| super::words::solve(case.board()))
        .unwrap_or_else(|| super::dirty_columns::solve(case.board()))
}

/// For the judge's boards. Both groups move in step, so there are few branches to mispredict.
#[inline(always)]
fn play_small<S: Simd, const PLANES: usize>(simd: S, board: View<'_>) -> Option<usize> {
    let zero = u32x16::splat(simd, 0);
    let [mut left, mut right] = [pack::<S, PLANES>(simd, board, 0, 0), pack(simd, board, LANES, 0)];
    for _ in 0..SMALL_ROUNDS {
        let corners = [
            corners(&left, &right, &[zero; PLANES], zero).0,
            corners(&right, &[zero; PLANES], &[zero; PLANES], zero).0,
        ];
        if (corners[0] | corners[1]).simd_eq(0).all_true() {
            let kept = occupied(&left).count_ones() + occupied(&right).count_ones();
            return Some(board.height() * board.width() - kept.reduce_sum() as usize);
        }
        let bottoms = [
            corners[0] | zero.slide::<15>(corners[0]),
            corners[1] | corners[0].slide::<15>(corners[1]),
        ];
        let mut gone = [bottoms[0] | (bottoms[0] << 1), bottoms[1] | (bottoms[1] << 1)];
        loop {
            gone = [drop_lowest(simd, &mut left, gone[0]), drop_lowest(simd, &mut right, gone[1])];
            if (gone[0] | gone[1]).simd_eq(0).all_true() {
                break;
            }
        }
    }
    None
}

/// The letters up to C need only two planes, and those up to G three.
#[inline(always)]
fn planes_in_use<S: Simd>(simd: S, board: View<'_>) -> u32 {
    let mut bits = u8x64::splat(simd, 0);
    for cells in board.padded().as_chunks::<64>().0 {
        bits |= u8x64::from_slice(simd, cells);
    }
    u8::BITS - (bits & 0x1f).reduce_max().leading_zeros()
}

/// 32 levels of 16 columns.
#[derive(Clone, Copy)]
struct Word<S: Simd, const PLANES: usize> {
    planes: [u32x16<S>; PLANES],
    /// The lower left cell of each square.
    corners: u32x16<S>,
}

impl<S: Simd, const PLANES: usize> Word<S, PLANES> {
    #[inline(always)]
    fn blank(simd: S) -> Self {
        let zero = u32x16::splat(simd, 0);
        Word { planes: [zero; PLANES], corners: zero }
    }
}

/// For one group of columns, the lowest word that has...
#[derive(Clone, Copy)]
struct Activity {
    /// ...moved in the last round,
    moved: usize,
    /// ...or a square in this one.
    square: usize,
}

const IDLE: Activity = Activity { moved: NONE, square: NONE };

/// The cells that vanish; `None` if the cascade goes on too long.
#[inline(always)]
fn play<S: Simd, const PLANES: usize>(
    simd: S,
    board: View<'_>,
    words: &mut [Word<S, PLANES>],
    activity: &mut [Activity],
) -> Option<usize> {
    let (groups, depth) = (activity.len() - 2, words.len() / activity.len());
    for word in 0..depth {
        for group in 1..=groups {
            words[group * depth + word].planes =
                pack(simd, board, (group - 1) * LANES, word * BITS);
            activity[group].moved = 0;
        }
    }
    for _ in 0..board.height() + 8 {
        let mut any_square = false;
        for group in 1..=groups {
            let from = activity[group].moved.min(activity[group + 1].moved);
            if from != NONE {
                let (own, right) = words[group * depth..].split_at_mut(depth);
                activity[group].square = find_squares(simd, own, right, from.saturating_sub(1));
                any_square |= activity[group].square != NONE;
            }
        }
        if !any_square {
            let mut vanished = board.height() * board.width();
            for word in &words[depth..(groups + 1) * depth] {
                vanished -= occupied(&word.planes).count_ones().reduce_sum() as usize;
            }
            return Some(vanished);
        }
        for group in 1..=groups {
            let from = activity[group].square.min(activity[group - 1].square);
            let (left, own) = words[(group - 1) * depth..(group + 1) * depth].split_at_mut(depth);
            let has_fallen = from != NONE && squeeze(simd, own, left, from);
            if has_fallen {
                settle(simd, &mut own[from..]);
            }
            activity[group].moved = if has_fallen { from } else { NONE };
        }
    }
    None
}

/// The planes of the 16 columns from `left`, for the 32 levels from `bottom`.
#[inline(always)]
fn pack<S: Simd, const PLANES: usize>(
    simd: S,
    board: View<'_>,
    left: usize,
    bottom: usize,
) -> [u32x16<S>; PLANES] {
    let zero = u32x16::splat(simd, 0);
    let mut planes = [zero; PLANES];
    // Each quarter of the vector gathers eight levels, one bit from each, into a byte a column.
    for bit in 0..8 {
        let mut quarters = [u8x16::splat(simd, 0); 4];
        for (quarter, letters) in quarters.iter_mut().enumerate() {
            // Levels above the board come out as rows before the first, which load as empty.
            let row = board.height().wrapping_sub(1 + bottom + 8 * quarter + bit);
            *letters = load(simd, board, row.wrapping_mul(board.width()).wrapping_add(left));
        }
        let letters = quarters[0].combine(quarters[1]).combine(quarters[2].combine(quarters[3]));
        for (index, plane) in planes.iter_mut().enumerate() {
            *plane |= ((u32x16::from_bytes(letters) >> index as u32) & 0x0101_0101) << bit as u32;
        }
    }
    // Two perfect shuffles bring the four bytes of each column together.
    let on_board = mask32x16::from_bitmask(simd, first_lanes(board.width().saturating_sub(left)));
    for plane in &mut planes {
        let mut bytes: u8x64<S> = plane.to_bytes();
        for _ in 0..2 {
            let (low, high) = bytes.split();
            let (low, high) = low.interleave(high);
            bytes = low.combine(high);
        }
        let columns = u32x16::from_bytes(bytes);
        *plane = on_board
            .select(if cfg!(target_endian = "big") { columns.swap_bytes() } else { columns }, zero);
    }
    planes
}

#[inline(always)]
fn occupied<S: Simd, const PLANES: usize>(planes: &[u32x16<S>; PLANES]) -> u32x16<S> {
    planes[1..].iter().fold(planes[0], |all, &plane| all | plane)
}

/// The lower left cell of each square in a word, and the left cell of each pair of equal neighbours.
#[inline(always)]
fn corners<S: Simd, const PLANES: usize>(
    planes: &[u32x16<S>; PLANES],
    right: &[u32x16<S>; PLANES],
    above: &[u32x16<S>; PLANES],
    pairs_above: u32x16<S>,
) -> (u32x16<S>, u32x16<S>) {
    let zero = u32x16::splat(pairs_above.simd, 0);
    let (mut unlike_right, mut unlike_above) = (zero, zero);
    for plane in 0..PLANES {
        let bits = planes[plane];
        unlike_right |= bits ^ bits.slide::<1>(right[plane]);
        unlike_above |= bits ^ ((bits >> 1) | (above[plane] << 31));
    }
    let pairs = occupied(planes) & !unlike_right;
    (pairs & ((pairs >> 1) | (pairs_above << 31)) & !unlike_above, pairs)
}

/// Records the squares of a group from word `from` up, and gives the lowest word that has one.
#[inline(always)]
fn find_squares<S: Simd, const PLANES: usize>(
    simd: S,
    own: &mut [Word<S, PLANES>],
    right: &[Word<S, PLANES>],
    from: usize,
) -> usize {
    let zero = u32x16::splat(simd, 0);
    let (mut above, mut pairs_above, mut lowest) = ([zero; PLANES], zero, NONE);
    for index in (from..own.len()).rev() {
        let planes = own[index].planes;
        let (corners, pairs) = corners(&planes, &right[index].planes, &above, pairs_above);
        own[index].corners = corners;
        lowest = if corners.simd_eq(0).all_true() { lowest } else { index };
        (above, pairs_above) = (planes, pairs);
    }
    lowest
}

/// Removes the lowest of the cells that are `gone` from each column, and gives the rest.
#[inline(always)]
fn drop_lowest<S: Simd, const PLANES: usize>(
    simd: S,
    planes: &mut [u32x16<S>; PLANES],
    gone: u32x16<S>,
) -> u32x16<S> {
    let lowest = gone & (u32x16::splat(simd, 0) - gone);
    let stays = lowest - 1;
    // Gaps are at least two cells tall, so two can go at once, but for an odd one left over.
    let is_single = (gone & (lowest + lowest)).simd_eq(0);
    for plane in planes {
        *plane = (*plane & stays) | (dropped(simd, *plane, is_single) & !stays);
    }
    dropped(simd, gone, is_single) & !stays
}

#[inline(always)]
fn dropped<S: Simd>(simd: S, bits: u32x16<S>, is_single: mask32x16<S>) -> u32x16<S> {
    // SSE cannot shift each lane by its own amount.
    match S::u8s::LEN {
        ..=16 => is_single.select(bits >> 1, bits >> 2),
        _ => bits >> is_single.select(u32x16::splat(simd, 1), u32x16::splat(simd, 2)),
    }
}

/// Removes the squares' cells within each word from `from` up, and says whether there were any.
#[inline(always)]
fn squeeze<S: Simd, const PLANES: usize>(
    simd: S,
    own: &mut [Word<S, PLANES>],
    left: &[Word<S, PLANES>],
    from: usize,
) -> bool {
    let zero = u32x16::splat(simd, 0);
    let (mut bottoms_below, mut has_fallen) = (zero, false);
    for (word, left) in own.iter_mut().zip(left).skip(from) {
        let bottoms = word.corners | left.corners.slide::<15>(word.corners);
        let mut gone = bottoms | (bottoms << 1) | (bottoms_below >> 31);
        bottoms_below = bottoms;

        let mut planes = word.planes;
        while !gone.simd_eq(0).all_true() {
            gone = drop_lowest(simd, &mut planes, gone);
            has_fallen = true;
        }
        word.planes = planes;
    }
    has_fallen
}

/// Closes the gaps between words. A pass upward lifts a word of gaps to the top and a pass
/// downward drops a word of cells to the bottom, so alternating suits whichever is scarce.
#[inline(always)]
fn settle<S: Simd, const PLANES: usize>(simd: S, words: &mut [Word<S, PLANES>]) {
    let joints = words.len() - 1;
    for upward in [true, false].into_iter().cycle() {
        let mut moved = false;
        for step in 0..joints {
            let joint = if upward { step } else { joints - 1 - step };
            let (below, above) = words.split_at_mut(joint + 1);
            moved |= top_up(simd, &mut below[joint].planes, &mut above[0].planes);
        }
        if !moved {
            return;
        }
    }
}

/// Fills the top of a word from the bottom of the next, and says whether any cell moved.
#[inline(always)]
fn top_up<S: Simd, const PLANES: usize>(
    simd: S,
    lower: &mut [u32x16<S>; PLANES],
    upper: &mut [u32x16<S>; PLANES],
) -> bool {
    let filled = occupied(lower);
    let full = filled.simd_eq(u32::MAX);
    if (full | occupied(upper).simd_eq(0)).all_true() {
        return false;
    }
    // A shift by 32 is not defined, so full and empty words are selected apart.
    let (zero, held) = (u32x16::splat(simd, 0), filled.count_ones());
    let room = (u32x16::splat(simd, 32) - held) & 31;
    for (lower, upper) in lower.iter_mut().zip(upper) {
        *lower |= full.select(zero, *upper << (held & 31));
        *upper = filled.simd_eq(0).select(zero, *upper >> room);
    }
    true
}
