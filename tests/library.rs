//! The library as a downstream crate uses it.

mod in_process;

use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use arbitrary::Arbitrary;
use pretty_assertions::assert_eq;
use proptest::strategy::Strategy;
use twincheck::generate::{any, string, vec};
use twincheck::{Answer, FailureKind, Input, Problem, Search};

fn shrunk<I: Input, O: Answer>(problem: &Problem<I, O>) -> I {
    let report = Search::new().cases(5000).run(problem);
    report.counterexamples().first().unwrap_or_else(|| panic!("{report}")).input().clone()
}

fn sum() -> Problem<Vec<i32>, i64> {
    Problem::new("sum", any::<Vec<i32>>(), |a| a.iter().map(|&x| i64::from(x)).sum())
}

#[test]
fn plain_types_shrink_to_their_simplest_failure() {
    let wrapping =
        sum().solver("i32", |a| a.iter().fold(0_i32, |sum, &x| sum.wrapping_add(x)).into());
    assert_eq!(shrunk(&wrapping).len(), 2);
    let bytes =
        Problem::new("length", any::<String>(), |s| s.chars().count()).solver("bytes", String::len);
    assert_eq!(shrunk(&bytes), "é");
    let inputs = (string("abc", 0..=50), vec(5..=1000_u32, 0..=9));
    let pair = Problem::new("pair", inputs, |_| false)
        .solver("both", |(s, a)| s.contains("ba") && a.len() > 1);
    assert_eq!(shrunk(&pair), ("ba".to_owned(), vec![5, 5]));
}

#[derive(Arbitrary, Clone, Debug, PartialEq)]
struct Order {
    prices: Vec<u16>,
    member: bool,
}

fn orders() -> Problem<Order, bool> {
    Problem::from_arbitrary("orders", |_| false)
        .solver("bulk", |it: &Order| it.prices.len() >= 12 && it.member)
}

fn long_lists(most: u32) -> Problem<Vec<u32>, bool> {
    let strategy = move || proptest::collection::vec(0..most, 0..20).boxed();
    Problem::from_strategy("lists", strategy, |_| false)
        .solver("large", |a| a.iter().any(|&x| x >= 500))
}

#[test]
fn arbitrary_types_grow_long_and_shrink() {
    assert_eq!(shrunk(&orders()), Order { prices: vec![0; 12], member: true });
}

#[test]
fn strategies_shrink_by_their_own_rules() {
    assert_eq!(shrunk(&long_lists(1000)), [500]);
}

#[test]
fn saved_failures_come_first_and_outlive_a_changed_generator() {
    let folder = tempfile::tempdir().unwrap();
    let search = Search::new().cases(500).regressions(folder.path());
    let within =
        |most| Problem::new("a/b", 0..=most, |_: &u32| false).solver("large", |&n| n >= 70);
    assert!(!search.run(&within(100)).agreed());
    assert_eq!(search.run(&within(u32::MAX)).counterexamples()[0].cases(), 1);

    assert!(!search.run(&orders()).agreed() && !search.run(&long_lists(1000)).agreed());
    assert_eq!(search.run(&orders()).counterexamples()[0].cases(), 1);
    assert_eq!(search.run(&long_lists(1000)).counterexamples()[0].cases(), 1);
    assert!(search.run(&long_lists(10)).error().unwrap().contains("the generator has changed"));
}

#[test]
fn the_test_entry_saves_a_rare_failure_once_in_the_callers_crate() {
    let root = tempfile::tempdir().unwrap();
    let problem =
        Problem::from_strategy("rare", || 0..1000_u32, |_| false).solver("one", |&n| n == 777);
    let test = || crate::in_process::test(&problem, root.path());
    for _ in 0..2 {
        assert!(panic::catch_unwind(AssertUnwindSafe(test)).is_err());
    }
    let files = |folder: &str| fs::read_dir(root.path().join(folder)).unwrap().count();
    assert_eq!([files("proptest-regressions"), files("proptest-regressions/rare")], [1, 1]);
}

