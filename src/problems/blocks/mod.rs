//! Every 2×2 square of one letter vanishes, the rest falls, and so on: how many cells vanish?

mod dirty_columns;
mod explain;
mod reference;
mod simd;
mod words;

use super::puzzle::{Puzzle, example, measures};
use super::{lanes, workloads};
use crate::problems::grid::text::Format;
use crate::problems::grid::{self, ALPHABET, Boards, Case, Motif};
use crate::{Draw, Family, Problem};

pub(super) const PUZZLE: Puzzle = Puzzle {
    name: "blocks",
    alias: "programmers-17679",
    summary: "the cells that vanish as 2×2 squares clear and the rest falls",
    format: Format::HeightAndWidth,
    judge: Boards {
        sides: 2..=30,
        square: false,
        alphabet: ALPHABET,
        longest_length: 1,
        motif: Motif::Block,
        usual_cells: 3000,
        judge_side: 30,
        enumerations,
    },
    promise: |_| true,
    limits: "sides of 2 to 30",
    declare,
    explain: explain::explain,
    steps: |solver, case| match (solver, measures(case)) {
        ("reference", (cells, side)) => 2.0 * cells * side,
        _ => 0.0,
    },
};

fn declare(boards: Boards) -> Problem<Case, usize> {
    let problem = Problem::new(PUZZLE.name, boards, |case| reference::solve(case.board()))
        .solver("dirty-columns", |case| dirty_columns::solve(case.board()))
        .example(example("CCBDE/AAADE/AAABF/CCBBF"), 14)
        .example(example("TTTANT/RRFACC/RRRFCC/TRRRAA/TTMMMF/TMMTTJ"), 15)
        .example(example("AAAAAA/BBAATB/BBAATB/JJJTAA/JJJTAA"), 24)
        .example(example("CC/BB/AA/BB/BB/AA/BB/CC"), 16)
        .workload("uniform", &[30, 200, 1000], |draw| workloads::uniform(draw, ALPHABET))
        .workload("three-letters", &[10, 30, 200], |draw| workloads::uniform(draw, b"ABC"))
        .workload("nearly-flat", &[30, 1000], |draw| workloads::nearly_flat(draw, ALPHABET))
        .workload("deep-cascade", &[30, 300], |draw| cascade(draw, true))
        .workload("tall-cascade", &[30, 300], |draw| cascade(draw, false))
        .benchmark_up_to("reference", 200);
    lanes::with_simd(problem, simd::solve)
}

/// About one square a round: through the whole board if it `goes_under`, else from top to bottom.
fn cascade(draw: &mut Draw<'_>, goes_under: bool) -> Case {
    let mut case = workloads::uniform(draw, ALPHABET);
    let route =
        grid::Route { goes_under, left: draw.size() / 2 * usize::from(!goes_under), level: 0 };
    grid::cascade(&mut draw.recipe(), &mut case.board, ALPHABET, usize::MAX, route);
    case
}

fn enumerations(largest: usize) -> Vec<Family<Case>> {
    let side = largest.min(16);
    let shapes = (1..=side)
        .flat_map(|height| (1..=side.min(16 / height)).map(move |width| ((height, width), 1)));
    let within = if side < 16 { format!(" and {side} a side") } else { String::new() };
    vec![Boards::enumeration(format!("all A/B boards of up to 16 cells{within}"), b"AB", shapes)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_deep_cascade_takes_far_more_rounds_than_its_board_has_rows() {
        let rounds = |seed| {
            let case = cascade(&mut Draw::seeded(seed, 30), true);
            let mut rounds = 0;
            dirty_columns::play(case.board(), |_, _| rounds += 1);
            rounds
        };
        // A chance square in the noise cuts a few short.
        let rounds = [1, 2, 3, 4, 5].map(rounds);
        assert!(rounds.iter().filter(|&&it| it >= 150).count() >= 3, "{rounds:?}");
    }
}
