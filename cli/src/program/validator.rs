//! A program that passes judgement on an input, by its exit code.

use std::sync::atomic::{AtomicBool, Ordering};

use twincheck::__private::problem::Mode;

use super::checker::KATTIS_ACCEPTS;
use super::{Job, Program, ProgramError};
use crate::tuning::limits::HELPER_TIMEOUT;

/// Exit code 0 keeps an input, unless the validator is seen to use 42. In that format, any other code
/// is a refusal.
pub(crate) struct PlainValidator {
    program: Program,
    uses_42: AtomicBool,
    has_kept_by_0: AtomicBool,
}

impl PlainValidator {
    pub(crate) fn new(program: Program) -> Self {
        PlainValidator { program, uses_42: false.into(), has_kept_by_0: false.into() }
    }

    /// Whether it is still open which of the two formats it has.
    pub(crate) fn is_undecided(&self) -> bool {
        !self.uses_42.load(Ordering::Relaxed)
    }

    /// Whether some input was kept by an exit code that has since proved to be a refusal.
    pub(crate) fn was_misread(&self) -> bool {
        !self.is_undecided() && self.has_kept_by_0.load(Ordering::Relaxed)
    }

    /// Its reason to reject `input`, if it does.
    pub(crate) fn rejection(&self, input: &str) -> Result<Option<String>, ProgramError> {
        let broken = |why| ProgramError::ValidatorFailed {
            name: self.program.name().into(),
            why,
            input: input.into(),
        };
        let job = Job::new(input, HELPER_TIMEOUT, Mode::Warm);
        let finished = self.program.run(&job).map_err(|error| broken(error.to_string()))?;
        let seen = match finished.status.code() {
            _ if finished.is_accident() => {
                return Err(broken(format!("{}\n{}", finished.status, finished.excerpt())));
            }
            Some(KATTIS_ACCEPTS) => &self.uses_42,
            Some(0) if self.is_undecided() => &self.has_kept_by_0,
            _ => return Ok(Some(finished.excerpt().lines().last().unwrap_or_default().to_owned())),
        };
        seen.store(true, Ordering::Relaxed);
        Ok(None)
    }
}
