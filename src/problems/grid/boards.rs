//! The boards that a puzzle allows, and a short recipe for a random one: a shape, a palette, a fill, then features.

use std::ops::RangeInclusive;

use super::board::{Board, Case};
use super::features::{self, Motif, Route, Segment};
use crate::Family;
use crate::values::grids::{self, Shape};
use crate::values::{Random, sizes};

pub(crate) const ALPHABET: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// The legal cases of a puzzle, in the library or at its judge.
#[derive(Clone)]
pub(crate) struct Boards {
    pub(crate) sides: RangeInclusive<usize>,
    pub(crate) square: bool,
    pub(crate) alphabet: &'static [u8],
    /// The most that a case's length may be; 1 for puzzles that have none.
    pub(crate) longest_length: usize,
    pub(crate) motif: Motif,
    /// Boards of more cells are drawn rarely, because the reference is slow on them.
    pub(crate) usual_cells: usize,
    /// The judge's largest side.
    pub(crate) judge_side: usize,
    /// Whole classes of small boards to enumerate.
    pub(crate) enumerations: fn(usize) -> Vec<Family<Case>>,
}

impl Boards {
    /// The same, with no side above `max_size` unless the rules demand it.
    pub(crate) fn up_to(mut self, max_size: Option<usize>) -> Self {
        let (least, most) = self.sides.into_inner();
        self.sides = least..=max_size.map_or(most, |cap| cap.clamp(least, most));
        self
    }

    pub(crate) fn contains(&self, case: &Case) -> bool {
        let Case { board, length } = case;
        self.sides.contains(&board.height())
            && self.sides.contains(&board.width())
            && (!self.square || board.height() == board.width())
            && (1..=self.longest_length).contains(length)
            && (self.alphabet == ALPHABET
                || board.cells().iter().all(|it| self.alphabet.contains(it)))
    }

    pub(super) fn has_fixed_size(&self) -> bool {
        self.sides.start() == self.sides.end()
    }

    /// The dullest board of a shape: where nothing can be deleted, shrinking paints this instead.
    pub(super) fn calm(&self, shape: Shape) -> Board {
        grids::diagonals(shape, &self.alphabet[..3]).into()
    }

    /// The alphabet in a random order. Small palettes are prefixes of it, so any letters may meet.
    pub(super) fn shuffled_alphabet(&self, random: &mut Random) -> Vec<u8> {
        let mut letters = self.alphabet.to_vec();
        for place in 0..letters.len().min(6) {
            let chosen = random.between(place..=letters.len() - 1);
            letters.swap(place, chosen);
        }
        letters
    }

    pub(super) fn shape(&self, random: &mut Random) -> Shape {
        let least = *self.sides.start();
        let cells = if random.one_in(16) { 5 * self.usual_cells } else { self.usual_cells };
        let long = sizes::length(random, sizes::within(random.size, self.sides.clone()));
        if random.purpose.fills_size() {
            return (long, long);
        }
        if self.square {
            let side = if long * long > cells { random.biased(least..=long) } else { long };
            return (side, side);
        }
        let short = random.biased(least..=(cells / long).clamp(least, long));
        if random.one_in(2) { (long, short) } else { (short, long) }
    }

    pub(super) fn any_length(&self, random: &mut Random, board: &Board) -> usize {
        let most = self.longest_length.min(board.longer_side() + 1);
        let most = if random.one_in(3) { most.min(8) } else { most };
        random.biased(1..=most)
    }

    pub(super) fn recipe(&self, random: &mut Random, shape: Shape) -> Case {
        let letters = self.shuffled_alphabet(random);
        // Features raise the answer, so some boards have none, and more letters, to keep it low.
        let is_bare = random.one_in(5);
        let palettes: &[usize] =
            if is_bare { &[3, 4, 4, 5, 26] } else { &[2, 2, 2, 2, 3, 3, 3, 4, 4, 1, 6, 26] };
        let used = random.pick(palettes).min(letters.len());
        let fill = if is_bare { [grids::noise, grids::quiet][random.below(2)] } else { grids::any };
        let mut board = Board::from(fill(random, shape, &letters[..used]));
        let length = self.any_length(random, &board);

        // Rivals of nearly one length test which of them a solver keeps.
        let mut wanted = (length > 1).then_some(length);
        for _ in 0..if is_bare { 0 } else { random.pick(&[0, 0, 1, 1, 1, 2, 2, 4]) } {
            // Ink is the fill's own letters, or starts with one that the fill has left unused.
            let mut ink = letters[..(used + random.below(2)).clamp(2, letters.len())].to_vec();
            let turn = random.pick(&[1, 1, 0, 2]);
            ink.rotate_right(turn);
            if matches!(self.motif, Motif::Block) && random.one_in(2) {
                let depth = random.biased(2..=2 + shape.0 * shape.1 / 4);
                let ink = if random.one_in(2) { &letters } else { &ink };
                let route = Route::any(random, &board);
                features::cascade(random, &mut board, ink, depth, route);
                continue;
            }
            let place = Segment::any(random, &board, wanted);
            let near_miss = random.one_in(4);
            self.motif.plant(random, &mut board, place, &ink, near_miss);
            wanted = random.one_in(2).then(|| (place.length + random.below(3)).max(2) - 1);
        }
        for _ in 0..random.pick(&[0, 0, 0, 1, 1, 2]) {
            let (row, column) = (random.biased(0..=shape.0 - 1), random.biased(0..=shape.1 - 1));
            board.paint(row, column, random.pick(&letters[..letters.len().min(used + 1)]));
        }
        // A solver may skip a line that it has seen before, though its neighbours differ.
        if random.one_in(8) {
            let (from, to) = (random.below(shape.0), random.below(shape.0));
            board.cells_mut().copy_within(from * shape.1..(from + 1) * shape.1, to * shape.1);
        }
        if shape.0 == shape.1 && random.one_in(4) {
            board = board.transposed();
        }
        Case { board, length }
    }
}
