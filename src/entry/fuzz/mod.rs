//! The `cargo fuzz` entry: a fuzzer's bytes drive the same generator as the tests.

mod guide;
mod operands;
mod reader;
mod start;

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use fastrand::Rng;

use self::guide::Gate;
use self::operands::{Mutation, Operand};
pub use self::reader::Reader;
use crate::choice::{Bytes, Number};
use crate::judge::{Care, Error, Judge, Outcome};
use crate::problem::{DynProblem, Party, Problem};
use crate::search::Minimizer;
use crate::source::DynInput;
use crate::support::catch_quietly;
use crate::support::threads::lock;
use crate::tuning::shrink::FUZZ_SHRINK_TIME;

/// Declares a cargo-fuzz target for a [`Problem`]. The fuzz crate must depend on `libfuzzer-sys`
/// 0.4.8 or later.
///
/// A disagreement is shrunk, and then panics with the same account as in a test.
///
/// Where the input is just `bytes`, `text` or a `Vec<u8>`, a file in the fuzzer's corpus is that input, so
/// real files can go there. The problem's examples and [`corpus`](Problem::corpus) are added to it.
#[macro_export]
macro_rules! fuzz_target {
    ($problem:expr $(,)?) => {
        $crate::__fuzz_with!($crate::__private::Target::new($problem));
    };
}

/// As a crossover, [`Target::mutate`] joins libFuzzer's own mutations and replaces none.
#[cfg(fuzzing)]
#[doc(hidden)]
#[macro_export]
macro_rules! __fuzz_with {
    ($target:expr) => {
        const _: () = {
            static TWINCHECK_TARGET: ::std::sync::LazyLock<$crate::__private::Target> =
                ::std::sync::LazyLock::new(|| $target);
            ::libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> ::libfuzzer_sys::Corpus {
                static STARTED: ::std::sync::Once = ::std::sync::Once::new();
                STARTED.call_once(|| TWINCHECK_TARGET.start(bytes));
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
            static TWINCHECK_TARGET: ::std::sync::LazyLock<$crate::__private::Target> =
                ::std::sync::LazyLock::new(|| $target);
            TWINCHECK_TARGET.run(bytes);
        });
    };
}

/// A problem as libFuzzer needs it.
pub struct Target {
    problem: DynProblem,
    candidates: Vec<Party>,
    reader: Reader,
    gate: Gate,
    /// Whether some input has held a number that the fuzzer cannot guess.
    has_numbers: AtomicBool,
    /// Inputs that the next crossovers will give.
    waiting: Mutex<Vec<Vec<u8>>>,
}

impl Target {
    /// # Panics
    /// If there is no solver but the reference.
    pub fn new<I, O>(problem: Problem<I, O>) -> Target {
        let problem = problem.data;
        problem.check_names().unwrap_or_else(|error| panic!("{error}"));
        assert!(!problem.candidates.is_empty(), "{}", Error::NoSolver);
        Target {
            reader: Reader::new(&problem),
            candidates: (0..problem.candidates.len()).map(Party::Candidate).collect(),
            problem,
            gate: Gate::default(),
            has_numbers: false.into(),
            waiting: Mutex::default(),
        }
    }

    fn draw(&self, bytes: &mut Bytes) -> Option<DynInput> {
        self.problem.inputs.draw(&mut self.reader.draw(bytes))
    }

    fn numbers_in(&self, bytes: &[u8]) -> Vec<Number> {
        let mut read = self.reader.bytes(bytes);
        read.numbers = Some(Vec::new());
        // A generator that panics will do so again in the run, which saves the input.
        let _ = catch_quietly(|| self.draw(&mut read));
        let numbers = read.numbers.unwrap_or_default();
        self.has_numbers.fetch_or(!numbers.is_empty(), Ordering::Relaxed);
        numbers
    }

    /// `first_input` is empty only at the start of fuzzing, and not when a corpus is merged or replayed.
    pub fn start(&self, first_input: &[u8]) {
        if first_input.is_empty() {
            self.reader.seeds().for_each(|seed| _ = self.run(&seed));
            start::add_to_corpus(self.reader.seeds());
            start::restart_with_plain_schedule();
        }
    }

    /// Runs one input, and panics if it fails. Says whether the corpus may keep it.
    pub fn run(&self, bytes: &[u8]) -> bool {
        // The solvers come last: libFuzzer remembers few comparisons, and any of ours may displace theirs.
        let (judge, mut read) = (Judge::new(&self.problem), self.reader.bytes(bytes));
        let given = self.reader.given(&*self.problem.inputs, bytes);
        let input = given.map(|given| given.input).or_else(|| self.draw(&mut read));
        let is_admitted = self.gate.admits(&read, bytes.len());
        drop(read);
        if let Some(input) = &input
            && let Outcome::Failed(_) | Outcome::Broken(_) =
                judge.run(input, &self.candidates, Care::Quick)
        {
            panic!("{}", account(&judge, self, input, bytes));
        }
        is_admitted
    }

    /// Writes a variant of `bytes` that shows its values plainly to `out`, and gives its length.
    pub fn mutate(&self, bytes: &[u8], out: &mut [u8], seed: u32, mutation: Mutation) -> usize {
        let rng = &mut Rng::with_seed(seed.into());
        let mut waiting = lock(&self.waiting);
        if waiting.is_empty() && self.has_numbers.load(Ordering::Relaxed) {
            let operands = Operand::recover_compared_values(mutation, rng);
            let numbers = if operands.is_empty() { Vec::new() } else { self.numbers_in(bytes) };
            waiting.extend(operands.iter().flat_map(|it| it.spread(&numbers, bytes, rng)));
        }
        if let Some(next) = waiting.pop().filter(|input| input.len() <= out.len()) {
            out[..next.len()].copy_from_slice(&next);
            return next.len();
        }
        let length = guide::add_noise(bytes, out, rng);
        let out = &mut out[..length];
        self.numbers_in(out).iter().for_each(|number| number.write(number.choice.value, out));
        length
    }
}

/// Shrinks an input that has just failed, and gives the report.
///
/// libFuzzer scans a counter for every branch in the target after each run, so this keeps clear of
/// the search and its threads.
fn account(
    judge: &Judge<'_>,
    Target { candidates, reader, .. }: &Target,
    input: &DynInput,
    bytes: &[u8],
) -> String {
    let problem = judge.problem;
    let text = problem.inputs.print(input);
    let failure = match judge.check(input, candidates) {
        Outcome::Failed(failure) => failure,
        Outcome::Broken(error) => return format!("{error}\n{text}"),
        _ => return format!("flaky: this input failed once, and then passed\n{text}"),
    };
    let trace = reader.decode(&*problem.inputs, bytes).and_then(|decoded| decoded.trace);
    let minimizer = Minimizer { judge, watcher: &(), seed: 0, time: Some(FUZZ_SHRINK_TIME) };
    match minimizer.minimize(failure, trace, ("the fuzzer", 1)) {
        Ok(found) => format!("{}\n\n{found}", problem.name),
        Err(error) => error.to_string(),
    }
}
