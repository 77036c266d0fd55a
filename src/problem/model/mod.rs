//! A data structure against a plain model of it.

#![warn(missing_docs)]

mod answers;
mod machine;
mod sequences;
mod steps;

use std::any::{Any, TypeId};
use std::hint::black_box;
use std::marker::PhantomData;
use std::panic::Location;
use std::sync::{Arc, OnceLock};

pub use self::answers::{Answers, Holds};
use self::answers::{Held, Label};
use self::machine::{Action, Check, Machine};
use self::sequences::{DrawArgument, Sequences};
pub use self::steps::Steps;
use self::steps::{depict, features};
use super::builder::{Answer, Problem};
use super::close::Leeway;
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
    parts: Parts,
    types: PhantomData<fn(&S, M, F)>,
}

/// A model with its types erased.
struct Parts {
    name: String,
    sequences: Sequences,
    fast: Machine,
    others: Vec<(String, Machine)>,
    /// The name of each operation and check, with the types that it takes and gives.
    outline: Vec<(Arc<str>, TypeId)>,
    has_same_panics: bool,
    leeways: Vec<Leeway>,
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
            outcomes: Vec::new(),
        };
        let parts = Parts {
            name: name.to_owned(),
            sequences,
            fast: machine(|_: &S| ()),
            others: Vec::new(),
            outline: Vec::new(),
            has_same_panics: false,
            leeways: Vec::new(),
        };
        Model { parts, types: PhantomData }
    }

    /// Says how the fast structure is made. It comes before the operations.
    ///
    /// # Panics
    /// If an operation or a check has been declared already.
    pub fn against<F: 'static>(
        self,
        fast: impl Fn(&S) -> F + Send + Sync + 'static,
    ) -> Model<S, M, F> {
        let Parts { name, outline, .. } = &self.parts;
        assert!(outline.is_empty(), "`against` must come before the operations of `{name}`");
        Model { parts: Parts { fast: machine(fast), ..self.parts }, types: PhantomData }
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
        let draw: Box<DrawArgument> =
            Box::new(move |model, draw, site| argument(&arguments(get(model)), draw, site));
        Operation { model: self, name: name.into(), draw, argument: PhantomData }
    }

    /// Compares something of the two structures, such as their lengths, at the start and after every step. A report
    /// then ends at the step that did the harm.
    #[track_caller]
    pub fn observe<R: Answer>(
        self,
        of_model: impl Fn(&M) -> R + Send + Sync + 'static,
        of_fast: impl Fn(&F) -> R + Send + Sync + 'static,
    ) -> Self {
        self.with_check(("observe", false), of_model, of_fast)
    }

    /// Like [`observe`](Self::observe), but only after the last step, for what is too slow to compare each time.
    #[track_caller]
    pub fn at_end<R: Answer>(
        self,
        of_model: impl Fn(&M) -> R + Send + Sync + 'static,
        of_fast: impl Fn(&F) -> R + Send + Sync + 'static,
    ) -> Self {
        self.with_check(("at_end", true), of_model, of_fast)
    }

    /// Something that must [hold](Holds) of the fast structure, at the start and after every step.
    #[track_caller]
    pub fn invariant<H: Holds>(self, check: impl Fn(&F) -> H + Send + Sync + 'static) -> Self {
        self.with_check(("invariant", false), |_| Held(None), move |fast| check(fast).held())
    }

    #[track_caller]
    fn with_check<R: Answer>(
        mut self,
        (method, is_at_end): (&'static str, bool),
        of_model: impl Fn(&M) -> R + Send + Sync + 'static,
        of_fast: impl Fn(&F) -> R + Send + Sync + 'static,
    ) -> Self {
        let (label, parts) = (Label { method, place: Location::caller() }, &mut self.parts);
        let check = |look| Check { label, is_at_end, look };
        parts
            .sequences
            .model
            .checks
            .push(check(Arc::new(move |model| Arc::new(of_model(get(model))))));
        parts.fast.checks.push(check(Arc::new(move |fast| Arc::new(of_fast(get(fast))))));
        parts.outline.push((method.into(), TypeId::of::<R>()));
        self
    }

    /// Adds the fast structure of `other`, as a solver called `name`. It gets this model's steps, so the two must
    /// be declared alike, as by one generic function.
    ///
    /// ```
    /// use std::collections::{BTreeSet, HashSet};
    /// use twincheck::{Model, Search};
    ///
    /// fn set<F>() -> Model<(), Vec<u8>, F>
    /// where
    ///     F: Default + Extend<u8> + Clone + IntoIterator + 'static,
    /// {
    ///     Model::new("set", (), |()| Vec::new())
    ///         .against(|()| F::default())
    ///         .operation("add", |_| 0..=9)
    ///         .runs(|all, &x| if !all.contains(&x) { all.push(x) }, |set, &x| set.extend([x]))
    ///         .observe(|all| all.len(), |set| set.clone().into_iter().count())
    /// }
    ///
    /// let problem = set::<BTreeSet<u8>>().also("hash", set::<HashSet<u8>>()).problem();
    /// assert_eq!(Vec::from_iter(problem.solvers()), ["reference", "fast", "hash"]);
    /// # assert!(Search::new().cases(200).run(&problem).agreed());
    /// ```
    ///
    /// # Panics
    /// If their operations and checks differ in name, order or type.
    pub fn also<G>(mut self, name: &str, other: Model<S, M, G>) -> Self {
        self.parts.add(name, other.parts);
        self
    }

    /// How many operations an input has; up to 500 by default.
    ///
    /// # Panics
    /// If `lengths` is empty.
    pub fn steps(mut self, lengths: impl Lengths) -> Self {
        self.parts.sequences.lengths = lengths.checked();
        self
    }

    /// Where an operation panics on the model, it must panic on the fast structure too. Both are then made again
    /// without that step, so what a panic leaves behind is not checked.
    pub fn same_panics(mut self) -> Self {
        self.parts.has_same_panics = true;
        self
    }

    /// As [`Problem::accept_ulps`], for every float that an answer prints.
    pub fn accept_ulps(mut self, ulps: u64) -> Self {
        self.parts.leeways.push(Leeway::Ulps(ulps));
        self
    }

    /// As [`Problem::accept_within`], for every float that an answer prints.
    ///
    /// # Panics
    /// If `tolerance` is negative or NaN.
    pub fn accept_within(mut self, tolerance: f64) -> Self {
        self.parts.leeways.push(Leeway::tolerance(tolerance));
        self
    }

    /// The problem, for tests, fuzzing and benchmarks. Its first solver is named `"fast"`.
    ///
    /// # Panics
    /// If there is no operation, or one was declared after [`also`](Self::also).
    pub fn problem(self) -> Problem<Steps, Answers> {
        self.parts.problem()
    }
}

