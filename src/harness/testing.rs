//! The `cargo test` entry: the named inputs, then proptest's random ones.

use std::cell::OnceCell;
use std::env;
use std::fmt;
use std::path::Path;
use std::rc::Rc;

use proptest::prelude::{RngExt, Strategy, TestCaseError};
use proptest::strategy::Just;
use proptest::test_runner::{Config, FileFailurePersistence, RngSeed, TestError, TestRunner};

use super::judge::Outcome;
use super::plan::Extent;
use super::solver::Mode;
use super::{Answer, Draw, Input, Problem, Search, store};

const DEFAULT_CASES: u32 = 4096;
const BYTES_PER_CASE: usize = 256;

/// Declares a `#[test]` that checks every solver of a [`Problem`] against its reference.
///
/// `tests!(problem())` names the test `solvers_agree`; `tests!(first: a(), second: b())` declares
/// several. Failures are saved in `proptest-regressions/` beside the calling crate's `Cargo.toml`,
/// and replayed first. The seed is fixed, so that a green run stays green; set `PROPTEST_RNG_SEED`
/// for another, and `PROPTEST_CASES` for other than 4,096 random cases.
#[macro_export]
macro_rules! tests {
    ($($name:ident: $problem:expr),+ $(,)?) => {$(
        #[test]
        fn $name() {
            $crate::__private::test(&$problem, ::std::env!("CARGO_MANIFEST_DIR"));
        }
    )+};
    ($problem:expr $(,)?) => {
        $crate::tests!(solvers_agree: $problem);
    };
}

/// One proptest case. It prints as the input that it shrank to, for the note beside a saved seed.
#[derive(Clone)]
struct Choices {
    bytes: [u8; BYTES_PER_CASE],
    shrunk: Rc<OnceCell<String>>,
}

impl fmt::Debug for Choices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.shrunk.get().map_or("", |text| text.trim_end()))
    }
}

/// The body of [`tests!`].
#[track_caller]
pub fn test<I: Input, O: Answer>(problem: &Problem<I, O>, crate_root: &str) {
    let folder = Path::new(crate_root).join("proptest-regressions");
    let mut config = Config::default();
    let seed = match config.rng_seed {
        RngSeed::Fixed(seed) => seed,
        RngSeed::Random => 0,
    };
    let mut search = Search::new().seed(seed).cases(u64::MAX);
    if env::var_os("PROPTEST_DISABLE_FAILURE_PERSISTENCE").is_none() {
        // Left to itself, proptest would save beside this file, in the library's own folder.
        let seeds = folder.join(store::file_name(problem.name()) + ".txt");
        let seeds = seeds.to_string_lossy().into_owned().leak();
        config.failure_persistence = Some(Box::new(FileFailurePersistence::Direct(seeds)));
        search = search.regressions(folder);
    }
    if env::var_os("PROPTEST_CASES").is_none() {
        config.cases = DEFAULT_CASES;
    }
    config.rng_seed = RngSeed::Fixed(seed);
    config.max_global_rejects = config.cases.saturating_mul(100);

    let report = search.run_to(problem, Vec::new(), Extent::Ramp);
    assert!(report.agreed(), "{report}");
    if let Err(message) = run_proptest(problem, &search, config) {
        panic!("{message}");
    }
}

fn run_proptest<I: Input, O: Answer>(
    problem: &Problem<I, O>,
    search: &Search,
    config: Config,
) -> Result<(), String> {
    // proptest does not shrink these bytes: shrinking the input itself gets much further.
    let shrunk = Rc::default();
    let choices = Just(()).prop_perturb(move |(), mut rng| Choices {
        bytes: rng.random(),
        shrunk: Rc::clone(&shrunk),
    });
    let candidates: Vec<usize> = (1..problem.solvers.len()).collect();
    let result = TestRunner::new(config).run(&choices, |choices| {
        let mut draw = Draw::from_bytes(&choices.bytes, problem.inputs.largest());
        let illegal = || TestCaseError::reject("not a legal input");
        let sample = problem.inputs.draw(&mut draw).ok_or_else(illegal)?;
        match problem.judge(&sample, &candidates, Mode::Search) {
            Outcome::Agreed => Ok(()),
            Outcome::Rejected | Outcome::Skipped => Err(illegal()),
            Outcome::Failed(_) | Outcome::Broken(_) => {
                let (shrunk, account) = super::fuzzing::account(problem, search, sample);
                choices.shrunk.get_or_init(|| shrunk);
                Err(TestCaseError::fail(account))
            }
        }
    });
    result.map_err(|error| match error {
        TestError::Fail(account, _) => account.to_string(),
        TestError::Abort(reason) => format!("too few inputs are legal: {reason}"),
    })
}
