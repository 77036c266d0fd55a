//! `check` on a problem of the user's own: against a brute force, samples, or both.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, ensure};
use twincheck::__private::problem::DynAnswer;
use twincheck::__private::report::{DynCounterexample, DynReport};
use twincheck::__private::source::{DynInput, Source};
use twincheck::__private::values::Random;
use twincheck::__private::values::sizes::WORD_SIZE;
use twincheck::FailureKind;

use super::commentary::Commentary;
use super::file::InputFile;
use super::report::Checked;
use super::search::{self, Given};
use super::turns;
use crate::budget::Budget;
use crate::program::text::with_plain_line_ends;
use crate::program::{Checker, Program};
use crate::sources::Form;
use crate::spec::{Inputs, Instance};
use crate::task::{Files, Parts, Sample, Task, read_text};
use crate::terminal::account::as_printed;
use crate::terminal::{Status, output, verdict};
use crate::tuning::phases::{PROBE_SIZE, VALIDATOR_PROBES};

pub(super) fn run(task: &Task, files: &Files) -> anyhow::Result<Vec<anyhow::Result<Checked>>> {
    let with_hint = |error| task.with_call_hint(error);
    let mut all = Vec::from_iter(
        Parts::build_all(task, files)
            .map_err(with_hint)?
            .into_iter()
            .map(|parts| parts.map_err(with_hint)),
    );
    let Some(first) = all.iter_mut().flatten().next() else {
        return Ok(all.into_iter().filter_map(Result::err).map(Err).collect());
    };
    let samples = first.check_samples().map_err(with_hint)?;
    let from = task.from.as_deref().map(|path| first.read_from(path)).transpose()?;
    let saved = if from.is_none() { search::saved_inputs(first) } else { Vec::new() };
    let (given, warnings) = (Given { samples, saved, from }, std::mem::take(&mut first.warnings));

    let (mut is_reference_wrong, mut slowest_right) = (false, None::<Duration>);
    Ok(turns::take(task, all, |mut parts, budget| {
        let (tested, is_reference) =
            (parts.tested.clone(), !parts.has_brute && files.reference.is_some());
        // The right solutions come first.
        if let (Some(slowest), Some(multiplier), false) =
            (slowest_right, files.package.time_multiplier, tested.solution.promise.is_right())
        {
            task.timeout.get_or_init(|| {
                let limit = Duration::from_secs((slowest.as_secs_f64() * multiplier).ceil().clamp(1.0, 3600.0) as u64);
                output::note(&format!("the package has no time limit, so it is {limit:?}, from {multiplier} times the slowest right solution"));
                limit
            });
        }
        parts.has_brute &= !is_reference_wrong;
        parts.warnings = warnings.clone();
        let checked = check(parts, &given, budget)?;
        let fault = checked.report.counterexamples.first().map(|found| found.fault.kind);
        is_reference_wrong |=
            is_reference && fault.is_some_and(|kind| kind != FailureKind::Timeout);
        slowest_right = slowest_right
            .max(Some(tested.slowest()).filter(|_| tested.solution.promise.is_right()));
        Ok(checked)
    }))
}

fn check(mut parts: Parts<'_>, given: &Given, budget: &Budget) -> anyhow::Result<Checked> {
    let task = parts.task;
    let attempt = |parts: &mut Parts<'_>, budget: &Budget| match &given.from {
        Some(file) => Ok((search::run_file(parts, file), Commentary::default())),
        None => search::search(parts, given, budget).map_err(|error| task.with_call_hint(error)),
    };
    let whole = budget.share(100);
    let (mut report, mut commentary) = attempt(&mut parts, budget)?;
    // Each of these can be learnt only once, so this ends.
    while let Some(lesson) = parts.lesson(&report)? {
        parts.warnings.push(lesson);
        (report, commentary) = attempt(&mut parts, &Budget::new(whole))?;
    }
    parts.qualify(&mut report);
    let (found, call_hint) = (report.first_failure(), task.call_hint());
    let is_silent = |output: &Option<DynAnswer>| {
        output.as_ref().is_none_or(|output| as_printed(output).trim().is_empty())
    };
    if call_hint.is_some()
        && Status::of(&report) != Status::Agreed
        && found.is_none_or(|found| is_silent(&found.actual) || is_silent(&found.expected))
    {
        let cause =
            verdict::obstacle(&report).unwrap_or("there is no output to compare".to_owned());
        return Err(task.with_call_hint(anyhow!("{cause}")));
    }
    let failed = report.counterexamples.first();
    let sample = failed.and_then(|found| parts.sample_with(found.input.get()));
    let hint = failed.and_then(|found| {
        let timed_out =
            commentary.slowest.as_ref().filter(|_| found.fault.kind == FailureKind::Timeout);
        let place = sample.as_ref().map(|path| format!("This is the sample {}.", path.display()));
        timed_out.and_then(|slowest| slowest.hint()).or(place).or_else(|| parts.hint(found))
    });
    let commentary = Commentary {
        call: found.zip(parts.call.as_ref()).map(|(found, call)| call.shown(found.input.get())),
        hint: hint.or(found.and(call_hint)),
        sample,
        slowest: commentary.slowest.filter(|_| report.is_clean()),
        ..commentary
    };
    Ok(Checked::new(task, report, parts.tested, commentary))
}