#[test]
fn no_solver_sees_an_invalid_input() {
    let problem = Problem::new("min", vec(0..=99_u8, 0..=9), |a| a[2])
        .valid_if(|a| a.len() > 2)
        .solver("zero", |_| 0);
    assert_eq!(shrunk(&problem), [0, 0, 1]);
}

#[test]
fn a_run_that_checks_nothing_fails() {
    let report = Search::new().cases(10).run(&sum().valid_if(|_| false).solver("zero", |_| 0));
    assert!(report.error().unwrap().starts_with("no case ran"));
    assert!(!Search::new().cases(10).run(&sum()).agreed());
}

#[test]
fn a_comparison_replaces_equality() {
    let thirds = || {
        Problem::new("third", -1e3..=1e3, |x: &f64| x / 3.0).solver("multiply", |x| x * (1.0 / 3.0))
    };
    assert!(!Search::new().cases(1000).run(&thirds()).agreed());
    assert!(
        Search::new().cases(1000).run(&thirds().accept_if(|_, a, b| (a - b).abs() < 1e-9)).agreed()
    );
}

#[test]
fn each_solver_fails_in_its_own_way_and_keeps_it_while_shrinking() {
    let calls = AtomicUsize::new(0);
    let problem = Problem::new("id", 0..=1000_u32, |&n| n)
        .example(900, 900)
        .solver("panics", |&n| if n > 500 { panic!("too large") } else { 0 })
        .solver("right", |&n| n)
        .solver("moody", move |&n| {
            n + u32::from(calls.fetch_add(1, Ordering::Relaxed).is_multiple_of(3))
        });
    let report = Search::new().cases(100).jobs(1).run(&problem);
    let found: Vec<_> =
        report.counterexamples().iter().map(|it| (it.solver(), it.kind(), *it.input())).collect();
    assert_eq!(found, [("panics", FailureKind::Crash, 501), ("moody", FailureKind::Flaky, 0)]);
    assert_eq!(report.cases(), 100);
}

#[test]
fn a_failing_reference_is_an_error_and_not_a_counterexample() {
    let divides = Problem::new("divide", -9..=9, |n: &i32| 100 / n).solver("same", |n| 100 / n);
    for problem in [divides, Problem::new("id", 0..=9, |&n| n).example(1, 2).solver("same", |&n| n)]
    {
        let report = Search::new().cases(500).run(&problem);
        assert!(
            report.counterexamples().is_empty() && report.error().unwrap().contains("reference")
        );
    }
}

#[test]
fn a_seed_fixes_the_cases_whatever_the_workers() {
    let run = |seed, jobs| {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&seen);
        let problem = Problem::new("log", any::<Vec<u8>>(), |_| ())
            .solver("log", move |a| log.lock().unwrap().push(a.clone()));
        assert_eq!(Search::new().seed(seed).cases(3000).jobs(jobs).run(&problem).cases(), 3000);
        let mut seen = seen.lock().unwrap().clone();
        seen.sort();
        seen
    };
    assert_eq!(run(1, 1).len(), 3000);
    assert!(run(1, 1) == run(1, 5) && run(1, 1) != run(2, 1));
}

#[test]
fn the_report_in_the_readme_is_real() {
    let pairs = any::<(u32, u32)>();
    let problem = Problem::new("mean", pairs, |&(a, b)| ((a as u64 + b as u64) / 2) as u32)
        .solver("halves", |&(a, b)| a / 2 + b / 2);
    let report = Search::new().seed(0).cases(100).run(&problem);
    let text = report.counterexamples()[0].to_string();
    assert!(include_str!("../README.md").contains(text.trim()), "{text}");
}

/// These examples cannot be doctests, and are run as parts of the example crate.
#[test]
fn the_manual_shows_the_example_crates_own_files() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |path: &str| std::fs::read_to_string(root.join(path)).unwrap();
    for (page, file) in
        [("benchmarks", "benches/speed"), ("fuzzing", "fuzz/fuzz_targets/inversions")]
    {
        assert!(
            read(&format!("docs/{page}.md"))
                .contains(&read(&format!("examples/own-problem/{file}.rs"))),
            "{page}"
        );
    }
}
