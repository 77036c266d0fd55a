//! Shows each round of the cascade.

use std::fmt::Write;

use super::dirty_columns::{DOOMED, play};
use crate::problems::grid::Case;
use crate::problems::grid::picture::{Mark, picture, picture_of};

/// Later rounds are only counted.
const ROUNDS_SHOWN: usize = 20;
/// On a large board, a round's picture keeps to cells this near its first square.
const REACH: usize = 12;

pub(super) fn explain(case: &Case) -> String {
    let board = case.board();
    let (height, width) = (board.height(), board.width());
    let mut text = String::new();
    let mut rounds = 0;
    let vanished = play(board, |stacks, falling| {
        rounds += 1;
        if rounds > ROUNDS_SHOWN {
            return;
        }
        let mut doomed = falling.iter().flat_map(|&column| {
            let levels =
                (0..stacks[column].len()).filter(move |&level| stacks[column][level] & DOOMED != 0);
            levels.map(move |level| (height - 1 - level, column))
        });
        let count = doomed.clone().count();
        let first = doomed.next().unwrap_or_default();
        let near =
            |cell: &(usize, usize)| cell.0.abs_diff(first.0).max(cell.1.abs_diff(first.1)) <= REACH;
        let focus: Vec<_> = doomed.filter(near).chain([first]).collect();
        let cell = |row: usize, column: usize| match stacks[column].get(height - 1 - row) {
            Some(&letter) if letter & DOOMED != 0 => (letter & !DOOMED, Mark::Main),
            letter => (*letter.unwrap_or(&b'.'), Mark::None),
        };
        let _ = writeln!(
            text,
            "Round {rounds}: {count} cells vanish.\n{}",
            picture_of((height, width), &focus, cell)
        );
    });
    match rounds {
        0 => format!(
            "No 2×2 square is of one letter, so 0 cells vanish:\n{}",
            picture(board, &[], |_, _| Mark::None)
        ),
        1..=ROUNDS_SHOWN => format!("{text}No square is left: {vanished} cells in all.\n"),
        _ => format!(
            "{text}After {} more rounds no square is left: {vanished} cells in all.\n",
            rounds - ROUNDS_SHOWN
        ),
    }
}
