//! How often `expect_speedup` raises an alarm where the true ratio is a tenth above the promise, and a tenth
//! below. Every other core is kept busy meanwhile.

use std::hint::black_box;
use std::sync::LazyLock;
use std::time::Instant;
use std::{env, thread};

use twincheck::__private::erase_problem;
use twincheck::__private::problem::Party;
use twincheck::__private::source::Value;
use twincheck::__private::speed::speedup;
use twincheck::Problem;

const RUNS: usize = 100;

/// Each step waits for the last, so the time is in proportion to their number.
fn work(seed: u64, steps: f64) -> u64 {
    (0..black_box(steps) as u64)
        .fold(seed, |state, _| (state ^ state >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

fn churn() {
    let mut memory = vec![1_u64; 8 << 20];
    loop {
        memory.iter_mut().step_by(8).for_each(|word| *word = work(*word, 2.0));
        black_box(&mut memory);
    }
}

fn main() {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    // `cargo test --benches` passes no `--bench`, and wants only a smoke test.
    let runs = if env::args().any(|argument| argument == "--bench") { RUNS } else { 1 };
    (1..thread::available_parallelism().map_or(1, usize::from))
        .for_each(|_| drop(thread::spawn(churn)));
    let seeds = Vec::from_iter(0..64_u64);
    let inputs = Vec::from_iter(seeds.iter().map(|seed| seed as &dyn Value));
    for truth in [1.1, 0.9] {
        let is_alarm = |promise: &f64| {
            let slowness = promise * truth;
            let problem = Problem::new("work", 0..=0, move |&seed| work(seed, 1000.0 * slowness))
                .solver("fast", |&seed| work(seed, 1000.0));
            let problem = erase_problem(problem);
            let solvers =
                [Party::Reference, Party::Candidate(0)].map(|party| problem.solver(party));
            speedup(solvers, &inputs, *promise, || START.elapsed()) < *promise
        };
        let alarms =
            [1.0, 3.0, 10.0, 100.0].into_iter().cycle().take(runs).filter(is_alarm).count();
        println!("at {truth} times the promise: {alarms} alarms in {runs} runs");
    }
}
