//! Where a user's problem gets its inputs: a spec, a validator, generators of the user's own, or
//! several of those in turn.

use std::sync::{Arc, Mutex, OnceLock};

use anyhow::anyhow;
use twincheck::__private::choice::{Edit, Site};
use twincheck::__private::source::{Domain, DrawCost, DynInput, Source};
use twincheck::__private::support::{fingerprint, lock};
use twincheck::__private::values::{Purpose, Random, Timing};
use twincheck::Draw;

use super::generator::OwnGenerator;
use super::validator::Validator;
use crate::program::text::with_plain_line_ends;
use crate::spec::{Inputs, Instance, describes_instances};
use crate::tuning::limits::RUNS_PER_CHANGE;

/// What a generator is given as its size, which it never hears of.
const NOMINAL_SIZE: usize = 100;

/// What knows the form of an input, and so can read one, shrink it, and draw others.
#[derive(Clone)]
pub(crate) enum Form {
    Spec(Inputs),
    Validator(Validator),
    Unknown,
}

impl Form {
    fn inputs(&self) -> Option<&dyn Source> {
        match self {
            Form::Spec(spec) => Some(spec),
            Form::Validator(validator) => Some(validator),
            Form::Unknown => None,
        }
    }

    pub(crate) fn spec(&self) -> Option<&Inputs> {
        if let Form::Spec(spec) = self { Some(spec) } else { None }
    }

    /// Reads a file that a person saved. A validator is stricter about spaces than people are.
    pub(crate) fn read(&self, text: &str, name: &str) -> anyhow::Result<Instance> {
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
                let mut rejection = String::new();
                for form in forms {
                    match validator.validate(&form)? {
                        Ok(input) => return Ok(input),
                        Err(why) => rejection = why,
                    }
                }
                Err(anyhow!("the validator rejects the input {name}: {rejection}"))
            }
            Form::Unknown => Ok(Instance::opaque(text.to_owned())),
        }
    }
}

#[derive(Clone)]
pub(crate) struct Origin {
    pub(crate) form: Form,
    /// Whether the form is a source of inputs too.
    pub(crate) is_form_drawn: bool,
    largest: usize,
    generators: Arc<[OwnGenerator]>,
    /// A digest of each of the generators' outputs, in order.
    printed: Arc<Mutex<Vec<u64>>>,
    /// Why no more inputs can be had.
    error: Arc<OnceLock<anyhow::Error>>,
}

impl Origin {
    pub(crate) fn new(form: Form, generators: Vec<OwnGenerator>) -> Self {
        let (printed, error) = Default::default();
        Origin {
            form,
            is_form_drawn: false,
            largest: usize::MAX,
            generators: generators.into(),
            printed,
            error,
        }
    }

    /// The same, but drawing nothing larger than `size` where it has the choice.
    pub(crate) fn up_to(&self, size: usize) -> Origin {
        Origin { largest: size, ..self.clone() }
    }

    /// The same, but drawing from its form if it has no other source, as under `--from`.
    pub(crate) fn with_any_form(&self) -> Origin {
        Origin { is_form_drawn: self.is_form_drawn || self.generators.is_empty(), ..self.clone() }
    }

    pub(crate) fn has_source(&self) -> bool {
        self.is_form_drawn || !self.generators.is_empty()
    }

    /// The form, if it is the only source.
    fn sole_form(&self) -> Option<&Form> {
        Some(&self.form).filter(|_| self.is_form_drawn && self.generators.is_empty())
    }

    /// The greatest size that inputs are known to be allowed.
    pub(crate) fn largest_allowed(&self) -> usize {
        let is_known = self.is_form_drawn || self.form.spec().is_some();
        self.form.inputs().filter(|_| is_known).map_or(0, Source::largest)
    }

    /// A warning, if only generators were drawn from, and their inputs of up to size `most` are far short of the form's.
    pub(crate) fn generators_shortfall(&self, most: usize) -> Option<String> {
        let largest = self.form.inputs().filter(|_| !self.is_form_drawn)?.largest();
        (2 * most < largest).then(|| {
            format!("only the generator's inputs were compared, up to size {most}, though the limits go up to {largest}. Without --generator, inputs are drawn from the limits")
        })
    }

    /// The only generator's name, if it prints the same input for run after run, as one that is
    /// seeded by the clock does.
    fn unseeded_generator(&self) -> Option<&str> {
        let printed = lock(&self.printed);
        let is_stuck = printed.chunk_by(u64::eq).count() * RUNS_PER_CHANGE <= printed.len();
        let [only] = &self.generators[..] else { return None };
        (is_stuck && !self.is_form_drawn && !printed.is_empty()).then(|| only.0.name())
    }

    /// The generator whose turn it is. The form has every other turn, and all of those that are for
    /// a purpose of which a generator would never hear.
    fn turn(&self, random: &mut Random) -> Option<usize> {
        let is_open = matches!(random.purpose, Purpose::Check | Purpose::Timing(Timing::Styled(_)));
        let is_forms = self.is_form_drawn && (!is_open || random.one_in(2));
        (!is_forms && !self.generators.is_empty()).then(|| random.below(self.generators.len()))
    }

