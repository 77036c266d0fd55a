//! Ready-made [`Generator`](crate::Generator)s, and functions that combine them. All favour the
//! inputs on which optimized code breaks, and all shrink, save and fuzz.
//!
//! A range of integers, `char`s or `f64`s is a generator, and so is a tuple of generators. Lengths
//! are a range, or one number.
//!
//! ```
//! use twincheck::generate::*;
//!
//! let queries = vec((0..10_usize, -1000..=1000_i64), 1..=50);
//! let haystack_and_needle = (bytes(0..=20_000), any::<u8>());
//! let text_and_pattern = (text(0..=200), string("abc", 1..=10));
//! let lanes = vec(floats(-1.0_f32..=1.0), 16);
//! let nearly_numbers = corrupted(regex("-?[0-9]+"));
//! let heights = matrix(0..=9, 1..=50, 1..=50);
//! let roads = graph(2..=100, 1..=300).connected().weighted(1..=1_000_000);
//! let limits = option(one_of((just(0), map(0..=30, |bits| 1_u32 << bits))));
//! ```
//!
//! Where one part of an input depends on another, write a closure: see [`from_fn`]. To give
//! generators one type, put them in an `Arc<dyn Generator<Input = T>>`.

#![warn(missing_docs)]

/// The `draw` of a ready-made generator. The path of its choices starts where the user calls it.
macro_rules! draws_at_caller {
    () => {
        #[track_caller]
        #[inline]
        fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input> {
            self.draw_at(draw, Site::caller())
        }
    };
}

mod any;
mod arbitrary;
mod buffer;
mod class;
mod closure;
mod combine;
mod converted;
mod corrupted;
pub(crate) mod derived;
mod float;
mod graph;
mod guarded;
mod lift;
mod literal;
mod matrix;
mod number;
mod output;
mod permutation;
mod recipe;
mod regex;
mod sequence;
mod shared;
mod strategy;
mod text;
mod tuple;

#[cfg(feature = "derive")]
pub use twincheck_macros::Any;

pub use self::any::{Any, any};
pub use self::arbitrary::arbitrary;
pub use self::buffer::{bytes, slice};
pub use self::closure::from_fn;
pub use self::combine::{Alternatives, filter, just, map, one_of, option};
pub use self::corrupted::{TextOrBytes, corrupted};
pub use self::float::{Float, floats};
pub use self::graph::{Graph, Graphs, graph, tree};
pub use self::guarded::Buffer;
pub(crate) use self::guarded::as_bytes;
pub use self::matrix::matrix;
pub use self::number::Scalar;
pub use self::output::Written;
pub use self::permutation::permutation;
pub use self::regex::regex;
pub use self::sequence::{collection, vec};
pub use self::strategy::{IntoStrategy, strategy};
pub use self::text::{string, text};
pub use crate::source::Lengths;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Draw, Generator};

    fn assert_round_trips<G: Generator>(generator: G) {
        for seed in 0..300 {
            let input = generator.draw(&mut Draw::seeded(seed, 6)).unwrap();
            let text = generator.print(&input);
            let mut rest = text.as_str();
            assert_eq!(generator.print(&generator.read(&mut rest).unwrap()), text);
            assert_eq!(rest, "");

            let mut values = Vec::new();
            assert!(generator.write_choices(&input, &mut values));
            let again = generator.draw(&mut Draw::from_values(&values, 6)).unwrap();
            assert_eq!(generator.print(&again), text);
        }
    }

    #[test]
    fn an_input_comes_back_from_its_print_and_from_its_choices() {
        assert_round_trips(any::<(i128, u128, u64, bool, char)>());
        assert_round_trips(any::<Vec<(String, Vec<i8>, [f32; 2], Option<f64>)>>());
        assert_round_trips(vec(option((0..3, option(false..=true))), 0..6));
        assert_round_trips((vec(-1e9..=1e9, 5), '\u{d000}'..='\u{e100}', 7..u128::MAX, ()));
        assert_round_trips(string("'\r\u{301}\u{7f}", 0..=5));
        assert_round_trips((bytes(0..=9), matrix(0..=9, 0..=3, 0..=3), permutation(0..=6)));
        assert_round_trips((tree(1..=6), graph(1..=6, 0..=9).acyclic().weighted(1..=9)));
    }

    #[test]
    fn each_part_of_an_input_has_a_site_of_its_own() {
        let inputs = (vec((0..9, 0..9), 2), vec(0..9, 2), string("ab", 2), 0..9, 0..9);
        let trace = Draw::seeded(0, 9).record(9, &mut |draw| drop(inputs.draw(draw)));
        let sites: std::collections::HashSet<_> =
            trace[1..].iter().map(|choice| choice.site).collect();
        assert_eq!((trace.len() - 1, sites.len()), (13, 9));
    }

    #[test]
    fn a_damaged_literal_is_an_error() {
        for mut text in ["[1, 2", "[1,, 2]", "[300]", "", "(1)"] {
            assert!(any::<Vec<u8>>().read(&mut text).is_err());
        }
        assert!(any::<[u8; 2]>().read(&mut "[1]").is_err());
        assert!(any::<char>().read(&mut "'ab'").is_err());
    }
}
