//! Gives one declaration of a test to both tools, so that they share its domain and reference.

use std::fmt::{self, Debug};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::Duration;

use proptest::strategy::{BoxedStrategy, Just, Strategy, Union};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use twincheck::{Answer, Generator, Input, Model, Problem, Search};

const CASES: u32 = 4096;

/// A domain as a twincheck generator and as a proptest strategy. The expression is read once with
/// the names of `twincheck::generate`, and once with those of [`strategies`].
macro_rules! both {
    ($domain:expr) => {
        (
            {
                #[allow(unused_imports)]
                use twincheck::generate::*;
                $domain
            },
            {
                #[allow(unused_imports)]
                use $crate::harness::strategies::*;
                $domain
            },
        )
    };
}
pub(crate) use both;

/// proptest's usual strategy for each generator that the tests use.
pub mod strategies {
    use std::ops::RangeInclusive;

    use proptest::strategy::Strategy;
    use proptest::string::string_regex;
    pub use proptest::{arbitrary::any, collection::vec, option::of as option};
    use twincheck::generate::Buffer;

    pub fn bytes(lengths: RangeInclusive<usize>) -> impl Strategy<Value = Buffer> {
        (vec(any::<u8>(), lengths), 0..64_usize).prop_map(|(all, offset)| Buffer::new(&all, offset))
    }

    pub fn text(lengths: RangeInclusive<usize>) -> impl Strategy<Value = String> {
        string_regex(&format!("(?s).{{{},{}}}", lengths.start(), lengths.end())).unwrap()
    }

    pub fn string(alphabet: &str, lengths: RangeInclusive<usize>) -> impl Strategy<Value = String> {
        string_regex(&format!("[{alphabet}]{{{},{}}}", lengths.start(), lengths.end())).unwrap()
    }
}

/// The failing input if there is one, or why the search has no verdict.
type Outcome = Result<Option<String>, String>;

/// A row of the table.
pub struct Bug {
    pub release: &'static str,
    pub summary: &'static str,
    /// Searches with a seed, and shrinks if asked to.
    pub twincheck: Box<dyn Fn(u64, bool) -> Outcome>,
    /// Whether a seed finds a failure.
    pub proptest: Box<dyn Fn(u64) -> bool>,
}

impl Bug {
    /// A function that must return what its reference does.
    pub fn function<I: Input, O: Answer>(
        release: &'static str,
        summary: &'static str,
        domain: (impl Generator<Input = I>, impl Strategy<Value = I> + 'static),
        reference: fn(&I) -> O,
        real: fn(&I) -> O,
    ) -> Bug {
        let problem = Problem::new(release, domain.0, reference).solver("real", real);
        Bug::new(release, summary, problem, domain.1, move |input| reference(input) == real(input))
    }

    pub fn is_named(&self, part: &str) -> bool {
        format!("{} {}", self.release, self.summary).contains(part)
    }

    fn new<I: Input, O: Answer, S: Strategy + 'static>(
        release: &'static str,
        summary: &'static str,
        problem: Problem<I, O>,
        strategy: S,
        agrees: impl Fn(&S::Value) -> bool + 'static,
    ) -> Bug {
        let twincheck = move |seed, shrink: bool| {
            let search = Search::new().seed(seed).cases(CASES.into());
            let search = if shrink { search } else { search.shrink_time(Duration::ZERO) };
            let report = search.run(&problem);
            match report.error() {
                Some(error) => Err(error.to_owned()),
                None => Ok(report.counterexamples().first().map(|it| format!("{:?}", it.input()))),
            }
        };
        let proptest = move |seed| {
            let mut runner = TestRunner::new(Config {
                cases: CASES,
                rng_seed: RngSeed::Fixed(seed),
                failure_persistence: None,
                max_shrink_iters: 0,
                ..Config::default()
            });
            let result = runner.run(&strategy, |input| {
                proptest::prop_assert!(agrees(&input));
                Ok(())
            });
            result.is_err()
        };
        Bug { release, summary, twincheck: Box::new(twincheck), proptest: Box::new(proptest) }
    }
}

/// A data structure `F` and its plain model `M`, both made from an `S`. twincheck gets a [`Model`].
/// proptest gets a vector of operations, each chosen evenly as by `prop_oneof!`.
pub struct Structure<S, M, F> {
    model: Model<S, M, F>,
    starts: BoxedStrategy<S>,
    plain: fn(&S) -> M,
    real: fn(&S) -> F,
    operations: Vec<BoxedStrategy<Call<M, F>>>,
    steps: RangeInclusive<usize>,
}

impl<S: Input, M: 'static, F: 'static> Structure<S, M, F> {
    pub fn new(
        starts: (impl Generator<Input = S>, impl Strategy<Value = S> + 'static),
        plain: fn(&S) -> M,
        real: fn(&S) -> F,
    ) -> Self {
        let model = Model::new("structure", starts.0, plain).against(real);
        let starts = starts.1.boxed();
        Structure { model, starts, plain, real, operations: Vec::new(), steps: 0..=100 }
    }

    pub fn steps(self, steps: RangeInclusive<usize>) -> Self {
        Structure { steps, ..self }
    }

    /// Adds an operation that takes arguments.
    pub fn with<A: Input, R: Answer>(
        mut self,
        name: &str,
        domain: (impl Generator<Input = A> + Clone, impl Strategy<Value = A> + 'static),
        plain: fn(&mut M, A) -> R,
        real: fn(&mut F, A) -> R,
    ) -> Self {
        let (generator, strategy) = domain;
        let plain = move |m: &mut M, a: &A| plain(m, a.clone());
        let real = move |f: &mut F, a: &A| real(f, a.clone());
        self.model = self.model.operation(name, move |_| generator.clone()).runs(plain, real);
        let call = move |a| Call(Rc::new(move |m, f| plain(m, &a) == real(f, &a)));
        self.operations.push(strategy.prop_map(call).boxed());
        self
    }

    /// Adds an operation that takes none.
    pub fn bare<R: Answer>(
        mut self,
        name: &str,
        plain: fn(&mut M) -> R,
        real: fn(&mut F) -> R,
    ) -> Self {
        let operation = self.model.operation(name, |_| ());
        self.model = operation.runs(move |m, ()| plain(m), move |f, ()| real(f));
        let call = move |()| Call(Rc::new(move |m, f| plain(m) == real(f)));
        self.operations.push(Just(()).prop_map(call).boxed());
        self
    }

    pub fn bug(self, release: &'static str, summary: &'static str) -> Bug {
        let Structure { model, starts, plain, real, operations, steps } = self;
        let problem = model.steps(steps.clone()).problem();
        let inputs = (starts, strategies::vec(Union::new(operations), steps));
        Bug::new(release, summary, problem, inputs, move |(start, calls)| {
            let (mut m, mut f) = (plain(start), real(start));
            calls.iter().all(|call| call.0(&mut m, &mut f))
        })
    }
}

/// An operation with its arguments. It runs on both structures and says whether they agree.
struct Call<M, F>(Rc<Agrees<M, F>>);
type Agrees<M, F> = dyn Fn(&mut M, &mut F) -> bool;

impl<M, F> Debug for Call<M, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Call")
    }
}

/// The start of a structure that is made from nothing.
pub const EMPTY: ((), Just<()>) = ((), Just(()));
