//! The boards that are tried by name: the smallest, the extremes, and whole classes of small ones.

use super::features::{self, Route, Segment};
use super::{Board, Boards, Case};
use crate::values::Random;
use crate::values::grids::{self, Shape};
use crate::{Draw, Family};

/// Widths on each side of a vector, a word, a double word and a byte counter.
const WORD_SIDES: [usize; 4] = [32, 64, 128, 256];

/// Past where numbers sort differently as text, and still quick for the plainest solution.
const TWO_DIGIT_SIDE: usize = 12;

#[derive(Clone, Copy)]
enum Length {
    /// The whole line, less this many cells.
    Line(usize),
    Even,
    Odd,
    Short,
}

/// Where a line lies, or a feature lies in it, in halves of the room: 0, 1 or 2.
const FIRST: usize = 0;
const MIDDLE: usize = 1;
const LAST: usize = 2;

/// Vertical or not, which line, where in it, how long. A slow program may see only these eight, so
/// between them they touch every edge in both directions with both parities. Later rounds flip them.
const PLACES: [(bool, usize, usize, Length); 8] = [
    (true, LAST, FIRST, Length::Line(0)),
    (false, FIRST, FIRST, Length::Even),
    (false, MIDDLE, LAST, Length::Odd),
    (true, FIRST, LAST, Length::Even),
    (true, MIDDLE, FIRST, Length::Odd),
    (false, LAST, FIRST, Length::Line(0)),
    (true, LAST, LAST, Length::Line(1)),
    (false, MIDDLE, MIDDLE, Length::Short),
];

pub(super) fn all(rules: &Boards) -> Vec<Family<Case>> {
    let (least, most) = rules.sides.clone().into_inner();
    let mut families = Vec::new();
    let mut add = |name: &str, size, count, member: Member| {
        let rules = rules.clone();
        let member = move |index, draw: &mut Draw<'_>| {
            Some(member(&rules, size, index as usize, &mut draw.recipe()))
        };
        // Where the size is fixed there is no ladder of sizes to wait for.
        let due = if least == most { 0 } else { size };
        families.push(Family::edge(name, due, count as u64, member));
    };
    let square: Member = |rules, side, index, random| edge_case(rules, (side, side), index, random);
    if rules.has_fixed_size() {
        add("extremes and edges", most, 80, square);
    } else {
        add("one letter", least.max(2), rules.alphabet.len(), one_letter);
        add("lowest answers", most.min(4), 16, lowest);
        add("extremes and edges", most.min(5), 20, square);
        // Out of turn, since a slow program may never get to the rest.
        add("two-digit sides", most.min(5), 20, |rules, _, index, random| {
            let side = TWO_DIGIT_SIDE.min(*rules.sides.end());
            edge_case(rules, (side, side), index, random)
        });
        add("the judge's largest boards", most.min(5), 1, |rules, _, index, random| {
            let side = rules.judge_side.min(*rules.sides.end());
            edge_case(rules, (side, side), index, random)
        });
        add("the judge's largest boards", most.min(rules.judge_side), 20, square);
    }
    if !rules.square {
        add("thin boards", most.min(rules.judge_side), 40, thin);
        for word in WORD_SIDES.into_iter().filter(|&word| word < most) {
            add("widths around a word", word + 1, 120, |rules, side, index, random| {
                thin(rules, side - index % 3, index / 3, random)
            });
        }
    }
    add("features of every length", most.min(130), 2 * most.min(130), every_length);
    // Some bugs, such as hash collisions, need no structure but sheer numbers of unrelated cells.
    let side = most.min(rules.judge_side);
    add("uniform boards", side, (1000 * rules.usual_cells / (side * side)).min(200), uniform);
    if most > rules.judge_side {
        add("boards beyond the judge's", most.min(rules.judge_side + 17), 3, square);
    }
    families.extend(smallest(rules));
    families.extend((rules.enumerations)(most));
    families
}

type Member = fn(&Boards, usize, usize, &mut Random) -> Case;

