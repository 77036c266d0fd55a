//! `check --problem`: only inputs that the judge could send, against the built-in reference.

use std::sync::Arc;

use anyhow::{bail, ensure};

use super::culprit::{Inquiry, failing_board};
use super::evidence::Evidence;
use super::report::{self, Commentary};
use super::tested::Tested;
use super::{Check, LEAST_TIMEOUT, bench, read_text};
use crate::cli::args::CheckArgs;
use crate::cli::{Status, output, solve};
use crate::engine::cost::Meaning;
use crate::engine::search::{REDRAWS, Run};
use crate::grid::Batches;
use crate::grid::text::Format;
use crate::problems::{Case, Puzzle};
use crate::program::compare::Leeway;
use crate::program::{CheckerStyle, Entry, Language};
use crate::{Generator, Problem};

/// How much slower than the reference a plain solution may be, with room to spare.
const COMPILED_SLOWDOWN: u32 = 500;
const SCRIPT_SLOWDOWN: u32 = 2500;

pub(super) fn run(check: &Check<'_>, puzzle: &'static Puzzle) -> anyhow::Result<Status> {
    refuse_other_parts(check.args)?;
    let from = check.args.from.as_deref().map(|path| {
        let text = solve::read(puzzle, Some(path))?;
        let is_numbered = text.labels.iter().copied().eq(1..=text.cases.len());
        ensure!(
            puzzle.is_legal(&text.cases) && is_numbered,
            "{} is outside the judge's limits: {}",
            path.display(),
            puzzle.limits
        );
        Ok((text.cases, read_text(path)?))
    });
    let from = from.transpose()?;
    let is_blocks = puzzle.format == Format::HeightAndWidth;
    let program = check.build(
        &check.args.program,
        if is_blocks { &Entry::BlocksFunction } else { &Entry::Main },
    )?;
    let is_function = program.is_function();
    if is_function {
        output::note("calling `solution(m, n, board)`; only its return value counts");
    }
    let timeout = check.args.running.timeout;
    let slowdown = match Language::of(&check.args.program) {
        Some(Language::C | Language::Cpp | Language::Rust | Language::Java) => COMPILED_SLOWDOWN,
        _ => SCRIPT_SLOWDOWN,
    };
    let prepare = move |cases: &Vec<Case>| {
        let default = LEAST_TIMEOUT + puzzle.estimate("reference", cases) * slowdown;
        let text = puzzle.print(cases);
        (if is_function { arguments(&text) } else { text }, timeout.unwrap_or(default))
    };
    let inputs = puzzle.judge_inputs(check.args.search.max_size);
    let tested = Tested::new(program, &check.progress, prepare);
    let problem = declare(puzzle, &inputs).with_solver("program", Arc::clone(&tested));
    if check.rivals.is_some() {
        return bench::run(check, &problem, &tested, &|_| Meaning::default());
    }

    let suspects = |cases: &Vec<Case>, expected: &String, actual: &String| {
        let solvers = puzzle.problem();
        let answer = |case: &Case| solvers.solve("simd", case).unwrap_or(0);
        inputs.isolating(cases, failing_board(cases, expected, actual), answer)
    };
    let run = || match inputs.count {
        1 => Run { redraws: Some(REDRAWS), ..Run::default() },
        _ => Run { suspects: &suspects, ..Run::default() },
    };
    let is_allowed =
        |cases: &Vec<Case>| puzzle.is_legal(cases) && inputs.size(cases) <= inputs.largest();
    let read_saved = |text: &str| puzzle.read(text.as_bytes()).ok().filter(is_allowed);
    let report = match &from {
        Some((cases, _)) if is_function => check.try_all(&problem, run(), vec![cases.clone()]),
        Some(from) => check.try_file(&problem, run, &tested, from),
        None => {
            let saved = check.saved_inputs(problem.name(), read_saved).into_iter();
            let run = Run { given: saved.map(Into::into).collect(), ..run() };
            check.watch(&check.args.search.search(check.args.search.time()), &problem, run)
        }
    };

    let run = |cases: &Vec<Case>| tested.run_build(&tested.program, cases).ok().map(|it| it.output);
    let commentary = report.counterexamples().first().map(|found| match &found.input()[..] {
        [only] => Commentary { explanation: Some((puzzle.explain)(only)), ..Commentary::default() },
        _ => Inquiry { puzzle, inputs: &inputs, found, run: &run }.commentary(),
    });
    let (tally, wanted) = (&report.tally.clone(), check.args.search.cases);
    let evidence = Evidence {
        tally,
        wanted,
        largest: inputs.largest(),
        unseeded: None,
        is_from_validator: false,
        is_after_largest: false,
    };
    Ok(report::conclude(
        check,
        report,
        &tested,
        Some(&evidence).filter(|_| from.is_none()),
        commentary.unwrap_or_default(),
    ))
}

/// A built-in problem has its own reference, inputs and comparison.
fn refuse_other_parts(args: &CheckArgs) -> anyhow::Result<()> {
    let flags = [
        ("--reference", args.reference.is_some()),
        ("--input", args.input.is_some()),
        ("--generator", args.generator.is_some()),
        ("--validator", args.validator.is_some()),
        ("--checker", args.checker.is_some() || args.checker_style != CheckerStyle::default()),
        ("--samples", args.samples.is_some()),
        ("--call", args.call.is_some()),
        ("--tolerance", args.tolerance.is_some()),
        ("--ignore-case", args.ignore_case),
    ];
    match flags.into_iter().find(|&(_, is_given)| is_given) {
        Some((flag, _)) => bail!(
            "{flag} cannot be used with a built-in --problem; for a folder of that name, write ./NAME"
        ),
        None => Ok(()),
    }
}

/// The arguments of `solution(m, n, board)`, from the text that has `m n` and then the rows.
fn arguments(text: &str) -> String {
    let (sides, rows) = text.split_once('\n').unwrap_or_default();
    format!("[{}, {:?}]\n", sides.replace(' ', ", "), Vec::from_iter(rows.lines()))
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
        .compared_by(|_, expected, actual| Leeway::default().compare(expected, actual))
}
