//! Looks for each solver's slowest input, and for its worst against the reference, at the largest size that
//! it was timed at.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::results::{Extreme, Timed, beside_the_build};
#[cfg(not(unix))]
use super::samples::wall_time as cpu_time;
use crate::judge::Judge;
use crate::problem::{DynAnswer, DynProblem, Party, RunError, Solved, Solver, Terms, Usage};
use crate::search::Search;
use crate::source::{DynInput, Value};
use crate::speed::growth::show_seconds;
use crate::speed::{Hunt, SlowestInput};
use crate::store;
use crate::tuning::bench::{LEAST_COMPARED, LEAST_TIMED, NOISY, PAR, REPEATS, TIME_FOR_EACH};

pub(super) fn find(problem: &DynProblem, workloads: &[Timed]) -> Vec<Extreme> {
    let largest = |party| {
        let curves = workloads
            .iter()
            .flat_map(|timed| &timed.curves)
            .filter(|curve| curve.name == problem.name_of(party));
        Some(
            curves
                .flat_map(|curve| &curve.points)
                .map(|point| point.size)
                .max()?
                .min(problem.inputs.largest()),
        )
    };
    let slowest =
        problem.parties().filter_map(|party| hunt(problem, party, false, largest(party)?));
    let worst = problem.parties().skip(1).filter_map(|party| {
        hunt(problem, party, true, largest(party)?.min(largest(Party::Reference)?))
    });
    slowest.chain(worst).collect()
}

/// A Rust solver that tells its own CPU time, as a program does.
struct Stopwatch {
    problem: DynProblem,
    party: Party,
    /// With this, it tells `PAR` times its share of the reference's time instead.
    is_against_reference: bool,
}

fn cpu_time_of(solver: &dyn Solver, input: &dyn Value) -> Duration {
    let mut cpu = solver.time(&[input], cpu_time);
    for _ in 0..if cpu < NOISY { REPEATS } else { 0 } {
        let calls = (LEAST_TIMED.as_nanos() / cpu.as_nanos().max(1)).clamp(1, 100) as u32;
        cpu = cpu.min(solver.time(&vec![input; calls as usize], cpu_time) / calls);
    }
    cpu
}

impl Solver for Stopwatch {
    fn run(&self, input: &dyn Value, terms: &Terms) -> Result<DynAnswer, RunError> {
        Ok(self.measure(input, terms)?.answer)
    }

    fn measure(&self, input: &dyn Value, _: &Terms) -> Result<Solved, RunError> {
        let mut cpu = cpu_time_of(self.problem.solver(self.party), input);
        if self.is_against_reference {
            let reference = cpu_time_of(self.problem.solver(Party::Reference), input);
            // Where both return at once, the ratio is that of the clock's own cost.
            cpu = if cpu.max(reference) < LEAST_COMPARED {
                Duration::ZERO
            } else {
                PAR.mul_f64(cpu.div_duration_f64(reference.max(Duration::from_nanos(1))))
            };
        }
        Ok(Solved { answer: DynAnswer::new(()), usage: Usage { cpu, ..Usage::default() } })
    }
}

fn hunt(
    problem: &DynProblem,
    party: Party,
    is_against_reference: bool,
    size: usize,
) -> Option<Extreme> {
    let mut alone = DynProblem {
        reference: None,
        candidates: Vec::new(),
        conditions: Vec::new(),
        ..problem.clone()
    };
    let whole = problem.clone();
    alone.rules.push(Arc::new(move |input| {
        Ok(whole.is_for(party, input) && !whole.is_meant_to_panic(input))
    }));
    alone.add_candidate(
        "timed",
        Arc::new(Stopwatch { problem: problem.clone(), party, is_against_reference }),
    );
    let (judge, search) = (&Judge::new(&alone), &Search::new().time(TIME_FOR_EACH).jobs(1));
    let (report, slowest) = Hunt {
        judge,
        party: Party::Candidate(0),
        search,
        watcher: &(),
        given: Vec::new(),
        size,
        shrinks: false,
    }
    .run();
    let SlowestInput { input, size, cost, shape, .. } = slowest?;

    let (figure, result) = match report.first_failure() {
        Some(found) => (None, format!("{}\n ", found.fault.detail)),
        None if !is_against_reference => {
            (Some(cost.as_secs_f64()), show_seconds(cost.as_secs_f64()))
        }
        None => {
            let speedup = PAR.div_duration_f64(Some(cost).filter(|cost| !cost.is_zero())?);
            (Some(speedup), format!("{speedup:.2}× as fast"))
        }
    };
    let shape = if shape.is_empty() { shape } else { format!(" ({shape})") };
    let (saved, place) = save(problem, &input);
    let (tried, time) = (report.tally.checked, report.elapsed);
    let account =
        format!("{result} at size {size}{shape}, of {tried} tried in {time:.1?}, {place}");
    Some(Extreme {
        solver: problem.name_of(party).to_owned(),
        is_against_reference,
        figure,
        size,
        saved,
        account,
    })
}

fn save(problem: &DynProblem, input: &DynInput) -> (Option<PathBuf>, String) {
    let folder = beside_the_build("twincheck-slowest").join(store::file_name(&problem.name));
    match store::save(&folder, "txt", &problem.inputs.print(input)) {
        Ok(path) => (Some(path.clone()), format!("saved as {}", path.display())),
        Err(error) => (None, format!("not saved: {error}")),
    }
}

/// The CPU time of all threads, since a solver may start its own.
#[cfg(unix)]
fn cpu_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Problem, generate};

    #[test]
    fn inputs_that_are_meant_to_panic_are_left_out() {
        let first_positive = |all: &Vec<u8>| all.iter().position(|&it| it > 0).unwrap();
        let problem = Problem::new("first-positive", generate::vec(0..=9, 0..=100), first_positive)
            .solver("same", first_positive)
            .same_panics();
        let slowest = hunt(&problem.data, Party::Candidate(0), false, 100).unwrap();
        assert!(slowest.figure.is_some(), "{}", slowest.account);
    }
}
