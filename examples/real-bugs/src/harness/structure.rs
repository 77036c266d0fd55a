//! Data structures, tested by sequences of operations.

use std::fmt::{self, Debug};
use std::rc::Rc;

use proptest::strategy::{BoxedStrategy, Strategy, Union};
use twincheck::{Answer, Input, Model};

use super::{Bug, Domain, for_proptest, nothing, search};

/// A data structure `F` and its plain model `M`, both made from an `S`. twincheck gets a [`Model`],
/// hegel a state machine, and proptest a vector of operations, chosen evenly as by `prop_oneof!`.
pub struct Structure<S, M, F> {
    model: Model<S, M, F>,
    starts: Domain<S>,
    plain: fn(&S) -> M,
    real: fn(&S) -> F,
    calls: Vec<BoxedStrategy<Call<M, F>>>,
    #[cfg(feature = "hegel")]
    rules: Vec<Box<Rule<M, F>>>,
    steps: usize,
}

impl<S: Input, M: 'static, F: 'static> Structure<S, M, F> {
    pub fn new(starts: Domain<S>, plain: fn(&S) -> M, real: fn(&S) -> F) -> Self {
        Structure {
            model: Model::new("structure", starts.twincheck.clone(), plain).against(real),
            starts,
            plain,
            real,
            calls: Vec::new(),
            #[cfg(feature = "hegel")]
            rules: Vec::new(),
            steps: 100,
        }
    }

    /// Sets the greatest number of operations in a case.
    pub fn steps(self, steps: usize) -> Self {
        Structure { steps, ..self }
    }

    /// Adds an operation that takes arguments.
    pub fn with<A: Input, R: Answer>(
        mut self,
        name: &str,
        arguments: Domain<A>,
        plain: fn(&mut M, A) -> R,
        real: fn(&mut F, A) -> R,
    ) -> Self {
        let generator = arguments.twincheck.clone();
        let plain = move |m: &mut M, a: &A| plain(m, a.clone());
        let real = move |f: &mut F, a: &A| real(f, a.clone());
        self.model = self.model.operation(name, move |_| generator.clone()).runs(plain, real);
        self.for_peers(arguments, move |m, f, a| plain(m, a) == real(f, a))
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
        self.for_peers(nothing(), move |m, f, ()| plain(m) == real(f))
    }

    fn for_peers<A: Input>(
        mut self,
        arguments: Domain<A>,
        agrees: impl Fn(&mut M, &mut F, &A) -> bool + Copy + 'static,
    ) -> Self {
        let call = move |a| Call(Rc::new(move |m, f| agrees(m, f, &a)));
        self.calls.push(arguments.proptest.prop_map(call).boxed());
        #[cfg(feature = "hegel")]
        self.rules.push(Box::new(move |m, f, case| {
            let a = case.draw_silent(&arguments.hegel);
            super::require(|| agrees(m, f, &a));
        }));
        self
    }

    pub fn bug(self, release: &'static str, summary: &'static str) -> Bug {
        let Structure { starts, plain, real, steps, .. } = self;
        let problem = self.model.steps(0..=steps).problem();
        let calls = for_proptest::vec(Union::new(self.calls), 0..=steps);
        let cases = (starts.proptest, calls).boxed();
        Bug {
            release,
            summary,
            twincheck: Box::new(move |seed, shrinking| search(&problem, seed, shrinking)),
            proptest: Box::new(move |seed| {
                for_proptest::search(&cases, seed, |(start, calls)| {
                    let (mut m, mut f) = (plain(start), real(start));
                    calls.iter().all(|call| call.0(&mut m, &mut f))
                })
            }),
            #[cfg(feature = "hegel")]
            hegel: Box::new(move |seed| {
                super::for_hegel::search(seed, |case| {
                    let start = case.draw_silent(&starts.hegel);
                    let (mut m, mut f) = (plain(&start), real(&start));
                    let mut apply = |n: usize, case: &_| self.rules[n](&mut m, &mut f, case);
                    super::for_hegel::run_machine(case, self.rules.len(), steps, &mut apply);
                })
            }),
            agrees: None,
            known: None,
        }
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

/// An operation that draws its own arguments.
#[cfg(feature = "hegel")]
type Rule<M, F> = dyn Fn(&mut M, &mut F, &hegel::TestCase);
