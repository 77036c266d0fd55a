//! The one declaration from which tests, fuzzing and benchmarks come. Each method only erases the
//! types of what it is given, so that little is compiled for each problem.

#![warn(missing_docs)]

use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use super::comparison;
use super::data::{Comparison, DynProblem, Workload};
use super::solver::{DynAnswer, Function, Solver, Terms};
use crate::choice::Draw;
use crate::memory;
use crate::source::{DynInput, Generator, Input, Source, Value, erase};
use crate::support::catch_quietly;

/// A type that solvers can return. It is implemented for every type that qualifies.
///
/// ```
/// use twincheck::{Answer, Problem, generate};
///
/// fn on_text<O: Answer>(slow: fn(&str) -> O, fast: fn(&str) -> O) -> Problem<String, O> {
///     Problem::new("text", generate::text(0..=200), move |s| slow(s)).solver("fast", move |s| fast(s))
/// }
/// ```
pub trait Answer: Debug + PartialEq + Send + Sync + 'static {}

impl<T: Debug + PartialEq + Send + Sync + 'static> Answer for T {}

/// Like [`Answer`], for a problem that [compares answers itself](Problem::with_comparison), and so needs no `==`.
///
/// ```
/// use twincheck::{Input, Output, Problem, Search};
///
/// fn passes<I: Input, O: Output>(problem: &Problem<I, O>) -> bool {
///     Search::new().cases(1000).run(problem).agreed()
/// }
/// ```
pub trait Output: Debug + Send + Sync + 'static {}

impl<T: Debug + Send + Sync + 'static> Output for T {}

/// Inputs of type `I`, a reference solver, and the solvers that must agree with it on an `O`.
///
/// ```
/// use twincheck::{Problem, Search, generate};
///
/// let problem = Problem::new("parity", generate::any::<u32>(), |n| n % 2).solver("mask", |n| n & 1);
/// assert!(Search::new().cases(1000).run(&problem).agreed());
/// ```
///
/// See the [crate documentation](crate) for a tour.
pub struct Problem<I, O> {
    pub(crate) data: DynProblem,
    types: PhantomData<fn(&I) -> O>,
}

impl<I: Input, O: Answer> Problem<I, O> {
    /// A problem whose inputs come from a [`Generator`], such as those in
    /// [`generate`](crate::generate).
    pub fn new(
        name: &str,
        inputs: impl Generator<Input = I>,
        reference: impl Fn(&I) -> O + Send + Sync + 'static,
    ) -> Self {
        Self::from_source(name, erase(inputs), reference)
    }

    pub(crate) fn from_source(
        name: &str,
        inputs: Arc<dyn Source>,
        reference: impl Fn(&I) -> O + Send + Sync + 'static,
    ) -> Self {
        Self::with_reference(name, inputs, Arc::new(Function(reference, PhantomData)))
    }

    pub(crate) fn with_reference(
        name: &str,
        inputs: Arc<dyn Source>,
        reference: Arc<dyn Solver>,
    ) -> Self {
        let equality = comparison::by_equality(|one, other| one.get::<O>() == other.get::<O>());
        Problem {
            data: DynProblem::new(name, inputs, Some(reference), equality),
            types: PhantomData,
        }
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
        let reference: Arc<dyn Solver> = Arc::new(Function(reference, PhantomData));
        let data = DynProblem::new(name, erase(inputs), Some(reference), Self::erase_rule(rule));
        Problem {
            data: DynProblem { has_own_rule: true, features: comparison::WHETHER_BLANK, ..data },
            types: PhantomData,
        }
    }

    fn erase_rule(rule: impl Fn(&I, &O, &O) -> bool + Send + Sync + 'static) -> Arc<Comparison> {
        comparison::by_rule(Box::new(move |input, expected, actual| {
            rule(input.get(), expected.get(), actual.get())
        }))
    }

    /// Adds a solver that must agree with the reference.
    ///
    /// # Panics
    /// If the name is taken.
    #[must_use]
    pub fn solver(self, name: &str, solve: impl Fn(&I) -> O + Send + Sync + 'static) -> Self {
        self.with_solver(name, Arc::new(Function(solve, PhantomData)))
    }

