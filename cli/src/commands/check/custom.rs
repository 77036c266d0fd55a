//! `check` on a problem of the user's own: against a brute force, samples, or both.

use std::fs;
use std::path::Path;

use anyhow::{anyhow, bail, ensure};
use twincheck::__private::judge::{Judge, Outcome};
use twincheck::__private::problem::{DynAnswer, Fault};
use twincheck::__private::report::{DynCounterexample, DynReport};
use twincheck::__private::source::DynInput;
use twincheck::__private::values::sizes::WORD_SIZE;
use twincheck::FailureKind;

use super::commentary::Commentary;
use super::evidence::Evidence;
use super::file::InputFile;
use super::{report, search};
use crate::program::text::with_plain_line_ends;
use crate::program::{Program, function};
use crate::sources::Form;
use crate::spec::{Inputs, Instance};
use crate::task::{Files, Parts, Task, read_text};
use crate::terminal::json::as_printed;
use crate::terminal::{Status, output};

pub(super) fn run(task: &Task, files: &Files) -> anyhow::Result<Status> {
    let mut parts = Parts::build(task, files).map_err(|error| task.with_call_hint(error))?;
    let samples = parts.check_samples().map_err(|error| task.with_call_hint(error))?;
    let from = task.from.as_deref().map(|path| parts.read_from(path)).transpose()?;
    let attempt = |parts: &Parts<'_>| match &from {
        Some(file) => (search::run_file(parts, file), None),
        None => search::search(parts, &samples),
    };
    let (mut report, mut slowest) = attempt(&parts);
    if let Some(rejection) = parts.second_opinion(&report)? {
        parts.warnings.push(format!("with the real testlib.h the validator rejects an input that it takes otherwise, so the search ran again with both: {rejection}"));
        (report, slowest) = attempt(&parts);
    }
    if report.agreed()
        && report.is_compared
        && !parts.reference.has_answered()
        && files.checker.is_none()
        && from.is_none()
    {
        let lack = if parts.call.is_some() { "function returned" } else { "program printed" };
        report.error = Some(format!("neither {lack} anything, so there was nothing to compare"));
    }

    let (found, call_hint) = (report.first_failure(), task.call_hint());
    let is_silent = |output: &Option<DynAnswer>| {
        output.as_ref().is_none_or(|output| as_printed(output).trim().is_empty())
    };
    if call_hint.is_some()
        && !report.agreed()
        && found.is_none_or(|found| is_silent(&found.actual) || is_silent(&found.expected))
    {
        let cause = report.error.as_deref().unwrap_or("there is no output to compare");
        return Err(task.with_call_hint(anyhow!("{cause}")));
    }
    let hint = report.counterexamples.first().and_then(|found| {
        let timed_out = slowest.as_ref().filter(|_| found.fault.kind == FailureKind::Timeout);
        timed_out.and_then(|slowest| slowest.hint()).or_else(|| parts.hint(found))
    });
    let commentary = Commentary {
        call: found.zip(parts.call.as_ref()).map(|(found, call)| call.shown(found.input.get())),
        hint: hint.or(found.and(call_hint)),
        warnings: parts.warnings(&report),
        slowest: slowest.filter(|_| report.agreed()),
        ..Commentary::default()
    };
    let evidence = Evidence {
        tally: &report.tally.clone(),
        wanted: task.cases,
        largest: parts.origin.largest_allowed(),
        unseeded: parts.origin.unseeded_generator(),
        is_from_validator: matches!(parts.origin.sole_form(), Some(Form::Validator(_))),
        is_after_largest: !report.is_compared && from.is_none(),
    };
    let evidence = (parts.origin.has_source() && !files.has_only_samples()).then_some(&evidence);
    Ok(report::conclude(task, report, &parts.tested, evidence, commentary))
}

