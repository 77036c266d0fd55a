//! How long is the longest palindrome that lies straight in a row or a column?

mod descending;
mod manacher;
mod reference;
mod simd;
mod windows;

use super::puzzle::{Puzzle, example, measures};
use super::{lanes, workloads};
use crate::problems::grid::picture::{Mark, picture, stretch, stretch_in_words};
use crate::problems::grid::text::Format;
use crate::problems::grid::{ALPHABET, Boards, Case, Motif};
use crate::{Draw, Family, Problem};

pub(super) const PUZZLE: Puzzle = Puzzle {
    name: "palindrome",
    alias: "swea-1216",
    summary: "the longest palindrome in a row or a column",
    format: Format::CaseNumber,
    judge: Boards {
        sides: 100..=100,
        square: true,
        alphabet: b"ABC",
        longest_length: 1,
        motif: Motif::Palindrome,
        usual_cells: 2000,
        judge_side: 100,
        enumerations,
    },
    promise: |_| true,
    limits: "ten cases numbered from 1, each 100×100, of A, B and C",
    declare,
    explain,
    steps: |solver, case| match (solver, measures(case)) {
        ("reference" | "descending", (cells, side)) => 3.0 * cells * side,
        _ => 0.0,
    },
};

fn declare(boards: Boards) -> Problem<Case, usize> {
    let problem = Problem::new(PUZZLE.name, boards, |case| reference::solve(case.board()))
        .solver("descending", |case| descending::solve(case.board()))
        .solver("manacher", |case| manacher::solve(case.board()))
        .example(example("ABC/BCA/CAB"), 1)
        .example(example("ABBA/CABC"), 4)
        .example(example("AB/BC/CA/BB/AC"), 5)
        .workload("uniform", &[20, 100, 1000], |draw| workloads::uniform(draw, b"ABC"))
        .workload("nearly-flat", &[100, 300], |draw| workloads::nearly_flat(draw, b"ABC"))
        .workload("long-runs", &[100, 300], |draw| workloads::long_runs(draw, b"ABC"))
        .workload("long-palindrome", &[100, 300], long_palindrome)
        .workload("26-letters", &[100, 300], |draw| workloads::uniform(draw, ALPHABET))
        .benchmark_up_to("reference", 100)
        .benchmark_up_to("descending", 300);
    lanes::with_simd(problem, simd::solve)
}

/// One row is a palindrome but for a few cells, which suits `descending` best.
fn long_palindrome(draw: &mut Draw<'_>) -> Case {
    let mut case = workloads::uniform(draw, b"ABC");
    let (row, length) = (draw.below(draw.size()), draw.size() - draw.below(6));
    for at in 0..length / 2 {
        case.board.paint(row, length - 1 - at, case.board.get(row, at));
    }
    case
}

fn enumerations(largest: usize) -> Vec<Family<Case>> {
    let longest = largest.min(10);
    let lines = (1..=longest).flat_map(|length| [((1, length), 1), ((length, 1), 1)]).skip(1);
    vec![Boards::enumeration(
        format!("all A/B/C rows and columns of up to {longest} letters"),
        b"ABC",
        lines,
    )]
}

fn explain(case: &Case) -> String {
    let [in_rows, in_columns] =
        [false, true].map(|vertical| manacher::longest(case.board(), vertical));
    let vertical = in_columns.length > in_rows.length;
    let super::manacher::Maximal { line, start, length } =
        if vertical { in_columns } else { in_rows };
    let cells = stretch(vertical, line, start, length);
    let mark = |row, column| {
        if cells.binary_search(&(row, column)).is_ok() { Mark::Main } else { Mark::None }
    };
    let place = stretch_in_words(vertical, line, start, length);
    format!(
        "The longest palindrome has length {length}, at {place}:\n{}",
        picture(case.board(), &cells, mark)
    )
}
