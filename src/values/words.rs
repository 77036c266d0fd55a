//! Strings, and arrays of just a few different numbers. All those of one input are in one style and
//! share their letters, since they are the rows of one grid, or a text and its pattern.

use super::Random;
use super::sequences::{arranged, self_similar};

const BRACKETS: [[u8; 2]; 4] = [*b"()", *b"[]", *b"{}", *b"<>"];

#[derive(Clone, Copy)]
enum Pattern {
    Nested,
    SelfSimilar,
    Maze,
    Arranged,
}

const PATTERNS: [(usize, Pattern); 4] =
    [(1, Pattern::Nested), (6, Pattern::SelfSimilar), (5, Pattern::Maze), (6, Pattern::Arranged)];
/// Odds are given in this many.
const TENTHS: usize = 10;
/// A larger palette is always the first letters of the class.
pub const MOST_PICKED: usize = 4;

/// One style, which a seed chooses.
#[derive(Clone, Copy)]
pub struct Words {
    seed: u64,
}

impl Words {
    pub fn new(random: &mut Random) -> Words {
        Words { seed: random.below(1 << 30) as u64 }
    }

    pub fn word(self, random: &mut Random, class: &[i64], length: usize) -> Vec<i64> {
        // The same choices for every word of the input.
        let shared = &mut Random::seeded(self.seed, 0);
        let is_pair = |pair: &[i64; 2]| pair.iter().all(|bracket| class.contains(bracket));
        let mut pairs: Vec<[i64; 2]> =
            BRACKETS.map(|pair| pair.map(i64::from)).into_iter().filter(is_pair).collect();
        let is_bracketed = !pairs.is_empty() && shared.one_in(2);
        match shared.weighted(&PATTERNS) {
            _ if class.len() < 2 => vec![class[0]; length],
            _ if is_bracketed && random.purpose.wants_variety() => {
                shared.shuffle(&mut pairs);
                pairs.truncate(shared.pick(&[1, 2, 2, 4]));
                nested(random, &pairs, length)
            }
            Pattern::Nested if random.purpose.wants_variety() => {
                let letters = palette(shared, class, &[2]);
                nested(random, &[[letters[0], letters[1]]], length)
            }
            Pattern::SelfSimilar if random.purpose.wants_variety() => {
                let letters = palette(shared, class, &[2, 2, 2, 3]);
                let motif = self_similar(shared, &letters, length);
                if random.one_in(3) { pieced(random, &motif) } else { motif }
            }
            // Mazes need walls at a density that leaves a way, and one letter may be the rare goal.
            Pattern::Maze => {
                let letters = palette(shared, class, &[2, 2, 3, 4]);
                let share_of_first = shared.pick(&[5, 6, 7, 7, 8, 9]);
                let letter = |_| letters.iter().find(|_| random.below(TENTHS) < share_of_first);
                (0..length)
                    .map(letter)
                    .map(|found| *found.unwrap_or(&letters[letters.len() - 1]))
                    .collect()
            }
            _ => {
                let letters = palette(shared, class, &[1, 2, 2, 2, 3, 3, 4, usize::MAX]);
                arranged(random, length, |random| random.pick(&letters))
            }
        }
    }
}

/// The letters for a whole grid, most important first.
pub fn grid_palette(random: &mut Random, class: &[i64]) -> Vec<i64> {
    palette(random, class, &[2, 2, 2, 3, 3, 4, u8::MAX.into()])
}

/// Different letters, as many as one of `counts`: the first of the class, or any with its ends favoured.
fn palette(random: &mut Random, class: &[i64], counts: &[usize]) -> Vec<i64> {
    let count = random.pick(counts).min(class.len());
    if random.one_in(2) || count > MOST_PICKED {
        return class[..count].to_vec();
    }
    let mut letters = Vec::new();
    while letters.len() < count {
        let letter = class[random.biased(0..=class.len() - 1)];
        if !letters.contains(&letter) {
            letters.push(letter);
        }
    }
    letters
}

/// Beginnings of `motif` one after another: a text in which a pattern keeps almost matching.
fn pieced(random: &mut Random, motif: &[i64]) -> Vec<i64> {
    let longest = random.biased(0..=motif.len());
    let mut text = Vec::new();
    while text.len() < motif.len() {
        text.extend(&motif[..1 + random.below(longest)]);
    }
    text.truncate(motif.len());
    text
}

/// Balanced brackets, as far as the length allows. Half have one thing wrong with them.
fn nested(random: &mut Random, pairs: &[[i64; 2]], length: usize) -> Vec<i64> {
    let (mut word, mut closers) = (Vec::new(), Vec::new());
    let eagerness = random.pick(&[2, 5, 5, 8, 10]);
    for left in (1..=length).rev() {
        let must_close = closers.len() + 2 > left;
        let closer = closers.pop_if(|_| must_close || random.below(TENTHS) >= eagerness);
        word.push(closer.unwrap_or_else(|| {
            let [opener, closer] = random.pick(pairs);
            closers.push(closer);
            opener
        }));
    }
    match random.below(6) {
        _ if length < 2 => {}
        0 => word[random.biased(0..=length - 1)] = random.pick(pairs.as_flattened()),
        1 => word.swap(random.below(length), random.below(length)),
        2 => word[random.below(length - 1)..][..2].reverse(),
        _ => {}
    }
    word
}
