//! Manacher's algorithm: the longest palindrome around every centre of a line, in linear time.

use crate::problems::grid::Board;

/// The longest palindrome around one centre.
#[derive(Clone, Copy)]
pub(super) struct Maximal {
    pub(super) line: usize,
    pub(super) start: usize,
    pub(super) length: usize,
}

/// Visits every centre, on a cell or between two, of the rows or of the columns.
pub(super) fn for_each_centre(board: &Board, vertical: bool, mut visit: impl FnMut(Maximal)) {
    let turned = vertical.then(|| board.transposed());
    let board = turned.as_ref().unwrap_or(board);
    let mut radii = vec![0; board.width()];
    for (line, letters) in board.rows().enumerate() {
        // `middle` is the number of cells at the centre that pair with no other.
        for middle in [0, 1] {
            // The palindrome that reaches furthest right. Inside it, radii mirror earlier ones.
            let (mut left, mut right) = (0, 0);
            for centre in 0..letters.len() {
                let after = centre + middle;
                let mut radius = if after < right {
                    (right - after).min(radii[left + right - after])
                } else {
                    0
                };
                while radius < centre
                    && after + radius < letters.len()
                    && letters[centre - radius - 1] == letters[after + radius]
                {
                    radius += 1;
                }
                radii[centre] = radius;
                if after + radius > right {
                    (left, right) = (centre - radius, after + radius);
                }
                visit(Maximal { line, start: centre - radius, length: 2 * radius + middle });
            }
        }
    }
}
