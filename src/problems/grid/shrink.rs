//! Smaller boards: crop, delete bands, then simplify cells.

use std::ops::Range;

use super::{Board, Boards, Case};
use crate::shrink::{adopt, delete_stretches};
use crate::{Fails, OutOfTime};

/// Moves that take many runs for each cell are kept for boards up to this size.
const SMALL_BOARD: usize = 150;

pub(super) fn shrink(
    rules: &Boards,
    case: &mut Case,
    fails: &mut Fails<'_, Case>,
) -> Result<(), OutOfTime> {
    let mut shrinker = Shrinker { rules, case, fails };
    let before = shrinker.case.clone();
    if !rules.has_fixed_size() {
        shrinker.delete_bands()?;
    }
    shrinker.shorten_length()?;
    // Cells are worth simplifying only once no more of them can go.
    if *shrinker.case == before {
        shrinker.paint_over()?;
        if !rules.has_fixed_size() {
            shrinker.lower_letters()?;
            // A row takes fewer lines to show than a column.
            if before.board.height() > before.board.width() {
                shrinker.offer_board(shrinker.case.board.transposed())?;
            }
        }
    }
    if *shrinker.case == before
        && !rules.has_fixed_size()
        && before.board.cells().len() <= SMALL_BOARD
    {
        shrinker.delete_and_fix()?;
    }
    Ok(())
}

struct Shrinker<'a, 'f> {
    rules: &'a Boards,
    case: &'a mut Case,
    fails: &'a mut Fails<'f, Case>,
}

/// `board` without some rows and columns; `None` if nothing is left.
fn without(board: &Board, rows: &Range<usize>, columns: &Range<usize>) -> Option<Board> {
    let skip = |at: usize, gap: &Range<usize>| if at < gap.start { at } else { at + gap.len() };
    let (height, width) = (board.height() - rows.len(), board.width() - columns.len());
    (height * width > 0).then(|| {
        Board::from_fn(height, width, |row, column| {
            board.get(skip(row, rows), skip(column, columns))
        })
    })
}

impl Shrinker<'_, '_> {
    fn offer(&mut self, candidate: Case) -> Result<bool, OutOfTime> {
        Ok(candidate != *self.case
            && self.rules.contains(&candidate)
            && adopt(self.case, candidate, self.fails)?)
    }

    fn offer_board(&mut self, board: Board) -> Result<bool, OutOfTime> {
        self.offer(self.case.with_board(board))
    }

    /// Deletes lines, with the length as it is and shortened to match.
    fn delete(&mut self, rows: Range<usize>, columns: Range<usize>) -> Result<bool, OutOfTime> {
        let Some(board) = without(&self.case.board, &rows, &columns) else {
            return Ok(false);
        };
        let shorter = self.case.length.saturating_sub(rows.len().max(columns.len()));
        Ok(self.offer_board(board.clone())? || self.offer(Case::with_length(board, shorter))?)
    }

    fn delete_bands(&mut self) -> Result<(), OutOfTime> {
        if self.rules.square {
            // A square loses as many columns as rows: at each edge, or anywhere once it is small.
            return delete_stretches(self.case.board.height(), &mut |rows| {
                let last = self.case.board.width() - rows.len();
                let anywhere = (0..last).take_while(|_| rows.len() == 1 && last <= 12);
                for start in [last, 0, rows.start].into_iter().chain(anywhere) {
                    if self.delete(rows.clone(), start..start + rows.len())? {
                        return Ok(true);
                    }
                }
                Ok(false)
            });
        }
        while self.delete_a_half()? {}
        delete_stretches(self.case.board.height(), &mut |rows| self.delete(rows, 0..0))?;
        delete_stretches(self.case.board.width(), &mut |columns| self.delete(0..0, columns))?;
        self.trim_both_ends()
    }

    /// Where every row is needed, finding that out takes many runs, and they should be on few columns.
    fn delete_a_half(&mut self) -> Result<bool, OutOfTime> {
        let (height, width) = (self.case.board.height(), self.case.board.width());
        Ok(height * width > SMALL_BOARD
            && (self.delete(height / 2..height, 0..0)?
                || self.delete(0..height / 2, 0..0)?
                || self.delete(0..0, width / 2..width)?
                || self.delete(0..0, 0..width / 2)?))
    }

