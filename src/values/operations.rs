//! Which operation comes next in a sequence of them.

use super::Random;

/// How much an input uses an operation. A structure fills up only if some are rare or absent.
const WEIGHTS: [usize; 6] = [0, 1, 4, 4, 4, 16];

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
            self.0 = (0..operations).map(|operation| (random.pick(&WEIGHTS), operation)).collect();
        }
        random.weighted(&self.0)
    }
}
