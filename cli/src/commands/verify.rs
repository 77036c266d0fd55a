//! `twincheck verify`

use std::fmt::Write;

use serde_json::{Value, json};
use twincheck::__private::erase_problem;
use twincheck::__private::report::{DynCounterexample, DynReport, Row, Shrinking};
use twincheck::__private::search::Options;
use twincheck::problems::Puzzle;

use super::Amend;
use crate::args::VerifyArgs;
use crate::terminal::json::{self, Found, Summary};
use crate::terminal::output::{self, BAD, GOOD, HEADING};
use crate::terminal::progress::{self, Progress};
use crate::terminal::{Status, account, verdict};

pub(super) fn run(args: &VerifyArgs, amend: Amend) -> Status {
    let named = |puzzle: &&Puzzle| {
        args.problems.is_empty() || args.problems.iter().any(|it| it.name == puzzle.name)
    };
    let puzzles: Vec<&Puzzle> = Puzzle::all().filter(named).collect();
    let mut time_left = args.search.time();
    let mut reports = Vec::new();
    progress::catch_interrupts();
    for (done, puzzle) in puzzles.iter().enumerate() {
        let share = time_left.map(|time| time / (puzzles.len() - done) as u32);
        let mut search = args.search.search(share);
        if !args.search.no_save {
            search = search.regressions("proptest-regressions");
        }
        let problem = erase_problem(amend(puzzle.problem_up_to(args.search.max_size)));
        let report = Progress::default().watch(puzzle.name, &search, &problem, Options::default());
        time_left = time_left.zip(share).map(|(time, share)| time - share.min(report.elapsed));
        reports.push(report);
        if progress::was_interrupted() {
            break;
        }
    }
    present(&reports, args.search.json)
}

/// Prints the reports of one run, and gives its status.
pub(super) fn present(reports: &[DynReport], as_json: bool) -> Status {
    for report in reports {
        if let Some(error) = verdict::obstacle(report) {
            output::error(&format!("{}: {error}", report.problem));
        }
    }
    if as_json {
        json::print(&to_json(reports));
    } else {
        output::print_styled(&to_text(reports));
        reports.iter().flat_map(doubts).for_each(|doubt| output::warning(&doubt));
    }
    reports.iter().map(Status::of).max().unwrap_or(Status::NoVerdict)
}

fn doubts(report: &DynReport) -> Vec<String> {
    verdict::warnings(report)
        .iter()
        .map(|warning| format!("{}: {warning}", report.problem))
        .collect()
}

fn failure_of<'a>(report: &'a DynReport, solver: &str) -> Option<&'a DynCounterexample> {
    report.counterexamples.iter().find(|found| found.solver == solver)
}

fn verdict_of(report: &DynReport, solver: &str) -> String {
    match failure_of(report, solver) {
        Some(found) => json::name_of(found.fault.kind),
        None if verdict::obstacle(report).is_some() || report.tally.checked == 0 => {
            "error".to_owned()
        }
        None => "agree".to_owned(),
    }
}

fn problem_json(report: &DynReport) -> Summary<Value> {
    let solvers = Value::from_iter(report.rows.iter().map(|Row { solver, tally, .. }| {
        json!({
            "name": solver, "verdict": verdict_of(report, solver),
            "cases": tally.checked, "sizes": tally.sizes,
            "counterexample": failure_of(report, solver).map(Found::new),
        })
    }));
    let enumerations = Value::from_iter(report.enumerations.iter().map(|listing| {
        let (name, cases, total) = (&listing.name, listing.visited, listing.count);
        json!({ "name": name, "cases": cases, "total": total, "exhausted": cases == total })
    }));
    let own = json!({ "name": report.problem, "solvers": solvers, "enumerations": enumerations });
    Summary { warnings: doubts(report), ..Summary::new(report, own) }
}

/// The first of the gravest reports speaks for the run, with the counts of all.
fn to_json(reports: &[DynReport]) -> Option<Summary<Value>> {
    let gravest = reports.iter().rev().max_by_key(|report| Status::of(report))?;
    let problems = Vec::from_iter(reports.iter().map(problem_json));
    let sizes = reports.iter().filter_map(|report| report.tally.sizes);
    Some(Summary {
        cases: reports.iter().map(|report| report.tally.checked).sum(),
        distinct: reports.iter().map(|report| report.tally.digests.len()).sum(),
        warnings: reports.iter().flat_map(doubts).collect(),
        rejected: reports.iter().map(|report| report.tally.rejected).sum(),
        skipped: reports.iter().map(|report| report.tally.skipped).sum(),
        sizes: sizes.reduce(|all, sizes| (all.0.min(sizes.0), all.1.max(sizes.1))),
        ..Summary::new(gravest, json!({ "problems": problems }))
    })
}

fn to_text(reports: &[DynReport]) -> String {
    let mut text = String::new();
    for report in reports {
        for found in report.counterexamples.iter().chain(&report.reference_failure) {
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
        text.extend(report.enumerations.iter().map(|enumeration| format!("  {enumeration}\n")));
    }
    let _ = writeln!(
        text,
        "\n{HEADING}{:<17} {:<20} {:>9}  {:<9} verdict{HEADING:#}",
        "problem", "solver", "cases", "sizes"
    );
    for report in reports {
        for Row { solver, tally, .. } in &report.rows {
            let verdict = verdict_of(report, solver);
            let (problem, sizes, style) =
                (&report.problem, tally.size_range(), if verdict == "agree" { GOOD } else { BAD });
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

fn describe(report: &DynReport, found: &DynCounterexample) -> String {
    let (problem, solver, kind) = (&report.problem, &found.solver, found.fault.kind);
    let mut text = format!(
        "{BAD}{problem}/{solver}: {kind}{BAD:#} (case {}, from: {})\n\n",
        found.case, found.origin
    );
    text += &account::sections(found);
    text.extend(
        found.explanation.as_deref().map(|text| format!("\n{}", output::highlighted(text))),
    );
    if found.shrinking == Shrinking::OutOfTime {
        text += output::SHRINK_TIMED_OUT;
    }
    match &found.saved {
        Some(Ok(path)) => {
            format!("{text}\nReplay it: twincheck replay {problem} {}\n\n", output::quoted(path))
        }
        Some(Err(reason)) => format!("{text}\nNot saved: {reason}\n\n"),
        None => text + "\n",
    }
}
