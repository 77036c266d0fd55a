//! A data structure against a plain model of it.

#![warn(missing_docs)]

mod machine;
mod sequences;
mod steps;

use std::hint::black_box;
use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use self::machine::{Machine, downcast};
use self::sequences::{DrawArgument, Sequences};
use self::steps::features;
pub use self::steps::{Answers, Steps};
use self::steps::{StepAnswer, depict};
use super::builder::{Answer, Problem};
use crate::choice::{Budget, Draw, Site};
use crate::source::{Generator, Input, Lengths, Value};
use crate::tuning::values::MOST_STEPS;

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
    sequences: Sequences,
    fast: Machine,
    types: PhantomData<fn(&S, M, F)>,
}

impl<S: Input, M: 'static> Model<S, M> {
    /// `starts` draws what both structures are made from, such as a capacity, or is `()`. `model`
    /// makes the plain one.
    pub fn new(
        name: &str,
        starts: impl Generator<Input = S>,
        model: impl Fn(&S) -> M + Send + Sync + 'static,
    ) -> Self {
        let sequences = Sequences {
            largest_start: starts.largest(),
            start: Box::new(move |draw, site| argument(&starts, draw, site)),
            lengths: 0..=MOST_STEPS,
            operations: Vec::new(),
            model: machine(model),
            budget: Budget::default(),
            largest: OnceLock::new(),
        };
        Model { name: name.to_owned(), sequences, fast: machine(|_: &S| ()), types: PhantomData }
    }

    /// Says how the fast structure is made. It comes before the operations.
    ///
    /// # Panics
    /// If an operation has been declared already.
    pub fn against<F: 'static>(
        self,
        fast: impl Fn(&S) -> F + Send + Sync + 'static,
    ) -> Model<S, M, F> {
        let Model { name, sequences, .. } = self;
        assert!(
            sequences.operations.is_empty(),
            "`against` must come before the operations of `{name}`"
        );
        Model { name, sequences, fast: machine(fast), types: PhantomData }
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
        let draw: Box<DrawArgument> = Box::new(move |model, draw, site| {
            let model = model.downcast_ref().expect("the model has its own type");
            argument(&arguments(model), draw, site)
        });
        Operation { model: self, name: name.into(), draw, argument: PhantomData }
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
        problem(&self.name, self.sequences, self.fast)
    }
}

fn problem(name: &str, sequences: Sequences, fast: Machine) -> Problem<Steps, Answers> {
    assert!(!sequences.operations.is_empty(), "`{name}` has no operation");
    let model = Arc::new(sequences.model.clone());
    let mut problem = Problem::with_reference(name, Arc::new(sequences), model);
    problem.data.depict = Some(depict);
    problem.data.features = features;
    problem.with_solver("fast", Arc::new(fast))
}

/// An operation that takes an `A`, and has yet to be told what it does.
#[must_use]
pub struct Operation<S, M, F, A> {
    model: Model<S, M, F>,
    name: Arc<str>,
    draw: Box<DrawArgument>,
    argument: PhantomData<fn(&A)>,
}

impl<S, M: 'static, F: 'static, A: Input> Operation<S, M, F, A> {
    /// What it does to the model, and to the fast structure. The two must return equal answers.
    pub fn runs<R: Answer>(
        self,
        on_model: impl Fn(&mut M, &A) -> R + Send + Sync + 'static,
        on_fast: impl Fn(&mut F, &A) -> R + Send + Sync + 'static,
    ) -> Model<S, M, F> {
        let Operation { mut model, name, draw, .. } = self;
        model.sequences.operations.push((name, draw));
        learn(&mut model.sequences.model, on_model);
        learn(&mut model.fast, on_fast);
        model
    }
}

fn argument(inputs: &impl Generator, draw: &mut Draw<'_>, site: Site) -> Option<Arc<dyn Value>> {
    Some(Arc::new(inputs.draw_at(draw, site)?))
}

fn machine<S: Input, T: 'static>(make: impl Fn(&S) -> T + Send + Sync + 'static) -> Machine {
    Machine { make: Arc::new(move |start| Box::new(make(start.get()))), operations: Vec::new() }
}

fn learn<T: 'static, A: Input, R: Answer>(
    machine: &mut Machine,
    apply: impl Fn(&mut T, &A) -> R + Send + Sync + 'static,
) {
    machine.operations.push(Arc::new(move |structure, argument, is_wanted| {
        let answer = black_box(apply(downcast(structure), argument.get()));
        if is_wanted { Some(Box::new(answer) as Box<dyn StepAnswer>) } else { None }
    }));
}
