//! The user's validator, as the judge of which inputs are legal.

use std::path::{Path, PathBuf};
use std::sync::{Once, OnceLock};

use super::Check;
use crate::cli::output;
use crate::program::{self, Program, ProgramError, Role, Validator};

pub(super) struct Vetting {
    path: PathBuf,
    /// Built against the stand-in for `testlib.h`, or else why it could not be.
    driven: Option<Result<Validator, ProgramError>>,
    /// Built as it is. It gets a say if there is no other build, or once it has overruled that.
    plain: OnceLock<Program>,
}

impl Vetting {
    pub(super) fn build(check: &Check<'_>, path: &Path) -> anyhow::Result<Vetting> {
        let max_size = check.args.search.max_size;
        let build = || {
            check.with_flags_if_needed(path, Role::Helper, |options| {
                Validator::build(path, options, max_size)
            })
        };
        let vetting = Vetting {
            path: path.to_owned(),
            driven: Validator::uses_testlib(path).then(build),
            plain: OnceLock::new(),
        };
        if vetting.driven().is_none() {
            let plain = check.build_helper(path, Role::Helper).map_err(|error| {
                match (&vetting.driven, lacks_testlib(&error)) {
                    (Some(Err(own)), true) => anyhow::anyhow!(
                        "{own}\nWith testlib.h beside it, it can still be used as a filter."
                    ),
                    _ => error.into(),
                }
            })?;
            vetting.plain.get_or_init(|| plain);
        }
        Ok(vetting)
    }

    pub(super) fn driven(&self) -> Option<&Validator> {
        self.driven.as_ref()?.as_ref().ok()
    }

    /// Why no inputs can be had from it, if none can.
    pub(super) fn obstacle(&self) -> Option<String> {
        let name = self.path.display();
        match &self.driven {
            Some(Ok(validator)) => validator.check_can_draw().err().map(|it| it.to_string()),
            Some(Err(error @ ProgramError::CannotDrive { .. })) => Some(error.to_string()),
            Some(Err(error)) => Some(format!(
                "no inputs can be drawn from the validator {name}, which uses more of testlib than twincheck has: {error}"
            )),
            None => Some(format!(
                "no inputs can be drawn from the validator {name}, since it is not C++ that uses testlib.h"
            )),
        }
    }

    pub(super) fn objection(&self, input: &str) -> Result<Option<String>, ProgramError> {
        if let Some(Err(objection)) = self.driven().map(|it| it.read(input)).transpose()? {
            return Ok(Some(objection));
        }
        self.plain.get().map_or(Ok(None), |plain| program::validate(plain, input))
    }

    pub(super) fn accepts(&self, input: &str) -> Result<bool, ProgramError> {
        static FIRST_REASON: Once = Once::new();
        let reason = self.objection(input)?;
        if let Some(reason) = reason.as_ref().filter(|it| !it.is_empty()) {
            FIRST_REASON.call_once(|| {
                output::note(&format!("the validator's first rejection says: {reason}"))
            });
        }
        Ok(reason.is_none())
    }

    /// Holds `input` against a build with the real `testlib.h`, where the compiler finds one. If
    /// that objects, it has a say in every input from now on.
    pub(super) fn overrule(
        &self,
        check: &Check<'_>,
        input: &str,
    ) -> Result<Option<String>, ProgramError> {
        if self.plain.get().is_some() {
            return Ok(None);
        }
        let real = match check.build_unoptimized(&self.path) {
            Err(ProgramError::DoesNotCompile { .. }) => return Ok(None),
            built => built?,
        };
        let objection = program::validate(&real, input)?;
        Ok(objection.inspect(|_| drop(self.plain.set(real))))
    }
}

pub(super) fn lacks_testlib(error: &ProgramError) -> bool {
    let is_missing = |line: &str| {
        line.contains("testlib.h") && (line.contains("No such file") || line.contains("not found"))
    };
    matches!(error, ProgramError::DoesNotCompile { messages, .. } if messages.lines().any(is_missing))
}
