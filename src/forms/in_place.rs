//! Solvers that write to their input, or to a scratch value.

use std::sync::{Mutex, PoisonError};

use crate::engine::Output;
use crate::engine::solver::{Halt, Mode, Solver, catch_crash};
use crate::{Generator, Input, Problem};

impl<I: Input + PartialEq> Problem<I, I> {
    /// A problem whose solvers change their input, as a sort does. Each gets a copy, and what it
    /// leaves there is its answer.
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
        Problem::new(name, inputs, on_a_copy(reference))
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
        self.solver(name, on_a_copy(solve))
    }
}

fn on_a_copy<I: Clone>(solve: impl Fn(&mut I)) -> impl Fn(&I) -> I {
    move |input| {
        let mut copy = input.clone();
        solve(&mut copy);
        copy
    }
}

impl<I: Input, O: Output> Problem<I, O> {
    /// Adds a solver that works in a scratch value, such as a buffer, which `new` makes. It is
    /// checked with a new one, and again with one that it has used. Benchmarks keep one throughout.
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
        self.with_solver(name, WithScratch { new, solve, kept: Mutex::new(None) })
    }
}

struct WithScratch<S, N, F> {
    new: N,
    solve: F,
    kept: Mutex<Option<S>>,
}

impl<I, O, S: Send, N, F> Solver<I, O> for WithScratch<S, N, F>
where
    N: Fn() -> S + Send + Sync,
    F: Fn(&I, &mut S) -> O + Send + Sync,
{
    /// A check never shares a scratch value between inputs, so that a failure needs only its own.
    fn run(&self, input: &I, mode: Mode) -> Result<O, Halt> {
        catch_crash(|| {
            if mode == Mode::Timed {
                let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
                return (self.solve)(input, kept.get_or_insert_with(&self.new));
            }
            let mut scratch = (self.new)();
            if mode == Mode::Reused {
                (self.solve)(input, &mut scratch);
            }
            (self.solve)(input, &mut scratch)
        })
    }

    fn has_scratch(&self) -> bool {
        true
    }
}
