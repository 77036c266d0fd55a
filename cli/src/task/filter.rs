//! The user's validator, as the rule for which inputs are legal.

use std::path::PathBuf;
use std::sync::{Once, OnceLock};

use super::files::read_text;
use super::settings::Task;
use crate::program::{Entry, Language, PlainValidator, ProgramError, Role, source_file};
use crate::sources::Validator;
use crate::terminal::output;

pub(crate) struct ValidatorFilter {
    path: PathBuf,
    /// It is built against the stand-in for `testlib.h`, or else this says why it could not be.
    driven: Option<Result<Validator, ProgramError>>,
    /// Its build as it is, which gets a say if there is no other build, or once it has overruled that.
    plain: OnceLock<PlainValidator>,
    /// A package's other validators.
    others: Vec<ValidatorFilter>,
    obstacle: OnceLock<Option<String>>,
}

impl ValidatorFilter {
    pub(crate) fn build(
        task: &Task,
        (path, others): (&PathBuf, &[PathBuf]),
    ) -> anyhow::Result<ValidatorFilter> {
        let build = || {
            task.builder.with_flags_if_needed(path, Role::Helper, |options| {
                Validator::build(path, options, task.max_size)
            })
        };
        let filter = ValidatorFilter {
            path: path.to_owned(),
            driven: Validator::uses_testlib(path).then(build),
            plain: OnceLock::new(),
            others: others
                .iter()
                .map(|other| ValidatorFilter::build(task, (other, &[])))
                .collect::<Result<_, _>>()?,
            obstacle: OnceLock::new(),
        };
        if filter.driven().is_none() {
            let plain = task.builder.helper(path, &[], &Entry::Main).map_err(|error| {
                match (&filter.driven, lacks_testlib(&error)) {
                    (Some(Err(own)), true) => anyhow::anyhow!(
                        "{own}\nWith testlib.h beside it, it can still be used as a filter."
                    ),
                    _ => error.into(),
                }
            })?;
            filter.plain.get_or_init(|| PlainValidator::new(plain));
        }
        Ok(filter)
    }

    pub(crate) fn driven(&self) -> Option<&Validator> {
        self.driven.as_ref()?.as_ref().ok()
    }

    /// Why no inputs can be had from it, if none can.
    pub(crate) fn obstacle(&self) -> Option<String> {
        self.obstacle.get_or_init(|| self.study()).clone()
    }

    fn study(&self) -> Option<String> {
        let name = self.path.display();
        match &self.driven {
            Some(Ok(validator)) => validator.check_can_draw().err().map(|error| error.to_string()),
            Some(Err(error @ ProgramError::CannotDrive { .. })) => Some(error.to_string()),
            Some(Err(error)) => Some(format!(
                "no inputs can be drawn from the validator {name}, which uses more of testlib than twincheck has: {error}"
            )),
            None => Some(format!(
                "no inputs can be drawn from the validator {name}, since it is not C++ that uses testlib.h"
            )),
        }
    }

    pub(crate) fn rejection(&self, input: &str) -> Result<Option<String>, ProgramError> {
        if let Some(Some(rejection)) =
            self.driven().map(|validator| validator.rejection(input)).transpose()?
        {
            return Ok(Some(rejection));
        }
        let own = self.plain.get().map(|plain| plain.rejection(input));
        let all = own.into_iter().chain(self.others.iter().map(|other| other.rejection(input)));
        all.filter_map(Result::transpose).next().transpose()
    }

    pub(crate) fn accepts(&self, input: &str) -> Result<bool, ProgramError> {
        static FIRST_REASON: Once = Once::new();
        let reason = self.rejection(input)?;
        if let Some(reason) = reason.as_ref().filter(|it| !it.is_empty()) {
            FIRST_REASON.call_once(|| {
                output::note(&format!("the validator's first rejection says: {reason}"))
            });
        }
        Ok(reason.is_none())
    }

    /// Whether it has proved to keep inputs by exit code 42 alone, after some were kept by 0. Until that
    /// is known it is shown `inputs`, if it may have that number in it at all.
    pub(crate) fn was_misread(&self, inputs: impl Iterator<Item = String>) -> bool {
        let Some(plain) = self.plain.get().filter(|_| self.driven.is_none()) else { return false };
        let source = source_file(&self.path);
        let may_use_42 = Language::of(&source).is_none()
            || read_text(&source).is_ok_and(|text| text.contains("42"));
        if may_use_42 {
            inputs
                .take_while(|_| plain.is_undecided())
                .for_each(|input| drop(plain.rejection(&input)));
        }
        plain.was_misread()
    }

    /// Holds `input` against a build with the real `testlib.h`, where the compiler finds one. If
    /// that objects, it has a say in every input from now on.
    pub(crate) fn overrule(
        &self,
        task: &Task,
        input: &str,
    ) -> Result<Option<String>, ProgramError> {
        if self.plain.get().is_some() {
            return Ok(None);
        }
        // It will hardly run, and optimizing all of testlib.h takes many seconds.
        let real = match task.builder.helper(&self.path, &["-O0".to_owned()], &Entry::Main) {
            Err(ProgramError::DoesNotCompile { .. }) => return Ok(None),
            built => PlainValidator::new(built?),
        };
        let rejection = real.rejection(input)?;
        Ok(rejection.inspect(|_| drop(self.plain.set(real))))
    }
}

pub(crate) fn lacks_testlib(error: &ProgramError) -> bool {
    let is_missing = |line: &str| {
        line.contains("testlib.h") && (line.contains("No such file") || line.contains("not found"))
    };
    matches!(error, ProgramError::DoesNotCompile { messages, .. } if messages.lines().any(is_missing))
}
