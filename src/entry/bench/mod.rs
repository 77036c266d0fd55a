//! The `cargo bench` entry: every solver side by side, then how each grows and its slowest input.

mod samples;
mod slowest;

use std::time::{Duration, Instant};

use criterion::{AxisScale, BenchmarkId, Criterion, PlotConfiguration, SamplingMode};

use self::samples::Samples;
use crate::choice::Draw;
use crate::judge::{Judge, Stop};
use crate::problem::{DynAnswer, DynProblem, Output, Party, Problem};
use crate::report::{DynCounterexample, DynReport, Gap, Tally, Verdict, Wants};
use crate::source::{DynInput, Input};
use crate::speed::growth::{Curve, Point};
use crate::speed::table_and_plot;
use crate::tuning::bench::{ENOUGH_WEIGHT, LEAST_INPUTS, MOST_INPUTS, REFERENCE_TIME};
use crate::values::{Purpose, Random};

/// The sizes for a problem with no workload. They name the baselines that criterion has saved.
const DEFAULT_SIZES: [usize; 3] = [10, 100, 1000];

/// Declares the `main` of a criterion benchmark (`harness = false`) for one or more [`Problem`]s.
///
/// It needs the `bench` feature. Answers are checked before timing, ids are
/// `PROBLEM-WORKLOAD/SOLVER/SIZE`, and the run ends with a table and a plot for each workload: time by size,
/// the fitted exponent, and the size from which each solver beats the reference. Then each solver gets
/// a second's search for its slowest input, which is saved in `twincheck-slowest` beside the build.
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
    summary: String,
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
        Bench { criterion, summary: String::new() }
    }

    /// Times every solver of `problem` on each of its workloads.
    ///
    /// # Panics
    /// If a solver's answer is wrong.
    pub fn problem<I: Input, O: Output>(&mut self, problem: &Problem<I, O>) {
        self.time_all(&problem.data);
    }

    fn time_all(&mut self, problem: &DynProblem) {
        let mut curves = Vec::new();
        for workload in &problem.workloads {
            let make = |draw: &mut Draw<'_>| Some((workload.make)(draw));
            curves.push(self.workload(problem, &workload.name, &workload.sizes, &make));
        }
        if problem.workloads.is_empty() {
            let largest = problem.inputs.largest();
            let mut sizes = DEFAULT_SIZES.map(|size| largest.min(size)).to_vec();
            sizes.dedup();
            curves.push(self.workload(problem, "random", &sizes, &|draw| {
                problem.if_legal(problem.inputs.draw(draw)?)
            }));
        }
        self.summary += &slowest::report(problem, &Vec::from_iter(curves.into_iter().flatten()));
    }

    /// Prints the tables of what was timed.
    pub fn finish(self) {
        self.criterion.final_summary();
        print!("{}", self.summary);
    }

    /// Gives the times of the solvers that criterion ran.
    fn workload(
        &mut self,
        problem: &DynProblem,
        name: &str,
        sizes: &[usize],
        make: &dyn Fn(&mut Draw<'_>) -> Option<DynInput>,
    ) -> Vec<Curve> {
        let name = format!("{}-{name}", problem.name);
        let mut group = self.criterion.benchmark_group(&name);
        group.sampling_mode(SamplingMode::Flat);
        group.plot_config(PlotConfiguration::default().summary_scale(AxisScale::Logarithmic));
        let curve = |party| Curve { name: problem.name_of(party).to_owned(), ..Curve::default() };
        let mut curves: Vec<Curve> = problem.parties().map(curve).collect();
        let mut report = DynReport::new(problem, 0);
        let mut batches: Vec<_> =
            sizes.iter().map(|&size| (size, draw_inputs(problem, size, make))).collect();
        // A strategy, for one, gives the same inputs whatever the size.
        let print = |input: &DynInput| problem.inputs.print(input);
        batches.dedup_by(|next, last| next.1.iter().map(print).eq(last.1.iter().map(print)));
        for (size, inputs) in &batches {
            let is_timed = |&party: &Party| {
                let name = problem.name_of(party);
                problem
                    .benchmark_limits
                    .iter()
                    .all(|(limited, most)| limited != name || size <= most)
            };
            let timed: Vec<Party> = problem.parties().filter(is_timed).collect();
            // Checking waits for the first benchmark that passes criterion's filter.
            let mut is_checked = false;
            for (curve, party) in
                curves.iter_mut().zip(problem.parties()).filter(|(_, party)| is_timed(party))
            {
                let mut samples = Samples::new(problem.solver(party), inputs);
                group.bench_function(BenchmarkId::new(&curve.name, size), |bencher| {
                    if !std::mem::replace(&mut is_checked, true) {
                        check_answers(problem, &timed, inputs, &mut report.tally);
                    }
                    bencher.iter_custom(|calls| samples.take(calls));
                });
                let point = |seconds| Point { size: *size, seconds, remark: String::new() };
                curve.points.extend(samples.median().map(point));
            }
        }
        group.finish();
        add_speed_ups(&mut curves);
        curves.retain(|it| !it.points.is_empty());
        if !curves.is_empty() {
            let ignores_size = batches.len() == 1 && sizes.len() > 1;
            let note = if ignores_size {
                ": these inputs ignore the size, so add a `workload` to see growth"
            } else {
                ""
            };
            self.summary += &format!("\n{name}{note}\n\n{}", table_and_plot(&curves));
            // Equal inputs are a fair workload, but the path that returns an error is seldom the one to time.
            if let Verdict::Thin(gap @ (Gap::Blank(_) | Gap::NeverRan(_))) = report.verdict() {
                self.summary += &format!("warning: {gap}\n");
            }
        }
        curves
    }
}

