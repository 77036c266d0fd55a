//! The phases of a check on a user's problem: the samples, drawn inputs, and large ones. Each adds
//! to one report.

use std::slice;
use std::time::Duration;

use twincheck::__private::judge::{Care, Judge, Leniency};
use twincheck::__private::problem::Party;
use twincheck::__private::report::{DynReport, Tally};
use twincheck::__private::source::DynInput;
use twincheck::__private::speed::typical_inputs;

use super::file::InputFile;
use super::overflow;
use crate::sources::Form;
use crate::spec::Instance;
use crate::task::{Parts, Slowest, Task};
use crate::tuning::limits::USUAL_LIMIT;
use crate::tuning::phases::{LARGE_SHARE, SMALL_SHARE, SMALL_SIZE};

/// Gives the report, and the slowest of the large inputs if any ran.
pub(super) fn search(parts: &Parts<'_>, samples: &[DynInput]) -> (DynReport, Option<Slowest>) {
    let (task, problem) = (parts.task, parts.problem());
    let saved = saved_inputs(parts);
    if parts.files.reference.is_some() && parts.origin.has_source() {
        let (small, large): (Vec<_>, Vec<_>) =
            saved.into_iter().partition(|input| problem.inputs.size(input) <= SMALL_SIZE);
        let mut report = run_saved_large(parts, &large);
        if report.is_clean() {
            report.add(task.run(&problem, [samples, &small].concat(), task.time));
        }
        let reached = report.tally.sizes.filter(|_| {
            report.is_clean() && report.tally.skipped == 0 && parts.files.is_generator_named
        });
        report
            .warnings
            .extend(reached.and_then(|(_, most)| parts.origin.generators_shortfall(most)));
        return beyond_reach(parts, report, [small, large].concat());
    }
    let mut report = DynReport::new(&problem, task.seed);
    if report.is_compared || !parts.origin.has_source() {
        report.add(task.run_only(&problem, samples.to_vec()));
    }
    if !report.is_clean() || !parts.origin.has_source() {
        return (report, None);
    }
    if let Some(problem) = parts.before_checker() {
        report.is_compared = true;
        report.add(task.run(&problem, saved.clone(), task.time));
        return beyond_reach(parts, report, saved);
    }
    let (small, large) =
        saved.into_iter().partition(|input| problem.inputs.size(input) <= SMALL_SIZE);
    let phase = task.run(&parts.alone(SMALL_SIZE), small, task.time.map(|time| time / SMALL_SHARE));
    let is_whole = phase.is_listed && parts.origin.largest_allowed() <= SMALL_SIZE;
    report.add(phase);
    report.is_listed &= is_whole;
    if !report.is_clean() || is_whole {
        return (report, None);
    }
    let time = task.time.map(|time| time - time / SMALL_SHARE);
    let slowest = run_large(parts, &mut report, large.clone(), time, Leniency::None);
    overflow::search(parts, &mut report, large);
    (report, slowest)
}

/// A large saved input may be beyond the brute force, which must not use up the search's time on it. So
/// these run before that starts, and first without it.
fn run_saved_large(parts: &Parts<'_>, saved: &[DynInput]) -> DynReport {
    let (task, problem) = (parts.task, parts.problem());
    let mut report = DynReport::new(&problem, task.seed);
    if saved.is_empty() {
        return report;
    }
    let add = |report: &mut DynReport, mut phase: DynReport| {
        // It is no error here if none was legal, or none could be compared.
        phase.error =
            phase.error.filter(|_| phase.tally.rejected + phase.tally.skipped < saved.len() as u64);
        report.add(phase);
    };
    add(&mut report, task.run_only(&parts.alone(usize::MAX), saved.to_vec()));
    add_expected(parts, &mut report, Care::Quick);
    overflow::check_only(parts, &mut report, saved);
    if report.is_clean() {
        add(&mut report, task.run_only(&problem, saved.to_vec()));
    }
    report.uncompared = Tally::default();
    report
}

