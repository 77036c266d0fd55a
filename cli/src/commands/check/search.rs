//! The phases of a check on a user's problem: the samples, drawn inputs, and large ones. Each adds
//! to one report.

use std::slice;
use std::sync::Arc;

use twincheck::__private::judge::{Care, Judge, Leniency};
use twincheck::__private::problem::{DynProblem, Party};
use twincheck::__private::report::{DynReport, Tally};
use twincheck::__private::search::Options;
use twincheck::__private::source::DynInput;
use twincheck::__private::speed::typical_inputs;
use twincheck::__private::values::{Random, Timing};
use twincheck::FailureKind;

use super::commentary::Commentary;
use super::file::InputFile;
use super::overflow;
use crate::budget::{self, Budget};
use crate::sources::Form;
use crate::spec::Instance;
use crate::task::{Parts, Slowest, Task};
use crate::tuning::limits::USUAL_LIMIT;
use crate::tuning::phases::{
    COMPARING_PERCENT, LARGE_PERCENT, SHRUNK_ALREADY, SMALL_PERCENT, SMALL_SIZE, STUDY_PERCENT,
};

/// The origin of a failure on a saved input that was not shrunk again.
pub(super) const SAVED: &str = "a saved input";

/// The inputs that are not drawn. Every program gets the same.
pub(super) struct Given {
    pub(super) samples: Vec<DynInput>,
    pub(super) saved: Vec<DynInput>,
    pub(super) from: Option<InputFile>,
}

pub(super) fn search(
    parts: &mut Parts<'_>,
    given: &Given,
    budget: &Budget,
) -> anyhow::Result<(DynReport, Commentary)> {
    let (task, problem) = (parts.task, parts.problem());
    let (mut report, mut commentary) = (DynReport::new(&problem, task.seed), Commentary::default());
    // The search runs the small ones again, and varies them.
    let is_small = |input: &DynInput| problem.inputs.size(input) <= SMALL_SIZE;
    let (small, large): (Vec<_>, Vec<_>) = given.samples.iter().cloned().partition(is_small);
    if task.is_whole_folder && !given.samples.is_empty() {
        let mut tests = run_samples(parts, &given.samples);
        let is_whole =
            tests.tally.checked == given.samples.len() as u64 && !parts.files.package.lacks_tests;
        commentary.passes_tests =
            Some(tests.counterexamples.is_empty()).filter(|&passes| is_whole || !passes);
        if !tests.is_clean() {
            tests.is_search = false;
            return Ok((tests, commentary));
        }
    }
    if let Some(failed) = run_shrunk(parts, &given.saved) {
        return Ok((failed, commentary));
    }
    budget.spend(STUDY_PERCENT, |_| parts.find_sources())?;
    let parts = &*parts;
    if !parts.has_brute || !parts.origin.has_source() {
        if report.is_compared || !parts.origin.has_source() {
            let known = given
                .samples
                .iter()
                .filter(|input| parts.has_brute || parts.reference.knows(input.get()));
            report.add(run_samples(parts, &Vec::from_iter(known.cloned())));
        }
        if report.is_clean() && parts.origin.has_source() {
            commentary.slowest = without_reference(parts, &mut report, given.saved.clone(), budget);
        }
        return Ok((report, commentary));
    }
    let (small_saved, large_saved): (Vec<_>, Vec<_>) =
        given.saved.iter().cloned().partition(is_small);
    report = run_saved_large(parts, &large_saved);
    if report.is_clean() && !large.is_empty() && !task.is_whole_folder {
        report.add(run_samples(parts, &large));
    }
    if report.is_clean() {
        report.add(compare(parts, parts.problem(), [small, small_saved].concat(), budget));
    }
    let reached = report.tally.sizes.filter(|_| {
        report.is_clean() && report.tally.skipped == 0 && parts.files.is_generator_named
    });
    report.warnings.extend(reached.and_then(|(_, most)| parts.origin.generators_shortfall(most)));
    commentary.slowest = beyond_reach(parts, &mut report, given.saved.clone(), budget);
    Ok((report, commentary))
}

