//! How many windows of one length, in the rows and the columns, are palindromes?

mod explain;
mod manacher;
mod reference;
mod simd;

use super::puzzle::{Puzzle, example, measures};
use super::{lanes, workloads};
use crate::problems::grid::text::Format;
use crate::problems::grid::{ALPHABET, Boards, Case, Motif};
use crate::{Draw, Family, Problem};

pub(super) const PUZZLE: Puzzle = Puzzle {
    name: "palindrome-count",
    alias: "swea-1215",
    summary: "the palindromes of one length in the rows and columns",
    format: Format::Length,
    judge: Boards {
        sides: 8..=8,
        square: true,
        alphabet: b"ABC",
        longest_length: 8,
        motif: Motif::Palindrome,
        usual_cells: 3000,
        judge_side: 8,
        enumerations,
    },
    promise: |_| true,
    limits: "ten cases, each 8×8, of A, B and C, with a length of 1 to 8",
    declare,
    explain: explain::explain,
    steps: |solver, case| match (solver, measures(case)) {
        ("reference", (cells, _)) => cells * case.length() as f64,
        _ => 0.0,
    },
};

fn declare(boards: Boards) -> Problem<Case, usize> {
    let with_length = |case: Case, length| Case::with_length(case.board, length);
    let short = move |case, draw: &mut Draw<'_>| with_length(case, 2 + draw.below(7));
    let long = move |case, draw: &mut Draw<'_>| {
        with_length(case, draw.size() - draw.below(draw.size() / 2))
    };
    let problem =
        Problem::new(PUZZLE.name, boards, |case| reference::solve(case.board(), case.length()))
            .solver("manacher", |case| manacher::solve(case.board(), case.length()))
            .example(with_length(example("AB/CA"), 1), 8)
            .example(with_length(example("AAB/ACB"), 2), 3)
            .example(with_length(example("ABAB/BBBC/ABAB"), 3), 9)
            .workload("uniform", &[8, 100, 1000], move |draw| {
                short(workloads::uniform(draw, b"ABC"), draw)
            })
            .workload("nearly-flat", &[8, 100, 1000], move |draw| {
                long(workloads::nearly_flat(draw, b"ABC"), draw)
            })
            .workload("long-runs", &[100, 1000], move |draw| {
                long(workloads::long_runs(draw, b"ABC"), draw)
            })
            .workload("26-letters", &[8, 100], move |draw| {
                long(workloads::uniform(draw, ALPHABET), draw)
            })
            .benchmark_up_to("reference", 100);
    lanes::with_simd(problem, simd::solve)
}

fn enumerations(largest: usize) -> Vec<Family<Case>> {
    let lines = |kind: &str, longest: usize, shape: fn(usize) -> (usize, usize)| {
        let classes =
            (1..=longest).flat_map(|side| (1..=side).map(move |length| (shape(side), length)));
        Boards::enumeration(
            format!("all A/B/C {kind} of up to {longest} letters, at every length"),
            b"ABC",
            classes,
        )
    };
    vec![
        lines("columns", largest.min(8), |side| (side, 1)),
        lines("rows", largest.min(10), |side| (1, side)),
    ]
}
