//! Anything that answers an input.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
#[cfg(feature = "bench")]
use std::{hint::black_box, time::Duration};

use super::FailureKind;
use super::error::Cause;

/// How far a run's result must be trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// With any shortcut that the solver has.
    Quick,
    /// As the user would run it by hand.
    Exact,
    /// With whatever it keeps between runs already used once.
    Reused,
    /// For a benchmark.
    #[cfg_attr(not(any(feature = "bench", feature = "cli")), allow(dead_code))]
    Timed,
}

/// What a solver did wrong.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) kind: FailureKind,
    /// Differs from `kind` only once the fault has turned out to be flaky.
    pub(crate) first_seen_as: FailureKind,
    pub(crate) detail: String,
    /// What it printed before it failed.
    pub(crate) printed: String,
    /// Whether only the form of the answer is wrong.
    pub(crate) is_cosmetic: bool,
    /// Whether each sight of it costs a process.
    pub(crate) is_fatal: bool,
}

impl Fault {
    pub(crate) fn new(kind: FailureKind, detail: impl Into<String>) -> Self {
        let (detail, printed) = (detail.into(), String::new());
        Fault { kind, first_seen_as: kind, detail, printed, is_cosmetic: false, is_fatal: false }
    }

    /// For one that did not come on every run.
    pub(crate) fn into_flaky(self) -> Fault {
        let detail = format!("only some runs on this input end in: {}\n{}", self.kind, self.detail);
        Fault { kind: FailureKind::Flaky, detail, ..self }
    }
}

/// Why there is no acceptable answer.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Halt {
    #[error("{}", .0.detail)]
    Fault(Fault),
    /// The set-up is at fault, so no verdict can be trusted.
    #[error("{0}")]
    Broken(Cause),
}

#[cfg(feature = "bench")]
pub(crate) type Clock = fn() -> Duration;

pub(crate) trait Solver<I, O>: Send + Sync {
    fn run(&self, input: &I, mode: Mode) -> Result<O, Halt>;

    /// How long it takes for all of `inputs` by `clock`, without what only the harness needs.
    #[cfg(feature = "bench")]
    fn time(&self, inputs: &[I], clock: Clock) -> Result<Duration, Halt> {
        let start = clock();
        inputs
            .iter()
            .try_for_each(|input| black_box(self.run(black_box(input), Mode::Timed)).map(drop))?;
        Ok(clock() - start)
    }

    /// Whether `Mode::Quick` differs from `Mode::Exact`.
    fn takes_shortcuts(&self) -> bool {
        false
    }

    /// Makes them the same from now on.
    fn drop_shortcuts(&self) {}

    /// Whether `Mode::Reused` is worth checking.
    fn has_scratch(&self) -> bool {
        false
    }
}

/// A Rust function, whose panic is a crash.
pub(crate) struct Function<F>(pub(crate) F);

impl<I, O, F: Fn(&I) -> O + Send + Sync> Solver<I, O> for Function<F> {
    fn run(&self, input: &I, _: Mode) -> Result<O, Halt> {
        catch_crash(|| (self.0)(input))
    }

    #[cfg(feature = "bench")]
    fn time(&self, inputs: &[I], clock: Clock) -> Result<Duration, Halt> {
        catch_crash(|| {
            let start = clock();
            inputs.iter().for_each(|input| drop(black_box((self.0)(black_box(input)))));
            clock() - start
        })
    }
}

pub(crate) fn catch_crash<T>(work: impl FnOnce() -> T) -> Result<T, Halt> {
    catch_quietly(work).map_err(|message| Halt::Fault(Fault::new(FailureKind::Crash, message)))
}

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static LAST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Catches a panic before the panic hook sees it: the default hook would print thousands of
/// messages while shrinking, and libFuzzer's would abort. Other panics reach the hook as before.
pub(crate) fn catch_quietly<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    let outer = start_catching();
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.map_err(message_of)
}

/// Says whether panics were being caught already.
fn start_catching() -> bool {
    static WRAP_HOOK: Once = Once::new();
    WRAP_HOOK.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |info| match CATCHING.get() {
            true => LAST_PANIC.set(Some(info.to_string())),
            false => hook(info),
        }));
    });
    CATCHING.replace(true)
}

/// The hook has seen the place too, which the payload lacks.
fn message_of(_payload: Box<dyn Any + Send>) -> String {
    LAST_PANIC.take().unwrap_or_else(|| "panicked".to_owned())
}
