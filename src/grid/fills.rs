//! Patterns that cover a whole board. Each takes the letters to use, most important first.

use super::Board;
use crate::engine::draw::Random;

/// A board's height and width.
pub(super) type Shape = (usize, usize);

/// Boards up to this many cells take a choice a cell, so a fuzzer can change just one.
const DRAWN_CELL_BY_CELL: usize = 64;

/// One of the fills, chosen at random.
pub(super) fn any(random: &mut Random<'_>, shape: Shape, letters: &[u8]) -> Board {
    match random.below(16) {
        0..=4 => noise(random, shape, letters),
        5 | 6 => {
            let cells = shape.0 * shape.1;
            let rarity = random.pick(&[3, 6, 20, cells / 3, cells]).max(2);
            nearly_flat(random, shape, letters, rarity)
        }
        7 | 8 => {
            let mut pace = || (random.below(3), 1 + random.below(2));
            periodic(shape, letters, pace(), pace())
        }
        9 => {
            let (height, width) = (random.biased(1..=shape.0), random.biased(1..=shape.1));
            let size = random.pick(&[(1, width), (height, 1), (height.min(4), width.min(4))]);
            let tile = noise(random, size, letters);
            Board::from_fn(shape.0, shape.1, |row, column| tile.get(row % size.0, column % size.1))
        }
        10 => {
            let (tall, wide) = random.pick(&[(1, 2), (2, 1), (2, 2), (1, 3), (3, 1)]);
            let coarse = noise(random, (shape.0 / tall + 1, shape.1 / wide + 1), letters);
            Board::from_fn(shape.0, shape.1, |row, column| coarse.get(row / tall, column / wide))
        }
        11 | 12 => clumps(random, shape, letters),
        13 => mirrored(&noise(random, shape, letters)),
        _ => quiet(random, shape, letters),
    }
}

/// Fills in reading order; `letter` sees the cells so far.
fn cell_by_cell(
    random: &mut Random<'_>,
    (height, width): Shape,
    mut letter: impl FnMut(&mut Random<'_>, &Board, usize, usize) -> u8,
) -> Board {
    let mut bulk = (height * width > DRAWN_CELL_BY_CELL).then(|| random.fork());
    let mut board = Board::blank(height, width);
    for row in 0..height {
        for column in 0..width {
            let letter = match &mut bulk {
                Some(bulk) => letter(bulk, &board, row, column),
                None => letter(random, &board, row, column),
            };
            board.paint(row, column, letter);
        }
    }
    board
}

/// Every cell uniform and independent.
pub(crate) fn noise(random: &mut Random<'_>, shape: Shape, letters: &[u8]) -> Board {
    cell_by_cell(random, shape, |random, _, _, _| random.pick(letters))
}

/// The first letter everywhere, but for one cell in `rarity`.
pub(crate) fn nearly_flat(
    random: &mut Random<'_>,
    shape: Shape,
    letters: &[u8],
    rarity: usize,
) -> Board {
    let others = &letters[1.min(letters.len() - 1)..];
    cell_by_cell(random, shape, |random, _, _, _| match random.one_in(rarity) {
        true => random.pick(others),
        false => letters[0],
    })
}

/// Stripes, checks and diagonals: along each axis the letter advances by `step` every `span` cells.
pub(super) fn periodic(
    (height, width): Shape,
    letters: &[u8],
    (row_step, row_span): (usize, usize),
    (column_step, column_span): (usize, usize),
) -> Board {
    Board::from_fn(height, width, |row, column| {
        letters[(row / row_span * row_step + column / column_span * column_step) % letters.len()]
    })
}

/// With three letters or more: no run, no square and no palindrome, so the lowest answers.
pub(super) fn diagonals(shape: Shape, letters: &[u8]) -> Board {
    periodic(shape, letters, (1, 1), (1, 1))
}

/// Like [`diagonals`] but irregular: a cell differs from its neighbours and, as far as the letters
/// allow, from those two steps away in a line or else from those at its corners.
pub(super) fn quiet(random: &mut Random<'_>, shape: Shape, letters: &[u8]) -> Board {
    let further = random.pick(&[[(0, -2), (2, 0)], [(1, -1), (1, 1)]]);
    cell_by_cell(random, shape, |random, board, row, column| {
        let earlier = [(0, -1), (1, 0), further[0], further[1]].map(|(up, right)| {
            let column = column.checked_add_signed(right).filter(|&it| it < shape.1)?;
            Some(board.get(row.checked_sub(up)?, column))
        });
        let start = random.below(letters.len());
        let turn = letters.iter().cycle().skip(start).take(letters.len().min(5));
        let distance =
            |letter: &&u8| earlier.iter().take_while(|&&it| it != Some(**letter)).count();
        turn.max_by_key(distance).copied().unwrap_or(letters[0])
    })
}

/// Patches and long runs: most cells copy a neighbour.
fn clumps(random: &mut Random<'_>, shape: Shape, letters: &[u8]) -> Board {
    let rarity = random.pick(&[2, 3, 6, 24]);
    let from_above = random.below(5);
    cell_by_cell(random, shape, |random, board, row, column| {
        match (random.one_in(rarity), random.below(4) < from_above) {
            (false, true) if row > 0 => board.get(row - 1, column),
            (false, false) if column > 0 => board.get(row, column - 1),
            _ => random.pick(letters),
        }
    })
}

/// Every row a palindrome.
pub(super) fn mirrored(board: &Board) -> Board {
    let last = board.width() - 1;
    Board::from_fn(board.height(), board.width(), |row, at| board.get(row, at.min(last - at)))
}
