//! What `--json` prints. Scripts depend on every key here.

use serde::Serialize;

use super::output;
use crate::{Counterexample, FailureKind, Report};

pub(super) fn print(value: &impl Serialize) {
    output::print(&(serde_json::to_string(value).expect("no key is other than a string") + "\n"));
}

/// The keys that every report has, and then those of its command.
#[derive(Serialize)]
pub(super) struct Summary<T> {
    pub(super) verdict: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) message: Option<String>,
    pub(super) seed: u64,
    pub(super) cases: u64,
    pub(super) distinct: usize,
    pub(super) rejected: u64,
    pub(super) skipped: u64,
    pub(super) sizes: Option<(usize, usize)>,
    pub(super) warnings: Vec<String>,
    pub(super) counterexample: Option<Found>,
    #[serde(flatten)]
    pub(super) more: T,
}

#[derive(Serialize)]
pub(super) struct Found {
    input: String,
    expected: Option<String>,
    actual: String,
    pub(super) detail: String,
    shrink_timed_out: bool,
    saved: Option<String>,
    #[serde(flatten)]
    pub(super) advice: Option<Advice>,
}

/// What `check` adds to a counterexample.
#[derive(Serialize)]
pub(super) struct Advice {
    pub(super) board: Option<usize>,
    pub(super) hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) call: Option<String>,
}

/// An error before any search has started.
#[derive(Serialize)]
pub(super) struct EarlyError<'a> {
    verdict: &'static str,
    message: &'a str,
    seed: Option<u64>,
    cases: u64,
    distinct: usize,
    warnings: [String; 0],
    counterexample: Option<Found>,
}

impl<'a> EarlyError<'a> {
    pub(super) fn new(message: &'a str, seed: Option<u64>) -> Self {
        EarlyError {
            verdict: "error",
            message,
            seed,
            cases: 0,
            distinct: 0,
            warnings: [],
            counterexample: None,
        }
    }
}

pub(super) fn verdict(failure: Option<FailureKind>, is_error: bool) -> String {
    match failure {
        _ if is_error => "error".to_owned(),
        Some(kind) => kind.to_string().replace(' ', "-"),
        None => "agree".to_owned(),
    }
}

impl<T> Summary<T> {
    /// `answer` writes an answer as the judge would.
    pub(super) fn new<I, O>(report: &Report<I, O>, answer: fn(&O) -> String, more: T) -> Self {
        let (found, tally) = (report.counterexamples.first(), &report.tally);
        let message = if report.interrupted { Some("interrupted") } else { report.error() };
        Summary {
            verdict: verdict(found.map(Counterexample::kind), message.is_some()),
            message: message.map(str::to_owned),
            seed: report.seed,
            cases: tally.checked,
            distinct: tally.digests.len(),
            rejected: tally.rejected,
            skipped: tally.skipped,
            sizes: tally.sizes,
            warnings: Vec::new(),
            counterexample: found
                .or(report.reference_failure.as_ref())
                .map(|it| Found::new(it, answer)),
            more,
        }
    }

    /// Where no answers were compared, nothing has agreed.
    pub(super) fn compared(mut self, has_compared: bool) -> Self {
        if !has_compared && self.verdict == verdict(None, false) {
            self.verdict = "no-failure".to_owned();
        }
        self
    }
}

impl Found {
    pub(super) fn new<I, O>(found: &Counterexample<I, O>, answer: fn(&O) -> String) -> Self {
        let saved = found.saved.as_ref().and_then(|saved| saved.as_ref().ok());
        Found {
            input: found.text.clone(),
            expected: found.expected().map(answer),
            actual: found.actual().map_or_else(|| found.fault.printed.clone(), answer),
            detail: found.fault.detail.clone(),
            shrink_timed_out: found.shrink_timed_out,
            saved: saved.map(|path| path.to_string_lossy().into_owned()),
            advice: None,
        }
    }
}
