//! The statement, transcribed: test every window of that length.

use crate::problems::grid::Board;

pub(super) fn solve(board: &Board, length: usize) -> usize {
    if length == 0 {
        return 0;
    }
    let rows = board.rows().map(<[u8]>::to_vec);
    let columns = (0..board.width()).map(|column| board.rows().map(|row| row[column]).collect());
    let mut count = 0;
    for line in rows.chain(columns) {
        for window in line.windows(length) {
            if window.iter().eq(window.iter().rev()) {
                count += 1;
            }
        }
    }
    count
}
