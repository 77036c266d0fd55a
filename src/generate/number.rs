//! Integers, floats and `bool`s.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Any, literal};
use crate::engine::draw::{Choice, Kind, Random, Site, choice_to_float, float_to_choice};
use crate::{Draw, Generator, Input};

/// A type whose ranges are generators. One `impl` for all of them lets the compiler infer the type
/// of `0..=9` from the solvers.
pub trait Scalar: Input + Copy + PartialOrd + FromStr {
    #[track_caller]
    fn draw(draw: &mut Draw<'_>, low: Self, high: Self) -> Self;

    fn to_choice(self) -> i128;
}

impl<T: Scalar> Generator for RangeInclusive<T> {
    type Input = T;

    #[track_caller]
    #[inline]
    fn draw(&self, draw: &mut Draw<'_>) -> Option<T> {
        if self.is_empty() { None } else { Some(T::draw(draw, *self.start(), *self.end())) }
    }

    fn write_choices(&self, input: &T, values: &mut Vec<i128>) -> bool {
        values.push(input.to_choice());
        true
    }

    fn largest(&self) -> usize {
        1
    }

    fn weight(&self, _: &T) -> usize {
        1
    }

    fn read(&self, text: &mut &str) -> Result<T, String> {
        literal::word(text)
    }
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Scalar for $int {
            #[inline]
            fn draw(draw: &mut Draw<'_>, low: Self, high: Self) -> Self {
                draw.integer(low as i128..=high as i128) as Self
            }

            fn to_choice(self) -> i128 {
                self as i128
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

impl Scalar for f64 {
    fn draw(draw: &mut Draw<'_>, low: f64, high: f64) -> f64 {
        // The two zeros are equal, so `0.0..=-0.0` is a range too.
        let [first, last] = [low, high].map(float_to_choice);
        let request =
            Choice::request(Site::caller(), Kind::Float, first.min(last), last.max(first));
        let invent = |random: &mut Random<'_>| {
            request.nearest_legal(float_to_choice(random_float(random, low, high)))
        };
        choice_to_float(draw.choose(request, invent))
    }

    fn to_choice(self) -> i128 {
        float_to_choice(self)
    }
}

fn random_float(random: &mut Random<'_>, low: f64, high: f64) -> f64 {
    const STEPS: usize = 1 << 30;
    let share = random.below(STEPS) as f64 / STEPS as f64;
    let number = match random.below(4) {
        0 => random.pick(&[0.0, low, high]),
        1 => low * (1.0 - share) + high * share,
        _ => random.integer(-1 << 60..=1 << 60) as f64 / random.pick(&[1.0, 2.0, 10.0, 1e9]),
    };
    number.max(low).min(high)
}

impl Scalar for bool {
    fn draw(draw: &mut Draw<'_>, low: bool, high: bool) -> bool {
        draw.pick(&[low, high])
    }

    fn to_choice(self) -> i128 {
        self.into()
    }
}

impl Any for bool {
    fn generator() -> impl Generator<Input = Self> {
        false..=true
    }
}
