//! Reads the pieces of what `Debug` prints, from the front of a text.

use std::str::FromStr;

/// Takes `mark` if it comes next.
pub(super) fn skip(text: &mut &str, mark: &str) -> bool {
    let rest = text.trim_start().strip_prefix(mark);
    *text = rest.unwrap_or(text);
    rest.is_some()
}

pub(super) fn expect(text: &mut &str, mark: &str) -> Result<(), String> {
    match skip(text, mark) {
        true => Ok(()),
        false => Err(format!("expected `{mark}` before `{text:.20}`")),
    }
}

/// A number or a `bool`.
pub(super) fn word<T: FromStr>(text: &mut &str) -> Result<T, String> {
    let start = text.trim_start();
    let end = start.find(|c: char| c.is_whitespace() || ",])".contains(c));
    let (word, rest) = start.split_at(end.unwrap_or(start.len()));
    *text = rest;
    (word.parse()).map_err(|_| format!("`{word}` is not a {}", std::any::type_name::<T>()))
}

pub(super) fn string(text: &mut &str) -> Result<String, String> {
    expect(text, "\"")?;
    let mut characters = text.chars();
    let mut string = String::new();
    loop {
        let character = match characters.next() {
            Some('"') => break,
            Some('\\') => escape(&mut characters),
            other => other,
        };
        string.push(character.ok_or("a string has no end, or a bad escape")?);
    }
    *text = characters.as_str();
    Ok(string)
}

fn escape(characters: &mut std::str::Chars<'_>) -> Option<char> {
    Some(match characters.next()? {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        '0' => '\0',
        'u' => {
            let hex: String = characters.skip(1).take_while(|&c| c != '}').collect();
            char::from_u32(u32::from_str_radix(&hex, 16).ok()?)?
        }
        other => other,
    })
}
