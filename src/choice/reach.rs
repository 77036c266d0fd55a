//! Learns how large a generator's inputs may be, from the lengths that it asks for.

use super::budget::Budget;
use super::draw::Draw;
use crate::support::catch_quietly;
use crate::support::threads::on_large_stack;
use crate::tuning::search::FIRST_RANDOM_SIZE;
use crate::tuning::values::{LARGE_TRIALS, SMALL_TRIALS, TRIAL_VALUES};

/// The greatest length that `generate` is seen to allow, or `least` if that is more.
pub fn longest_allowed(
    least: usize,
    generate: &(dyn Fn(&mut Draw<'_>) -> Option<()> + Sync),
) -> usize {
    let seen_in = |trials: u64, size: usize| {
        let (mut longest, mut values) = (least, 0);
        for seed in 0..trials {
            let mut draw = Draw::seeded(seed, size);
            let _ = catch_quietly(|| Budget::default().draw(&mut draw, size, generate));
            longest = longest.max(draw.footprint.longest_allowed);
            values += draw.footprint.choices + draw.sampler.built;
            if values > TRIAL_VALUES {
                break;
            }
        }
        longest
    };
    on_large_stack(|| {
        let first = seen_in(SMALL_TRIALS, FIRST_RANDOM_SIZE);
        first.max(seen_in(LARGE_TRIALS, first))
    })
}
