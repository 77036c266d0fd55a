//! Ready-made [`Generator`]s, and functions that combine them. All favour edge cases, and all
//! shrink, save and fuzz.
//!
//! An inclusive range of integers or `f64`s is a generator, and so is a tuple of generators.
//!
//! ```
//! use twincheck::generate::{any, just, map, one_of, option, string, vec};
//!
//! let bytes = any::<Vec<u8>>();
//! let queries = vec((0..=9_usize, -1000..=1000_i64), 1..=50);
//! let text_and_pattern = (string("abc", 0..=200), string("abc", 1..=10));
//! let limits = option(one_of((just(0), map(0..=30, |bits| 1_u32 << bits))));
//! ```
//!
//! Where one part of an input depends on another, write a closure: see [`from_fn`].

mod arbitrary;
mod closure;
mod combine;
mod literal;
mod number;
mod recipe;
mod sequence;
mod strategy;
mod tuple;

use std::ops::RangeInclusive;

pub use self::closure::from_fn;
pub use self::combine::{filter, just, map, one_of, option};
use crate::{Generator, Input};

/// The longest vector or string that [`any`] draws.
const DEFAULT_LONGEST: usize = 130;

/// Vectors of `elements`: random, constant, sorted, periodic, mirrored or full of duplicates.
///
/// # Panics
/// If `lengths` is empty.
pub fn vec<G: Generator>(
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
        // Random picks favour both ends: a few letters and digits, and then separators, escapes and
        // a character of every UTF-8 length.
        let (first, last) = ("abcxyzABZ019", " ,.-\n\t\"\\\0é가🦀");
        let others = ('!'..='~').filter(|&it| !first.contains(it) && !last.contains(it));
        string(&format!("{first}{}{last}", String::from_iter(others)), 0..=DEFAULT_LONGEST)
    }
}

impl<T: Any> Any for Vec<T> {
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
            assert_eq!(generator.read(&mut rest).as_ref(), Ok(&input));
            assert_eq!(rest, "");

            let mut values = Vec::new();
            assert!(generator.write_choices(&input, &mut values));
            assert_eq!(generator.draw(&mut Draw::from_values(&values, 6)), Some(input));
        }
    }

    #[test]
    fn an_input_comes_back_from_its_print_and_from_its_choices() {
        assert_round_trips(any::<(i128, u64, bool)>());
        assert_round_trips(any::<Vec<(String, Vec<i8>)>>());
        assert_round_trips(vec(option((0..=3, option(false..=true))), 0..=5));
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
