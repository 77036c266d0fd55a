//! `check --problem`: only inputs that the judge could send, against the built-in reference.

use anyhow::ensure;

use super::culprit::{Inquiry, failing_board};
use super::report::{self, Commentary};
use super::{Check, LEAST_TIMEOUT};
use crate::Problem;
use crate::cli::{Status, output, solve};
use crate::engine::search::Run;
use crate::engine::solver::Mode;
use crate::grid::Batches;
use crate::grid::text::Format;
use crate::problems::{Case, Puzzle};
use crate::program::{Job, Language, compare};

/// How much slower than the reference a plain solution may be, with room to spare.
const COMPILED_SLOWDOWN: u32 = 500;
const SCRIPT_SLOWDOWN: u32 = 2500;

pub(super) fn run(check: &Check<'_>, puzzle: &'static Puzzle) -> anyhow::Result<Status> {
    let from = check.args.from.as_deref().map(|path| {
        let text = solve::read(puzzle, Some(path))?;
        let is_numbered = text.labels.iter().copied().eq(1..=text.cases.len());
        ensure!(
            puzzle.is_legal(&text.cases) && is_numbered,
            "{} is outside the judge's limits: {}",
            path.display(),
            puzzle.limits
        );
        Ok(text.cases)
    });
    let from = from.transpose()?;
    let program = check.build_candidate(puzzle.format == Format::HeightAndWidth)?;
    if program.is_function() {
        output::note("calling `solution(m, n, board)`; only its return value counts");
    }
    let timeout = check.args.running.timeout;
    let slowdown = match Language::of(&check.args.program) {
        Some(Language::C | Language::Cpp | Language::Rust | Language::Java) => COMPILED_SLOWDOWN,
        _ => SCRIPT_SLOWDOWN,
    };
    let prepare = move |cases: &Vec<Case>| {
        let default = LEAST_TIMEOUT + puzzle.estimate("reference", cases) * slowdown;
        (puzzle.print(cases), timeout.unwrap_or(default))
    };
    let inputs = puzzle.judge_inputs(check.args.search.max_size);
    let problem =
        declare(puzzle, &inputs).with_solver("program", check.candidate(&program, prepare));

    let suspects = |cases: &Vec<Case>, expected: &String, actual: &String| {
        let solvers = puzzle.problem();
        let answer = |case: &Case| solvers.solve("simd", case).unwrap_or(0);
        inputs.isolating(cases, failing_board(cases, expected, actual), answer)
    };
    let run = match inputs.count {
        1 => Run { avoids_repeats: true, ..Run::default() },
        _ => Run { suspects: &suspects, ..Run::default() },
    };
    let read_saved =
        |text: &str| puzzle.read(text.as_bytes()).ok().filter(|it| puzzle.is_legal(it));
    let report = check.run(&problem, run, from, read_saved);

    let run = |cases: &Vec<Case>| {
        let (text, time) = prepare(cases);
        program.answer(&Job::new(&text, time, Mode::Exact)).ok().map(|finished| finished.output)
    };
    let commentary = report.counterexamples().first().map(|found| match &found.input()[..] {
        [only] => Commentary { explanation: Some((puzzle.explain)(only)), ..Commentary::default() },
        _ => Inquiry { puzzle, inputs: &inputs, found, run: &run }.commentary(),
    });
    Ok(report::present(check, &report, &program, commentary.unwrap_or_default()))
}

fn declare(puzzle: &'static Puzzle, inputs: &Batches) -> Problem<Vec<Case>, String> {
    let solvers = puzzle.problem();
    let reference = move |cases: &Vec<Case>| {
        let answer =
            |case| solvers.solve("reference", case).unwrap_or_else(|panic| panic!("{panic}"));
        // While shrinking, most boards are the same filler.
        let answers =
            cases.chunk_by(|a, b| a == b).flat_map(|same| vec![answer(&same[0]); same.len()]);
        (1..)
            .zip(answers)
            .map(|(label, answer)| puzzle.format.answer_line(label, answer))
            .collect::<String>()
    };
    Problem::new(puzzle.name, inputs.clone(), reference)
        .valid_if(|cases| puzzle.is_legal(cases))
        .compared_by(|_, expected, actual| compare::by_tokens(expected, actual, None))
}
