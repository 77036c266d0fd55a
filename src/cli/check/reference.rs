//! The user's brute force, as a solver.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use super::LEAST_TIMEOUT;
use crate::engine::report::Tally;
use crate::engine::solver::{Halt, Mode, Solver};
use crate::input_spec::Instance;
use crate::program::Paced;

/// The default time limit rises by this for each byte of input, up to this many.
const TIME_PER_BYTE: Duration = Duration::from_micros(5);
const MOST_BYTES_TIMED: usize = 10_000_000;

pub(super) fn time_for(input: &Instance, timeout: Option<Duration>) -> Duration {
    timeout.unwrap_or(LEAST_TIMEOUT + TIME_PER_BYTE * input.text.len().min(MOST_BYTES_TIMED) as u32)
}

pub(super) struct Reference {
    pub(super) brute: Paced,
    timeout: Option<Duration>,
    has_printed: AtomicBool,
    /// The most bits in a value over its finished runs, and over those that were skipped too.
    bits: AtomicU32,
    offered_bits: AtomicU32,
}

impl Reference {
    pub(super) fn new(brute: Paced, timeout: Option<Duration>) -> Arc<Self> {
        let (has_printed, bits, offered_bits) = Default::default();
        Arc::new(Reference { brute, timeout, has_printed, bits, offered_bits })
    }

    pub(super) fn has_printed(&self) -> bool {
        self.has_printed.load(Ordering::Relaxed)
    }

    /// What it managed, if that was not everything.
    pub(super) fn shortfall(&self, tally: &Tally) -> Option<String> {
        let [managed, offered] =
            [&self.bits, &self.offered_bits].map(|it| it.load(Ordering::Relaxed));
        let values = (managed < offered).then(|| format!(", and values of up to {managed} bits"));
        let (sizes, values) = (tally.size_range(), values.unwrap_or_default());
        (tally.skipped > 0).then(|| {
            format!("some inputs were skipped as too slow for the reference; it managed sizes {sizes}{values}")
        })
    }
}

impl Solver<Instance, String> for Arc<Reference> {
    fn run(&self, input: &Instance, mode: Mode) -> Result<String, Halt> {
        // A tight --timeout is meant for the program under test.
        let time = time_for(input, self.timeout).max(LEAST_TIMEOUT);
        self.offered_bits.fetch_max(input.load.bits, Ordering::Relaxed);
        let answer = self.brute.answer(&input.text, input.load, time, mode)?;
        self.bits.fetch_max(input.load.bits, Ordering::Relaxed);
        self.has_printed.fetch_or(!answer.trim().is_empty(), Ordering::Relaxed);
        Ok(answer)
    }

    fn takes_shortcuts(&self) -> bool {
        self.brute.program.is_warm()
    }

    fn drop_shortcuts(&self) {
        self.brute.program.go_cold();
    }
}
