//! Text over all of Unicode, weighted to what breaks shortcuts.

use std::sync::{Arc, LazyLock};

use super::literal;
use super::number::character;
use super::sequence::{Lengths, Strings};
use crate::engine::draw::{Bytes, Choice, Kind, Random, Site};
use crate::{Draw, Generator};

/// Strings of any characters: line ends, every kind of space, letters whose other case is longer,
/// combining marks, and each UTF-8 length, alone or among ASCII. Lengths count characters. They
/// shrink toward `a`.
///
/// # Panics
/// If `lengths` is empty.
pub fn text(lengths: impl Lengths) -> impl Generator<Input = String> + Clone {
    Arc::new(Strings::new(Characters, from_fuzzer, lengths))
}

const LETTERS: &str = "abcxyzABZ019";
const PUNCTUATION: &str = " ,.-_/%+=&\"'\\\0\x7f@[`{";
const LINE_ENDS: &str = "\n\r\n\r\n\x0b\x0c\u{85}\u{2028}\u{2029}";
const SPACES: &str = " \t  \x1c\u{a0}\u{1680}\u{2003}\u{200b}\u{3000}\u{feff}";
/// Their other case is longer, shorter, ASCII or two characters, or depends on the neighbours.
const CASES: &str = "éÉßẞİıſ\u{212a}ŉǅȺⱥΣσςΐﬁ𐐀𐐨skiSKI";
/// Accents, Hangul letters, joiners, a skin tone and flags: several characters make one grapheme.
const MARKS: &str = "e\u{301}\u{323}\u{345}ᄀ\u{1161}\u{200d}\u{fe0f}\u{1f3fd}🇰🇷";
/// A character of each length in UTF-8, and the first and last of each.
const LENGTHS: &str =
    "é가🦀\u{80}ÿĀ\u{7ff}\u{800}\u{d7ff}\u{e000}\u{fffd}\u{ffff}\u{10000}\u{10ffff}";
const DIGITS: &str = "0123456789-+.e²٣";

#[derive(Clone, Copy)]
enum Style {
    From(&'static str),
    Ascii,
    Any,
    /// A new style for every character.
    Mixed,
}

const STYLES: [(usize, Style); 12] = [
    (2, Style::From(LETTERS)),
    (1, Style::From(PUNCTUATION)),
    (1, Style::From("\r\n")),
    (1, Style::From(LINE_ENDS)),
    (1, Style::From(SPACES)),
    (2, Style::From(CASES)),
    (1, Style::From(MARKS)),
    (2, Style::From(LENGTHS)),
    (1, Style::From(DIGITS)),
    (2, Style::Ascii),
    (1, Style::Any),
    (4, Style::Mixed),
];
/// A fast path for ASCII must hand over at any place, so most texts have letters between the rest:
/// one character in this many is in the text's own style.
const RARITIES: [(usize, usize); 4] = [(3, 1), (3, 2), (1, 4), (1, 16)];

/// The simplest characters, in order. Those beyond ASCII are numbered again after these, by their codes.
static SIMPLEST: LazyLock<Vec<char>> = LazyLock::new(|| {
    let ascii = LETTERS.chars().chain(' '..='~').chain("\n\t\r".chars()).chain('\0'..='\x7f');
    let mut all = Vec::new();
    for character in ascii.chain([LENGTHS, CASES, SPACES, LINE_ENDS, MARKS].concat().chars()) {
        all.extend((!all.contains(&character)).then_some(character));
    }
    all
});
const ASCII: i128 = 128;

/// The place of each ASCII character among those.
static ASCII_PLACES: LazyLock<Vec<i128>> =
    LazyLock::new(|| ('\0'..='\x7f').map(simplest_choice).collect());

/// With no search, whose comparisons would crowd out those that a fuzzer should solve.
fn to_choice(character: char) -> i128 {
    ASCII_PLACES
        .get(character as usize)
        .copied()
        .unwrap_or(SIMPLEST.len() as i128 + character as i128 - ASCII)
}

fn simplest_choice(character: char) -> i128 {
    let place = SIMPLEST.iter().position(|&known| known == character);
    place.map_or_else(|| to_choice(character), |place| place as i128)
}

fn from_choice(choice: i128) -> char {
    SIMPLEST
        .get(choice as usize)
        .copied()
        .unwrap_or_else(|| character(choice - SIMPLEST.len() as i128 + ASCII))
}

fn in_style(random: &mut Random<'_>, style: Style) -> char {
    match style {
        Style::From(all) => all.chars().nth(random.below(all.chars().count())).unwrap_or_default(),
        Style::Ascii => character(random.uniform(0, ASCII - 1)),
        Style::Any => {
            let last = random.pick(&['\u{7ff}', '\u{2fff}', '\u{ffff}', char::MAX]);
            character(random.uniform(ASCII, last as i128))
        }
        Style::Mixed => {
            let style = random.weighted(&STYLES);
            in_style(random, style)
        }
    }
}

fn request() -> Choice {
    Choice::request(Site::default(), Kind::Number, 0, to_choice(char::MAX))
}

/// Up to `most` of a fuzzer's bytes, decoded by the standard library. Decoding them here would give
/// the fuzzer branches of ours to explore, in place of the solver's.
fn from_fuzzer(draw: &mut Draw<'_>, least: usize, most: usize) -> Option<String> {
    let supply = draw.fuzzers_bytes()?;
    let bytes = &supply.rest()[..most.min(supply.rest().len())];
    let text = String::from_utf8_lossy(bytes).into_owned();
    if least > 0 && text.chars().count() < least {
        return None;
    }
    supply.wanted += bytes.len();
    draw.record_spelt_items(request(), text.chars().map(to_choice));
    Some(text)
}

pub(super) struct Characters;

impl Generator for Characters {
    type Input = char;

