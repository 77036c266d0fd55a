//! `twincheck check`: a user's program as one more solver in the pipeline.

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

use crate::args::CheckArgs;
use crate::task::{Subject, Task};
use crate::terminal::Status;

pub(super) fn run(args: &CheckArgs) -> anyhow::Result<Status> {
    let task = &Task::new(args, true)?;
    match &task.subject {
        Subject::BuiltIn(puzzle) => builtin::run(task, puzzle),
        Subject::Own(files) => custom::run(task, files),
    }
}
