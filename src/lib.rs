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
//! | `fuzz/fuzz_targets/NAME.rs` | `#![no_main]` [`fuzz_target!`]`(problem());` | `cargo fuzz run NAME` |
//! | `benches/NAME.rs` | `benches!(problem());` | `cargo bench` |
//!
//! `benches!` needs the `bench` feature, `#[derive(Any)]` the `derive` feature, and the four built-in puzzles the
//! `problems` feature. In the repository, `docs/` is the manual, and `examples/own-problem` is a whole crate to copy.
//!
//! # Where inputs come from
//!
//! | You have | Use | A saved failure holds |
//! |---|---|---|
//! | numbers, text, regular expressions, bytes, vectors, tuples, matrices, graphs | [`Problem::new`] with [`generate`] | the value |
//! | structs and enums, generic or recursive | [`generate::any`] with `#[derive(Any)]` | the value and its choices |
//! | fields that depend on each other | [`generate::from_fn`] | the value and its choices |
//! | an `Arbitrary` type | [`generate::arbitrary`] or [`Problem::from_arbitrary`] | the value and its bytes |
//! | a proptest `Strategy` | [`generate::strategy`] or [`Problem::from_strategy`] | the value and its seed |
//! | edge cases by name, or a text format | a [`Generator`] of your own | what you print |
//!
//! All are shrunk, saved and fuzzed with no more code. A strategy gets the least: it shrinks only as
//! proptest would shrink it, coverage cannot guide it, and the search cannot vary it.
//!
//! [`Problem::valid_if`] adds a rule for inputs. [`Problem::example`] adds a known answer, which
//! also checks the reference.
//!
//! Declare the whole domain, and do not tune it. The search aims at the ends of vector blocks, nearly equal
//! arguments, nearly valid text, ties and carries. It keeps the inputs that give a new kind of answer, and varies
//! them. Where chance would never make a valid input, as for a file format, give it a few with
//! [`Problem::corpus`], or draw them with [`generate::regex`] and [`generate::corrupted`].
//! [`Problem::covers`] makes sure that valid ones do occur.
//!
//! # Other shapes of solver
//!
//! Each of these is a [`Problem`] too, and goes into the same three macros.
//!
//! **Several arguments, or slices.** The input is a tuple, and a closure takes it apart.
//!
//! ```
//! # use twincheck::{Problem, generate::*};
//! # fn fast(haystack: &[u8], needle: u8) -> Option<usize> { haystack.iter().position(|&it| it == needle) }
//! let inputs = (bytes(0..=5000), any::<u8>()); // At every alignment.
//! let find = Problem::new("find", inputs, |(all, one)| all.iter().position(|it| it == one))
//!     .solver("fast", |(all, one)| fast(all, *one));
//! ```
//!
//! **Unsafe code.** Those bytes are a [`Buffer`](generate::Buffer), and a read or a write outside it is a failure.
//! [`Problem::with_output`] hands solvers a guarded slice to fill, and [`Problem::only_if`] limits one to some CPUs.
//!
//! **Floats.** [`accept_ulps`](Problem::accept_ulps) and [`accept_within`](Problem::accept_within)
//! look through vectors and tuples. For any other rule there is [`accept_if`](Problem::accept_if),
//! and for an answer with no `==`, [`with_comparison`](Problem::with_comparison).
//!
//! ```
//! # use twincheck::{Problem, generate::*};
//! let sum = Problem::new("sum", vec(floats(0.0_f32..=1.0), 0..=100), |a| a.iter().sum::<f32>())
//!     .solver("backwards", |a| a.iter().rev().sum())
//!     .accept_within(1e-5);
//! ```
//!
//! **In place, or with a scratch buffer.**
//!
//! ```
//! # use twincheck::{Problem, generate::*};
//! # fn merge_sort(a: &[u32], _: &mut Vec<u32>) -> Vec<u32> { a.to_vec() }
//! let sort = Problem::in_place("sort", any::<Vec<u32>>(), |a| a.sort())
//!     .solver_in_place("unstable", |a| a.sort_unstable())
//!     .solver_with_scratch("merge", Vec::new, |a, buffer| merge_sort(a, buffer));
//! ```
//!
//! **A data structure.** Declare its operations on a plain [`Model`] and on the real thing.
//!
//! ```
//! # use std::collections::BinaryHeap;
//! # use twincheck::{Model, generate::*};
//! let heap = Model::new("heap", (), |()| Vec::<u8>::new())
//!     .against(|()| BinaryHeap::new())
//!     .operation("push", |_| any::<u8>())
//!     .runs(|v, &x| v.push(x), |h, &x| h.push(x))
//!     .operation("max", |_| ())
//!     .runs(|v, ()| v.iter().max().copied(), |h, ()| h.peek().copied())
//!     .problem();
//! # assert!(twincheck::Search::new().cases(300).run(&heap).agreed());
//! ```
//!
//! # When a test is green
//!
//! A search that found nothing must also have shown something. It is an error, with the remedy, if:
//!
//! - an operation of a [`Model`] never ran, or a class from [`covers`](Problem::covers) never occurred;
//! - every answer to a drawn input was `()`, `None`, NaN, an error or empty. If that is the one right answer, return a `bool`
//!   that says so;
//! - `valid_if` or a filter left only a handful of different inputs. If there are no more, narrow the
//!   generator to those.
//!
//! A domain that is small enough to go through passes, and so does a search of under 20 cases that you
//! asked for. `docs/verdicts.md` has the exact rules.
//!
//! # Hangs and crashes
//!
//! Under [`tests!`], a solver that hangs, aborts, overflows its stack or segfaults fails the test
//! with a shrunk, saved input. A hang is a minute on one input, unless you set a
//! [`timeout`](Problem::timeout). For a debugger, set `TWINCHECK_IN_PROCESS=1`.
//!
//! # Limits
//!
//! - [`Search`] runs solvers in your own process. It catches a panic, but not a hang or an abort.
//! - A panic in the *reference* is an error, not a counterexample: narrow the inputs, or use
//!   [`same_panics`](Problem::same_panics).
//! - A saved value that twincheck cannot parse is rebuilt from its choices, bytes or recipe. If the
//!   generator has changed so that those give another value, the test fails and says so; move the
//!   value, which the file shows, into an example.
//! - A saved value that a ready-made generator no longer draws, or that breaks a rule, is passed over with a
//!   warning.
//! - One input has at most 20 million values, and its generators nest at most 10,000 deep. A larger one is
//!   left out, with a warning.
//! - Solvers are called from several threads at once.

