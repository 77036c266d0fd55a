//! Moves numbers in a straight line toward their simplest values, as far as the failure lasts.

use super::shrinker::{OutOfTime, Shrinker, Step};
use crate::choice::Choice;
use crate::tuning::shrink::SMALL_DISTANCES;

/// Finds the least distance up to `start` that `fails` accepts. A threshold is found exactly.
///
/// A number that can be neither one nor two nearer, nor half as far, is given up at once: most
/// numbers are at their thresholds most of the time.
pub(super) fn least(start: u128, mut fails: impl FnMut(u128) -> Result<bool, OutOfTime>) -> Step {
    let small = start.min(SMALL_DISTANCES);
    for distance in 0..small {
        if fails(distance)? {
            return Ok(());
        }
    }
    let mut failing = start;
    for distance in [start / 2, start.saturating_sub(1), start.saturating_sub(2)] {
        if failing == start && distance >= small && distance < start && fails(distance)? {
            failing = distance;
        }
    }
    if failing == start {
        return Ok(());
    }
    // Halving the gap in bits first takes few runs to reach a small threshold from a huge number.
    let mut passing = small - 1;
    while passing + 1 < failing {
        let (few_bits, many_bits) = (passing.ilog2(), failing.ilog2());
        let middle = match many_bits - few_bits {
            0 | 1 => passing.midpoint(failing),
            _ => 1 << few_bits.midpoint(many_bits),
        };
        if fails(middle)? { failing = middle } else { passing = middle }
    }
    Ok(())
}

/// A choice's place, and how much it changes in one step.
pub(super) type Move = (usize, i128);

/// The step that takes a choice one nearer to its origin.
pub(super) fn inward(choice: &Choice) -> i128 {
    if choice.value < choice.origin() { 1 } else { -1 }
}

/// How many steps a choice can take: up to its origin if they lead there, else to its bound.
fn room(choice: &Choice, step: i128) -> u128 {
    let end = match step {
        _ if step.signum() == inward(choice) && !choice.is_simplest() => choice.origin(),
        ..0 => choice.low,
        _ => choice.high,
    };
    choice.value.abs_diff(end) / step.unsigned_abs()
}

fn moved(trace: &[Choice], moves: &[Move], steps: u128) -> Vec<(usize, i128)> {
    let after =
        |&(at, step): &Move| (at, trace[at].value.wrapping_add(step.wrapping_mul(steps as i128)));
    moves.iter().map(after).collect()
}

impl Shrinker<'_> {
    /// Takes as many steps as the failure allows, with all of `moves` at once.
    pub(super) fn descend(&mut self, trace: &[Choice], moves: &[Move]) -> Step {
        let most = moves.iter().map(|&(at, step)| room(&trace[at], step)).min().unwrap_or(0);
        least(most, |left| self.offer_values(trace, moved(trace, moves, most - left)))
    }

    /// Like [`descend`](Self::descend), but it costs one run if the first step does not fail.
    pub(super) fn descend_if_possible(&mut self, moves: &[Move]) -> Result<bool, OutOfTime> {
        let trace = self.trace();
        let has_room =
            |&(at, step): &Move| trace.get(at).is_some_and(|choice| room(choice, step) > 0);
        if !moves.iter().all(has_room) || !self.offer_values(&trace, moved(&trace, moves, 1))? {
            return Ok(false);
        }
        if self.trace().len() == trace.len() {
            self.descend(&self.trace(), moves)?;
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_threshold_is_found_exactly_and_a_small_one_quickly() {
        for (threshold, most_runs) in [(0, 1), (3, 13), (900, 21), (46_341, 28), (1 << 100, 115)] {
            let (mut best, mut runs) = (u128::MAX, 0);
            let fails = |distance| {
                runs += 1;
                best = if distance >= threshold { distance } else { best };
                Ok(distance >= threshold)
            };
            least(u128::MAX, fails).unwrap();
            assert_eq!((best, runs <= most_runs), (threshold, true), "{runs} runs");
        }
    }
}
