//! `check --reference`: inputs from a spec or a generator, against the user's own brute force.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use super::evidence::Evidence;
use super::origin::{self, Origin};
use super::reference::{Reference, time_for};
use super::report::{self, Commentary};
use super::tested::Tested;
use super::{Check, read_spec, read_text, saved};
use crate::cli::{Status, output};
use crate::engine::search::Run;
use crate::engine::solver::{Function, Mode, Solver};
use crate::input_spec::{Inputs, Instance, WORD_SIZE};
use crate::program::compare::Leeway;
use crate::program::text::with_plain_line_ends;
use crate::program::{self, Checker, Paced, Program, ProgramError, Role};
use crate::{Counterexample, Generator, Problem, Report};

/// The user's programs, built.
struct Parts<'a> {
    check: &'a Check<'a>,
    name: String,
    spec: Option<Inputs>,
    origin: Origin,
    tested: Arc<Tested<Instance>>,
    reference: Arc<Reference>,
    checker: Option<Arc<Checker>>,
    validator: Option<Arc<Program>>,
}

pub(super) fn run(check: &Check<'_>, reference: &Path) -> anyhow::Result<Status> {
    let args = check.args;
    let max_size = args.search.max_size.filter(|_| args.from.is_none());
    let spec = args.input.as_deref().map(|spec| read_spec(spec, max_size)).transpose()?;
    let from = args.from.as_deref().map(|path| read_from(path, spec.as_ref())).transpose()?;
    let parts = Parts::build(check, reference, spec)?;

    let mut report = from.as_ref().map_or_else(|| parts.search(), |from| parts.try_file(from));
    parts.origin.explain_stop(&mut report);
    let compared_nothing =
        !parts.reference.has_printed() && args.checker.is_none() && from.is_none();
    if report.agreed() && compared_nothing {
        report.error =
            Some("neither program printed anything, so there was nothing to compare".to_owned());
    }
    let commentary = Commentary {
        hint: report
            .counterexamples()
            .first()
            .and_then(|found| parts.hint(found))
            .map(str::to_owned),
        warnings: parts.warnings(&report),
        ..Commentary::default()
    };
    let evidence = Evidence {
        tally: &report.tally.clone(),
        wanted: args.search.cases,
        largest: parts.spec.as_ref().map_or(0, Inputs::largest),
        unseeded: parts.origin.unseeded_generator(),
    };
    Ok(report::conclude(check, report, &parts.tested, &evidence, commentary))
}

/// The input, and the file's own text.
fn read_from(path: &Path, spec: Option<&Inputs>) -> anyhow::Result<(Instance, String)> {
    let file = read_text(path)?;
    let input = origin::parse(spec, with_plain_line_ends(&file), &path.to_string_lossy())?;
    if spec.is_some() {
        output::note(&format!("{} fits the spec", path.display()));
    }
    Ok((input, file))
}

impl<'a> Parts<'a> {
    fn build(check: &'a Check<'a>, reference: &Path, spec: Option<Inputs>) -> anyhow::Result<Self> {
        let (args, timeout) = (check.args, check.args.running.timeout);
        let helper = |path: &Option<PathBuf>, role| {
            path.as_deref().map(|it| check.build_helper(it, role)).transpose()
        };
        let (program, brute) = rayon::join(
            || check.build_tested(false),
            || check.build_helper(reference, Role::Helper),
        );
        let prepare = move |input: &Instance| (input.text.clone(), time_for(input, timeout));
        let tested = Tested::new(program?, &check.progress, prepare);
        let brute = Paced::new(brute?, args.search.time());
        let generator = helper(&args.generator, Role::Generator)?;
        let checker = helper(&args.checker, Role::Helper)?;
        Ok(Parts {
            check,
            name: saved::problem_name(reference, generator.as_ref()),
            origin: Origin::new(spec.clone(), generator, Arc::clone(&check.progress)),
            spec,
            tested,
            reference: Reference::new(brute, timeout),
            checker: checker.map(|it| Arc::new(Checker::new(it, args.checker_style))),
            validator: helper(&args.validator, Role::Helper)?.map(Arc::new),
        })
    }

