//! Where a user's problem gets its inputs: a spec, a validator, generators of the user's own, or
//! several of those in turn.

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::anyhow;

use crate::cli::progress::{self, Progress};
use crate::engine::cost::Meaning;
use crate::engine::draw::Site;
use crate::engine::fingerprint;
use crate::engine::generator::Role;
use crate::engine::threads::lock;
use crate::input_spec::{Diagnostic, Inputs, Instance};
use crate::program::{OwnGenerator, Validator};
use crate::{Draw, Family, Generator, Report};

/// A generator ignores its seed if its output changes less than once in this many runs.
const RUNS_PER_CHANGE: usize = 10;
/// What a generator is given as its size, which it never hears of.
const NOMINAL_SIZE: usize = 100;

/// What knows the form of an input, and so can read one, shrink it, and draw others.
#[derive(Clone)]
pub(super) enum Form {
    Spec(Inputs),
    Validator(Validator),
    Unknown,
}

impl Form {
    fn inputs(&self) -> Option<&dyn Generator<Input = Instance>> {
        match self {
            Form::Spec(spec) => Some(spec),
            Form::Validator(validator) => Some(validator),
            Form::Unknown => None,
        }
    }

    pub(super) fn spec(&self) -> Option<&Inputs> {
        if let Form::Spec(spec) = self { Some(spec) } else { None }
    }

    pub(super) fn meaning(&self, site: Site) -> Meaning {
        match self {
            Form::Spec(spec) => spec.meaning(site),
            Form::Validator(validator) => validator.meaning(site),
            Form::Unknown => Meaning::default(),
        }
    }

    /// Reads a file that a person saved. A validator is stricter about spaces than people are.
    pub(super) fn read(&self, text: &str, name: &str) -> anyhow::Result<Instance> {
        match self {
            Form::Spec(spec) => Ok(spec.parse_input(text, name)?),
            Form::Validator(validator) => {
                let tidy =
                    |line: &str| line.split_ascii_whitespace().collect::<Vec<_>>().join(" ") + "\n";
                let lines = || text.trim_end().lines();
                let forms = [
                    text.to_owned(),
                    lines().map(tidy).collect(),
                    lines().filter(|it| !it.trim().is_empty()).map(tidy).collect(),
                ];
                let mut objection = String::new();
                for form in forms {
                    match validator.read(&form)? {
                        Ok(input) => return Ok(input),
                        Err(why) => objection = why,
                    }
                }
                Err(anyhow!("the validator rejects the input {name}: {objection}"))
            }
            Form::Unknown => Ok(Instance::opaque(text.to_owned())),
        }
    }
}

#[derive(Clone)]
pub(super) struct Origin {
    pub(super) form: Form,
    /// Whether the form is a source of inputs too.
    is_form_drawn: bool,
    largest: usize,
    generators: Arc<[OwnGenerator]>,
    /// A digest of each of the generators' outputs, in order.
    printed: Arc<Mutex<Vec<u64>>>,
    /// Why no more inputs can be had.
    error: Arc<OnceLock<anyhow::Error>>,
    progress: Arc<Progress>,
}

impl Origin {
    pub(super) fn new(
        form: Form,
        is_form_drawn: bool,
        generators: Vec<OwnGenerator>,
        progress: Arc<Progress>,
    ) -> Self {
        let (printed, error) = Default::default();
        Origin {
            form,
            is_form_drawn,
            largest: usize::MAX,
            generators: generators.into(),
            printed,
            error,
            progress,
        }
    }

    /// The same, but drawing nothing larger than `size` where it has the choice.
    pub(super) fn up_to(&self, size: usize) -> Origin {
        Origin { largest: size, ..self.clone() }
    }

    pub(super) fn has_source(&self) -> bool {
        self.is_form_drawn || !self.generators.is_empty()
    }

    /// The form, if it is the only source.
    pub(super) fn sole_form(&self) -> Option<&Form> {
        Some(&self.form).filter(|_| self.is_form_drawn && self.generators.is_empty())
    }

    /// The greatest size that inputs are known to be allowed.
    pub(super) fn largest_allowed(&self) -> usize {
        let is_known = self.is_form_drawn || self.form.spec().is_some();
        self.form.inputs().filter(|_| is_known).map_or(0, Generator::largest)
    }

