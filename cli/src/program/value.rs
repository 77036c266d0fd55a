//! What a function returns, spelt one way whichever language wrote it.
//!
//! The drivers write JSON, with two liberties: a key may be any value, and a set is written between
//! braces with no keys.

use std::sync::LazyLock;

use bigdecimal::BigDecimal;
use regex::{Captures, Regex};

use super::function::pattern;

/// A string, a bracket or another mark, or anything else up to one of those.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\s*("(?:\\.|[^"\\])*"|[\[\]{},:]|[^\s\[\]{},:]+)\s*"#));

/// A map or a set whose end has not come yet.
struct Braces {
    /// The text before it.
    before: String,
    entries: Vec<String>,
    is_map: bool,
    /// How many lists are open within the current entry.
    lists: usize,
}

/// As in Python and JavaScript, 4.0 is 4, and a long integer keeps all its digits. A map has strings for
/// keys, in order, and a set becomes a sorted list.
pub(crate) fn tidy_value(json: &str) -> String {
    let (mut text, mut open) = (String::new(), Vec::<Braces>::new());
    for token in TOKEN.find_iter(json).map(|found| found.as_str().trim()) {
        match (token, open.last_mut()) {
            ("{", _) => open.push(Braces {
                before: std::mem::take(&mut text),
                entries: Vec::new(),
                is_map: false,
                lists: 0,
            }),
            (",", Some(braces @ Braces { lists: 0, .. })) => {
                braces.entries.push(std::mem::take(&mut text))
            }
            (":", Some(braces @ Braces { lists: 0, .. })) => {
                braces.is_map = true;
                text = if text.starts_with('"') {
                    text
                } else {
                    serde_json::Value::from(text).to_string()
                } + ": ";
            }
            ("}", Some(Braces { before, entries, is_map, .. })) => {
                entries.extend(Some(text).filter(|last| !last.is_empty()));
                entries.sort_by_cached_key(|entry| order_of(entry));
                let [start, end] =
                    if *is_map || entries.is_empty() { ["{", "}"] } else { ["[", "]"] };
                text = std::mem::take(before) + start + &entries.join(", ") + end;
                open.pop();
            }
            (_, braces) => {
                if let Some(Braces { lists, .. }) = braces {
                    *lists = (*lists + usize::from(token == "["))
                        .saturating_sub(usize::from(token == "]"));
                }
                let is_joined = text.ends_with(char::is_alphanumeric)
                    && token.starts_with(char::is_alphanumeric);
                text.extend(is_joined.then_some(' '));
                text += &tidy_token(token);
            }
        }
    }
    // Only a sample's answer can leave a brace open, and it must not pass for what is within.
    let unclosed: String =
        open.into_iter().map(|braces| braces.before + "{" + &braces.entries.join(", ")).collect();
    unclosed + &text + "\n"
}

fn tidy_token(token: &str) -> String {
    match token {
        "," | ":" => format!("{token} "),
        _ if token.starts_with('"') => serde_json::from_str::<serde_json::Value>(token)
            .map_or(token.to_owned(), |value| value.to_string()),
        _ if !token.contains(|c: char| c == '.' || c.is_alphabetic()) => token.to_owned(),
        _ => match token.parse::<f64>() {
            // The shortest digits that tell a large double from its neighbours are not its value.
            Ok(real) if real.fract() == 0.0 => format!("{:.0}", real + 0.0),
            Ok(real) => real.to_string(),
            Err(_) => token.to_owned(),
        },
    }
}

/// Sorts as Python would: numbers by value, strings by their characters, and lists item by item.
fn order_of(entry: &str) -> Vec<(Option<BigDecimal>, String)> {
    let tokens =
        TOKEN.find_iter(entry).map(|found| found.as_str().trim()).filter(|&token| token != ",");
    let key = |token: &str| match token {
        "]" => (None, String::new()),
        _ => (token.parse().ok(), serde_json::from_str(token).unwrap_or_else(|_| token.to_owned())),
    };
    tokens.map(key).collect()
}

/// A tidy value with spaces between its tokens, and none within them.
pub(super) fn spaced_value(json: &str) -> String {
    TOKEN
        .replace_all(json, |found: &Captures<'_>| found[1].replace(' ', r"\u0020") + " ")
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_spelt_one_way() {
        let long = "123456789012345678901234567890";
        for (written, tidy) in [
            ("[1.0E1,-0.0, 1.00000000000000006e-01]", "[10, 0, 0.1]"),
            (r#"[["\u00e9 , \u0022"],true,null]"#, r#"[["é , \""], true, null]"#),
            (long, long),
            ("3.602879701896397e16", "36028797018963968"),
            (r#"{"b":{2:[1,2],1:{}},"a":0}"#, r#"{"a": 0, "b": {"1": {}, "2": [1, 2]}}"#),
            ("[{10,-1,9},{[2,1],[2],[1,9]}]", "[[-1, 9, 10], [[1, 9], [2], [2, 1]]]"),
            ("{[1,2]:3}", r#"{"[1, 2]": 3}"#),
            ("{1", "{1"),
        ] {
            assert_eq!(tidy_value(written).trim(), tidy);
        }
        assert_eq!(spaced_value(r#"["a  b", 1]"#), r#"[ "a\u0020\u0020b" , 1 ] "#);
    }

    #[test]
    fn words_in_a_samples_answer_stay_apart() {
        assert_ne!(tidy_value("1 2"), tidy_value("12"));
    }
}
