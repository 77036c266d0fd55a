//! Which of a judge's ten boards a failure comes from, and what to say of it.

use twincheck::__private::puzzles::Batches;
use twincheck::__private::report::DynCounterexample;
use twincheck::FailureKind;
use twincheck::problems::{Case, Puzzle};

use super::commentary::Commentary;
use crate::program::compare::Leeway;

/// Larger boards are not printed whole.
const LARGEST_SHOWN: usize = 30;
/// Each line of output is `#number answer`.
const TOKENS_PER_LINE: usize = 2;

const ADDS_UP: &str = "No one board was found to be at fault: the time may just add up, or state may \
    not be reset between cases.";

fn first_difference(expected: &str, printed: &str) -> Option<usize> {
    Leeway::default().first_difference(expected, printed)
}

/// The first board whose line of output is wrong or missing.
pub(super) fn failing_board(cases: &[Case], expected: &str, printed: &str) -> usize {
    let token = first_difference(expected, printed).unwrap_or(0);
    (token / TOKENS_PER_LINE).min(cases.len() - 1)
}

fn answer_to(board: usize, output: &str) -> Option<&str> {
    output.split_whitespace().nth(TOKENS_PER_LINE * board + 1)
}

/// A failure on an input of several boards.
pub(super) struct Inquiry<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) inputs: &'a Batches,
    pub(super) found: &'a DynCounterexample,
    pub(super) cases: &'a [Case],
    /// What the program prints for an input, if it runs to the end.
    pub(super) run: &'a dyn Fn(&Vec<Case>) -> Option<String>,
}

impl Inquiry<'_> {
    pub(super) fn commentary(&self) -> Commentary {
        let (found, cases) = (self.found, self.cases);
        let is_timeout = found.fault.kind == FailureKind::Timeout;
        let mut remarkable = (0..cases.len()).filter(|&at| !self.inputs.is_filler(&cases[at]));
        if is_timeout && remarkable.clone().count() != 1 {
            return self.of_no_one_board(ADDS_UP);
        }
        let is_all_printed = first_difference(self.expected(), &found.fault.printed).is_none();
        let failing = match (self.actual(), remarkable.next_back()) {
            (Some(actual), _) => failing_board(cases, self.expected(), actual),
            _ if is_all_printed => {
                return self
                    .of_no_one_board("All ten answers are right; the failure comes after them.");
            }
            // A crash loses buffered output, but shrinking has left the guilty board last.
            (None, Some(last)) => last,
            (None, None) => {
                let plain =
                    self.of_no_one_board("It fails even on plain boards, such as this one.");
                return Commentary { explanation: Some((self.puzzle.explain)(&cases[0])), ..plain };
            }
        };
        let needs_others = failing > 0 && !self.is_misprinted() && self.passes_first(failing);
        if needs_others && is_timeout {
            return self.of_no_one_board(ADDS_UP);
        }
        let number = failing + 1;
        Commentary {
            input: Some(self.boards_up_to(failing)),
            board: Some(number),
            explanation: (!self.is_misprinted()).then(|| self.explain(failing)),
            hint: needs_others.then(|| {
                format!(
                    "Board #{number} is answered rightly when it comes first, so the bug needs an \
                     earlier board: look for state that is not reset between cases."
                )
            }),
            ..Commentary::default()
        }
    }

    fn expected(&self) -> &str {
        self.found.expected.as_ref().map_or("", |answer| answer.value().get::<String>())
    }

    fn actual(&self) -> Option<&str> {
        Some(self.found.actual.as_ref()?.value().get::<String>())
    }

    fn side(&self) -> usize {
        self.cases[0].board().height()
    }

    fn of_no_one_board(&self, hint: &str) -> Commentary {
        let input = Some(format!("Ten {0}×{0} boards.\n", self.side()));
        Commentary { input, hint: Some(hint.to_owned()), ..Commentary::default() }
    }

    /// Whether the first wrong token is a `#number`, and not an answer.
    fn is_misprinted(&self) -> bool {
        let token = self.actual().and_then(|output| first_difference(self.expected(), output));
        token.is_some_and(|token| token % TOKENS_PER_LINE == 0)
    }

    fn passes_first(&self, board: usize) -> bool {
        let mut reordered = vec![self.inputs.usual_filler(); self.inputs.count];
        reordered[0] = self.cases[board].clone();
        (self.run)(&reordered)
            .is_some_and(|output| answer_to(0, &output) == answer_to(board, self.expected()))
    }

    fn boards_up_to(&self, failing: usize) -> String {
        let mut text =
            format!("Ten {0}×{0} boards; the one that fails is #{1}.\n", self.side(), failing + 1);
        for (at, case) in self.cases[..=failing].iter().enumerate() {
            if self.side() <= LARGEST_SHOWN && (at == failing || !self.inputs.is_filler(case)) {
                text += &format!("#{}:\n{}", at + 1, self.puzzle.print(std::slice::from_ref(case)));
            }
        }
        text
    }

    /// If the program saw more than is there, the right answer's picture may not show what misled
    /// it, so the cells that shrinking left are shown too.
    fn explain(&self, board: usize) -> String {
        let case = &self.cases[board];
        let answer = |text: &str| answer_to(board, text)?.parse::<usize>().ok();
        let overshoots =
            self.actual().is_some_and(|actual| answer(actual) > answer(self.expected()));
        let explanation = (self.puzzle.explain)(case);
        match self
            .inputs
            .remarkable_part(case)
            .filter(|_| overshoots && self.side() > LARGEST_SHOWN)
        {
            Some(part) => format!(
                "{explanation}\nThe board is plain diagonals of A, B and C, but for these cells:\n{part}"
            ),
            None => explanation,
        }
    }
}