// Much that is public in these modules is only for `__private`. The files of the API turn it back on.
#![allow(missing_docs)]

// Each of these imports only from those above it. `tests/layers.rs` fails on a cycle of imports.
mod tuning;

mod support;

mod memory;

mod values;

mod choice;

mod shrink;

mod source;

mod problem;

mod store;

mod judge;

mod report;

mod search;

mod speed;

pub mod generate;

mod entry;

#[cfg(feature = "problems")]
pub mod problems;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use choice::Draw;
#[cfg(feature = "bench")]
pub use entry::bench::Bench;
pub use problem::{
    Answer, Answers, FailureKind, HasFloats, Holds, Model, Operation, Output, Problem, Steps,
};
pub use report::{Counterexample, Report};
pub use search::Search;
pub use shrink::OutOfTime;
pub use source::{Fails, Family, Generator, Input};

/// Makes doctests of the examples in the manual.
#[cfg(doctest)]
mod manual {
    macro_rules! pages {
        ($($name:ident $path:literal)+) => {$(
            #[doc = include_str!($path)]
            mod $name {}
        )+};
    }

    pages! {
        readme "../README.md"
        first_test "../docs/first-test.md"
        inputs "../docs/inputs.md"
        unsafe_code "../docs/unsafe.md"
        data_structures "../docs/data-structures.md"
        benchmarks "../docs/benchmarks.md"
        comparison "../docs/comparison.md"
    }
}
