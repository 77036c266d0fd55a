//! Times a solver for criterion, and keeps the times. Criterion's own are only in its files, which
//! some of its flags move or leave stale.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::engine::solver::Solver;

/// A measurement has at least this many samples. They come after those of the warm-up.
const LEAST_SAMPLES: usize = 10;

pub(super) fn wall_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub(super) struct Samples<'a, I, O> {
    solver: &'a dyn Solver<I, O>,
    inputs: &'a [I],
    next: usize,
    seconds_per_call: Vec<f64>,
}

impl<'a, I, O> Samples<'a, I, O> {
    pub(super) fn new(solver: &'a dyn Solver<I, O>, inputs: &'a [I]) -> Self {
        Samples { solver, inputs, next: 0, seconds_per_call: Vec::new() }
    }

    /// The time of so many calls, on the inputs in turn.
    pub(super) fn take(&mut self, calls: u64) -> Duration {
        let (mut left, mut time) = (calls as usize, Duration::ZERO);
        while left > 0 {
            let inputs = &self.inputs[self.next..self.inputs.len().min(self.next + left)];
            time += self.solver.time(inputs, wall_time).unwrap_or_else(|halt| panic!("{halt}"));
            left -= inputs.len();
            self.next = (self.next + inputs.len()) % self.inputs.len();
        }
        self.seconds_per_call.push(time.as_secs_f64() / calls as f64);
        time
    }

    /// `None` if criterion only tested the benchmark, or left it out.
    pub(super) fn median(mut self) -> Option<f64> {
        let last = self.seconds_per_call.last_chunk_mut::<LEAST_SAMPLES>()?;
        last.sort_by(f64::total_cmp);
        Some(last[LEAST_SAMPLES / 2])
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::engine::solver::Function;

    #[test]
    fn inputs_take_turns_across_samples_and_one_sample_is_no_measurement() {
        let seen = Mutex::new(Vec::new());
        let solver = Function(|&input: &u8| seen.lock().unwrap().push(input));
        let mut samples = Samples::new(&solver, &[1, 2, 3]);
        samples.take(2);
        samples.take(5);
        assert_eq!(samples.median(), None);
        assert_eq!(*seen.lock().unwrap(), [1, 2, 3, 1, 2, 3, 1]);
    }
}
