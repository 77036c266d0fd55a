//! The model or a fast structure, as a solver.

use std::any::Any;
use std::sync::Arc;
#[cfg(feature = "bench")]
use std::time::Duration;

use super::answers::{Answers, Held, Label, Said, StepAnswer};
use super::steps::{Step, Steps};
use crate::problem::fault::{Fault, Panicked, RunError};
#[cfg(feature = "bench")]
use crate::problem::solver::Clock;
use crate::problem::solver::{DynAnswer, Solver, Terms};
use crate::source::Value;
use crate::support::catch_quietly;

type Make = dyn Fn(&dyn Value) -> Box<dyn Any> + Send + Sync;
/// Applies one operation to a structure, and gives its answer if that is wanted.
type Apply = dyn Fn(&mut dyn Any, &dyn Value, bool) -> Option<Arc<dyn StepAnswer>> + Send + Sync;
/// Takes the model, the fast structure and the argument.
type Cross = dyn Fn(&mut dyn Any, &mut dyn Any, &dyn Value) -> Held + Send + Sync;
type Look = dyn Fn(&dyn Any) -> Arc<dyn StepAnswer> + Send + Sync;

#[derive(Clone)]
pub(super) enum Action {
    Own(Arc<Apply>),
    Across(Arc<Cross>),
}

#[derive(Clone)]
pub(super) struct Check {
    pub(super) label: Label,
    pub(super) is_at_end: bool,
    pub(super) look: Arc<Look>,
}

#[derive(Clone)]
pub(super) struct Machine {
    make: Arc<Make>,
    pub(super) actions: Vec<Action>,
    pub(super) checks: Vec<Check>,
    /// The model, which runs beside a structure that has an action across the two.
    model: Option<Arc<Machine>>,
}

/// How far a run has got.
#[derive(Default)]
struct Progress {
    step: usize,
    check: Option<Label>,
    said: Vec<Said>,
}

impl Progress {
    fn note(&mut self, value: Arc<dyn StepAnswer>) {
        self.said.push(Said { step: self.step, check: self.check.take(), value });
    }

    /// If `work` `may_panic` and does, that is noted as the answer.
    fn attempt<T>(&mut self, may_panic: bool, work: impl FnOnce() -> T) -> Option<T> {
        match may_panic {
            true => catch_quietly(work).map_err(|panic| self.note(Arc::new(Panicked(panic)))).ok(),
            false => Some(work()),
        }
    }
}

impl Machine {
    pub(super) fn new(make: Arc<Make>) -> Machine {
        Machine { make, actions: Vec::new(), checks: Vec::new(), model: None }
    }

    pub(super) fn beside(self, model: &Machine) -> Machine {
        let is_needed = self.actions.iter().any(|action| matches!(action, Action::Across(_)));
        Machine { model: is_needed.then(|| Arc::new(model.clone())), ..self }
    }

    /// The structure after those of `steps` that are not refused, with no answer kept and nothing checked.
    pub(super) fn after(&self, start: &dyn Value, steps: &[Step]) -> Box<dyn Any> {
        let mut structure = (self.make)(start);
        steps.iter().for_each(|step| self.apply(&mut *structure, step));
        structure
    }

    pub(super) fn apply(&self, structure: &mut dyn Any, step: &Step) {
        if let (Action::Own(apply), false) = (&self.actions[step.operation], step.is_refused) {
            apply(structure, &*step.argument, false);
        }
    }

    fn check(&self, structure: &dyn Any, is_at_end: bool, progress: &mut Progress) {
        for check in self.checks.iter().filter(|check| check.is_at_end == is_at_end) {
            progress.check = Some(check.label);
            progress.note((check.look)(structure));
        }
    }

    /// If it `may_panic`, that is the answer of a step. The run ends where it and the model differ in that.
    fn play(&self, input: &Steps, may_panic: bool, progress: &mut Progress) {
        let Some(mut structure) = progress.attempt(may_panic, || (self.make)(&*input.start)) else {
            return;
        };
        let mut model = self
            .model
            .as_ref()
            .and_then(|model| Some((model, catch_quietly(|| (model.make)(&*input.start)).ok()?)));
        self.check(&*structure, false, progress);
        for step in &input.steps {
            progress.step += 1;
            let act = || match (&self.actions[step.operation], &mut model) {
                (Action::Own(apply), _) => apply(&mut *structure, &*step.argument, true),
                (Action::Across(cross), Some((_, model))) => {
                    Some(Arc::new(cross(&mut **model, &mut *structure, &*step.argument)) as _)
                }
                (Action::Across(_), None) => None,
            };
            let answer = progress.attempt(may_panic, act);
            let has_panicked = answer.is_none();
            answer.flatten().into_iter().for_each(|answer| progress.note(answer));
            match (has_panicked, step.is_refused) {
                (true, true) => {
                    structure = self.after(&*input.start, &input.steps[..progress.step])
                }
                (false, false) => {
                    model.iter_mut().for_each(|(machine, model)| machine.apply(&mut **model, step))
                }
                _ => return,
            }
            self.check(&*structure, false, progress);
        }
        self.check(&*structure, true, progress);
        // A panic from here on is in `drop`.
        progress.step += 1;
    }
}

impl Solver for Machine {
    fn run(&self, input: &dyn Value, terms: &Terms) -> Result<DynAnswer, RunError> {
        let (input, mut progress): (&Steps, _) = (input.get(), Progress::default());
        let Err(panic) = catch_quietly(|| self.play(input, terms.may_panic, &mut progress)) else {
            return Ok(DynAnswer::new(Answers::of(progress.said)));
        };
        let who = match (progress.step, progress.check) {
            (0, Some(label)) => format!("after `new`, {label}"),
            (step, Some(label)) => format!("after step {step}, {label}"),
            (0, None) => "`new`".to_owned(),
            (step, None) if step > input.steps.len() => "`drop`".to_owned(),
            (step, None) => format!("step {step}"),
        };
        let so_far = Answers { said: progress.said, crashed_at: Some(progress.step) };
        Err(Fault {
            detail: format!("{who} {panic}"),
            so_far: Some(Arc::new(so_far)),
            ..Fault::of_panic(panic)
        }
        .into())
    }

    #[cfg(feature = "bench")]
    fn time(&self, inputs: &[&dyn Value], clock: Clock) -> Duration {
        let start = clock();
        for Steps { start, steps } in inputs.iter().map(|input| input.get()) {
            self.after(&**start, steps);
        }
        clock() - start
    }
}
