//! The strings and characters that a validator's source spells out. They are good guesses at a word
//! that no pattern describes, such as a command or the line that ends the input.

use memchr::memmem;

use crate::program::function::pattern;
use crate::sources::dialogue::Read;

const LONGEST_WORD: usize = 100;

pub(super) struct Literals {
    pub(super) words: Vec<Vec<u8>>,
    pub(super) characters: Vec<u8>,
}

impl Literals {
    pub(super) fn of(source: &str) -> Literals {
        const STRING: &str = r#""(?:\\.|[^"\\\n])*""#;
        // The strings in a read are patterns and names, and one that ends a check is its message.
        let skipped = format!(
            r#"#include.*|//.*|\bread\w+\((?:{STRING}|[^"();])*|,\s*"[^"\n]*\s[^"\n]*\s[^"\n]*""#
        );
        let literal = pattern(&format!(r#"{skipped}|({STRING})|'(\\.|[^'\\\n])'"#));
        let (mut words, mut characters) = (Vec::new(), Vec::new());
        for found in literal.captures_iter(source) {
            let word = found.get(1).map(|group| unescaped(&group.as_str()[1..group.len() - 1]));
            words.extend(
                word.filter(|it| it.len() <= LONGEST_WORD && !it.windows(2).any(is_conversion)),
            );
            characters.extend(found.get(2).into_iter().flat_map(|group| unescaped(group.as_str())));
        }
        words.sort();
        words.dedup();
        characters.sort_unstable();
        characters.dedup();
        Literals { words, characters }
    }

    /// Whether the source, or the word's own pattern, spells out what `read` has.
    pub(super) fn spell(&self, Read { word, pattern, high, .. }: &Read) -> bool {
        let is_in_pattern = pattern.as_ref().is_some_and(|pattern| {
            *high <= LONGEST_WORD as i64 && memmem::find(pattern.source(), word).is_some()
        });
        is_in_pattern
            || self.words.contains(word)
            || matches!(word[..], [only] if self.characters.contains(&only))
    }
}

fn is_conversion(pair: &[u8]) -> bool {
    pair[0] == b'%' && pair[1].is_ascii_lowercase()
}

fn unescaped(text: &str) -> Vec<u8> {
    let mut bytes = text.bytes();
    let next = || match bytes.next()? {
        b'\\' => bytes.next().map(|byte| if byte == b'n' { b'\n' } else { byte }),
        byte => Some(byte),
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_names_and_messages_are_left_out() {
        let source = r#"#include "testlib.h"
            string s = inf.readLine("[a-z]+", "s"); // "no"
            ensuref(s == "THE END" || s[0] == '\\' || s == "a\"", "it is not known");
            ensuref(s[1] != '.', "at %d", 1);"#;
        let Literals { words, characters } = Literals::of(source);
        assert_eq!(
            (words, characters),
            (vec![b"THE END".to_vec(), b"a\"".to_vec()], b".\\".to_vec())
        );
    }
}
