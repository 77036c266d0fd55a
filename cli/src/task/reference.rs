//! The user's brute force and samples, as a solver.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use twincheck::__private::problem::{DynAnswer, Mode, RunError, Solver, Terms};
use twincheck::__private::report::Tally;
use twincheck::__private::source::Value;
use twincheck::__private::support::lock;

use super::pace::Pace;
use super::tested::Feed;
use crate::program::{Job, Program};
use crate::spec::Instance;
use crate::tuning::limits::LEAST_TIMEOUT;
use crate::tuning::phases::{ANSWERS_KEPT, LONGEST_KEPT};

pub(crate) struct Reference {
    pub(crate) brute: Option<Program>,
    pace: Pace,
    feed: Arc<dyn Feed>,
    /// The answers to the samples, by their inputs.
    known: Mutex<HashMap<String, String>>,
    /// Its answers to small inputs, if several programs will ask for them.
    kept: Option<Mutex<HashMap<String, String>>>,
    /// The most bits in a value over its finished runs, and over those that were skipped too.
    bits: AtomicU32,
    offered_bits: AtomicU32,
}

impl Reference {
    pub(super) fn new(
        brute: Option<Program>,
        pace: Pace,
        feed: Arc<dyn Feed>,
        is_shared: bool,
    ) -> Arc<Self> {
        let (known, bits, offered_bits) = Default::default();
        Arc::new(Reference {
            brute,
            pace,
            feed,
            known,
            kept: is_shared.then(Mutex::default),
            bits,
            offered_bits,
        })
    }

    pub(crate) fn learn(&self, input: &Instance, answer: String) {
        lock(&self.known).insert(input.text.clone(), answer);
    }

    pub(crate) fn can_answer(&self, input: &Instance) -> bool {
        self.brute.is_some() || self.knows(input)
    }

    /// Whether its answer is a sample's.
    pub(crate) fn knows(&self, input: &Instance) -> bool {
        lock(&self.known).contains_key(&input.text)
    }

    /// What the brute force makes of `text`, which is `input` as a file has it.
    pub(crate) fn answer_verbatim(&self, text: &str, input: &dyn Value) -> Option<String> {
        let job = Job::new(text, self.time_limit(input)?, Mode::Standalone);
        Some(self.brute.as_ref()?.answer(&job).ok()?.output)
    }

    /// What it managed, if that was not everything.
    pub(crate) fn shortfall(&self, tally: &Tally) -> Option<String> {
        let [managed, offered] =
            [&self.bits, &self.offered_bits].map(|bits| bits.load(Ordering::Relaxed));
        let values = (managed < offered).then(|| format!(", and values of up to {managed} bits"));
        let (sizes, values) = (tally.size_range(), values.unwrap_or_default());
        (tally.skipped > 0).then(|| {
            format!("some inputs were skipped as too slow for the reference; it managed sizes {sizes}{values}")
        })
    }

    fn ask_brute(&self, input: &Instance, terms: &Terms) -> Result<String, RunError> {
        let brute = self.brute.as_ref().ok_or(RunError::Declined)?;
        let run = |limit| {
            let finished = brute.answer(&Job::new(&self.feed.text(input), limit, terms.mode))?;
            Ok((finished.output, finished.usage.elapsed))
        };
        // A failure is confirmed with a new answer, so a reference that wavers is still found out.
        if !terms.may_decline {
            return Ok(run(terms.limit)?.0);
        }
        let kept = self.kept.as_ref().filter(|_| input.text.len() <= LONGEST_KEPT);
        if let Some(answer) = kept.and_then(|kept| lock(kept).get(&input.text).cloned()) {
            return Ok(answer);
        }
        let answer = self.pace.run(input.load, terms.limit, run)?;
        if let Some(mut kept) =
            kept.map(lock).filter(|kept| kept.len() < ANSWERS_KEPT && answer.len() <= LONGEST_KEPT)
        {
            kept.insert(input.text.clone(), answer.clone());
        }
        Ok(answer)
    }
}

impl Solver for Reference {
    fn run(&self, input: &dyn Value, terms: &Terms) -> Result<DynAnswer, RunError> {
        let input: &Instance = input.get();
        self.offered_bits.fetch_max(input.load.bits, Ordering::Relaxed);
        let known = lock(&self.known).get(&input.text).cloned();
        let answer = known.map_or_else(|| self.ask_brute(input, terms), Ok)?;
        self.bits.fetch_max(input.load.bits, Ordering::Relaxed);
        Ok(DynAnswer::new(answer))
    }

    /// A tight `--timeout` is meant for the program under test.
    fn time_limit(&self, input: &dyn Value) -> Option<Duration> {
        Some(self.feed.time_limit(input).max(LEAST_TIMEOUT))
    }

    fn is_warm(&self) -> bool {
        self.brute.as_ref().is_some_and(Program::is_warm)
    }

    fn go_cold(&self) {
        self.brute.iter().for_each(Program::go_cold);
    }
}
