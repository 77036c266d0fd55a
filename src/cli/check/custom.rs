//! `check` on a problem of the user's own: against a brute force, samples, or both.

use std::fs;
use std::path::Path;

use anyhow::{anyhow, bail, ensure};

use super::evidence::Evidence;
use super::folder::Files;
use super::origin::Form;
use super::parts::Parts;
use super::report::{self, Commentary};
use super::search::Searched;
use super::{Check, bench, read_text};
use crate::cli::{Status, output};
use crate::engine::solver::{Halt, Mode};
use crate::input_spec::{Inputs, Instance, WORD_SIZE};
use crate::program::text::with_plain_line_ends;
use crate::program::{Program, function};
use crate::{Counterexample, FailureKind, Report};

pub(super) fn run(check: &Check<'_>) -> anyhow::Result<Status> {
    let (args, files) = (check.args, Files::of(check.args, check.rivals.is_none())?);
    let programs = [Some(&args.program), files.reference.as_ref()].into_iter().flatten();
    let call_hint =
        programs.filter(|_| args.call.is_none()).find_map(|path| function::call_hint(path));
    let with_hint = |error: anyhow::Error| {
        call_hint.as_ref().map_or_else(|| anyhow!("{error:#}"), |hint| anyhow!("{error:#}\n{hint}"))
    };
    let mut parts = Parts::build(check, &files).map_err(with_hint)?;
    if check.rivals.is_some() {
        return bench::run(check, &parts.problem(), &parts.tested, &|it| {
            parts.origin.form.meaning(it)
        });
    }
    let samples = parts.vouch().map_err(with_hint)?;
    let from = args.from.as_deref().map(|path| parts.read_from(path)).transpose()?;

    let attempt = |parts: &Parts<'_>| {
        from.as_ref().map_or_else(|| parts.search(&samples), |from| parts.try_file(from).into())
    };
    let Searched { mut report, mut alone } = attempt(&parts);
    if let Some(objection) = parts.second_opinion(&report)? {
        parts.warnings.push(format!("with the real testlib.h the validator rejects an input that it takes otherwise, so the search ran again with both: {objection}"));
        Searched { report, alone } = attempt(&parts);
    }
    parts.origin.explain_stop(&mut report);
    if report.agreed()
        && files.has_answers()
        && !parts.reference.has_answered()
        && files.checker.is_none()
        && from.is_none()
    {
        let lack = if parts.call.is_some() { "function returned" } else { "program printed" };
        report.error = Some(format!("neither {lack} anything, so there was nothing to compare"));
    }
    let found = report.counterexamples.first().or(report.reference_failure.as_ref());
    let is_silent = |output: Option<&String>| output.is_none_or(|it| it.trim().is_empty());
    if call_hint.is_some()
        && !report.agreed()
        && found.is_none_or(|it| is_silent(it.actual()) || is_silent(it.expected()))
    {
        return Err(with_hint(anyhow!(
            "{}",
            report.error().unwrap_or("there is no output to compare")
        )));
    }
    let shape = alone.as_ref().and_then(|(_, slowest)| slowest.hint());
    let commentary = Commentary {
        call: found.zip(parts.call.as_ref()).map(|(found, call)| call.shown(found.input())),
        hint: report
            .counterexamples()
            .first()
            .and_then(|found| {
                shape.filter(|_| found.kind() == FailureKind::Timeout).or_else(|| parts.hint(found))
            })
            .or(found.and(call_hint)),
        warnings: parts.warnings(&report),
        reference: files.reference.clone(),
        folder: files.folder.clone(),
        alone: alone.filter(|_| report.agreed()),
        is_uncompared: !files.has_answers(),
        ..Commentary::default()
    };
    let evidence = Evidence {
        tally: &report.tally.clone(),
        wanted: args.search.cases,
        largest: parts.origin.largest_allowed(),
        unseeded: parts.origin.unseeded_generator(),
        is_from_validator: matches!(parts.origin.sole_form(), Some(Form::Validator(_))),
        is_after_largest: !files.has_answers() && from.is_none(),
    };
    let evidence = (parts.origin.has_source() && !files.has_only_samples()).then_some(&evidence);
    Ok(report::conclude(check, report, &parts.tested, evidence, commentary))
}

