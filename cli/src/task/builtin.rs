//! A built-in problem: only inputs that its judge could send, against the built-in reference.

use std::sync::Arc;
use std::time::Duration;

use twincheck::__private::erase_problem;
use twincheck::__private::problem::DynProblem;
use twincheck::__private::puzzles::{Batches, Format};
use twincheck::__private::source::Value;
use twincheck::Problem;
use twincheck::problems::{Case, Puzzle};

use super::settings::Task;
use super::tested::{Feed, Tested};
use crate::package::Solution;
use crate::program::compare::Outputs;
use crate::program::{Entry, Language};
use crate::terminal::output;
use crate::tuning::limits::{COMPILED_SLOWDOWN, LEAST_TIMEOUT, SCRIPT_SLOWDOWN};

/// A built-in problem with the user's program built.
pub(crate) struct BuiltIn {
    pub(crate) inputs: Batches,
    pub(crate) tested: Arc<Tested>,
    pub(crate) problem: DynProblem,
}

impl BuiltIn {
    pub(crate) fn build(
        task: &Task,
        puzzle: &'static Puzzle,
        solution: &Solution,
    ) -> anyhow::Result<BuiltIn> {
        let entry = if puzzle.format == Format::HeightAndWidth {
            Entry::BlocksFunction
        } else {
            Entry::Main
        };
        let program = task.builder.tested(solution, &entry)?;
        let is_function = program.is_function();
        if is_function {
            output::note("calling `solution(m, n, board)`; only its return value counts");
        }
        let slowdown = match Language::of(&solution.path) {
            Some(Language::Python | Language::JavaScript) | None => SCRIPT_SLOWDOWN,
            Some(_) => COMPILED_SLOWDOWN,
        };
        let feed = BoardFeed { puzzle, is_function, slowdown, timeout: task.timeout() };
        let (inputs, tested) = (
            puzzle.judge_inputs(task.max_size),
            Tested::new(solution, program, Arc::new(feed), task.time),
        );
        let mut problem = declare(puzzle, inputs.clone(), task.outputs.clone());
        problem.candidates.push((tested.program.name().to_owned(), tested.clone()));
        Ok(BuiltIn { inputs, tested, problem })
    }
}

struct BoardFeed {
    puzzle: &'static Puzzle,
    is_function: bool,
    slowdown: u32,
    timeout: Option<Duration>,
}

impl Feed for BoardFeed {
    fn text(&self, input: &dyn Value) -> String {
        let text = self.puzzle.print(input.get::<Vec<Case>>());
        if !self.is_function {
            return text;
        }
        // These are the arguments of `solution(m, n, board)`.
        let (sides, rows) = text.split_once('\n').unwrap_or_default();
        format!("[{}, {:?}]\n", sides.replace(' ', ", "), Vec::from_iter(rows.lines()))
    }

    fn time_limit(&self, input: &dyn Value) -> Duration {
        let estimate = self.puzzle.estimate("reference", input.get::<Vec<Case>>());
        self.timeout.unwrap_or(LEAST_TIMEOUT + estimate * self.slowdown)
    }
}

fn declare(puzzle: &'static Puzzle, inputs: Batches, outputs: Arc<Outputs>) -> DynProblem {
    let solvers = puzzle.problem();
    let reference = move |cases: &Vec<Case>| {
        let answer =
            |case| solvers.solve("reference", case).unwrap_or_else(|panic| panic!("{panic}"));
        // While shrinking, most boards are the same filler.
        let answers =
            cases.chunk_by(|a, b| a == b).flat_map(|same| vec![answer(&same[0]); same.len()]);
        (1..)
            .zip(answers)
            .map(|(label, answer)| puzzle.format.answer_line(label, answer))
            .collect::<String>()
    };
    let problem =
        Problem::new(puzzle.name, inputs, reference).valid_if(|cases| puzzle.is_legal(cases));
    DynProblem {
        compare: Arc::new(move |_, expected, actual| {
            outputs.compare(expected.get::<String>(), actual.get::<String>())
        }),
        is_costly: true,
        ..erase_problem(problem)
    }
}
