//! The user's own generator. It is given a seed and prints an input.
//!
//! One in Python also tells which random numbers it drew. Answering its calls with other numbers
//! gives another input that it could have printed, so it shrinks like any generator.

use std::path::Path;

use twincheck::__private::problem::{self, RunError};
use twincheck::Draw;

use super::dialogue::{Mode, Read, Replayer, TiedLengths};
use crate::program::{
    BuildOptions, Entry, Finished, Job, Language, Program, ProgramError, source_file,
};
use crate::spec::Instance;
use crate::tuning::limits::{HELPER_TIMEOUT, REPLAY_TIME};

pub(crate) struct OwnGenerator(pub(crate) Program);

/// The first offer of a dialogue. Values stay distinct where their range has more bits than
/// `repeated_bits`, which is the widest that gave a value twice in the generator's own run.
fn seed_offer(seed: u32, repeated_bits: u64) -> Read {
    Read { value: seed.into(), run: repeated_bits as usize, ..Read::default() }
}

impl OwnGenerator {
    pub(crate) fn build(path: &Path, options: &BuildOptions) -> Result<OwnGenerator, ProgramError> {
        let options = match Language::of(&source_file(path)) {
            Some(Language::Python) => {
                BuildOptions { entry: Entry::Asking, cold: false, ..options.clone() }
            }
            _ => options.clone(),
        };
        Program::build(path, &options).map(OwnGenerator)
    }

    fn tells_its_numbers(&self) -> bool {
        self.0.can_ask() && self.0.is_warm()
    }

    pub(crate) fn command(&self, seed: u32) -> String {
        match self.0.name() {
            name if name.contains("{seed}") => name.replace("{seed}", &seed.to_string()),
            name => format!("{name} {seed}"),
        }
    }

    /// What it prints, with its seed and any random numbers that it told as the choices.
    pub(crate) fn generate(&self, seed: u32) -> Result<Instance, ProgramError> {
        let failed = |error: RunError| ProgramError::GeneratorFailed {
            command: self.command(seed),
            why: error.to_string(),
        };
        if self.tells_its_numbers() {
            let (heard, result) =
                self.0.converse(Mode::Standalone, "", HELPER_TIMEOUT, &mut |_, _| {
                    vec![seed_offer(seed, 0)]
                });
            if heard.has_started {
                let mut input =
                    Instance::opaque(result.and_then(Finished::successful).map_err(failed)?.output);
                let numbers =
                    heard.bytes.as_chunks().0.iter().map(|&bytes| i64::from_ne_bytes(bytes));
                input.choices.extend([seed.into()].into_iter().chain(numbers));
                return Ok(input);
            }
        }
        let job = Job {
            arguments: &[&seed.to_string()],
            ..Job::new("", HELPER_TIMEOUT, problem::Mode::Standalone)
        };
        let mut input = Instance::opaque(self.0.answer(&job).map_err(failed)?.output);
        input.choices.push(seed.into());
        Ok(input)
    }

    /// What it prints when its seed and its numbers come from `draw`. A crash is no input.
    pub(crate) fn replay(&self, draw: &mut Draw<'_>) -> Option<Instance> {
        if !self.tells_its_numbers() {
            return None;
        }
        let (seed, repeated_bits, tied) =
            (draw.opaque(|_| 1) as u32, draw.opaque(|_| 0), TiedLengths::new());
        let mut replayer = Replayer::new(draw, &tied, &|_| false);
        let (heard, result) =
            self.0.converse(Mode::Answered, "", REPLAY_TIME, &mut |reads, question| {
                let opening = question.is_none().then(|| seed_offer(seed, repeated_bits));
                opening.into_iter().chain(replayer.answer(reads, question)).collect()
            });
        replayer.catch_up(&heard.reads);
        let mut input = Instance::opaque(
            result.ok().filter(|run| heard.is_whole && run.status.success())?.output,
        );
        input.choices.extend(
            [seed.into(), repeated_bits as i64]
                .into_iter()
                .chain(heard.reads.iter().map(|read| read.value)),
        );
        Some(input)
    }
}
