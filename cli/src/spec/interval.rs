//! Arithmetic on numbers, and on bounds. A bound may be loose, but is never too tight.

use std::ops::{Add, Mul, RangeInclusive};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

impl Operator {
    /// `None` if the result is undefined, or beyond even 128 bits.
    pub(super) fn apply(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Operator::Add => left.checked_add(right),
            Operator::Subtract => left.checked_sub(right),
            Operator::Multiply => left.checked_mul(right),
            Operator::Divide => left.checked_div(right),
            Operator::Remainder => left.checked_rem(right),
            Operator::Power => left.checked_pow(right.try_into().ok()?),
            Operator::Min => Some(left.min(right)),
            Operator::Max => Some(left.max(right)),
        }
    }
}

/// Empty if `low` is above `high`. The ends of the type stand for no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Interval {
    pub(super) low: i128,
    pub(super) high: i128,
}

impl Interval {
    pub(super) const ANY: Interval = Interval::new(i128::MIN, i128::MAX);
    pub(super) const NATURAL: Interval = Interval::new(0, i128::MAX);

    pub(super) const fn new(low: i128, high: i128) -> Self {
        Interval { low, high }
    }

    pub(super) const fn point(value: i128) -> Self {
        Interval::new(value, value)
    }

    pub(super) fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub(super) fn contains(self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    /// How many integers it holds.
    pub(super) fn width(self) -> i128 {
        self.high.saturating_sub(self.low).saturating_add(1).max(0)
    }

    pub(super) fn meet(self, other: Self) -> Self {
        Interval::new(self.low.max(other.low), self.high.min(other.high))
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub(super) fn min(self, other: Self) -> Self {
        Interval::new(self.low.min(other.low), self.high.min(other.high))
    }

    pub(super) fn max(self, other: Self) -> Self {
        Interval::new(self.low.max(other.low), self.high.max(other.high))
    }

    pub(super) fn apply(self, operator: Operator, right: Self) -> Self {
        match operator {
            Operator::Add => self + right,
            Operator::Subtract => self + right * Interval::point(-1),
            Operator::Multiply => self * right,
            Operator::Min => self.min(right),
            Operator::Max => self.max(right),
            Operator::Divide if !right.contains(0) => self.corners(right, i128::saturating_div),
            Operator::Power if self.low > 0 && right.high >= 0 => {
                let power =
                    |base: i128, times: i128| base.saturating_pow(times.clamp(0, 127) as u32);
                self.corners(right, power)
            }
            Operator::Remainder if right.low > 0 => self.remainder(right),
            Operator::Divide | Operator::Power | Operator::Remainder => {
                let is_exact = self.width() == 1 && right.width() == 1;
                operator
                    .apply(self.low, right.low)
                    .filter(|_| is_exact)
                    .map_or(Interval::ANY, Interval::point)
            }
        }
    }

    fn corners(self, right: Self, apply: impl Fn(i128, i128) -> i128) -> Self {
        let side = |left| {
            let (one, other) = (apply(left, right.low), apply(left, right.high));
            Interval::new(one.min(other), one.max(other))
        };
        side(self.low).hull(side(self.high))
    }

    fn remainder(self, divisor: Self) -> Self {
        let most = divisor.high - 1;
        match divisor.width() == 1 && self.low / divisor.low == self.high / divisor.low {
            true => Interval::new(self.low % divisor.low, self.high % divisor.low),
            false => Interval::new(self.low.clamp(-most, 0), self.high.clamp(0, most)),
        }
    }

    /// The least value for which `allows` does not rule out all up to it. `allows` must hold for
    /// the whole interval.
    pub(super) fn floor_by(self, allows: impl Fn(Interval) -> bool) -> i128 {
        let (mut low, mut high) = (self.low, self.high);
        if allows(Interval::point(low)) {
            return low;
        }
        while low < high {
            let middle = low.saturating_add_unsigned(high.abs_diff(low) / 2);
            (low, high) =
                if allows(Interval::new(low, middle)) { (low, middle) } else { (middle + 1, high) };
        }
        low
    }

    pub(super) fn ceiling_by(self, allows: impl Fn(Interval) -> bool) -> i128 {
        let mirrored = |range: Interval| Interval::new(!range.high, !range.low);
        !mirrored(self).floor_by(|range| allows(mirrored(range)))
    }

    /// Without the values at either end that `allows` rules out; `None` if that is all.
    pub(super) fn narrowed(self, allows: impl Fn(Interval) -> bool) -> Option<Interval> {
        let low = (!self.is_empty() && allows(self)).then(|| self.floor_by(&allows))?;
        Some(Interval::new(low, Interval::new(low, self.high).ceiling_by(&allows)))
    }
}

impl Add for Interval {
    type Output = Interval;

    fn add(self, other: Self) -> Self {
        // An end that stands for no bound stays one.
        let add = |a: i128, b: i128, end: i128| {
            let is_open = |bound: i128| bound.abs_diff(end) <= 1;
            if is_open(a) || is_open(b) { end } else { a.saturating_add(b) }
        };
        Interval::new(add(self.low, other.low, i128::MIN), add(self.high, other.high, i128::MAX))
    }
}

impl Mul for Interval {
    type Output = Interval;

    fn mul(self, other: Self) -> Self {
        self.corners(other, i128::saturating_mul)
    }
}

impl From<RangeInclusive<i64>> for Interval {
    fn from(range: RangeInclusive<i64>) -> Self {
        Interval::new((*range.start()).into(), (*range.end()).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_result_is_within_the_bounds_and_exact_for_single_values() {
        use Operator::*;
        let intervals =
            || (-4..=4).flat_map(|low| (low..=4).map(move |high| Interval::new(low, high)));
        for operator in [Add, Subtract, Multiply, Divide, Remainder, Power, Min, Max] {
            for (left, right) in
                intervals().flat_map(|left| intervals().map(move |right| (left, right)))
            {
                let bounds = left.apply(operator, right);
                let results = (left.low..=left.high).flat_map(|a| {
                    (right.low..=right.high).filter_map(move |b| operator.apply(a, b))
                });
                for result in results {
                    assert!(bounds.contains(result), "{left:?} {operator:?} {right:?}");
                    assert!(left.width() * right.width() > 1 || bounds.width() == 1);
                }
            }
        }
    }

    #[test]
    fn narrowing_finds_the_exact_ends() {
        let is_multiple =
            |range: Interval| range.apply(Operator::Remainder, Interval::point(1000)).contains(0);
        assert_eq!(
            Interval::new(1, 1_000_000_007).narrowed(is_multiple),
            Some(Interval::new(1000, 1_000_000_000))
        );
        assert_eq!(Interval::new(1, 999).narrowed(is_multiple), None);
    }
}
