//! The `cargo test` entry: one search, set up from proptest's environment variables.
//!
//! The test starts itself again as a [`child`], which a solver may kill. If one does, the [`parent`]
//! repeats the cases that were under way, in new children that know the [`journal`] of the last.

mod child;
mod journal;
mod launcher;
mod parent;
mod place;
mod settings;
mod watchdog;

use std::io::{self, Write};
use std::{env, process};

pub use self::place::Place;
use self::settings::{IN_PROCESS, Verdict, is_set, search};
use crate::problem::{DynProblem, Problem};
use crate::search::Options;

/// Declares a `#[test]` that checks every solver of a [`Problem`] against its reference.
///
/// `tests!(problem())` names the test `solvers_agree`; `tests!(first: a(), second: b())` declares
/// several. Failures are saved in `proptest-regressions/` beside the calling crate's `Cargo.toml`,
/// and replayed first. Attributes go before a test.
///
/// ```
/// # fn problem(_: usize) -> twincheck::Problem<u8, u8> { unimplemented!() }
/// twincheck::tests! {
///     short: problem(100),
///     #[ignore = "it takes a minute"]
///     long: problem(1_000_000),
/// }
/// ```
///
/// It runs 4,096 random cases, and then goes on for about a second. Among its inputs are the numbers and
/// strings that this file and the package's `src/` spell out.
///
/// The search runs in a process of its own, so a solver that hangs, aborts, overflows its stack or
/// segfaults is shrunk and saved like any other. What solvers print is shown only for the final input.
///
/// | Variable | Effect |
/// |---|---|
/// | `PROPTEST_CASES` | Just so many random cases, and no more time. [`Problem::cases`] is for one problem |
/// | `TWINCHECK_TIME` | Search for this long, such as `10m`. With `PROPTEST_CASES`, until either is reached |
/// | `PROPTEST_RNG_SEED` | Another seed. It is fixed by default, so that every run starts with the same cases |
/// | `PROPTEST_TIMEOUT` | The [limit](Problem::timeout) for one run, in milliseconds |
/// | `PROPTEST_DISABLE_FAILURE_PERSISTENCE` | Neither save failures nor replay them |
/// | `TWINCHECK_STATISTICS=1` | Print [what was covered](crate::Search::statistics), on a pass too |
/// | `TWINCHECK_IN_PROCESS=1` | No second process, for a debugger or to see every print. Under Miri it is always so |
#[macro_export]
macro_rules! tests {
    ($($tests:tt)+) => {
        $crate::__tests!([] $($tests)+);
    };
}

/// Takes one attribute or one test at a time, since an expression too may start with an attribute.
#[doc(hidden)]
#[macro_export]
macro_rules! __tests {
    ([]) => {};
    ([$($seen:tt)*] #[$($attribute:tt)*] $($rest:tt)+) => {
        $crate::__tests!([$($seen)* #[$($attribute)*]] $($rest)+);
    };
    // A test cannot have the name of the function that it calls, so it then goes in a module.
    ($seen:tt $name:ident: $function:ident($($arguments:tt)*) $(.$method:ident $more:tt)* $(, $($rest:tt)*)?) => {
        $crate::__named_test!($seen $name, $function, $function($($arguments)*) $(.$method $more)*);
        $crate::__tests!([] $($($rest)*)?);
    };
    ($seen:tt $name:ident: $problem:expr $(, $($rest:tt)*)?) => {
        $crate::__test!($seen $name, $problem);
        $crate::__tests!([] $($($rest)*)?);
    };
    ($seen:tt $problem:expr $(,)?) => {
        $crate::__test!($seen solvers_agree, $problem);
    };
}

#[doc(hidden)]
#[macro_export]
#[rustfmt::skip] // It would indent the inner macro further on every run.
macro_rules! __named_test {
    ($attributes:tt $name:ident, $function:ident, $problem:expr) => {
        macro_rules! __twincheck_by_name {
            ($name) => {
                #[cfg(test)]
                mod $name {
                    use super::*;
                    $crate::__test!($attributes solvers_agree, $problem);
                }
            };
            ($function) => {
                $crate::__test!($attributes $name, $problem);
            };
        }
        __twincheck_by_name!($function);
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __test {
    ([$($attributes:tt)*] $name:ident, $problem:expr) => {
        #[test]
        $($attributes)*
        fn $name() {
            let place = $crate::__private::Place {
                test: ::std::concat!(::std::module_path!(), "::", ::std::stringify!($name)),
                file: ::std::file!(),
                package: ::std::option_env!("CARGO_PKG_NAME"),
                root: ::std::env!("CARGO_MANIFEST_DIR"),
            };
            if !place.ran_in_child_process() {
                place.test(&$problem);
                place.end_if_in_child();
            }
        }
    };
}

impl Place {
    /// Runs the test in a child process, and panics if it fails. False if it is for this process to run.
    #[track_caller]
    pub fn ran_in_child_process(&self) -> bool {
        if self.is_in_child() {
            journal::Entry::Hello.send();
            return false;
        }
        let is_wanted = !cfg!(miri) && !is_set(IN_PROCESS);
        let Some(verdict) = is_wanted.then(|| parent::supervise(self.name())).flatten() else {
            return false;
        };
        conclude(verdict);
        true
    }

    /// Runs the search here.
    #[track_caller]
    pub fn test<I, O>(&self, problem: &Problem<I, O>) {
        self.test_erased(&problem.data);
    }

    #[track_caller]
    fn test_erased(&self, problem: &DynProblem) {
        match self.is_in_child() {
            true => child::serve(problem, self),
            false => conclude(search(problem, self, Options::default()).1),
        }
    }

    /// The harness must not have the last word there: under `#[should_panic]` it would turn a pass into a failure.
    pub fn end_if_in_child(&self) {
        if self.is_in_child() {
            process::exit(0);
        }
    }

    fn is_in_child(&self) -> bool {
        env::var_os(child::CHILD).is_some_and(|test| test == self.name())
    }
}

#[track_caller]
fn conclude(Verdict { has_passed, text }: Verdict) {
    assert!(has_passed, "{text}");
    // This is written directly, since the test harness hides what a passing test prints.
    let _ = io::stderr().write_all(text.as_bytes());
}
