//! The `cargo fuzz` entry: a fuzzer's bytes drive the same generator as the tests.

mod guide;
mod operands;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use fastrand::Rng;

use self::guide::Gate;
use self::operands::{Mutation, Operand};
use crate::engine::Error;
use crate::engine::Output;
use crate::engine::draw::Number;
use crate::engine::judge::Outcome;
use crate::engine::sample::{Sample, Traced};
use crate::engine::search::Run;
use crate::engine::shrink;
use crate::engine::shrink::minimize::{Candidate, Minimizer};
use crate::engine::solver::{Mode, catch_quietly};
use crate::engine::threads::lock;
use crate::{Counterexample, Draw, Input, Problem};

/// Short, since libFuzzer runs a crashing input again and instrumented code is slow.
const SHRINK_TIME: Duration = Duration::from_secs(3);

/// Declares a cargo-fuzz target for a [`Problem`]. The fuzz crate must depend on `libfuzzer-sys`
/// 0.4.7 or later.
///
/// A disagreement is shrunk, and then panics with the same account as in a test.
#[macro_export]
macro_rules! fuzz_target {
    ($problem:expr $(,)?) => {
        $crate::__fuzz_with!($crate::__private::fuzz($problem));
    };
}

/// As a crossover, [`Target::mutate`] joins libFuzzer's own mutations and replaces none.
#[cfg(fuzzing)]
#[doc(hidden)]
#[macro_export]
macro_rules! __fuzz_with {
    ($target:expr) => {
        const _: () = {
            static TWINCHECK_TARGET: $crate::__private::LazyTarget =
                ::std::sync::LazyLock::new(|| $target);
            ::libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> ::libfuzzer_sys::Corpus {
                match TWINCHECK_TARGET.run(bytes) {
                    true => ::libfuzzer_sys::Corpus::Keep,
                    false => ::libfuzzer_sys::Corpus::Reject,
                }
            });
            ::libfuzzer_sys::fuzz_crossover!(|bytes: &[u8],
                                              _other: &[u8],
                                              out: &mut [u8],
                                              seed: u32| {
                TWINCHECK_TARGET.mutate(bytes, out, seed, ::libfuzzer_sys::fuzzer_mutate)
            });
        };
    };
}

/// A build without coverage has nothing to guide.
#[cfg(not(fuzzing))]
#[doc(hidden)]
#[macro_export]
macro_rules! __fuzz_with {
    ($target:expr) => {
        ::libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            static TWINCHECK_TARGET: $crate::__private::LazyTarget =
                ::std::sync::LazyLock::new(|| $target);
            TWINCHECK_TARGET.run(bytes);
        });
    };
}

/// A problem as libFuzzer needs it.
pub trait Target: Send + Sync {
    /// Runs one input, and panics if it fails. Says whether the corpus may keep it.
    fn run(&self, bytes: &[u8]) -> bool;

    /// Writes a variant of `bytes` that shows its values plainly to `out`, and gives its length.
    fn mutate(&self, bytes: &[u8], out: &mut [u8], seed: u32, mutation: Mutation) -> usize;
}

/// The type of the `static` in a fuzz target.
pub type LazyTarget = std::sync::LazyLock<Box<dyn Target>>;

/// The body of [`fuzz_target!`].
pub fn fuzz<I: Input, O: Output>(problem: Problem<I, O>) -> Box<dyn Target> {
    let candidates: Vec<usize> = (1..problem.solvers.len()).collect();
    assert!(!candidates.is_empty(), "{}", Error::NoSolver);
    Box::new(Fuzzed {
        largest: problem.inputs.largest(),
        problem,
        candidates,
        gate: Gate::default(),
        has_numbers: false.into(),
        waiting: Mutex::default(),
    })
}

struct Fuzzed<I, O> {
    problem: Problem<I, O>,
    candidates: Vec<usize>,
    largest: usize,
    gate: Gate,
    /// Whether some input has held a number that the fuzzer cannot guess.
    has_numbers: AtomicBool,
    /// Inputs that the next crossovers will give.
    waiting: Mutex<Vec<Vec<u8>>>,
}