impl Parts<'_> {
    fn read_from(&self, path: &Path) -> anyhow::Result<InputFile> {
        let file = read_text(path)?;
        let input = self.read(&with_plain_line_ends(&file), path)?;
        ensure!(
            self.reference.can_answer(&input)
                || !self.files.has_answers()
                || self.files.checker.is_some(),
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

    /// What the search has taught about a helper, if that calls for another search.
    fn lesson(&self, report: &DynReport) -> anyhow::Result<Option<String>> {
        let is_new = |lesson: &String| !self.warnings.contains(lesson) && !report.interrupted;
        // A checker that was named for a search is all there is to judge by, so its lack is an error.
        let is_spare = !self.files.is_checker_named || self.files.has_answers();
        if let Some(checker) = self
            .comparison
            .checker
            .as_ref()
            .filter(|checker| checker.needs_answer() && is_spare && report.error.is_some())
        {
            let lesson = lacking_answer(checker);
            if is_new(&lesson) {
                return Ok(Some(lesson));
            }
        }
        let (Some(found), Some(filter)) = (report.first_failure(), &self.filter) else {
            return Ok(None);
        };
        let draw = |case| {
            self.origin.invent(&mut Random::for_case(self.task.seed, case, PROBE_SIZE).into())
        };
        let lesson =
            "the validator keeps an input by exit code 42, so 0 is taken as a refusal".to_owned();
        if is_new(&lesson)
            && filter.was_misread(
                (0..VALIDATOR_PROBES).filter_map(draw).map(|input| self.origin.print(&input)),
            )
        {
            return Ok(Some(lesson));
        }
        // A saved input has been through this.
        let rejection = if report.interrupted || found.origin == search::SAVED {
            None
        } else {
            filter.overrule(self.task, &found.input.get::<Instance>().text)?
        };
        Ok(rejection.map(|why| format!("with the real testlib.h the validator rejects an input that it takes otherwise, so the search ran again with both: {why}")))
    }

    fn sample_with(&self, input: &Instance) -> Option<PathBuf> {
        let has_it =
            |sample: &&Sample| sample.input.split_whitespace().eq(input.text.split_whitespace());
        Some(self.files.samples.iter().find(has_it)?.path.clone())
    }

    fn hint(&self, found: &DynCounterexample) -> Option<String> {
        let input: &Instance = found.input.get();
        let is_of_brute = found.actual.is_some() && self.files.reference_solution().is_none();
        let hint = match (input.load.size, &self.origin.form) {
            (_, Form::Unknown) if self.origin.can_shrink(input) && self.filter.is_some() => {
                return None;
            }
            (_, Form::Unknown) if self.origin.can_shrink(input) => {
                "This is what the generator prints with simpler random numbers. If it breaks a rule that the generator keeps only by luck, add --validator."
            }
            (_, Form::Unknown) => {
                "Add --input SPEC, or a testlib validator, to have this input shrunk."
            }
            (WORD_SIZE..=64, Form::Spec(_) | Form::Validator(_)) if is_of_brute => {
                "If the reference loops over `1 << n`, that overflows at this size: add --max-size 20."
            }
            _ => return None,
        };
        Some(hint.to_owned())
    }

    /// Adds what the parts know against the verdict.
    fn qualify(&self, report: &mut DynReport) {
        report.warnings.extend(self.origin.form.spec().map_or_else(Vec::new, Inputs::warnings));
        report.warnings.extend(self.warnings.iter().cloned());
        if !report.is_clean() {
            return;
        }
        // The user knows of this cap, but not that it stands between them and "exhausted".
        let cap = self.origin.form.spec().and_then(Inputs::cap).filter(|_| report.is_listed);
        report.domain.cap = report.domain.cap.take().or(cap);
        let warnings = &mut report.warnings;
        let is_excused = !self.tested.solution.promise.is_right();
        warnings.extend(
            self.reference.shortfall(&report.tally).filter(|_| self.has_brute && !is_excused),
        );
        if self.files.has_only_samples()
            && self.before_checker().is_none_or(|_| !self.origin.has_source())
            && (!self.files.are_samples_named || self.origin.has_source())
            && self.task.from.is_none()
        {
            let done = if self.origin.has_source() { "were compared" } else { "ran" };
            warnings.push(format!(
                "only the samples {done}; add a brute force, named brute.*, to search further"
            ));
        }
        if self.files.reference.is_none() && self.origin.has_source() {
            let lack = self
                .comparison
                .checker
                .as_deref()
                .filter(|checker| checker.needs_answer())
                .map(lacking_answer);
            warnings.extend(lack.filter(|lack| !self.warnings.contains(lack)));
        }
        let is_own_reference = self
            .reference
            .brute
            .as_ref()
            .is_some_and(|brute| is_same_program(&self.tested.program, brute));
        if is_own_reference && self.has_brute && self.task.builder.is_plain() {
            warnings.push(
                "the program is the same as its reference, so they could only agree".to_owned(),
            );
        }
        if let Some(checker) = self.comparison.checker.as_ref().filter(|it| it.accepts_anything()) {
            let name = checker.name();
            warnings.push(format!(
                "the checker {name} accepts even nonsense; it must reject by its exit code"
            ));
            report.is_compared &= !checker.has_decided();
        } else if let Some(checker) =
            self.comparison.checker.as_ref().filter(|it| it.reads_answer())
        {
            let name = checker.name();
            warnings.push(format!("the checker {name} also compares with the answer, and there is none; add a brute force with --reference"));
            report.is_compared = false;
        }
    }
}

fn lacking_answer(checker: &Checker) -> String {
    format!(
        "the checker {} needs the right answer, so it was not asked where there is none",
        checker.name()
    )
}

fn is_same_program(one: &Program, other: &Program) -> bool {
    let contents = |program: &Program| fs::read(program.name()).ok();
    one.name() == other.name() || contents(one).is_some_and(|bytes| Some(bytes) == contents(other))
}
