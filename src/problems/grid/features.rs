//! What a puzzle looks for, planted into a board.

use super::Board;
use crate::values::Random;

/// The kind of feature that decides a puzzle's answer.
#[derive(Clone, Copy)]
pub(crate) enum Motif {
    Run,
    Block,
    Palindrome,
}

/// A stretch of one row or column.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) vertical: bool,
    pub(super) line: usize,
    pub(super) start: usize,
    pub(super) length: usize,
}

/// How many lines run in one direction, and how long they are.
pub(super) fn lines(board: &Board, vertical: bool) -> (usize, usize) {
    match vertical {
        true => (board.width(), board.height()),
        false => (board.height(), board.width()),
    }
}

impl Segment {
    /// A segment that favours edges, corners and word boundaries; of `length` if that fits.
    pub(super) fn any(random: &mut Random, board: &Board, length: Option<usize>) -> Segment {
        let vertical = random.below(board.height() + board.width()) >= board.width();
        let (count, room) = lines(board, vertical);
        let length = length.unwrap_or_else(|| match random.below(4) {
            0 => 2 + random.below(4),
            _ => random.biased(1..=room),
        });
        let length = length.min(room);
        let start = match random.one_in(3) {
            true => {
                random.biased(0..=room).saturating_sub(random.below(length + 1)).min(room - length)
            }
            false => random.biased(0..=room - length),
        };
        Segment { vertical, line: random.biased(0..=count - 1), start, length }
    }

    /// One cell shorter and in the other direction, as far from this as a square board allows.
    pub(super) fn rival(self, side: usize) -> Segment {
        let length = self.length - 1;
        let line = if self.start == 0 { side - 1 } else { 0 };
        let start = if self.line < side / 2 { side - length } else { 0 };
        Segment { vertical: !self.vertical, line, start, length }
    }

    /// Plants longer palindromes beside this one, each with one pair wrong: the innermost, at both
    /// parities, and any other. They keep off the border and the middle line of a square board.
    pub(super) fn plant_near_misses(self, random: &mut Random, board: &mut Board, ink: &[u8]) {
        let side = board.height();
        let any_depth = random.below(self.length / 2);
        for (fifth, extra, depth) in [(1, 1, 0), (2, 2, 0), (4, 1 + random.below(2), any_depth)] {
            let length = self.length + extra;
            let Some(room) = side.checked_sub(length + 4) else { continue };
            let place =
                Segment { line: side * fifth / 5, start: 2 + random.below(room), length, ..self };
            Motif::Palindrome.plant(random, board, place, ink, false);
            place.spoil_pair(board, length / 2 - 1 - depth, ink);
        }
    }

    /// Makes the cell `along` the segment differ from its mirror image.
    fn spoil_pair(&self, board: &mut Board, along: usize, ink: &[u8]) {
        self.paint(board, along as isize, 0, ink[0]);
        self.paint(board, (self.length - 1 - along) as isize, 0, ink[ink.len() - 1]);
    }

    /// Paints the cell `along` the segment and `aside` from it, if it is on the board.
    fn paint(&self, board: &mut Board, along: isize, aside: isize, letter: u8) {
        let (line, at) =
            (self.line.wrapping_add_signed(aside), self.start.wrapping_add_signed(along));
        match self.vertical {
            true => board.paint(at, line, letter),
            false => board.paint(line, at, letter),
        }
    }
}

