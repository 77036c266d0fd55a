//! Where `check --reference` gets its inputs: a spec, the user's own generator, or both.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::custom::HELPER_TIMEOUT;
use crate::cli::output;
use crate::cli::progress::{self, Progress};
use crate::engine::solver::Mode;
use crate::input_spec::{Diagnostic, Inputs, Instance};
use crate::program::{Job, Program, ProgramError};
use crate::{Draw, Family, Generator, Report};

/// A generator that prints one thing for this many seeds is ignoring them.
const SEEDS_BEFORE_WARNING: usize = 5;
/// What a generator is given as its size, which it never hears of.
const NOMINAL_SIZE: usize = 100;

pub(super) fn parse(
    spec: Option<&Inputs>,
    text: String,
    name: &str,
) -> Result<Instance, Diagnostic> {
    match spec {
        Some(spec) => spec.parse_input(&text, name),
        None => Ok(Instance::opaque(text)),
    }
}

#[derive(Clone)]
pub(super) struct Origin {
    spec: Option<Inputs>,
    generator: Option<Arc<Program>>,
    /// The generator's outputs for the first few seeds.
    printed: Arc<Mutex<Vec<String>>>,
    /// Why no more inputs can be had.
    error: Arc<OnceLock<anyhow::Error>>,
    progress: Arc<Progress>,
}

impl Origin {
    pub(super) fn new(
        spec: Option<Inputs>,
        generator: Option<Program>,
        progress: Arc<Progress>,
    ) -> Self {
        let (printed, error) = Default::default();
        Origin { spec, generator: generator.map(Arc::new), printed, error, progress }
    }

    /// If the search ended because the inputs did, makes the report say why.
    pub(super) fn explain_stop<O>(&self, report: &mut Report<Instance, O>) {
        let overflow = self.spec.as_ref().and_then(Inputs::overflow).map(Diagnostic::to_string);
        let error = self.error.get().map(anyhow::Error::to_string).or(overflow);
        if error.is_some() && !progress::was_interrupted() {
            (report.error, report.interrupted) = (error, false);
            report.counterexamples.clear();
        }
    }

    fn generate(&self, generator: &Program, seed: usize) -> anyhow::Result<Instance> {
        let seed = seed.to_string();
        let command = format!("{} {seed}", generator.name());
        let job = Job { arguments: &[&seed], ..Job::new("", HELPER_TIMEOUT, Mode::Exact) };
        let text = match generator.answer(&job) {
            Ok(finished) => finished.output,
            Err(halt) => Err(ProgramError::GeneratorFailed {
                command: command.clone(),
                why: halt.to_string(),
            })?,
        };
        let mut printed = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        if printed.len() < SEEDS_BEFORE_WARNING {
            printed.push(text.clone());
            if printed.len() == SEEDS_BEFORE_WARNING
                && printed.iter().collect::<HashSet<_>>().len() == 1
            {
                output::warning(&format!(
                    "{} always prints the same input; seed it with its first argument",
                    generator.name()
                ));
            }
        }
        drop(printed);
        Ok(parse(self.spec.as_ref(), text, &format!("the output of `{command}`"))?)
    }
}

impl Generator for Origin {
    type Input = Instance;

    /// A generator's input is shrunk as the spec's, if there is a spec.
    fn draw(&self, draw: &mut Draw<'_>) -> Option<Instance> {
        let drawn = match &self.generator {
            Some(generator) if draw.is_random() => {
                let seed = 1 + draw.unrecorded().below(i32::MAX as usize - 1);
                self.generate(generator, seed)
                    .map_err(|error| self.error.get_or_init(|| error))
                    .ok()
            }
            _ => self.spec.as_ref()?.draw(draw),
        };
        if self.error.get().is_some()
            || self.spec.as_ref().is_some_and(|it| it.overflow().is_some())
        {
            self.progress.abandon();
        }
        drawn
    }

    fn write_choices(&self, input: &Instance, values: &mut Vec<i128>) -> bool {
        self.spec.as_ref().is_some_and(|spec| spec.write_choices(input, values))
    }

    fn families(&self) -> Vec<Family<Instance>> {
        self.spec
            .as_ref()
            .filter(|_| self.generator.is_none())
            .map_or_else(Vec::new, Inputs::families)
    }

    fn largest(&self) -> usize {
        self.spec.as_ref().map_or(NOMINAL_SIZE, Inputs::largest)
    }

    fn size(&self, input: &Instance) -> usize {
        input.load.size
    }

    fn weight(&self, input: &Instance) -> usize {
        input.weight
    }

    fn print(&self, input: &Instance) -> String {
        input.text.clone()
    }
}
