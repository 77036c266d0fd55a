//! Which operation comes next in a sequence of them.

use super::Random;
use super::aims::Aim;

/// How much an input uses an operation. A structure fills up only if some are rare or absent.
const WEIGHTS: [usize; 6] = [0, 1, 4, 4, 4, 16];

/// In a deep run one operation has this weight for each that there is, which leaves the others a tenth.
const FAVOURITE_WEIGHT: usize = 12;

/// How often each operation is used. It changes now and then, so that what was filled is also drained.
#[derive(Default)]
pub struct Mix(Vec<(usize, usize)>);

impl Mix {
    /// One of so many `operations`, for a sequence of this `length`.
    pub fn next(&mut self, random: &mut Random, operations: usize, length: usize) -> usize {
        if random.purpose.fills_size() {
            return random.below(operations);
        }
        while self.0.iter().all(|&(weight, _)| weight == 0) || random.one_in(length + 1) {
            let is_deep = random.aims.has(Aim::Deep);
            let weights: &[usize] = if is_deep { &[0, 0, 1, 4] } else { &WEIGHTS };
            self.0 = (0..operations).map(|operation| (random.pick(weights), operation)).collect();
            if is_deep {
                self.0[random.below(operations)].0 = FAVOURITE_WEIGHT * operations;
            }
        }
        random.weighted(&self.0)
    }
}
