//! Integers, floats and `bool`s.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Any, literal};
use crate::harness::reduce::{adopt, simplify_number};
use crate::harness::{Draw, Fails, Generator, Input, OutOfTime};

/// Tries a simpler value, and says whether it was kept.
type Set<'a, T> = dyn FnMut(T) -> Result<bool, OutOfTime> + 'a;

/// A type whose ranges are generators. One `impl` for all of them lets the compiler infer the type
/// of `0..=9` from the solvers.
pub trait Scalar: Input + Copy + PartialOrd + FromStr {
    fn draw(draw: &mut Draw<'_>, low: Self, high: Self) -> Self;

    fn simplify(self, low: Self, high: Self, set: &mut Set<'_, Self>) -> Result<(), OutOfTime>;
}

impl<T: Scalar> Generator for RangeInclusive<T> {
    type Input = T;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<T> {
        (!self.is_empty()).then(|| T::draw(draw, *self.start(), *self.end()))
    }

    fn shrink(&self, input: &mut T, fails: &mut Fails<'_, T>) -> Result<(), OutOfTime> {
        input.simplify(*self.start(), *self.end(), &mut |simpler| {
            Ok(self.contains(&simpler) && adopt(input, simpler, fails)?)
        })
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
            fn draw(draw: &mut Draw<'_>, low: Self, high: Self) -> Self {
                draw.integer(low as i128..=high as i128) as Self
            }

            fn simplify(self, low: Self, high: Self, set: &mut Set<'_, Self>) -> Result<(), OutOfTime> {
                let origin = 0.max(low).min(high) as i128;
                simplify_number(self as i128, origin, |it| it.try_into().map_or(Ok(false), &mut *set))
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
        let share = draw.below(1 << 30) as f64 / f64::from(1 << 30);
        let number = match draw.below(4) {
            0 => draw.pick(&[0.0, low, high]),
            1 => low * (1.0 - share) + high * share,
            _ => draw.integer(-1 << 60..=1 << 60) as f64 / draw.pick(&[1.0, 2.0, 10.0, 1e9]),
        };
        number.max(low).min(high)
    }

    fn simplify(self, low: f64, high: f64, set: &mut Set<'_, f64>) -> Result<(), OutOfTime> {
        for unit in [1.0, 10.0, 1e3, 1e6] {
            let rounded = (self * unit).round() / unit;
            if rounded == self || set(rounded)? {
                break;
            }
        }
        simplify_number(self as i128, 0_f64.max(low).min(high) as i128, |whole| set(whole as f64))
    }
}

impl Scalar for bool {
    fn draw(draw: &mut Draw<'_>, low: bool, high: bool) -> bool {
        draw.pick(&[low, high])
    }

    fn simplify(self, low: bool, _: bool, set: &mut Set<'_, bool>) -> Result<(), OutOfTime> {
        set(low).map(drop)
    }
}

impl Any for bool {
    fn generator() -> impl Generator<Input = Self> {
        false..=true
    }
}
