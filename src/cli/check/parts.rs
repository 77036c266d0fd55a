//! A user's problem with its programs built.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail};
use rayon::prelude::*;

use super::call::Call;
use super::folder::Files;
use super::origin::{Form, Origin};
use super::reference::{Reference, time_for};
use super::tested::Tested;
use super::vetting::{Vetting, lacks_testlib};
use super::{Check, read_spec, saved};
use crate::Problem;
use crate::cli::output;
use crate::engine::solver::{Function, Halt, Mode, Solver};
use crate::input_spec::Instance;
use crate::program::compare::Leeway;
use crate::program::{Checker, Entry, OwnGenerator, Paced, ProgramError, Role};

pub(super) struct Parts<'a> {
    pub(super) check: &'a Check<'a>,
    pub(super) files: &'a Files,
    pub(super) name: String,
    pub(super) origin: Origin,
    pub(super) call: Option<Arc<Call>>,
    pub(super) tested: Arc<Tested<Instance>>,
    pub(super) reference: Arc<Reference>,
    pub(super) comparison: Comparison,
    pub(super) vetting: Option<Arc<Vetting>>,
    /// What weakens the verdict, as far as is known before the search.
    pub(super) warnings: Vec<String>,
}

#[derive(Clone)]
pub(super) struct Comparison {
    pub(super) checker: Option<Arc<Checker>>,
    leeway: Leeway,
    is_of_values: bool,
}

impl Comparison {
    pub(super) fn judge(&self, input: &Instance, expected: &str, actual: &str) -> Result<(), Halt> {
        match &self.checker {
            Some(checker) => checker.judge(&input.text, expected, actual),
            None if self.is_of_values => self.leeway.compare_values(expected, actual),
            None => self.leeway.compare(expected, actual),
        }
    }
}

impl<'a> Parts<'a> {
    pub(super) fn build(check: &'a Check<'a>, files: &'a Files) -> anyhow::Result<Self> {
        let (args, timeout) = (check.args, check.args.running.timeout);
        let max_size = args.search.max_size.filter(|_| args.from.is_none());
        let spec = files.spec.as_deref().map(|spec| read_spec(spec, max_size)).transpose()?;
        let call = args
            .call
            .as_deref()
            .map(|call| Call::parse(call, spec.as_ref()))
            .transpose()?
            .map(Arc::new);
        let entry =
            call.as_ref().map_or(Entry::Main, |call| Entry::Function(call.signature.clone()));

        let generators = if args.from.is_none() { &files.generators[..] } else { &[] };
        let ((program, brute), ((vetting, checker), generators)) = rayon::join(
            || {
                rayon::join(
                    || check.build(&args.program, &entry),
                    || files.reference.as_deref().map(|it| check.build_reference(it, &entry)),
                )
            },
            || {
                let judges = || {
                    let checker =
                        || files.checker.as_deref().map(|it| check.build_helper(it, Role::Helper));
                    rayon::join(
                        || files.validator.as_deref().map(|it| Vetting::build(check, it)),
                        checker,
                    )
                };
                rayon::join(judges, || {
                    generators.par_iter().map(|it| check.build_generator(it)).collect()
                })
            },
        );
        let case = call.clone();
        let text = move |input: &Instance| {
            case.as_ref().map_or_else(|| input.text.clone(), |call| call.case(input))
        };
        let text = Arc::new(text);
        let own_text = Arc::clone(&text);
        let tested = Tested::new(program?, &check.progress, move |input| {
            (own_text(input), time_for(input, timeout))
        });
        let brute = brute.transpose()?.map(|brute| Paced::new(brute, args.search.time()));
        let vetting = vetting.transpose()?.map(Arc::new);
        let checker = checker.transpose().map_err(with_testlib_advice)?;

        let form = match (spec, vetting.as_deref().and_then(Vetting::driven)) {
            (Some(spec), _) => Form::Spec(spec),
            (None, validator) => validator.cloned().map_or(Form::Unknown, Form::Validator),
        };
        let mut warnings = Vec::new();
        let origin = origin(check, files, form, vetting.as_deref(), generators, &mut warnings)?;
        Ok(Parts {
            name: saved::problem_name(files, args),
            reference: Reference::new(brute, timeout, text),
            comparison: Comparison {
                checker: checker.map(|it| Arc::new(Checker::new(it, args.checker_style))),
                leeway: Leeway { tolerance: args.tolerance, ignores_case: args.ignore_case },
                is_of_values: call.is_some(),
            },
            check,
            files,
            origin,
            call,
            tested,
            vetting,
            warnings,
        })
    }

