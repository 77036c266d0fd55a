//! One of the two structures, as a solver.

use std::any::Any;
use std::sync::Arc;
#[cfg(feature = "bench")]
use std::time::Duration;

use super::steps::{Answers, StepAnswer, Steps};
use crate::problem::fault::{FailureKind, RunError};
#[cfg(feature = "bench")]
use crate::problem::solver::Clock;
use crate::problem::solver::{DynAnswer, Solver, Terms};
use crate::source::Value;
use crate::support::catch_quietly;

type Make = dyn Fn(&dyn Value) -> Box<dyn Any> + Send + Sync;
/// Applies one operation to a structure, and gives its answer if that is wanted.
type Apply = dyn Fn(&mut dyn Any, &dyn Value, bool) -> Option<Box<dyn StepAnswer>> + Send + Sync;

#[derive(Clone)]
pub(super) struct Machine {
    pub(super) make: Arc<Make>,
    pub(super) operations: Vec<Arc<Apply>>,
}

pub(super) fn downcast<T: Any>(structure: &mut dyn Any) -> &mut T {
    structure.downcast_mut().expect("a structure has its own type")
}

impl Machine {
    /// Runs all the steps. Their answers are kept only if there is somewhere to keep them.
    fn play(&self, input: &Steps, mut answers: Option<&mut Answers>) {
        let mut structure = (self.make)(&*input.start);
        for step in &input.steps {
            let answer = self.operations[step.operation](
                &mut *structure,
                &*step.argument,
                answers.is_some(),
            );
            if let Some(answers) = &mut answers {
                answers.0.extend(answer);
            }
        }
    }
}

impl Solver for Machine {
    fn run(&self, input: &dyn Value, _: &Terms) -> Result<DynAnswer, RunError> {
        let (input, mut answers): (&Steps, _) = (input.get(), Answers(Vec::new()));
        let panic = match catch_quietly(|| self.play(input, Some(&mut answers))) {
            Ok(()) => return Ok(DynAnswer::new(answers)),
            Err(panic) if answers.0.len() < input.steps.len() => {
                format!("step {} {panic}", answers.0.len() + 1)
            }
            Err(panic) => panic,
        };
        Err(RunError::fault(FailureKind::Crash, panic))
    }

    #[cfg(feature = "bench")]
    fn time(&self, inputs: &[&dyn Value], clock: Clock) -> Duration {
        let start = clock();
        for input in inputs {
            self.play(input.get(), None);
        }
        clock() - start
    }
}
