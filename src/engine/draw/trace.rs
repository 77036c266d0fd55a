//! What a generator asked for and what it was given, and what makes one such trace simpler than
//! another.

use std::cmp::Ordering;
use std::panic::Location;

/// Every choice that one input took, in order. The first is the size that it was drawn at.
pub(crate) type Trace = Vec<Choice>;

/// Where a choice was asked for. The passes through a loop, or the nodes of a tree, share one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site(pub(crate) u32);

impl Site {
    #[track_caller]
    #[inline]
    pub(crate) fn caller() -> Site {
        let place = Location::caller();
        Site(((place.file().len() as u32) << 24) ^ (place.line() << 8) ^ place.column())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Number,
    /// The length of a sequence. Its items follow, one level deeper, if the draw was told of them.
    Length,
    /// An `f64`, numbered by [`float_to_choice`].
    Float,
}

/// One request, and its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Choice {
    pub(crate) value: i128,
    pub(crate) low: i128,
    pub(crate) high: i128,
    pub(crate) site: Site,
    pub(crate) kind: Kind,
    /// How many sequences enclose it.
    pub(crate) depth: u16,
    /// Whether it is the first choice of an item of the innermost of those.
    pub(crate) starts_item: bool,
}

impl Choice {
    /// A request that has no answer and no place yet.
    #[inline]
    pub(crate) fn request(site: Site, kind: Kind, low: i128, high: i128) -> Choice {
        Choice { value: low, low, high, site, kind, depth: 0, starts_item: false }
    }

    /// The simplest value: the one nearest to zero.
    pub(crate) fn origin(&self) -> i128 {
        self.nearest_legal(0)
    }

    pub(crate) fn nearest_legal(&self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub(crate) fn allows(&self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(crate) fn is_simplest(&self) -> bool {
        self.value == self.origin()
    }

    /// Whether the two could stand in each other's place.
    pub(crate) fn is_like(&self, other: &Choice) -> bool {
        (self.kind, self.low, self.high) == (other.kind, other.low, other.high)
    }

    /// Integers go 0, 1, -1, 2, -2, and so on. Floats go by their decimals first.
    pub(crate) fn complexity(&self) -> (usize, u128, bool) {
        let decimals = match self.kind {
            Kind::Float if !self.is_simplest() => {
                let text = choice_to_float(self.value).to_string();
                text.split_once('.').map_or(0, |(_, fraction)| fraction.len())
            }
            _ => 0,
        };
        (decimals, self.value.abs_diff(self.origin()), self.value < self.origin())
    }
}

/// The one order of shrinking: shorter first, then by the first choice that differs.
pub(crate) fn compare(a: &[Choice], b: &[Choice]) -> Ordering {
    let by_choices = || {
        let differing = a.iter().zip(b).filter(|(a, b)| a != b);
        differing.map(|(a, b)| a.complexity().cmp(&b.complexity())).find(|order| order.is_ne())
    };
    a.len().cmp(&b.len()).then_with(|| by_choices().unwrap_or(Ordering::Equal))
}

/// A stable sort that is compiled once. Each copy of a sort has hundreds of branches, and a fuzzer
/// scans the counters of all of them after every run.
pub(crate) fn sort_places(places: &mut [usize], compare: &dyn Fn(usize, usize) -> Ordering) {
    places.sort_by(|&a, &b| compare(a, b));
}

/// Numbers the floats in their order: 0.0 is 0, and -0.0 is -1.
pub(crate) fn float_to_choice(float: f64) -> i128 {
    let magnitude = i128::from(float.abs().to_bits());
    if float.is_sign_negative() { !magnitude } else { magnitude }
}

pub(crate) fn choice_to_float(value: i128) -> f64 {
    if value < 0 { -f64::from_bits(!value as u64) } else { f64::from_bits(value as u64) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trace(kind: Kind, values: &[i128]) -> Trace {
        let request = Choice::request(Site(0), kind, i128::MIN, i128::MAX);
        values.iter().map(|&value| Choice { value, ..request }).collect()
    }

    #[test]
    fn shorter_comes_first_and_then_smaller() {
        let ascending: [&[i128]; 6] = [&[], &[i128::MIN], &[0, 9], &[1, 0], &[-1, 0], &[2, 0]];
        let traces = ascending.map(|values| trace(Kind::Number, values));
        assert!(traces.is_sorted_by(|a, b| compare(a, b).is_lt()));
    }

    #[test]
    fn floats_with_fewer_decimals_are_simpler() {
        let ascending = [0.0, -0.0, 1.0, -1.0, 900.0, 0.5, 2.5, 0.25];
        let traces = ascending.map(|float| trace(Kind::Float, &[float_to_choice(float)]));
        assert!(traces.is_sorted_by(|a, b| compare(a, b).is_lt()));
        for float in ascending {
            assert_eq!(choice_to_float(float_to_choice(float)).to_bits(), float.to_bits());
        }
    }
}
