//! Cases a second through the library, beside plain proptest: one thread, and solvers that do
//! almost nothing.

mod pinning;

use std::env;
use std::hint::black_box;
use std::time::{Duration, Instant};

use proptest::prelude::any;
use proptest::test_runner::{Config, TestRunner};
use twincheck::__private::Place;
use twincheck::{Draw, Generator, Problem, Search, generate};

use self::pinning::on_one_core;

const ROUNDS: usize = 5;
const LENGTH: &str = "TWINCHECK_BENCH_LENGTH";

fn sum(items: &[i32]) -> i32 {
    black_box(items).iter().fold(0, |sum, &item| sum.wrapping_add(item))
}

fn problem(lists: impl Generator<Input = Vec<i32>>) -> Problem<Vec<i32>, i32> {
    Problem::new("sum", lists, |items| sum(items)).solver("same", |items| sum(items))
}

fn from_vec(length: usize) -> Problem<Vec<i32>, i32> {
    problem(generate::vec(i32::MIN..=i32::MAX, length))
}

fn main() {
    // What `tests!` expands to. It starts this program again, and searches there.
    if let Ok(length) = env::var(LENGTH) {
        let place = Place { test: "harness::sum", file: file!(), package: None, root: "." };
        if !place.ran_in_child_process() {
            place.test(&from_vec(length.parse().expect("a length")));
        }
        return;
    }
    // `cargo test --benches` passes no `--bench`, and wants only a smoke test.
    let items = if env::args().any(|it| it == "--bench") { 20_000_000 } else { 10_000 };
    println!(
        "| `Vec<i32>` of | proptest | `vec` | `vec` in `tests!` | `vec` in `from_fn` | A loop in `from_fn` |"
    );
    println!("|--:|--:|--:|--:|--:|--:|");
    for length in [10, 1000] {
        let cases = items / (length + 10);
        let routes: [fn(usize, usize); 5] =
            [with_proptest, with_vec, with_tests, with_closure, with_loop];
        // The routes take turns, so that a busy spell slows them alike.
        let mut best = [Duration::MAX; 5];
        for (at, route) in routes.iter().enumerate().cycle().take(ROUNDS * routes.len()) {
            let start = Instant::now();
            route(length, cases);
            best[at] = best[at].min(start.elapsed());
        }
        let [plain, ours @ ..] = best.map(|time| cases as f64 / time.as_secs_f64());
        let ratios = ours.map(|rate| format!("{:.1}×", rate / plain));
        println!("| {length} | {plain:.0}/s | {} |", ratios.join(" | "));
    }
}

fn with_proptest(length: usize, cases: usize) {
    let config = Config { cases: cases as u32, failure_persistence: None, ..Config::default() };
    let result =
        TestRunner::new(config).run(&proptest::collection::vec(any::<i32>(), length), |items| {
            proptest::prop_assert_eq!(sum(&items), sum(&items));
            Ok(())
        });
    assert!(result.is_ok());
}

fn search(problem: &Problem<Vec<i32>, i32>, cases: usize) {
    assert!(Search::new().cases(cases as u64).jobs(1).run(problem).agreed());
}

fn with_vec(length: usize, cases: usize) {
    search(&from_vec(length), cases);
}

fn with_closure(length: usize, cases: usize) {
    let lists = generate::vec(i32::MIN..=i32::MAX, length);
    search(&problem(generate::from_fn(move |draw| lists.draw(draw))), cases);
}

fn with_loop(length: usize, cases: usize) {
    let item = |draw: &mut Draw<'_>| draw.integer(i32::MIN.into()..=i32::MAX.into()) as i32;
    search(
        &problem(generate::from_fn(move |draw| Some((0..length).map(|_| item(draw)).collect()))),
        cases,
    );
}

/// Both process starts are timed. `tests!` uses every core that it has, so it is given one.
fn with_tests(length: usize, cases: usize) {
    let mut command = on_one_core(env::current_exe().expect("a path to this program"));
    command.env(LENGTH, length.to_string()).env("PROPTEST_CASES", cases.to_string());
    command.env("PROPTEST_DISABLE_FAILURE_PERSISTENCE", "1");
    assert!(command.status().expect("it starts").success());
}
