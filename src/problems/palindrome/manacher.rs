//! The longest of the palindromes that Manacher's algorithm finds around each centre. O(cells).

use crate::problems::grid::Board;
use crate::problems::manacher::{Maximal, for_each_centre};

pub(super) fn solve(board: &Board) -> usize {
    longest(board, false).length.max(longest(board, true).length)
}

pub(super) fn longest(board: &Board, vertical: bool) -> Maximal {
    let mut best = Maximal { line: 0, start: 0, length: 1 };
    for_each_centre(board, vertical, |found| {
        if found.length > best.length {
            best = found;
        }
    });
    best
}
