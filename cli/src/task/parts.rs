//! A user's problem with its programs built.

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{bail, ensure};
use rayon::prelude::*;
use twincheck::__private::problem::{DynProblem, RunError, Solver};
use twincheck::__private::source::Value;
use twincheck::__private::support::kinds;
use twincheck::__private::values::Literals;

use super::call::Call;
use super::files::read_spec;
use super::filter::{ValidatorFilter, lacks_testlib};
use super::folder::Files;
use super::pace::Pace;
use super::reference::Reference;
use super::saved;
use super::settings::Task;
use super::tested::{Feed, Tested};
use crate::package::Solution;
use crate::program::compare::Outputs;
use crate::program::{Answer, Checker, Entry, Language, Program, ProgramError, source_file};
use crate::sources::{Form, Origin, OwnGenerator};
use crate::spec::Instance;
use crate::terminal::output;
use crate::tuning::limits::{LEAST_TIMEOUT, MOST_BYTES_TIMED, TIME_PER_BYTE, USUAL_LIMIT};
use crate::tuning::pace::PATIENCE_SHARE;

/// One program, and all that it is checked with.
#[derive(Clone)]
pub(crate) struct Parts<'a> {
    pub(crate) task: &'a Task,
    pub(crate) files: &'a Files,
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) call: Option<Arc<Call>>,
    pub(crate) tested: Arc<Tested>,
    pub(crate) reference: Arc<Reference>,
    /// Whether that has a program which may be asked. It may not if it is the one under test, or has proved wrong.
    pub(crate) has_brute: bool,
    pub(crate) comparison: Comparison,
    pub(crate) filter: Option<Arc<ValidatorFilter>>,
    literals: Arc<Literals>,
    /// Why some of the folder's generators could not be built.
    unusable: Arc<[ProgramError]>,
    /// What weakens the verdict, as far as is known before the search.
    pub(crate) warnings: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct Comparison {
    pub(crate) checker: Option<Arc<Checker>>,
    outputs: Arc<Outputs>,
    reference: Arc<Reference>,
    is_of_values: bool,
}

impl Comparison {
    pub(crate) fn compare(
        &self,
        input: &dyn Value,
        expected: &str,
        actual: &dyn Value,
    ) -> Result<(), RunError> {
        let (input, actual): (&Instance, &String) = (input.get(), actual.get());
        match &self.checker {
            Some(checker) if self.reference.knows(input) => {
                checker.judge(&input.text, Answer::File(expected), actual)
            }
            Some(checker) => checker.judge(&input.text, Answer::Output(expected), actual),
            None if self.is_of_values => self.outputs.leeway.compare_values(expected, actual),
            None => self.outputs.compare(expected, actual),
        }
    }
}

struct TextFeed {
    call: Option<Arc<Call>>,
    timeout: Arc<OnceLock<Duration>>,
}

impl Feed for TextFeed {
    fn text(&self, input: &dyn Value) -> String {
        let input: &Instance = input.get();
        self.call.as_ref().map_or_else(|| input.text.clone(), |call| call.case(input))
    }

    fn time_limit(&self, input: &dyn Value) -> Duration {
        let bytes = input.get::<Instance>().text.len().min(MOST_BYTES_TIMED);
        self.timeout.get().copied().unwrap_or(LEAST_TIMEOUT + TIME_PER_BYTE * bytes as u32)
    }
}

