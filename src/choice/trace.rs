//! What a generator asked for and what it was given, and what makes one such trace simpler than
//! another.

use std::cmp::Ordering;
use std::panic::Location;

/// Every choice that one input took, in order. The first is the size that it was drawn at.
pub type Trace = Vec<Choice>;

/// Where a choice was asked for: a call in the user's code, and the path from there through the
/// ready-made generators. The passes through a loop, or the nodes of a tree, share one.
///
/// A path starts again at each call, since the nodes of a recursion need equal sites at every depth.
/// Sites are never saved, so they are free to change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(pub u32);

impl Site {
    #[track_caller]
    #[inline]
    pub fn caller() -> Site {
        let place = Location::caller();
        Site(((place.file().len() as u32) << 24) ^ (place.line() << 8) ^ place.column())
    }

    /// The site of a field, an alternative or some other part of what is drawn here.
    #[inline]
    pub fn part(self, index: u32) -> Site {
        const ODD: u32 = 0x9e37_79b9;
        Site((self.0.rotate_left(5) ^ index.wrapping_add(1)).wrapping_mul(ODD))
    }

    /// The site of the items of the sequence that is drawn here.
    #[inline]
    pub fn item(self) -> Site {
        self.part(0)
    }
}

/// What a number stands for, as far as its generator says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Value,
    /// One of some options, which are all alike.
    Pick,
    Count,
    /// The next choice is the other end.
    EdgeStart,
    EdgeEnd,
    /// Some turns of a walk.
    Walk,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Number,
    /// The length of a sequence. Its items follow, one level deeper, if the draw was told of them.
    Length,
    /// An `f64`, numbered by `float_to_choice`.
    Float,
}

/// One request, and its answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Choice {
    pub value: i128,
    pub low: i128,
    pub high: i128,
    pub site: Site,
    pub kind: Kind,
    pub role: Role,
    /// How many sequences enclose it.
    pub depth: u16,
    /// Whether it is the first choice of an item of the innermost of those.
    pub starts_item: bool,
}

impl Choice {
    /// A request that has no answer and no place yet.
    #[inline]
    pub fn request(site: Site, kind: Kind, low: i128, high: i128) -> Choice {
        let role = if kind == Kind::Length { Role::Count } else { Role::Value };
        Choice { value: low, low, high, site, kind, role, depth: 0, starts_item: false }
    }

    /// A request for the place of one of so many `options`.
    #[inline]
    pub fn pick(site: Site, options: usize) -> Choice {
        let request = Choice::request(site, Kind::Number, 0, options.saturating_sub(1) as i128);
        Choice { role: Role::Pick, ..request }
    }

    /// The simplest value: the one nearest to zero.
    pub fn origin(&self) -> i128 {
        self.nearest_legal(0)
    }

    pub fn nearest_legal(&self, value: i128) -> i128 {
        value.min(self.high).max(self.low)
    }

    pub fn allows(&self, value: i128) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn is_simplest(&self) -> bool {
        self.value == self.origin()
    }

    /// Whether it belongs to an item at `depth` that an earlier choice has started.
    pub fn continues_item(&self, depth: u16) -> bool {
        self.depth > depth || self.depth == depth && !self.starts_item
    }

    /// Whether the two could stand in each other's place.
    pub fn is_like(&self, other: &Choice) -> bool {
        (self.kind, self.low, self.high) == (other.kind, other.low, other.high)
    }

    /// Integers go 0, 1, -1, 2, -2, and so on. Floats go by their decimals first.
    pub fn complexity(&self) -> (usize, u128, bool) {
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

/// Where the items end of the sequence whose length is at `length`.
pub fn end_of_items(trace: &[Choice], length: usize) -> usize {
    let depth = trace[length].depth;
    length + 1 + trace[length + 1..].iter().take_while(|choice| choice.depth > depth).count()
}

/// The one order of shrinking: shorter first, then by the first choice that differs, and then by who has walked
/// further.
pub fn compare(a: &[Choice], b: &[Choice]) -> Ordering {
    fn own(trace: &[Choice]) -> impl Iterator<Item = &Choice> {
        trace.iter().filter(|choice| choice.role != Role::Walk)
    }
    let by_choices = || {
        let differing = own(a).zip(own(b)).filter(|(a, b)| a != b);
        differing.map(|(a, b)| a.complexity().cmp(&b.complexity())).find(|order| order.is_ne())
    };
    let turns = |trace: &[Choice]| -> u32 {
        trace
            .iter()
            .filter(|choice| choice.role == Role::Walk)
            .map(|choice| choice.value.max(1).ilog2())
            .sum()
    };
    let by_length = own(a).count().cmp(&own(b).count());
    by_length.then_with(|| by_choices().unwrap_or_else(|| turns(b).cmp(&turns(a))))
}

/// Numbers the floats in their order: 0.0 is 0, and -0.0 is -1.
pub fn float_to_choice(float: f64) -> i128 {
    let magnitude = i128::from(float.abs().to_bits());
    if float.is_sign_negative() { !magnitude } else { magnitude }
}

pub fn choice_to_float(value: i128) -> f64 {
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
