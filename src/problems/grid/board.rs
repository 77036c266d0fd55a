//! The input that all built-in solvers take.

use std::fmt;
use std::str::FromStr;

use super::storage::Storage;
use crate::generate::Buffer;
use crate::values::grids::Grid;

/// Zero bytes before the first cell and after the last, so a vector load may hang over either end.
pub(crate) const MARGIN: usize = 96;

/// A rectangle of the letters `A` to `Z`, at least 1×1.
///
/// It parses from rows separated by `/` or white space, and prints one row a line.
///
/// ```
/// let board: twincheck::problems::Board = "CCP/CCP".parse()?;
/// assert_eq!((board.height(), board.width()), (2, 3));
/// # Ok::<(), twincheck::problems::BoardError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Board {
    height: usize,
    width: usize,
    /// The rows, top first, between two margins.
    padded: Storage,
}

/// Why some rows are not a [`Board`]. Rows and columns count from 1.
///
/// ```
/// use twincheck::problems::{Board, BoardError};
///
/// let ragged: BoardError = "CCP/CC".parse::<Board>().unwrap_err();
/// println!("{ragged}");
/// ```
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum BoardError {
    #[error("a board needs at least one cell")]
    Empty,
    #[error("row {row} has {found} cells, but the first has {expected}")]
    Ragged { row: usize, found: usize, expected: usize },
    #[error("row {row}, column {column} is not one of the letters A to Z")]
    NotALetter { row: usize, column: usize },
}

impl Board {
    /// A board with these rows, top first.
    pub fn from_rows(rows: impl IntoIterator<Item: AsRef<[u8]>>) -> Result<Board, BoardError> {
        let mut board = Rows::default();
        for (row, letters) in (1..).zip(rows) {
            let letters = letters.as_ref();
            if let Some(at) = letters.iter().position(|letter| !letter.is_ascii_uppercase()) {
                return Err(BoardError::NotALetter { row, column: at + 1 });
            }
            if board.height > 0 && letters.len() != board.width {
                return Err(BoardError::Ragged {
                    row,
                    found: letters.len(),
                    expected: board.width,
                });
            }
            board.push(letters);
        }
        board.finish().ok_or(BoardError::Empty)
    }

    pub(crate) fn from_fn(
        height: usize,
        width: usize,
        mut letter: impl FnMut(usize, usize) -> u8,
    ) -> Board {
        let mut board = Board::blank(height, width);
        for (row, cells) in board.cells_mut().chunks_exact_mut(width).enumerate() {
            for (column, cell) in cells.iter_mut().enumerate() {
                *cell = letter(row, column);
            }
        }
        board
    }

    /// A board of zeros, for the caller to fill.
    pub(crate) fn blank(height: usize, width: usize) -> Board {
        Board { height, width, padded: Storage::zeroed(height * width + 2 * MARGIN) }
    }

    /// The same, with a guard page right after its margins or right before them, as its cells decide.
    pub(crate) fn guarded(self) -> Board {
        let is_at_end = (self.height + usize::from(self.get(0, 0))).is_multiple_of(2);
        let buffer =
            if is_at_end { Buffer::at_end(&self.padded) } else { Buffer::new(&self.padded, 0) };
        Board { padded: Storage::Guarded(buffer), ..self }
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The rows, top first, as ASCII letters.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &[u8]> + ExactSizeIterator {
        self.cells().chunks_exact(self.width)
    }

    pub(crate) fn longer_side(&self) -> usize {
        self.height.max(self.width)
    }

    pub(crate) fn cells(&self) -> &[u8] {
        &self.padded[MARGIN..self.padded.len() - MARGIN]
    }

    pub(crate) fn cells_mut(&mut self) -> &mut [u8] {
        let end = self.padded.len() - MARGIN;
        &mut self.padded[MARGIN..end]
    }

    pub(crate) fn view(&self) -> View<'_> {
        View { height: self.height, width: self.width, padded: &self.padded }
    }

    pub(crate) fn get(&self, row: usize, column: usize) -> u8 {
        self.padded[MARGIN + row * self.width + column]
    }

    /// Sets a cell, or does nothing if it lies off the board.
    pub(crate) fn paint(&mut self, row: usize, column: usize, letter: u8) {
        if row < self.height && column < self.width {
            self.padded[MARGIN + row * self.width + column] = letter;
        }
    }

