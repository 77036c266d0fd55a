//! Swap two neighbouring cells, at most once: how long can a run of one colour get?

mod affected_lines;
mod explain;
mod reference;
mod simd;

use super::puzzle::{Puzzle, example, measures};
use super::{lanes, workloads};
use crate::problems::grid::text::Format;
use crate::problems::grid::{ALPHABET, Boards, Case, Motif};
use crate::{Family, Problem};

const COLOURS: &[u8] = b"CPZY";

pub(super) const PUZZLE: Puzzle = Puzzle {
    name: "candy",
    alias: "boj-3085",
    summary: "the longest run of one colour after one swap",
    format: Format::Side,
    judge: Boards {
        sides: 3..=50,
        square: true,
        alphabet: COLOURS,
        longest_length: 1,
        motif: Motif::Run,
        usual_cells: 150,
        judge_side: 50,
        enumerations,
    },
    promise: |case| case.board.cells().iter().any(|&cell| cell != case.board.get(0, 0)),
    limits: "a side of 3 to 50, the colours C, P, Z and Y, and a swap that changes something",
    declare,
    explain: explain::explain,
    steps: |solver, case| match (solver, measures(case)) {
        ("reference", (cells, _)) => 4.0 * cells * cells,
        ("affected-lines", (cells, side)) => 6.0 * cells * side,
        _ => 0.0,
    },
};

fn declare(boards: Boards) -> Problem<Case, usize> {
    let problem = Problem::new(PUZZLE.name, boards, |case| reference::solve(case.board()))
        .solver("affected-lines", |case| affected_lines::solve(case.board()))
        .example(example("CCP/CCP/PPC"), 3)
        .example(example("PPPP/CYZY/CCPY/PPCC"), 4)
        .example(example("YCPZY/CYZZP/CCPPP/YCYZC/CPPZZ"), 4)
        .workload("uniform", &[10, 50, 200], |draw| workloads::uniform(draw, COLOURS))
        .workload("nearly-flat", &[50, 200], |draw| workloads::nearly_flat(draw, COLOURS))
        .workload("long-runs", &[50, 200], |draw| workloads::long_runs(draw, COLOURS))
        .workload("26-letters", &[50, 200], |draw| workloads::uniform(draw, ALPHABET))
        .benchmark_up_to("reference", 50);
    lanes::with_simd(problem, simd::solve)
}

fn enumerations(largest: usize) -> Vec<Family<Case>> {
    let side = largest.min(3);
    let name = format!("all {side}×{side} boards of C, P, Z and Y");
    vec![Boards::enumeration(name, COLOURS, [((side, side), 1)].into_iter())]
}