/// A failure that was promised needs no smaller input than the test that shows it.
fn run_samples(parts: &Parts<'_>, samples: &[DynInput]) -> DynReport {
    let promise = &parts.tested.solution.promise;
    let mut report =
        parts.task.run_given("samples", &parts.problem(), samples.to_vec(), !promise.must_fail());
    // It is no error if it is excused from them all.
    report.error =
        report.error.filter(|_| promise.is_right() || report.tally.skipped < samples.len() as u64);
    report
}

/// The report, if the program still fails on a saved input that is too small to be worth shrinking again. After an
/// edit, that is all that a user is waiting for.
fn run_shrunk(parts: &Parts<'_>, saved: &[DynInput]) -> Option<DynReport> {
    let is_shrunk = |input: &&DynInput| input.get::<Instance>().text.len() <= SHRUNK_ALREADY;
    let inputs = Some(Vec::from_iter(saved.iter().filter(is_shrunk).cloned()))
        .filter(|all| !all.is_empty())?;
    let problem = if parts.has_brute {
        parts.problem()
    } else {
        parts.before_checker().unwrap_or_else(|| parts.alone(usize::MAX))
    };
    let mut report = parts.task.run_given("saved inputs", &problem, inputs, false);
    report.counterexamples.first_mut()?.origin = SAVED.to_owned();
    Some(report)
}

/// Searches for a wrong answer. It leaves some time for large inputs, unless it reaches those itself.
fn compare(
    parts: &Parts<'_>,
    mut problem: DynProblem,
    given: Vec<DynInput>,
    budget: &Budget,
) -> DynReport {
    let task = parts.task;
    let mut percent = COMPARING_PERCENT;
    if parts.tested.solution.promise.is_slow {
        (percent, problem.inputs) = (SMALL_PERCENT, Arc::new(parts.origin.up_to(SMALL_SIZE)));
    }
    let (own, rest) = (budget.share(percent), budget.share(100 - percent));
    let wants_rest = |tally: &Tally| {
        let is_wanted = !wants_large(parts, tally);
        budget::set_deadline(rest.filter(|_| is_wanted));
        is_wanted
    };
    let options =
        Options { extra_time: rest, wants_extra_time: Some(&wants_rest), ..Options::default() };
    let report = budget.spend(percent, |time| {
        task.run("comparing", (&problem, &task.search(time)), given, options)
    });
    if let (Some(own), false) = (own, wants_large(parts, &report.tally)) {
        budget.charge(report.elapsed.saturating_sub(own));
    }
    report
}

