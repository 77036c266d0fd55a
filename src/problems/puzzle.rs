//! A built-in problem together with its judge: names, limits and text format.

use std::io::Read;
#[cfg(feature = "cli")]
use std::time::Duration;

use super::{Case, PUZZLES, ReadError};
use crate::Problem;
#[cfg(feature = "cli")]
use crate::grid::Batches;
use crate::grid::text::Format;
use crate::grid::{ALPHABET, Board, Boards};

/// In-process solvers are tried on sides up to here: past every word size and byte counter.
const LIBRARY_SIDE: usize = 260;

/// A built-in problem, with its judge's text format.
#[cfg_attr(
    not(feature = "cli"),
    expect(dead_code, reason = "only the command line speaks for the judge")
)]
pub struct Puzzle {
    pub(crate) name: &'static str,
    pub(crate) alias: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) format: Format,
    /// The cases that the judge may send...
    pub(crate) judge: Boards,
    /// ...if they also keep this promise.
    pub(crate) promise: fn(&Case) -> bool,
    /// The judge's limits, in words.
    pub(crate) limits: &'static str,
    /// Adds solvers, examples and workloads to a generator.
    pub(super) declare: fn(Boards) -> Problem<Case, usize>,
    /// Why the answer holds.
    pub(crate) explain: fn(&Case) -> String,
    /// Roughly the most basic steps that a solver takes on a board, where that is more than linear.
    pub(super) steps: fn(&str, &Case) -> f64,
}

impl Puzzle {
    /// Every built-in problem.
    pub fn all() -> impl Iterator<Item = &'static Puzzle> {
        PUZZLES.into_iter()
    }

    /// The one with this name or judge's number, such as `candy` or `boj-3085`.
    pub fn find(name: &str) -> Option<&'static Puzzle> {
        Puzzle::all().find(|puzzle| [puzzle.name, puzzle.alias].contains(&name))
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Its solvers, over any rectangle of `A` to `Z`.
    pub fn problem(&self) -> Problem<Case, usize> {
        self.problem_up_to(None)
    }

    /// Reads the judge's input format.
    pub fn read(&self, source: impl Read) -> Result<Vec<Case>, ReadError> {
        Ok(self.format.read(source)?.cases)
    }

    /// Writes the judge's input format.
    pub fn print(&self, cases: &[Case]) -> String {
        self.format.print(cases)
    }

    pub(crate) fn problem_up_to(&self, max_size: Option<usize>) -> Problem<Case, usize> {
        let boards = Boards {
            sides: 1..=LIBRARY_SIDE,
            square: false,
            alphabet: ALPHABET,
            longest_length: if self.format == Format::Length { LIBRARY_SIDE } else { 1 },
            ..self.judge.clone()
        };
        (self.declare)(boards.up_to(max_size)).explain_with(self.explain)
    }
}

#[cfg(feature = "cli")]
impl Puzzle {
    /// Generates what the judge could send, but for its promise.
    pub(crate) fn judge_inputs(&self, max_size: Option<usize>) -> Batches {
        // A program runs too few cases to spend them on enumerating.
        let boards = Boards { enumerations: |_| Vec::new(), ..self.judge.clone() };
        Batches {
            boards: boards.up_to(max_size),
            format: self.format,
            count: self.cases_per_input(),
        }
    }

    fn cases_per_input(&self) -> usize {
        if self.format.has_many_cases() { 10 } else { 1 }
    }

    /// Whether the judge could send this input.
    pub(crate) fn is_legal(&self, cases: &[Case]) -> bool {
        cases.len() == self.cases_per_input()
            && cases.iter().all(|case| self.judge.contains(case) && (self.promise)(case))
    }

    /// About the longest that a built-in solver may take.
    pub(crate) fn estimate(&self, solver: &str, cases: &[Case]) -> Duration {
        let steps: f64 = cases.iter().map(|case| (self.steps)(solver, case)).sum();
        Duration::from_secs_f64(steps / 1e9)
    }
}

/// A published example.
pub(super) fn example(rows: &str) -> Case {
    Case::new(rows.parse::<Board>().expect("examples are valid boards"))
}

/// A board's cells and its longer side, for estimates.
pub(super) fn measures(case: &Case) -> (f64, f64) {
    (case.board.cells().len() as f64, case.board.longer_side() as f64)
}
