//! The statement, transcribed: rescan the whole board every round.

use crate::problems::grid::Board;

pub(super) fn solve(board: &Board) -> usize {
    let mut grid: Vec<Vec<Option<u8>>> =
        board.rows().map(|row| row.iter().copied().map(Some).collect()).collect();
    let (height, width) = (board.height(), board.width());
    loop {
        let mut doomed = Vec::new();
        for row in 1..height {
            for column in 1..width {
                let square =
                    [(row - 1, column - 1), (row - 1, column), (row, column - 1), (row, column)];
                let letter = grid[row][column];
                if letter.is_some()
                    && square.iter().all(|&(row, column)| grid[row][column] == letter)
                {
                    doomed.extend(square);
                }
            }
        }
        if doomed.is_empty() {
            return grid.iter().flatten().filter(|cell| cell.is_none()).count();
        }
        for (row, column) in doomed {
            grid[row][column] = None;
        }
        (0..width).for_each(|column| fall(&mut grid, column));
    }
}

fn fall(grid: &mut [Vec<Option<u8>>], column: usize) {
    let mut floor = grid.len();
    for row in (0..grid.len()).rev() {
        if let Some(letter) = grid[row][column].take() {
            floor -= 1;
            grid[floor][column] = Some(letter);
        }
    }
}
