//! Floats of both widths. Each is given as an `f64`, which holds any `f32` exactly.

use super::aims::Aim;
use super::arithmetic;
use super::{Random, Scale, integers};

/// A width of float.
#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    Single,
    Double,
}

impl Width {
    /// The bits of its mantissa, its least normal value and its greatest.
    fn limits(self) -> (i128, f64, f64) {
        match self {
            Width::Single => {
                (f32::MANTISSA_DIGITS.into(), f32::MIN_POSITIVE.into(), f32::MAX.into())
            }
            Width::Double => (f64::MANTISSA_DIGITS.into(), f64::MIN_POSITIVE, f64::MAX),
        }
    }

    /// The float of this width that is so many `steps` above the one nearest to `value`.
    fn nudged(self, value: f64, steps: i32) -> f64 {
        let step = |value: f64, _| match self {
            Width::Single if steps > 0 => (value as f32).next_up().into(),
            Width::Single => (value as f32).next_down().into(),
            Width::Double if steps > 0 => value.next_up(),
            Width::Double => value.next_down(),
        };
        (0..steps.abs()).fold(self.nearest(value), step)
    }

    fn nearest(self, value: f64) -> f64 {
        if self == Width::Single { (value as f32).into() } else { value }
    }
}

#[derive(Clone, Copy)]
enum Kind {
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
    /// A new kind for every float.
    Mixed,
}

const KINDS: [(usize, Kind); 10] = [
    (7, Kind::Inside),
    (2, Kind::Ordinary),
    (2, Kind::AnyExponent),
    (1, Kind::Whole),
    (1, Kind::FewDigits),
    (1, Kind::NearHalf),
    (1, Kind::NearPower),
    (1, Kind::Subnormal),
    (1, Kind::Special),
    (4, Kind::Mixed),
];
/// A kind gets this many tries to land in the range.
const TRIES: usize = 3;
/// Powers of two up to this are where integer types and mantissas end.
const WIDEST_INTEGER: i128 = 64;
const ORDINARY_EXPONENT: i128 = 10;
const LARGEST_DECIMAL_EXPONENT: i128 = 330;

/// The floats of one width from `low` to `high`, in the total order that has NaN above infinity.
#[derive(Clone, Copy)]
pub struct Floats {
    pub width: Width,
    pub low: f64,
    pub high: f64,
}

impl Floats {
    /// One of them. A whole one has this `scale`, like the input's integers.
    pub fn draw(self, random: &mut Random, scale: Scale) -> f64 {
        let kind = if random.purpose.fills_size() { Kind::Inside } else { random.themed(&KINDS) };
        let in_range = |kind| {
            let value = self.width.nearest(self.of_kind(random, kind, scale));
            [value, -value].into_iter().find(|&signed| self.contains(signed))
        };
        [kind; TRIES].into_iter().chain([Kind::Inside]).find_map(in_range).unwrap_or(self.low)
    }

    /// One that follows the input's aims, if it has such. The `last` two floats came before it.
    pub fn aimed(self, random: &mut Random, last: [Option<f64>; 2]) -> Option<f64> {
        let (precision, _, greatest) = self.width.limits();
        let (precision, is_arithmetic) = (precision as i32, random.aims.has(Aim::Arithmetic));
        let (value, nudges) = match (last, random.aims.literals()) {
            ([before, Some(last)], _)
                if (is_arithmetic || random.aims.has(Aim::Related)) && random.one_in(3) =>
            {
                (arithmetic::related_float(random, [before.unwrap_or(last), last], precision), true)
            }
            (_, Some(literals)) if random.one_in(2) => (literals.float(random)?, true),
            _ if is_arithmetic => {
                (arithmetic::short_float(random, precision, greatest.log2() as i32), false)
            }
            _ => return None,
        };
        let value = self.width.nudged(value, if nudges { random.pick(&[0, 0, 1, -1]) } else { 0 })
            * random.pick(&[1.0, -1.0]);
        [value, -value].into_iter().find(|&signed| !signed.is_nan() && self.contains(signed))
    }

    fn contains(self, value: f64) -> bool {
        self.low.total_cmp(&value).is_le() && value.total_cmp(&self.high).is_le()
    }

    fn of_kind(self, random: &mut Random, kind: Kind, scale: Scale) -> f64 {
        const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
        let Floats { width, low, high } = self;
        let (precision, least_normal, greatest) = width.limits();
        let share = random.up_to(STEPS) as f64 / STEPS as f64;
        let (sign, nudge) = (random.pick(&[1.0, -1.0]), random.pick(&[0, 0, 1, -1, 2, -2]));
        let power_of_two = |exponent: i128| 2_f64.powi(exponent as i32);
        let decimal =
            |digits: i128, exponent: i128| format!("{digits}e{exponent}").parse().unwrap_or(0.0);
        let exponent = |random: &mut Random, widest: i128| random.uniform(-widest, widest);

        match kind {
            Kind::Inside => low.max(-greatest) * (1.0 - share) + high.min(greatest) * share,
            Kind::Ordinary => sign * share * power_of_two(exponent(random, ORDINARY_EXPONENT)),
            Kind::AnyExponent => {
                let [one, other] = [low, high].map(|end| end.abs().min(greatest).to_bits());
                let least =
                    if self.contains(0.0) { least_normal.to_bits() } else { one.min(other) };
                let most = one.max(other);
                sign * f64::from_bits(random.uniform(least.min(most).into(), most.into()) as u64)
            }
            Kind::Whole => sign * integers::at_scale(random, scale, 0, 1 << WIDEST_INTEGER) as f64,
            Kind::FewDigits => {
                let widest = random.pick(&[2, 2, ORDINARY_EXPONENT, LARGEST_DECIMAL_EXPONENT]);
                sign * decimal(random.uniform(1, 999), exponent(random, widest))
            }
            Kind::NearHalf => {
                let bits = random.pick(&[0, 2, 8, precision - 1]);
                width.nudged(sign * (random.uniform(0, 1 << bits) as f64 - 0.5), nudge)
            }
            Kind::NearPower => {
                let widest = random.pick(&[WIDEST_INTEGER, greatest.log2() as i128]);
                let exponent = exponent(random, widest);
                let power = match random.one_in(3) {
                    true => decimal(1, exponent * 3 / 10),
                    false => power_of_two(exponent),
                };
                width.nudged(sign * power, nudge)
            }
            Kind::Subnormal => {
                sign * least_normal * share * power_of_two(-random.uniform(0, precision))
            }
            Kind::Special if random.one_in(3) => random.pick(&[low, high, high.min(f64::INFINITY)]),
            Kind::Special => {
                let (least, epsilon) = (width.nudged(0.0, 1), power_of_two(1 - precision));
                sign * random.pick(&[0.0, 0.0, 0.0, 1.0, least, epsilon, least_normal, greatest])
            }
            Kind::Mixed => {
                let kind = random.weighted(&KINDS);
                self.of_kind(random, kind, scale)
            }
        }
    }
}
