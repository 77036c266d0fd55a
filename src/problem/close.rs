//! Answers with floats in them, which need only be close.

#![warn(missing_docs)]

use std::fmt::Debug;
use std::str::FromStr;
use std::sync::Arc;

use super::builder::{Output, Problem};
use super::comparison;
use super::data::Comparison;
use super::fault::{FailureKind, RunError};
use crate::source::Input;
use crate::support::excerpt::cut;
use crate::support::printed::{in_order, tokens};

impl<I: Input, O: Output + HasFloats> Problem<I, O> {
    /// Accepts floats that are at most `ulps` representable values apart. It looks through vectors,
    /// arrays, tuples, options and results, and all else in those must be equal.
    ///
    /// NaN matches NaN, the two zeros match, and an infinity matches only itself.
    ///
    /// ```
    /// use twincheck::{Problem, Search, generate};
    ///
    /// let thirds = Problem::new("thirds", generate::any::<[f32; 4]>(), |a| a.map(|x| x / 3.0))
    ///     .solver("reciprocal", |a| a.map(|x| x * (1.0 / 3.0)))
    ///     .accept_ulps(1);
    /// assert!(Search::new().cases(5000).run(&thirds).agreed());
    /// ```
    #[must_use]
    pub fn accept_ulps(self, ulps: u64) -> Self {
        self.within(Leeway::Ulps(ulps))
    }

    /// Likewise, for floats whose difference is within `tolerance`, absolutely or relative to the
    /// reference's.
    ///
    /// # Panics
    /// If `tolerance` is negative or NaN.
    #[must_use]
    pub fn accept_within(self, tolerance: f64) -> Self {
        self.within(Leeway::tolerance(tolerance))
    }

    pub(super) fn within(mut self, leeway: Leeway) -> Self {
        let rule: Arc<Comparison> = Arc::new(move |_, expected, actual| {
            let Some(Difference { place, how }) =
                expected.get::<O>().difference(actual.get(), leeway)
            else {
                return Ok(());
            };
            let detail =
                if place.is_empty() { how } else { format!("first difference at {place}: {how}") };
            Err(RunError::fault(FailureKind::WrongAnswer, detail))
        });
        comparison::add_acceptance(&mut self.data, rule);
        self
    }
}

#[derive(Clone, Copy)]
pub enum Leeway {
    Ulps(u64),
    Tolerance(f64),
}

impl Leeway {
    pub(super) fn tolerance(tolerance: f64) -> Leeway {
        assert!(tolerance >= 0.0, "the tolerance {tolerance} is not a distance");
        Leeway::Tolerance(tolerance)
    }
}

pub struct Difference {
    place: String,
    how: String,
}

impl Difference {
    fn between(expected: &dyn Debug, actual: &dyn Debug, remark: &str) -> Option<Difference> {
        Some(Difference {
            place: String::new(),
            how: format!("expected {}, but found {}{remark}", cut(expected), cut(actual)),
        })
    }

    fn inside(self, step: &str) -> Difference {
        Difference { place: step.to_owned() + &self.place, ..self }
    }
}

/// An answer that [`accept_ulps`](Problem::accept_ulps) and [`accept_within`](Problem::accept_within) can look
/// through: floats and plain values, in vectors, arrays, tuples, options and results.
///
/// ```
/// use twincheck::{HasFloats, Input, Output, Problem};
///
/// fn loosely<I: Input, O: Output + HasFloats>(problem: Problem<I, O>) -> Problem<I, O> {
///     problem.accept_within(1e-6)
/// }
/// ```
#[diagnostic::on_unimplemented(
    note = "have the solvers return its fields as a tuple, or use `accept_if`"
)]
pub trait HasFloats: Close {}

#[diagnostic::do_not_recommend]
impl<T: Close + ?Sized> HasFloats for T {}

pub trait Close: Debug {
    /// The first place at which `actual` is too far from it.
    fn difference(&self, actual: &Self, leeway: Leeway) -> Option<Difference>;
}

macro_rules! floats {
    ($($float:ty)+) => {$(
        impl Close for $float {
            fn difference(&self, actual: &Self, leeway: Leeway) -> Option<Difference> {
                if self == actual || self.is_nan() && actual.is_nan() {
                    return None;
                }
                if !self.is_finite() || !actual.is_finite() {
                    return Difference::between(self, actual, "");
                }
                let rank = |float: &$float| i128::from(float.abs().to_bits()) * float.signum() as i128;
                let ulps = rank(self).abs_diff(rank(actual));
                let error = (f64::from(*self) - f64::from(*actual)).abs() / f64::from(self.abs()).max(1.0);
                match leeway {
                    Leeway::Ulps(most) if ulps > most.into() => Difference::between(self, actual, &format!(": {ulps} ULPs apart")),
                    Leeway::Tolerance(most) if error > most => Difference::between(self, actual, &format!(": an error of {error:.1e}")),
                    _ => None,
                }
            }
        }
    )+};
}

floats!(f32 f64);