    fn against(
        &self,
        origin: Origin,
        reference: impl Solver<Instance, String> + 'static,
    ) -> Problem<Instance, String> {
        let vetting = self.vetting.clone();
        Problem::with_reference(&self.name, origin, reference)
            .with_solver("program", Arc::clone(&self.tested))
            .validated_by(move |input| {
                vetting.as_ref().map_or(Ok(true), |it| Ok(it.accepts(&input.text)?))
            })
    }

    pub(super) fn problem(&self) -> Problem<Instance, String> {
        let comparison = self.comparison.clone();
        self.against(self.origin.clone(), Arc::clone(&self.reference))
            .compared_by(move |input, expected, actual| comparison.judge(input, expected, actual))
    }

    /// The reference gets a file in its tidy form. Where the program gets it as it is, `01` for `1` say,
    /// what the reference makes of that is right too.
    pub(super) fn problem_for_file(&self) -> Problem<Instance, String> {
        let (comparison, tested, reference) =
            (self.comparison.clone(), Arc::clone(&self.tested), Arc::clone(&self.reference));
        self.problem().compared_by(move |input, expected, actual| {
            comparison.judge(input, expected, actual).or_else(|halt| {
                let text = tested.text_and_time(input).0;
                let again = tested
                    .is_verbatim(&text)
                    .then(|| reference.ask_with(&text, input, Mode::Exact));
                match again {
                    Some(Ok(answer)) if comparison.judge(input, &answer, actual).is_ok() => Ok(()),
                    _ => Err(halt),
                }
            })
        })
    }

    /// The program with no reference, so that any answer passes.
    pub(super) fn alone(&self, origin: Origin) -> Problem<Instance, String> {
        self.against(origin, Function(|_: &Instance| String::new())).compared_by(|_, _, _| Ok(()))
    }

    /// Reads a file's text, and has the validator pass it.
    pub(super) fn read(&self, text: &str, path: &Path) -> anyhow::Result<Instance> {
        let input = self.origin.form.read(text, &path.to_string_lossy())?;
        let objection =
            self.vetting.as_ref().map(|it| it.objection(&input.text)).transpose()?.flatten();
        match objection {
            Some(why) => bail!("the validator rejects the input {}: {why}", path.display()),
            None => Ok(input),
        }
    }
}

/// A generator that is named by a flag is the only source. In a folder, all that work take turns.
fn origin(
    check: &Check<'_>,
    files: &Files,
    form: Form,
    vetting: Option<&Vetting>,
    generators: Vec<Result<OwnGenerator, ProgramError>>,
    warnings: &mut Vec<String>,
) -> anyhow::Result<Origin> {
    let is_searching = check.args.from.is_none();
    let (mut usable, mut unusable) = (Vec::new(), Vec::new());
    for generator in generators {
        match generator {
            Ok(generator) => usable.push(generator),
            Err(error) if check.args.generator.is_none() && lacks_testlib(&error) => {
                unusable.push(error)
            }
            Err(error) => return Err(with_testlib_advice(error)),
        }
    }
    let is_form_wanted = is_searching && check.args.generator.is_none();
    let obstacle =
        vetting.filter(|_| is_form_wanted && form.spec().is_none()).and_then(Vetting::obstacle);
    let is_form_drawn = is_form_wanted && obstacle.is_none() && !matches!(form, Form::Unknown);
    let origin = Origin::new(form, is_form_drawn, usable, Arc::clone(&check.progress));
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
        (files.has_answers() && !files.samples.is_empty())
            .then(|| warnings.push(format!("only the samples ran: {lack}")))
            .context(lack.clone())?;
        return Ok(origin);
    }
    obstacle
        .iter()
        .for_each(|obstacle| output::note(&format!("{obstacle}\nIt is used as a filter.")));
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
