//! What `check` prints.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use twincheck::__private::problem::Party;
use twincheck::__private::report::{DynCounterexample, DynReport, Shrinking, Verdict};
use twincheck::FailureKind;

use super::commentary::Commentary;
use super::diagnosis;
use crate::task::{Slowest, Subject, Task, Tested};
use crate::terminal::account::as_printed;
use crate::terminal::json::{self, Advice, Summary};
use crate::terminal::output::{self, BAD, GOOD, section};
use crate::terminal::{Status, verdict};

#[derive(Serialize)]
pub(super) struct CheckKeys {
    warm: bool,
    exhausted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    slowest: Option<Slowest>,
}

/// All that has come of checking one program.
pub(super) struct Checked {
    pub(super) report: DynReport,
    pub(super) commentary: Commentary,
    tested: Arc<Tested>,
}

impl Checked {
    /// Saves and explains a counterexample, or weighs the lack of one.
    pub(super) fn new(
        task: &Task,
        mut report: DynReport,
        tested: Arc<Tested>,
        mut commentary: Commentary,
    ) -> Checked {
        diagnosis::rule_out_interactive(&mut report, &tested);
        // One of its own tests shows what was promised, so there is nothing to add to those.
        if commentary.passes_tests != Some(false) || !tested.solution.promise.must_fail() {
            task.saved.save_failures(&mut report);
            if let Some(found) = report.counterexamples.first().filter(|_| !report.interrupted) {
                diagnosis::add_to(&mut commentary, task, &tested, found);
            }
        }
        task.add_warnings(&mut report);
        report.warnings.extend(tested.program.borrowed_files().iter().map(|file| {
            format!(
                "the program reads {} from your folder, and a judge will not have it",
                file.display()
            )
        }));
        if let Some(slowest) = &commentary.slowest
            && slowest.is_slow()
            && task.timeout().is_none()
        {
            report.warnings.push(format!(
                "the program may be too slow: it takes {}. With --timeout, that is a failure",
                slowest.account()
            ));
        }
        Checked { report, commentary, tested }
    }

    /// Why there is no verdict, if there is none.
    pub(super) fn obstacle(&self, task: &Task) -> Option<String> {
        let own =
            if let Subject::Own(files) = &task.subject { files.reference.as_deref() } else { None };
        let reference = own.unwrap_or(Path::new("the built-in one")).display();
        match &self.report.reference_failure {
            Some(found) => Some(format!(
                "the reference, {reference}, fails on a legal input ({}): fix it, or narrow the spec",
                found.fault.kind
            )),
            None => verdict::obstacle(&self.report),
        }
    }

    pub(super) fn summary(&self, task: &Task) -> Summary<CheckKeys> {
        let Checked { report, commentary, tested } = self;
        let keys = CheckKeys {
            warm: tested.program.is_warm(),
            exhausted: report.is_exhausted(),
            slowest: commentary.slowest.clone(),
        };
        let mut summary = Summary::new(report, keys);
        if let Some(message) = self.obstacle(task) {
            let input = report.reference_failure.as_ref().map(|found| format!("\n{}", found.text));
            summary.message = Some(message + &input.unwrap_or_default());
        }
        if let Some(found) =
            summary.counterexample.as_mut().filter(|_| report.reference_failure.is_none())
        {
            found.advice = Some(Advice {
                board: commentary.board,
                hint: commentary.hint.clone(),
                call: commentary.call.clone(),
            });
            if let Some((heading, errors)) = &commentary.errors {
                found.detail =
                    format!("{}\n{heading}:\n{errors}", found.detail).trim_start().to_owned();
            }
        }
        summary
    }

    /// The account of its failure, if it has one.
    pub(super) fn account(&self, task: &Task) -> Option<String> {
        let found = self.report.first_failure()?;
        Some(describe((task, &self.tested.solution.path), &self.report, found, &self.commentary))
    }

    /// Prints the verdict on a program that was the only one.
    pub(super) fn present(&self, task: &Task) -> Status {
        let obstacle = self.obstacle(task);
        obstacle.iter().for_each(|message| output::error(message));
        match self.account(task) {
            _ if task.is_json => json::print(&self.summary(task)),
            Some(account) => output::print_styled(&account),
            None if obstacle.is_none() => {
                output::print_styled(&verdict_line(&self.report, &self.commentary))
            }
            None => output::note(&format!("seed {}", self.report.seed)),
        }
        verdict::warnings(&self.report).iter().for_each(|warning| output::warning(warning));
        Status::of(&self.report)
    }
}

