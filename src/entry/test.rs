//! The `cargo test` entry: one search, set up from proptest's environment variables.

use std::cell::RefCell;
use std::env;
use std::path::Path;

use proptest::prelude::{RngExt, Strategy};
use proptest::strategy::Just;
use proptest::test_runner::{Config, FileFailurePersistence, RngSeed, TestRunner};

use crate::engine::draw::Random;
use crate::engine::sample::{Sample, Traced};
use crate::engine::search::{Extent, Run};
use crate::engine::{fingerprint, shrink, store};
use crate::{Answer, Input, Problem, Search};

const DEFAULT_CASES: u32 = 4096;
/// How many bytes one of proptest's seeds stands for.
const BYTES_PER_SEED: usize = 256;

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

/// The body of [`tests!`].
#[track_caller]
pub fn test<I: Input, O: Answer>(problem: &Problem<I, O>, crate_root: &str) {
    let config = Config::default();
    let seed = match config.rng_seed {
        RngSeed::Fixed(seed) => seed,
        RngSeed::Random => 0,
    };
    let cases = if env::var_os("PROPTEST_CASES").is_some() { config.cases } else { DEFAULT_CASES };
    let mut search = Search::new().seed(seed);
    let mut run = Run { extent: Extent::Random(cases.into()), ..Run::default() };
    if env::var_os("PROPTEST_DISABLE_FAILURE_PERSISTENCE").is_none() {
        let folder = Path::new(crate_root).join("proptest-regressions");
        run.given = saved_seeds(problem, &folder.join(store::file_name(problem.name()) + ".txt"));
        search = search.regressions(folder);
    }
    let report = search.run_with(problem, run);
    assert!(report.agreed(), "{report}");
}

/// The inputs for the seeds in a file of proptest's own, which users may still have beside the inputs.
fn saved_seeds<I: Input, O: Answer>(
    problem: &Problem<I, O>,
    file: &Path,
) -> Vec<Traced<Sample<I>>> {
    if !file.exists() {
        return Vec::new();
    }
    let file = file.to_string_lossy().into_owned().leak();
    let mut config = Config::with_failure_persistence(FileFailurePersistence::Direct(file));
    config.cases = 0;
    let all_bytes = RefCell::new(Vec::<[u8; BYTES_PER_SEED]>::new());
    let bytes = Just(()).prop_perturb(|(), mut rng| all_bytes.borrow_mut().push(rng.random()));
    // Only the strategy is wanted, so that the test cannot fail and nothing is written.
    let _ = TestRunner::new(config).run(&bytes, |()| Ok(()));
    let draw = |bytes: &[u8; BYTES_PER_SEED]| {
        let random =
            Random::new(bytes, fingerprint(bytes), 0).with_random_size(problem.inputs.largest());
        let (input, trace) = shrink::record(&*problem.inputs, &mut random.into());
        Some(Traced { input: input?, trace: Some(trace) })
    };
    all_bytes.borrow().iter().filter_map(draw).collect()
}
