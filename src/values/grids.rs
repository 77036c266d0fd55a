//! Patterns that cover a whole grid. Each takes the letters to use, most important first.

use super::{Purpose, Random};
use crate::tuning::values::{GRID_RARITY, HEAVIEST};

/// A grid's height and width.
pub type Shape = (usize, usize);

/// Grids of up to this many cells take a choice a cell, so a fuzzer can change just one.
const DRAWN_CELL_BY_CELL: usize = 64;

/// A rectangle of letters, row by row.
pub struct Grid {
    pub height: usize,
    pub width: usize,
    pub cells: Vec<u8>,
}

impl Grid {
    fn from_fn(height: usize, width: usize, letter: impl Fn(usize, usize) -> u8) -> Grid {
        let places = (0..height).flat_map(|row| (0..width).map(move |column| (row, column)));
        Grid { height, width, cells: places.map(|(row, column)| letter(row, column)).collect() }
    }

    fn get(&self, row: usize, column: usize) -> u8 {
        self.cells[row * self.width + column]
    }
}

/// Deals out a grid to a generator that asks for one row at a time.
#[derive(Default)]
pub struct Rows {
    /// Whether this input's rows are those of grids, once that is decided.
    is_wanted: Option<bool>,
    width: usize,
    cells: std::vec::IntoIter<i64>,
}

impl Rows {
    /// Whether it is time to [`start`](Self::start) a grid.
    pub fn is_due(&mut self, random: &mut Random) -> bool {
        let decide = || {
            random.purpose != Purpose::Long
                && random.purpose.wants_variety()
                && random.one_in(GRID_RARITY)
        };
        *self.is_wanted.get_or_insert_with(decide) && self.cells.len() == 0
    }

    /// Fills a grid with the values of `palette`, of which there are at most 256.
    pub fn start(&mut self, random: &mut Random, (height, width): Shape, palette: &[i64]) {
        if (1..=HEAVIEST).contains(&height.saturating_mul(width)) {
            let places: Vec<u8> = (0..=u8::MAX).take(palette.len()).collect();
            let cells = any(random, (height, width), &places).cells.into_iter();
            self.cells = Vec::from_iter(cells.map(|place| palette[usize::from(place)])).into_iter();
            self.width = width;
        }
    }

    /// The next row, if a grid of this width is being dealt.
    pub fn next(&mut self, width: usize) -> Option<Vec<i64>> {
        (width == self.width && self.cells.len() > 0)
            .then(|| self.cells.by_ref().take(width).collect())
    }
}

/// One of the fills, chosen at random.
pub fn any(random: &mut Random, shape: Shape, letters: &[u8]) -> Grid {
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
            Grid::from_fn(shape.0, shape.1, |row, column| tile.get(row % size.0, column % size.1))
        }
        10 => {
            let (tall, wide) = random.pick(&[(1, 2), (2, 1), (2, 2), (1, 3), (3, 1)]);
            let coarse = noise(random, (shape.0 / tall + 1, shape.1 / wide + 1), letters);
            Grid::from_fn(shape.0, shape.1, |row, column| coarse.get(row / tall, column / wide))
        }
        11 | 12 => clumps(random, shape, letters),
        13 => mirrored(&noise(random, shape, letters)),
        _ => quiet(random, shape, letters),
    }
}

/// Fills in reading order; `letter` sees the cells so far.
fn cell_by_cell(
    random: &mut Random,
    (height, width): Shape,
    mut letter: impl FnMut(&mut Random, &Grid, usize, usize) -> u8,
) -> Grid {
    let mut bulk = (height * width > DRAWN_CELL_BY_CELL).then(|| random.fork());
    let mut grid = Grid::from_fn(height, width, |_, _| 0);
    for row in 0..height {
        for column in 0..width {
            let letter = match &mut bulk {
                Some(bulk) => letter(bulk, &grid, row, column),
                None => letter(random, &grid, row, column),
            };
            grid.cells[row * width + column] = letter;
        }
    }
    grid
}

/// Every cell uniform and independent.
pub fn noise(random: &mut Random, shape: Shape, letters: &[u8]) -> Grid {
    cell_by_cell(random, shape, |random, _, _, _| random.pick(letters))
}

/// The first letter everywhere, but for one cell in `rarity`.
pub fn nearly_flat(random: &mut Random, shape: Shape, letters: &[u8], rarity: usize) -> Grid {
    let others = &letters[1.min(letters.len() - 1)..];
    cell_by_cell(random, shape, |random, _, _, _| match random.one_in(rarity) {
        true => random.pick(others),
        false => letters[0],
    })
}

/// Stripes, checks and diagonals: along each axis the letter advances by `step` every `span` cells.
pub fn periodic(
    (height, width): Shape,
    letters: &[u8],
    (row_step, row_span): (usize, usize),
    (column_step, column_span): (usize, usize),
) -> Grid {
    Grid::from_fn(height, width, |row, column| {
        letters[(row / row_span * row_step + column / column_span * column_step) % letters.len()]
    })
}

/// With three letters or more: no run, no square and no palindrome, so the lowest answers.
pub fn diagonals(shape: Shape, letters: &[u8]) -> Grid {
    periodic(shape, letters, (1, 1), (1, 1))
}

/// Like [`diagonals`] but irregular: a cell differs from its neighbours and, as far as the letters
/// allow, from those two steps away in a line or else from those at its corners.
pub fn quiet(random: &mut Random, shape: Shape, letters: &[u8]) -> Grid {
    let further = random.pick(&[[(0, -2), (2, 0)], [(1, -1), (1, 1)]]);
    cell_by_cell(random, shape, |random, grid, row, column| {
        let earlier = [(0, -1), (1, 0), further[0], further[1]].map(|(up, right)| {
            let column = column.checked_add_signed(right).filter(|&column| column < shape.1)?;
            Some(grid.get(row.checked_sub(up)?, column))
        });
        let start = random.below(letters.len());
        let turn = letters.iter().cycle().skip(start).take(letters.len().min(5));
        let distance =
            |letter: &&u8| earlier.iter().take_while(|&&other| other != Some(**letter)).count();
        turn.max_by_key(distance).copied().unwrap_or(letters[0])
    })
}

/// Patches and long runs: most cells copy a neighbour.
fn clumps(random: &mut Random, shape: Shape, letters: &[u8]) -> Grid {
    let rarity = random.pick(&[2, 3, 6, 24]);
    let from_above = random.below(5);
    cell_by_cell(random, shape, |random, grid, row, column| {
        match (random.one_in(rarity), random.below(4) < from_above) {
            (false, true) if row > 0 => grid.get(row - 1, column),
            (false, false) if column > 0 => grid.get(row, column - 1),
            _ => random.pick(letters),
        }
    })
}

/// Every row a palindrome.
pub fn mirrored(grid: &Grid) -> Grid {
    let last = grid.width - 1;
    Grid::from_fn(grid.height, grid.width, |row, at| grid.get(row, at.min(last - at)))
}
