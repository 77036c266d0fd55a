//! The statement, transcribed: test every window of every line.

use crate::problems::grid::Board;

pub(super) fn solve(board: &Board) -> usize {
    let rows = board.rows().map(<[u8]>::to_vec);
    let columns = (0..board.width()).map(|column| board.rows().map(|row| row[column]).collect());
    let mut best = 0;
    for line in rows.chain(columns) {
        for length in 1..=line.len() {
            for window in line.windows(length) {
                if window.iter().eq(window.iter().rev()) {
                    best = best.max(length);
                }
            }
        }
    }
    best
}
