//! The generator for a whole type.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::sync::Arc;

use super::sequence::Arrays;
use super::text::Characters;
use super::{Buffer, bytes, collection, map, one_of, option, text, vec};
use crate::source::{Generator, Input};
use crate::tuning::values::{LONGEST_ANY, LONGEST_BUFFER};

/// Any value of a standard type: integers, floats (one NaN and the infinities too), `bool`, `char`,
/// `String`, and options, results, tuples, arrays, vectors, sets and maps of those.
///
/// Strings and collections have up to 130 elements. Integers favour small values, both ends and the
/// neighbours of powers, and those of one input often collide.
pub fn any<T: Any>() -> impl Generator<Input = T> + Clone {
    Arc::new(T::generator())
}

/// A type that [`any`] can generate.
pub trait Any: Input {
    /// The generator for the whole type.
    fn generator() -> impl Generator<Input = Self>;
}

macro_rules! any {
    ($([$($bounds:tt)*] $type:ty = $generator:expr;)+) => {$(
        impl<$($bounds)*> Any for $type {
            fn generator() -> impl Generator<Input = Self> {
                $generator
            }
        }
    )+};
}

any! {
    [] () = ();
    [] bool = false..=true;
    [] char = Characters;
    [] String = text(0..=LONGEST_ANY);
    [] Buffer = bytes(0..=LONGEST_BUFFER);
    [T: Any] Option<T> = option(T::generator());
    [T: Any, E: Any] Result<T, E> = one_of((map(T::generator(), Ok), map(E::generator(), Err)));
    [T: Any, const N: usize] [T; N] = Arrays::new(T::generator());
    [T: Any] Vec<T> = vec(T::generator(), 0..=LONGEST_ANY);
    [T: Any] VecDeque<T> = collection(T::generator(), 0..=LONGEST_ANY);
    [T: Any + Ord] BTreeSet<T> = collection(T::generator(), 0..=LONGEST_ANY);
    [T: Any + Eq + Hash] HashSet<T> = collection(T::generator(), 0..=LONGEST_ANY);
    [K: Any + Ord, V: Any] BTreeMap<K, V> = collection(<(K, V)>::generator(), 0..=LONGEST_ANY);
    [K: Any + Eq + Hash, V: Any] HashMap<K, V> = collection(<(K, V)>::generator(), 0..=LONGEST_ANY);
}