impl Parts<'_> {
    /// Holds the spec, the validator and the reference against the samples, and gives those to run.
    fn check_samples(&mut self) -> anyhow::Result<Vec<DynInput>> {
        let (problem, has_brute) = (self.problem(), self.files.reference.is_some());
        let (mut inputs, mut is_asked) = (Vec::new(), has_brute);
        for sample in
            self.files.samples.iter().filter(|sample| sample.answer.is_some() || has_brute)
        {
            let (input, name) =
                (DynInput::new(self.read(&sample.input, &sample.path)?), sample.path.display());
            if let Some(answer) = &sample.answer {
                let answer =
                    if self.call.is_some() { function::tidy_value(answer) } else { answer.clone() };
                match is_asked.then(|| Judge::new(&problem).check_reference(&input, &answer)) {
                    Some(Outcome::Failed(failure)) => {
                        let cause =
                            self.wrong_on_sample(&answer, failure.actual.as_ref(), &failure.fault);
                        bail!(
                            "the reference is wrong on the sample {name} ({}): fix it first\n{cause}",
                            failure.fault.kind
                        )
                    }
                    Some(Outcome::Skipped) => {
                        // The samples are in order of length, so the later ones would take longer still.
                        is_asked = false;
                        self.warnings.push(format!("the reference is too slow for the sample {name}, so that and longer ones do not vouch for it"));
                    }
                    Some(Outcome::Broken(error)) => bail!("{error}"),
                    Some(Outcome::Agreed(_) | Outcome::Rejected) | None => {}
                }
                self.reference.learn(input.get(), answer);
            }
            inputs.push(input);
        }
        Ok(inputs)
    }

    fn wrong_on_sample(&self, answer: &str, given: Option<&DynAnswer>, fault: &Fault) -> String {
        let Some(given) = given.map(as_printed) else { return fault.detail.clone() };
        let may_have_several = self.files.checker.is_none() && !fault.is_cosmetic;
        let advice =
            if may_have_several { "If several answers are right, add --checker." } else { "" };
        let (answer, given, detail) = (answer.trim_end(), given.trim_end(), &fault.detail);
        format!("expected:\n{answer:.500}\nbut it gives:\n{given:.500}\n{detail}\n{advice}")
            .replace("\n\n", "\n")
    }

    fn read_from(&self, path: &Path) -> anyhow::Result<InputFile> {
        let file = read_text(path)?;
        let input = self.read(&with_plain_line_ends(&file), path)?;
        ensure!(
            self.reference.can_answer(&input) || !self.files.has_answers(),
            "{} is none of the samples, so it needs a --reference",
            path.display()
        );
        if self.origin.form.spec().is_some() {
            output::note(&format!("{} fits the spec", path.display()));
        }
        // A function never sees how the file is laid out.
        let text = self.call.as_ref().map_or(file, |call| call.case(&input));
        Ok(InputFile { input: DynInput::new(input), text })
    }

    /// What the real testlib has against the input that is about to be reported.
    fn second_opinion(&self, report: &DynReport) -> anyhow::Result<Option<String>> {
        match (report.first_failure(), &self.filter) {
            (Some(found), Some(filter)) if !report.interrupted => {
                Ok(filter.overrule(self.task, &found.input.get::<Instance>().text)?)
            }
            _ => Ok(None),
        }
    }

    fn hint(&self, found: &DynCounterexample) -> Option<String> {
        let input: &Instance = found.input.get();
        let sample = self
            .files
            .samples
            .iter()
            .find(|sample| sample.input.split_whitespace().eq(input.text.split_whitespace()));
        let hint = match (input.load.size, &self.origin.form) {
            _ if sample.is_some() => {
                return sample.map(|it| format!("This is the sample {}.", it.path.display()));
            }
            (_, Form::Unknown) if input.choices.is_empty() => {
                "Add --input SPEC, or a testlib validator, to have this input shrunk."
            }
            (WORD_SIZE..=64, Form::Spec(_) | Form::Validator(_)) if found.actual.is_some() => {
                "If the reference loops over `1 << n`, that overflows at this size: add --max-size 20."
            }
            _ => return None,
        };
        Some(hint.to_owned())
    }

    fn warnings(&self, report: &DynReport) -> Vec<String> {
        let mut warnings = self.origin.form.spec().map_or_else(Vec::new, Inputs::warnings);
        if !report.agreed() {
            return warnings;
        }
        warnings
            .extend(self.warnings.iter().cloned().chain(self.reference.shortfall(&report.tally)));

        if self.files.has_only_samples()
            && (!self.files.are_samples_named || self.origin.has_source())
            && self.task.from.is_none()
        {
            let done = if self.origin.has_source() { "were compared" } else { "ran" };
            warnings.push(format!(
                "only the samples {done}; add a brute force, named brute.*, to search further"
            ));
        }
        let is_own_reference = self
            .reference
            .brute
            .as_ref()
            .is_some_and(|brute| is_same_program(&self.tested.program, brute));
        if is_own_reference && self.task.builder.is_plain() {
            warnings.push(
                "the program is the same as its reference, so they could only agree".to_owned(),
            );
        }
        if let Some(checker) = self.comparison.checker.as_ref().filter(|it| it.accepts_anything()) {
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
    one.name() == other.name() || contents(one).is_some_and(|bytes| Some(bytes) == contents(other))
}
