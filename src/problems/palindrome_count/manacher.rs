//! A centre holds one palindrome of the wanted length if its longest is at least that long and of
//! the same parity. O(cells), whatever the length.

use crate::problems::grid::Board;
use crate::problems::manacher::{Maximal, for_each_centre};

pub(super) fn solve(board: &Board, length: usize) -> usize {
    count(board, length, false) + count(board, length, true)
}

pub(super) fn count(board: &Board, length: usize, vertical: bool) -> usize {
    let mut count = 0;
    for_each_centre(board, vertical, |found| count += usize::from(holds(found, length)));
    count
}

pub(super) fn holds(found: Maximal, length: usize) -> bool {
    length > 0 && found.length >= length && found.length % 2 == length % 2
}
