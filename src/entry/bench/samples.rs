//! Times a solver for criterion, and keeps the times. Criterion's own are only in its files, which
//! some of its flags move or leave stale.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::problem::Solver;
use crate::source::Value;

/// A measurement has at least this many samples, but for one that is `--quick`. They come after those of the warm-up.
const LEAST_SAMPLES: usize = 10;

pub(super) fn wall_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

pub(super) struct Samples<'a> {
    solver: &'a dyn Solver,
    inputs: Vec<&'a dyn Value>,
    next: usize,
    seconds_per_call: Vec<f64>,
}

impl<'a> Samples<'a> {
    pub(super) fn new(solver: &'a dyn Solver, inputs: Vec<&'a dyn Value>) -> Self {
        Samples { solver, inputs, next: 0, seconds_per_call: Vec::new() }
    }

    /// The time of so many calls, on the inputs in turn.
    pub(super) fn take(&mut self, calls: u64) -> Duration {
        let (mut left, mut time) = (calls as usize, Duration::ZERO);
        while left > 0 {
            let inputs = &self.inputs[self.next..self.inputs.len().min(self.next + left)];
            time += self.solver.time(inputs, wall_time);
            left -= inputs.len();
            self.next = (self.next + inputs.len()) % self.inputs.len();
        }
        self.seconds_per_call.push(time.as_secs_f64() / calls as f64);
        time
    }

    /// `None` if criterion left the benchmark out.
    pub(super) fn median(mut self) -> Option<f64> {
        let first = self.seconds_per_call.len().saturating_sub(LEAST_SAMPLES);
        let last = &mut self.seconds_per_call[first..];
        last.sort_by(f64::total_cmp);
        last.get(last.len() / 2).copied()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;
    use crate::Problem;

    #[test]
    fn inputs_take_turns_across_samples_and_a_few_samples_are_a_measurement() {
        static SEEN: Mutex<Vec<u8>> = Mutex::new(Vec::new());
        let problem =
            Problem::new("log", 0..9, |&input: &u8| SEEN.lock().unwrap().push(input)).data;
        let inputs = vec![&1_u8 as &dyn Value, &2_u8, &3_u8];
        let mut samples = Samples::new(problem.reference.as_deref().unwrap(), inputs.clone());
        samples.take(2);
        samples.take(5);
        assert!(samples.median().is_some());
        assert_eq!(*SEEN.lock().unwrap(), [1, 2, 3, 1, 2, 3, 1]);
    }
}
