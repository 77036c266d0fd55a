//! Four grid puzzles from Korean online judges, each with a reference and optimized solvers.
//!
//! ```
//! use twincheck::problems::{Case, candy};
//!
//! let case = Case::new("CCP/CCP/PPC".parse()?);
//! assert_eq!(candy().solve("simd", &case), Ok(3));
//! # Ok::<(), twincheck::problems::BoardError>(())
//! ```

mod blocks;
mod candy;
pub(crate) mod grid;
mod lanes;
mod manacher;
mod mirror;
mod palindrome;
mod palindrome_count;
mod puzzle;
mod workloads;

pub use self::grid::text::ReadError;
pub use self::grid::{Board, BoardError, Case};
pub use self::puzzle::Puzzle;
use crate::Problem;

// A `static` would have every SIMD kernel compiled again for the unit tests, which use none.
const PUZZLES: [&Puzzle; 4] =
    [&candy::PUZZLE, &blocks::PUZZLE, &palindrome::PUZZLE, &palindrome_count::PUZZLE];

impl Puzzle {
    /// Every built-in problem.
    pub fn all() -> impl Iterator<Item = &'static Puzzle> {
        PUZZLES.into_iter()
    }

    /// The one with this name or judge's number, such as `candy` or `boj-3085`.
    pub fn find(name: &str) -> Option<&'static Puzzle> {
        Puzzle::all().find(|puzzle| [puzzle.name, puzzle.alias].contains(&name))
    }
}

/// Baekjoon 3085: the longest run of one colour after at most one swap of neighbours.
pub fn candy() -> Problem<Case, usize> {
    candy::PUZZLE.problem()
}

/// Programmers 17679: how many cells vanish as 2×2 squares clear and the rest falls.
pub fn blocks() -> Problem<Case, usize> {
    blocks::PUZZLE.problem()
}

/// SW Expert Academy 1216: the longest palindrome in a row or a column.
pub fn palindrome() -> Problem<Case, usize> {
    palindrome::PUZZLE.problem()
}

/// SW Expert Academy 1215: how many palindromes of one length lie in the rows and columns.
pub fn palindrome_count() -> Problem<Case, usize> {
    palindrome_count::PUZZLE.problem()
}
