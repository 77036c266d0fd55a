//! A user's problem with its programs built.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{bail, ensure};
use rayon::prelude::*;
use twincheck::__private::problem::{DynProblem, RunError, Solver};
use twincheck::__private::source::Value;

use super::call::Call;
use super::files::read_spec;
use super::filter::{ValidatorFilter, lacks_testlib};
use super::folder::Files;
use super::pace::Pace;
use super::reference::Reference;
use super::saved;
use super::settings::Task;
use super::tested::{Feed, Tested};
use crate::program::compare::Outputs;
use crate::program::{Answer, Checker, Entry, ProgramError};
use crate::program::{Language, source_file};
use crate::sources::{Form, Origin, OwnGenerator};
use crate::spec::Instance;
use crate::terminal::output;
use crate::tuning::limits::{LEAST_TIMEOUT, MOST_BYTES_TIMED, TIME_PER_BYTE};
use twincheck::__private::support::kinds;
use twincheck::__private::values::Literals;

pub(crate) struct Parts<'a> {
    pub(crate) task: &'a Task,
    pub(crate) files: &'a Files,
    pub(crate) name: String,
    pub(crate) origin: Origin,
    pub(crate) call: Option<Arc<Call>>,
    pub(crate) tested: Arc<Tested>,
    pub(crate) reference: Arc<Reference>,
    pub(crate) comparison: Comparison,
    pub(crate) filter: Option<Arc<ValidatorFilter>>,
    literals: Arc<Literals>,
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
    timeout: Option<Duration>,
}

impl Feed for TextFeed {
    fn text(&self, input: &dyn Value) -> String {
        let input: &Instance = input.get();
        self.call.as_ref().map_or_else(|| input.text.clone(), |call| call.case(input))
    }

    fn time_limit(&self, input: &dyn Value) -> Duration {
        let bytes = input.get::<Instance>().text.len().min(MOST_BYTES_TIMED);
        self.timeout.unwrap_or(LEAST_TIMEOUT + TIME_PER_BYTE * bytes as u32)
    }
}

impl<'a> Parts<'a> {
    pub(crate) fn build(task: &'a Task, files: &'a Files) -> anyhow::Result<Self> {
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
        let solvers = || {
            rayon::join(
                || builder.tested(&task.program, &entry),
                || files.reference.as_deref().map(|path| builder.reference(path, &entry)),
            )
        };
        let judges = || {
            rayon::join(
                || files.validator.as_deref().map(|path| ValidatorFilter::build(task, path)),
                || files.checker.as_deref().map(|path| builder.checker(path, task.checker_style)),
            )
        };
        let generators = || generators.par_iter().map(|path| builder.generator(path)).collect();
        let ((program, brute), ((filter, checker), generators)) =
            rayon::join(solvers, || rayon::join(judges, generators));

        let feed = Arc::new(TextFeed { call: call.clone(), timeout: task.timeout });
        let tested = Tested::new(program?, feed.clone());
        let reference = Reference::new(brute.transpose()?, Pace::new(task.time), feed);
        let filter = filter.transpose()?.map(Arc::new);
        let checker = checker.transpose().map_err(with_testlib_advice)?;

        let form = match (spec, filter.as_deref().and_then(ValidatorFilter::driven)) {
            (Some(spec), _) => Form::Spec(spec),
            (None, validator) => validator.cloned().map_or(Form::Unknown, Form::Validator),
        };
        let mut warnings = Vec::new();
        let origin = origin(task, files, form, filter.as_deref(), generators, &mut warnings)?;
        let sources =
            [&task.program].into_iter().chain(&files.reference).map(|path| source_file(path));
        let sources = sources
            .filter(|path| Language::of(path).is_some())
            .filter_map(|path| super::files::read_text(&path).ok());
        Ok(Parts {
            literals: Arc::new(Literals::of(sources)),
            name: saved::problem_name(files, &task.program),
            reference: reference.clone(),
            comparison: Comparison {
                checker: checker.map(Arc::new),
                outputs: task.outputs.clone(),
                reference,
                is_of_values: call.is_some(),
            },
            task,
            files,
            origin,
            call,
            tested,
            filter,
            warnings,
        })
    }

    /// It has a reference only if there is something to compare with.
    pub(crate) fn problem(&self) -> DynProblem {
        let comparison = self.comparison.clone();
        let mut problem = DynProblem::new(
            &self.name,
            Arc::new(self.origin.clone()),
            self.files.has_answers().then(|| self.reference.clone() as Arc<dyn Solver>),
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

/// A generator that is named by a flag is the only source. In a folder, all that work take turns.
fn origin(
    task: &Task,
    files: &Files,
    form: Form,
    filter: Option<&ValidatorFilter>,
    generators: Vec<Result<OwnGenerator, ProgramError>>,
    warnings: &mut Vec<String>,
) -> anyhow::Result<Origin> {
    let is_searching = task.from.is_none();
    let (mut usable, mut unusable) = (Vec::new(), Vec::new());
    for generator in generators {
        match generator {
            Ok(generator) => usable.push(generator),
            Err(error) if !files.is_generator_named && lacks_testlib(&error) => {
                unusable.push(error)
            }
            Err(error) => return Err(with_testlib_advice(error)),
        }
    }
    let is_form_wanted = is_searching && !files.is_generator_named;
    let obstacle = filter
        .filter(|_| is_form_wanted && form.spec().is_none())
        .and_then(ValidatorFilter::obstacle);
    let is_form_drawn = is_form_wanted && obstacle.is_none() && !matches!(form, Form::Unknown);
    let origin = Origin::new(form, is_form_drawn, usable);
    if is_searching && !origin.has_source() {
        let remedy = "Give a spec with --input, a generator with --generator, or a testlib validator with --validator";
        let lack = match (unusable.pop(), obstacle) {
            (None, None) if files.reference.is_none() => return Ok(origin),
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
        warnings.push(format!("only the samples ran: {lack}"));
        return Ok(origin);
    }
    if let Some(obstacle) = obstacle {
        output::note(&format!("{obstacle}\nIt is used as a filter."));
    }
    warnings.extend(unusable.iter().filter_map(|error| match error {
        ProgramError::DoesNotCompile { path, .. } => {
            Some(format!("{} was left out, since testlib.h was not found", path.display()))
        }
        _ => None,
    }));
    Ok(origin)
}

fn with_testlib_advice(error: ProgramError) -> anyhow::Error {
    match lacks_testlib(&error) {
        true => anyhow::anyhow!(
            "{error}\nPut testlib.h beside it, or its folder in CPATH. Only a validator can do without."
        ),
        false => error.into(),
    }
}
