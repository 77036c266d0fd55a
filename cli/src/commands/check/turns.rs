//! Gives each of several programs its turn, and its part of the time.

use std::time::Duration;

use super::report::Checked;
use crate::budget::Budget;
use crate::task::Task;
use crate::terminal::progress;
use crate::tuning::phases::FAILING_FACTOR;

/// Each starts from the same seed, so they meet the same inputs in the same order. The time that one does not use goes
/// to the rest. After an interruption there are fewer results than programs.
pub(super) fn take<T>(
    task: &Task,
    programs: Vec<anyhow::Result<T>>,
    mut check: impl FnMut(T, &Budget) -> anyhow::Result<Checked>,
) -> Vec<anyhow::Result<Checked>> {
    let (mut spent, count) = (Duration::ZERO, programs.len());
    let turn = |(at, program): (usize, anyhow::Result<T>)| {
        let share = |time: Duration| time.saturating_sub(spent) / (count - at) as u32;
        let promise = &task.solutions[at].promise;
        let factor = if promise.must_fail() || promise.is_slow { FAILING_FACTOR } else { 1 };
        let budget = Budget::new(
            task.time.map(|time| if task.is_time_shared { share(time) } else { time * factor }),
        );
        let checked = check(program?, &budget);
        spent += budget.spent();
        checked
    };
    programs
        .into_iter()
        .enumerate()
        .take_while(|&(at, _)| at == 0 || !progress::was_interrupted())
        .map(turn)
        .collect()
}
