//! The `cargo bench` entry: every solver side by side, then how each grows, its worst inputs, and whether it
//! keeps its promise.

pub mod contract;
mod inputs;
mod results;
mod samples;
mod slowest;

use std::time::Duration;
use std::{env, process};

use criterion::{AxisScale, BenchmarkId, Criterion, PlotConfiguration, SamplingMode, Throughput};

use self::inputs::{Batch, check_answers};
use self::results::{Results, Timed};
use self::samples::Samples;
use crate::problem::{DynProblem, Output, Party, Problem};
use crate::report::{DynReport, Gap, Verdict};
use crate::source::Input;
use crate::speed::growth::{Curve, Point};
use crate::tuning::bench::LONGEST_CALL;

/// Declares the `main` of a criterion benchmark (`harness = false`) for one or more [`Problem`]s.
///
/// It needs the `bench` feature. Answers are checked before timing, and ids are `PROBLEM-WORKLOAD/SOLVER/SIZE`.
/// The run ends with a table and a plot for each workload: time by size, throughput, the fitted exponent, and the
/// size from which each solver beats the reference. Each solver also gets a search for its slowest input, and for
/// the one on which it does worst against the reference.
///
/// All that is written as JSON too, and the run fails if an [`expect_speedup`](Problem::expect_speedup) is not met.
#[macro_export]
macro_rules! benches {
    ($($problem:expr),+ $(,)?) => {
        fn main() {
            let mut bench = $crate::Bench::from_args();
            $(bench.problem(&$problem);)+
            bench.finish();
        }
    };
}

/// What [`benches!`] runs, for a `main` of your own.
///
/// ```no_run
/// use twincheck::{Bench, Problem, generate};
///
/// let count = Problem::new("count", generate::text(0..=10_000), |s| s.chars().fold(0, |n, _| n + 1))
///     .solver("std", |s| s.chars().count())
///     .expect_speedup("std", 2.0);
/// let mut bench = Bench::from_args();
/// bench.problem(&count);
/// bench.finish();
/// ```
pub struct Bench {
    criterion: Criterion,
    /// Whether criterion is measuring, and not only listing or testing.
    is_measuring: bool,
    summary: String,
    has_failed: bool,
}

impl Bench {
    /// Takes criterion's usual command-line arguments. By default a benchmark lasts about a second.
    pub fn from_args() -> Self {
        let criterion = Criterion::default()
            .warm_up_time(Duration::from_millis(200))
            .measurement_time(Duration::from_millis(600))
            .sample_size(10)
            .nresamples(2000)
            .configure_from_args();
        let has = |flag: &str| env::args_os().any(|argument| argument == flag);
        Bench {
            criterion,
            is_measuring: has("--bench") && !has("--test"),
            summary: String::new(),
            has_failed: false,
        }
    }

    /// Times every solver of `problem` on each of its workloads.
    ///
    /// # Panics
    /// If a solver's answer is wrong, a workload has no legal input, or a setting names no solver.
    pub fn problem<I: Input, O: Output>(&mut self, problem: &Problem<I, O>) {
        self.time_all(&problem.data);
    }

    /// Prints the tables of what was timed. If a solver is slower than was expected of it, this ends the process
    /// with exit code 1.
    pub fn finish(self) {
        self.criterion.final_summary();
        print!("{}", self.summary);
        if self.has_failed {
            eprintln!("error: a solver is slower than `expect_speedup` asks");
            process::exit(1);
        }
    }

    fn time_all(&mut self, problem: &DynProblem) {
        problem.check_names().unwrap_or_else(|error| panic!("{error}"));
        let mut results = Results::new(problem);
        for (name, batches, warnings) in inputs::workloads(problem) {
            let name = format!("{}-{name}", problem.name);
            let mut timed = self.workload(problem, name, &batches);
            timed.warnings.extend(warnings);
            if self.is_measuring && timed.curves.iter().any(|curve| !curve.points.is_empty()) {
                results.promises.extend(contract::check(problem, &mut timed, &batches));
                results.workloads.push(timed);
            }
        }
        if !results.workloads.is_empty() {
            results.extremes = slowest::find(problem, &results.workloads);
            self.has_failed |= results.promises.iter().any(|promise| !promise.is_kept());
            self.summary += &results.saved_summary();
        }
    }

    /// Has criterion time those of the solvers that pass its filter.
    fn workload(&mut self, problem: &DynProblem, name: String, batches: &[Batch]) -> Timed {
        let mut group = self.criterion.benchmark_group(&name);
        group.sampling_mode(SamplingMode::Flat);
        group.plot_config(PlotConfiguration::default().summary_scale(AxisScale::Logarithmic));
        let curve = |party| Curve { name: problem.name_of(party).to_owned(), ..Curve::default() };
        let mut timed =
            Timed { name, curves: problem.parties().map(curve).collect(), ..Timed::default() };
        let mut report = DynReport::new(problem, 0);
        for batch in batches {
            let (size, work) = (batch.size, batch.work(problem));
            group.throughput(if work.is_bytes { Throughput::Bytes } else { Throughput::Elements }(
                work.amount.ceil() as u64,
            ));
            timed.work.push((size, work));
            let parties = timed.parties_to_time(problem, batch);
            // Checking waits for the first benchmark that passes criterion's filter.
            let mut is_checked = false;
            for (curve, party) in timed
                .curves
                .iter_mut()
                .zip(problem.parties())
                .filter(|(_, party)| parties.contains(party))
            {
                let mut samples =
                    Samples::new(problem.solver(party), batch.inputs_for(problem, party));
                group.bench_function(BenchmarkId::new(&curve.name, size), |bencher| {
                    if !std::mem::replace(&mut is_checked, true) {
                        check_answers(problem, &parties, &batch.inputs, &mut report.tally);
                    }
                    bencher.iter_custom(|calls| samples.take(calls));
                });
                curve.points.extend(samples.median().map(|seconds| Point {
                    size,
                    seconds,
                    remark: String::new(),
                }));
            }
        }
        group.finish();
        // Equal inputs are a fair workload, but the path that returns an error is seldom the one to time.
        if let Verdict::Thin(gap @ (Gap::Blank(_) | Gap::NeverRan(_))) = report.verdict() {
            timed.warnings.push(gap.to_string());
        }
        timed
    }
}

impl Timed {
    /// The solvers to time on `batch`. One that is left out without being asked gets a warning.
    fn parties_to_time(&mut self, problem: &DynProblem, batch: &Batch) -> Vec<Party> {
        let mut parties = Vec::new();
        for (party, Curve { name, points, .. }) in problem.parties().zip(&self.curves) {
            if problem
                .benchmark_limits
                .iter()
                .any(|(limited, most)| limited == name && batch.size > *most)
            {
                continue;
            }
            let forecast = match points[..] {
                [.., ref before, ref last] if problem.workloads.is_empty() => {
                    let exponent =
                        (last.seconds / before.seconds).log(last.size as f64 / before.size as f64);
                    last.seconds * (batch.size as f64 / last.size as f64).powf(exponent.max(1.0))
                }
                _ => 0.0,
            };
            let why = match batch.inputs_for(problem, party).is_empty() {
                true => "its `only_if` allows none of the inputs",
                false if forecast > LONGEST_CALL.as_secs_f64() => "a call would take too long",
                false => {
                    parties.push(party);
                    continue;
                }
            };
            self.warnings.push(format!("`{name}` was skipped at size {}, since {why}", batch.size));
        }
        parties
    }
}