    fn generate(&self, index: usize, seed: u32) -> anyhow::Result<Instance> {
        let generator = &self.generators[index];
        let input = generator.generate(seed)?;
        lock(&self.printed).push(fingerprint(input.text.as_bytes()));
        Ok(match &self.form {
            Form::Spec(spec) => spec.parse_input(
                &input.text,
                &format!("the output of `{}`", generator.command(seed)),
            )?,
            // One that the validator refuses is counted as rejected later.
            Form::Validator(validator) => validator.validate(&input.text)?.unwrap_or(input),
            Form::Unknown => of_generator(index, input),
        })
    }

    /// With no form to go by, an input is shrunk as its own generator's.
    fn replay_generator(&self, draw: &mut Draw<'_>) -> Option<Instance> {
        let index = draw.opaque(|_| 0) as usize;
        Some(of_generator(index, self.generators.get(index)?.replay(draw)?))
    }

    /// Whether a failure on `input` can be made smaller.
    pub(crate) fn can_shrink(&self, input: &Instance) -> bool {
        // The first two choices are the generator and its seed.
        self.form.inputs().is_some() || input.choices.len() > 2
    }

    /// A saved input that its generator printed for these choices, unless that now prints something else.
    pub(crate) fn regenerated(&self, text: &str, choices: &[i64]) -> Option<Instance> {
        let (&[index, seed], _) = choices.split_first_chunk()?;
        let generator = self.generators.get(usize::try_from(index).ok()?)?;
        let values = Vec::from_iter(choices.iter().map(|&choice| i128::from(choice)));
        let again = || match choices.len() {
            2 => generator
                .generate(seed as u32)
                .ok()
                .map(|input| of_generator(index as usize, input)),
            _ => self.replay_generator(&mut Draw::from_values(&values, 0)),
        };
        let first = again()?;
        if with_plain_line_ends(&first.text) == text {
            return Some(first);
        }
        // One with randomness of its own never prints the same twice, so this shows nothing about it.
        (again()?.text != first.text).then(|| Instance::opaque(text.to_owned()))
    }
}

fn of_generator(index: usize, mut input: Instance) -> Instance {
    input.choices.insert(0, index as i64);
    input.is_generated = true;
    input
}

impl Source for Origin {
    fn invent(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        let mut random = Some(draw.aimed_recipe()).filter(|_| self.error.get().is_none())?;
        match self.turn(&mut random) {
            Some(index) => {
                let seed = random.between(1..=i32::MAX as usize - 1) as u32;
                let input =
                    self.generate(index, seed).map_err(|error| self.error.get_or_init(|| error));
                input.ok().map(DynInput::new)
            }
            // A validator that is not drawn from may be unable to give any input.
            None if !self.is_form_drawn && self.form.spec().is_none() => None,
            None => self.form.inputs()?.invent(&mut random.into()),
        }
    }

    fn invent_shaped(&self, random: Random, edits: &[Edit]) -> Option<Option<DynInput>> {
        let is_forms = self.is_form_drawn && (self.generators.is_empty() || !edits.is_empty());
        self.form.inputs().filter(|_| is_forms)?.invent_shaped(random, edits)
    }

    fn draw(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        match self.form.inputs() {
            Some(inputs) => inputs.draw(draw),
            None => self.replay_generator(draw).map(DynInput::new),
        }
    }

    fn enumerate(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        self.form.inputs()?.enumerate(draw)
    }

    fn write_choices(&self, input: &DynInput, values: &mut Vec<i128>) -> bool {
        match self.form.inputs() {
            Some(inputs) => inputs.write_choices(input, values),
            None => {
                values.extend(input.get::<Instance>().choice_values());
                self.can_shrink(input.get())
            }
        }
    }

    fn largest(&self) -> usize {
        self.form.inputs().map_or(NOMINAL_SIZE, Source::largest).min(self.largest)
    }

    describes_instances!();

    fn domain(&self) -> Domain {
        let own = self
            .form
            .inputs()
            .filter(|_| self.is_form_drawn)
            .map(Source::domain)
            .unwrap_or_default();
        Domain {
            largest: self.largest_allowed(),
            backs_off: own.backs_off && self.sole_form().is_some(),
            unseeded: self.unseeded_generator().map(str::to_owned),
            is_largest_stated: true,
            ..own
        }
    }

    /// A generator's values may be distinct, or in general position, only because they are random.
    fn may_be_shaped(&self) -> bool {
        self.form.inputs().is_some()
    }

    /// A generator can be neither listed nor asked for something new.
    fn cost(&self) -> DrawCost {
        let unlisted =
            DrawCost { is_slow: self.form.spec().is_none(), redraws: 0, listing_draws: 0 };
        self.sole_form().and_then(Form::inputs).map_or(unlisted, Source::cost)
    }

    fn name_of(&self, site: Site) -> Option<String> {
        self.form.inputs()?.name_of(site)
    }

    fn error(&self) -> Option<String> {
        self.error.get().map(anyhow::Error::to_string).or_else(|| self.form.inputs()?.error())
    }
}