impl Motif {
    /// Plants the feature in the letters of `ink`; a `near_miss` has one thing wrong with it.
    pub(super) fn plant(
        self,
        random: &mut Random,
        board: &mut Board,
        place: Segment,
        ink: &[u8],
        near_miss: bool,
    ) {
        let length = place.length as isize;
        let spot = random.biased(0..=place.length - 1) as isize;
        let (letter, other) = (ink[0], ink[ink.len() - 1]);
        let side = match place.line {
            0 => 1,
            line if line + 1 == lines(board, place.vertical).0 => -1,
            _ => random.pick(&[1, -1]),
        };
        match self {
            // A run with a hole, and the candy that fills it one swap away.
            Motif::Run => {
                (0..length).for_each(|along| place.paint(board, along, 0, letter));
                let (hole, donor, aside) = match random.below(6) {
                    0 => return,
                    1 => (0, -1, 0),
                    2 => (length - 1, length, 0),
                    _ => (spot, spot, side),
                };
                place.paint(board, hole, 0, other);
                place.paint(board, donor + isize::from(near_miss), aside, letter);
            }
            Motif::Block => {
                for aside in 0..random.pick(&[2, 2, 2, 3, length.max(2)]) {
                    (0..length).for_each(|along| place.paint(board, along, aside * side, letter));
                }
                if near_miss {
                    place.paint(board, spot, 0, other);
                }
            }
            Motif::Palindrome => {
                let (style, mut bulk) = (random.below(6), random.fork());
                for along in 0..(length + 1) / 2 {
                    let letter = match style {
                        0 => letter,
                        1 => ink[along as usize % ink.len().min(2)],
                        2 => ink[along as usize % ink.len()],
                        _ => bulk.pick(ink),
                    };
                    place.paint(board, along, 0, letter);
                    place.paint(board, length - 1 - along, 0, letter);
                }
                // Unequal neighbours keep the length exact.
                place.paint(board, -1, 0, letter);
                place.paint(board, length, 0, other);
                if near_miss {
                    place.spoil_pair(board, spot as usize, ink);
                }
            }
        }
    }
}

/// Where a cascade ends, and how it gets there.
#[derive(Clone, Copy)]
pub(crate) struct Route {
    /// Climbing a level each round soon meets the ceiling. Going under, from wall to wall, can use
    /// up the whole board.
    pub(crate) goes_under: bool,
    pub(crate) left: usize,
    pub(crate) level: usize,
}

impl Route {
    pub(super) fn any(random: &mut Random, board: &Board) -> Route {
        Route {
            goes_under: random.one_in(2),
            left: random.biased(0..=board.width().saturating_sub(2)),
            level: random.pick(&[0, 0, 1, board.height() / 2]),
        }
    }
}

/// Replaces part of `board` with a chain reaction of up to `depth` rounds.
///
/// It is built backwards: each new square is pushed in between the two rows of the one before, or
/// under just one of its columns, so that one forms only when the new one has vanished.
pub(crate) fn cascade(
    random: &mut Random,
    board: &mut Board,
    letters: &[u8],
    depth: usize,
    route: Route,
) {
    let (height, width) = (board.height(), board.width());
    let Route { goes_under, mut left, mut level } = route;
    if height < 2 || width < 2 {
        return;
    }
    let mut stacks: Vec<Vec<u8>> = vec![Vec::new(); width];
    let (mut bulk, mut heading) = (random.fork(), random.pick(&[1, -1]));
    for round in 0..depth {
        let level_at = |place: usize| {
            let is_low = stacks[place].len().min(stacks[place + 1].len()) <= level;
            level + usize::from(round > 0 && !(goes_under && place != left && is_low))
        };
        let fits = |&place: &usize| {
            place < width - 1
                && (place..place + 2)
                    .all(|column| stacks[column].len().max(level_at(place)) + 2 <= height)
        };
        let mut moves = [heading, -heading, 0];
        moves.rotate_left(if goes_under { 0 } else { bulk.below(3) });
        let mut places = moves.into_iter().map(|step| left.wrapping_add_signed(step)).filter(fits);
        let Some(place) = places.next() else { break };
        level = level_at(place);
        heading = if place == left.wrapping_add_signed(-heading) { -heading } else { heading };
        left = place;
        for column in [left, left + 1] {
            let stack = &mut stacks[column];
            stack.extend((stack.len()..level).map(|below| board.get(height - 1 - below, column)));
            stack.splice(level..level, [letters[round % letters.len()]; 2]);
        }
    }
    for (column, stack) in stacks.iter().enumerate() {
        for (level, &letter) in stack.iter().enumerate() {
            board.paint(height - 1 - level, column, letter);
        }
    }
}
