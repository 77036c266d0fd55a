//! `twincheck check`: a user's programs as more solvers in the pipeline.

mod builtin;
mod commentary;
mod culprit;
mod custom;
mod diagnosis;
mod file;
mod overflow;
mod report;
mod samples;
mod search;
mod table;
mod turns;

use crate::args::CheckArgs;
use crate::task::{Subject, Task};
use crate::terminal::Status;

pub(super) fn run(args: &CheckArgs) -> anyhow::Result<Status> {
    let task = &Task::new(args, true)?;
    let mut all = match &task.subject {
        Subject::BuiltIn(puzzle) => builtin::run(task, puzzle),
        Subject::Own(files) => custom::run(task, files),
    }?;
    match all.pop_if(|_| task.solutions.len() == 1 && !task.is_whole_folder) {
        Some(only) => Ok(only?.present(task)),
        None => Ok(table::present(task, &all)),
    }
}
