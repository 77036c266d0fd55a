//! The `cargo bench` entry: every solver side by side, then a table of speed-ups.

mod summary;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{AxisScale, BenchmarkId, Criterion, PlotConfiguration, SamplingMode, Throughput};

use self::summary::Summary;
use crate::engine::Output;
use crate::engine::draw::Random;
use crate::engine::sample::Sample;
use crate::engine::solver::Mode;
use crate::{Draw, Input, Problem};

/// Solvers cycle through this many inputs, so that the branch predictor cannot learn them...
const MOST_INPUTS: usize = 256;
/// ...or through fewer, if they are so large that it could not anyway.
const ENOUGH_WEIGHT: usize = 1 << 19;
const LEAST_INPUTS: usize = 2;
/// The reference vouches for inputs until it has spent this long on one size.
const REFERENCE_TIME: Duration = Duration::from_millis(500);

/// Declares the `main` of a criterion benchmark (`harness = false`) for one or more [`Problem`]s.
///
/// It needs the `bench` feature. Answers are checked before timing, ids are
/// `PROBLEM-WORKLOAD/SOLVER/SIZE`, and the run ends with a table of speed-ups.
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
pub struct Bench {
    criterion: Criterion,
    summary: Summary,
}

impl Bench {
    /// Takes criterion's usual command-line arguments. By default a benchmark lasts about a second.
    pub fn from_args() -> Self {
        let summary = Summary::new();
        let criterion = Criterion::default()
            .output_directory(summary.folder())
            .warm_up_time(Duration::from_millis(200))
            .measurement_time(Duration::from_millis(600))
            .sample_size(10)
            .nresamples(2000)
            .configure_from_args();
        Bench { criterion, summary }
    }

    /// Times every solver of `problem` on each of its workloads.
    ///
    /// # Panics
    /// If a solver's answer is wrong.
    pub fn problem<I: Input, O: Output>(&mut self, problem: &Problem<I, O>) {
        for workload in &problem.workloads {
            let make = |draw: &mut Draw<'_>| Some((workload.make)(draw));
            self.workload(problem, &workload.name, &workload.sizes, &make);
        }
        if problem.workloads.is_empty() {
            let largest = problem.inputs.largest();
            let mut sizes = [10, 100, 1000].map(|size| largest.min(size)).to_vec();
            sizes.dedup();
            self.workload(problem, "random", &sizes, &|draw| problem.draw(draw));
        }
    }

    /// Prints the table of speed-ups.
    pub fn finish(self) {
        self.criterion.final_summary();
        print!("{}", self.summary.table());
    }

    fn workload<I: Input, O: Output>(
        &mut self,
        problem: &Problem<I, O>,
        name: &str,
        sizes: &[usize],
        make: &dyn Fn(&mut Draw<'_>) -> Option<I>,
    ) {
        let name = format!("{}-{name}", problem.name());
        let mut group = self.criterion.benchmark_group(&name);
        group.sampling_mode(SamplingMode::Flat);
        group.plot_config(PlotConfiguration::default().summary_scale(AxisScale::Logarithmic));
        for &size in sizes {
            let (inputs, weight) = draw_inputs(problem, size, make);
            let timed = |(solver, _): &&(String, _)| {
                (problem.benchmark_limits.iter())
                    .all(|(name, most)| name != solver || size <= *most)
            };
            let solvers: Vec<_> = problem.solvers.iter().filter(timed).collect();
            // Checking waits for the first benchmark that passes criterion's filter.
            let mut checked = false;
            group.throughput(Throughput::Elements(weight));
            for (solver, run) in &solvers {
                let mut next = 0;
                group.bench_function(BenchmarkId::new(solver, size), |bencher| {
                    if !std::mem::replace(&mut checked, true) {
                        let names: Vec<&str> = solvers.iter().map(|it| it.0.as_str()).collect();
                        check_answers(problem, &names, &inputs);
                    }
                    bencher.iter(|| {
                        next = if next + 1 < inputs.len() { next + 1 } else { 0 };
                        run.run(black_box(&inputs[next]), Mode::Timed)
                    });
                });
                self.summary.expect(&name, solver, size, weight);
            }
        }
        group.finish();
    }
}

/// The inputs for one size, and their mean weight.
fn draw_inputs<I: Input, O: Output>(
    problem: &Problem<I, O>,
    size: usize,
    make: &dyn Fn(&mut Draw<'_>) -> Option<I>,
) -> (Vec<I>, u64) {
    let (mut inputs, mut weight) = (Vec::new(), 0);
    for seed in 0..100 * MOST_INPUTS as u64 {
        if inputs.len() == MOST_INPUTS || inputs.len() >= LEAST_INPUTS && weight >= ENOUGH_WEIGHT {
            break;
        }
        if let Some(input) = make(&mut Random::seeded(seed, size).at_full_size(true).into()) {
            let sample = Sample::plain(input);
            weight += problem.inputs.weight(&sample);
            inputs.push(sample.input);
        }
    }
    assert!(!inputs.is_empty(), "`{}` has no legal input of size {size} to time", problem.name());
    let mean = weight / inputs.len();
    (inputs, mean as u64)
}

/// Checks each solver against the first: the reference, unless it is too slow for this size. When
/// the first has had its time, the second takes over, so that every input is compared.
fn check_answers<I: Input, O: Output>(problem: &Problem<I, O>, solvers: &[&str], inputs: &[I]) {
    let start = Instant::now();
    for input in inputs {
        let retired = usize::from(solvers.len() > 2 && start.elapsed() > REFERENCE_TIME);
        let answer = |solver| (problem.solve(solver, input)).unwrap_or_else(|why| panic!("{why}"));
        let expected = answer(solvers[retired]);
        for &solver in &solvers[retired + 1..] {
            let actual = answer(solver);
            assert!(
                (problem.compare)(input, &expected, &actual).is_ok(),
                "`{solver}` answers {actual:?} and `{}` {expected:?} to {input:?}",
                solvers[retired]
            );
        }
    }
}
