//! What `--json` prints. Scripts depend on every key here.

use serde::Serialize;
use serde_json::{Value, json};
use twincheck::__private::report::{DynCounterexample, DynReport, Shrinking, Verdict};
use twincheck::FailureKind;

use super::account::as_printed;
use super::{output, verdict};

pub(crate) fn print(value: &impl Serialize) {
    output::print(&(serde_json::to_string(value).expect("no key is other than a string") + "\n"));
}

/// The keys that every report has, and then those of its command.
#[derive(Serialize)]
pub(crate) struct Summary<T> {
    pub(crate) verdict: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) message: Option<String>,
    pub(crate) seed: u64,
    pub(crate) cases: u64,
    pub(crate) distinct: usize,
    pub(crate) rejected: u64,
    pub(crate) skipped: u64,
    pub(crate) sizes: Option<(usize, usize)>,
    pub(crate) warnings: Vec<String>,
    pub(crate) counterexample: Option<Found>,
    #[serde(flatten)]
    pub(crate) more: T,
}

#[derive(Serialize)]
pub(crate) struct Found {
    input: String,
    expected: Option<String>,
    actual: String,
    pub(crate) detail: String,
    shrink_timed_out: bool,
    saved: Option<String>,
    #[serde(flatten)]
    pub(crate) advice: Option<Advice>,
}

/// What `check` adds to a counterexample.
#[derive(Serialize)]
pub(crate) struct Advice {
    pub(crate) board: Option<usize>,
    pub(crate) hint: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) call: Option<String>,
}

/// An error before any search has started.
pub(crate) fn early_error(message: &str, seed: Option<u64>) -> Value {
    json!({
        "verdict": "error", "message": message, "seed": seed,
        "cases": 0, "distinct": 0, "warnings": [], "counterexample": null,
    })
}

pub(crate) fn name_of(kind: FailureKind) -> String {
    kind.to_string().replace(' ', "-")
}

impl<T> Summary<T> {
    pub(crate) fn new(report: &DynReport, more: T) -> Self {
        let (tally, message) = (&report.tally, verdict::obstacle(report));
        let verdict = match report.verdict() {
            Verdict::Agreed(_) => "agree".to_owned(),
            Verdict::NoFailure(_) => "no-failure".to_owned(),
            Verdict::Failed => name_of(report.counterexamples[0].fault.kind),
            Verdict::Thin(_) | Verdict::Error(_) | Verdict::Interrupted => "error".to_owned(),
        };
        Summary {
            verdict,
            message: if report.interrupted { Some("interrupted".to_owned()) } else { message },
            seed: report.seed,
            cases: tally.checked,
            distinct: tally.digests.len(),
            rejected: tally.rejected,
            skipped: tally.skipped,
            sizes: tally.sizes,
            warnings: verdict::warnings(report),
            counterexample: report.first_failure().map(Found::new),
            more,
        }
    }
}

impl Found {
    pub(crate) fn new(found: &DynCounterexample) -> Self {
        let saved = found.saved.as_ref().and_then(|saved| saved.as_ref().ok());
        Found {
            input: found.text.clone(),
            expected: found.expected.as_ref().map(as_printed),
            actual: found.actual.as_ref().map_or_else(|| found.fault.printed.clone(), as_printed),
            detail: found.fault.detail.clone(),
            shrink_timed_out: found.shrinking == Shrinking::OutOfTime,
            saved: saved.map(|path| path.to_string_lossy().into_owned()),
            advice: None,
        }
    }
}
