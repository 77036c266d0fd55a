//! `twincheck verify`

use std::fmt::Write;

use serde_json::{Value, json};

use super::args::VerifyArgs;
use super::output::{self, BAD, GOOD, HEADING};
use super::{Amend, Status, progress};
use crate::problems::{Case, Puzzle};
use crate::{Counterexample, Report};

pub(super) type GridReport = Report<Case, usize>;

pub(super) fn run(args: &VerifyArgs, amend: Amend) -> Status {
    let named = |puzzle: &&Puzzle| {
        args.problems.is_empty() || args.problems.iter().any(|it| it.name == puzzle.name)
    };
    let puzzles: Vec<&Puzzle> = Puzzle::all().filter(named).collect();
    let mut time_left = args.search.time();
    let mut reports = Vec::new();
    for (done, puzzle) in puzzles.iter().enumerate() {
        let share = time_left.map(|time| time / (puzzles.len() - done) as u32);
        let mut search = args.search.search(share);
        if !args.search.no_save {
            search = search.regressions("proptest-regressions");
        }
        let problem = amend(puzzle.problem_up_to(args.search.max_size));
        let report = progress::watching(puzzle.name, &search, || search.run(&problem));
        time_left = time_left.zip(share).map(|(time, share)| time - share.min(report.elapsed));
        reports.push(report);
        if progress::was_interrupted() {
            break;
        }
    }
    present(&reports, args.search.json)
}

/// Prints the reports of one run, and gives its status.
pub(super) fn present(reports: &[GridReport], as_json: bool) -> Status {
    for report in reports {
        if let Some(error) = report.error() {
            output::error(&format!("{}: {error}", report.problem));
        }
    }
    match as_json {
        true => output::json(&to_json(reports)),
        false => output::print_styled(&to_text(reports)),
    }
    reports.iter().map(Status::of).max().unwrap_or(Status::NoVerdict)
}

fn failure_of<'a>(report: &'a GridReport, solver: &str) -> Option<&'a Counterexample<Case, usize>> {
    report.counterexamples().iter().find(|found| found.solver() == solver)
}

fn verdict_of(report: &GridReport, solver: &str) -> &'static str {
    let undecided = report.error().is_some() || report.cases() == 0;
    failure_of(report, solver)
        .map_or(if undecided { "error" } else { "agree" }, |found| found.kind().key())
}

fn to_json(reports: &[GridReport]) -> Value {
    let answer = |answer: &usize| format!("{answer}\n");
    let problem = |report: &GridReport| {
        let solver = |(name, tally): &(String, crate::harness::Tally)| {
            let found =
                failure_of(report, name).map(|found| output::counterexample_json(found, answer));
            json!({"name": name, "verdict": verdict_of(report, name), "cases": tally.checked, "sizes": tally.sizes, "counterexample": found})
        };
        let enumerations = report.enumerations.iter().map(|it| {
            json!({"name": it.name, "cases": it.visited, "total": it.count, "exhausted": it.visited == it.count})
        });
        let mut object = output::report_json(report, answer);
        object["name"] = report.problem.as_str().into();
        object["solvers"] = report.rows.iter().map(solver).collect();
        object["enumerations"] = enumerations.collect();
        object
    };
    // The first of the gravest reports speaks for the run.
    let gravest = reports.iter().rev().max_by_key(|report| Status::of(report));
    let mut object =
        gravest.map_or_else(|| json!({}), |report| output::report_json(report, answer));
    let total = |count: fn(&GridReport) -> u64| reports.iter().map(count).sum::<u64>().into();
    object["cases"] = total(|report| report.tally.checked);
    object["rejected"] = total(|report| report.tally.rejected);
    object["skipped"] = total(|report| report.tally.skipped);
    let sizes = reports.iter().filter_map(|report| report.tally.sizes);
    object["sizes"] = json!(sizes.reduce(|all, sizes| (all.0.min(sizes.0), all.1.max(sizes.1))));
    object["problems"] = reports.iter().map(problem).collect();
    object
}

fn to_text(reports: &[GridReport]) -> String {
    let mut text = String::new();
    for report in reports {
        for found in report.counterexamples().iter().chain(&report.reference_failure) {
            text += &describe(report, found);
        }
    }
    for report in reports {
        let _ = writeln!(
            text,
            "{HEADING}{}{HEADING:#}, seed {}: {}",
            report.problem,
            report.seed,
            report.tally.passed_over()
        );
        for it in &report.enumerations {
            let _ = match it.visited == it.count {
                true => writeln!(text, "  exhausted {} ({} cases)", it.name, it.count),
                false => writeln!(
                    text,
                    "  cut short after {} of {} cases: {}",
                    it.visited, it.count, it.name
                ),
            };
        }
    }
    let _ = writeln!(
        text,
        "\n{HEADING}{:<17} {:<20} {:>9}  {:<9} verdict{HEADING:#}",
        "problem", "solver", "cases", "sizes"
    );
    for report in reports {
        for (solver, tally) in &report.rows {
            let verdict = verdict_of(report, solver);
            let (problem, sizes, style) = (
                &report.problem,
                output::sizes(tally),
                if verdict == "agree" { GOOD } else { BAD },
            );
            let _ = writeln!(
                text,
                "{problem:<17} {solver:<20} {:>9}  {sizes:<9} {style}{verdict}{style:#}",
                tally.checked
            );
        }
    }
    if reports.iter().any(|report| report.interrupted) {
        text += "Interrupted.\n";
    }
    text
}

fn describe(report: &GridReport, found: &Counterexample<Case, usize>) -> String {
    let (problem, solver, kind) = (&report.problem, found.solver(), found.kind());
    let mut text = format!(
        "{BAD}{problem}/{solver}: {kind}{BAD:#} (case {}, from: {})\n\n",
        found.cases(),
        found.origin
    );
    text += &output::section("Input", &found.text);
    for (heading, answer) in [("Expected", found.expected()), ("Actual", found.actual())] {
        text.extend(answer.map(|answer| output::section(heading, &answer.to_string())));
    }
    if !found.fault.detail.is_empty() {
        text += &output::section("Failure", &found.fault.detail);
    }
    text.extend(found.explanation.as_deref().map(|it| format!("\n{}", output::highlighted(it))));
    match &found.saved {
        Some(Ok(path)) => {
            format!("{text}\nReplay it: twincheck replay {problem} {}\n\n", output::quoted(path))
        }
        Some(Err(reason)) => format!("{text}\nNot saved: {reason}\n\n"),
        None => text + "\n",
    }
}
