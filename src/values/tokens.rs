//! Short pieces of text that parsers and codecs treat specially.

use super::characters::odd_character;
use super::integers::at_scale;
use super::purpose::Scale;
use super::random::Random;

/// Escapes, line ends and delimiters of more than one character, which a block boundary can cut in two.
const SYNTAX: [&str; 24] = [
    "\r\n", "\r\n", "\r\n\r\n", "\n\n", "\\\"", "\\\"", "\\\\", "\\\\\"", "\"\"", "\\n", "\\u00e9",
    "%2F", "&amp;", "==", "--", "..", "../", "//", "/*", "*/", "</", "]]>", ": ", "  ",
];
const WORDS: [&str; 8] = ["null", "true", "false", "inf", "NaN", "infinity", "0x", "-0"];

pub fn token(random: &mut Random) -> String {
    if let Some(literals) = random.aims.literals().filter(|_| !random.one_in(4))
        && let Some(word) = literals.word(random)
    {
        return word.to_owned();
    }
    match random.below(16) {
        0..=4 => random.pick(&SYNTAX).to_owned(),
        5..=7 => (0..random.pick(&[1, 1, 2])).map(|_| punctuation(random)).collect(),
        8..=12 => (0..random.pick(&[1, 1, 1, 2, 3])).map(|_| odd_character(random)).collect(),
        13 => random.pick(&WORDS).to_owned(),
        _ => numeral(random),
    }
}

fn punctuation(random: &mut Random) -> char {
    random.pick(b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~ \t\r\n\0").into()
}

/// A number as people and programs write it, often at the limit of some type.
pub fn numeral(random: &mut Random) -> String {
    let sign = random.pick(&["", "", "", "-", "-", "+"]);
    let limit = (1_u128 << random.pick(&[7, 8, 15, 16, 31, 31, 32, 53, 63, 63, 64, 127]))
        .wrapping_add_signed(random.pick(&[0, 0, -1, 1]));
    let whole = match random.below(8) {
        0 | 1 => return format!("{sign}{limit}"),
        2 => limit.to_string(),
        3 => digits(random),
        4 => format!("{:x}", at_scale(random, Scale::Mixed, 0, u64::MAX.into())),
        5 | 6 => random.below(100).to_string(),
        _ => at_scale(random, Scale::Mixed, 0, u64::MAX.into()).to_string(),
    };
    let zeros = if random.one_in(5) { "0".repeat(random.biased(1..=40)) } else { String::new() };
    let fraction = if random.one_in(2) { format!(".{}", digits(random)) } else { String::new() };
    let exponent = match random.one_in(3) {
        true => {
            let reach = random.pick(&[5, 50, 350, i64::MAX.into()]);
            format!("{}{}", random.pick(&["e", "E"]), random.uniform(-reach, reach))
        }
        false => String::new(),
    };
    format!("{sign}{zeros}{whole}{fraction}{exponent}")
}

/// A row of nines or zeros carries, or rounds, all the way along.
fn digits(random: &mut Random) -> String {
    let longest = random.pick(&[3, 20, 45]);
    let (length, usual) =
        (random.between(0..=longest), random.pick(&[None, None, Some(0), Some(9)]));
    let digit =
        |_| usual.filter(|_| !random.one_in(length)).unwrap_or_else(|| random.up_to(9) as u8);
    (0..length).map(digit).map(|digit| char::from(b'0' + digit)).collect()
}
