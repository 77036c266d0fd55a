//! Sorts answers of any type into kinds by their print, so that the search can tell when it sees a new one.

use std::fmt::{self, Debug, Write};

use crate::tuning::variation::LONGEST_PRINT;

/// The same for two answers that have the same names in them, about as many parts, and numbers and strings of
/// about one size. It does not depend on the order of the parts, since a hash map prints in any.
pub fn kind_of(answer: &dyn Debug) -> u64 {
    let mut print = Print::default();
    write!(print, "{answer:?}").map_or(0, |()| print.kind())
}

/// One number for two, in their order.
#[inline]
pub fn mix(one: u64, other: u64) -> u64 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    (one.rotate_left(23) ^ other.wrapping_add(1)).wrapping_mul(ODD)
}

/// 0, 1, 2 or 3, 4 to 7, and so on. Above a few thousand, an order of magnitude says little.
#[inline]
pub fn magnitude(number: u64) -> u64 {
    const FINE: u32 = 13;
    let bits = u64::BITS - number.leading_zeros();
    bits.min(FINE + bits / 32).into()
}

#[derive(Default)]
struct Print {
    length: usize,
    /// The word or the number that is being read.
    word: u64,
    number: Option<u64>,
    /// A bit for each word, and for each sort of character.
    marks: u64,
    greatest: u64,
    parts: u64,
    /// The quote that has opened a string, and the length of all strings.
    quote: Option<u8>,
    is_escaped: bool,
    quoted: u64,
}

impl Print {
    fn mark(&mut self, hash: u64) {
        self.marks |= 1 << (hash >> (u64::BITS - u64::BITS.ilog2()));
    }

    fn end_word(&mut self) {
        if let Some(number) = self.number.take() {
            self.greatest = self.greatest.max(1 + magnitude(number));
        } else if self.word != 0 {
            self.mark(self.word);
            self.word = 0;
        }
    }

    fn read(&mut self, byte: u8) {
        if let Some(quote) = self.quote {
            self.quote = Some(quote).filter(|_| byte != quote || self.is_escaped);
            self.is_escaped = byte == b'\\' && !self.is_escaped;
            self.quoted += 1;
            let sort = match byte {
                b'a'..=b'z' | b'A'..=b'Z' => 0,
                b'0'..=b'9' => 1,
                b'\\' | 0x80.. => 2,
                _ => 3,
            };
            return self.mark(mix(0, sort));
        }
        match byte {
            b'0'..=b'9' if self.word == 0 => {
                self.number = Some(
                    self.number
                        .unwrap_or(0)
                        .saturating_mul(10)
                        .saturating_add((byte - b'0').into()),
                );
            }
            b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' if self.number.is_none() => {
                self.word = mix(self.word, byte.into())
            }
            _ => {
                self.end_word();
                match byte {
                    b'"' | b'\'' => self.quote = Some(byte),
                    b' ' | b'\n' => self.parts += 1,
                    b'-' | b'e' => self.mark(mix(0, byte.into())),
                    _ => {}
                }
            }
        }
    }

    fn kind(mut self) -> u64 {
        self.end_word();
        [self.greatest, magnitude(self.parts), magnitude(self.quoted)]
            .into_iter()
            .fold(self.marks, mix)
    }
}

impl Write for Print {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.length += text.len();
        if self.length > LONGEST_PRINT {
            return Err(fmt::Error);
        }
        for &byte in text.as_bytes() {
            self.read(byte);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_told_apart_by_names_and_rough_sizes() {
        let different: [&dyn Debug; 9] = [
            &true,
            &false,
            &Some(0),
            &Some(5),
            &Some(-5),
            &Some(500),
            &None::<u8>,
            &[5, 5, 5],
            &"five",
        ];
        let kinds = std::collections::HashSet::from(different.map(kind_of));
        assert_eq!(kinds.len(), different.len());
        assert_eq!(kind_of(&(Some(5), "abc", 40)), kind_of(&(Some(33), "xyz", 6)));
        assert_eq!(kind_of(&[1; 1000]), kind_of(&[77; 2000]));
    }
}
