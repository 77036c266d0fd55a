//! Finds the numbers and words that the user's source spells out.
//!
//! One scanner serves every language. What it misreads only makes a useless guess.

use crate::tuning::values::{LEAST_LITERAL, LONGEST_LITERAL, LONGEST_TABLE};

/// Those of each file. Files take turns, so that a large one does not drown out the rest.
#[derive(Default)]
pub struct Literals(pub(super) Vec<File>);

#[derive(Default, Debug, PartialEq)]
pub(super) struct File {
    /// Without their signs, in order.
    pub(super) integers: Vec<i128>,
    pub(super) floats: Vec<f64>,
    /// A `\x` escape is the character with that code.
    pub(super) words: Vec<String>,
}

impl Literals {
    /// The first source is the likeliest to matter, and gets half of the turns.
    pub fn of<S: AsRef<str>>(sources: impl IntoIterator<Item = S>) -> Literals {
        let files = sources.into_iter().map(|source| File::scan(source.as_ref()));
        Literals(files.filter(|file| *file != File::default()).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl File {
    fn scan(mut source: &str) -> File {
        // `in_a_row` counts the literals since the last name.
        let (mut file, mut in_a_row) = (File::default(), 0);
        while let Some(first) = source.chars().next() {
            let rest = &mut source;
            if rest.starts_with("//") || rest.starts_with("# ") || rest.starts_with("#include") {
                *rest = rest.split_once('\n').unwrap_or_default().1;
            } else if rest.starts_with("/*") {
                *rest = rest.split_once("*/").unwrap_or_default().1;
            } else if first.is_ascii_digit() {
                let numbers = expression(rest);
                in_a_row += 1;
                numbers
                    .into_iter()
                    .filter(|_| in_a_row <= LONGEST_TABLE)
                    .for_each(|number| file.add(number));
            } else if let Some(word) = quoted(rest) {
                // A longer one is a message.
                let is_word =
                    (1..=LONGEST_LITERAL).contains(&word.len()) && word.matches(' ').count() < 3;
                file.words.extend(is_word.then_some(word));
            } else if take_while(rest, is_in_word).is_empty() {
                *rest = &rest[first.len_utf8()..];
            } else {
                in_a_row = 0;
            }
        }
        file.integers.sort_unstable();
        file.integers.dedup();
        file.words.sort_unstable();
        file.words.dedup();
        file
    }

    fn add(&mut self, number: Number) {
        match number {
            Number::Integer(integer) => {
                self.integers.extend((integer >= LEAST_LITERAL).then_some(integer))
            }
            Number::Float(float) => self.floats.push(float),
        }
    }
}

#[derive(Clone, Copy)]
enum Number {
    Integer(i128),
    Float(f64),
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn take_while<'a>(text: &mut &'a str, mut is_taken: impl FnMut(char) -> bool) -> &'a str {
    let taken;
    (taken, *text) =
        text.split_at(text.find(|character| !is_taken(character)).unwrap_or(text.len()));
    taken
}

/// The numbers in something like `24 * 60 * 60 - 1` or `1 << 20`, and what it comes to from left to right.
fn expression(text: &mut &str) -> Vec<Number> {
    type Operator = fn(i128, i128) -> Option<i128>;
    const OPERATORS: [(&str, Operator); 5] = [
        ("**", |a, b| a.checked_pow(b.try_into().ok()?)),
        ("<<", |a, b| a.checked_mul(2_i128.checked_pow(b.try_into().ok()?)?)),
        ("*", i128::checked_mul),
        ("+", i128::checked_add),
        ("-", i128::checked_sub),
    ];
    let mut numbers = Vec::from_iter(number(text));
    while let Some(&Number::Integer(left)) = numbers.last() {
        let operation = |&(mark, operator): &(&str, Operator)| {
            Some((operator, text.trim_start().strip_prefix(mark)?.trim_start()))
        };
        let Some((operator, mut rest)) = OPERATORS.iter().find_map(operation) else { break };
        let Some(Number::Integer(right)) = number(&mut rest) else { break };
        let Some(result) = operator(left, right) else { break };
        numbers.extend([right, result].map(Number::Integer));
        *text = rest;
    }
    numbers
}

fn number(text: &mut &str) -> Option<Number> {
    let (whole, mut at) =
        (Some(*text).filter(|text| text.starts_with(|first: char| first.is_ascii_digit()))?, 0);
    let radix = [("0x", 16), ("0b", 2), ("0o", 8)]
        .into_iter()
        .find(|(prefix, _)| whole.starts_with(prefix));
    let token = take_while(text, |character| {
        let (before, after) = (&whole[..at], &whole[at + character.len_utf8()..]);
        at += character.len_utf8();
        let joins = matches!(character, '.' | '\'')
            || matches!(character, '+' | '-') && radix.is_none() && before.ends_with(['e', 'E']);
        is_in_word(character) || joins && after.starts_with(|next: char| next.is_ascii_digit())
    });
    let digits = token.replace(['_', '\''], "");
    if let Some((prefix, radix)) = radix {
        let digits = take_while(&mut &digits[prefix.len()..], |digit| digit.is_digit(radix));
        return i128::from_str_radix(digits, radix).ok().map(Number::Integer);
    }
    let digits = take_while(&mut &*digits, |character| {
        character.is_ascii_digit() || ".eE+-".contains(character)
    });
    digits.parse().map(Number::Integer).ok().or_else(|| {
        // Contestants write whole numbers as `1e9`.
        let float: f64 = digits.parse().ok()?;
        let is_whole = !digits.contains('.') && float.fract() == 0.0 && float < i64::MAX as f64;
        Some(if is_whole { Number::Integer(float as i128) } else { Number::Float(float) })
    })
}

/// A string or a character that ends on its line.
fn quoted(text: &mut &str) -> Option<String> {
    let quote = text.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let (mut characters, mut word) = (text[1..].chars(), String::new());
    loop {
        let code = |hex: String| char::from_u32(u32::from_str_radix(&hex, 16).ok()?);
        word.push(match characters.next().filter(|&character| character != '\n')? {
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '0' => '\0',
                'x' => code(characters.by_ref().take(2).collect())?,
                'u' => {
                    code(characters.by_ref().skip(1).take_while(|&digit| digit != '}').collect())?
                }
                other => other,
            },
            character if character == quote => break,
            // In Rust, an apostrophe also starts a lifetime.
            ' ' | ',' | '>' | ':' if quote == '\'' && !word.is_empty() => return None,
            character => character,
        });
    }
    *text = characters.as_str();
    Some(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_in_every_notation() {
        let file = File::scan(
            "x2000 > 86_399u32 && (1 << 20) - 0xdead_beef + f(1e9 + 7, 2.5e-3f32, 1'000, 10**5, 0..=77)",
        );
        assert_eq!(
            file.integers,
            [10, 20, 77, 1000, 86_399, 100_000, 1 << 20, 1_000_000_000, 1_000_000_007, 0xdead_beef]
        );
        assert_eq!(file.floats, [0.0025]);
    }

    #[test]
    fn words_are_read_without_comments_messages_and_lifetimes() {
        let source = r#"fn f<'a>(x: &'a str) { // "no" 5000
            x == "null" || b'"' || '\\' || b"\x89P\n" || "\u{e9}"; panic!("this is not a word") /* "no" */ }"#;
        assert_eq!(
            File::scan(source),
            File {
                words: ["\"", "\\", "null", "\u{89}P\n", "é"].map(String::from).into(),
                ..File::default()
            }
        );
    }

    #[test]
    fn only_the_start_of_a_table_is_kept() {
        let table = Vec::from_iter(1000..2000);
        assert_eq!(
            File::scan(&format!("{table:?}; if x == 4242")).integers,
            [&table[..LONGEST_TABLE], &[4242]].concat()
        );
    }
}
