//! `check` on a problem of the user's own: against a brute force, samples, or both.

use std::fs;
use std::path::Path;

use anyhow::{anyhow, bail, ensure};

use super::evidence::Evidence;
use super::folder::Files;
use super::origin::Form;
use super::parts::Parts;
use super::report::{self, Commentary};
use super::{Check, read_text};
use crate::cli::{Status, output};
use crate::engine::search::{REDRAWS, Run};
use crate::engine::solver::{Function, Halt, Mode, Solver};
use crate::input_spec::{Inputs, Instance, WORD_SIZE};
use crate::program::text::with_plain_line_ends;
use crate::program::{Program, function};
use crate::{Counterexample, FailureKind, Generator, Report};

/// Each draw from a validator is a process, so only a small space is listed, and repeats are
/// drawn again only where an input is a few numbers.
const VALIDATOR_LISTING_DRAWS: u64 = 3000;
const VALIDATOR_REDRAWS: u8 = 3;

pub(super) fn run(check: &Check<'_>) -> anyhow::Result<Status> {
    let (args, files) = (check.args, Files::of(check.args)?);
    let programs = [Some(&args.program), files.reference.as_ref()].into_iter().flatten();
    let call_hint =
        programs.filter(|_| args.call.is_none()).find_map(|path| function::call_hint(path));
    let with_hint = |error: anyhow::Error| {
        call_hint.as_ref().map_or_else(|| anyhow!("{error:#}"), |hint| anyhow!("{error:#}\n{hint}"))
    };
    let mut parts = Parts::build(check, &files).map_err(with_hint)?;
    let samples = parts.vouch().map_err(with_hint)?;
    let from = args.from.as_deref().map(|path| parts.read_from(path)).transpose()?;

    let attempt = |parts: &Parts<'_>| {
        from.as_ref().map_or_else(|| parts.search(&samples), |from| parts.try_file(from))
    };
    let mut report = attempt(&parts);
    if let Some(objection) = parts.second_opinion(&report)? {
        parts.warnings.push(format!("with the real testlib.h the validator rejects an input that it takes otherwise, so the search ran again with both: {objection}"));
        report = attempt(&parts);
    }
    parts.origin.explain_stop(&mut report);
    if report.agreed()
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
    let commentary = Commentary {
        call: found.zip(parts.call.as_ref()).map(|(found, call)| call.shown(found.input())),
        hint: report
            .counterexamples()
            .first()
            .and_then(|found| parts.hint(found))
            .or(found.and(call_hint)),
        warnings: parts.warnings(&report),
        reference: files.reference.clone(),
        folder: files.folder.clone(),
        ..Commentary::default()
    };
    let evidence = Evidence {
        tally: &report.tally.clone(),
        wanted: args.search.cases,
        largest: parts.origin.largest_allowed(),
        unseeded: parts.origin.unseeded_generator(),
        is_from_validator: matches!(parts.origin.sole_form(), Some(Form::Validator(_))),
    };
    let evidence = parts.origin.has_source().then_some(&evidence);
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
            self.reference.can_answer(&input),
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

    fn search(&self, samples: &[Instance]) -> Report<Instance, String> {
        if !self.origin.has_source() {
            return self.check.try_all(&self.problem(), Run::default(), samples.to_vec());
        }
        let (redraws, listing_draws) = match self.origin.sole_form() {
            Some(Form::Spec(_)) => (Some(REDRAWS), u64::MAX),
            Some(Form::Validator(validator)) => (
                Some(if validator.largest() > 1 { 0 } else { VALIDATOR_REDRAWS }),
                if validator.may_be_listed() { VALIDATOR_LISTING_DRAWS } else { 0 },
            ),
            _ => (Some(0), 0),
        };
        let given = samples.iter().cloned().map(Into::into).collect();
        let (form, max_size) = (&self.origin.form, self.check.args.search.max_size);
        self.check.search(
            &self.problem(),
            Run { given, redraws, listing_draws, ..Run::default() },
            |text| {
                form.read(text, "").ok().filter(|input| match form {
                    Form::Spec(spec) => spec.is_within_max_size(input),
                    Form::Validator(_) => max_size.is_none_or(|most| input.load.size <= most),
                    Form::Unknown => true,
                })
            },
        )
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
        if self.files.reference.is_none() && args.samples.is_none() && args.from.is_none() {
            warnings.push(
                "only the samples ran; add a brute force, named brute.*, to search further"
                    .to_owned(),
            );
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
