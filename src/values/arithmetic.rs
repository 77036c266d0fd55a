//! Numbers on which arithmetic goes wrong: they carry, overflow, cancel or land on a tie.

use super::random::Random;

/// An integer whose limbs are empty, full or nearly so, or whose bits are one run of ones.
pub fn carrying(random: &mut Random, low: i128, high: i128) -> Option<i128> {
    let width = u128::BITS
        - (low.saturating_add(1).unsigned_abs() | high.unsigned_abs() | 1).leading_zeros();
    let ones = |count: u32| u128::MAX.unbounded_shr(u128::BITS - count.min(width));
    let bits = if random.one_in(3) {
        let mut end = || ones(random.biased(0..=width as usize) as u32);
        (end() ^ end()).wrapping_add_signed(random.pick(&[0, 0, 1, -1]))
    } else {
        let limb = width.next_power_of_two().min(random.pick(&[8, 16, 32, 32, 64, 64]));
        let (full, used) = (
            ones(limb),
            if random.one_in(2) { width } else { 1 + random.below(width as usize) as u32 },
        );
        let (any, mut noise) = (random.up_to(full as u64).into(), random.up_to(u64::MAX));
        let limbs = [0, 1, full, full, full - 1, full / 2, full / 2 + 1, any];
        (0..used.div_ceil(limb)).fold(0, |bits, _| {
            noise = noise.rotate_right(limbs.len().ilog2());
            bits << limb | limbs[noise as usize % limbs.len()]
        })
    };
    let magnitude = (bits & ones(width)) as i128;
    let value = if low < 0 && random.one_in(2) {
        random.pick(&[magnitude.wrapping_neg(), !magnitude])
    } else {
        magnitude
    };
    (low..=high).contains(&value).then_some(value)
}

/// An integer that is next to `other`, shares its low bits, or takes their sum or product to an end of the range.
pub fn related(random: &mut Random, other: i128, low: i128, high: i128) -> Option<i128> {
    let step = random.pick(&[0, 0, 1, -1]);
    let bit = 1 << random.below(high.abs_diff(low).max(2).ilog2().min(i128::BITS - 2) as usize + 1);
    let end = if low < 0 && random.one_in(2) { low } else { high };
    let value = match random.below(10) {
        0..=3 => other.checked_add(step),
        4 => other.checked_neg()?.checked_add(step),
        5 => Some(other ^ bit),
        6 => other.checked_add(random.uniform(-8, 8)),
        7 => other.checked_mul(random.uniform(2, 5))?.checked_add(step),
        8 => end.checked_sub(other)?.checked_add(step),
        _ => end.checked_div(other)?.checked_add(step),
    };
    value.filter(|value| (low..=high).contains(value))
}

/// A float of few significant bits. Sums and products of these are often exactly halfway between two floats
/// that have `precision` bits, and only then does the rounding rule show.
pub fn short_float(random: &mut Random, precision: i32, widest_exponent: i32) -> f64 {
    let width = 1 + random.below(precision as usize) as u32;
    let (top, full) = (1_u64 << (width - 1), (1_u64 << width) - 1);
    let (any, one_more) = (random.up_to(full), 1 << random.below(width as usize));
    let mantissa = top | 1 | random.pick(&[any, any, 0, one_more, full]);
    let reach: i128 =
        random.pick(&[1, precision, 3 * precision, widest_exponent + precision]).into();
    let exponent = random.uniform(-reach, reach) as i32;
    // In two steps, since `powi` alone would lose the subnormals.
    mantissa as f64 / top as f64 * 2_f64.powi(exponent / 2) * 2_f64.powi(exponent - exponent / 2)
}

/// A float that cancels the `last` two, or that is about half of the last bit of what they come to.
pub fn related_float(random: &mut Random, [before, last]: [f64; 2], precision: i32) -> f64 {
    let base = random.pick(&[
        last,
        last,
        before,
        before + last,
        before * last,
        before * last,
        before / last,
        1.0 / last,
    ]);
    let leading_bit = f64::from_bits(base.to_bits() & f64::INFINITY.to_bits());
    match random.below(4) {
        0 => leading_bit * 2_f64.powi(-precision),
        1 => leading_bit * 2_f64.powi(-(random.between(0..=3 * precision as usize) as i32)),
        _ => base,
    }
}
