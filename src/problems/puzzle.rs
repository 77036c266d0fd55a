//! A built-in problem together with its judge: names, limits and text format.

use std::io::Read;
use std::time::Duration;

use super::grid::text::{Format, ReadError};
use super::grid::{ALPHABET, Batches, Board, Boards, Case};
use crate::Problem;

/// In-process solvers are tried on sides up to here: past every word size and byte counter.
const LIBRARY_SIDE: usize = 260;

/// A built-in problem, with its judge's text format.
///
/// ```
/// let candy = twincheck::problems::Puzzle::find("candy").unwrap();
/// let cases = candy.read("3\nCCP\nCCP\nPPC\n".as_bytes())?;
/// assert_eq!(candy.problem().solve("reference", &cases[0]), Ok(3));
/// # Ok::<(), twincheck::problems::ReadError>(())
/// ```
pub struct Puzzle {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub alias: &'static str,
    #[doc(hidden)]
    pub summary: &'static str,
    #[doc(hidden)]
    pub format: Format,
    /// The cases that the judge may send...
    pub(crate) judge: Boards,
    /// ...if they also keep this promise.
    pub(crate) promise: fn(&Case) -> bool,
    /// The judge's limits, in words.
    #[doc(hidden)]
    pub limits: &'static str,
    /// Adds solvers, examples and workloads to a generator.
    pub(super) declare: fn(Boards) -> Problem<Case, usize>,
    /// Why the answer holds.
    #[doc(hidden)]
    pub explain: fn(&Case) -> String,
    /// Roughly the most basic steps that a solver takes on a board, where that is more than linear.
    pub(super) steps: fn(&str, &Case) -> f64,
}

impl Puzzle {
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
}

// These are for the command line, which speaks for the judge.
#[doc(hidden)]
impl Puzzle {
    pub fn problem_up_to(&self, max_size: Option<usize>) -> Problem<Case, usize> {
        let boards = Boards {
            sides: 1..=LIBRARY_SIDE,
            square: false,
            alphabet: ALPHABET,
            longest_length: if self.format == Format::Length { LIBRARY_SIDE } else { 1 },
            ..self.judge.clone()
        };
        (self.declare)(boards.up_to(max_size)).explain_with(self.explain)
    }

    /// Just one workload at one `side`, with a `scalar` solver as the reference and the instruction levels as
    /// the solvers.
    pub fn levels_against(
        &self,
        scalar: &str,
        workload: &str,
        side: usize,
    ) -> Problem<Case, usize> {
        let mut problem = self.problem();
        let data = &mut problem.data;
        let best = data.candidates.iter().find(|(name, _)| name == scalar);
        data.reference = best.map(|(_, solver)| solver.clone()).or(data.reference.take());
        data.name = format!("{}-levels", self.name);
        data.candidates.retain(|(name, _)| name.starts_with("simd-"));
        data.workloads.retain(|own| own.name == workload);
        data.workloads.iter_mut().for_each(|own| own.sizes = vec![side]);
        data.benchmark_limits.clear();
        problem
    }

    /// Generates what the judge could send, but for its promise.
    pub fn judge_inputs(&self, max_size: Option<usize>) -> Batches {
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
    pub fn is_legal(&self, cases: &[Case]) -> bool {
        cases.len() == self.cases_per_input()
            && cases.iter().all(|case| self.judge.contains(case) && (self.promise)(case))
    }

    /// About the longest that a built-in solver may take.
    pub fn estimate(&self, solver: &str, cases: &[Case]) -> Duration {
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