macro_rules! exact {
    ($($type:ty)+) => {$(
        impl Close for $type {
            fn difference(&self, actual: &Self, _: Leeway) -> Option<Difference> {
                (self != actual).then(|| Difference::between(self, actual, ""))?
            }
        }
    )+};
}

exact!(() i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize bool char String);

impl<T: Close> Close for [T] {
    fn difference(&self, actual: &Self, leeway: Leeway) -> Option<Difference> {
        let mut pairs = self.iter().zip(actual).enumerate();
        pairs
            .find_map(|(at, (expected, actual))| {
                Some(expected.difference(actual, leeway)?.inside(&format!("[{at}]")))
            })
            .or_else(|| Some(self.len().difference(&actual.len(), leeway)?.inside(".len()")))
    }
}

macro_rules! slices {
    ($([$($more:tt)*] $type:ty;)+) => {$(
        impl<T: Close, $($more)*> Close for $type {
            fn difference(&self, actual: &Self, leeway: Leeway) -> Option<Difference> {
                self[..].difference(&actual[..], leeway)
            }
        }
    )+};
}

slices!([] Vec<T>; [] Box<[T]>; [const N: usize] [T; N];);

impl<T: Close> Close for Option<T> {
    fn difference(&self, actual: &Self, leeway: Leeway) -> Option<Difference> {
        match (self, actual) {
            (Some(expected), Some(actual)) => expected.difference(actual, leeway),
            (None, None) => None,
            _ => Difference::between(self, actual, ""),
        }
    }
}

impl<T: Close, E: Debug + PartialEq> Close for Result<T, E> {
    fn difference(&self, actual: &Self, leeway: Leeway) -> Option<Difference> {
        match (self, actual) {
            (Ok(expected), Ok(actual)) => expected.difference(actual, leeway),
            (Err(expected), Err(actual)) if expected == actual => None,
            _ => Difference::between(self, actual, ""),
        }
    }
}

macro_rules! tuples {
    ($(($($part:ident $at:tt),+))+) => {$(
        impl<$($part: Close),+> Close for ($($part,)+) {
            fn difference(&self, actual: &Self, leeway: Leeway) -> Option<Difference> {
                None$(.or_else(|| Some(self.$at.difference(&actual.$at, leeway)?.inside(concat!(".", $at)))))+
            }
        }
    )+};
}

tuples!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

/// For two unequal values of an unknown type. Two floats are taken for `f32`s if they `may_be_single`, and print
/// just as those would.
pub(super) fn difference_in_prints(
    expected: &dyn Debug,
    actual: &dyn Debug,
    may_be_single: bool,
    leeway: Leeway,
) -> Option<Difference> {
    let prints = [expected, actual].map(|value| in_order(&format!("{value:?}")));
    let [one, other] = prints.each_ref().map(|print| Vec::from_iter(tokens(print)));
    // What makes them unequal must be in their prints.
    if one.len() != other.len() || one == other && !one.contains(&"NaN") {
        return Difference::between(expected, actual, "");
    }
    fn float<F: FromStr + Debug>(token: &str) -> Option<F> {
        token.parse().ok().filter(|float| format!("{float:?}") == token)
    }
    one.iter().zip(&other).filter(|(one, other)| one != other).find_map(|(one, other)| {
        match (float::<f32>(one).zip(float(other)), float::<f64>(one).zip(float(other))) {
            (Some((one, other)), doubles) if may_be_single || doubles.is_none() => {
                one.difference(&other, leeway)
            }
            (_, Some((one, other))) => one.difference(&other, leeway),
            _ => Difference::between(expected, actual, ""),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closeness_is_exact_at_its_limit_and_strict_beyond_the_finite() {
        let is_close =
            |expected: f64, actual: f64, leeway| expected.difference(&actual, leeway).is_none();
        for (expected, actual, ulps, close) in [
            (1.0, 1_f64.next_up().next_up(), 2, true),
            (1.0, 1_f64.next_up().next_up(), 1, false),
            (-5e-324, 5e-324, 2, true),
            (0.0, -0.0, 0, true),
            (f64::NAN, -f64::NAN, 0, true),
            (f64::NAN, 1.0, u64::MAX, false),
            (f64::MAX, f64::INFINITY, 9, false),
        ] {
            assert_eq!(
                is_close(expected, actual, Leeway::Ulps(ulps)),
                close,
                "{expected} {actual}"
            );
        }
        let pairs = [(0.0, 0.25), (0.0, 0.26), (1000.0, 1250.0), (1000.0, 1251.0)];
        assert_eq!(
            pairs.map(|(a, b)| is_close(a, b, Leeway::Tolerance(0.25))),
            [true, false, true, false]
        );
    }

    #[test]
    fn a_difference_names_its_place() {
        let place = |actual| {
            (1, vec![Some(0.5_f32); 3]).difference(&actual, Leeway::Ulps(1)).map(|it| it.place)
        };
        assert_eq!(place((1, vec![Some(0.5), Some(0.5), None])).as_deref(), Some(".1[2]"));
        assert_eq!(place((1, vec![Some(0.5)])).as_deref(), Some(".1.len()"));
        assert_eq!(place((2, Vec::new())).as_deref(), Some(".0"));
    }
}
