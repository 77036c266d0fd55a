//! Shows the palindromes in place, in the rows and then in the columns.

use std::fmt::Write;

use super::manacher::holds;
use crate::problems::grid::Case;
use crate::problems::grid::picture::{Mark, picture, stretch, stretch_in_words};
use crate::problems::manacher::for_each_centre;

/// Further palindromes are marked but not listed.
const LISTED: usize = 10;

pub(super) fn explain(case: &Case) -> String {
    let (board, length) = (case.board(), case.length());
    if length == 1 {
        let cells = board.cells().len();
        return format!(
            "Each of the {cells} cells is a palindrome of length 1, once in its row and once in its column.\n\
             That makes {} in all.\n",
            2 * cells
        );
    }
    let mut text = String::new();
    let mut total = 0;
    for (vertical, lines) in [(false, "rows"), (true, "columns")] {
        let (mut count, mut listed) = (0, Vec::new());
        for_each_centre(board, vertical, |found| {
            if holds(found, length) {
                count += 1;
                if listed.len() < LISTED {
                    listed.push((found.line, found.start + (found.length - length) / 2));
                }
            }
        });
        total += count;
        let _ = writeln!(text, "Palindromes of length {length} in the {lines}: {count}");
        listed.sort_unstable();
        let Some(&(line, start)) = listed.first() else { continue };
        for &(line, start) in &listed {
            let _ = writeln!(text, "  {}", stretch_in_words(vertical, line, start, length));
        }
        if count > LISTED {
            let _ = writeln!(text, "  and {} more", count - LISTED);
        }
        // Only cells in the picture are asked about, so each can afford to test its own windows.
        let mark = |row: usize, column: usize| {
            let (at, room) = if vertical { (row, board.height()) } else { (column, board.width()) };
            let letter = |at| if vertical { board.get(at, column) } else { board.get(row, at) };
            let mirrored = |start| {
                (0..length / 2)
                    .all(|pair| letter(start + pair) == letter(start + length - 1 - pair))
            };
            let covered = ((at + 1).saturating_sub(length)..=at.min(room - length)).any(mirrored);
            if covered { Mark::Main } else { Mark::None }
        };
        let _ = writeln!(text, "{}", picture(board, &stretch(vertical, line, start, length), mark));
    }
    format!("{text}That makes {total} in all.\n")
}
