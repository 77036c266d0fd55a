//! Checks a fast solver against a naive reference and, when they differ, hands back a small input
//! that shows why.
//!
//! # Declare the problem once
//!
//! A [`Problem`] is a name, a source of inputs, a reference that is obviously right, and the
//! solvers that must agree with it.
//!
//! ```
//! use twincheck::{Problem, generate};
//!
//! fn slow(a: &[i64]) -> i64 {
//!     let windows = (1..=a.len()).flat_map(|length| a.windows(length));
//!     windows.map(|window| window.iter().sum()).max().unwrap()
//! }
//!
//! fn fast(a: &[i64]) -> i64 {
//!     let (mut best, mut here) = (0, 0); // The bug: `best` should start at `a[0]`.
//!     for x in a {
//!         here = x + here.max(0);
//!         best = best.max(here);
//!     }
//!     best
//! }
//!
//! pub fn problem() -> Problem<Vec<i64>, i64> {
//!     let arrays = generate::vec(-1000..=1000, 1..=100);
//!     Problem::new("max-subarray", arrays, |a| slow(a)).solver("kadane", |a| fast(a))
//! }
//!
//! let report = twincheck::Search::new().cases(1000).run(&problem());
//! assert_eq!(report.counterexamples()[0].input(), &[-1]);
//! ```
//!
//! # Use it three ways
//!
//! | File | Contents | Command |
//! |---|---|---|
//! | any module or test file | [`tests!`]`(problem());` | `cargo test` |
//! | `fuzz/fuzz_targets/NAME.rs` | `#![no_main]` [`fuzz_target!`]`(my_crate::problem());` | `cargo fuzz run NAME` |
//! | `benches/NAME.rs` | `benches!(my_crate::problem());` | `cargo bench` |
//!
//! Depend on the crate with `default-features = false`, and add the `bench` feature for
//! `benches!`. `examples/own-problem` in the repository is a whole crate to copy.
//!
//! # Where inputs come from
//!
//! | You have | Use | A saved failure holds |
//! |---|---|---|
//! | integers, strings, vectors, tuples | [`Problem::new`] with [`generate`] | the value |
//! | fields that depend on each other, enums, recursive types | [`generate::from_fn`] | the value and its choices |
//! | an `Arbitrary` type | [`Problem::from_arbitrary`] | the value and its bytes |
//! | a proptest `Strategy` | [`Problem::from_strategy`] | the value and its recipe |
//! | edge cases by name, or a text format | a [`Generator`] of your own | what you print |
//!
//! All are shrunk, saved and fuzzed with no more code. A strategy gets the least: it shrinks only as
//! proptest would shrink it, and coverage cannot guide it.
//!
//! [`Problem::valid_if`] adds a rule for inputs. [`Problem::accept_if`] replaces `==`, for floats
//! or for several right answers. [`Problem::example`] adds a known answer, which also checks the
//! reference.
//!
//! # Limits
//!
//! - Solvers run in your process. A panic is a counterexample, but a hang hangs the test, and an
//!   abort, a stack overflow or `panic = "abort"` ends it with no report. The fuzzer catches both.
//! - A panic in the *reference* is an error, not a counterexample: narrow the inputs.
//! - A saved value that twincheck cannot parse is rebuilt from its choices, bytes or recipe. If the
//!   generator has changed so that those give another value, the test fails and says so; move the
//!   value, which the file shows, into an example.
//! - Solvers are called from several threads at once.

#[cfg(feature = "cli")]
mod cli;
mod engine;
mod entry;
pub mod generate;
#[cfg(feature = "problems")]
mod grid;
#[cfg(feature = "cli")]
mod input_spec;
#[cfg(feature = "problems")]
pub mod problems;
#[cfg(feature = "cli")]
mod program;

pub use engine::{
    Answer, Counterexample, Draw, Fails, FailureKind, Family, Generator, Input, OutOfTime, Problem,
    Report, Search,
};
#[cfg(feature = "bench")]
pub use entry::bench::Bench;

/// What the macros expand to. Not part of the API.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "cli")]
    pub use crate::cli::run as run_cli;
    pub use crate::entry::fuzz::{LazyTarget, Target, fuzz};
    pub use crate::entry::test::test;
    #[cfg(feature = "cli")]
    pub use crate::input_spec::exercise as exercise_spec;
}
