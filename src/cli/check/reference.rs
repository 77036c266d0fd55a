//! The user's brute force and samples, as a solver.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use super::LEAST_TIMEOUT;
use crate::FailureKind;
use crate::engine::report::Tally;
use crate::engine::solver::{Fault, Halt, Mode, Solver};
use crate::input_spec::Instance;
use crate::program::Paced;

/// The default time limit rises by this for each byte of input, up to this many.
const TIME_PER_BYTE: Duration = Duration::from_micros(5);
const MOST_BYTES_TIMED: usize = 10_000_000;

pub(super) fn time_for(input: &Instance, timeout: Option<Duration>) -> Duration {
    timeout.unwrap_or(LEAST_TIMEOUT + TIME_PER_BYTE * input.text.len().min(MOST_BYTES_TIMED) as u32)
}

/// What a program is given for an input.
pub(super) type Case = dyn Fn(&Instance) -> String + Send + Sync;

pub(super) struct Reference {
    pub(super) brute: Option<Paced>,
    /// The answers to the samples, by their inputs.
    known: RwLock<HashMap<String, String>>,
    case: Arc<Case>,
    timeout: Option<Duration>,
    has_answered: AtomicBool,
    /// The most bits in a value over its finished runs, and over those that were skipped too.
    bits: AtomicU32,
    offered_bits: AtomicU32,
}

impl Reference {
    pub(super) fn new(
        brute: Option<Paced>,
        timeout: Option<Duration>,
        case: Arc<Case>,
    ) -> Arc<Self> {
        let (known, has_answered, bits, offered_bits) = Default::default();
        Arc::new(Reference { brute, known, case, timeout, has_answered, bits, offered_bits })
    }

    /// Whether it has printed or returned anything.
    pub(super) fn has_answered(&self) -> bool {
        self.has_answered.load(Ordering::Relaxed)
    }

    pub(super) fn learn(&self, input: &Instance, answer: String) {
        self.known
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(input.text.clone(), answer);
    }

    fn known_answer(&self, input: &Instance) -> Option<String> {
        self.known.read().unwrap_or_else(PoisonError::into_inner).get(&input.text).cloned()
    }

    pub(super) fn can_answer(&self, input: &Instance) -> bool {
        self.brute.is_some() || self.known_answer(input).is_some()
    }

    /// With no brute force, every input is too much for it.
    pub(super) fn ask_brute(&self, input: &Instance, mode: Mode) -> Result<String, Halt> {
        self.ask_with(&(self.case)(input), input, mode)
    }

    /// Likewise, with `text` standing for `input`.
    pub(super) fn ask_with(
        &self,
        text: &str,
        input: &Instance,
        mode: Mode,
    ) -> Result<String, Halt> {
        let brute =
            self.brute.as_ref().ok_or_else(|| Halt::Fault(Fault::new(FailureKind::Timeout, "")))?;
        // A tight --timeout is meant for the program under test.
        let time = time_for(input, self.timeout).max(LEAST_TIMEOUT);
        brute.answer(text, input.load, time, mode)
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
        self.offered_bits.fetch_max(input.load.bits, Ordering::Relaxed);
        let answer = self.known_answer(input).map_or_else(|| self.ask_brute(input, mode), Ok)?;
        self.bits.fetch_max(input.load.bits, Ordering::Relaxed);
        let is_function = self.brute.as_ref().is_some_and(|it| it.program.is_function());
        let is_nothing = answer.trim().is_empty() || is_function && answer.trim() == "null";
        self.has_answered.fetch_or(!is_nothing, Ordering::Relaxed);
        Ok(answer)
    }

    fn takes_shortcuts(&self) -> bool {
        self.brute.as_ref().is_some_and(|it| it.program.is_warm())
    }

    fn drop_shortcuts(&self) {
        self.brute.iter().for_each(|it| it.program.go_cold());
    }
}
