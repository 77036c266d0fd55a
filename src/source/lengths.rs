//! The ways to say how long a sequence may be.

use std::ops::{Range, RangeInclusive};

/// `0..=10`, `0..10` or just `10`.
pub trait Lengths: Sized + 'static {
    fn range(self) -> RangeInclusive<usize>;

    fn checked(self) -> RangeInclusive<usize> {
        let range = self.range();
        assert!(!range.is_empty(), "the lengths {range:?} are an empty range");
        range
    }
}

impl Lengths for RangeInclusive<usize> {
    fn range(self) -> Self {
        self
    }
}

impl Lengths for Range<usize> {
    fn range(self) -> RangeInclusive<usize> {
        self.end.checked_sub(1).map_or(RangeInclusive::new(1, 0), |last| self.start..=last)
    }
}

impl Lengths for usize {
    fn range(self) -> RangeInclusive<usize> {
        self..=self
    }
}
