//! Floats of both widths. Each is recorded as an `f64`, which holds any `f32` exactly.

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::number::Scalar;
use super::{Any, literal};
use crate::engine::draw::{Choice, Kind, Random, Site, choice_to_float, float_to_choice};
use crate::{Draw, Generator, Input};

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

/// `f32` or `f64`.
pub trait Float: Input + Copy + PartialOrd + FromStr + Into<f64> {
    const PRECISION: i32;
    const LEAST_NORMAL: f64;
    const GREATEST: f64;

    fn nearest(value: f64) -> Self;

    /// The neighbour so many steps up.
    fn nudged(self, steps: i32) -> Self;
}

macro_rules! floats {
    ($($float:ident)+) => {$(
        impl Float for $float {
            const PRECISION: i32 = $float::MANTISSA_DIGITS as i32;
            const LEAST_NORMAL: f64 = $float::MIN_POSITIVE as f64;
            const GREATEST: f64 = $float::MAX as f64;

            fn nearest(value: f64) -> $float {
                value as $float
            }

            fn nudged(self, steps: i32) -> $float {
                (0..steps.abs()).fold(self, |it, _| if steps > 0 { it.next_up() } else { it.next_down() })
            }
        }

        impl Any for $float {
            fn generator() -> impl Generator<Input = $float> {
                // In the numbering of choices, NaN comes after infinity.
                Floats($float::NEG_INFINITY..=$float::NAN.abs())
            }
        }
    )+};
}

floats!(f32 f64);

#[derive(Clone)]
struct Floats<F>(RangeInclusive<F>);

impl<F: Float> Generator for Floats<F> {
    type Input = F;

    #[track_caller]
    fn draw(&self, draw: &mut Draw<'_>) -> Option<F> {
        Some(draw_float(draw, *self.0.start(), *self.0.end()))
    }

    fn write_choices(&self, input: &F, values: &mut Vec<i128>) -> bool {
        Scalar::write_choices((*input).into(), values);
        true
    }

    fn largest(&self) -> usize {
        1
    }

    fn weight(&self, _: &F) -> usize {
        1
    }

    fn read(&self, text: &mut &str) -> Result<F, String> {
        literal::word(text)
    }
}

