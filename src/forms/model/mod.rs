//! A data structure against a plain model of it.

mod sequences;
mod steps;

use std::any::Any;
use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use self::sequences::{Sequences, Source};
pub use self::steps::{Answers, Steps};
use self::steps::{Argument, Value, depict, downcast};
use crate::engine::solver::{Halt, Mode, Solver, catch_crash};
use crate::generate::Lengths;
use crate::{Answer, Draw, Generator, Input, Problem};

/// Enough to grow most structures several times.
const MOST_STEPS: usize = 500;

type Make<T> = dyn Fn(&dyn Any) -> T + Send + Sync;
/// Applies one operation, and gives its answer if that is wanted.
type Apply<T> = dyn Fn(&mut T, &dyn Any, bool) -> Option<Box<dyn Value>> + Send + Sync;

/// Declares a problem whose inputs are sequences of operations, run on a plain model `M` and on a
/// fast structure `F`. Both are made from an `S`. Every step's answers are compared.
///
/// ```
/// # struct Fenwick(Vec<i64>);
/// # impl Fenwick {
/// #     fn new(n: usize) -> Self { Fenwick(vec![0; n]) }
/// #     fn add(&mut self, mut i: usize, x: i64) { while i < self.0.len() { self.0[i] += x; i |= i + 1 } }
/// #     fn sum(&self, i: usize) -> i64 { self.0[i] + (i & (i + 1)).checked_sub(1).map_or(0, |j| self.sum(j)) }
/// # }
/// use twincheck::{Answers, Model, Problem, Steps};
///
/// fn problem() -> Problem<Steps, Answers> {
///     Model::new("fenwick", 1..=100, |&n| vec![0; n])
///         .against(|&n| Fenwick::new(n))
///         .operation("add", |v| (0..v.len(), -99..=99))
///         .runs(|v, &(i, x)| v[i] += x, |f, &(i, x)| f.add(i, x))
///         .operation("sum", |v| 0..v.len())
///         .runs(|v, &i| v[..=i].iter().sum(), |f, &i| f.sum(i))
///         .problem()
/// }
/// # assert!(twincheck::Search::new().cases(500).run(&problem()).agreed());
/// ```
#[must_use]
pub struct Model<S, M, F = ()> {
    name: String,
    sequences: Sequences<M>,
    fast: Machine<F>,
    start: PhantomData<fn(&S)>,
}

impl<S: Input, M: 'static> Model<S, M> {
    /// `starts` draws what both structures are made from, such as a capacity, or is `()`. `model`
    /// makes the plain one.
    pub fn new(
        name: &str,
        starts: impl Generator<Input = S>,
        model: impl Fn(&S) -> M + Send + Sync + 'static,
    ) -> Self {
        let (largest_start, lengths): (_, RangeInclusive<usize>) =
            (starts.largest(), 0..=MOST_STEPS);
        let start = Box::new(move |draw: &mut Draw<'_>| starts.draw(draw).map(shared));
        let sequences = Sequences {
            start,
            largest_start,
            lengths,
            sources: Vec::new(),
            model: Machine::new(model),
        };
        Model {
            name: name.to_owned(),
            sequences,
            fast: Machine::new(|_: &S| ()),
            start: PhantomData,
        }
    }

    /// Says how the fast structure is made. It comes before the operations.
    ///
    /// # Panics
    /// If an operation has been declared already.
    pub fn against<F: 'static>(
        self,
        fast: impl Fn(&S) -> F + Send + Sync + 'static,
    ) -> Model<S, M, F> {
        let Model { name, sequences, start, .. } = self;
        assert!(
            sequences.sources.is_empty(),
            "`against` must come before the operations of `{name}`"
        );
        Model { name, sequences, fast: Machine::new(fast), start }
    }
}

