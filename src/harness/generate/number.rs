//! Integers, floats and `bool`s.

use std::ops::RangeInclusive;

use super::{Any, literal};
use crate::harness::reduce::{adopt, simplify_number};
use crate::harness::{Draw, Fails, Generator, OutOfTime};

/// What all single values have in common.
macro_rules! scalar {
    () => {
        fn largest(&self) -> usize {
            1
        }

        fn weight(&self, _: &Self::Input) -> usize {
            1
        }

        fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
            literal::word(text)
        }
    };
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl Generator for RangeInclusive<$int> {
            type Input = $int;

            fn draw(&self, draw: &mut Draw<'_>) -> Option<$int> {
                let range = *self.start() as i128..=*self.end() as i128;
                (!range.is_empty()).then(|| draw.integer(range) as $int)
            }

            fn shrink(&self, input: &mut $int, fails: &mut Fails<'_, $int>) -> Result<(), OutOfTime> {
                let origin = 0.max(*self.start()).min(*self.end());
                simplify_number(*input as i128, origin as i128, |number| {
                    match <$int>::try_from(number) {
                        Ok(number) if self.contains(&number) => adopt(input, number, fails),
                        _ => Ok(false),
                    }
                })
            }

            scalar!();
        }

        impl Any for $int {
            fn generator() -> impl Generator<Input = Self> {
                <$int>::MIN..=<$int>::MAX
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize);

impl Generator for RangeInclusive<f64> {
    type Input = f64;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<f64> {
        let (low, high) = (*self.start(), *self.end());
        let share = draw.below(1 << 30) as f64 / f64::from(1 << 30);
        let number = match draw.below(4) {
            0 => draw.pick(&[0.0, low, high]),
            1 => low * (1.0 - share) + high * share,
            _ => draw.integer(-1 << 60..=1 << 60) as f64 / draw.pick(&[1.0, 2.0, 10.0, 1e9]),
        };
        (low <= high).then(|| number.max(low).min(high))
    }

    fn shrink(&self, input: &mut f64, fails: &mut Fails<'_, f64>) -> Result<(), OutOfTime> {
        let mut set = |input: &mut f64, number: f64| {
            Ok(self.contains(&number) && number != *input && adopt(input, number, fails)?)
        };
        for unit in [1.0, 10.0, 1e3, 1e6] {
            let rounded = (*input * unit).round() / unit;
            if rounded == *input || set(input, rounded)? {
                break;
            }
        }
        let origin = 0_f64.max(*self.start()).min(*self.end());
        simplify_number(*input as i128, origin as i128, |whole| set(input, whole as f64))
    }

    scalar!();
}

struct Bools;

impl Generator for Bools {
    type Input = bool;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<bool> {
        Some(draw.one_in(2))
    }

    fn shrink(&self, input: &mut bool, fails: &mut Fails<'_, bool>) -> Result<(), OutOfTime> {
        adopt(input, false, fails).map(drop)
    }

    scalar!();
}

impl Any for bool {
    fn generator() -> impl Generator<Input = Self> {
        Bools
    }
}