/// Goes on to the large inputs that a search for wrong answers did not get to.
fn beyond_reach(
    parts: &Parts<'_>,
    mut report: DynReport,
    saved: Vec<DynInput>,
) -> (DynReport, Option<Slowest>) {
    let (task, has_skipped) = (parts.task, report.tally.skipped > 0);
    let fell_short =
        report.tally.sizes.is_some_and(|(_, most)| most < parts.origin.largest_allowed());
    // `--cases` alone asks for just so many runs, unless the reference could not manage them.
    let wants_large = has_skipped || task.time.is_some() && (fell_short || task.timeout.is_some());
    if !report.is_clean() || report.is_listed || !wants_large {
        return (report, None);
    }
    let leniency =
        if task.timeout.is_none() { Leniency::Time(USUAL_LIMIT) } else { Leniency::None };
    let slowest = run_large(
        parts,
        &mut report,
        saved.clone(),
        task.time.map(|time| time / LARGE_SHARE),
        leniency,
    );
    if has_skipped || fell_short {
        overflow::search(parts, &mut report, saved);
    }
    (report, slowest)
}

fn saved_inputs(parts: &Parts<'_>) -> Vec<DynInput> {
    let (form, max_size) = (&parts.origin.form, parts.task.max_size);
    let is_allowed = |input: &Instance| match form {
        Form::Spec(spec) => spec.is_within_max_size(input),
        Form::Validator(_) => max_size.is_none_or(|most| input.load.size <= most),
        Form::Unknown => true,
    };
    let read = |text: &str, choices: Option<Vec<i64>>| match (choices, form, &parts.filter) {
        (Some(choices), Form::Unknown, None) => parts.origin.regenerated(text, &choices),
        _ => form.read(text, "").ok().filter(is_allowed),
    };
    parts.task.saved.inputs(&parts.name, |text, choices| read(text, choices).map(DynInput::new))
}

fn run_large(
    parts: &Parts<'_>,
    report: &mut DynReport,
    mut given: Vec<DynInput>,
    time: Option<Duration>,
    leniency: Leniency,
) -> Option<Slowest> {
    let (task, problem) = (parts.task, &parts.alone(usize::MAX));
    let (typical, size_of) = (typical_inputs(problem, task.seed, &task.progress), |input: &_| {
        problem.inputs.size(input)
    });
    let top = typical.last().map_or(0, size_of);
    let size =
        if top > SMALL_SIZE { Task::largest_legal(problem, top) } else { problem.inputs.largest() };
    given.extend(
        typical
            .into_iter()
            .filter(|input| (SMALL_SIZE + 1..top).contains(&problem.inputs.size(input))),
    );

    let judge = Judge::new(problem).lenient(leniency);
    let (mut phase, mut slowest) =
        task.hunt((&judge, Party::Candidate(0)), given, size, time, true);
    add_expected(parts, &mut phase, Care::Quick);
    if let Some(slowest) = slowest.as_mut().filter(|slowest| slowest.is_slow() && phase.is_clean())
    {
        slowest.save(task, problem);
    }
    report.add(phase);
    slowest
}

/// If the input is too much for the reference, the program can still crash on it.
pub(super) fn run_file(parts: &Parts<'_>, file: &InputFile) -> DynReport {
    let run_on = |problem| {
        let mut report = file.run(parts.task, &problem, &parts.tested);
        if report.tally.rejected > 0 {
            report.error = report.error.map(|_| "the validator rejects the input".to_owned());
        }
        report
    };
    let is_sample = parts.reference.knows(file.input.get());
    let mut compared = run_on(
        parts.before_checker().filter(|_| !is_sample).unwrap_or_else(|| parts.problem_for_file()),
    );
    if !compared.is_compared {
        overflow::check_only(parts, &mut compared, slice::from_ref(&file.input));
    }
    if compared.tally.skipped == 0 || compared.tally.checked > 0 {
        return compared;
    }
    let mut alone = run_on(parts.alone(usize::MAX));
    overflow::check_only(parts, &mut alone, slice::from_ref(&file.input));
    if alone.is_clean() {
        let cause = "the reference is too slow for this input, so the answer was not checked. The program ran to its end; to wait longer for the reference, raise --timeout";
        return DynReport { error: Some(cause.to_owned()), ..compared };
    }
    if alone.counterexamples.iter().all(|found| found.input.get::<Instance>() != file.input.get()) {
        add_expected(parts, &mut alone, Care::Full);
    }
    alone
}

/// A failure that was found with no reference may have shrunk to within the reference's reach.
fn add_expected(parts: &Parts<'_>, report: &mut DynReport, care: Care) {
    let problem = parts.problem();
    for found in report.counterexamples.iter_mut().filter(|_| problem.reference.is_some()) {
        found.expected = Judge::new(&problem).answer(Party::Reference, &found.input, care);
    }
}