impl<S, M: 'static, F: 'static> Model<S, M, F> {
    /// Starts to declare an operation. `arguments` gives a generator for the model as it stands,
    /// or `()`. Where that draws nothing, as `0..v.len()` does for an empty `v`, the operation is
    /// not used.
    pub fn operation<G: Generator>(
        self,
        name: &str,
        arguments: impl Fn(&M) -> G + Send + Sync + 'static,
    ) -> Operation<S, M, F, G::Input> {
        let draw =
            Box::new(move |model: &M, draw: &mut Draw<'_>| arguments(model).draw(draw).map(shared));
        Operation { model: self, source: Source { name: name.into(), draw }, argument: PhantomData }
    }

    /// How many operations an input has; up to 500 by default.
    ///
    /// # Panics
    /// If `lengths` is empty.
    pub fn steps(mut self, lengths: impl Lengths) -> Self {
        self.sequences.lengths = lengths.checked();
        self
    }

    /// The problem, for tests, fuzzing and benchmarks. Its one solver is named `"fast"`.
    ///
    /// # Panics
    /// If there is no operation.
    pub fn problem(self) -> Problem<Steps, Answers> {
        assert!(!self.sequences.sources.is_empty(), "`{}` has no operation", self.name);
        let model = self.sequences.model.clone();
        let problem = Problem::with_reference(&self.name, self.sequences, model);
        Problem { depict: Some(depict), ..problem.with_solver("fast", self.fast) }
    }
}

/// An operation that takes an `A`, and has yet to be told what it does.
#[must_use]
pub struct Operation<S, M, F, A> {
    model: Model<S, M, F>,
    source: Source<M>,
    argument: PhantomData<fn(&A)>,
}

impl<S, M: 'static, F: 'static, A: Input> Operation<S, M, F, A> {
    /// What it does to the model, and to the fast structure. The two must return equal answers.
    pub fn runs<R: Answer>(
        self,
        on_model: impl Fn(&mut M, &A) -> R + Send + Sync + 'static,
        on_fast: impl Fn(&mut F, &A) -> R + Send + Sync + 'static,
    ) -> Model<S, M, F> {
        let Operation { mut model, source, .. } = self;
        model.sequences.sources.push(source);
        model.sequences.model.learn(on_model);
        model.fast.learn(on_fast);
        model
    }
}

fn shared(argument: impl Input) -> Arc<dyn Argument> {
    Arc::new(argument)
}

/// One of the two structures, as a solver.
struct Machine<T> {
    make: Arc<Make<T>>,
    operations: Vec<Arc<Apply<T>>>,
}

impl<T> Clone for Machine<T> {
    fn clone(&self) -> Self {
        Machine { make: Arc::clone(&self.make), operations: self.operations.clone() }
    }
}

impl<T> Machine<T> {
    fn new<S: Input>(make: impl Fn(&S) -> T + Send + Sync + 'static) -> Self {
        Machine { make: Arc::new(move |start| make(downcast(start))), operations: Vec::new() }
    }

    fn learn<A: Input, R: Answer>(
        &mut self,
        apply: impl Fn(&mut T, &A) -> R + Send + Sync + 'static,
    ) {
        self.operations.push(Arc::new(move |structure, argument, is_wanted| {
            let answer = black_box(apply(structure, downcast(argument)));
            is_wanted.then(|| Box::new(answer) as Box<dyn Value>)
        }));
    }
}

impl<T> Solver<Steps, Answers> for Machine<T> {
    fn run(&self, input: &Steps, mode: Mode) -> Result<Answers, Halt> {
        let mut answers = Vec::new();
        let finished = catch_crash(|| {
            let mut structure = (self.make)(&*input.start);
            for step in &input.steps {
                answers.extend(self.operations[step.operation](
                    &mut structure,
                    &*step.argument,
                    mode != Mode::Timed,
                ));
            }
        });
        match finished {
            Err(Halt::Fault(mut fault)) if answers.len() < input.steps.len() => {
                fault.detail = format!("step {} {}", answers.len() + 1, fault.detail);
                Err(Halt::Fault(fault))
            }
            finished => finished.map(|()| Answers(answers)),
        }
    }
}
