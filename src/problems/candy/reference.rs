//! The statement, transcribed: try every swap, and rescan the whole board after each.

use crate::problems::grid::Board;

pub(super) fn solve(board: &Board) -> usize {
    let mut grid: Vec<Vec<u8>> = board.rows().map(<[u8]>::to_vec).collect();
    let (height, width) = (board.height(), board.width());
    let mut best = longest_run(&grid);
    for row in 0..height {
        for column in 0..width {
            for (other_row, other_column) in [(row, column + 1), (row + 1, column)] {
                if other_row == height || other_column == width {
                    continue;
                }
                let (here, there) = (grid[row][column], grid[other_row][other_column]);
                if here != there {
                    (grid[row][column], grid[other_row][other_column]) = (there, here);
                    best = best.max(longest_run(&grid));
                    (grid[row][column], grid[other_row][other_column]) = (here, there);
                }
            }
        }
    }
    best
}

fn longest_run(grid: &[Vec<u8>]) -> usize {
    let rows = grid.iter().map(|row| longest_in_line(row.iter().copied()));
    let columns =
        (0..grid[0].len()).map(|column| longest_in_line(grid.iter().map(|row| row[column])));
    rows.chain(columns).max().unwrap_or(0)
}

fn longest_in_line(line: impl Iterator<Item = u8>) -> usize {
    let (mut best, mut run, mut previous) = (0, 0, None);
    for colour in line {
        run = if previous == Some(colour) { run + 1 } else { 1 };
        best = best.max(run);
        previous = Some(colour);
    }
    best
}