    pub(crate) fn with_solver(mut self, name: &str, solver: Arc<dyn Solver>) -> Self {
        self.data.add_candidate(name, solver);
        self
    }

    /// Adds an input with a known answer. Examples run first, check the reference too, and are varied as a
    /// [`corpus`](Self::corpus) is. One that breaks a [`valid_if`](Self::valid_if) rule is an error.
    #[must_use]
    pub fn example(mut self, input: I, answer: O) -> Self {
        self.data.examples.push(Arc::new((DynInput::new(input), DynAnswer::new(answer))));
        self
    }

    /// Adds real inputs whose answers are not known, such as files of the format. They run early, and a fuzz
    /// target starts from them. Like an example, one runs even if the generator would not draw it, as long as it
    /// keeps every [`valid_if`](Self::valid_if) rule.
    ///
    /// They are also varied, which needs a generator that can work out how it would draw them: numbers,
    /// text, bytes, a regular expression, and vectors, options and tuples of those.
    ///
    /// ```
    /// use twincheck::{Problem, Search, generate};
    ///
    /// let minor = |line: &String| line.strip_prefix("HTTP/1.")?.parse::<u8>().ok();
    /// let problem = Problem::new("version", generate::text(0..=40), minor)
    ///     .solver("one-digit", |line| line.strip_prefix("HTTP/1.")?.get(..1)?.parse().ok())
    ///     .corpus(["HTTP/1.1".to_owned()]);
    /// assert!(Search::new().run(&problem).counterexamples()[0].input().starts_with("HTTP/1."));
    /// ```
    #[must_use]
    pub fn corpus(mut self, inputs: impl IntoIterator<Item = I>) -> Self {
        self.data.corpus.extend(inputs.into_iter().map(DynInput::new));
        self
    }

    /// Names a class of inputs that must occur, or there is no verdict. Once the search has met one, it
    /// spends much of its time on inputs like it.
    ///
    /// ```
    /// use twincheck::{Problem, Search, generate};
    ///
    /// let problem = Problem::new("length", generate::text(0..=40), |s| s.chars().count())
    ///     .solver("indices", |s| s.char_indices().count())
    ///     .covers("an address", |s| s.starts_with("https://example.com/"));
    /// assert!(Search::new().cases(1000).run(&problem).error().unwrap().contains("`an address`"));
    /// ```
    #[must_use]
    pub fn covers(
        mut self,
        name: &str,
        is_in: impl Fn(&I) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.data.classes.push((
            name.to_owned(),
            comparison::rule("covers", Box::new(move |input| is_in(input.get()))),
        ));
        self
    }

    /// Has [`tests!`](crate::tests) run just so many cases, however long they take, or all the examples,
    /// corpus and saved failures if those are more. `PROPTEST_CASES` and `TWINCHECK_TIME` overrule it.
    #[must_use]
    pub fn cases(mut self, count: u64) -> Self {
        self.data.cases = Some(count);
        self
    }

    /// Adds a rule that inputs must meet. No solver sees one that breaks it, even while shrinking.
    #[must_use]
    pub fn valid_if(mut self, rule: impl Fn(&I) -> bool + Send + Sync + 'static) -> Self {
        self.data
            .rules
            .push(comparison::rule("valid_if", Box::new(move |input| rule(input.get()))));
        self
    }

    /// Limits a solver to some inputs, or to some CPUs. The report warns of one that was nearly always
    /// skipped. An input that no solver is for counts as illegal.
    ///
    /// ```
    /// # use twincheck::{Problem, Search, generate};
    /// let problem = Problem::new("length", generate::text(0..=99), |s| s.chars().count())
    ///     .solver("bytes", |s| s.len())
    ///     .only_if("bytes", |s| s.is_ascii());
    /// assert!(Search::new().cases(1000).run(&problem).agreed());
    /// ```
    #[must_use]
    pub fn only_if(
        mut self,
        solver: &str,
        holds: impl Fn(&I) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.data.conditions.push((
            solver.to_owned(),
            comparison::rule("only_if", Box::new(move |input| holds(input.get()))),
        ));
        self
    }