    #[track_caller]
    fn draw(&self, draw: &mut Draw<'_>) -> Option<char> {
        let request = Choice { site: Site::caller(), ..request() };
        let invent = |random: &mut Random<'_>| {
            let (style, rarity) = (random.themed(&STYLES), random.themed(&RARITIES));
            let style = if random.one_in(rarity) { style } else { Style::From(LETTERS) };
            simplest_choice(in_style(random, style))
        };
        // A byte that starts no character stands for one of its own.
        let read = |bytes: &mut Bytes<'_>| {
            bytes
                .take_character(|it| Some(to_choice(it)))
                .or_else(|| bytes.take_word(|[byte]| to_choice(byte.into())))
        };
        Some(from_choice(draw.choose_spelt(request, read, invent)))
    }

    fn write_choices(&self, input: &char, values: &mut Vec<i128>) -> bool {
        values.push(simplest_choice(*input));
        true
    }

    fn largest(&self) -> usize {
        1
    }

    fn weight(&self, _: &char) -> usize {
        1
    }

    fn read(&self, text: &mut &str) -> Result<char, String> {
        literal::character(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_has_a_choice() {
        assert!(
            ('\0'..='\u{3000}').chain('\u{d7f0}'..='\u{e010}').chain([char::MAX]).all(|it| [
                to_choice(it),
                simplest_choice(it)
            ]
            .map(from_choice)
                == [it; 2])
        );
    }

    #[test]
    fn a_fuzzers_bytes_are_read_as_utf8_and_leave_a_trace_that_replays() {
        let (texts, mut draw) = (text(0..=99), Draw::fuzzing(b"\x09a\xc3\xa9\xff", 99));
        let (drawn, trace) = crate::engine::shrink::record(&texts, &mut draw);
        let values: Vec<i128> = trace[1..].iter().map(|it| it.value).collect();
        assert_eq!(drawn.as_deref(), Some("aé\u{fffd}"));
        assert_eq!(texts.draw(&mut Draw::from_values(&values, 99)), drawn);
    }

    #[test]
    fn what_breaks_shortcuts_comes_within_a_thousand_texts() {
        let texts: Vec<String> =
            (0..1000).filter_map(|seed| text(0..=40).draw(&mut Draw::seeded(seed, 40))).collect();
        let wanted: [fn(&str) -> bool; 5] = [
            |it| it.contains("\r\n") && it.contains(char::is_alphabetic),
            |it| it.trim() != it.trim_ascii(),
            |it| it.to_lowercase().len() > it.len(),
            |it| it.contains("e\u{301}"),
            |it| it.find(|c: char| !c.is_ascii()).is_some_and(|at| at > 16),
        ];
        assert_eq!(wanted.map(|is_wanted| texts.iter().any(|it| is_wanted(it))), [true; 5]);
    }
}
