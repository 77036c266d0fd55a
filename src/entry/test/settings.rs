//! The search that a test runs, as the environment sets it up.

use std::env;
use std::path::Path;

use crate::judge::Monitor;
use crate::problem::DynProblem;
use crate::report::{self, DynReport, Gap};
use crate::search::{self, Extent, Options, Search};
use crate::store::{self, seeds};
use crate::tuning::search::TEST_CASES;

pub(super) const IN_PROCESS: &str = "TWINCHECK_IN_PROCESS";
const STATISTICS: &str = "TWINCHECK_STATISTICS";

pub(super) struct Verdict {
    pub(super) has_passed: bool,
    /// For a pass, whatever should be shown all the same.
    pub(super) text: String,
}

impl Verdict {
    pub(super) fn of(report: &DynReport) -> Verdict {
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

/// `root` is the folder of the crate under test.
pub(super) fn search(
    problem: &DynProblem,
    root: &Path,
    mut search: Search,
    monitor: Option<&dyn Monitor>,
) -> DynReport {
    search = search.seed(number_in("PROPTEST_RNG_SEED").unwrap_or(0));
    if is_set(STATISTICS) {
        search = search.statistics();
    }
    let extent = Extent::Random(number_in("PROPTEST_CASES").unwrap_or(TEST_CASES));
    let mut options = Options { extent, monitor, ..Options::default() };
    if env::var_os("PROPTEST_DISABLE_FAILURE_PERSISTENCE").is_none() {
        let folder = root.join("proptest-regressions");
        options.given =
            seeds::load(&folder.join(store::file_name(&problem.name) + ".txt"), &*problem.inputs);
        search = search.regressions(folder);
    }
    search::run(&search, problem, options)
}
