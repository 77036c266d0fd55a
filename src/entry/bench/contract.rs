//! Holds a solver to the speed-up that is expected of it.
//!
//! It and the reference take turns on the same few inputs, and each such pair gives a ratio. Whatever slows the
//! machine for a while slows both, and the median passes over a pair that was interrupted.

use std::time::{Duration, Instant};

use super::inputs::Batch;
use super::results::{Promise, Timed};
use super::samples::wall_time;
use crate::problem::{Clock, DynProblem, Party, Solver};
use crate::source::Value;
use crate::tuning::bench::{CLOSE_CALL, CONTRACT_TIME, LEAST_LAP, LEAST_ROUNDS, MOST_EXTENSIONS};

/// The promises of the solvers that were timed, each at the largest size that it shares with the reference.
pub(super) fn check(problem: &DynProblem, timed: &mut Timed, batches: &[Batch]) -> Vec<Promise> {
    let mut promises = Vec::new();
    for (solver, expected) in problem.speedups.iter().cloned() {
        let (Ok(party), Some(curve)) =
            (problem.find(&solver), timed.curves.iter().find(|curve| curve.name == solver))
        else {
            continue;
        };
        // criterion's filter may have left out the reference, which is then timed only here.
        let is_shared = |batch: &&Batch| {
            let is_within = problem
                .benchmark_limits
                .iter()
                .all(|(name, most)| name != "reference" || batch.size <= *most);
            curve.at(batch.size).is_some()
                && is_within
                && (timed.curves[0].points.is_empty() || timed.curves[0].at(batch.size).is_some())
        };
        let Some(batch) = batches.iter().rfind(is_shared) else {
            timed.warnings.push(format!("the speed-up of `{solver}` was not checked, since it was not timed beside the reference"));
            continue;
        };
        let solvers = [Party::Reference, party].map(|party| problem.solver(party));
        let measured = speedup(solvers, &batch.inputs_for(problem, party), expected, wall_time);
        promises.push(Promise {
            solver,
            workload: timed.name.clone(),
            size: batch.size,
            expected,
            measured,
        });
    }
    promises
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// How many times as long the first solver takes for all of `inputs` as the second. A result that is below what
/// is `expected`, or close to it, is measured for longer.
pub fn speedup(
    solvers: [&(dyn Solver + 'static); 2],
    inputs: &[&dyn Value],
    expected: f64,
    clock: Clock,
) -> f64 {
    // The inputs are parted into laps that take even the quicker solver long enough to time.
    let pass = solvers.map(|solver| solver.time(inputs, clock).min(solver.time(inputs, clock)));
    let calls = (LEAST_LAP.as_secs_f64()
        / pass[0].min(pass[1]).max(Duration::from_nanos(1)).as_secs_f64()
        * inputs.len() as f64)
        .ceil() as usize;
    let repeated = inputs.repeat(calls.div_ceil(inputs.len()));
    let laps =
        Vec::from_iter(repeated.chunks(repeated.len().div_ceil(repeated.len() / calls.max(1))));

    let (mut pairs, mut ratio) = (vec![Vec::<[f64; 2]>::new(); laps.len()], 0.0);
    for _ in 0..=MOST_EXTENSIONS {
        let start = Instant::now();
        for round in
            (0..).take_while(|&round| round < LEAST_ROUNDS || start.elapsed() < CONTRACT_TIME)
        {
            for (at, lap) in laps.iter().enumerate() {
                let mut pair = [0.0; 2];
                for side in [(round + at) % 2, (round + at + 1) % 2] {
                    // The quicker has been idle for long. Other inputs warm it up, so that it does not learn these.
                    let lead = pass[1 - side].div_duration_f64(pass[side]) as usize;
                    for back in (1..=lead.min(laps.len().max(2) - 1)).rev() {
                        solvers[side].time(laps[(at + laps.len() - back) % laps.len()], clock);
                    }
                    pair[side] = solvers[side].time(lap, clock).as_secs_f64();
                }
                pairs[at].push(pair);
            }
        }
        let times = pairs.iter().map(|pairs| {
            let slow = median(pairs.iter().map(|pair| pair[0]));
            (slow, slow / median(pairs.iter().map(|pair| pair[0] / pair[1])))
        });
        let (slow, fast) = times.fold((0.0, 0.0), |sums, lap| (sums.0 + lap.0, sums.1 + lap.1));
        ratio = slow / fast;
        if ratio > expected * CLOSE_CALL {
            break;
        }
    }
    ratio
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::Problem;

    thread_local!(static NANOS: Cell<u64> = const { Cell::new(0) });

    /// The machine is three times as slow in every other 10 ms, and now and then stands still.
    fn spend(nanos: u64) -> u8 {
        let now = NANOS.get();
        let stall = if (now / 1000).is_multiple_of(997) { 5_000_000 } else { 0 };
        NANOS.set(now + nanos * (1 + 2 * (now / 10_000_000 % 2)) + stall);
        0
    }

    #[test]
    fn the_ratio_is_of_all_the_work_whatever_the_noise() {
        // It is ten times as fast on the cheap inputs, and twice on the dear one: 10,900 to 5,090 in all.
        let problem =
            Problem::new("noisy", 0..=9_u8, |&n| spend(if n == 0 { 1_000_000 } else { 10_000 }))
                .solver("fast", |&n| spend(if n == 0 { 500_000 } else { 1000 }))
                .data;
        let inputs = Vec::from_iter(0..=9_u8);
        let inputs = Vec::from_iter(inputs.iter().map(|input| input as &dyn Value));
        let solvers = [Party::Reference, Party::Candidate(0)].map(|party| problem.solver(party));
        let ratio = speedup(solvers, &inputs, 1.0, || Duration::from_nanos(NANOS.get()));
        assert!((ratio / (10_900.0 / 5090.0) - 1.0).abs() < 0.02, "{ratio}");
    }
}
