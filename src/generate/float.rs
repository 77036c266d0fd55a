//! Floats of both widths. Each is recorded as an `f64`, which holds any `f32` exactly.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::number::InRange;
use super::{Any, literal};
use crate::choice::{Bytes, Choice, Draw, Kind, Site, choice_to_float, float_to_choice};
use crate::problem::HasFloats;
use crate::source::{Generator, if_drawn};
use crate::values::floats::{self, Width};

/// Floats in `range`, of either width: its plain inside, every exponent, both zeros, subnormals, and
/// the neighbours of halves and powers. They shrink toward few decimals.
///
/// Infinities come only if they are the range's ends, and NaN only from [`any`](super::any). For
/// every finite `f32`, use `f32::MIN..=f32::MAX`.
///
/// # Panics
/// If `range` is empty.
pub fn floats<F: Float>(range: RangeInclusive<F>) -> impl Generator<Input = F> + Clone {
    assert!(!range.is_empty(), "the range {range:?} is empty");
    Floats(range)
}

/// `f32` or `f64`, for a declaration that serves both.
///
/// ```
/// use std::iter::Sum;
/// use twincheck::{Problem, Search, generate::*};
///
/// fn sum<F: Float + From<f32> + Sum>() -> Problem<Vec<F>, F> {
///     let lists = vec(floats(F::from(0.0)..=F::from(1.0)), 0..=50);
///     Problem::new("sum", lists, |a| a.iter().copied().sum())
///         .solver("backwards", |a| a.iter().rev().copied().sum())
///         .accept_ulps(50)
/// }
///
/// let search = Search::new().cases(500);
/// assert!(search.run(&sum::<f32>()).agreed() && search.run(&sum::<f64>()).agreed());
/// ```
pub trait Float: Any + HasFloats + Copy + PartialOrd + OfWidth {}

pub trait OfWidth: FromStr + Into<f64> {
    const WIDTH: Width;

    fn nearest(value: f64) -> Self;
}

macro_rules! floats {
    ($($float:ident: $width:ident),+) => {$(
        impl Float for $float {}

        impl OfWidth for $float {
            const WIDTH: Width = Width::$width;

            fn nearest(value: f64) -> $float {
                value as $float
            }
        }

        #[diagnostic::do_not_recommend]
        impl Any for $float {
            fn generator() -> impl Generator<Input = $float> {
                // In the numbering of choices, NaN comes after infinity.
                Floats($float::NEG_INFINITY..=$float::NAN.abs())
            }
        }
    )+};
}

floats!(f32: Single, f64: Double);

#[derive(Clone)]
struct Floats<F>(RangeInclusive<F>);

impl<F: Float> Generator for Floats<F> {
    type Input = F;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<F> {
        let (low, high) = ((*self.0.start()).into(), (*self.0.end()).into());
        Some(F::nearest(draw_float(draw, site, F::WIDTH, low, high)))
    }

    fn write_choices(&self, input: &F, values: &mut Vec<i128>) -> bool {
        InRange::write_choices((*input).into(), values);
        true
    }

    fn largest(&self) -> usize {
        1
    }

    fn weight(&self, _: &F) -> usize {
        1
    }

    fn read(&self, text: &mut &str) -> Result<F, String> {
        if_drawn(self, literal::word(text)?)
    }
}

impl InRange for f64 {
    fn draw(draw: &mut Draw<'_>, site: Site, low: f64, high: f64) -> f64 {
        draw_float(draw, site, Width::Double, low, high)
    }

    fn write_choices(self, values: &mut Vec<i128>) {
        values.push(float_to_choice(self));
    }

    fn before(self) -> f64 {
        self.next_down()
    }

    fn read(text: &mut &str) -> Result<f64, String> {
        literal::word(text)
    }
}

fn draw_float(draw: &mut Draw<'_>, site: Site, width: Width, low: f64, high: f64) -> f64 {
    // The two zeros are equal, so `0.0..=-0.0` is a range too.
    let [first, last] = [low, high].map(float_to_choice);
    let request = Choice::request(site, Kind::Float, first.min(last), last.max(first));
    let wrapped = |word| {
        let value = float_to_choice(f32::from_le_bytes(word).into());
        request.low + (value - request.low).rem_euclid(request.high - request.low + 1)
    };
    let read =
        |bytes: &mut Bytes| if width == Width::Single { bytes.take_word(wrapped) } else { None };
    let float = choice_to_float(draw.choose_from_bytes(request, read, |sampler| {
        let [low, high] = [request.low, request.high].map(choice_to_float);
        float_to_choice(sampler.float(floats::Floats { width, low, high }))
    }));
    // There is one NaN, so that what is printed reads back.
    if float.is_nan() { f64::NAN } else { float }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::generate::any;

    fn drawn<G: Generator>(floats: G) -> Vec<G::Input> {
        (0..4096).filter_map(|seed| floats.draw(&mut Draw::seeded(seed, 0))).collect()
    }

    #[test]
    fn every_kind_of_finite_float_comes_up() {
        let all = drawn(f64::MIN..=f64::MAX);
        for wanted in [-0.0, 0.0, f64::MIN, f64::MIN_POSITIVE, 5e-324, 0.5_f64.next_down()] {
            assert!(all.iter().any(|x| x.to_bits() == wanted.to_bits()), "{wanted:e}");
        }
        let decades: HashSet<i32> = all.iter().map(|x| (x.abs().log10() / 10.0) as i32).collect();
        assert!(
            (-32..=30).all(|decade| decades.contains(&decade)) && all.iter().all(|x| x.is_finite())
        );

        let exponents: HashSet<u32> =
            drawn(any::<f32>()).iter().map(|x| x.abs().to_bits() >> 23).collect();
        assert!(exponents.len() > 235, "{}", exponents.len());
    }

    #[test]
    fn a_range_is_kept_and_its_inside_is_usual() {
        let unit = drawn(floats(0.0_f32..=1.0));
        assert!(
            unit.iter().all(|x| (0.0..=1.0).contains(x))
                && unit.contains(&0.0)
                && unit.contains(&1.0)
        );
        assert!(unit.iter().filter(|x| (0.01..0.99).contains(*x)).count() > unit.len() / 2);
        assert!(drawn(-3.0..-2.5).iter().all(|x| (-3.0..-2.5).contains(x)));
    }

    #[test]
    fn nan_and_infinities_come_only_when_asked_for() {
        let kinds = |all: Vec<f64>| {
            [f64::is_nan, |x| x == f64::INFINITY, |x| x == f64::NEG_INFINITY]
                .map(|is| all.iter().any(|&x| is(x)))
        };
        assert_eq!(kinds(drawn(any())), [true; 3]);
        assert_eq!(kinds(drawn(0.0..=f64::INFINITY)), [false, true, false]);
    }
}
