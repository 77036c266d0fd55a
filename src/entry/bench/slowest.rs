//! Looks for each solver's slowest input, at the largest size that it was timed at.

use std::path::PathBuf;
use std::time::Duration;
use std::{env, slice};

use crate::engine::cost::growth::{Curve, show_seconds};
use crate::engine::cost::{Catch, Hunt, Meaning, Timed};
use crate::engine::sample::Sample;
use crate::engine::solver::{Halt, Solver};
use crate::engine::{Output, store};
use crate::{Input, Problem};

const TIME_FOR_EACH: Duration = Duration::from_secs(1);
/// A quick solver is called until this much time has passed, so that the clock's own cost fades.
const LEAST_TIMED: Duration = Duration::from_micros(50);
/// A shorter time may be mostly cold caches or an interrupt, so it is taken again.
const NOISY: Duration = Duration::from_millis(1);
const REPEATS: usize = 2;

/// A line for each solver that has a curve.
pub(super) fn report<I: Input, O: Output>(problem: &Problem<I, O>, curves: &[Curve]) -> String {
    let line = |(name, solver): &(String, Box<dyn Solver<I, O>>)| {
        let points = curves.iter().filter(|it| it.name == *name).flat_map(|it| &it.points);
        let size = points.map(|it| it.size).max()?.min(problem.inputs.largest());
        Some(format!("{name}: {}\n", account(problem, hunt(problem, &**solver, size))?))
    };
    let lines: String = problem.solvers.iter().filter_map(line).collect();
    if lines.is_empty() {
        lines
    } else {
        format!("\nThe slowest inputs found for {}\n{lines}", problem.name())
    }
}

fn hunt<I: Input, O: Output>(
    problem: &Problem<I, O>,
    solver: &dyn Solver<I, O>,
    size: usize,
) -> Catch<I> {
    let measure = |input: &I| -> Result<Duration, Halt> {
        let mut least = solver.time(slice::from_ref(input), cpu_time)?;
        for _ in 0..if least < NOISY { REPEATS } else { 0 } {
            let calls = (LEAST_TIMED.as_nanos() / least.as_nanos().max(1)).clamp(1, 100) as u32;
            least = least.min(solver.time(&vec![input.clone(); calls as usize], cpu_time)? / calls);
        }
        Ok(least)
    };
    let (measure, meanings, given) = (&measure, &|_| Meaning::default(), Vec::new());
    let (time, runs) = (TIME_FOR_EACH, u64::MAX);
    Hunt { problem, measure, meanings, watcher: &(), given, seed: 0, size, jobs: 1, time, runs }
        .run()
}

fn account<I: Input, O: Output>(problem: &Problem<I, O>, catch: Catch<I>) -> Option<String> {
    let Timed { input, size, cost, shape } = catch.worst?;
    let result =
        catch.halt.map_or_else(|| show_seconds(cost.as_secs_f64()), |halt| format!("{halt}\n "));
    let shape = if shape.is_empty() { shape } else { format!(" ({shape})") };
    let folder = saving_folder().join(store::file_name(problem.name()));
    let saved = match store::save(&folder, "txt", &problem.inputs.print(&Sample::plain(input))) {
        Ok(path) => format!("saved as {}", path.display()),
        Err(error) => format!("not saved: {error}"),
    };
    let (tried, time) = (catch.tally.checked, catch.elapsed);
    Some(format!("{result} at size {size}{shape}, of {tried} tried in {time:.1?}, {saved}"))
}

/// A benchmark's executable is `PROFILE/deps/NAME`, somewhere in the target folder.
fn saving_folder() -> PathBuf {
    let profile = env::current_exe().ok().and_then(|it| Some(it.parent()?.parent()?.to_owned()));
    profile.unwrap_or_default().join("twincheck-slowest")
}

/// Of all threads, since a solver may start its own.
#[cfg(unix)]
fn cpu_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[cfg(not(unix))]
use super::samples::wall_time as cpu_time;
