//! What input a fuzzer's bytes stand for.
//!
//! Mostly they are the generator's choices. But where an input is just bytes or text, they are that input, so
//! that real files can go in the corpus. Other inputs that the user gave are reached by their number.

use std::any::Any;

use crate::choice::{Bytes, Draw, Kind, Original, Variation};
use crate::generate::as_bytes;
use crate::problem::DynProblem;
use crate::source::{DynInput, Source, Traced, tracing};
use crate::support::fingerprint;
use crate::values::Random;

/// Bytes that start so go on with the number of a given input, and then a seed for each edit of it.
const GIVEN: &[u8; 4] = b"\xf5giv";
const SEED_BYTES: usize = 2;
const MOST_EDITS: usize = 16;
/// A file of this length shows whether the generator reads nothing else.
const PROBE: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Choices,
    Bytes,
    Text,
}

/// Decodes bytes for one problem.
pub struct Reader {
    form: Form,
    largest: usize,
    /// The examples and the corpus.
    given: Vec<Traced>,
}

/// The bytes of an input that is nothing else, and its form.
fn as_file(input: &DynInput) -> Option<(&[u8], Form)> {
    let is_text = (input.value() as &dyn Any).is::<String>();
    Some((as_bytes(input.value())?, if is_text { Form::Text } else { Form::Bytes }))
}

/// The form of `inputs`. They are files if one is drawn as a single sequence, and from that file alone.
fn form_of(inputs: &dyn Source) -> Option<Form> {
    let decode = |file: &[u8]| {
        let mut bytes = Bytes::new(file);
        bytes.file_length = Some(file.len());
        let drawn = tracing::decode(
            inputs,
            Draw::supplied(&mut bytes, Random::seeded(0, inputs.largest())),
        );
        Some((drawn?, bytes.wanted))
    };
    let first = decode(&[b'a'; PROBE])?.0.input;
    let (file, form) = as_file(&first)?;
    let (again, wanted) = decode(file)?;
    let lengths = again.trace?.iter().filter(|choice| choice.kind == Kind::Length).count();
    (lengths == 1 && wanted == file.len() && as_file(&again.input)?.0 == file).then_some(form)
}

impl Reader {
    /// It learns the form by drawing.
    pub fn new(problem: &DynProblem) -> Reader {
        let inputs = &*problem.inputs;
        let given = problem.examples.iter().map(|example| &example.0).chain(&problem.corpus);
        let given = given
            .map(|input| Traced { input: input.clone(), trace: tracing::trace_of(inputs, input) });
        Reader {
            form: form_of(inputs).unwrap_or(Form::Choices),
            largest: inputs.largest(),
            given: given.collect(),
        }
    }

    pub(super) fn bytes(&self, all: &[u8]) -> Bytes {
        let mut bytes = Bytes::new(all);
        bytes.file_length = match self.form {
            Form::Choices => None,
            Form::Text if !all.is_ascii() => Some(String::from_utf8_lossy(all).chars().count()),
            Form::Text | Form::Bytes => Some(all.len()),
        };
        bytes
    }

    pub(super) fn draw<'a>(&self, bytes: &'a mut Bytes) -> Draw<'a> {
        Draw::supplied(bytes, Random::seeded(0, self.largest))
    }

    /// The input that `all` stand for, with its trace.
    pub fn decode(&self, inputs: &dyn Source, all: &[u8]) -> Option<Traced> {
        self.given(inputs, all).or_else(|| tracing::decode(inputs, self.draw(&mut self.bytes(all))))
    }

    /// Bytes that stand for each input that the user gave.
    pub(super) fn seeds(&self) -> impl Iterator<Item = Vec<u8>> {
        (0_u32..).zip(&self.given).map(|(number, given)| match as_file(&given.input) {
            Some((file, _)) if self.form != Form::Choices => file.to_vec(),
            _ => [*GIVEN, number.to_le_bytes()].concat(),
        })
    }

    /// The given input that `all` name, after their edits.
    pub(super) fn given(&self, inputs: &dyn Source, all: &[u8]) -> Option<Traced> {
        if self.given.is_empty() || self.form != Form::Choices {
            return None;
        }
        let (number, seeds) = all.strip_prefix(GIVEN)?.split_first_chunk()?;
        let mut input = self.given[u32::from_le_bytes(*number) as usize % self.given.len()].clone();
        for seed in seeds.chunks(SEED_BYTES).take(MOST_EDITS) {
            let Some(original) = input.trace.clone().and_then(Original::new) else { break };
            let mut random = Random::seeded(fingerprint(seed), 0);
            input = tracing::decode(
                inputs,
                Variation::of(&mut random, &original, &original).draw(random),
            )
            .unwrap_or(input);
        }
        Some(input)
    }
}
