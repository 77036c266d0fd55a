//! Gives one declaration of a test to every tool, so that they share its domain and reference.
//!
//! A search has a process to itself, and ends it with its verdict.

#[cfg(feature = "hegel")]
pub mod for_hegel;
pub mod for_proptest;
mod structure;

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::exit;
use std::sync::Arc;
use std::time::{Duration, Instant};

use twincheck::{Answer, Generator, Input, Problem, Search};

pub use structure::Structure;

/// What each tool gets for each seed.
pub const TIME: Duration = Duration::from_secs(1);

/// The exit codes of a search.
pub const MISSED: i32 = 0;
pub const NO_VERDICT: i32 = 2;
pub const FOUND: i32 = 10;

/// One set of values, as each tool draws it.
pub struct Domain<T> {
    pub twincheck: Arc<dyn Generator<Input = T>>,
    pub proptest: proptest::strategy::BoxedStrategy<T>,
    #[cfg(feature = "hegel")]
    pub hegel: hegel::generators::BoxedGenerator<'static, T>,
}

/// A [`Domain`]. The expression is read with the names of `twincheck::generate`, and again with
/// those of each other tool's module here.
macro_rules! domain {
    ($values:expr) => {
        $crate::harness::Domain {
            twincheck: {
                #[allow(unused_imports)]
                use twincheck::generate::*;
                std::sync::Arc::new($values)
            },
            proptest: {
                use $crate::harness::for_proptest::*;
                boxed($values)
            },
            #[cfg(feature = "hegel")]
            hegel: {
                use $crate::harness::for_hegel::*;
                boxed($values)
            },
        }
    };
}
pub(crate) use domain;

/// The start of a structure that is made from nothing.
pub fn nothing() -> Domain<()> {
    Domain { twincheck: Arc::new(()), ..domain!(just(())) }
}

/// A row of the table. Each search takes a seed.
pub struct Bug {
    pub release: &'static str,
    pub summary: &'static str,
    /// Also takes the time for shrinking, and prints the input.
    pub twincheck: Box<dyn Fn(u64, Duration)>,
    pub proptest: Box<dyn Fn(u64)>,
    #[cfg(feature = "hegel")]
    pub hegel: Box<dyn Fn(u64)>,
    agrees: Option<Box<AgreesOnAny>>,
    known: Option<Box<dyn Any>>,
}
type AgreesOnAny = dyn Fn(&dyn Any) -> bool;

impl Bug {
    /// A function that must return what its reference does.
    pub fn function<I: Input, O: Answer>(
        release: &'static str,
        summary: &'static str,
        domain: Domain<I>,
        reference: fn(&I) -> O,
        real: fn(&I) -> O,
    ) -> Bug {
        let problem = Problem::new(release, domain.twincheck, reference).solver("real", real);
        let agrees = move |input: &I| reference(input) == real(input);
        Bug {
            release,
            summary,
            twincheck: Box::new(move |seed, shrinking| search(&problem, seed, shrinking)),
            proptest: Box::new(move |seed| for_proptest::search(&domain.proptest, seed, agrees)),
            #[cfg(feature = "hegel")]
            hegel: Box::new(move |seed| {
                for_hegel::search(seed, |case| {
                    let input = case.draw_silent(&domain.hegel);
                    require(|| agrees(&input));
                })
            }),
            agrees: Some(Box::new(move |input| {
                let input = input.downcast_ref().expect("a known input has its domain's type");
                holds(|| agrees(input))
            })),
            known: None,
        }
    }

    /// Records an input that shows a function's bug, as proof that there is something to find. No
    /// tool sees it.
    pub fn fails_on(self, input: impl Any) -> Bug {
        Bug { known: Some(Box::new(input)), ..self }
    }

    pub fn passes_on_known_input(&self) -> bool {
        self.agrees.as_ref().zip(self.known.as_deref()).is_some_and(|(agrees, it)| agrees(it))
    }

    pub fn is_named(&self, part: &str) -> bool {
        format!("{} {}", self.release, self.summary).contains(part)
    }
}

fn search<I: Input, O: Answer>(problem: &Problem<I, O>, seed: u64, shrinking: Duration) {
    let report = Search::new().seed(seed).time(TIME).jobs(1).shrink_time(shrinking).run(problem);
    if let Some(error) = report.error() {
        eprintln!("{error}");
        exit(NO_VERDICT);
    }
    if let Some(counterexample) = report.counterexamples().first() {
        println!("{:?}", counterexample.input());
        exit(FOUND);
    }
}

fn holds(agrees: impl FnOnce() -> bool) -> bool {
    catch_unwind(AssertUnwindSafe(agrees)).unwrap_or(false)
}

/// Ends the search on a disagreement or a panic.
fn require(agrees: impl FnOnce() -> bool) {
    if !holds(agrees) {
        exit(FOUND);
    }
}

/// A time limit for tools that count cases. Call the result before each case.
fn timer() -> impl Fn() {
    let start = Instant::now();
    move || {
        if start.elapsed() >= TIME {
            exit(MISSED);
        }
    }
}
