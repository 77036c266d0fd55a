//! The portable level, for CPUs with no vectors. A longer palindrome than the best so far holds one that is
//! longer by one or by two, so each place needs only two windows tested, eight letters at a time.

use crate::problems::grid::Board;
use crate::problems::mirror::is_mirrored;

/// Testing takes up to this many comparisons for each cell, which is still quicker than Manacher's algorithm.
const WORK_PER_CELL: usize = 12;

/// `None` if too many windows are nearly palindromes.
pub(super) fn longest(board: &Board) -> Option<usize> {
    let (turned, mut best, mut work) = (board.transposed(), 1, 0);
    for line in board.rows().chain(turned.rows()) {
        for end in best + 1..=line.len() {
            let longer = [best + 2, best + 1]
                .into_iter()
                .find(|&length| length <= end && is_mirrored(&line[end - length..end], &mut work));
            best = longer.unwrap_or(best);
        }
        if work > 2 * WORK_PER_CELL * board.cells().len() {
            return None;
        }
    }
    Some(best)
}
