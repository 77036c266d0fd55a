//! The one declaration from which tests, fuzzing and benchmarks come.

use std::fmt::Debug;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::error::{Cause, Error};
use super::monitor::Monitor;
use super::report::cut;
use super::sample::{Plain, Sample};
use super::solver::{Fault, Function, Halt, Mode, Solver, catch_quietly};
use super::{Draw, FailureKind, Generator, Input};

/// A type that solvers can return. It is implemented for every type that qualifies.
pub trait Answer: Debug + PartialEq + Send + Sync + 'static {}

impl<T: Debug + PartialEq + Send + Sync + 'static> Answer for T {}

/// Likewise, for a problem that [compares answers itself](Problem::with_comparison).
pub trait Output: Debug + Send + Sync + 'static {}

impl<T: Debug + Send + Sync + 'static> Output for T {}

/// Takes the input, the reference's answer and the solver's, where there are those.
pub(crate) type Depict<I, O> = fn(&I, Option<&O>, Option<&O>) -> String;
type Validity<I> = dyn Fn(&I) -> Result<bool, Cause> + Send + Sync;
type Comparison<I, O> = dyn Fn(&I, &O, &O) -> Result<(), Halt> + Send + Sync;
type Explanation<I> = dyn Fn(&I) -> String + Send + Sync;
type MakeInput<I> = dyn Fn(&mut Draw<'_>) -> I + Send + Sync;

pub(crate) const REFERENCE: &str = "reference";

/// Inputs of type `I`, a reference solver, and the solvers that must agree with it on an `O`.
///
/// See the [crate documentation](crate) for a tour.
pub struct Problem<I, O> {
    pub(crate) name: String,
    pub(crate) inputs: Box<dyn Generator<Input = Sample<I>>>,
    /// The reference comes first.
    pub(crate) solvers: Vec<(String, Box<dyn Solver<I, O>>)>,
    pub(crate) examples: Vec<(I, O)>,
    pub(crate) is_valid: Box<Validity<I>>,
    /// Takes the input, the expected answer and the actual one.
    pub(crate) compare: Box<Comparison<I, O>>,
    pub(crate) explain: Option<Box<Explanation<I>>>,
    /// Shows a failure in place of the input and the answers.
    pub(crate) depict: Option<Depict<I, O>>,
    pub(crate) timeout: Option<Duration>,
    pub(crate) monitor: OnceLock<Arc<dyn Monitor>>,
    pub(crate) workloads: Vec<Workload<I>>,
    pub(crate) benchmark_limits: Vec<(String, usize)>,
}

#[cfg_attr(not(feature = "bench"), allow(dead_code))]
pub(crate) struct Workload<I> {
    pub(crate) name: String,
    pub(crate) sizes: Vec<usize>,
    pub(crate) make: Box<MakeInput<I>>,
}

impl<I: Input, O: Answer> Problem<I, O> {
    /// A problem whose inputs come from a [`Generator`], such as those in
    /// [`generate`](crate::generate).
    pub fn new(
        name: &str,
        inputs: impl Generator<Input = I>,
        reference: impl Fn(&I) -> O + Send + Sync + 'static,
    ) -> Self {
        Self::with_reference(name, inputs, Function(reference))
    }

    pub(crate) fn with_reference(
        name: &str,
        inputs: impl Generator<Input = I>,
        reference: impl Solver<I, O> + 'static,
    ) -> Self {
        Self::assemble(name, Plain(inputs), reference)
    }

    pub(crate) fn assemble(
        name: &str,
        inputs: impl Generator<Input = Sample<I>>,
        reference: impl Solver<I, O> + 'static,
    ) -> Self {
        Self::uncompared(name, inputs, reference).compared_by(|input, expected, actual| match expected == actual {
            #[expect(clippy::eq_op, reason = "a NaN is not equal to itself")]
            false if expected != expected => Err(Halt::Broken(
                format!("the reference's answer is not equal to itself, as a NaN is not; compare with `accept_ulps` or `accept_if`\ninput: {}\nanswer: {}", cut(input), cut(expected)).into(),
            )),
            is_equal => verdict(is_equal),
        })
    }
}

impl<I: Input, O: Output> Problem<I, O> {
    /// Like [`new`](Self::new) with [`accept_if`](Self::accept_if), for answers that have no `==`,
    /// such as an `io::Result`.
    pub fn with_comparison(
        name: &str,
        inputs: impl Generator<Input = I>,
        reference: impl Fn(&I) -> O + Send + Sync + 'static,
        rule: impl Fn(&I, &O, &O) -> bool + Send + Sync + 'static,
    ) -> Self {
        Self::uncompared(name, Plain(inputs), Function(reference)).accept_if(rule)
    }

    /// It accepts no answer until it is told how to compare.
    fn uncompared(
        name: &str,
        inputs: impl Generator<Input = Sample<I>>,
        reference: impl Solver<I, O> + 'static,
    ) -> Self {
        Problem {
            name: name.to_owned(),
            inputs: Box::new(inputs),
            solvers: vec![(REFERENCE.to_owned(), Box::new(reference))],
            examples: Vec::new(),
            is_valid: Box::new(|_| Ok(true)),
            compare: Box::new(|_, _, _| verdict(false)),
            explain: None,
            depict: None,
            timeout: None,
            monitor: OnceLock::new(),
            workloads: Vec::new(),
            benchmark_limits: Vec::new(),
        }
    }

    /// Adds a solver that must agree with the reference.
    ///
    /// # Panics
    /// If the name is taken.
    #[must_use]
    pub fn solver(self, name: &str, solve: impl Fn(&I) -> O + Send + Sync + 'static) -> Self {
        self.with_solver(name, Function(solve))
    }

    pub(crate) fn with_solver(mut self, name: &str, solver: impl Solver<I, O> + 'static) -> Self {
        assert!(
            self.position(name).is_none(),
            "`{}` already has a solver named `{name}`",
            self.name
        );
        self.solvers.push((name.to_owned(), Box::new(solver)));
        self
    }

    /// Adds an input with a known answer. Examples run first, and check the reference too.
    #[must_use]
    pub fn example(mut self, input: I, answer: O) -> Self {
        self.examples.push((input, answer));
        self
    }

    /// Adds a rule that inputs must meet. No solver sees one that breaks it, even while shrinking.
    #[must_use]
    pub fn valid_if(self, rule: impl Fn(&I) -> bool + Send + Sync + 'static) -> Self {
        self.validated_by(move |input| {
            catch_quietly(|| rule(input))
                .map_err(|panic| format!("`valid_if` {panic}\non {}", cut(input)).into())
        })
    }

    pub(crate) fn validated_by(
        mut self,
        rule: impl Fn(&I) -> Result<bool, Cause> + Send + Sync + 'static,
    ) -> Self {
        let earlier = self.is_valid;
        self.is_valid = Box::new(move |input| Ok(earlier(input)? && rule(input)?));
        self
    }

    /// Replaces `==` with a test of the input, the reference's answer and the solver's answer: for
    /// a float tolerance, or where several answers are right.
    #[must_use]
    pub fn accept_if(self, rule: impl Fn(&I, &O, &O) -> bool + Send + Sync + 'static) -> Self {
        self.compared_by(move |input, expected, actual| {
            let judge = |answer| catch_quietly(|| rule(input, expected, answer));
            // A rule may index or assert, so a panic is the answer's fault if the reference's passes.
            match judge(actual) {
                Ok(accepted) => verdict(accepted),
                Err(panic) if judge(expected).is_err() => Err(Halt::Broken(
                    format!("`accept_if` {panic}\non {}\nand {}", cut(input), cut(expected)).into(),
                )),
                Err(panic) => Err(Halt::Fault(Fault::new(
                    FailureKind::WrongAnswer,
                    format!("`accept_if` {panic}"),
                ))),
            }
        })
    }

    pub(crate) fn compared_by(
        mut self,
        compare: impl Fn(&I, &O, &O) -> Result<(), Halt> + Send + Sync + 'static,
    ) -> Self {
        self.compare = Box::new(compare);
        self
    }

    /// Under [`tests!`](crate::tests), a solver that runs for longer on one input has hung. The
    /// default is a minute, and `PROPTEST_TIMEOUT` overrules both. The reference gets ten times as long.
    #[must_use]
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.timeout = Some(limit);
        self
    }

    /// Adds to each report an account of why the reference's answer is right.
    #[must_use]
    pub fn explain_with(mut self, explain: impl Fn(&I) -> String + Send + Sync + 'static) -> Self {
        self.explain = Some(Box::new(explain));
        self
    }

    /// Adds inputs to benchmark on. `make` reads the wanted size from [`Draw::size`].
    ///
    /// A problem with no workload is benchmarked on its generator's inputs.
    #[must_use]
    pub fn workload(
        mut self,
        name: &str,
        sizes: &[usize],
        make: impl Fn(&mut Draw<'_>) -> I + Send + Sync + 'static,
    ) -> Self {
        self.workloads.push(Workload {
            name: name.to_owned(),
            sizes: sizes.to_vec(),
            make: Box::new(make),
        });
        self
    }

    /// Leaves a slow solver, or `"reference"`, out of the benchmarks above `size`.
    #[must_use]
    pub fn benchmark_up_to(mut self, solver: &str, size: usize) -> Self {
        self.benchmark_limits.push((solver.to_owned(), size));
        self
    }

    /// The problem's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The solvers' names, starting with `"reference"`.
    pub fn solvers(&self) -> impl Iterator<Item = &str> {
        self.solvers.iter().map(|(name, _)| name.as_str())
    }

    /// The named solver's answer, or why there is none: an unknown name, or its panic message.
    pub fn solve(&self, solver: &str, input: &I) -> Result<O, String> {
        let (_, solver) = &self.solvers[self.find(solver).map_err(|error| error.to_string())?];
        solver.run(input, Mode::Exact).map_err(|halt| halt.to_string())
    }

    /// One generated input, or `None` if this draw was rejected.
    pub fn draw(&self, draw: &mut Draw<'_>) -> Option<I> {
        let input = self.inputs.draw(draw)?.input;
        matches!((self.is_valid)(&input), Ok(true)).then_some(input)
    }

    pub(crate) fn find(&self, solver: &str) -> Result<usize, Error> {
        let unknown = || Error::UnknownSolver { problem: self.name.clone(), solver: solver.into() };
        self.position(solver).ok_or_else(unknown)
    }

    fn position(&self, solver: &str) -> Option<usize> {
        self.solvers().position(|name| name == solver)
    }
}

fn verdict(accepted: bool) -> Result<(), Halt> {
    match accepted {
        true => Ok(()),
        false => Err(Halt::Fault(Fault::new(FailureKind::WrongAnswer, ""))),
    }
}