impl Parts<'_> {
    /// Holds the spec, the validator and the reference against the samples, and gives those to run.
    fn vouch(&mut self) -> anyhow::Result<Vec<Instance>> {
        let (mut inputs, mut is_too_slow) = (Vec::new(), false);
        let usable = self
            .files
            .samples
            .iter()
            .filter(|it| it.answer.is_some() || self.files.reference.is_some());
        for sample in usable {
            let (input, name) = (self.read(&sample.input, &sample.path)?, sample.path.display());
            if let Some(answer) = &sample.answer {
                let answer =
                    if self.call.is_some() { function::tidy_value(answer) } else { answer.clone() };
                // The samples are in order of length, so the later ones would take longer still.
                let is_asked = self.files.reference.is_some() && !is_too_slow;
                let given = is_asked.then(|| self.reference.ask_brute(&input, Mode::Exact));
                match given.map(|given| {
                    given.and_then(|given| self.judge_reference(&input, &answer, &given))
                }) {
                    Some(Err(Halt::Fault(fault)))
                        if [FailureKind::WrongAnswer, FailureKind::Crash].contains(&fault.kind) =>
                    {
                        bail!(
                            "the reference is wrong on the sample {name} ({}): fix it first\n{}",
                            fault.kind,
                            fault.detail
                        )
                    }
                    Some(Err(Halt::Fault(_))) => {
                        is_too_slow = true;
                        self.warnings.push(format!("the reference is too slow for the sample {name}, so that and longer ones do not vouch for it"));
                    }
                    Some(Err(broken)) => bail!("{broken}"),
                    Some(Ok(())) | None => {}
                }
                self.reference.learn(&input, answer);
            }
            inputs.push(input);
        }
        Ok(inputs)
    }

    fn judge_reference(&self, input: &Instance, answer: &str, given: &str) -> Result<(), Halt> {
        self.comparison.judge(input, answer, given).map_err(|mut halt| {
            if let Halt::Fault(fault) = &mut halt {
                let advice = if self.files.checker.is_none() && !fault.is_cosmetic {
                    "If several answers are right, add --checker."
                } else {
                    ""
                };
                let (answer, given) = (answer.trim_end(), given.trim_end());
                fault.detail = format!(
                    "expected:\n{answer:.500}\nbut it gives:\n{given:.500}\n{}\n{advice}",
                    fault.detail
                )
                .replace("\n\n", "\n");
            }
            halt
        })
    }

    /// The input, and the file's own text.
    fn read_from(&self, path: &Path) -> anyhow::Result<(Instance, String)> {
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
        let file = self.call.as_ref().map_or(file, |call| call.case(&input));
        Ok((input, file))
    }

    /// What the real testlib has against the input that is about to be reported.
    fn second_opinion(&self, report: &Report<Instance, String>) -> anyhow::Result<Option<String>> {
        let found = report.counterexamples.first().or(report.reference_failure.as_ref());
        match (found, &self.vetting) {
            (Some(found), Some(vetting)) if !report.interrupted => {
                Ok(vetting.overrule(self.check, &found.input().text)?)
            }
            _ => Ok(None),
        }
    }

    fn hint(&self, found: &Counterexample<Instance, String>) -> Option<String> {
        let input = found.input();
        let sample = self
            .files
            .samples
            .iter()
            .find(|it| it.input.split_whitespace().eq(input.text.split_whitespace()));
        let hint = match (input.load.size, &self.origin.form) {
            _ if sample.is_some() => {
                return sample.map(|it| format!("This is the sample {}.", it.path.display()));
            }
            (_, Form::Unknown) if input.choices.is_empty() => {
                "Add --input SPEC, or a testlib validator, to have this input shrunk."
            }
            (WORD_SIZE..=64, Form::Spec(_) | Form::Validator(_)) if found.actual().is_some() => {
                "If the reference loops over `1 << n`, that overflows at this size: add --max-size 20."
            }
            _ => return None,
        };
        Some(hint.to_owned())
    }

    fn warnings(&self, report: &Report<Instance, String>) -> Vec<String> {
        let mut warnings = self.origin.form.spec().map_or_else(Vec::new, Inputs::warnings);
        if !report.agreed() {
            return warnings;
        }
        warnings
            .extend(self.warnings.iter().cloned().chain(self.reference.shortfall(&report.tally)));
        let args = self.check.args;
        if self.files.has_only_samples()
            && (args.samples.is_none() || self.origin.has_source())
            && args.from.is_none()
        {
            let done = if self.origin.has_source() { "were compared" } else { "ran" };
            warnings.push(format!(
                "only the samples {done}; add a brute force, named brute.*, to search further"
            ));
        }
        let running = &args.running;
        let is_built_alike = running.flags.is_none() && running.run.is_none() && !running.sanitize;
        if is_built_alike
            && self
                .reference
                .brute
                .as_ref()
                .is_some_and(|it| is_same_program(&self.tested.program, &it.program))
        {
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
    one.name() == other.name() || contents(one).is_some_and(|it| Some(it) == contents(other))
}
