//! `check --problem`: only inputs that the judge could send, against the built-in reference.

use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;

use super::report::{self, Story};
use super::{Candidate, Check, LEAST_TIMEOUT};
use crate::cli::{Status, output, solve};
use crate::grid::Batches;
use crate::grid::text::Format;
use crate::harness::Mode;
use crate::problems::{Case, Puzzle};
use crate::program::{Job, Language, Program, compare};
use crate::{Counterexample, FailureKind, Problem};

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
    let problem = declare(puzzle, &inputs)
        .with_solver("program", Candidate { program: Arc::clone(&program), prepare });

    let report = check.run(&problem, from, |text| {
        puzzle.read(text.as_bytes()).ok().filter(|it| puzzle.is_legal(it))
    });
    let story = report
        .counterexamples()
        .first()
        .map(|found| tell(puzzle, &inputs, found, &program, prepare));
    Ok(report::present(check, &report, &program, story.unwrap_or_default()))
}

fn declare(puzzle: &'static Puzzle, inputs: &Batches) -> Problem<Vec<Case>, String> {
    let solvers = Arc::new(puzzle.problem());
    let answer = move |case: &Case| {
        solvers.solve("reference", case).unwrap_or_else(|panic| panic!("{panic}"))
    };
    let calm_answer = answer(&inputs.usual_filler());
    let answer_too = answer.clone();
    let reference = move |cases: &Vec<Case>| {
        // While shrinking, most boards are the same filler.
        let answers =
            cases.chunk_by(|a, b| a == b).flat_map(|same| vec![answer(&same[0]); same.len()]);
        (1..)
            .zip(answers)
            .map(|(label, answer)| puzzle.format.answer_line(label, answer))
            .collect::<String>()
    };
    let mut problem = Problem::new(puzzle.name, inputs.clone(), reference)
        .valid_if(|cases| puzzle.is_legal(cases));
    problem.compare = Box::new(|_, expected, actual| compare::by_tokens(expected, actual, None));
    problem.avoids_repeats = inputs.count == 1;
    if inputs.count > 1 {
        let inputs = inputs.clone();
        problem.suspects = Some(Box::new(move |cases, expected, actual| {
            let failing = failing_board(cases, expected, actual);
            inputs.isolating(cases, failing, answer_too(&cases[failing]) == calm_answer)
        }));
    }
    problem
}

/// The first board whose line of output is wrong or missing. Each line is two tokens.
fn failing_board(cases: &[Case], expected: &str, printed: &str) -> usize {
    compare::first_difference(expected, printed, None)
        .map_or(0, |token| token / 2)
        .min(cases.len() - 1)
}

/// Picks out the board that matters, and finds out whether it fails only after another.
fn tell(
    puzzle: &Puzzle,
    inputs: &Batches,
    found: &Counterexample<Vec<Case>, String>,
    program: &Program,
    prepare: impl Fn(&Vec<Case>) -> (String, Duration),
) -> Story {
    let cases = found.input();
    if inputs.count == 1 {
        return Story { explanation: Some((puzzle.explain)(&cases[0])), ..Story::default() };
    }
    let expected = found.expected().map_or("", String::as_str);
    let side = cases[0].board().height();
    let no_one_board = |hint: &str| Story {
        input: Some(format!("Ten {side}×{side} boards.\n")),
        hint: Some(hint.to_owned()),
        ..Story::default()
    };
    const ADDS_UP: &str = "No one board was found to be at fault: the time may just add up, or state may not be reset between cases.";
    let is_timeout = found.kind() == FailureKind::Timeout;
    if is_timeout && cases.iter().filter(|case| !inputs.is_filler(case)).count() != 1 {
        return no_one_board(ADDS_UP);
    }
    let failing = match (found.actual(), cases.iter().rposition(|case| !inputs.is_filler(case))) {
        (Some(actual), _) => failing_board(cases, expected, actual),
        _ if compare::first_difference(expected, &found.fault.printed, None).is_none() => {
            return no_one_board("All ten answers are right; the failure comes after them.");
        }
        (None, None) => {
            return no_one_board("No one board is to blame: it fails on ten plain ones.");
        }
        // A crash loses buffered output, but shrinking has left the guilty board last.
        (None, Some(last)) => last,
    };
    let case = &cases[failing];
    let passes_first = || {
        let mut reordered = vec![inputs.usual_filler(); inputs.count];
        reordered[0] = case.clone();
        let (text, time) = prepare(&reordered);
        let wanted = expected.split_whitespace().nth(2 * failing + 1);
        let run = program.answer(&Job::new(&text, time, Mode::Confirm));
        run.is_ok_and(|run| run.output.split_whitespace().nth(1) == wanted)
    };
    let is_misprinted = found.actual().is_some_and(|actual| {
        compare::first_difference(expected, actual, None).is_some_and(|token| token % 2 == 0)
    });
    let needs_others = failing > 0 && !is_misprinted && passes_first();
    if needs_others && is_timeout {
        return no_one_board(ADDS_UP);
    }
    let hint = needs_others.then(|| {
        format!("Board #{} is answered rightly when it comes first, so the bug needs an earlier board: look for state that is not reset between cases.", failing + 1)
    });
    let mut input = format!("Ten {side}×{side} boards; the one that fails is #{}.\n", failing + 1);
    if side <= 30 {
        let shown = (1..)
            .zip(&cases[..=failing])
            .filter(|(number, case)| *number > failing || !inputs.is_filler(case));
        input.extend(shown.map(|(number, case)| {
            format!("#{number}:\n{}", puzzle.print(std::slice::from_ref(case)))
        }));
    }
    let explanation = match inputs.remarkable_part(case).filter(|_| {
        side > 30 && found.actual().is_some_and(|actual| overshoots(expected, actual, failing))
    }) {
        Some(part) => format!(
            "{}\nThe board is plain diagonals of A, B and C, but for these cells:\n{part}",
            (puzzle.explain)(case)
        ),
        None => (puzzle.explain)(case),
    };
    Story {
        input: Some(input),
        board: Some(failing + 1),
        explanation: Some(explanation).filter(|_| !is_misprinted),
        hint,
    }
}

/// Whether the program saw more than is there, in which case the right answer's picture may not
/// show what misled it.
fn overshoots(expected: &str, actual: &str, board: usize) -> bool {
    let answer = |text: &str| text.split_whitespace().nth(2 * board + 1)?.parse::<usize>().ok();
    answer(actual) > answer(expected)
}