/// Every two-letter board of up to four cells that the rules allow.
fn smallest(rules: &Boards) -> Option<Family<Case>> {
    let shapes = [(1, 1), (1, 2), (2, 1), (1, 3), (3, 1), (2, 2)].into_iter();
    let allowed =
        |&(height, width): &Shape| [height, width].iter().all(|side| rules.sides.contains(side));
    let lengths = rules.longest_length.min(3);
    let classes =
        shapes.filter(allowed).flat_map(|shape| (1..=lengths).map(move |length| (shape, length)));
    let (count, member) = numbering(&rules.alphabet[..2], classes.collect());
    (count > 0).then(|| Family::smallest("the smallest boards", count, member))
}

/// A solver may reserve any one letter as a marker.
fn one_letter(rules: &Boards, side: usize, index: usize, _: &mut Random) -> Case {
    let side = side.min(*rules.sides.end());
    Case::new(Board::from_fn(side, side, |_, _| rules.alphabet[index]))
}

/// Small boards with so little on them that every way of scoring is the only way on some.
fn lowest(rules: &Boards, side: usize, index: usize, random: &mut Random) -> Case {
    let side = side.min(3 + index % 4 / 3);
    let letters = rules.shuffled_alphabet(random);
    let mut board =
        Board::from(grids::quiet(random, (side, side), &letters[..letters.len().min(4)]));
    if index % 2 == 1 {
        board.paint(random.below(side), random.below(side), random.pick(&letters[..3]));
    }
    Case { length: rules.any_length(random, &board), board }
}

fn uniform(rules: &Boards, side: usize, _: usize, random: &mut Random) -> Case {
    let letters = rules.shuffled_alphabet(random);
    let used = random.pick(&[2, 3, 4, 26, 26]).min(letters.len());
    let board = Board::from(grids::noise(random, (side, side), &letters[..used]));
    Case { length: rules.any_length(random, &board), board }
}

fn thin(rules: &Boards, side: usize, index: usize, random: &mut Random) -> Case {
    let short = (rules.sides.start() + random.below(3)).min(side);
    let shape = if index.is_multiple_of(2) { (short, side) } else { (side, short) };
    edge_case(rules, shape, index / 2, random)
}

fn every_length(rules: &Boards, most: usize, index: usize, random: &mut Random) -> Case {
    let (length, least) = (index / 2 + 1, *rules.sides.start());
    let long = (length + random.below(4)).clamp(least, most);
    let short = if rules.square { long } else { (least + random.below(3)).min(most) };
    let vertical = index % 2 == 1;
    let shape = if vertical { (long, short) } else { (short, long) };
    let (line, start) = (random.pick(&[0, short - 1]), random.pick(&[0, long - length]));
    planted(rules, shape, Segment { vertical, line, start, length }, random)
}

/// In every ten, two extreme fills and eight placed features.
fn edge_case(rules: &Boards, shape: Shape, index: usize, random: &mut Random) -> Case {
    let round = index / 10;
    let (vertical, line, offset, length) = match index % 10 {
        1 => return extreme(rules, shape, 2 * round, random),
        9 => return extreme(rules, shape, 2 * round + 1, random),
        0 => PLACES[0],
        place => PLACES[place - 1],
    };
    let flip = |half: usize, bit: usize| if round >> bit & 1 == 1 { LAST - half } else { half };
    let vertical = vertical != (round % 2 == 1);
    let (count, room) = if vertical { (shape.1, shape.0) } else { shape };
    let middling = random.between(room / 4..=room * 3 / 4);
    let length = match length {
        Length::Line(less) => room.saturating_sub(less),
        Length::Even => middling.next_multiple_of(2),
        Length::Odd => middling | 1,
        Length::Short => 2 + random.below(4),
    };
    let length = length.clamp(1, room);
    let (line, start) = (flip(line, 1) * (count - 1) / 2, flip(offset, 2) * (room - length) / 2);
    planted(rules, shape, Segment { vertical, line, start, length }, random)
}

