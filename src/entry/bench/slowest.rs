//! Looks for each solver's slowest input, at the largest size that it was timed at.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::judge::Judge;
use crate::problem::{DynAnswer, DynProblem, Party, RunError, Solved, Solver, Terms, Usage};
use crate::report::DynReport;
use crate::search::Search;
use crate::source::Value;
use crate::speed::growth::{Curve, show_seconds};
use crate::speed::{Hunt, SlowestInput};
use crate::store;
use crate::tuning::bench::{LEAST_TIMED, NOISY, REPEATS, TIME_FOR_EACH};

/// A line for each solver that has a curve.
pub(super) fn report(problem: &DynProblem, curves: &[Curve]) -> String {
    let solvers =
        problem.reference.iter().chain(problem.candidates.iter().map(|(_, solver)| solver));
    let line = |(party, solver): (Party, &Arc<dyn Solver>)| {
        let name = problem.name_of(party);
        let points =
            curves.iter().filter(|curve| curve.name == name).flat_map(|curve| &curve.points);
        let size = points.map(|point| point.size).max()?.min(problem.inputs.largest());
        let (report, slowest) = hunt(problem, Arc::clone(solver), size);
        Some(format!("{name}: {}\n", account(problem, &report, slowest?)))
    };
    let lines: String = problem.parties().zip(solvers).filter_map(line).collect();
    if lines.is_empty() {
        lines
    } else {
        format!("\nThe slowest inputs found for {}\n{lines}", problem.name)
    }
}

/// A Rust solver that tells its own CPU time, as a program does.
struct Stopwatch(Arc<dyn Solver>);

impl Solver for Stopwatch {
    fn run(&self, input: &dyn Value, terms: &Terms) -> Result<DynAnswer, RunError> {
        Ok(self.measure(input, terms)?.answer)
    }

    fn measure(&self, input: &dyn Value, _: &Terms) -> Result<Solved, RunError> {
        let mut cpu = self.0.time(&[input], cpu_time);
        for _ in 0..if cpu < NOISY { REPEATS } else { 0 } {
            let calls = (LEAST_TIMED.as_nanos() / cpu.as_nanos().max(1)).clamp(1, 100) as u32;
            cpu = cpu.min(self.0.time(&vec![input; calls as usize], cpu_time) / calls);
        }
        Ok(Solved { answer: DynAnswer::new(()), usage: Usage { cpu, ..Usage::default() } })
    }
}

fn hunt(
    problem: &DynProblem,
    solver: Arc<dyn Solver>,
    size: usize,
) -> (DynReport, Option<SlowestInput>) {
    let mut alone = DynProblem { reference: None, candidates: Vec::new(), ..problem.clone() };
    alone.add_candidate("timed", Arc::new(Stopwatch(solver)));
    let (judge, search) = (&Judge::new(&alone), &Search::new().time(TIME_FOR_EACH).jobs(1));
    Hunt {
        judge,
        party: Party::Candidate(0),
        search,
        watcher: &(),
        given: Vec::new(),
        size,
        shrinks: false,
    }
    .run()
}

fn account(problem: &DynProblem, report: &DynReport, slowest: SlowestInput) -> String {
    let SlowestInput { input, size, cost, shape, .. } = slowest;
    let result = match report.first_failure() {
        Some(found) => format!("{}\n ", found.fault.detail),
        None => show_seconds(cost.as_secs_f64()),
    };
    let shape = if shape.is_empty() { shape } else { format!(" ({shape})") };
    let folder = saving_folder().join(store::file_name(&problem.name));
    let saved = match store::save(&folder, "txt", &problem.inputs.print(&input)) {
        Ok(path) => format!("saved as {}", path.display()),
        Err(error) => format!("not saved: {error}"),
    };
    let (tried, time) = (report.tally.checked, report.elapsed);
    format!("{result} at size {size}{shape}, of {tried} tried in {time:.1?}, {saved}")
}

/// A benchmark's executable is `PROFILE/deps/NAME`, somewhere in the target folder.
fn saving_folder() -> PathBuf {
    let profile = env::current_exe().ok().and_then(|it| Some(it.parent()?.parent()?.to_owned()));
    profile.unwrap_or_default().join("twincheck-slowest")
}

/// The CPU time of all threads, since a solver may start its own.
#[cfg(unix)]
fn cpu_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
