//! Numbers with a structure, which uniform draws all but never hit.

use std::iter::successors;
use std::ops::RangeInclusive;

use primal_check::miller_rabin as is_prime;

use crate::engine::draw::Random;

/// A prime, a power, a number with many divisors or the like; `None` if it missed the range.
pub(crate) fn number(random: &mut Random<'_>, range: RangeInclusive<i64>) -> Option<i64> {
    let widest = range.start().unsigned_abs().max(range.end().unsigned_abs()).max(2);
    // Every order of magnitude is as likely as any other, but for the greatest, where limits bite.
    let top =
        if random.one_in(3) { widest } else { widest >> random.below(widest.ilog2() as usize) };
    let limit = top - random.between(0..=(top / 2).min(u32::MAX.into()) as usize) as u64;
    let kind = random.weighted(&KINDS);
    let magnitude = i64::try_from(up_to(random, kind, limit.max(2))?).ok()?;
    let value = if *range.start() < 0 && random.one_in(2) { -magnitude } else { magnitude };
    range.contains(&value).then_some(value)
}

#[derive(Clone, Copy)]
enum Kind {
    Prime,
    TwoClosePrimes,
    Square,
    Cube,
    ManyDivisors,
    /// Consecutive ones are the worst case of Euclid's algorithm.
    Fibonacci,
    Triangular,
    /// These pass for primes in Fermat's test.
    Carmichael,
    Any,
}

const KINDS: [(usize, Kind); 9] = [
    (2, Kind::Prime),
    (1, Kind::TwoClosePrimes),
    (1, Kind::Square),
    (1, Kind::Cube),
    (1, Kind::ManyDivisors),
    (1, Kind::Fibonacci),
    (1, Kind::Triangular),
    (1, Kind::Carmichael),
    (1, Kind::Any),
];

/// Chernick's Carmichael numbers are the product of `step * k + 1` for these, if all are prime.
const CHERNICK_STEPS: [u64; 3] = [6, 12, 18];
/// A number with many divisors draws on a stretch of these, which always holds the first 3.
const FACTORS: [u64; 11] = [2, 2, 2, 3, 3, 5, 5, 7, 11, 13, 17];
const FIRST_THREE: usize = 3;

/// One of the `kind` near `limit`. A square, a cube or a triangular number may be one off.
fn up_to(random: &mut Random<'_>, kind: Kind, limit: u64) -> Option<u64> {
    let prime_up_to = |most: u64| (2..=most).rev().find(|&it| is_prime(it));
    let cube_root = |of: u64| (of as f64).cbrt() as u64;
    let fits = |value: &u64| *value <= limit;
    let nudge = random.pick(&[0, 0, 1, -1]);
    match kind {
        Kind::Prime => prime_up_to(limit),
        Kind::TwoClosePrimes => {
            let prime = prime_up_to(limit.isqrt())?;
            Some(prime * prime_up_to(prime - random.below(2) as u64)?)
        }
        Kind::Square => limit.isqrt().pow(2).checked_add_signed(nudge),
        Kind::Cube => cube_root(limit).checked_pow(3)?.checked_add_signed(nudge),
        Kind::ManyDivisors => {
            let primes = &FACTORS
                [random.between(0..=FIRST_THREE)..=random.between(FIRST_THREE..=FACTORS.len() - 1)];
            successors(Some(1_u64), |product| product.checked_mul(random.pick(primes)).filter(fits))
                .last()
        }
        Kind::Fibonacci => successors(Some((1_u64, 2_u64)), |&(a, b)| Some((b, a.checked_add(b)?)))
            .map(|(fibonacci, _)| fibonacci)
            .take_while(fits)
            .last(),
        Kind::Triangular => (limit.isqrt() * (limit.isqrt() + 1) / 2).checked_add_signed(nudge),
        Kind::Carmichael => (1..=cube_root(limit / CHERNICK_STEPS.iter().product::<u64>()))
            .rev()
            .map(|k| CHERNICK_STEPS.map(|step| step * k + 1))
            .find(|factors| factors.iter().all(|&factor| is_prime(factor)))
            .map(|factors| factors.iter().product()),
        Kind::Any => Some(limit),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn most_draws_land_in_a_wide_range_whatever_its_sign_and_few_repeat() {
        for range in [-1_000_000..=1_000_000, 1..=i64::MAX, i64::MIN..=-1, i64::MIN..=i64::MAX] {
            let drawn =
                (0..500).filter_map(|seed| number(&mut Random::seeded(seed, 0), range.clone()));
            let different = drawn.collect::<HashSet<_>>().len();
            assert!(different > 180, "{range:?}: {different}");
        }
    }

    #[test]
    fn each_kind_of_number_comes_up() {
        let drawn: Vec<i64> =
            (0..3000).filter_map(|seed| number(&mut Random::seeded(seed, 0), 1..=10_000)).collect();
        for wanted in [97 * 97, 99 * 99 - 1, 21 * 21 * 21, 6765, 1729] {
            assert!(drawn.contains(&wanted), "{wanted}");
        }
    }
}