    fn against(
        &self,
        reference: impl Solver<Instance, String> + 'static,
    ) -> Problem<Instance, String> {
        let validator = self.validator.clone();
        Problem::with_reference(&self.name, self.origin.clone(), reference)
            .with_solver("program", Arc::clone(&self.tested))
            .validated_by(move |input| {
                validator.as_ref().map_or(Ok(true), |it| Ok(validate(it, input)?))
            })
    }

    fn problem(&self) -> Problem<Instance, String> {
        let (args, checker) = (self.check.args, self.checker.clone());
        let leeway = Leeway { tolerance: args.tolerance, ignores_case: args.ignore_case };
        self.against(Arc::clone(&self.reference)).compared_by(move |input, expected, actual| {
            match &checker {
                Some(checker) => checker.judge(&input.text, expected, actual),
                None => leeway.compare(expected, actual),
            }
        })
    }

    fn search(&self) -> Report<Instance, String> {
        let args = self.check.args;
        let is_drawn_here = args.generator.is_none();
        let run =
            Run { avoids_repeats: is_drawn_here, may_exhaust: is_drawn_here, ..Run::default() };
        self.check.search(&self.problem(), run, |text| {
            let input = origin::parse(self.spec.as_ref(), text.to_owned(), "").ok()?;
            self.spec.as_ref().is_none_or(|spec| spec.is_within_max_size(&input)).then_some(input)
        })
    }

    /// If the input is too much for the reference, the program can still crash on it.
    fn try_file(&self, from: &(Instance, String)) -> Report<Instance, String> {
        let mut report = self.check.try_file(&self.problem(), Run::default, &self.tested, from);
        if report.tally.rejected > 0 {
            report.error = report.error.map(|_| "the validator rejects the input".to_owned());
        }
        if report.tally.skipped == 0 || report.cases() > 0 {
            return report;
        }
        let alone =
            self.against(Function(|_: &Instance| String::new())).compared_by(|_, _, _| Ok(()));
        let mut alone = self.check.try_file(&alone, Run::default, &self.tested, from);
        if alone.agreed() {
            let cause = "the reference is too slow for this input, so the answer was not checked. The program ran to its end; to wait longer for the reference, raise --timeout";
            return Report { error: Some(cause.to_owned()), ..report };
        }
        for found in &mut alone.counterexamples {
            let is_shrunk = *found.input() != from.0;
            found.expected =
                is_shrunk.then(|| self.reference.run(found.input(), Mode::Exact).ok()).flatten();
        }
        alone
    }

    fn hint(&self, found: &Counterexample<Instance, String>) -> Option<&'static str> {
        match found.input().load.size {
            _ if self.spec.is_none() => Some("Add --input SPEC to have this input shrunk."),
            WORD_SIZE..=64 if found.actual().is_some() => Some(
                "If the reference loops over `1 << n`, that overflows at this size: add --max-size 20.",
            ),
            _ => None,
        }
    }

    fn warnings(&self, report: &Report<Instance, String>) -> Vec<String> {
        let mut warnings = self.spec.as_ref().map_or_else(Vec::new, Inputs::warnings);
        if !report.agreed() {
            return warnings;
        }
        warnings.extend(self.reference.shortfall(&report.tally));
        let running = &self.check.args.running;
        let is_built_alike = running.flags.is_none() && running.run.is_none() && !running.sanitize;
        if is_built_alike && is_same_program(&self.tested.program, &self.reference.brute.program) {
            warnings.push(
                "the program is the same as its reference, so they could only agree".to_owned(),
            );
        }
        if let Some(checker) = self.checker.as_ref().filter(|it| it.accepts_anything()) {
            let name = checker.name();
            warnings.push(format!(
                "the checker {name} accepts even nonsense; it must reject by its exit code"
            ));
        }
        warnings
    }
}

fn is_same_program(one: &Program, other: &Program) -> bool {
    let contents = |program: &Program| fs::read(program.name()).ok();
    one.name() == other.name() || contents(one).is_some_and(|it| Some(it) == contents(other))
}

fn validate(validator: &Program, input: &Instance) -> Result<bool, ProgramError> {
    static FIRST_REASON: Once = Once::new();
    let reason = program::validate(validator, &input.text)?;
    if let Some(reason) = reason.as_ref().filter(|it| !it.is_empty()) {
        FIRST_REASON
            .call_once(|| output::note(&format!("the validator's first rejection says: {reason}")));
    }
    Ok(reason.is_none())
}
