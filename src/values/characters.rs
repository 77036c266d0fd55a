//! Characters and bytes, weighted to what breaks shortcuts.

use std::ops::RangeInclusive;

use super::Random;
use super::integers::Integers;
use super::purpose::Scale;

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
enum Script {
    From(&'static str),
    Ascii,
    Any,
    /// A new script for every character.
    Mixed,
}

const SCRIPTS: [(usize, Script); 12] = [
    (2, Script::From(LETTERS)),
    (1, Script::From(PUNCTUATION)),
    (1, Script::From("\r\n")),
    (1, Script::From(LINE_ENDS)),
    (1, Script::From(SPACES)),
    (2, Script::From(CASES)),
    (1, Script::From(MARKS)),
    (2, Script::From(LENGTHS)),
    (1, Script::From(DIGITS)),
    (2, Script::Ascii),
    (1, Script::Any),
    (4, Script::Mixed),
];
/// A fast path for ASCII must hand over at any place, so most texts have letters between the rest:
/// one character in this many is in the text's own script.
const RARITIES: [(usize, usize); 4] = [(3, 1), (3, 2), (1, 4), (1, 16)];

/// Any character. Those of one input are alike.
pub fn character(random: &mut Random) -> char {
    let (script, rarity) = (random.themed(&SCRIPTS), random.themed(&RARITIES));
    let script = if random.one_in(rarity) { script } else { Script::From(LETTERS) };
    in_script(random, script)
}

/// A character that is likely to leave a fast path, in no script of the input's.
pub fn odd_character(random: &mut Random) -> char {
    let script = if random.one_in(3) { Script::From(LENGTHS) } else { Script::Mixed };
    in_script(random, script)
}

/// `character` if it is in one of `ranges`, and otherwise some character that is.
#[inline]
pub fn within(random: &mut Random, character: char, ranges: &[RangeInclusive<char>]) -> char {
    if ranges.iter().any(|range| range.contains(&character)) {
        return character;
    }
    let range = &ranges[random.biased(0..=ranges.len() - 1)];
    let code = random.biased(*range.start() as usize..=*range.end() as usize);
    char::from_u32(code as u32).unwrap_or(*range.start())
}

fn in_script(random: &mut Random, script: Script) -> char {
    match script {
        Script::From(all) => all.chars().nth(random.below(all.chars().count())).unwrap_or_default(),
        Script::Ascii => from_code(random.uniform(0, 0x7f)),
        Script::Any => {
            let last = random.pick(&['\u{7ff}', '\u{2fff}', '\u{ffff}', char::MAX]);
            from_code(random.uniform(0x80, last as i128))
        }
        Script::Mixed => {
            let script = random.weighted(&SCRIPTS);
            in_script(random, script)
        }
    }
}

/// The surrogates, which are no characters, stand for the last one before them.
#[inline]
pub fn from_code(code: i128) -> char {
    char::from_u32(code as u32).unwrap_or('\u{d7ff}')
}

/// What the bytes of one input are.
#[derive(Clone, Copy)]
pub enum ByteSet {
    /// They are like the input's other integers, so that a needle may be among them.
    Integers,
    From(&'static [u8]),
    UpTo(u8),
}

const BYTE_SETS: [(usize, ByteSet); 6] = [
    (6, ByteSet::Integers),
    (2, ByteSet::From(b"\0\x01\x7f\x80\xfe\xff")),
    (2, ByteSet::From(b"\n\n\n\r\t  ,\"\\")),
    (1, ByteSet::From(b"/09:@AFGZ[`afgz{=+%")),
    // These are each kind of first byte in UTF-8, and the bounds of the bytes that may follow.
    (2, ByteSet::From(b"a\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xf0\xf4\xf5")),
    (1, ByteSet::UpTo(0x7f)),
];

pub fn byte_set(random: &mut Random) -> ByteSet {
    match random.purpose {
        purpose if purpose.scale().is_some() => ByteSet::Integers,
        purpose if purpose.fills_size() => ByteSet::UpTo(u8::MAX),
        _ => random.themed(&BYTE_SETS),
    }
}

/// A byte from any of the sets.
pub fn odd_byte(random: &mut Random) -> u8 {
    match random.weighted(&BYTE_SETS) {
        ByteSet::From(set) => random.pick(set),
        ByteSet::UpTo(most) => random.up_to(most.into()) as u8,
        ByteSet::Integers => {
            Integers::at(Scale::Mixed).aimed(random).next(random, 0, u8::MAX.into()) as u8
        }
    }
}

/// A field of a binary format, or a character at the edge of what UTF-8 allows, or one that has lost its end.
pub fn binary_token(random: &mut Random) -> Vec<u8> {
    if let Some(literals) = random.aims.literals().filter(|_| random.one_in(2))
        && let Some(word) = literals.word(random)
    {
        return word.chars().map(|character| character as u8).collect();
    }
    match random.below(4) {
        0 => {
            let first =
                random.pick(b"\xc0\xc1\xc2\xdf\xe0\xe0\xed\xed\xef\xf0\xf0\xf4\xf4\xf5\xf7\xf8");
            let later = (1..first.leading_ones()).map(|_| random.pick(b"\x80\x8f\x90\x9f\xa0\xbf"));
            [first].into_iter().chain(later).collect()
        }
        1 => {
            let mut bytes = String::from(in_script(random, Script::From(LENGTHS))).into_bytes();
            bytes.truncate(random.between(1..=bytes.len() - 1));
            bytes
        }
        _ => {
            let width = random.pick(&[2, 4, 4, 8]);
            let number =
                Integers::at(Scale::Mixed).aimed(random).next(random, 0, (1 << (8 * width)) - 1);
            let mut bytes = number.to_le_bytes()[..width].to_vec();
            if random.one_in(2) {
                bytes.reverse();
            }
            bytes
        }
    }
}

/// Bytes for a type that reads its fields from them. Runs of 00 and FF make the small, negative and
/// extreme numbers that noise never does.
pub fn field_bytes(random: &mut Random, length: usize) -> Vec<u8> {
    const PLAIN: [[u8; 4]; 3] = [[0, 0, 0, 1], [0, 0, 0xff, 0xff], [0xff, 0xff, 0xff, 0x7f]];
    let (plain_eighths, plain) = (random.pick(&[0, 4, 7, 8]), random.pick(&PLAIN));
    let byte =
        |_| if random.below(8) < plain_eighths { random.pick(&plain) } else { random.byte() };
    (0..length).map(byte).collect()
}