    /// If the search ended because the inputs did, makes the report say why.
    pub(super) fn explain_stop<O>(&self, report: &mut Report<Instance, O>) {
        let overflow = self.form.spec().and_then(Inputs::overflow).map(Diagnostic::to_string);
        let error = self.error.get().map(anyhow::Error::to_string).or(overflow);
        if error.is_some() && !progress::was_interrupted() {
            (report.error, report.interrupted) = (error, false);
            report.counterexamples.clear();
        }
    }

    /// The only generator's name, if it prints the same input for run after run, as one that is
    /// seeded by the clock does.
    pub(super) fn unseeded_generator(&self) -> Option<&str> {
        let printed = lock(&self.printed);
        let is_stuck = printed.chunk_by(u64::eq).count() * RUNS_PER_CHANGE <= printed.len();
        let [only] = &self.generators[..] else { return None };
        (is_stuck && !self.is_form_drawn && !printed.is_empty()).then(|| only.0.name())
    }

    /// The generator whose turn it is. The form has every other turn.
    fn turn(&self, draw: &mut Draw<'_>) -> Option<usize> {
        match self.generators.len() {
            0 => None,
            _ if self.is_form_drawn && draw.unrecorded().is_typical() => None,
            _ if self.is_form_drawn && draw.unrecorded().one_in(2) => None,
            1 => Some(0),
            count => Some(draw.unrecorded().below(count)),
        }
    }

    fn generate(&self, index: usize, seed: u32) -> anyhow::Result<Instance> {
        let generator = &self.generators[index];
        let mut input = generator.generate(seed)?;
        lock(&self.printed).push(fingerprint(input.text.as_bytes()));
        Ok(match &self.form {
            Form::Spec(spec) => spec.parse_input(
                &input.text,
                &format!("the output of `{}`", generator.command(seed)),
            )?,
            // One that the validator refuses is counted as rejected later.
            Form::Validator(validator) => validator.read(&input.text)?.unwrap_or(input),
            Form::Unknown if input.choices.is_empty() => input,
            Form::Unknown => {
                input.choices.insert(0, index as i64);
                input
            }
        })
    }

    /// With no form to go by, an input is shrunk as its own generator's.
    fn replay_generator(&self, draw: &mut Draw<'_>) -> Option<Instance> {
        let index = draw.opaque(|_| 0);
        let mut input = self.generators.get(index as usize)?.replay(draw)?;
        input.choices.insert(0, index as i64);
        Some(input)
    }
}

impl Generator for Origin {
    type Input = Instance;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Instance> {
        let drawn = match (draw.is_random().then(|| self.turn(draw)).flatten(), self.form.inputs())
        {
            (Some(index), _) => {
                let seed = 1 + draw.unrecorded().below(i32::MAX as usize - 1) as u32;
                self.generate(index, seed).map_err(|error| self.error.get_or_init(|| error)).ok()
            }
            (None, Some(_))
                if draw.is_random() && !self.is_form_drawn && self.form.spec().is_none() =>
            {
                None
            }
            (None, Some(inputs)) => inputs.draw(draw),
            (None, None) => self.replay_generator(draw),
        };
        if self.error.get().is_some() || self.form.spec().is_some_and(|it| it.overflow().is_some())
        {
            self.progress.abandon();
        }
        drawn
    }

    fn write_choices(&self, input: &Instance, values: &mut Vec<i128>) -> bool {
        if let Some(inputs) = self.form.inputs() {
            return inputs.write_choices(input, values);
        }
        values.extend(input.choices.iter().map(|&value| i128::from(value)));
        !input.choices.is_empty()
    }

    fn is_slow_to_draw(&self) -> bool {
        self.form.spec().is_none()
    }

    fn families(&self) -> Vec<Family<Instance>> {
        let drawn = self.form.inputs().filter(|_| self.is_form_drawn);
        let mut families = drawn.map_or_else(Vec::new, Generator::families);
        families.retain(|it| !matches!(it.role, Role::Edge { size } if size > self.largest));
        families
    }

    fn largest(&self) -> usize {
        self.form.inputs().map_or(NOMINAL_SIZE, Generator::largest).min(self.largest)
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
