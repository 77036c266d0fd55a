//! Keep each column as a stack, so that falling is deleting. A new square must include a cell that
//! has just moved, so rescan only beside the parts that fell.

use crate::problems::grid::Board;

/// Set on a letter that vanishes this round. Letters are ASCII, so the bit is free.
pub(super) const DOOMED: u8 = 0x80;

pub(super) fn solve(board: &Board) -> usize {
    play(board, |_, _| {})
}

/// Plays every round. Before its cells vanish, `watch` sees the stacks, bottom first with the
/// doomed letters flagged, and the columns that have any.
pub(super) fn play(board: &Board, mut watch: impl FnMut(&[Vec<u8>], &[usize])) -> usize {
    let (height, width) = (board.height(), board.width());
    let turned = board.transposed();
    let mut stacks: Vec<Vec<u8>> =
        turned.rows().map(|column| column.iter().rev().copied().collect()).collect();
    // Pairs of columns to scan: the left one, and the level to start from.
    let mut dirty: Vec<(usize, usize)> = (0..width - 1).map(|left| (left, 0)).collect();
    let mut lowest_doomed = vec![height; width];
    let mut falling = Vec::new();
    let mut vanished = 0;
    loop {
        for (left, from) in dirty.drain(..) {
            let (before, after) = stacks.split_at_mut(left + 1);
            let Some(level) = doom_squares(&mut before[left], &mut after[0], from) else {
                continue;
            };
            for column in [left, left + 1] {
                if lowest_doomed[column] == height {
                    falling.push(column);
                }
                lowest_doomed[column] = lowest_doomed[column].min(level);
            }
        }
        if falling.is_empty() {
            return vanished;
        }
        watch(&stacks, &falling);
        for column in falling.drain(..) {
            let level = std::mem::replace(&mut lowest_doomed[column], height);
            vanished += drop_doomed(&mut stacks[column], level);
            let from = level.saturating_sub(1);
            for left in column.saturating_sub(1)..(column + 1).min(width - 1) {
                match dirty.last_mut() {
                    Some((last, lowest)) if *last == left => *lowest = from.min(*lowest),
                    _ => dirty.push((left, from)),
                }
            }
        }
    }
}

/// Flags the squares in two neighbouring columns, and gives the level of the lowest.
fn doom_squares(left: &mut [u8], right: &mut [u8], from: usize) -> Option<usize> {
    let mut lowest = None;
    for top in from + 1..left.len().min(right.len()) {
        let letter = left[top];
        if ((letter ^ left[top - 1]) | (letter ^ right[top]) | (letter ^ right[top - 1])) & !DOOMED
            == 0
        {
            left[top - 1..=top].fill(letter | DOOMED);
            right[top - 1..=top].fill(letter | DOOMED);
            lowest.get_or_insert(top - 1);
        }
    }
    lowest
}

fn drop_doomed(stack: &mut Vec<u8>, from: usize) -> usize {
    let mut kept = from;
    for level in from..stack.len() {
        stack[kept] = stack[level];
        kept += usize::from(stack[kept] & DOOMED == 0);
    }
    stack.drain(kept..).len()
}
