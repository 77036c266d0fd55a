//! The search that a test runs, as the environment sets it up.

use std::env;
use std::sync::Arc;
use std::time::Duration;

use super::place::Place;
use crate::problem::DynProblem;
use crate::report::{self, DynReport, Gap};
use crate::search::{self, Extent, Options, Search};
use crate::store::{self, seeds};
use crate::support::parse_duration;
use crate::tuning::search::{EXTRA_TIME, LISTED_IN_TIME, MIRI_CASES, TEST_CASES};

pub(super) const IN_PROCESS: &str = "TWINCHECK_IN_PROCESS";
const TIME: &str = "TWINCHECK_TIME";
const STATISTICS: &str = "TWINCHECK_STATISTICS";

pub(super) struct Verdict {
    pub(super) has_passed: bool,
    /// For a pass, whatever should be shown all the same.
    pub(super) text: String,
}

impl Verdict {
    /// A search that has only repeated some cases says nothing of the rest.
    fn of_repeat(report: &DynReport) -> Verdict {
        let mut text = format!("{}, seed {}\n", report.problem, report.seed);
        text.extend(report.error.iter().map(|error| format!("error: {error}\n")));
        text.extend(
            report
                .counterexamples
                .iter()
                .chain(&report.reference_failure)
                .map(|found| format!("\n{found}")),
        );
        Verdict { has_passed: report.is_clean(), text }
    }

    fn of(report: &DynReport) -> Verdict {
        let has_passed = matches!(report.verdict(), report::Verdict::Agreed(_));
        let is_shown =
            !has_passed || is_set(STATISTICS) || !report.all_warnings(Gap::for_rust).is_empty();
        Verdict { has_passed, text: if is_shown { report.to_string() } else { String::new() } }
    }
}

pub(super) fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty() && value != "0")
}

#[track_caller]
pub(super) fn number_in(variable: &str) -> Option<u64> {
    let text = env::var(variable).ok().filter(|text| !text.is_empty())?;
    let Ok(number) = text.trim().parse() else {
        panic!("{variable} is `{text}`, which is not a whole number")
    };
    Some(number)
}

fn time() -> Option<Duration> {
    let text = env::var(TIME).ok().filter(|text| !text.is_empty())?;
    Some(parse_duration(text.trim()).unwrap_or_else(|cause| {
        panic!("{TIME} is `{text}`, which is not a time such as `10m`: {cause}")
    }))
}

pub(super) fn search(
    problem: &DynProblem,
    place: &Place,
    mut options: Options<'_>,
) -> (DynReport, Verdict) {
    let problem = &DynProblem {
        literals: if cfg!(miri) { Arc::default() } else { Arc::new(place.literals()) },
        ..problem.clone()
    };
    let (seed, cases, time) =
        (number_in("PROPTEST_RNG_SEED").unwrap_or(0), number_in("PROPTEST_CASES"), time());
    let mut search = time.into_iter().fold(Search::new().seed(seed), Search::time);
    if is_set(STATISTICS) {
        search = search.statistics();
    }
    (options.extent, options.extra_time) = match (cases, time, problem.cases) {
        (Some(cases), ..) => (Extent::Random(cases), None),
        (None, Some(_), _) => (Extent::Endless, None),
        (None, None, Some(cases)) => (Extent::Exactly(cases), None),
        (None, None, None) if cfg!(miri) => (Extent::Exactly(MIRI_CASES), None),
        (None, None, None) => (Extent::Random(TEST_CASES), Some(EXTRA_TIME)),
    };
    if env::var_os("PROPTEST_DISABLE_FAILURE_PERSISTENCE").is_none() {
        let folder = place.root().join("proptest-regressions");
        options.given =
            seeds::load(&folder.join(store::file_name(&problem.name) + ".txt"), &*problem.inputs);
        search = search.regressions(folder);
    }
    let (is_repeat, is_timed) = (
        options.repeat.is_some(),
        options.extra_time.is_some() || options.extent == Extent::Endless,
    );

    let report = search::run(&search, problem, options);
    let mut verdict = if is_repeat { Verdict::of_repeat(&report) } else { Verdict::of(&report) };
    if let Some(last) =
        report.counterexamples.iter().chain(&report.reference_failure).map(|found| found.case).max()
    {
        let enough = if report.is_being_listed { LISTED_IN_TIME } else { last.max(TEST_CASES) };
        let cases =
            cases.or(is_timed.then_some(enough)).map(|cases| format!(" PROPTEST_CASES={cases}"));
        verdict.text += &format!(
            "\nto repeat this search, set PROPTEST_RNG_SEED={seed}{}\n",
            cases.unwrap_or_default()
        );
    }
    (report, verdict)
}
