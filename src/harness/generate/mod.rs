//! Ready-made [`Generator`]s, which favour edge cases, shrink, and store failures as Rust literals.
//!
//! An inclusive range of integers or `f64`s is a generator, and so is a tuple of generators.
//!
//! ```
//! use twincheck::generate::{any, string, vec};
//!
//! let bytes = any::<Vec<u8>>();
//! let queries = vec((0..=9_usize, -1000..=1000_i64), 1..=50);
//! let text_and_pattern = (string("abc", 0..=200), string("abc", 1..=10));
//! ```

mod literal;
mod number;
mod sequence;
mod tuple;

use std::ops::RangeInclusive;

use super::{Generator, Input};

/// The longest vector or string that [`any`] draws.
const DEFAULT_LONGEST: usize = 130;

/// Vectors of `elements`: random, constant, sorted, periodic, mirrored or full of duplicates.
///
/// # Panics
/// If `lengths` is empty.
pub fn vec<G: Generator<Input: PartialOrd>>(
    elements: G,
    lengths: RangeInclusive<usize>,
) -> impl Generator<Input = Vec<G::Input>> {
    sequence::Vecs::new(elements, lengths)
}

/// Strings over `alphabet`, in the same styles as [`vec()`]. Lengths count characters, and
/// shrinking moves toward the front of the alphabet.
///
/// # Panics
/// If `alphabet` or `lengths` is empty.
pub fn string(
    alphabet: &str,
    lengths: RangeInclusive<usize>,
) -> impl Generator<Input = String> + use<> {
    sequence::Strings::new(alphabet, lengths)
}

/// Any value of a plain type: integers over their whole range, `bool`s, strings, and vectors and
/// tuples of those.
pub fn any<T: Any>() -> impl Generator<Input = T> {
    T::generator()
}

/// A type that [`any`] can generate.
pub trait Any: Input {
    /// The generator for the whole type.
    fn generator() -> impl Generator<Input = Self>;
}

impl Any for String {
    fn generator() -> impl Generator<Input = Self> {
        // Letters, digits, separators and escapes, and a character of every UTF-8 length.
        string("abcxyzABZ019 ,.-\n\t\"\\\0é가🦀", 0..=DEFAULT_LONGEST)
    }
}

impl<T: Any + PartialOrd> Any for Vec<T> {
    fn generator() -> impl Generator<Input = Self> {
        vec(T::generator(), 0..=DEFAULT_LONGEST)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Draw;

    fn assert_round_trips<G: Generator<Input: PartialEq>>(generator: G) {
        for seed in 0..300 {
            let input = generator.draw(&mut Draw::seeded(seed, 6)).unwrap();
            let text = generator.print(&input);
            let mut rest = text.as_str();
            assert_eq!(generator.read(&mut rest), Ok(input));
            assert_eq!(rest, "");
        }
    }

    #[test]
    fn what_is_printed_reads_back() {
        assert_round_trips(any::<(i128, u64, bool)>());
        assert_round_trips(any::<Vec<(String, Vec<i8>)>>());
        assert_round_trips(vec(-1e9..=1e9, 0..=5));
        assert_round_trips(string("'\r\u{301}\u{7f}", 0..=5));
    }

    #[test]
    fn a_damaged_literal_is_an_error() {
        for mut text in ["[1, 2", "[1,, 2]", "[300]", "", "(1)"] {
            assert!(any::<Vec<u8>>().read(&mut text).is_err());
        }
    }
}
