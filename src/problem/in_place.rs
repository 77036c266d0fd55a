//! Solvers that write to their input, or to a scratch value.

#![warn(missing_docs)]

#[cfg(feature = "bench")]
use std::hint::black_box;
use std::marker::PhantomData;
use std::sync::Arc;
#[cfg(feature = "bench")]
use std::{sync::Mutex, time::Duration};

use super::builder::{Output, Problem};
use super::fault::RunError;
#[cfg(feature = "bench")]
use super::solver::Clock;
use super::solver::{DynAnswer, Solver, Terms};
use crate::source::{Generator, Input, Value, erase};
#[cfg(feature = "bench")]
use crate::support::threads::lock;

impl<I: Input + PartialEq> Problem<I, I> {
    /// A problem whose solvers change their input, as a sort does. Each gets a copy, and what it
    /// leaves there is its answer. Benchmarks do not time the copying.
    ///
    /// ```
    /// use twincheck::{Problem, Search, generate};
    ///
    /// let problem = Problem::in_place("sort", generate::any::<Vec<u8>>(), |a| a.sort())
    ///     .solver_in_place("by-seven-bits", |a| a.sort_by_key(|byte| byte & 0x7f));
    /// assert_eq!(Search::new().run(&problem).counterexamples()[0].input().len(), 2);
    /// ```
    pub fn in_place(
        name: &str,
        inputs: impl Generator<Input = I>,
        reference: impl Fn(&mut I) + Send + Sync + 'static,
    ) -> Self {
        Problem::with_reference(name, erase(inputs), Arc::new(InPlace(reference, PhantomData)))
    }

    /// Adds a solver that changes its input.
    ///
    /// # Panics
    /// If the name is taken.
    #[must_use]
    pub fn solver_in_place(
        self,
        name: &str,
        solve: impl Fn(&mut I) + Send + Sync + 'static,
    ) -> Self {
        self.with_solver(name, Arc::new(InPlace(solve, PhantomData)))
    }
}

struct InPlace<I, F>(F, PhantomData<fn(&I)>);

impl<I: Input, F: Fn(&mut I) + Send + Sync> Solver for InPlace<I, F> {
    fn run(&self, input: &dyn Value, _: &Terms) -> Result<DynAnswer, RunError> {
        let mut copy = input.get::<I>().clone();
        (self.0)(&mut copy);
        Ok(DynAnswer::new(copy))
    }

    #[cfg(feature = "bench")]
    fn time(&self, inputs: &[&dyn Value], clock: Clock) -> Duration {
        let mut copies: Vec<I> = inputs.iter().map(|input| input.get::<I>().clone()).collect();
        let start = clock();
        for copy in &mut copies {
            (self.0)(black_box(copy));
        }
        clock() - start
    }
}

impl<I: Input, O: Output> Problem<I, O> {
    /// Adds a solver that works in a scratch value, such as a buffer, which `new` makes. It is
    /// checked with a new one, with one that it has used on the same input, and with one that it has used
    /// on a longer input. Benchmarks keep one throughout.
    ///
    /// # Panics
    /// If the name is taken.
    #[must_use]
    pub fn solver_with_scratch<S: Send + 'static>(
        self,
        name: &str,
        new: impl Fn() -> S + Send + Sync + 'static,
        solve: impl Fn(&I, &mut S) -> O + Send + Sync + 'static,
    ) -> Self {
        let solver = WithScratch {
            new,
            solve,
            #[cfg(feature = "bench")]
            kept: Mutex::new(None),
            types: PhantomData,
        };
        self.with_solver(name, Arc::new(solver))
    }
}

struct WithScratch<I, S, N, F> {
    new: N,
    solve: F,
    /// The one value that benchmarks use.
    #[cfg(feature = "bench")]
    kept: Mutex<Option<S>>,
    types: PhantomData<fn(&I, S)>,
}

impl<I: Input, O: Output, S: Send, N, F> Solver for WithScratch<I, S, N, F>
where
    N: Fn() -> S + Send + Sync,
    F: Fn(&I, &mut S) -> O + Send + Sync,
{
    fn run(&self, input: &dyn Value, _: &Terms) -> Result<DynAnswer, RunError> {
        Ok(DynAnswer::new((self.solve)(input.get(), &mut (self.new)())))
    }

    fn run_after(&self, earlier: &dyn Value, input: &dyn Value) -> Result<DynAnswer, RunError> {
        let mut scratch = (self.new)();
        (self.solve)(earlier.get(), &mut scratch);
        Ok(DynAnswer::new((self.solve)(input.get(), &mut scratch)))
    }

    #[cfg(feature = "bench")]
    fn time(&self, inputs: &[&dyn Value], clock: Clock) -> Duration {
        let (inputs, mut kept): (Vec<&I>, _) =
            (inputs.iter().map(|input| input.get()).collect(), lock(&self.kept));
        let scratch = kept.get_or_insert_with(&self.new);
        let start = clock();
        for &input in &inputs {
            drop(black_box((self.solve)(black_box(input), scratch)));
        }
        clock() - start
    }

    fn has_scratch(&self) -> bool {
        true
    }
}

#[cfg(all(test, feature = "bench"))]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local!(static TICKS: Cell<u64> = const { Cell::new(0) });

    #[derive(Debug)]
    struct DearToCopy;

    impl Clone for DearToCopy {
        fn clone(&self) -> Self {
            TICKS.set(TICKS.get() + 1000);
            DearToCopy
        }
    }

    #[test]
    fn the_copy_is_not_timed() {
        let solver = InPlace(|_: &mut DearToCopy| TICKS.set(TICKS.get() + 1), PhantomData);
        let time = solver.time(&[&DearToCopy, &DearToCopy], || Duration::from_secs(TICKS.get()));
        assert_eq!(time.as_secs(), 2);
    }
}