impl Parts {
    fn add(&mut self, name: &str, other: Parts) {
        let count = self.outline.len().max(other.outline.len());
        if let Some(at) = (0..count).find(|&at| self.outline.get(at) != other.outline.get(at)) {
            let (part, _) = self.outline.get(at).unwrap_or_else(|| &other.outline[at]);
            panic!("`{name}` is not declared as `{}` is: they part at `{part}`", self.name);
        }
        self.others.push((name.to_owned(), other.fast));
        self.others.extend(other.others);
    }

    fn problem(self) -> Problem<Steps, Answers> {
        let Parts { name, sequences, fast, others, has_same_panics, leeways, .. } = self;
        assert!(!sequences.operations.is_empty(), "`{name}` has no operation");
        let model = Arc::new(sequences.model.clone());
        let mut problem =
            Problem::with_reference(&name, Arc::new(sequences), Arc::clone(&model) as _);
        problem.data.depict = Some(depict);
        problem.data.features = features;
        problem.data.has_same_panics = has_same_panics;
        for (solver, machine) in [("fast".to_owned(), fast)].into_iter().chain(others) {
            let parts = |machine: &Machine| machine.actions.len() + machine.checks.len();
            assert!(
                parts(&machine) == parts(&model),
                "`also` must come after the operations and checks of `{name}`"
            );
            problem = problem.with_solver(&solver, Arc::new(machine.beside(&model)));
        }
        leeways.into_iter().fold(problem, Problem::within)
    }
}