/// Over the reference, which comes first.
fn add_speed_ups(curves: &mut [Curve]) {
    curves.iter_mut().for_each(|curve| curve.points.sort_by_key(|it| it.size));
    let [reference, others @ ..] = curves else { return };
    for point in others.iter_mut().flat_map(|curve| &mut curve.points) {
        let speed_up = reference.at(point.size).map(|slow| slow.seconds / point.seconds);
        point.remark = speed_up.map_or_else(String::new, |factor| format!("({factor:.1}×)"));
    }
}

fn draw_inputs(
    problem: &DynProblem,
    size: usize,
    make: &dyn Fn(&mut Draw<'_>) -> Option<DynInput>,
) -> Vec<DynInput> {
    let (mut inputs, mut weight) = (Vec::new(), 0);
    for seed in 0..100 * MOST_INPUTS as u64 {
        if inputs.len() == MOST_INPUTS || inputs.len() >= LEAST_INPUTS && weight >= ENOUGH_WEIGHT {
            break;
        }
        if let Some(input) =
            make(&mut Random::seeded(seed, size).for_purpose(Purpose::Extreme(None)).into())
        {
            weight += problem.inputs.weight(&input);
            inputs.push(input);
        }
    }
    assert!(!inputs.is_empty(), "`{}` has no legal input of size {size} to time", problem.name);
    inputs
}

/// Checks each solver against the first: the reference, unless it is too slow for this size. When
/// the first has had its time, the second takes over, so that every input is compared.
fn check_answers(problem: &DynProblem, parties: &[Party], inputs: &[DynInput], tally: &mut Tally) {
    let (judge, start) = (Judge::new(problem), Instant::now());
    for input in inputs {
        let retired = usize::from(parties.len() > 2 && start.elapsed() > REFERENCE_TIME);
        let (laps, answer) = judge.race(input, &parties[retired..]);
        tally.count_checked(problem, input, answer.as_ref().map(DynAnswer::value), Wants::ALL);
        match laps.into_iter().find_map(|lap| lap.stop) {
            None | Some(Stop::Excused(_)) => {}
            Some(Stop::Failed(failure)) => {
                panic!("{}", DynCounterexample::new(problem, *failure, "the benchmark", 1))
            }
            Some(Stop::Broken(error)) => panic!("{error}"),
        }
    }
}