impl<'a> Parts<'a> {
    /// One for each of the task's programs, or why that cannot be built. They share all else.
    pub(crate) fn build_all(
        task: &'a Task,
        files: &'a Files,
    ) -> anyhow::Result<Vec<anyhow::Result<Self>>> {
        let spec = files.spec.as_deref().map(|spec| read_spec(spec, task.max_size)).transpose()?;
        let call = task
            .call
            .as_deref()
            .map(|call| Call::parse(call, spec.as_ref()))
            .transpose()?
            .map(Arc::new);
        let entry =
            call.as_ref().map_or(Entry::Main, |call| Entry::Function(call.signature.clone()));

        let generators = if task.from.is_none() { &files.generators[..] } else { &[] };

        let builder = &task.builder;
        let own_flags = files.reference_solution().map_or(&[][..], |solution| &solution.flags);
        let tested = |solution| builder.tested(solution, &entry);
        let programs = || task.solutions.par_iter().map(tested).collect::<Vec<_>>();
        let brute = || Some(builder.helper(files.reference.as_ref()?, own_flags, &entry));
        let filter = || Some(ValidatorFilter::build(task, files.validators.split_first()?));
        let checker = || Some(builder.checker(files.checker.as_ref()?, task.checker_style));
        let generators = || generators.par_iter().map(|path| builder.generator(path)).collect();
        let helpers = || rayon::join(|| rayon::join(filter, checker), generators);
        let ((programs, brute), ((filter, checker), generators)) = task
            .progress
            .show("building", || rayon::join(|| rayon::join(programs, brute), helpers));
        if programs.iter().all(Result::is_err) {
            return Ok(programs
                .into_iter()
                .filter_map(Result::err)
                .map(|error| Err(error.into()))
                .collect());
        }

        let feed = Arc::new(TextFeed { call: call.clone(), timeout: task.timeout.clone() });
        // A package's own solution is no brute force, and is worth waiting for on the largest inputs.
        let least_time = if files.package.format.is_empty() {
            Duration::ZERO
        } else {
            PATIENCE_SHARE * USUAL_LIMIT
        };
        let pace = Pace::new(task.time.map(|time| time.max(least_time)));
        let reference = Reference::new(brute.transpose()?, pace, feed.clone(), programs.len() > 1);
        let filter = filter.transpose()?.map(Arc::new);
        let comparison = Comparison {
            checker: checker
                .transpose()
                .map_err(|error| with_testlib_advice(&error))?
                .map(Arc::new),
            outputs: task.outputs.clone(),
            reference: reference.clone(),
            is_of_values: call.is_some(),
        };
        let form = match (spec, filter.as_deref().and_then(ValidatorFilter::driven)) {
            (Some(spec), _) => Form::Spec(spec),
            (None, validator) => validator.cloned().map_or(Form::Unknown, Form::Validator),
        };
        let (usable, unusable) = sort_generators(files, generators)?;
        let origin = Origin::new(form, usable);
        let sources = task
            .solutions
            .iter()
            .map(|solution| &solution.path)
            .chain(&files.reference)
            .map(|path| source_file(path));
        let sources = sources
            .filter(|path| Language::of(path).is_some())
            .filter_map(|path| super::files::read_text(&path).ok());
        let literals = Arc::new(Literals::of(sources));
        let parts = |(solution, program): (&Solution, Result<Program, ProgramError>)| {
            Ok(Parts {
                task,
                files,
                name: saved::problem_name(files, &task.solutions[0].path),
                origin: origin.clone(),
                call: call.clone(),
                tested: Tested::new(solution, program?, feed.clone(), task.time),
                reference: reference.clone(),
                has_brute: files
                    .reference
                    .as_ref()
                    .is_some_and(|path| !task.is_whole_folder || *path != solution.path),
                comparison: comparison.clone(),
                filter: filter.clone(),
                literals: literals.clone(),
                unusable: unusable.clone(),
                warnings: Vec::new(),
            })
        };
        Ok(task.solutions.iter().zip(programs).map(parts).collect())
    }

    /// Settles where inputs are drawn from, for which a validator must be studied. Until then they can only be read.
    ///
    /// A generator that is named by a flag is the only source. In a folder, all that work take turns.
    pub(crate) fn find_sources(&mut self) -> anyhow::Result<()> {
        let (files, is_searching) = (self.files, self.task.from.is_none());
        let is_form_wanted = is_searching && !files.is_generator_named;
        let filter =
            self.filter.as_deref().filter(|_| is_form_wanted && self.origin.form.spec().is_none());
        let obstacle = filter.and_then(|filter| {
            self.task.progress.show("studying the validator", || filter.obstacle())
        });
        self.origin.is_form_drawn =
            is_form_wanted && obstacle.is_none() && !matches!(self.origin.form, Form::Unknown);
        if is_searching && !self.origin.has_source() {
            let remedy = "Give a spec with --input, a generator with --generator, or a testlib validator with --validator";
            let lack = match (self.unusable.last(), obstacle) {
                (None, None) if files.reference.is_none() => return Ok(()),
                (Some(error), _) if files.reference.is_none() && files.has_answers() => {
                    with_testlib_advice(error).to_string()
                }
                (Some(error), _) => Err(with_testlib_advice(error))?,
                (None, Some(obstacle)) => {
                    format!("{obstacle}\nIt still works as a filter, beside --input or --generator")
                }
                (None, None) => format!("there is no source of inputs. {remedy}"),
            };
            ensure!(files.has_answers() && !files.samples.is_empty(), lack);
            self.warnings.push(format!("only the samples ran: {lack}"));
            return Ok(());
        }
        if let Some(obstacle) = obstacle {
            output::note(&format!("{obstacle}\nIt is used as a filter."));
        }
        self.warnings.extend(self.unusable.iter().filter_map(|error| match error {
            ProgramError::DoesNotCompile { path, .. } => {
                Some(format!("{} was left out, since testlib.h was not found", path.display()))
            }
            _ => None,
        }));
        Ok(())
    }

