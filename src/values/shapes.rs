//! What the values of one column can be made to look like. A shape fits any range and any length.

use super::Random;

/// The bucket counts that GCC's `unordered_map` grows through.
const BUCKETS: [u128; 9] = [541, 1109, 2357, 5087, 10_273, 20_753, 42_043, 85_229, 172_933];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Least,
    NextToLeast,
    /// The square root of the way from the least to the most.
    Root,
    Middle,
    GreatestPrime,
    NextToMost,
    Most,
    Uniform,
    TwoValues,
    /// In even steps across the range.
    Ascending,
    Descending,
    /// In steps of one, from this far above the simplest value.
    Counting(u8),
    CountingDown,
    Mountain,
    Valley,
    Alternating,
    /// From both ends of the range by turns, toward its middle.
    Converging,
    Sawtooth,
    /// The least value, but for one place.
    OddFirst,
    OddMiddle,
    OddLast,
    /// The least value for half the way, and then down from the most.
    FlatThenFalling,
    /// The same backwards. Where the least value means "take one out", it fills and then drains.
    RisingThenFlat,
    /// As many as can be in one bucket of a hash table.
    Colliding,
}

use Shape::*;

impl Shape {
    pub const CONSTANT: [Shape; 7] =
        [Least, Most, Middle, NextToLeast, Root, GreatestPrime, NextToMost];
    pub const VARYING: [Shape; 18] = [
        Ascending,
        Descending,
        Counting(0),
        Counting(1),
        CountingDown,
        OddLast,
        RisingThenFlat,
        Alternating,
        Mountain,
        Valley,
        TwoValues,
        Converging,
        Sawtooth,
        OddFirst,
        OddMiddle,
        FlatThenFalling,
        Colliding,
        Uniform,
    ];

    /// The value at place `at` of `length`, within `low..=high`.
    pub fn value(
        self,
        at: usize,
        length: usize,
        [low, high]: [i128; 2],
        random: &mut Random,
    ) -> i128 {
        let (at, length, span) = (at as u128, length as u128, high.abs_diff(low));
        let origin = 0.clamp(low, high).abs_diff(low);
        let counted = |steps: u128| origin.wrapping_add(steps) % span.saturating_add(1);
        let across = |at, length| part_of(span, at, length);
        let (half, from_end) = (length.div_ceil(2), at.min(length - 1 - at));
        let offset = match self {
            Least => 0,
            NextToLeast => 1,
            Root => span.isqrt(),
            Middle => span / 2,
            GreatestPrime => return greatest_prime(low, high),
            NextToMost => span.saturating_sub(1),
            Most => span,
            Uniform => random.uniform(low, high).abs_diff(low),
            TwoValues => random.up_to(1).into(),
            Ascending => across(at, length),
            Descending => span - across(at, length),
            Counting(first) => counted(at + u128::from(first)),
            CountingDown => counted(length - 1 - at),
            Mountain => across(from_end, half),
            Valley => span - across(from_end, half),
            Alternating => at % 2 * span,
            Converging if at % 2 == 0 => across(at, length) / 2,
            Converging => span - across(at, length) / 2,
            Sawtooth => across(at % length.isqrt(), length.isqrt()),
            OddFirst => (at == 0).into(),
            OddMiddle => (at == length / 2).into(),
            OddLast => (at == length - 1).into(),
            FlatThenFalling => at.checked_sub(half).map_or(0, |at| span - across(at, half)),
            RisingThenFlat if at < half => span - across(half - 1 - at, half),
            RisingThenFlat => 0,
            Colliding => origin + colliding(at, length, span - origin),
        };
        low.saturating_add_unsigned(offset).min(high)
    }
}

/// Step `at` of `steps` even ones from 0 to `span`.
fn part_of(span: u128, at: u128, steps: u128) -> u128 {
    let count = span.saturating_add(1);
    count / steps * at + count % steps * at / steps
}

/// Key number `at` of `length` keys, up to `room`, that all fall into one bucket. They are
/// multiples of the largest count in `BUCKETS` for which there are enough different keys to make a
/// table grow to that count. With no such count, every key is 0.
fn colliding(at: u128, length: u128, room: u128) -> u128 {
    let keys = |buckets: u128| (room / buckets).min(buckets).min(length / 2);
    let buckets = BUCKETS.into_iter().rfind(|&count| keys(count) > count / 2);
    buckets.map_or(0, |buckets| at % keys(buckets) * buckets)
}

/// The greatest prime in `low..=high`, or `high` if there is none.
fn greatest_prime(low: i128, high: i128) -> i128 {
    let [least, most] = [low, high].map(|end| end.clamp(0, u64::MAX.into()) as u64);
    (least..=most).rfind(|&number| primal_check::miller_rabin(number)).map_or(high, i128::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(shape: Shape, length: usize, range: [i128; 2]) -> Vec<i128> {
        let random = &mut Random::seeded(1, 0);
        (0..length).map(|at| shape.value(at, length, range, random)).collect()
    }

    #[test]
    fn every_shape_stays_in_any_range() {
        for shape in Shape::CONSTANT.into_iter().chain(Shape::VARYING) {
            for range in [[5, 5], [-9, -8], [1, 1_000_000_000], [i128::MIN, i128::MAX]] {
                let all = [1, 2, 7, 1500].map(|length| values(shape, length, range)).concat();
                assert!(all.iter().all(|it| (range[0]..=range[1]).contains(it)), "{shape:?}");
            }
        }
    }

    #[test]
    fn shapes_are_as_named() {
        assert_eq!(values(Ascending, 5, [1, 5]), [1, 2, 3, 4, 5]);
        assert_eq!(values(Descending, 4, [0, 1]), [1, 1, 0, 0]);
        assert_eq!(values(Counting(1), 3, [-9, 9]), [1, 2, 3]);
        assert_eq!(values(Mountain, 5, [0, 2]), [0, 1, 2, 1, 0]);
        assert_eq!(values(RisingThenFlat, 6, [0, 8]), [2, 5, 8, 0, 0, 0]);
        assert_eq!(values(OddLast, 3, [0, 25]), [0, 0, 1]);
        assert_eq!(values(GreatestPrime, 1, [1, 100]), [97]);
        assert_eq!(values(Colliding, 200_000, [0, 1_000_000_000])[..3], [0, 42_043, 84_086]);
    }
}
