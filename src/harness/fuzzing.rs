//! The `cargo fuzz` entry: a fuzzer's bytes drive the same generator as the tests.

use std::time::Duration;

use super::judge::Outcome;
use super::solver::Mode;
use super::source::Sample;
use super::{Answer, Draw, Input, Problem, Search};

/// Short, since libFuzzer runs a crashing input again and instrumented code is slow.
const SHRINK_TIME: Duration = Duration::from_secs(3);

/// Declares a cargo-fuzz target for a [`Problem`]. The fuzz crate must depend on `libfuzzer-sys`.
///
/// A disagreement is shrunk, and then panics with the same report as a test.
#[macro_export]
macro_rules! fuzz_target {
    ($problem:expr $(,)?) => {
        ::libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            static CHECK: ::std::sync::OnceLock<$crate::__private::Check> =
                ::std::sync::OnceLock::new();
            CHECK.get_or_init(|| $crate::__private::fuzz($problem))(bytes);
        });
    };
}

/// Runs one fuzz input, and panics if it fails.
pub type Check = Box<dyn Fn(&[u8]) + Send + Sync>;

/// The body of [`fuzz_target!`].
pub fn fuzz<I: Input, O: Answer>(problem: Problem<I, O>) -> Check {
    let candidates: Vec<usize> = (1..problem.solvers.len()).collect();
    assert!(!candidates.is_empty(), "there is no solver to check against the reference");
    Box::new(move |bytes| {
        if let Some(sample) = decode(&problem, bytes)
            && let Outcome::Failed(_) | Outcome::Broken(_) =
                problem.judge(&sample, &candidates, Mode::Search)
        {
            let search = Search::new().shrink_time(SHRINK_TIME);
            panic!("{}", account(&problem, &search, sample).1);
        }
    })
}

/// The input that a fuzzer's bytes stand for.
pub(crate) fn decode<I: Input, O: Answer>(
    problem: &Problem<I, O>,
    bytes: &[u8],
) -> Option<Sample<I>> {
    (problem.inputs).draw(&mut Draw::from_bytes(bytes, problem.inputs.largest()))
}

/// Shrinks an input that has just failed; gives the smallest form of it, and the report.
pub(super) fn account<I: Input, O: Answer>(
    problem: &Problem<I, O>,
    search: &Search,
    sample: Sample<I>,
) -> (String, String) {
    let text = problem.inputs.print(&sample);
    let report = search.run_one(problem, sample);
    if report.agreed() {
        let account = format!("flaky: this input failed once, and then passed\n{text}");
        return (text, account);
    }
    let shrunk = report.counterexamples.first().map(|it| it.text.clone());
    (shrunk.unwrap_or(text), report.to_string())
}
