//! Ranges as generators.

use std::ops::{Range, RangeInclusive};

use super::{Any, literal};
use crate::engine::draw::{Choice, Kind, Site};
use crate::{Draw, Generator, Input};

/// A type whose ranges are generators. One `impl` for all of them lets the compiler infer the type
/// of `0..=9` from the solvers. `f32` is not among them, or `0.0..=1.0` would have no known type.
#[diagnostic::on_unimplemented(note = "for a range of `f32`, use `generate::floats(range)`")]
pub trait Scalar: Input + Copy + PartialOrd {
    #[track_caller]
    fn draw(draw: &mut Draw<'_>, low: Self, high: Self) -> Self;

    /// The choices from which `draw` makes it.
    fn write_choices(self, values: &mut Vec<i128>);

    /// The next value down. There is one, since a range that ends here is not empty.
    fn before(self) -> Self;

    fn read(text: &mut &str) -> Result<Self, String>;

    /// As [`Generator::draw_in_bulk`].
    fn draw_in_bulk(_: &mut Draw<'_>, _ends: (Self, Self), _length: usize) -> Option<Vec<Self>> {
        None
    }
}

macro_rules! ranges {
    ($($range:ident: |$it:ident| $ends:expr;)+) => {$(
        impl<T: Scalar> Generator for $range<T> {
            type Input = T;

            #[track_caller]
            #[inline]
            fn draw(&self, draw: &mut Draw<'_>) -> Option<T> {
                let $it = Some(self).filter(|it| !it.is_empty())?;
                let (low, high) = $ends;
                Some(T::draw(draw, low, high))
            }

            fn draw_in_bulk(&self, draw: &mut Draw<'_>, length: usize) -> Option<Vec<T>> {
                let $it = Some(self).filter(|it| !it.is_empty())?;
                T::draw_in_bulk(draw, $ends, length)
            }

            fn write_choices(&self, input: &T, values: &mut Vec<i128>) -> bool {
                input.write_choices(values);
                true
            }

            fn largest(&self) -> usize {
                1
            }

            fn weight(&self, _: &T) -> usize {
                1
            }

            fn read(&self, text: &mut &str) -> Result<T, String> {
                T::read(text)
            }
        }
    )+};
}

ranges! {
    RangeInclusive: |range| (*range.start(), *range.end());
    Range: |range| (range.start, range.end.before());
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Scalar for $int {
            #[inline]
            fn draw(draw: &mut Draw<'_>, low: Self, high: Self) -> Self {
                draw.integer(low as i128..=high as i128) as Self
            }

            fn draw_in_bulk(
                draw: &mut Draw<'_>,
                (low, high): (Self, Self),
                length: usize,
            ) -> Option<Vec<Self>> {
                draw.unrecorded_integers(low as i128..=high as i128, length, |it| it as Self)
            }

            fn write_choices(self, values: &mut Vec<i128>) {
                values.push(self as i128);
            }

            fn before(self) -> Self {
                self - 1
            }

            fn read(text: &mut &str) -> Result<Self, String> {
                literal::word(text)
            }
        }

        impl Any for $int {
            fn generator() -> impl Generator<Input = Self> {
                <$int>::MIN..=<$int>::MAX
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize);

/// Too wide for one choice, so it is drawn as two words.
impl Scalar for u128 {
    fn draw(draw: &mut Draw<'_>, low: u128, high: u128) -> u128 {
        let upper = draw.integer((low >> u64::BITS) as i128..=(high >> u64::BITS) as i128);
        let base = (upper as u128) << u64::BITS;
        let [least, most] =
            [low, high].map(|end| end.saturating_sub(base).min(u64::MAX.into()) as i128);
        base + draw.integer(least..=most) as u128
    }

    fn write_choices(self, values: &mut Vec<i128>) {
        values.extend([(self >> u64::BITS) as i128, (self as u64).into()]);
    }

    fn before(self) -> u128 {
        self - 1
    }

    fn read(text: &mut &str) -> Result<u128, String> {
        literal::word(text)
    }
}

impl Any for u128 {
    fn generator() -> impl Generator<Input = u128> {
        0..=u128::MAX
    }
}

impl Scalar for bool {
    fn draw(draw: &mut Draw<'_>, low: bool, high: bool) -> bool {
        draw.pick(&[low, high])
    }

    fn write_choices(self, values: &mut Vec<i128>) {
        values.push(self.into());
    }

    fn before(self) -> bool {
        false
    }

    fn read(text: &mut &str) -> Result<bool, String> {
        literal::word(text)
    }
}

/// The surrogates, which are no characters, stand for the last one before them.
pub(super) fn character(code: i128) -> char {
    char::from_u32(code as u32).unwrap_or('\u{d7ff}')
}

impl Scalar for char {
    fn draw(draw: &mut Draw<'_>, low: char, high: char) -> char {
        let (first, span) = (low as i128, high as i128 - low as i128);
        let request = Choice::request(Site::caller(), Kind::Number, first, first + span);
        let code = |character| (low..=high).contains(&character).then_some(character as i128);
        character(draw.choose_spelt(
            request,
            |bytes| bytes.take_character(code),
            |random| first + random.integer(0..=span),
        ))
    }

    fn write_choices(self, values: &mut Vec<i128>) {
        values.push(self as i128);
    }

    fn before(self) -> char {
        character(self as i128 - 1)
    }

    fn read(text: &mut &str) -> Result<char, String> {
        literal::character(text)
    }
}
