//! Try lengths from the longest down, and stop at the first hit. Quick when the answer is near the
//! side of the board, and barely better than the reference when it is short.

use crate::problems::grid::Board;

pub(super) fn solve(board: &Board) -> usize {
    let columns = board.transposed();
    let has_palindrome = |&length: &usize| {
        let mut windows = board.rows().chain(columns.rows()).flat_map(|line| line.windows(length));
        windows.any(|window| (0..length / 2).all(|at| window[at] == window[length - 1 - at]))
    };
    (2..=board.longer_side()).rev().find(has_palindrome).unwrap_or(1)
}