impl Scalar for f64 {
    fn draw(draw: &mut Draw<'_>, low: f64, high: f64) -> f64 {
        draw_float(draw, low, high)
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

#[track_caller]
fn draw_float<F: Float>(draw: &mut Draw<'_>, low: F, high: F) -> F {
    // The two zeros are equal, so `0.0..=-0.0` is a range too.
    let [first, last] = [low, high].map(|end| float_to_choice(end.into()));
    let request = Choice::request(Site::caller(), Kind::Float, first.min(last), last.max(first));
    let wrapped = |word| {
        let value = float_to_choice(f32::from_le_bytes(word).into());
        request.low + (value - request.low).rem_euclid(request.high - request.low + 1)
    };
    let choice = draw.choose_spelt(
        request,
        |bytes| (size_of::<F>() == size_of::<f32>()).then(|| bytes.take_word(wrapped))?,
        |random| invent::<F>(random, &request),
    );
    // There is one NaN, so that what is printed reads back.
    F::nearest(Some(choice_to_float(choice)).filter(|it| !it.is_nan()).unwrap_or(f64::NAN))
}

#[derive(Clone, Copy)]
enum Style {
    /// Evenly between the ends.
    Inside,
    /// Of moderate size, with every bit in use.
    Ordinary,
    AnyExponent,
    Whole,
    FewDigits,
    NearHalf,
    NearPower,
    Subnormal,
    Special,
    /// A new style for every float.
    Mixed,
}

const STYLES: [(usize, Style); 10] = [
    (7, Style::Inside),
    (2, Style::Ordinary),
    (2, Style::AnyExponent),
    (1, Style::Whole),
    (1, Style::FewDigits),
    (1, Style::NearHalf),
    (1, Style::NearPower),
    (1, Style::Subnormal),
    (1, Style::Special),
    (4, Style::Mixed),
];
/// A style gets this many tries to land in the range.
const TRIES: usize = 3;
/// Powers of two up to this are where integer types and mantissas end.
const WIDEST_INTEGER: i128 = 64;
const ORDINARY_EXPONENT: i128 = 10;
const LARGEST_DECIMAL_EXPONENT: i128 = 330;

fn invent<F: Float>(random: &mut Random<'_>, request: &Choice) -> i128 {
    let style = if random.is_full() { Style::Inside } else { random.themed(&STYLES) };
    let mut in_range = |style| {
        let value = float_to_choice(in_style::<F>(random, style, request).into());
        [value, !value].into_iter().find(|&it| request.allows(it))
    };
    let styles = [style; TRIES].into_iter().chain([Style::Inside]);
    styles.into_iter().find_map(&mut in_range).unwrap_or(request.low)
}

fn in_style<F: Float>(random: &mut Random<'_>, style: Style, request: &Choice) -> F {
    let [low, high] = [request.low, request.high].map(choice_to_float);
    let share = random.uniform(0, 1 << f64::MANTISSA_DIGITS) as f64
        / (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let (sign, nudge) = (random.pick(&[1.0, -1.0]), random.pick(&[0, 0, 1, -1, 2, -2]));
    let power_of_two = |exponent: i128| 2_f64.powi(exponent as i32);
    let decimal =
        |digits: i128, exponent: i128| format!("{digits}e{exponent}").parse().unwrap_or(0.0);
    let exponent = |random: &mut Random<'_>, widest: i128| random.uniform(-widest, widest);
    let magnitude = match style {
        Style::Inside => {
            return F::nearest(
                low.max(-F::GREATEST) * (1.0 - share) + high.min(F::GREATEST) * share,
            );
        }
        Style::Ordinary => share * power_of_two(exponent(random, ORDINARY_EXPONENT)),
        Style::AnyExponent => {
            let magnitudes = [low, high].map(|end| float_to_choice(end.abs().min(F::GREATEST)));
            let least = if request.allows(0) {
                float_to_choice(F::LEAST_NORMAL)
            } else {
                magnitudes[0].min(magnitudes[1])
            };
            let most = magnitudes[0].max(magnitudes[1]);
            choice_to_float(random.uniform(least.min(most), most))
        }
        Style::Whole => random.integer(0..=1 << WIDEST_INTEGER) as f64,
        Style::FewDigits => {
            let widest = random.pick(&[2, 2, ORDINARY_EXPONENT, LARGEST_DECIMAL_EXPONENT]);
            decimal(random.uniform(1, 999), exponent(random, widest))
        }
        Style::NearHalf => {
            let bits = random.pick(&[0, 2, 8, F::PRECISION - 1]);
            return F::nearest(sign * (random.uniform(0, 1 << bits) as f64 - 0.5)).nudged(nudge);
        }
        Style::NearPower => {
            let widest = random.pick(&[WIDEST_INTEGER, F::GREATEST.log2() as i128]);
            let exponent = exponent(random, widest);
            let power = if random.one_in(3) {
                decimal(1, exponent * 3 / 10)
            } else {
                power_of_two(exponent)
            };
            return F::nearest(sign * power).nudged(nudge);
        }
        Style::Subnormal => {
            F::LEAST_NORMAL * share * power_of_two(-random.uniform(0, F::PRECISION.into()))
        }
        Style::Special => {
            let (least, epsilon) =
                (F::nearest(0.0).nudged(1).into(), power_of_two((1 - F::PRECISION).into()));
            let magnitudes = [0.0, 0.0, 0.0, 1.0, least, epsilon, F::LEAST_NORMAL, F::GREATEST];
            let value = if random.one_in(3) {
                random.pick(&[low, high, high.min(f64::INFINITY)])
            } else {
                sign * random.pick(&magnitudes)
            };
            return F::nearest(value);
        }
        Style::Mixed => {
            let style = random.weighted(&STYLES);
            return in_style(random, style, request);
        }
    };
    F::nearest(sign * magnitude)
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
            assert!(all.iter().any(|it| it.to_bits() == wanted.to_bits()), "{wanted:e}");
        }
        let decades: HashSet<i32> = all.iter().map(|it| (it.abs().log10() / 10.0) as i32).collect();
        assert!(
            (-32..=30).all(|decade| decades.contains(&decade))
                && all.iter().all(|it| it.is_finite())
        );

        let exponents: HashSet<u32> =
            drawn(any::<f32>()).iter().map(|it| it.abs().to_bits() >> 23).collect();
        assert!(exponents.len() > 235, "{}", exponents.len());
    }

    #[test]
    fn a_range_is_kept_and_its_inside_is_usual() {
        let unit = drawn(floats(0.0_f32..=1.0));
        assert!(
            unit.iter().all(|it| (0.0..=1.0).contains(it))
                && unit.contains(&0.0)
                && unit.contains(&1.0)
        );
        assert!(unit.iter().filter(|it| (0.01..0.99).contains(*it)).count() > unit.len() / 2);
        assert!(drawn(-3.0..-2.5).iter().all(|it| (-3.0..-2.5).contains(it)));
    }

    #[test]
    fn nan_and_infinities_come_only_when_asked_for() {
        let kinds = |all: Vec<f64>| {
            [f64::is_nan, |it| it == f64::INFINITY, |it| it == f64::NEG_INFINITY]
                .map(|is| all.iter().any(|&it| is(it)))
        };
        assert_eq!(kinds(drawn(any())), [true; 3]);
        assert_eq!(kinds(drawn(0.0..=f64::INFINITY)), [false, true, false]);
    }
}
