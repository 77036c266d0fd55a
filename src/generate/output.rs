//! Solvers that fill a slice.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;
#[cfg(feature = "bench")]
use std::{hint::black_box, time::Duration};

use super::Any;
use super::guarded::Buffer;
use crate::choice::Draw;
use crate::memory::{ALIGNMENT, Placement};
#[cfg(feature = "bench")]
use crate::problem::Clock;
use crate::problem::{DynAnswer, FailureKind, Length, Problem, RunError, Solver, Terms};
use crate::source::{Generator, Input, Value, erase};
use crate::values::{Purpose, Random, Scale};

/// So many values of dirt repeat through an output. It is prime, so that they fall on every lane.
const DIRT: usize = 61;

/// What a solver that fills a slice may return: `()`, or as a `usize` how many items it has written.
///
/// ```
/// use twincheck::{Problem, generate::*};
///
/// fn encoder<W: Written>(reference: fn(&Buffer, &mut [u8]) -> W) -> Problem<Buffer, Vec<u8>> {
///     Problem::with_output("encode", bytes(0..=500), |input| 2 * input.len(), reference)
/// }
/// ```
pub trait Written: Count {}

impl Written for () {}

impl Written for usize {}

pub trait Count: 'static {
    fn count(self) -> Option<usize>;
}

impl Count for () {
    fn count(self) -> Option<usize> {
        None
    }
}

impl Count for usize {
    fn count(self) -> Option<usize> {
        Some(self)
    }
}

impl<I: Input, T: Any + PartialEq> Problem<I, Vec<T>> {
    /// A problem whose solvers fill a slice of the `length` that the input calls for. What they leave there
    /// is their answer, or as much of it as they say that they have written.
    ///
    /// The slice comes full of junk, which is the same for every solver. It is guarded as a [`Buffer`] is, and
    /// each solver runs with it at the end of a page, at the start of one, and misaligned.
    ///
    /// ```
    /// use twincheck::{Problem, Search, generate};
    ///
    /// let problem = Problem::with_output("bits", generate::bytes(0..=99), |all| all.len(), |all, out| {
    ///     out.iter_mut().zip(all.iter()).for_each(|(bit, byte)| *bit = byte & 1);
    /// })
    /// .solver_with_output("expects-zeros", |all, out| {
    ///     out.iter_mut().zip(all.iter()).for_each(|(bit, byte)| *bit |= byte & 1);
    /// });
    /// assert_eq!(Search::new().run(&problem).counterexamples()[0].input()[..], [0]);
    /// ```
    pub fn with_output<W: Written>(
        name: &str,
        inputs: impl Generator<Input = I>,
        length: impl Fn(&I) -> usize + Send + Sync + 'static,
        reference: impl Fn(&I, &mut [T]) -> W + Send + Sync + 'static,
    ) -> Self {
        let length: Arc<Length> = Arc::new(move |input| length(input.get()));
        let mut problem = Problem::with_reference(
            name,
            erase(inputs),
            Filler::shared(Arc::clone(&length), reference),
        );
        problem.data.output_length = Some(length);
        problem
    }

    /// Adds a solver that fills a slice.
    ///
    /// # Panics
    /// If the name is taken, or the problem was not made by [`with_output`](Self::with_output).
    #[must_use]
    pub fn solver_with_output<W: Written>(
        self,
        name: &str,
        solve: impl Fn(&I, &mut [T]) -> W + Send + Sync + 'static,
    ) -> Self {
        let length = self
            .data
            .output_length
            .clone()
            .expect("`solver_with_output` needs a problem from `with_output`");
        self.with_solver(name, Filler::shared(length, solve))
    }
}

struct Filler<I, T, F> {
    length: Arc<Length>,
    dirt: Vec<T>,
    solve: F,
    input: PhantomData<fn(&I)>,
}

impl<I: Input, T: Any, W: Written, F: Fn(&I, &mut [T]) -> W + Send + Sync + 'static>
    Filler<I, T, F>
{
    fn shared(length: Arc<Length>, solve: F) -> Arc<dyn Solver> {
        let (items, purpose) = (T::generator(), Purpose::Extreme(Some(Scale::Uniform)));
        let draw = |seed| items.draw(&mut Draw::from(Random::seeded(seed, 1).for_purpose(purpose)));
        Arc::new(Filler {
            length,
            dirt: (0..).filter_map(draw).take(DIRT).collect(),
            solve,
            input: PhantomData,
        })
    }

    fn output(&self, input: &dyn Value, placement: usize) -> Buffer<T> {
        let length = (self.length)(input);
        let mut items = Vec::with_capacity(length + DIRT);
        items.extend_from_slice(&self.dirt[length % DIRT..]);
        while items.len() < length {
            items.extend_from_slice(&self.dirt);
        }
        // This goes through every offset as the length grows, and at another pace than the end does.
        let misaligned = (1 + length + length / ALIGNMENT) * align_of::<T>() % ALIGNMENT;
        Buffer::placed(
            &items[..length],
            [Placement::AtEnd, Placement::Offset(0), Placement::Offset(misaligned)][placement],
        )
    }
}

impl<I: Input, T: Any, W: Written, F: Fn(&I, &mut [T]) -> W + Send + Sync + 'static> Solver
    for Filler<I, T, F>
{
    fn run(&self, input: &dyn Value, _: &Terms) -> Result<DynAnswer, RunError> {
        self.run_placed(input, 0)
    }

    fn other_placements(&self) -> Range<usize> {
        1..3
    }

    fn run_placed(&self, input: &dyn Value, placement: usize) -> Result<DynAnswer, RunError> {
        let mut output = self.output(input, placement);
        let count = (self.solve)(input.get(), &mut output).count().unwrap_or(output.len());
        let too_many = || {
            RunError::fault(
                FailureKind::WrongAnswer,
                format!("it says that it wrote {count} items, to a slice of {}", output.len()),
            )
        };
        Ok(DynAnswer::new(output.get(..count).ok_or_else(too_many)?.to_vec()))
    }

    #[cfg(feature = "bench")]
    fn time(&self, inputs: &[&dyn Value], clock: Clock) -> Duration {
        let mut runs =
            Vec::from_iter(inputs.iter().map(|&input| (input.get::<I>(), self.output(input, 1))));
        let start = clock();
        for (input, output) in &mut runs {
            black_box((self.solve)(black_box(input), black_box(output)));
        }
        clock() - start
    }
}
