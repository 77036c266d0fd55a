//! `twincheck solve`

use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, bail};
use rayon::prelude::*;

use super::args::SolveArgs;
use super::{Amend, output};
use crate::grid::text::Text;
use crate::problems::{Case, Puzzle};

const WORTH_A_WARNING: Duration = Duration::from_secs(60);
/// Below this many cells in all, starting threads costs more than it saves.
const CELLS_FOR_THREADS: usize = 1 << 20;

pub(super) fn run(args: &SolveArgs, amend: Amend) -> anyhow::Result<()> {
    let (puzzle, solver) = (args.problem, args.solver.as_str());
    let problem = amend(puzzle.problem());
    if let Err(unknown) = problem.find(solver) {
        let names: Vec<&str> = problem.solvers().collect();
        let nearest = names
            .iter()
            .min_by_key(|name| strsim::damerau_levenshtein(name, solver))
            .unwrap_or(&"");
        bail!("{unknown}; did you mean `{nearest}`? Its solvers are {}", names.join(", "));
    }
    let Text { cases, labels, .. } = &read(puzzle, args.file.as_deref())?;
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
    let cells: usize = cases.iter().map(|case| case.board().cells().len()).sum();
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

/// Reads a judge's input from `file`, or from standard input, and prints the reader's notes.
pub(super) fn read(puzzle: &Puzzle, file: Option<&Path>) -> anyhow::Result<Text> {
    let text = match file.filter(|&path| path != Path::new("-")) {
        Some(path) => {
            let file =
                File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
            puzzle.format.read(file).with_context(|| path.display().to_string())?
        }
        None => {
            if io::stdin().is_terminal() {
                output::note("reading the input from the keyboard; end it with Ctrl-D");
            }
            puzzle.format.read(io::stdin().lock()).context("standard input")?
        }
    };
    text.notes.iter().for_each(|note| output::note(note));
    Ok(text)
}
