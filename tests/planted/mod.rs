//! Realistic wrong solvers, which the harness must catch. Tests, the detection benchmark, the fuzz
//! targets and the `planted` example all take them from here; the library never does.

// Each of those users needs a different part.
#![allow(dead_code)]

mod blind;
mod published;

use twincheck::Problem;
use twincheck::problems::{Case, Puzzle};

/// Rows of capital letters, top first.
pub type Grid = Vec<Vec<u8>>;

pub struct Bug {
    pub problem: &'static str,
    pub name: &'static str,
    /// Takes the board and, for `palindrome-count`, the length.
    pub solve: fn(&Grid, usize) -> usize,
    /// The cells of the smallest failing board known.
    pub smallest: usize,
}

pub fn bugs() -> impl Iterator<Item = &'static Bug> {
    let blind = [
        blind::candy::BUGS,
        blind::blocks::BUGS,
        blind::palindrome::BUGS,
        blind::palindrome_count::BUGS,
    ];
    published::BUGS.iter().chain(blind.into_iter().flatten())
}

/// `problem` with the bug that the `PLANT` environment variable names, if it is one of its bugs.
pub fn plant_from_env(problem: Problem<Case, usize>) -> Problem<Case, usize> {
    let name = std::env::var("PLANT").unwrap_or_default();
    let Some(bug) = bugs().find(|bug| bug.name == name) else {
        let names: Vec<&str> = bugs().map(|bug| bug.name).collect();
        panic!("set PLANT to one of: {}", names.join(", "));
    };
    if bug.problem == problem.name() { bug.plant_in(problem) } else { problem }
}

impl Bug {
    pub fn run(&self, case: &Case) -> usize {
        (self.solve)(&case.board().rows().map(<[u8]>::to_vec).collect(), case.length())
    }

    /// Its problem, with the bug as one more solver.
    pub fn planted(&'static self) -> Problem<Case, usize> {
        self.plant_in(Puzzle::find(self.problem).expect("bugs name built-in problems").problem())
    }

    fn plant_in(&'static self, problem: Problem<Case, usize>) -> Problem<Case, usize> {
        problem.solver(self.name, |case| self.run(case))
    }
}

pub fn cells(case: &Case) -> usize {
    case.board().height() * case.board().width()
}