    pub(crate) fn transposed(&self) -> Board {
        // Bands of rows keep the lines being read in the cache.
        const BAND: usize = 64;
        let mut turned = Board::blank(self.width, self.height);
        for (band, rows) in self.cells().chunks(BAND * self.width).enumerate() {
            for (column, line) in turned.cells_mut().chunks_exact_mut(self.height).enumerate() {
                for (cell, row) in line[band * BAND..].iter_mut().zip(rows.chunks_exact(self.width))
                {
                    *cell = row[column];
                }
            }
        }
        turned
    }
}

#[doc(hidden)]
impl From<Grid> for Board {
    fn from(grid: Grid) -> Board {
        let mut board = Board::blank(grid.height, grid.width);
        board.cells_mut().copy_from_slice(&grid.cells);
        board
    }
}

/// A board as plain values, so that an inner loop keeps them in registers and does not ask at each
/// load where the cells are stored.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    height: usize,
    width: usize,
    padded: &'a [u8],
}

impl<'a> View<'a> {
    pub(crate) fn height(self) -> usize {
        self.height
    }

    pub(crate) fn width(self) -> usize {
        self.width
    }

    /// The cells with their margins: cell `i` is at `MARGIN + i`.
    pub(crate) fn padded(self) -> &'a [u8] {
        self.padded
    }

    pub(crate) fn rows(self) -> impl Iterator<Item = &'a [u8]> {
        self.padded[MARGIN..self.padded.len() - MARGIN].chunks_exact(self.width)
    }
}

/// A board that grows a row at a time, taking memory only for rows that have arrived.
pub(super) struct Rows {
    pub(super) height: usize,
    pub(super) width: usize,
    padded: Storage,
}

impl Default for Rows {
    fn default() -> Self {
        Rows { height: 0, width: 0, padded: Storage::zeroed(2 * MARGIN) }
    }
}

impl Rows {
    /// The caller has checked that `letters` are capitals, and as many as in earlier rows.
    pub(super) fn push(&mut self, letters: &[u8]) {
        let start = MARGIN + self.height * self.width;
        self.height += 1;
        self.width = letters.len();
        self.padded.grow_to(start + self.width + MARGIN);
        self.padded[start..][..self.width].copy_from_slice(letters);
    }

    pub(super) fn finish(self) -> Option<Board> {
        let Rows { height, width, padded } = self;
        (height * width > 0).then_some(Board { height, width, padded })
    }
}

impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Board, BoardError> {
        let rows = text.split(|c: char| c == '/' || c.is_whitespace());
        Board::from_rows(rows.filter(|row| !row.is_empty()))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows().try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(row)))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_string().trim_end().replace('\n', "/"))
    }
}

/// One question: a board and, for `palindrome-count`, the length to count.
///
/// ```
/// use twincheck::problems::{Case, palindrome_count};
///
/// assert_eq!(palindrome_count().solve("reference", &Case::with_length("ABABA".parse()?, 3)), Ok(3));
/// # Ok::<(), twincheck::problems::BoardError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub(crate) board: Board,
    pub(crate) length: usize,
}

impl Case {
    /// A case whose length is 1.
    pub fn new(board: Board) -> Case {
        Case::with_length(board, 1)
    }

    /// A case for `palindrome-count`. A length of 0, or one that no line holds, counts nothing.
    pub fn with_length(board: Board, length: usize) -> Case {
        Case { board, length }
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The length of the windows to count.
    pub fn length(&self) -> usize {
        self.length
    }

    pub(crate) fn with_board(&self, board: Board) -> Case {
        Case::with_length(board, self.length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rectangles_of_capitals_are_boards() {
        assert_eq!("".parse::<Board>(), Err(BoardError::Empty));
        assert_eq!(Board::from_rows([""]), Err(BoardError::Empty));
        assert_eq!(
            "AB/A".parse::<Board>(),
            Err(BoardError::Ragged { row: 2, found: 1, expected: 2 })
        );
        assert_eq!("AB/A?".parse::<Board>(), Err(BoardError::NotALetter { row: 2, column: 2 }));
    }

    #[test]
    fn transposing_exchanges_rows_and_columns() {
        let letter = |row: usize, column: usize| b'A' + ((row * 7 + column) % 26) as u8;
        let turned = Board::from_fn(3, 130, |row, column| letter(column, row));
        assert_eq!(Board::from_fn(130, 3, letter).transposed(), turned);
    }
}
