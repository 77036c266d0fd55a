//! Numbers with a structure, which uniform draws all but never hit.

use std::iter::successors;
use std::ops::RangeInclusive;

use primal_check::miller_rabin as is_prime;

use crate::engine::draw::Random;

/// A prime, a power, a number with many divisors or the like; `None` if it missed the range.
pub(super) fn number(random: &mut Random<'_>, range: RangeInclusive<i64>) -> Option<i64> {
    let widest = range.start().unsigned_abs().max(range.end().unsigned_abs()).max(2);
    // Every order of magnitude is as likely as any other, but for the greatest, where limits bite.
    let top =
        if random.one_in(3) { widest } else { widest >> random.below(widest.ilog2() as usize) };
    let limit = top - random.between(0..=(top / 2).min(u32::MAX.into()) as usize) as u64;
    let magnitude = i64::try_from(up_to(random, limit.max(2))?).ok()?;
    let value = if *range.start() < 0 && random.one_in(2) { -magnitude } else { magnitude };
    range.contains(&value).then_some(value)
}

fn up_to(random: &mut Random<'_>, limit: u64) -> Option<u64> {
    let prime_up_to = |most: u64| (2..=most).rev().find(|&it| is_prime(it));
    let cube_root = |of: u64| (of as f64).cbrt() as u64;
    let fits = |value: &u64| *value <= limit;
    let nudge = random.pick(&[0, 0, 1, -1]);
    match random.below(10) {
        0 | 1 => prime_up_to(limit),
        2 => {
            let prime = prime_up_to(limit.isqrt())?;
            Some(prime * prime_up_to(prime - random.below(2) as u64)?)
        }
        3 => limit.isqrt().pow(2).checked_add_signed(nudge),
        4 => cube_root(limit).checked_pow(3)?.checked_add_signed(nudge),
        5 => {
            let primes = [2, 2, 2, 3, 3, 5, 5, 7, 11, 13, 17];
            let primes = &primes[random.below(4)..4 + random.below(8)];
            successors(Some(1_u64), |product| product.checked_mul(random.pick(primes)).filter(fits))
                .last()
        }
        // Consecutive Fibonacci numbers are the worst case of Euclid's algorithm.
        6 => successors(Some((1_u64, 2_u64)), |&(a, b)| Some((b, a.checked_add(b)?)))
            .map(|(fibonacci, _)| fibonacci)
            .take_while(fits)
            .last(),
        7 => (limit.isqrt() * (limit.isqrt() + 1) / 2).checked_add_signed(nudge),
        // Chernick's Carmichael numbers, which pass for primes in Fermat's test.
        8 => (1..=cube_root(limit / 1296))
            .rev()
            .map(|k| [6 * k + 1, 12 * k + 1, 18 * k + 1])
            .find(|factors| factors.iter().all(|&factor| is_prime(factor)))
            .map(|factors| factors.iter().product()),
        _ => Some(limit),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_stay_in_any_range() {
        for range in [0..=0, -3..=1, 5..=1000, i64::MIN..=-1, i64::MIN..=i64::MAX] {
            let drawn =
                (0..500).filter_map(|seed| number(&mut Random::seeded(seed, 0), range.clone()));
            drawn.for_each(|value| assert!(range.contains(&value)));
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
