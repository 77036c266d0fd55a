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

/// What `item` reads between square brackets.
pub(super) fn list<T>(
    text: &mut &str,
    item: impl Fn(&mut &str) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    expect(text, "[")?;
    let mut items = Vec::new();
    while !skip(text, "]") {
        if !items.is_empty() {
            expect(text, ",")?;
        }
        items.push(item(text)?);
    }
    Ok(items)
}

pub(super) fn character(text: &mut &str) -> Result<char, String> {
    let quoted = quoted(text, '\'')?;
    quoted.parse().map_err(|_| format!("{quoted:?} is not one character"))
}

pub(super) fn quoted(text: &mut &str, quote: char) -> Result<String, String> {
    expect(text, &quote.to_string())?;
    let mut characters = text.chars();
    let mut string = String::new();
    loop {
        let character = match characters.next() {
            Some('\\') => escape(&mut characters),
            Some(character) if character == quote => break,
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
        'x' => u8::from_str_radix(&characters.take(2).collect::<String>(), 16).ok()?.into(),
        'u' => {
            let hex: String = characters.skip(1).take_while(|&c| c != '}').collect();
            char::from_u32(u32::from_str_radix(&hex, 16).ok()?)?
        }
        other => other,
    })
}
