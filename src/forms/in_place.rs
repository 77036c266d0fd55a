//! Solvers that write to their input, or to a scratch value.

use std::sync::Mutex;

#[cfg(feature = "bench")]
use {crate::engine::solver::Clock, std::time::Duration};

use crate::engine::Output;
use crate::engine::solver::{Halt, Mode, Solver, catch_crash};
use crate::engine::threads::lock;
use crate::{Generator, Input, Problem};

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
        Problem::with_reference(name, inputs, InPlace(reference))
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
        self.with_solver(name, InPlace(solve))
    }
}

struct InPlace<F>(F);

impl<I: Clone, F: Fn(&mut I) + Send + Sync> Solver<I, I> for InPlace<F> {
    fn run(&self, input: &I, _: Mode) -> Result<I, Halt> {
        let mut copy = input.clone();
        catch_crash(|| (self.0)(&mut copy)).map(|()| copy)
    }

    #[cfg(feature = "bench")]
    fn time(&self, inputs: &[I], clock: Clock) -> Result<Duration, Halt> {
        let mut copies = inputs.to_vec();
        catch_crash(|| {
            let start = clock();
            copies.iter_mut().for_each(|copy| (self.0)(std::hint::black_box(copy)));
            clock() - start
        })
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
                let mut kept = lock(&self.kept);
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

#[cfg(all(test, feature = "bench"))]
mod tests {
    use std::cell::Cell;

    use super::*;

    thread_local!(static TICKS: Cell<u64> = const { Cell::new(0) });

    struct DearToCopy;

    impl Clone for DearToCopy {
        fn clone(&self) -> Self {
            TICKS.set(TICKS.get() + 1000);
            DearToCopy
        }
    }

    #[test]
    fn the_copy_is_not_timed() {
        let solver = InPlace(|_: &mut DearToCopy| TICKS.set(TICKS.get() + 1));
        let time = solver.time(&[DearToCopy, DearToCopy], || Duration::from_secs(TICKS.get()));
        assert_eq!(time.unwrap().as_secs(), 2);
    }
}
