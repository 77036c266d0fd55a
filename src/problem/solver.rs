//! Anything that answers an input.

use std::any::Any;
#[cfg(feature = "bench")]
use std::hint::black_box;
use std::marker::PhantomData;
use std::ops::Range;
use std::time::Duration;

use super::fault::RunError;
use crate::source::Value;

/// How a run is started.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// On a warm runner, if the solver has one.
    Warm,
    /// As the user would run it by hand.
    Standalone,
    /// Likewise, with its peak memory watched.
    Timed,
}

/// What the judge allows one run.
#[derive(Clone, Copy)]
pub struct Terms {
    pub mode: Mode,
    /// A solver that can be stopped is stopped after this long.
    pub limit: Duration,
    /// Whether it may [decline](RunError::Declined) an input that it expects to be too slow on.
    pub may_decline: bool,
    /// Whether a panic is an answer, for a solver that has more to say of it than that it happened.
    pub may_panic: bool,
}

impl Terms {
    pub const UNLIMITED: Terms = Terms {
        mode: Mode::Standalone,
        limit: Duration::MAX,
        may_decline: false,
        may_panic: false,
    };
}

/// An answer of any type. It is not `Debug`, so that it cannot be mistaken for the [`Value`] inside it.
pub struct DynAnswer(pub(crate) Box<dyn Value>);

impl DynAnswer {
    pub fn new(value: impl Value) -> DynAnswer {
        DynAnswer(Box::new(value))
    }

    pub fn value(&self) -> &dyn Value {
        &*self.0
    }

    pub(crate) fn into_inner<O: Any>(self) -> O {
        let Ok(answer) = (self.0 as Box<dyn Any>).downcast() else {
            unreachable!("a problem's answers have its type")
        };
        *answer
    }
}

/// What a run cost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub elapsed: Duration,
    /// The same as `elapsed` where the system does not tell.
    pub cpu: Duration,
    /// As last seen while it ran, or 0 if that was not asked for.
    pub peak_bytes: u64,
}

/// A measured run that gave an answer.
pub struct Solved {
    pub answer: DynAnswer,
    pub usage: Usage,
}

#[cfg(feature = "bench")]
pub type Clock = fn() -> Duration;

/// A Rust function, a SIMD level or a user's program.
pub trait Solver: Send + Sync {
    /// It may panic, which is a crash.
    fn run(&self, input: &dyn Value, terms: &Terms) -> Result<DynAnswer, RunError>;

    /// Likewise, with what the run cost, if this solver can tell.
    fn measure(&self, input: &dyn Value, terms: &Terms) -> Result<Solved, RunError> {
        Ok(Solved { answer: self.run(input, terms)?, usage: Usage::default() })
    }

    /// How long it takes for all of `inputs` by `clock`, without what only the harness needs.
    #[cfg(feature = "bench")]
    fn time(&self, inputs: &[&dyn Value], clock: Clock) -> Duration {
        let start = clock();
        for &input in inputs {
            drop(black_box(self.run(input, &Terms::UNLIMITED)));
        }
        clock() - start
    }

    /// The limit that it has on this input, if it has one of its own.
    fn time_limit(&self, _input: &dyn Value) -> Option<Duration> {
        None
    }

    /// Whether [`Mode::Warm`] differs from [`Mode::Standalone`].
    fn is_warm(&self) -> bool {
        false
    }

    /// Makes them the same from now on.
    fn go_cold(&self) {}

    /// The numbers of the other ways in which it can be handed its output.
    fn other_placements(&self) -> Range<usize> {
        0..0
    }

    fn run_placed(&self, input: &dyn Value, _placement: usize) -> Result<DynAnswer, RunError> {
        self.run(input, &Terms::UNLIMITED)
    }

    /// Whether [`run_after`](Self::run_after) is worth checking.
    fn has_scratch(&self) -> bool {
        false
    }

    /// Runs with a scratch value that it has just used on an `earlier` input.
    fn run_after(&self, _earlier: &dyn Value, input: &dyn Value) -> Result<DynAnswer, RunError> {
        self.run(input, &Terms::UNLIMITED)
    }
}

/// A Rust function that takes an `I`.
pub(super) struct Function<I, F>(pub(super) F, pub(super) PhantomData<fn(&I)>);

impl<I: Any, O: Value, F: Fn(&I) -> O + Send + Sync> Solver for Function<I, F> {
    fn run(&self, input: &dyn Value, _: &Terms) -> Result<DynAnswer, RunError> {
        Ok(DynAnswer::new((self.0)(input.get())))
    }

    #[cfg(feature = "bench")]
    fn time(&self, inputs: &[&dyn Value], clock: Clock) -> Duration {
        let inputs: Vec<&I> = inputs.iter().map(|input| input.get()).collect();
        let start = clock();
        for &input in &inputs {
            drop(black_box((self.0)(black_box(input))));
        }
        clock() - start
    }
}