    /// Whether there is anything to compare the program's answers with.
    pub(crate) fn has_answers(&self) -> bool {
        self.has_brute || self.files.samples.iter().any(|sample| sample.answer.is_some())
    }

    /// It has a reference only if there is something to compare with.
    pub(crate) fn problem(&self) -> DynProblem {
        let comparison = self.comparison.clone();
        let mut problem = DynProblem::new(
            &self.name,
            Arc::new(self.origin.clone()),
            self.has_answers().then(|| self.reference.clone() as Arc<dyn Solver>),
            Arc::new(move |input, expected, actual| {
                comparison.compare(input, expected.get::<String>(), actual)
            }),
        );
        problem.candidates.push((self.tested.program.name().to_owned(), self.tested.clone()));
        problem.is_costly = true;
        problem.literals = Arc::clone(&self.literals);
        // The quotes of a string's print would hide its words and numbers.
        problem.features = |_, size, output, show| {
            show(kinds::mix(kinds::kind_of(&format_args!("{}", output.get::<String>())), size));
        };
        // A reference beside a checker may be a mere placeholder.
        problem.is_blank = match (&self.comparison.checker, &self.call) {
            (Some(_), _) => |_| false,
            (None, Some(_)) => {
                |value| ["null", "[]", "{}", "\"\""].contains(&value.get::<String>().trim())
            }
            (None, None) => |output| output.get::<String>().trim().is_empty(),
        };
        if let Some(filter) = self.filter.clone() {
            problem
                .rules
                .push(Arc::new(move |input| Ok(filter.accepts(&input.get::<Instance>().text)?)));
        }
        problem
    }

    /// The reference gets a file in its tidy form. Where the program gets it as it is, `01` for `1` say,
    /// what the reference makes of that is right too.
    pub(crate) fn problem_for_file(&self) -> DynProblem {
        let (comparison, tested, reference) =
            (self.comparison.clone(), self.tested.clone(), self.reference.clone());
        let compare = move |input: &dyn Value, expected: &dyn Value, actual: &dyn Value| {
            comparison.compare(input, expected.get::<String>(), actual).or_else(|error| {
                let text = Some(tested.text(input)).filter(|text| tested.is_verbatim(text));
                let again = text.and_then(|text| reference.answer_verbatim(&text, input));
                again
                    .and_then(|answer| comparison.compare(input, &answer, actual).ok())
                    .ok_or(error)
            })
        };
        DynProblem { compare: Arc::new(compare), ..self.problem() }
    }

    /// The program before its checker alone, unless there is none that can judge without an answer.
    pub(crate) fn before_checker(&self) -> Option<DynProblem> {
        let checker = self
            .comparison
            .checker
            .clone()
            .filter(|checker| !checker.needs_answer() && self.files.reference.is_none())?;
        let check = move |input: &dyn Value, output: &dyn Value| {
            checker.judge(&input.get::<Instance>().text, Answer::Unknown, output.get::<String>())
        };
        Some(DynProblem { reference: None, checker: Some(Arc::new(check)), ..self.problem() })
    }

    /// The program with no reference, on inputs of up to `size` where the source has the choice.
    pub(crate) fn alone(&self, size: usize) -> DynProblem {
        DynProblem { reference: None, inputs: Arc::new(self.origin.up_to(size)), ..self.problem() }
    }

    /// Reads a file's text, and has the validator pass it.
    pub(crate) fn read(&self, text: &str, path: &Path) -> anyhow::Result<Instance> {
        let input = self.origin.form.read(text, &path.to_string_lossy())?;
        let rejection =
            self.filter.as_ref().map(|it| it.rejection(&input.text)).transpose()?.flatten();
        match rejection {
            Some(why) => bail!("the validator rejects the input {}: {why}", path.display()),
            None => Ok(input),
        }
    }
}

/// Those that were built, and the errors of a folder's that lack `testlib.h`.
fn sort_generators(
    files: &Files,
    generators: Vec<Result<OwnGenerator, ProgramError>>,
) -> anyhow::Result<(Vec<OwnGenerator>, Arc<[ProgramError]>)> {
    let (mut usable, mut unusable) = (Vec::new(), Vec::new());
    for generator in generators {
        match generator {
            Ok(generator) => usable.push(generator),
            Err(error) if !files.is_generator_named && lacks_testlib(&error) => {
                unusable.push(error)
            }
            Err(error) => return Err(with_testlib_advice(&error)),
        }
    }
    Ok((usable, unusable.into()))
}

fn with_testlib_advice(error: &ProgramError) -> anyhow::Error {
    match lacks_testlib(error) {
        true => anyhow::anyhow!(
            "{error}\nPut testlib.h beside it, or its folder in CPATH. Only a validator can do without."
        ),
        false => anyhow::anyhow!("{error}"),
    }
}