    /// Replaces `==` with a test of the input, the reference's answer and the solver's answer: for
    /// a float tolerance, or where several answers are right. If a problem has several rules, from here
    /// or from [`accept_ulps`](Self::accept_ulps) and its kin, an answer must pass them all.
    #[must_use]
    pub fn accept_if(mut self, rule: impl Fn(&I, &O, &O) -> bool + Send + Sync + 'static) -> Self {
        comparison::add_acceptance(&mut self.data, Self::erase_rule(rule));
        self.data.features = comparison::WHETHER_BLANK;
        self
    }

    /// Where the reference panics, the solvers must too, with any message. Without this, a panic in the reference
    /// is an error. Benchmarks leave such inputs out.
    ///
    /// ```
    /// use twincheck::{Problem, Search, generate};
    ///
    /// let inputs = (generate::vec(0..=9, 0..=5), 0..=9_usize);
    /// let problem = Problem::new("get", inputs, |(all, at)| all[*at])
    ///     .solver("clamps", |(all, at)| all[*at.min(&(all.len() - 1))])
    ///     .same_panics();
    /// assert_eq!(Search::new().run(&problem).counterexamples()[0].input(), &(vec![0], 1));
    /// ```
    #[must_use]
    pub fn same_panics(mut self) -> Self {
        self.data.has_same_panics = true;
        self
    }

    /// Under [`tests!`](crate::tests), a solver that runs for longer on one input has hung. The
    /// default is a minute, and `PROPTEST_TIMEOUT` overrules both. The reference gets ten times as long.
    #[must_use]
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.data.timeout = Some(limit);
        self
    }

    /// Adds to each report an account of why the reference's answer is right.
    #[must_use]
    pub fn explain_with(mut self, explain: impl Fn(&I) -> String + Send + Sync + 'static) -> Self {
        self.data.explain = Some(Arc::new(move |input| explain(input.get())));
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
        self.data.workloads.push(Workload {
            name: name.to_owned(),
            sizes: sizes.to_vec(),
            make: Arc::new(move |draw| DynInput::new(make(draw))),
        });
        self
    }

    /// Leaves a slow solver, or `"reference"`, out of the benchmarks above `size`.
    #[must_use]
    pub fn benchmark_up_to(mut self, solver: &str, size: usize) -> Self {
        self.data.benchmark_limits.push((solver.to_owned(), size));
        self
    }

    /// Has `cargo bench` fail unless a solver is at least so many `times` as fast as the reference. That must
    /// hold on each workload, at the largest size at which both are timed.
    ///
    /// # Panics
    /// If `times` is not a positive number.
    #[must_use]
    pub fn expect_speedup(mut self, solver: &str, times: f64) -> Self {
        assert!(times > 0.0 && times.is_finite(), "the speed-up {times} is not a positive number");
        self.data.speedups.push((solver.to_owned(), times));
        self
    }

    /// The problem's name.
    pub fn name(&self) -> &str {
        &self.data.name
    }

    /// The solvers' names, starting with `"reference"`.
    pub fn solvers(&self) -> impl Iterator<Item = &str> {
        self.data.parties().map(|party| self.data.name_of(party))
    }

    /// The named solver's answer, or why there is none: an unknown name, or its panic message.
    pub fn solve(&self, solver: &str, input: &I) -> Result<O, String> {
        solve(&self.data, solver, input).map(DynAnswer::into_inner)
    }

    /// One generated input, or `None` if this draw was rejected.
    pub fn draw(&self, draw: &mut Draw<'_>) -> Option<I> {
        let input = self.data.if_legal(self.data.inputs.draw(draw)?)?;
        Some(input.get::<I>().clone())
    }
}

fn solve(problem: &DynProblem, solver: &str, input: &dyn Value) -> Result<DynAnswer, String> {
    let party = problem.find(solver)?;
    if !problem.is_for(party, input) {
        return Err(format!("`{solver}` is not for this input, or this CPU"));
    }
    let solver = problem.solver(party);
    let watched = memory::watch(|| catch_quietly(|| solver.run(input, &Terms::UNLIMITED)));
    watched.map_err(|stray| stray.to_string())??.map_err(|error| error.to_string())
}