    /// What is symmetric may survive only the loss of both its ends.
    fn trim_both_ends(&mut self) -> Result<(), OutOfTime> {
        for (rows, columns) in [(1, 0), (0, 1), (1, 1)] {
            let board = &self.case.board;
            let (height, width) = (board.height(), board.width());
            let once = without(board, &(height - rows..height), &(width - columns..width));
            let twice = once.as_ref().and_then(|once| without(once, &(0..rows), &(0..columns)));
            for (board, less) in [(&once, 0), (&twice, 0), (&twice, 2)] {
                let length = self.case.length.saturating_sub(less);
                if let Some(board) = board.clone()
                    && self.offer(Case { board, length })?
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn shorten_length(&mut self) -> Result<(), OutOfTime> {
        for length in 1..self.case.length {
            if self.offer(Case::with_length(self.case.board.clone(), length))? {
                break;
            }
        }
        Ok(())
    }

    /// Paints a plain background over bands of rows, bands of columns, then single cells.
    fn paint_over(&mut self) -> Result<(), OutOfTime> {
        let (height, width) = (self.case.board.height(), self.case.board.width());
        let plain = match self.rules.has_fixed_size() {
            true => self.rules.calm((height, width)),
            false => Board::from_fn(height, width, |_, _| self.rules.alphabet[0]),
        };
        if self.rules.has_fixed_size() {
            self.paint_halves(&plain)?;
        }
        let groupings: [&dyn Fn(usize) -> usize; 3] =
            [&|at| at / width, &|at| at % width, &|at| at];
        for group_of in groupings {
            let differs = |&at: &usize| self.case.board.cells()[at] != plain.cells()[at];
            let mut groups: Vec<usize> =
                (0..height * width).filter(differs).map(group_of).collect();
            groups.sort_unstable();
            groups.dedup();
            delete_stretches(groups.len(), &mut |stretch| {
                let band = groups[stretch.start]..=groups[stretch.end - 1];
                let mut board = self.case.board.clone();
                for (at, cell) in board.cells_mut().iter_mut().enumerate() {
                    if band.contains(&group_of(at)) {
                        *cell = plain.cells()[at];
                    }
                }
                let painted = self.offer_board(board)?;
                if painted {
                    groups.drain(stretch);
                }
                Ok(painted)
            })?;
        }
        Ok(())
    }

    /// Closes in on the failure from all sides, so that a slow program's few runs paint most cells.
    fn paint_halves(&mut self, plain: &Board) -> Result<(), OutOfTime> {
        for is_by_columns in [false, true] {
            let mut kept = 0..if is_by_columns { plain.width() } else { plain.height() };
            'halving: while kept.len() > 1 {
                let middle = kept.start.midpoint(kept.end);
                for half in [kept.start..middle, middle..kept.end] {
                    let board = Board::from_fn(plain.height(), plain.width(), |row, column| {
                        let is_kept = half.contains(if is_by_columns { &column } else { &row });
                        if is_kept { &self.case.board } else { plain }.get(row, column)
                    });
                    if board == self.case.board || self.offer_board(board)? {
                        kept = half;
                        continue 'halving;
                    }
                }
                break;
            }
        }
        Ok(())
    }

    /// The letters on the board, in order of first appearance.
    fn letters(&self) -> Vec<u8> {
        let mut letters = Vec::new();
        for letter in self.case.board.cells() {
            if !letters.contains(letter) {
                letters.push(*letter);
            }
        }
        letters
    }

    /// Moves whole letters toward the front of the alphabet, merging or exchanging them.
    fn lower_letters(&mut self) -> Result<(), OutOfTime> {
        for letter in self.letters() {
            let earlier = self.rules.alphabet.iter().take_while(|&&earlier| earlier != letter);
            'letter: for &lower in earlier.take(8) {
                let seen_first = self.letters().into_iter().find(|it| [letter, lower].contains(it));
                for in_return in [lower, letter] {
                    let mut board = self.case.board.clone();
                    for cell in
                        board.cells_mut().iter_mut().filter(|it| [letter, lower].contains(it))
                    {
                        *cell = if *cell == letter { lower } else { in_return };
                    }
                    let progress = in_return == lower || seen_first == Some(letter);
                    if progress && self.offer_board(board)? {
                        break 'letter;
                    }
                }
            }
        }
        Ok(())
    }

    /// Escapes a local minimum: deletes a line that the failure needs, and changes one cell, or
    /// takes the deleted row from another height on one side of the board.
    fn delete_and_fix(&mut self) -> Result<(), OutOfTime> {
        let board = self.case.board.clone();
        let (height, width) = (board.height(), board.width());
        let ends =
            |len: usize| (0..len).filter(move |&at| at < 3 || at + 3 >= len).map(|at| at..at + 1);
        let cuts: Vec<_> = match self.rules.square {
            true => [(0, 0), (0, width - 1), (height - 1, 0), (height - 1, width - 1)]
                .map(|(row, column)| (row..row + 1, column..column + 1))
                .into(),
            false => ends(height)
                .map(|rows| (rows, 0..0))
                .chain(ends(width).map(|columns| (0..0, columns)))
                .collect(),
        };
        let letters = self.letters();
        for smaller in cuts.iter().filter_map(|(rows, columns)| without(&board, rows, columns)) {
            for at in 0..smaller.cells().len() {
                for &letter in letters.iter().take(4) {
                    let mut fixed = smaller.clone();
                    fixed.cells_mut()[at] = letter;
                    if self.offer_board(fixed)? {
                        return Ok(());
                    }
                }
            }
        }
        for split in (1..width).filter(|_| height > 1 && height <= 12) {
            for gaps in (0..height * height).map(|both| [both / height, both % height]) {
                let stepped = Board::from_fn(height - 1, width, |row, column| {
                    board.get(row + usize::from(row >= gaps[usize::from(column >= split)]), column)
                });
                if self.offer_board(stepped)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