/// One feature on a board with the lowest answer, so that it decides the answer.
fn planted(rules: &Boards, shape: Shape, place: Segment, random: &mut Random) -> Case {
    let mut letters = rules.shuffled_alphabet(random);
    letters.truncate(4);
    let mut board = Board::from(grids::diagonals(shape, &letters[letters.len() - 3..]));
    // Where boards are few, each also tests whether a near rival makes the solver stop looking, and
    // whether a near miss takes it in.
    if rules.has_fixed_size() && rules.longest_length == 1 && place.length > 8 {
        rules.motif.plant(random, &mut board, place.rival(shape.0), &letters, false);
        place.plant_near_misses(random, &mut board, &letters);
    }
    rules.motif.plant(random, &mut board, place, &letters, false);
    Case::with_length(board, place.length.min(rules.longest_length))
}

fn extreme(rules: &Boards, shape: Shape, index: usize, random: &mut Random) -> Case {
    let letters = rules.shuffled_alphabet(random);
    let flat = |has_odd_corner: bool| {
        Board::from_fn(shape.0, shape.1, |row, column| {
            letters[usize::from(has_odd_corner && row + column == 0)]
        })
    };
    let board = match index {
        0 => grids::diagonals(shape, &letters[..3]).into(),
        1 => grids::noise(random, shape, &letters[..3]).into(),
        // The highest answer. One odd corner keeps the board legal where a swap must exist.
        2 => flat(rules.square),
        3 => grids::periodic(shape, &letters[..3], (1, 1), (1, 2)).into(),
        4 => flat(!rules.square),
        5 => grids::periodic(shape, &letters[..3], (1, 2), (1, 1)).into(),
        6 => grids::diagonals(shape, &letters[..2]).into(),
        7 => grids::periodic(shape, &letters[..3], (1, 1), (0, 1)).into(),
        8 => grids::periodic(shape, &letters[..3], (0, 1), (1, 1)).into(),
        9 => grids::mirrored(&grids::noise(random, shape, &letters)).into(),
        10 => {
            let mut board = Board::from(grids::quiet(random, shape, &letters));
            let route = Route::any(random, &board);
            features::cascade(random, &mut board, &letters, usize::MAX, route);
            board
        }
        _ => return rules.recipe(random, shape),
    };
    Case::with_length(board, 1 + index % rules.longest_length)
}

impl Boards {
    /// Every board over `letters` in each class: a shape and a length.
    pub(crate) fn enumeration(
        name: String,
        letters: &'static [u8],
        classes: impl Iterator<Item = (Shape, usize)>,
    ) -> Family<Case> {
        let (count, member) = numbering(letters, classes.collect());
        Family::exhaustive(name, count, member)
    }
}

/// Numbers the boards of all classes in a row: how many there are, and which has a given number.
fn numbering(letters: &'static [u8], classes: Vec<(Shape, usize)>) -> (u64, impl Fn(u64) -> Case) {
    let base = letters.len() as u64;
    let mut count = 0;
    let mut starts = Vec::new();
    for (shape, length) in classes {
        starts.push((count, shape, length));
        count += base.pow((shape.0 * shape.1) as u32);
    }
    let member = move |index| {
        let (start, shape, length) = starts[starts.partition_point(|class| class.0 <= index) - 1];
        let mut digits = index - start;
        let board = Board::from_fn(shape.0, shape.1, |_, _| {
            let digit = digits % base;
            digits /= base;
            letters[digit as usize]
        });
        Case { board, length }
    };
    (count, member)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn an_enumeration_holds_every_board_once() {
        let (count, member) = numbering(b"ABC", vec![((1, 2), 1), ((2, 2), 1), ((2, 2), 2)]);
        let distinct: HashSet<String> = (0..count).map(|at| format!("{:?}", member(at))).collect();
        assert_eq!((count, distinct.len()), (9 + 81 + 81, 171));
    }
}
