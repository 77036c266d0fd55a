//! Which of a judge's ten boards a failure comes from, and what to say of it.

use std::time::Duration;

use super::report::Story;
use crate::grid::Batches;
use crate::harness::Mode;
use crate::problems::{Case, Puzzle};
use crate::program::{Job, Program, compare};
use crate::{Counterexample, FailureKind};

const ADDS_UP: &str = "No one board was found to be at fault: the time may just add up, or state may \
    not be reset between cases.";

/// The first board whose line of output is wrong or missing. Each line is two tokens.
pub(super) fn failing_board(cases: &[Case], expected: &str, printed: &str) -> usize {
    compare::first_difference(expected, printed, None)
        .map_or(0, |token| token / 2)
        .min(cases.len() - 1)
}

fn answer_to(board: usize, output: &str) -> Option<&str> {
    output.split_whitespace().nth(2 * board + 1)
}

/// Picks out the board that matters, and finds out whether it fails only after another.
pub(super) fn tell(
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
            let explanation = Some((puzzle.explain)(&cases[0]));
            return Story {
                explanation,
                ..no_one_board("It fails even on plain boards, such as this one.")
            };
        }
        // A crash loses buffered output, but shrinking has left the guilty board last.
        (None, Some(last)) => last,
    };
    let case = &cases[failing];
    let passes_first = || {
        let mut reordered = vec![inputs.usual_filler(); inputs.count];
        reordered[0] = case.clone();
        let (text, time) = prepare(&reordered);
        let run = program.answer(&Job::new(&text, time, Mode::Confirm));
        run.is_ok_and(|run| answer_to(0, &run.output) == answer_to(failing, expected))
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
    let answer = |text: &str| answer_to(board, text)?.parse::<usize>().ok();
    answer(actual) > answer(expected)
}
