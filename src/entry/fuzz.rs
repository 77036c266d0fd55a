//! The `cargo fuzz` entry: a fuzzer's bytes drive the same generator as the tests.

use std::time::Duration;

use crate::engine::judge::Outcome;
use crate::engine::sample::{Sample, Traced};
use crate::engine::search::{Extent, Run};
use crate::engine::shrink;
use crate::engine::solver::Mode;
use crate::{Answer, Draw, Input, Problem, Search};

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
    let largest = problem.inputs.largest();
    Box::new(move |bytes| {
        let mut draw = Draw::fuzzing(bytes, largest);
        let Some(sample) = problem.inputs.draw(&mut draw) else { return };
        if let Outcome::Failed(_) | Outcome::Broken(_) =
            problem.judge(&sample, &candidates, Mode::Quick)
        {
            panic!("{}", account(&problem, sample, bytes));
        }
    })
}

/// The input that a fuzzer's bytes stand for.
pub(crate) fn decode<I: Input, O: Answer>(
    problem: &Problem<I, O>,
    bytes: &[u8],
) -> Option<Traced<Sample<I>>> {
    let inputs = &*problem.inputs;
    let (input, trace) = shrink::record(inputs, &mut Draw::fuzzing(bytes, inputs.largest()));
    Some(Traced { input: input?, trace: Some(trace) })
}

/// Shrinks an input that has just failed, and gives the report.
fn account<I: Input, O: Answer>(problem: &Problem<I, O>, input: Sample<I>, bytes: &[u8]) -> String {
    let text = problem.inputs.print(&input);
    let trace = decode(problem, bytes).and_then(|decoded| decoded.trace);
    let run = Run { given: vec![Traced { input, trace }], extent: Extent::Given, ..Run::default() };
    let report = Search::new().shrink_time(SHRINK_TIME).run_with(problem, run);
    match report.agreed() {
        true => format!("flaky: this input failed once, and then passed\n{text}"),
        false => report.to_string(),
    }
}
