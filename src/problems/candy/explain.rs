//! Shows the best swap and the run that it makes.

use crate::problems::grid::picture::{Mark, picture, stretch, stretch_in_words};
use crate::problems::grid::{Board, Case};

type Cell = (usize, usize);

#[derive(Default)]
struct Best {
    vertical: bool,
    line: usize,
    start: usize,
    length: usize,
    /// The hole, and the candy that moves into it.
    swap: Option<(Cell, Cell)>,
}

pub(super) fn explain(case: &Case) -> String {
    let mut board = case.board().clone();
    let Best { vertical, line, start, length, swap } = best(&board);
    let cells = stretch(vertical, line, start, length);
    let place = stretch_in_words(vertical, line, start, length);
    let sentence = match swap {
        None => format!("No swap beats the run of {length} at {place}:"),
        Some((hole, donor)) => {
            let (hole_colour, colour) = (board.get(hole.0, hole.1), board.get(donor.0, donor.1));
            board.paint(hole.0, hole.1, colour);
            board.paint(donor.0, donor.1, hole_colour);
            let [hole, donor] = [hole, donor]
                .map(|(row, column)| format!("row {}, column {}", row + 1, column + 1));
            format!(
                "Swapping {hole} with {donor} makes a run of {length} at {place}.\nAfter the swap:"
            )
        }
    };
    let mark = |row, column| match swap {
        _ if (cells[0].0..=cells[length - 1].0).contains(&row)
            && (cells[0].1..=cells[length - 1].1).contains(&column) =>
        {
            Mark::Main
        }
        Some((_, donor)) if donor == (row, column) => Mark::Aside,
        _ => Mark::None,
    };
    format!("{sentence}\n{}", picture(&board, &cells, mark))
}

/// Moves each neighbour into each cell and measures the run through it. Linear, since only the
/// two cells that end a run walk along it.
fn best(board: &Board) -> Best {
    let mut best = Best::default();
    for vertical in [false, true] {
        let turned = vertical.then(|| board.transposed());
        let lines = turned.as_ref().unwrap_or(board);
        let cell = |line: usize, at: usize| if vertical { (at, line) } else { (line, at) };
        for (line, letters) in lines.rows().enumerate() {
            let mut consider = |start, length, swap: Option<_>| {
                // At equal length, a run that needs no swap is the simpler story.
                if (length, swap.is_none()) > (best.length, best.swap.is_none()) {
                    best = Best { vertical, line, start, length, swap };
                }
            };
            let mut start = 0;
            for run in letters.chunk_by(|a, b| a == b) {
                consider(start, run.len(), None);
                start += run.len();
            }
            for at in 0..letters.len() {
                let donors = [
                    (line.wrapping_sub(1), at),
                    (line + 1, at),
                    (line, at.wrapping_sub(1)),
                    (line, at + 1),
                ];
                for donor in donors
                    .into_iter()
                    .filter(|&(line, place)| line < lines.height() && place < letters.len())
                {
                    let colour = lines.get(donor.0, donor.1);
                    if colour != letters[at] {
                        let holds =
                            |&other: &usize| letters[other] == colour && (line, other) != donor;
                        let before = (0..at).rev().take_while(holds).count();
                        let after = (at + 1..letters.len()).take_while(holds).count();
                        consider(
                            at - before,
                            before + 1 + after,
                            Some((cell(line, at), cell(donor.0, donor.1))),
                        );
                    }
                }
            }
        }
    }
    best
}
