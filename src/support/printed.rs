//! What can be told of a value of any type from its `Debug` print.

use std::iter;

/// The strings, characters, numbers, words and marks of a print.
pub fn tokens(mut text: &str) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        text = text.trim_start();
        let first = text.chars().next()?;
        let mut is_escaped = false;
        let closes = |character| {
            let was_escaped = is_escaped;
            is_escaped = character == '\\' && !was_escaped;
            character == first && !was_escaped
        };
        let end = match first {
            '"' | '\'' => text[1..].find(closes).map(|at| at + 2),
            _ if is_number(text) => end_of_number(text),
            _ if is_in_word(first) => text.find(|character| !is_in_word(character)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, text) = text.split_at(end.unwrap_or(text.len()));
        Some(token)
    })
}

fn is_number(text: &str) -> bool {
    text.starts_with("-inf")
        || text.strip_prefix('-').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit())
}

/// A point or a sign belongs to it only before a digit, so `1..5` is no number.
fn end_of_number(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    (1..bytes.len()).find(|&at| {
        let joins = bytes[at] == b'.' || bytes[at - 1..=at] == *b"e-";
        !(bytes[at].is_ascii_alphanumeric()
            || joins && bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
    })
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether a print holds nothing but `()`, `None`, NaN, errors and empty collections, however those are
/// wrapped. `Some` or `Ok` of anything but a `None` or an error tells of a success, and so is not blank.
pub fn is_blank(print: &str) -> bool {
    let mut tokens = tokens(print).peekable();
    while let Some(token) = tokens.next() {
        match (token, tokens.peek().copied()) {
            ("Err", Some("(")) => {
                let mut depth = 0;
                tokens.find(|&token| {
                    depth += i32::from(token == "(") - i32::from(token == ")");
                    depth == 0
                });
            }
            ("Some" | "Ok", Some("(")) => {
                tokens.next();
                if !matches!(tokens.peek().copied(), Some("None" | "Err" | "Some" | "Ok")) {
                    return false;
                }
            }
            ("None" | "NaN" | "\"\"" | "(" | ")" | "[" | "]" | "{" | "}" | "," | ":", _) => {}
            // The name of a type or of a field.
            (_, Some("(" | "{" | ":")) if token.starts_with(char::is_alphabetic) => {}
            _ => return false,
        }
    }
    true
}

/// Whether two prints show one value. The entries between braces may come in any order, since a hash
/// map prints in another each time.
pub fn show_the_same(a: &str, b: &str) -> bool {
    a == b || in_order(a) == in_order(b)
}

/// `print`, with the entries between braces sorted.
pub fn in_order(print: &str) -> String {
    // The text so far, and for each open brace, the text before it and its finished entries.
    let (mut text, mut open) = (String::new(), Vec::<(String, Vec<String>, i32)>::new());
    let mut depth = 0;
    for token in tokens(print) {
        match (token, open.last_mut()) {
            ("{", _) => open.push((std::mem::take(&mut text), Vec::new(), depth)),
            (",", Some((_, entries, own))) if *own == depth => {
                entries.push(std::mem::take(&mut text))
            }
            ("}", Some((before, entries, _))) => {
                entries.push(text);
                entries.sort();
                text = std::mem::take(before) + "{" + &entries.join(",") + "}";
                open.pop();
            }
            _ => {
                depth +=
                    i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"));
                text.extend([token, " "]);
            }
        }
    }
    open.into_iter().map(|(before, entries, _)| before + &entries.concat()).chain([text]).collect()
}

/// `print` without where its buffers lie, which is no part of their contents.
pub fn without_placements(print: &str) -> String {
    let (mut tokens, mut text, mut depth, mut buffers) =
        (tokens(print), String::new(), 0, Vec::new());
    while let Some(token) = tokens.next() {
        match token {
            "Buffer" if tokens.nth(2).is_some() => buffers.push(depth + 1),
            "," if buffers.last() == Some(&depth) => drop(tokens.next()),
            _ => {
                buffers.pop_if(|own| token == ")" && *own == depth);
                depth +=
                    i32::from(matches!(token, "(" | "[")) - i32::from(matches!(token, ")" | "]"));
                text.extend([token, " "]);
            }
        }
    }
    text
}

/// The same for any two prints of one value, in whatever order its generator built it. It is also the
/// same for anagrams, so it can only confirm what is likely already.
pub fn unordered_digest(text: &str) -> u64 {
    let mixed = |character: char| fastrand::Rng::with_seed(character.into()).u64(..);
    text.trim().chars().map(mixed).fold(0, u64::wrapping_add)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_that_holds_nothing_is_blank() {
        for print in [
            "()",
            "None",
            "[NaN]",
            "[]",
            "\"\"",
            "Err(Syntax(3, ')'))",
            "Err(\"a ) \\\" b\")",
            "Ok(None)",
            "Some(Err(1))",
            "([None, None], Err(E { at: 2 }))",
            "Answers([(), ()])",
            "Parsed { name: None, rest: [] }",
        ] {
            assert!(is_blank(print), "{print}");
        }
        for print in [
            "0",
            "false",
            "Ok(())",
            "Some([])",
            "\"None\"",
            "[None, Some(1)]",
            "(Err(1), 2)",
            "Less",
            "{1: None}",
            "Ok(Some(0))",
            "-inf",
        ] {
            assert!(!is_blank(print), "{print}");
        }
    }

    #[test]
    fn only_the_entries_of_a_map_or_a_set_may_change_places() {
        assert!(show_the_same("[{1: (2, 3), 4: {'a', ','}}]", "[{4: {',', 'a'}, 1: (2, 3)}]\n"));
        for (one, other) in [
            ("(12, 0)", "(0, 12)"),
            ("[12]", "[21]"),
            ("{1: 2, 3: 4}", "{1: 4, 3: 2}"),
            ("{(1, 2)}", "{(2, 1)}"),
            ("\"{a, b}\"", "\"{b, a}\""),
            ("P { x: 1, y: 2 }", "P { x: 2, y: 1 }"),
            ("1 2", "12"),
        ] {
            assert!(!show_the_same(one, other), "{one}");
        }
    }
}
