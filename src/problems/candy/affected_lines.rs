//! A swap changes only three lines: the one it lies along, and the two it crosses. So scan the
//! board once, and after each swap rescan just those. O(cells × side).

use crate::problems::grid::Board;

pub(super) fn solve(board: &Board) -> usize {
    // With the board kept both ways round, every line is contiguous.
    let (mut rows, mut columns) = (board.clone(), board.transposed());
    let untouched = rows.rows().chain(columns.rows()).map(longest_run).max().unwrap_or(0);
    untouched.max(swaps_along(&mut rows, &mut columns)).max(swaps_along(&mut columns, &mut rows))
}

/// The best run after swapping two neighbours in a row of `along`; `across` is its transpose.
fn swaps_along(along: &mut Board, across: &mut Board) -> usize {
    let (count, length) = (along.height(), along.width());
    let across = across.cells_mut();
    let mut best = 0;
    for (index, line) in along.cells_mut().chunks_exact_mut(length).enumerate() {
        for at in 0..length - 1 {
            if line[at] == line[at + 1] {
                continue;
            }
            let crossed = &mut across[at * count..(at + 2) * count];
            line.swap(at, at + 1);
            crossed.swap(index, index + count);
            let (first, second) = crossed.split_at(count);
            best = best.max(longest_run(line)).max(longest_run(first)).max(longest_run(second));
            line.swap(at, at + 1);
            crossed.swap(index, index + count);
        }
    }
    best
}

fn longest_run(line: &[u8]) -> usize {
    let (mut best, mut run) = (1, 1);
    for pair in line.windows(2) {
        run = if pair[0] == pair[1] { run + 1 } else { 1 };
        best = best.max(run);
    }
    best
}