impl<I: Input, O: Output> Fuzzed<I, O> {
    fn numbers_in(&self, bytes: &[u8]) -> Vec<Number> {
        let mut draw = Draw::fuzzing(bytes, self.largest);
        draw.fuzzers_bytes().into_iter().for_each(|read| read.numbers = Some(Vec::new()));
        // A generator that panics will do so again in the run, which saves the input.
        let _ = catch_quietly(|| self.problem.inputs.draw(&mut draw));
        let numbers = draw.fuzzers_bytes().and_then(|read| read.numbers.take()).unwrap_or_default();
        self.has_numbers.fetch_or(!numbers.is_empty(), Ordering::Relaxed);
        numbers
    }
}

impl<I: Input, O: Output> Target for Fuzzed<I, O> {
    fn run(&self, bytes: &[u8]) -> bool {
        let Fuzzed { problem, candidates, .. } = self;
        // The solvers come last: libFuzzer remembers few comparisons, and any of ours may displace theirs.
        let (sample, is_admitted) = {
            let mut draw = Draw::fuzzing(bytes, self.largest);
            let sample = problem.inputs.draw(&mut draw);
            (sample, draw.fuzzers_bytes().is_none_or(|read| self.gate.admits(read, bytes.len())))
        };
        if let Some(sample) = &sample
            && let Outcome::Failed(_) | Outcome::Broken(_) =
                problem.judge(sample, candidates, Mode::Quick)
        {
            panic!("{}", account(problem, candidates, sample, bytes));
        }
        is_admitted
    }

    fn mutate(&self, bytes: &[u8], out: &mut [u8], seed: u32, mutation: Mutation) -> usize {
        let rng = &mut Rng::with_seed(seed.into());
        let mut waiting = lock(&self.waiting);
        if waiting.is_empty() && self.has_numbers.load(Ordering::Relaxed) {
            let operands = Operand::overhear(mutation, rng);
            let numbers = if operands.is_empty() { Vec::new() } else { self.numbers_in(bytes) };
            waiting.extend(operands.iter().flat_map(|it| it.spread(&numbers, bytes, rng)));
        }
        if let Some(next) = waiting.pop().filter(|it| it.len() <= out.len()) {
            out[..next.len()].copy_from_slice(&next);
            return next.len();
        }
        let length = guide::add_noise(bytes, out, rng);
        let out = &mut out[..length];
        self.numbers_in(out).iter().for_each(|number| number.write(number.choice.value, out));
        length
    }
}

/// The input that a fuzzer's bytes stand for.
pub(crate) fn decode<I: Input, O: Output>(
    problem: &Problem<I, O>,
    bytes: &[u8],
) -> Option<Traced<Sample<I>>> {
    let inputs = &*problem.inputs;
    let (input, trace) = shrink::record(inputs, &mut Draw::fuzzing(bytes, inputs.largest()));
    Some(Traced { input: input?, trace: Some(trace) })
}

/// Shrinks an input that has just failed, and gives the report.
///
/// libFuzzer scans a counter for every branch in the target after each run, so this keeps clear of
/// the search and its threads.
fn account<I: Input, O: Output>(
    problem: &Problem<I, O>,
    candidates: &[usize],
    sample: &Sample<I>,
    bytes: &[u8],
) -> String {
    let text = problem.inputs.print(sample);
    let failure = match problem.judge_carefully(sample, candidates) {
        Outcome::Failed(failure) => failure,
        Outcome::Broken(error) => return format!("{error}\n{text}"),
        _ => return format!("flaky: this input failed once, and then passed\n{text}"),
    };
    let trace = decode(problem, bytes).and_then(|decoded| decoded.trace);
    let minimizer = Minimizer { problem, run: &Run::default(), seed: 0, time: Some(SHRINK_TIME) };
    match minimizer.minimize(Candidate { failure, trace }) {
        Ok((shrunk, shrink_timed_out)) => {
            let mut found = Counterexample::new(problem, *shrunk.failure, "the fuzzer", 1);
            found.shrink_timed_out = shrink_timed_out;
            format!("{}\n\n{found}", problem.name())
        }
        Err(error) => error.to_string(),
    }
}