/// With a checker alone, or with nothing but crashes and limits to go by.
fn without_reference(
    parts: &Parts<'_>,
    report: &mut DynReport,
    saved: Vec<DynInput>,
    budget: &Budget,
) -> Option<Slowest> {
    if let Some(problem) = parts.before_checker() {
        report.is_compared = true;
        report.add(compare(parts, problem, saved.clone(), budget));
        return beyond_reach(parts, report, saved, budget);
    }
    let (task, problem) = (parts.task, &parts.alone(SMALL_SIZE));
    let (small, mut large): (_, Vec<_>) =
        saved.into_iter().partition(|input| problem.inputs.size(input) <= SMALL_SIZE);
    let phase = budget.spend(SMALL_PERCENT, |time| {
        task.run("small inputs", (problem, &task.search(time)), small, Options::default())
    });
    let is_whole = phase.is_listed && parts.origin.largest_allowed() <= SMALL_SIZE;
    report.add(phase);
    report.is_listed &= is_whole;
    if !report.is_clean() || is_whole {
        return None;
    }
    // A package's reference is held against nothing, so no overflow in it could be shown to be harmless.
    let has_checks =
        parts.files.reference.is_none() && task.builder.can_check(&parts.tested.solution);
    let slowest = run_large(parts, report, &mut large, (budget, has_checks), Leniency::None);
    if has_checks {
        overflow::search(parts, report, large, budget);
    }
    slowest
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

/// Whether a search for wrong answers has left some inputs beyond its reach.
fn falls_short(parts: &Parts<'_>, tally: &Tally) -> bool {
    tally.skipped > 0 || tally.sizes.is_some_and(|(_, most)| most < parts.origin.largest_allowed())
}

fn wants_large(parts: &Parts<'_>, tally: &Tally) -> bool {
    let (task, promise) = (parts.task, &parts.tested.solution.promise);
    // One that may fail there would show nothing by it.
    let is_excused =
        [FailureKind::Timeout, FailureKind::Crash].into_iter().any(|kind| promise.excuses(kind));
    // `--cases` alone asks for just so many runs, unless the reference could not manage them.
    let is_due = tally.skipped > 0
        || task.time.is_some() && (falls_short(parts, tally) || task.timeout().is_some());
    promise.is_slow || is_due && !is_excused
}

/// Goes on to the large inputs that a search for wrong answers did not get to.
fn beyond_reach(
    parts: &Parts<'_>,
    report: &mut DynReport,
    mut saved: Vec<DynInput>,
    budget: &Budget,
) -> Option<Slowest> {
    if !report.is_clean()
        || report.is_listed && !parts.tested.solution.promise.is_slow
        || !wants_large(parts, &report.tally)
    {
        return None;
    }
    let (task, solution) = (parts.task, &parts.tested.solution);
    let leniency =
        if task.timeout().is_none() { Leniency::Time(USUAL_LIMIT) } else { Leniency::None };
    let has_checks = falls_short(parts, &report.tally)
        && task.builder.can_check(solution)
        && !solution.promise.is_slow;
    let slowest = run_large(parts, report, &mut saved, (budget, has_checks), leniency);
    if has_checks {
        overflow::search(parts, report, saved, budget);
    }
    slowest
}

pub(super) fn saved_inputs(parts: &Parts<'_>) -> Vec<DynInput> {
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

/// If overflow checks are to follow, it leaves them some of the budget, and adds to `known` what was dear to draw.
fn run_large(
    parts: &Parts<'_>,
    report: &mut DynReport,
    known: &mut Vec<DynInput>,
    (budget, has_checks): (&Budget, bool),
    leniency: Leniency,
) -> Option<Slowest> {
    let (task, problem) = (parts.task, &parts.alone(usize::MAX));
    let judge = Judge::new(problem).lenient(leniency);
    let (mut phase, mut slowest) =
        budget.spend(if has_checks { LARGE_PERCENT } else { 100 }, |time| {
            // A validator is too slow for a whole ladder of sizes, and backs off by itself.
            let is_validators = parts.origin.is_form_drawn && parts.origin.form.spec().is_none();
            let typical = task.progress.show("drawing large inputs", || {
                let random =
                    Random::for_timing(Timing::Typical, task.seed, problem.inputs.largest());
                match is_validators {
                    true => Vec::from_iter(problem.inputs.invent(&mut random.into())),
                    false => typical_inputs(problem, task.seed, &task.progress),
                }
            });
            let top = typical.last().map_or(0, |input| problem.inputs.size(input));
            let size = if top > SMALL_SIZE && !is_validators {
                Task::largest_legal(problem, top)
            } else {
                problem.inputs.largest()
            };
            let mut given = known.clone();
            known.extend(typical.iter().filter(|_| is_validators).cloned());
            given.extend(
                typical
                    .into_iter()
                    .filter(|input| is_validators || problem.inputs.size(input) > SMALL_SIZE),
            );
            task.hunt(
                (&judge, Party::Candidate(0)),
                given,
                size,
                time.map(|_| budget::time_left()),
                true,
            )
        });
    phase.has_sought_largest &= budget::has_overtime();
    // A test for a package needs its answer.
    add_expected(
        parts,
        &mut phase,
        if parts.files.reference_solution().is_some() { Care::Full } else { Care::Quick },
    );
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
    for found in report.counterexamples.iter_mut().filter(|_| {
        problem.reference.is_some() && (parts.has_brute || parts.files.reference.is_none())
    }) {
        found.expected = Judge::new(&problem).answer(Party::Reference, &found.input, care);
    }
}
