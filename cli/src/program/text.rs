//! Bytes as text, whatever encoding they were saved in.

use std::fs;
use std::path::Path;

use anyhow::Context;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// A file's text, with its line ends as they are.
pub(crate) fn read_text(path: &Path) -> anyhow::Result<String> {
    Ok(decode_file(&fs::read(path).with_context(|| format!("cannot read {}", path.display()))?))
}

/// A file that a person saved: without its byte-order mark, and with its line ends as they are.
pub(crate) fn decode_file(bytes: &[u8]) -> String {
    decode(bytes, true)
}

/// What a program printed. A byte-order mark stays, since a judge would see it.
pub(super) fn decode_output(bytes: &[u8]) -> String {
    decode(bytes, false)
}

fn decode(bytes: &[u8], obeys_mark: bool) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few words are little to go by, and the built-in problems are Korean.
    let encoding = detector.guess(Some(b"kr"), Utf8Detection::Allow);
    match obeys_mark {
        true => encoding.decode(bytes).0.into_owned(),
        false => encoding.decode_without_bom_handling(bytes).0.into_owned(),
    }
}

/// Whether a character beyond ASCII looks like a space, or like nothing.
pub(crate) fn is_invisible(character: char) -> bool {
    !character.is_ascii() && character.is_whitespace()
        || matches!(
            character,
            '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}'
        )
}

/// `text` with a plain space for each of those that takes up room, and without the others.
pub(crate) fn without_invisibles(text: &str) -> String {
    let plain = |character: char| match is_invisible(character) {
        true => character.is_whitespace().then_some(' '),
        false => Some(character),
    };
    text.chars().filter_map(plain).collect()
}

pub(crate) fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_encodings_give_the_same_text() {
        let saved: [&[u8]; 4] = [
            "a 사탕".as_bytes(),
            "\u{feff}a 사탕".as_bytes(),
            b"a \xbb\xe7\xc5\xc1",
            b"\xff\xfea\0 \0\xac\xc0\xd5\xd0",
        ];
        assert_eq!(saved.map(decode_file), ["a 사탕"; 4]);
    }

    #[test]
    fn outputs_that_differ_stay_different() {
        assert_ne!(decode_output(b"1 \xfe"), decode_output(b"1 \xfd"));
        assert_eq!(decode_output("\u{feff}1".as_bytes()), "\u{feff}1");
    }
}
