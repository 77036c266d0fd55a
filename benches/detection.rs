//! How well twincheck finds and shrinks the planted bugs, beside plain proptest.
//!
//! Both get the same range of boards, seeds, number of cases and time to shrink. Arguments filter bugs by name.

#[path = "../tests/planted/mod.rs"]
mod planted;

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::{env, thread};

use planted::{Bug, cells};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestError, TestRunner};
use twincheck::Search;
use twincheck::problems::{Board, Case};

const SEEDS: u64 = 20;
/// About what `cargo test` runs for a problem.
const CASES: u32 = 5000;
/// As in twincheck.
const SHRINK_MILLISECONDS: u32 = 10_000;
const LONGEST_SIDE: usize = 260;

/// One run that found its bug: the cases that it took, and the cells that it shrank to.
type Found = (u64, usize);

fn main() {
    // `cargo test --benches` passes no `--bench`, and wants only a smoke test.
    let measuring = env::args().any(|argument| argument == "--bench");
    let filters: Vec<String> = env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let wanted = |bug: &&Bug| filters.is_empty() || filters.iter().any(|it| bug.name.contains(it));
    let bugs = planted::bugs().filter(wanted).take(if measuring { usize::MAX } else { 1 });
    let seeds = if measuring { SEEDS } else { 1 };
    // The planted bugs panic thousands of times under plain proptest.
    panic::set_hook(Box::new(|_| {}));

    // Printed at the end, since proptest talks while it shrinks.
    let mut table =
        "| Problem | Bug | Smallest | Found | Cases | Shrunk | proptest: found | Cases | Shrunk |\n\
        |---|---|--:|--:|--:|--:|--:|--:|--:|\n"
            .to_owned();
    let mut totals = [Totals::default(), Totals::default()];
    for bug in bugs {
        let runs = [with_twincheck, with_proptest].map(|run| over_seeds(bug, seeds, run));
        let [ours, theirs] = [0, 1].map(|side| totals[side].add(bug, seeds, &runs[side]));
        table +=
            &format!("| {} | {} | {} | {ours} | {theirs} |\n", bug.problem, bug.name, bug.smallest);
    }
    print!("\n{table}");
    for (name, Totals { runs, found, smallest, over_twice }) in
        ["twincheck", "proptest"].iter().zip(totals)
    {
        println!(
            "\n{name}: found in {found} of {runs} runs; {smallest} at the smallest known size; \
             {over_twice} over twice its cells"
        );
    }
}

fn over_seeds(
    bug: &'static Bug,
    seeds: u64,
    run: fn(&'static Bug, u64) -> Option<Found>,
) -> Vec<Found> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| {
        let share = |first| {
            move || {
                (first..seeds).step_by(cores).filter_map(|seed| run(bug, seed)).collect::<Vec<_>>()
            }
        };
        let workers: Vec<_> = (0..cores as u64).map(|first| scope.spawn(share(first))).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a run panicked")).collect()
    })
}

fn with_twincheck(bug: &'static Bug, seed: u64) -> Option<Found> {
    let report =
        Search::new().seed(seed).cases(CASES.into()).jobs(1).only(bug.name).run(&bug.planted());
    report.counterexamples().first().map(|found| (found.cases(), cells(found.input())))
}

/// A careful author's strategy for the boards that twincheck draws: small, thin or large, of a few
/// letters or of many. It crops rows in place of `prop_flat_map`, which shrinks badly.
fn boards() -> impl Strategy<Value = Case> {
    let within = |height: usize, width: usize| {
        let length = prop_oneof![1..=8_usize, 1..=height.max(width)];
        (vec(vec(any::<u8>(), width), 1..=height), 1..=width, length)
    };
    let shapes = prop_oneof![
        8 => within(8, 8),
        4 => within(30, 30),
        1 => within(4, LONGEST_SIDE),
        1 => within(LONGEST_SIDE, 4),
        1 => within(60, 60),
    ];
    let palettes = prop_oneof![4 => vec(b'A'..=b'Z', 1..=4), 1 => vec(b'A'..=b'Z', 1..=26)];
    (shapes, palettes).prop_map(|((rows, width, length), palette)| {
        let letter = |&cell: &u8| palette[usize::from(cell) % palette.len()];
        let rows = rows.iter().map(|row| Vec::from_iter(row[..width].iter().map(letter)));
        Case::with_length(Board::from_rows(rows).expect("rows of letters"), length)
    })
}

fn with_proptest(bug: &'static Bug, seed: u64) -> Option<Found> {
    let problem = bug.planted();
    let config = ProptestConfig {
        cases: CASES,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        // As for twincheck, only the clock stops it. The greatest count would mean "the default".
        max_shrink_iters: u32::MAX - 1,
        max_shrink_time: SHRINK_MILLISECONDS,
        ..ProptestConfig::default()
    };
    let (cases, failed) = (Cell::new(0), Cell::new(false));
    let result = TestRunner::new(config).run(&boards(), |case| {
        cases.set(cases.get() + u64::from(!failed.get()));
        // `simd` agrees with the reference, which would take much longer on the large boards.
        let agrees = panic::catch_unwind(AssertUnwindSafe(|| bug.run(&case))).ok()
            == problem.solve("simd", &case).ok();
        failed.set(failed.get() || !agrees);
        prop_assert!(agrees);
        Ok(())
    });
    match result {
        Err(TestError::Fail(_, case)) => Some((cases.get(), cells(&case))),
        _ => None,
    }
}

#[derive(Default)]
struct Totals {
    runs: u64,
    found: usize,
    smallest: usize,
    over_twice: usize,
}

impl Totals {
    /// Counts one bug's runs, and gives their cells of the table: medians, with the worst in brackets.
    fn add(&mut self, bug: &Bug, seeds: u64, found: &[Found]) -> String {
        self.runs += seeds;
        self.found += found.len();
        self.smallest += found.iter().filter(|run| run.1 <= bug.smallest).count();
        self.over_twice += found.iter().filter(|run| run.1 > 2 * bug.smallest).count();
        let spread = |mut values: Vec<u64>| {
            values.sort_unstable();
            values
                .last()
                .map_or("-".to_owned(), |worst| format!("{} ({worst})", values[values.len() / 2]))
        };
        let (cases, sizes) = found.iter().map(|&(cases, size)| (cases, size as u64)).unzip();
        format!("{}/{seeds} | {} | {}", found.len(), spread(cases), spread(sizes))
    }
}
