//! `twincheck solve`

use std::time::Duration;

use anyhow::bail;
use rayon::prelude::*;
use twincheck::__private::puzzles::Text;
use twincheck::problems::Case;

use super::Amend;
use crate::args::SolveArgs;
use crate::task::read_puzzle;
use crate::terminal::output;

const WORTH_A_WARNING: Duration = Duration::from_secs(60);
/// Below this many cells in all, starting threads costs more than it saves.
const CELLS_FOR_THREADS: usize = 1 << 20;

pub(super) fn run(args: &SolveArgs, amend: Amend) -> anyhow::Result<()> {
    let (puzzle, solver) = (args.problem, args.solver.as_str());
    let problem = amend(puzzle.problem());
    let names: Vec<&str> = problem.solvers().collect();
    if !names.contains(&solver) {
        let nearest = names
            .iter()
            .min_by_key(|name| strsim::damerau_levenshtein(name, solver))
            .unwrap_or(&"");
        bail!(
            "`{}` has no solver named `{solver}`; did you mean `{nearest}`? Its solvers are {}",
            puzzle.name,
            names.join(", ")
        );
    }
    let Text { cases, labels, .. } = &read_puzzle(puzzle, args.file.as_deref())?;
    if !puzzle.is_legal(cases) || !labels.iter().copied().eq(1..=cases.len()) {
        output::note(&format!("this input is outside the judge's limits ({})", puzzle.limits));
    }
    let estimate = puzzle.estimate(solver, cases);
    if estimate > WORTH_A_WARNING {
        let time = indicatif::HumanDuration(estimate);
        output::warning(&format!(
            "`{solver}` is slow on a board this large, and may take {time}; try `--solver simd`"
        ));
    }

    let solve = |case: &Case| problem.solve(solver, case).map_err(anyhow::Error::msg);
    let cells: usize = cases.iter().map(|case| case.board().height() * case.board().width()).sum();
    let answers: Vec<usize> =
        match cases.len() > 1 && (cells >= CELLS_FOR_THREADS || estimate.as_millis() > 10) {
            true => cases.par_iter().map(solve).collect::<Result<_, _>>()?,
            false => cases.iter().map(solve).collect::<Result<_, _>>()?,
        };
    let mut text = String::new();
    for ((case, &label), answer) in cases.iter().zip(labels).zip(answers) {
        text += &puzzle.format.answer_line(label, answer);
        if args.explain {
            text += &format!("{}\n", output::highlighted(&(puzzle.explain)(case)));
        }
    }
    output::print_styled(&text);
    Ok(())
}