/// For a search that found nothing.
fn verdict_line(report: &DynReport, commentary: &Commentary) -> String {
    let DynReport { tally, seed, elapsed, .. } = report;
    let (style, verdict) = match report.verdict() {
        Verdict::Agreed(_) => (GOOD, "agree"),
        Verdict::NoFailure(_) => (GOOD, "no failure"),
        _ => (BAD, "interrupted"),
    };
    let (cases, distinct, sizes) = (tally.checked, tally.digests.len() as u64, tally.size_range());
    let noun = if cases == 1 { "case" } else { "cases" };
    let remarks = [
        Some(format!("seed {seed}")),
        (distinct < cases).then(|| format!("{distinct} distinct")),
        (tally.rejected + tally.skipped > 0).then(|| tally.passed_over()),
        report.is_exhausted().then(|| "exhausted: there are no other inputs".to_owned()),
        (!report.is_compared).then(|| "answers were not checked".to_owned()),
    ];
    let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let slowest = commentary.slowest.as_ref().map(|slowest| {
        format!(
            "slowest of {} large inputs, run alone: {}\n",
            slowest.runs,
            output::escaped(&slowest.account())
        )
    });
    format!(
        "{style}{verdict}{style:#}: {cases} {noun} of size {sizes} in {elapsed:.1?} ({remarks})\n{}",
        slowest.unwrap_or_default()
    )
}

fn describe(
    (task, program): (&Task, &Path),
    report: &DynReport,
    found: &DynCounterexample,
    commentary: &Commentary,
) -> String {
    let culprit = if found.party == Party::Reference { "the reference: " } else { "" };
    let mut text = format!(
        "{BAD}{culprit}{}{BAD:#} on case {} (seed {})\n\n",
        found.fault.kind,
        found.case.max(1),
        report.seed
    );
    text += &match &commentary.call {
        Some(call) => section("Call", call),
        None => section("Input", commentary.input.as_ref().unwrap_or(&found.text)),
    };
    // Of ten answers, the one that differs is enough, unless the lines do not even match up.
    let relevant = |output: &'_ str| {
        let line = commentary
            .board
            .and_then(|board| output.lines().find(|line| line.starts_with(&format!("#{board} "))));
        line.filter(|_| commentary.explanation.is_some()).unwrap_or(output).to_owned()
    };
    text.extend(
        found
            .expected
            .as_ref()
            .map(|expected| section("Expected", &relevant(&as_printed(expected)))),
    );
    match &found.actual {
        Some(actual) => text += &section("Actual", &relevant(&as_printed(actual))),
        None if !found.fault.printed.trim().is_empty() => {
            text += &section("Printed before that", &found.fault.printed)
        }
        None => {}
    }
    let is_pinpointed = commentary.board.is_some()
        && commentary.explanation.is_some()
        && found.fault.kind == FailureKind::WrongAnswer;
    if !found.fault.detail.is_empty() && !is_pinpointed {
        text += &section("Failure", &found.fault.detail);
    }
    text.extend(commentary.errors.as_ref().map(|(heading, errors)| section(heading, errors)));
    text.extend(
        commentary.explanation.as_deref().map(|text| format!("\n{}", output::highlighted(text))),
    );
    text.extend(commentary.hint.as_ref().map(|hint| format!("\n{hint}\n")));
    if report.interrupted {
        text += "\nInterrupted, so this input is not shrunk.\n";
    } else if found.shrinking == Shrinking::OutOfTime {
        text += output::SHRINK_TIMED_OUT;
    }
    match &found.saved {
        Some(Ok(path)) => format!(
            "{text}\nSaved as {}, and tried first next time. To run just this input:\n  {}\n",
            path.display(),
            replay_command(task, program, path)
        ),
        Some(Err(reason)) => format!("{text}\nNot saved: {reason}\n"),
        None => text,
    }
}

/// The user's own command, with `--from` in place of the flags that steer the search.
fn replay_command(task: &Task, program: &Path, saved: &Path) -> String {
    const DROPPED: [&str; 6] =
        ["--from", "--seed", "--time", "--cases", "--max-size", "--generator"];
    const TAKE_PROGRAMS: [&str; 3] = ["--reference", "--checker", "--validator"];
    let mut words = vec!["twincheck".to_owned()];
    let mut arguments = env::args_os().skip(1).peekable();
    let is_other = |word: &OsString| {
        !task.is_whole_folder
            && word != program
            && task.solutions.iter().any(|other| other.path == *word)
    };
    let mut is_value = false;
    // After `--`, nothing is a flag, so ours must come before it.
    while let Some(argument) = arguments.next_if(|argument| argument != "--") {
        match argument.to_string_lossy().split_once('=') {
            Some((flag, _)) if DROPPED.contains(&flag) => {}
            None if DROPPED.iter().any(|flag| argument == *flag) => drop(arguments.next()),
            _ if is_other(&argument) && !is_value => {}
            _ => words.push(output::quoted(&argument)),
        }
        is_value = TAKE_PROGRAMS.iter().any(|flag| argument == *flag);
    }
    words.extend(task.is_whole_folder.then(|| output::quoted(program)));
    if let Subject::Own(files) = &task.subject
        && let Some(folder) = &files.implied_folder
    {
        words.extend([
            "--problem".to_owned(),
            output::quoted(Path::new(".").join(folder).components().as_path()),
        ]);
    }
    words.extend(["--from".to_owned(), output::quoted(saved)]);
    words.extend(arguments.filter(|word| !is_other(word)).map(output::quoted));
    output::escaped(&words.join(" "))
}
