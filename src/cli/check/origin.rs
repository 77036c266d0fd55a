//! Where `check --reference` gets its inputs: a spec, the user's own generator, or both.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::cli::progress::{self, Progress};
use crate::engine::fingerprint;
use crate::engine::solver::Mode;
use crate::input_spec::{Diagnostic, Inputs, Instance};
use crate::program::{HELPER_TIMEOUT, Job, Program, ProgramError};
use crate::{Draw, Family, Generator, Report};

/// A generator ignores its seed if its output changes less than once in this many runs.
const RUNS_PER_CHANGE: usize = 10;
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
    /// A digest of each of the generator's outputs, in order.
    printed: Arc<Mutex<Vec<u64>>>,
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

    /// The generator's name, if it prints the same input for run after run, as one that is seeded
    /// by the clock does.
    pub(super) fn unseeded_generator(&self) -> Option<&str> {
        let printed = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        let is_stuck = printed.chunk_by(u64::eq).count() * RUNS_PER_CHANGE <= printed.len();
        self.generator.as_deref().filter(|_| is_stuck).map(Program::name)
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
        self.printed
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(fingerprint(text.as_bytes()));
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
