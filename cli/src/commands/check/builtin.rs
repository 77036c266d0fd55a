//! `check` on a built-in problem.

use std::path::Path;
use std::sync::Arc;

use anyhow::ensure;
use rayon::prelude::*;
use twincheck::__private::search::Options;
use twincheck::__private::source::DynInput;
use twincheck::Generator;
use twincheck::problems::{Case, Puzzle};

use super::commentary::Commentary;
use super::culprit::{Inquiry, failing_board};
use super::file::InputFile;
use super::report::Checked;
use super::turns;
use crate::budget::Budget;
use crate::task::builtin::BuiltIn;
use crate::task::{Task, read_puzzle, read_text};

pub(super) fn run(
    task: &Task,
    puzzle: &'static Puzzle,
) -> anyhow::Result<Vec<anyhow::Result<Checked>>> {
    let from = task.from.as_deref().map(|path| read_file(puzzle, path)).transpose()?;
    let build = |solution| BuiltIn::build(task, puzzle, solution);
    let programs =
        task.progress.show("building", || task.solutions.par_iter().map(build).collect());
    let inputs = puzzle.judge_inputs(task.max_size);
    let is_allowed =
        |cases: &Vec<Case>| puzzle.is_legal(cases) && inputs.size(cases) <= inputs.largest();
    let read =
        |text: &str, _| puzzle.read(text.as_bytes()).ok().filter(is_allowed).map(DynInput::new);
    let saved = if from.is_none() { task.saved.inputs(puzzle.name, read) } else { Vec::new() };
    Ok(turns::take(task, programs, |built, budget| {
        Ok(check(task, puzzle, built, (from.as_ref(), &saved), budget))
    }))
}

fn check(
    task: &Task,
    puzzle: &'static Puzzle,
    built: BuiltIn,
    (from, saved): (Option<&InputFile>, &[DynInput]),
    budget: &Budget,
) -> Checked {
    let BuiltIn { inputs, tested, mut problem } = built;
    if inputs.count > 1 {
        let (inputs, solvers) = (inputs.clone(), puzzle.problem());
        problem.shrink_hints = Some(Arc::new(move |cases, expected, actual| {
            let cases: &Vec<Case> = cases.get();
            let failing = failing_board(cases, expected.get::<String>(), actual.get::<String>());
            let answer = |case: &Case| solvers.solve("simd", case).unwrap_or(0);
            inputs.isolating(cases, failing, answer).into_iter().map(DynInput::new).collect()
        }));
    }

    let mut report = match from {
        Some(file) if tested.program.is_function() => {
            task.run_only(&problem, vec![file.input.clone()])
        }
        Some(file) => file.run(task, &problem, &tested),
        None => budget.spend(100, |time| {
            task.run(
                "comparing",
                (&problem, &task.search(time)),
                saved.to_vec(),
                Options::default(),
            )
        }),
    };

    let run = |cases: &Vec<Case>| Some(tested.observe(&tested.program, cases).ok()?.output);
    let commentary =
        report.counterexamples.first().map(|found| match &found.input.get::<Vec<Case>>()[..] {
            [only] => {
                Commentary { explanation: Some((puzzle.explain)(only)), ..Commentary::default() }
            }
            cases => Inquiry { puzzle, inputs: &inputs, found, cases, run: &run }.commentary(),
        });
    report.domain.is_largest_stated = true;
    Checked::new(task, report, tested.clone(), commentary.unwrap_or_default())
}

fn read_file(puzzle: &Puzzle, path: &Path) -> anyhow::Result<InputFile> {
    let text = read_puzzle(puzzle, Some(path))?;
    let is_numbered = text.labels.iter().copied().eq(1..=text.cases.len());
    ensure!(
        puzzle.is_legal(&text.cases) && is_numbered,
        "{} is outside the judge's limits: {}",
        path.display(),
        puzzle.limits
    );
    Ok(InputFile { input: DynInput::new(text.cases), text: read_text(path)? })
}
