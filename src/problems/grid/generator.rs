//! Boards as a generator.

use super::board::{Board, Case};
use super::boards::Boards;
use crate::{Draw, Fails, Family, Generator, OutOfTime};

impl Generator for Boards {
    type Input = Case;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Case> {
        let random = &mut draw.recipe();
        let shape = self.shape(random);
        let Case { board, length } = self.recipe(random, shape);
        Some(Case { board: board.guarded(), length })
    }

    fn shrink(&self, case: &mut Case, fails: &mut Fails<'_, Case>) -> Result<(), OutOfTime> {
        super::shrink::shrink(self, case, fails)
    }

    fn families(&self) -> Vec<Family<Case>> {
        super::families::all(self)
    }

    fn largest(&self) -> usize {
        *self.sides.end()
    }

    fn size(&self, case: &Case) -> usize {
        case.board.longer_side()
    }

    fn weight(&self, case: &Case) -> usize {
        case.board.cells().len()
    }

    fn print(&self, case: &Case) -> String {
        match self.longest_length {
            1 => case.board.to_string(),
            _ => format!("{}\n{}", case.length, case.board),
        }
    }

    fn read(&self, text: &mut &str) -> Result<Case, String> {
        let mut rows = std::mem::take(text).trim_start();
        let mut length = 1;
        if self.longest_length > 1 {
            let (first, rest) = rows.split_once('\n').unwrap_or((rows, ""));
            length = first.trim().parse().map_err(|_| format!("`{first}` is not a length"))?;
            rows = rest;
        }
        let board = rows.parse::<Board>().map_err(|error| error.to_string())?;
        Ok(Case { board, length })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::problems::grid::{ALPHABET, Motif};
    use crate::values::Random;

    #[test]
    fn a_fuzzers_shortest_inputs_reach_every_letter_and_a_large_board() {
        let boards = Boards {
            sides: 1..=100,
            square: false,
            alphabet: ALPHABET,
            longest_length: 1,
            motif: Motif::Block,
            usual_cells: 1000,
            judge_side: 30,
            enumerations: |_| Vec::new(),
        };
        let board = |byte| {
            boards
                .draw(&mut Draw::supplied(
                    crate::choice::Bytes::new(&[byte, 0]),
                    Random::seeded(0, 100),
                ))
                .unwrap()
                .board
        };
        let all: Vec<Board> = (0..=u8::MAX).map(board).collect();
        let first_letters: BTreeSet<u8> = all.iter().map(|board| board.cells()[0]).collect();
        assert_eq!(first_letters.len(), ALPHABET.len());
        assert!(all.iter().any(|board| board.longer_side() > 64));
    }
}
