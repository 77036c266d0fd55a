//! Numbers with a structure, which uniform draws all but never hit.

use std::cell::RefCell;
use std::collections::HashMap;
use std::iter::successors;

use primal_check::miller_rabin as is_prime;

use super::Random;
use crate::tuning::values::{NOTABLE_MEMORY, NOTABLE_STEPS};

/// A prime, a power, a number with many divisors or the like; `None` if it missed the range.
pub fn number(random: &mut Random, low: i128, high: i128) -> Option<i128> {
    let widest = low.unsigned_abs().max(high.unsigned_abs()).clamp(2, u64::MAX.into()) as u64;
    // Every order of magnitude is as likely as any other, but for the greatest, where limits bite.
    let top =
        if random.one_in(3) { widest } else { widest >> random.below(widest.ilog2() as usize) };
    let step = (top / 2).div_ceil(NOTABLE_STEPS);
    let limit = (top - step * random.up_to(top / 2 / step)).max(2);
    let kind = random.weighted(&KINDS);
    let magnitude = i128::from(near(random, kind, limit)?);
    let value = if low < 0 && random.one_in(2) { -magnitude } else { magnitude };
    (low..=high).contains(&value).then_some(value)
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Prime,
    SquareOfPrime,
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

const KINDS: [(usize, Kind); 10] = [
    (4, Kind::Prime),
    (1, Kind::SquareOfPrime),
    (1, Kind::TwoClosePrimes),
    (2, Kind::Square),
    (2, Kind::Cube),
    (2, Kind::ManyDivisors),
    (2, Kind::Fibonacci),
    (2, Kind::Triangular),
    (2, Kind::Carmichael),
    (2, Kind::Any),
];

/// Chernick's Carmichael numbers are the product of `step * k + 1` for these, if all are prime.
const CHERNICK_STEPS: [u64; 3] = [6, 12, 18];
/// A number with many divisors draws on a stretch of these, which always holds the first 3.
const FACTORS: [u64; 11] = [2, 2, 2, 3, 3, 5, 5, 7, 11, 13, 17];
const FIRST_THREE: usize = 3;

/// One of the `kind` near `limit`. A square, a cube or a triangular number may be one off.
fn near(random: &mut Random, kind: Kind, limit: u64) -> Option<u64> {
    match kind {
        Kind::ManyDivisors => {
            let primes = &FACTORS
                [random.between(0..=FIRST_THREE)..=random.between(FIRST_THREE..=FACTORS.len() - 1)];
            let grown = |product: &u64| {
                product.checked_mul(random.pick(primes)).filter(|&more| more <= limit)
            };
            successors(Some(1), grown).last()
        }
        Kind::Square | Kind::Cube | Kind::Triangular => {
            up_to(kind, limit)?.checked_add_signed(random.pick(&[0, 0, 1, -1]))
        }
        Kind::Any => Some(limit),
        _ => remembered(kind, limit),
    }
}

/// Finding a prime takes as long as ten whole cases, so recent results are kept.
fn remembered(kind: Kind, limit: u64) -> Option<u64> {
    thread_local! {
        static RECENT: RefCell<HashMap<(Kind, u64), Option<u64>>> = RefCell::default();
    }
    RECENT.with_borrow_mut(|recent| {
        if recent.len() >= NOTABLE_MEMORY {
            recent.clear();
        }
        *recent.entry((kind, limit)).or_insert_with(|| up_to(kind, limit))
    })
}

fn up_to(kind: Kind, limit: u64) -> Option<u64> {
    let prime_up_to = |most: u64| (2..=most).rev().find(|&number| is_prime(number));
    let cube_root = |of: u64| (of as f64).cbrt() as u64;
    let fits = |value: &u64| *value <= limit;
    match kind {
        Kind::Prime => prime_up_to(limit),
        Kind::SquareOfPrime => Some(prime_up_to(limit.isqrt())?.pow(2)),
        Kind::TwoClosePrimes => {
            let prime = prime_up_to(limit.isqrt())?;
            Some(prime * prime_up_to(prime - 1)?)
        }
        Kind::Square => Some(limit.isqrt().pow(2)),
        Kind::Cube => cube_root(limit).checked_pow(3),
        Kind::Fibonacci => successors(Some((1_u64, 2_u64)), |&(a, b)| Some((b, a.checked_add(b)?)))
            .map(|(fibonacci, _)| fibonacci)
            .take_while(fits)
            .last(),
        Kind::Triangular => Some(limit.isqrt() * (limit.isqrt() + 1) / 2),
        Kind::Carmichael => (1..=cube_root(limit / CHERNICK_STEPS.iter().product::<u64>()))
            .rev()
            .map(|k| CHERNICK_STEPS.map(|step| step * k + 1))
            .find(|factors| factors.iter().all(|&factor| is_prime(factor)))
            .map(|factors| factors.iter().product()),
        Kind::ManyDivisors | Kind::Any => Some(limit),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn most_draws_land_in_a_wide_range_whatever_its_sign_and_few_repeat() {
        let (least, most) = (i64::MIN.into(), i64::MAX.into());
        for (low, high) in [(-1_000_000, 1_000_000), (1, most), (least, -1), (i128::MIN, i128::MAX)]
        {
            let drawn = (0..500).filter_map(|seed| number(&mut Random::seeded(seed, 0), low, high));
            let different = drawn.collect::<HashSet<_>>().len();
            assert!(different > 180, "{low}..={high}: {different}");
        }
    }

    #[test]
    fn each_kind_of_number_comes_up() {
        let drawn: Vec<i128> =
            (0..3000).filter_map(|seed| number(&mut Random::seeded(seed, 0), 1, 10_000)).collect();
        for wanted in [97 * 97, 99 * 99 - 1, 21 * 21 * 21, 6765, 1729] {
            assert!(drawn.contains(&wanted), "{wanted}");
        }
    }
}
