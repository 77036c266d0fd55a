//! Makes the long lists and strings of a print readable: their runs are folded, and their lengths are given.

use std::iter;

use super::printed::tokens;

/// A list or a string of up to so many items can be counted by eye.
const SHORT: usize = 12;
/// So many equal items in a row are folded.
const LEAST_RUN: usize = 8;

pub fn folded(print: &str) -> String {
    // The item so far; and for each open bracket, the text up to and with it, and its finished items.
    let (mut item, mut open) = (String::new(), Vec::<(String, Vec<String>)>::new());
    let mut end = 0;
    for token in tokens(print) {
        let start = token.as_ptr().addr() - print.as_ptr().addr();
        item += &print[end..start];
        end = start + token.len();
        match (token, open.last_mut()) {
            ("(" | "[" | "{", _) => open.push((std::mem::take(&mut item) + token, Vec::new())),
            (",", Some((_, items))) => items.push(std::mem::take(&mut item)),
            (")" | "]" | "}", Some(_)) => {
                let (before, mut items) = open.pop().unwrap_or_default();
                items.push(item);
                item = before + &closed(&items, token);
            }
            _ if token.len() > SHORT && token.starts_with('"') && token.ends_with('"') => {
                let prefix = if item.ends_with('b') { item.pop().map(String::from) } else { None };
                item += &string(&token[1..token.len() - 1], &prefix.unwrap_or_default());
            }
            _ => item += token,
        }
    }
    let unclosed = open.into_iter().map(|(before, items)| {
        before + &String::from_iter(items.into_iter().map(|item| item + ","))
    });
    unclosed.chain([item]).collect()
}

/// What follows the opening bracket of these `items`.
fn closed(items: &[String], bracket: &str) -> String {
    let count = items.len();
    let is_plain = |item: &String| !item.contains('\n') && !item.trim().is_empty();
    // A struct's fields are no list.
    let is_struct = bracket == "}" && items[0].starts_with(' ');
    if count <= SHORT || bracket == ")" || is_struct || !items.iter().all(is_plain) {
        return items.join(",") + bracket;
    }
    let items = Vec::from_iter(items.iter().map(|item| item.trim()));
    let mut parts = Vec::new();
    for run in items.chunk_by(<&str>::eq) {
        match run.len() {
            all if all == count => return format!("{}; {count}{bracket}", run[0]),
            ..LEAST_RUN => parts.push(run.join(", ")),
            length => parts.push(format!("{} × {length}", run[0])),
        }
    }
    format!("{}{bracket} /* length {count} */", parts.join(", "))
}

/// `inside` is what stands between the quotes.
fn string(inside: &str, prefix: &str) -> String {
    let letters = Vec::from_iter(letters(inside));
    if letters.len() <= SHORT {
        return format!("{prefix}\"{inside}\"");
    }
    let runs = Vec::from_iter(letters.chunk_by(<&str>::eq));
    let part = |runs: &[&[&str]]| match runs[0].len() {
        ..LEAST_RUN => format!("{prefix}\"{}\"", runs.concat().concat()),
        length => format!("{prefix}\"{}\" × {length}", runs[0][0]),
    };
    let parts = Vec::from_iter(
        runs.chunk_by(|one, other| one.len().max(other.len()) < LEAST_RUN).map(part),
    );
    let bytes: usize = letters.iter().map(|letter| width(letter)).sum();
    match (parts.join(" + "), letters.len()) {
        (text, count) if bytes > count => format!("{text} /* {count} characters, {bytes} bytes */"),
        (text, _) if runs.len() == 1 => text,
        (text, count) => format!("{text} /* length {count} */"),
    }
}

/// Each character or escape.
fn letters(mut text: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let end = match text.as_bytes() {
            [b'\\', b'x', ..] => 4,
            [b'\\', b'u', ..] => text.find('}').map_or(2, |at| at + 1),
            [b'\\', ..] => 2,
            _ => text.chars().next()?.len_utf8(),
        };
        let letter;
        (letter, text) = text.split_at_checked(end).unwrap_or((text, ""));
        Some(letter)
    })
}

/// In bytes.
fn width(letter: &str) -> usize {
    let code = letter
        .strip_prefix("\\u{")
        .and_then(|code| u32::from_str_radix(code.trim_end_matches('}'), 16).ok());
    match code.and_then(char::from_u32) {
        Some(character) => character.len_utf8(),
        None if letter.starts_with('\\') => 1,
        None => letter.len(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_folded_and_lengths_given() {
        let list = [vec![-1, 2], vec![0; 30], vec![7]].concat();
        let bytes = format!("Buffer::new(b\"{}ab\", 3)", "\\x00".repeat(1023));
        for (print, shown) in [
            (format!("{:?}", vec![0; 1025]), "[0; 1025]"),
            (format!("{:?}", (list, 5)), "([-1, 2, 0 × 30, 7] /* length 33 */, 5)"),
            (format!("{:?}", vec![vec![(0.5, ','); 20]; 16]), "[[(0.5, ','); 20]; 16]"),
            (bytes, r#"Buffer::new(b"\x00" × 1023 + b"ab" /* length 1025 */, 3)"#),
            (format!("{:?}", "a".repeat(33)), r#""a" × 33"#),
            (
                format!("{:?}", "é\"[".to_owned() + &"\u{301}".repeat(12)),
                r#""é\"[" + "\u{301}" × 12 /* 15 characters, 28 bytes */"#,
            ),
        ] {
            assert_eq!(folded(&print), shown);
        }
    }

    #[test]
    fn all_else_is_left_as_it_is() {
        for print in [
            "[0, 0, 0]",
            "P { a: 1, b: \"x, y\" }",
            "3 3\nAAA\nABA",
            "(]), [1, 2",
            "it's \"",
            "1..=5",
        ] {
            assert_eq!(folded(print), print);
        }
    }
}
