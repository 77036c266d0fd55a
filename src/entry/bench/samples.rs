//! Times a solver for criterion, and keeps the times. Criterion's own are only in its files, which
//! some of its flags move or leave stale.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::problem::Solver;
use crate::source::{DynInput, Value};

/// A measurement has at least this many samples. They come after those of the warm-up.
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
    pub(super) fn new(solver: &'a dyn Solver, inputs: &'a [DynInput]) -> Self {
        Samples {
            solver,
            inputs: inputs.iter().map(DynInput::value).collect(),
            next: 0,
            seconds_per_call: Vec::new(),
        }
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
    use crate::Problem;

    #[test]
    fn inputs_take_turns_across_samples_and_one_sample_is_no_measurement() {
        static SEEN: Mutex<Vec<u8>> = Mutex::new(Vec::new());
        let problem =
            Problem::new("log", 0..9, |&input: &u8| SEEN.lock().unwrap().push(input)).data;
        let inputs = [1_u8, 2, 3].map(DynInput::new);
        let mut samples = Samples::new(problem.reference.as_deref().unwrap(), &inputs);
        samples.take(2);
        samples.take(5);
        assert_eq!(samples.median(), None);
        assert_eq!(*SEEN.lock().unwrap(), [1, 2, 3, 1, 2, 3, 1]);
    }
}