/// An operation that takes an `A`, and has yet to be told what it does.
///
/// ```
/// use twincheck::{Model, Operation};
///
/// let push: Operation<(), Vec<char>, String, char> =
///     Model::new("text", (), |()| Vec::new()).against(|()| String::new()).operation("push", |_| 'a'..='z');
/// let model = push.runs(|letters, &c| letters.push(c), |text, &c| text.push(c));
/// ```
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
        self.with_actions::<R>(own(on_model), own(on_fast))
    }

    /// For an operation that needs both structures at once, such as a round trip from one to the other. It may
    /// rebuild either, but with the same contents, and what it returns must [hold](Holds). Benchmarks leave it out.
    ///
    /// ```
    /// # use twincheck::{Model, Search};
    /// let text = Model::new("text", (), |()| Vec::<char>::new())
    ///     .against(|()| String::new())
    ///     .operation("push", |_| 'a'..='я')
    ///     .runs(|letters, &c| letters.push(c), |text, &c| text.push(c))
    ///     .operation("round trip", |_| ())
    ///     .runs_across(|letters, text, ()| {
    ///         assert_eq!(*letters, Vec::from_iter(text.chars()));
    ///         *text = letters.iter().collect();
    ///     });
    /// # assert!(Search::new().cases(200).run(&text.problem()).agreed());
    /// ```
    pub fn runs_across<H: Holds>(
        self,
        on_both: impl Fn(&mut M, &mut F, &A) -> H + Send + Sync + 'static,
    ) -> Model<S, M, F> {
        let across = Action::Across(Arc::new(move |model, fast, argument| {
            on_both(get_mut(model), get_mut(fast), argument.get()).held()
        }));
        self.with_actions::<Held>(own(|_: &mut M, _: &A| Held(None)), across)
    }

    fn with_actions<R: 'static>(self, on_model: Action, on_fast: Action) -> Model<S, M, F> {
        let Operation { mut model, name, draw, .. } = self;
        let parts = &mut model.parts;
        parts.outline.push((Arc::clone(&name), TypeId::of::<(A, R)>()));
        parts.sequences.operations.push((name, draw));
        parts.sequences.outcomes.push(Default::default());
        parts.sequences.model.actions.push(on_model);
        parts.fast.actions.push(on_fast);
        model
    }
}

fn get<T: Any>(structure: &dyn Any) -> &T {
    structure.downcast_ref().expect("a structure has its own type")
}

fn get_mut<T: Any>(structure: &mut dyn Any) -> &mut T {
    structure.downcast_mut().expect("a structure has its own type")
}

fn argument(inputs: &impl Generator, draw: &mut Draw<'_>, site: Site) -> Option<Arc<dyn Value>> {
    Some(Arc::new(inputs.draw_at(draw, site)?))
}

fn machine<S: Input, T: 'static>(make: impl Fn(&S) -> T + Send + Sync + 'static) -> Machine {
    Machine::new(Arc::new(move |start| Box::new(make(start.get()))))
}

fn own<T: 'static, A: Input, R: Answer>(
    apply: impl Fn(&mut T, &A) -> R + Send + Sync + 'static,
) -> Action {
    Action::Own(Arc::new(move |structure, argument, is_wanted| {
        let answer = black_box(apply(get_mut(structure), argument.get()));
        if is_wanted { Some(Arc::new(answer)) } else { None }
    }))
}
