//! What `check` prints.

use std::env;
use std::path::Path;

use serde::Serialize;
use twincheck::__private::problem::Party;
use twincheck::__private::report::{DynCounterexample, DynReport, Verdict};
use twincheck::FailureKind;

use super::commentary::Commentary;
use super::diagnosis;
use twincheck::__private::report::Shrinking;

use crate::program::Program;
use crate::task::{Slowest, Subject, Task, Tested};
use crate::terminal::json::{self, Advice, Summary, as_printed};
use crate::terminal::output::{self, BAD, GOOD, section};
use crate::terminal::{Status, verdict};

#[derive(Serialize)]
struct CheckKeys {
    warm: bool,
    exhausted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    slowest: Option<Slowest>,
}

/// Saves and explains a counterexample, or weighs the lack of one, and prints the verdict.
pub(super) fn conclude(
    task: &Task,
    mut report: DynReport,
    tested: &Tested,
    mut commentary: Commentary,
) -> Status {
    diagnosis::rule_out_interactive(&mut report, tested);
    task.saved.save_failures(&mut report);
    if let Some(found) = report.counterexamples.first().filter(|_| !report.interrupted) {
        diagnosis::add_to(&mut commentary, task, tested, found);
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
        && task.timeout.is_none()
    {
        report.warnings.push(format!(
            "the program may be too slow: it takes {}. With --timeout, that is a failure",
            slowest.account()
        ));
    }
    present(task, &report, &tested.program, &commentary);
    verdict::warnings(&report).iter().for_each(|warning| output::warning(warning));
    Status::of(&report)
}

fn present(task: &Task, report: &DynReport, program: &Program, commentary: &Commentary) {
    let own =
        if let Subject::Own(files) = &task.subject { files.reference.as_deref() } else { None };
    let reference = own.unwrap_or(Path::new("the built-in one")).display();
    let message = match (&report.reference_failure, verdict::obstacle(report)) {
        (Some(found), _) => Some(format!(
            "the reference, {reference}, fails on a legal input ({}): fix it, or narrow the spec",
            found.fault.kind
        )),
        (None, error) => error,
    };
    message.iter().for_each(|message| output::error(message));

    if task.is_json {
        let slowest = commentary.slowest.clone();
        let keys = CheckKeys { warm: program.is_warm(), exhausted: report.is_exhausted(), slowest };
        let mut summary = Summary::new(report, keys);
        if let Some(message) = message {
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
        json::print(&summary);
    } else if let Some(found) = report.first_failure() {
        output::print_styled(&describe(task, report, found, commentary));
    } else if message.is_none() {
        output::print_styled(&verdict_line(report, commentary));
    } else {
        output::note(&format!("seed {}", report.seed));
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
    task: &Task,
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
            replay_command(task, path)
        ),
        Some(Err(reason)) => format!("{text}\nNot saved: {reason}\n"),
        None => text,
    }
}

/// The user's own command, with `--from` in place of the flags that steer the search.
fn replay_command(task: &Task, saved: &Path) -> String {
    const DROPPED: [&str; 6] =
        ["--from", "--seed", "--time", "--cases", "--max-size", "--generator"];
    let mut words = vec!["twincheck".to_owned()];
    let mut arguments = env::args_os().skip(1).peekable();
    // After `--`, nothing is a flag, so ours must come before it.
    while let Some(argument) = arguments.next_if(|argument| argument != "--") {
        match argument.to_string_lossy().split_once('=') {
            Some((flag, _)) if DROPPED.contains(&flag) => {}
            None if DROPPED.iter().any(|flag| argument == *flag) => drop(arguments.next()),
            _ => words.push(output::quoted(&argument)),
        }
    }
    if let Subject::Own(files) = &task.subject
        && let Some(folder) = &files.implied_folder
    {
        words.extend([
            "--problem".to_owned(),
            output::quoted(Path::new(".").join(folder).components().as_path()),
        ]);
    }
    words.extend(["--from".to_owned(), output::quoted(saved)]);
    words.extend(arguments.map(output::quoted));
    output::escaped(&words.join(" "))
}
