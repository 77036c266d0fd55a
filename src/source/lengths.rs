//! The ways to say how long a sequence may be.

use std::ops::{Range, RangeInclusive};

/// How long a sequence may be: `0..=10`, `0..10` or just `10`.
///
/// ```
/// use twincheck::{Generator, generate::*};
///
/// fn digits(lengths: impl Lengths) -> impl Generator<Input = String> {
///     string("0123456789", lengths)
/// }
/// ```
#[diagnostic::on_unimplemented(
    note = "lengths are a range of `usize`, such as `0..=10`, or one number"
)]
pub trait Lengths: AsRange {}

#[diagnostic::do_not_recommend]
impl<T: AsRange> Lengths for T {}

pub trait AsRange: Sized + 'static {
    fn range(self) -> RangeInclusive<usize>;

    fn checked(self) -> RangeInclusive<usize> {
        let range = self.range();
        assert!(!range.is_empty(), "the lengths {range:?} are an empty range");
        range
    }
}

impl AsRange for RangeInclusive<usize> {
    fn range(self) -> Self {
        self
    }
}

impl AsRange for Range<usize> {
    fn range(self) -> RangeInclusive<usize> {
        self.end.checked_sub(1).map_or(RangeInclusive::new(1, 0), |last| self.start..=last)
    }
}

impl AsRange for usize {
    fn range(self) -> RangeInclusive<usize> {
        self..=self
    }
}
