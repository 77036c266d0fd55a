//! The generator for a whole type.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::marker::PhantomData;
use std::num::{NonZero, Wrapping};
use std::ops::{Bound, Range, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};
use std::sync::Arc;
use std::time::Duration;

use super::converted::converted;
use super::sequence::Arrays;
use super::text::Characters;
use super::{Buffer, bytes, collection, just, map, one_of, option, text, vec};
use crate::source::{Generator, Input};
use crate::tuning::values::{LONGEST_ANY, LONGEST_BUFFER};

/// Any value of a standard type, or of one that derives [`Any`].
///
/// That covers integers, floats (one NaN and the infinities too), `bool`, `char`, `String`, `NonZero` and
/// `Duration`; and options, results, tuples, arrays, boxes, ranges, bounds, vectors, sets and maps of those.
///
/// Strings and collections have up to 130 elements. Integers favour small values, both ends and the
/// neighbours of powers, and those of one input often collide. A range now and then starts after its end.
// With an opaque type, the compiler would report a missing `Any` again at each use.
pub fn any<T: Any>() -> Arc<dyn Generator<Input = T>> {
    Arc::new(T::generator())
}

/// A type that [`any`] can generate. The feature `derive` has a macro that implements it.
///
/// ```
/// use twincheck::{Generator, generate::*};
///
/// #[derive(Clone, Debug)]
/// struct Even(u32);
///
/// impl Any for Even {
///     fn generator() -> impl Generator<Input = Even> {
///         map(any::<u32>(), |n| Even(n & !1))
///     }
/// }
///
/// let lists = any::<Vec<Even>>();
/// ```
///
/// ```
/// use twincheck::generate::{Any, any};
///
/// #[derive(Any, Clone, Debug)]
/// enum Tree<T> {
///     Leaf(T),
///     Node { #[any(1..=9)] weight: u8, children: Vec<Tree<T>> },
/// }
///
/// let trees = any::<Tree<char>>();
/// ```
#[diagnostic::on_unimplemented(
    message = "twincheck cannot generate `{Self}`",
    label = "it does not implement `generate::Any`",
    note = "add `#[derive(Clone, Debug, generate::Any)]` to it, with twincheck's feature `derive`",
    note = "for a type of another crate, use `generate::map` or `generate::from_fn`, and on a field `#[any(GENERATOR)]`"
)]
pub trait Any: Input {
    /// The generator for the whole type.
    fn generator() -> impl Generator<Input = Self>;
}

macro_rules! any {
    ($([$($bounds:tt)*] $type:ty = $generator:expr;)+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($bounds)*> Any for $type {
            fn generator() -> impl Generator<Input = Self> {
                $generator
            }
        }
    )+};
}

any! {
    [] () = ();
    [] RangeFull = just(..);
    [] Ordering = converted(-1..=1_i8, |sign| sign.cmp(&0), |&order| order as i8);
    [] Duration = converted((0..=u64::MAX, 0..1_000_000_000), |(seconds, nanos)| Duration::new(seconds, nanos), |time| {
        (time.as_secs(), time.subsec_nanos())
    });
    [] Box<str> = converted(String::generator(), String::into_boxed_str, |text| text.to_string());
    [T: ?Sized + Send + Sync + 'static] PhantomData<T> = converted((), |()| PhantomData, |_| ());
    [T: Any] Box<T> = converted(T::generator(), Box::new, |inner| T::clone(inner));
    [T: Any] Arc<T> = converted(T::generator(), Arc::new, |inner| T::clone(inner));
    [T: Any] Box<[T]> = converted(Vec::<T>::generator(), Vec::into_boxed_slice, |items| items.to_vec());
    [T: Any] Wrapping<T> = converted(T::generator(), Wrapping, |inner| inner.0.clone());
    [T: Any] Reverse<T> = converted(T::generator(), Reverse, |inner| inner.0.clone());
    [T: Any + PartialOrd] Range<T> = converted(ends::<T>(), |(start, end)| start..end, |range| (range.start.clone(), range.end.clone()));
    [T: Any + PartialOrd] RangeInclusive<T> = converted(ends::<T>(), |(start, end)| start..=end, |range| range.clone().into_inner());
    [T: Any] RangeFrom<T> = converted(T::generator(), |start| start.., |range| range.start.clone());
    [T: Any] RangeTo<T> = converted(T::generator(), |end| ..end, |range| range.end.clone());
    [T: Any] RangeToInclusive<T> = converted(T::generator(), |end| ..=end, |range| range.end.clone());
    [T: Any] Bound<T> = converted(option((false..=true, T::generator())), to_bound, from_bound);
    [] bool = false..=true;
    [] char = Characters;
    [] String = text(0..=LONGEST_ANY);
    [] Buffer = bytes(0..=LONGEST_BUFFER);
    [T: Any] Option<T> = option(T::generator());
    [T: Any, E: Any] Result<T, E> = one_of((map(T::generator(), Ok), map(E::generator(), Err)));
    [T: Any, const N: usize] [T; N] = Arrays::new(T::generator());
    [T: Any] Vec<T> = vec(T::generator(), 0..=LONGEST_ANY);
    [T: Any] VecDeque<T> = collection(T::generator(), 0..=LONGEST_ANY);
    [T: Any + Ord] BinaryHeap<T> = collection(T::generator(), 0..=LONGEST_ANY);
    [T: Any + Ord] BTreeSet<T> = collection(T::generator(), 0..=LONGEST_ANY);
    [T: Any + Eq + Hash] HashSet<T> = collection(T::generator(), 0..=LONGEST_ANY);
    [K: Any + Ord, V: Any] BTreeMap<K, V> = collection(<(K, V)>::generator(), 0..=LONGEST_ANY);
    [K: Any + Eq + Hash, V: Any] HashMap<K, V> = collection(<(K, V)>::generator(), 0..=LONGEST_ANY);
}

macro_rules! non_zero {
    ($($int:ty)+) => {
        any! {$(
            [] NonZero<$int> = converted(
                if <$int>::MIN == 0 { 1 } else { <$int>::MIN }..=<$int>::MAX,
                |n| NonZero::new(n).unwrap_or(const { NonZero::<$int>::new(1).unwrap() }),
                |n| n.get(),
            );
        )+}
    };
}

non_zero!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// The ends of a range. Half of those that are drawn the wrong way round are put in order.
fn ends<T: Any + PartialOrd>() -> impl Generator<Input = (T, T)> {
    converted(
        (T::generator(), T::generator(), false..=true),
        |(one, other, is_as_drawn)| {
            if one > other && !is_as_drawn { (other, one) } else { (one, other) }
        },
        |(start, end)| (start.clone(), end.clone(), start > end),
    )
}

fn to_bound<T>(limit: Option<(bool, T)>) -> Bound<T> {
    match limit {
        None => Bound::Unbounded,
        Some((false, value)) => Bound::Included(value),
        Some((true, value)) => Bound::Excluded(value),
    }
}

fn from_bound<T: Clone>(bound: &Bound<T>) -> Option<(bool, T)> {
    match bound.clone() {
        Bound::Unbounded => None,
        Bound::Included(value) => Some((false, value)),
        Bound::Excluded(value) => Some((true, value)),
    }
}
