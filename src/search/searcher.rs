//! The loop that turns a plan into a report.

use super::feedback::Feedback;
use super::plan::Plan;
use super::schedule::Schedule;
use super::sweep::{Budget, FailedCase, Sweep};
use super::{Extent, Minimizer, Options, Repeat, Search};
use crate::judge::dirtying_inputs;
use crate::judge::{Error, Judge};
use crate::memory;
use crate::problem::{DynProblem, Party};
use crate::report::Row;
use crate::report::{DynCounterexample, DynReport, Enumeration, Tally, Wants};
use crate::source::NOT_DRAWN;
use crate::store::{self, regressions};
use crate::support::threads::on_large_stack;
use crate::tuning::evidence::FEW_CASES;
use crate::tuning::search::LISTED_IN_TIME;
use crate::tuning::search::{CASES_IN_USUAL_TIME, DEFAULT_TIME};
use crate::values::Aim;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

/// Runs `search` on a problem of any type.
pub fn run(search: &Search, problem: &DynProblem, mut options: Options<'_>) -> DynReport {
    options.counting = options.counting.max(search.counting);
    let (mut report, watcher) = (DynReport::new(problem, search.seed), options.watcher);
    let is_dirtied = options.extent != Extent::Given && !options.without.contains(&Aim::Scratch);
    let dirtying = if is_dirtied { dirtying_inputs(problem) } else { Vec::new() };
    let judge = &Judge::monitored(problem, options.monitor).dirtying_with(&dirtying);
    let finished =
        on_large_stack(|| Searcher { search, problem, judge, options }.fill(&mut report));
    report.interrupted = watcher.wants_to_stop();
    // An interruption may kill the solvers, which then look broken.
    report.error = finished.err().filter(|_| !report.interrupted).map(|error| error.to_string());
    report.stall = judge.stall().cloned();
    report.check_source(problem);
    report.warnings.extend(
        memory::has_run_out().then(|| {
            "some buffers had no guard page, since too many were alive at once".to_owned()
        }),
    );
    report
}

struct Searcher<'a> {
    search: &'a Search,
    problem: &'a DynProblem,
    judge: &'a Judge<'a>,
    options: Options<'a>,
}

impl Searcher<'_> {
    fn fill(mut self, report: &mut DynReport) -> Result<(), Error> {
        let (problem, extent, candidates) = (self.problem, self.options.extent, self.candidates()?);
        let mut given = std::mem::take(&mut self.options.given);
        if extent != Extent::Given {
            self.judge.check_examples()?;
            if let Some(folder) = self.folder() {
                let saved = regressions::load(&folder, &*problem.inputs).map_err(Error::broken)?;
                given.extend(saved.inputs);
                report.warnings.extend(saved.outdated.iter().map(|path| {
                    format!(
                        "{} was not run, since {NOT_DRAWN}; delete it, or make it an example",
                        path.display()
                    )
                }));
            }
        }
        let mut plan =
            Plan::new(problem, self.search.seed, given, self.judge.dirtying, &self.options);
        if extent != Extent::Given {
            let is_few_numbers = !problem.is_costly && problem.inputs.largest() <= 1;
            let has_time =
                self.options.extra_time.is_some() || self.search.cases.or(plan.wanted).is_none();
            let usual = self.search.cases.or(plan.wanted).unwrap_or(CASES_IN_USUAL_TIME);
            plan.exhaust_if_within(if is_few_numbers && has_time { LISTED_IN_TIME } else { usual });
            report.warnings.extend(unvaried_corpus(problem));
        }
        (report.is_search, report.wanted) =
            (extent != Extent::Given, self.search.cases.or(plan.wanted));
        let failed_cases = self.sweep(report, &plan, candidates);
        self.options.watcher.starts_shrinking();
        self.write_up_all(report, &plan, failed_cases)?;
        let (checked, passed_over) = (report.tally.checked, report.tally.passed_over());
        match plan.wanted {
            _ if self.options.repeat.is_some() => Ok(()),
            _ if checked == 0 => Err(Error::NoCase { passed_over }),
            Some(wanted)
                if checked < wanted
                    && report.is_clean()
                    && !report.is_listed
                    && self.search.time.is_none() =>
            {
                Err(Error::TooFewLegal { passed_over })
            }
            _ => Ok(()),
        }
    }

    fn candidates(&self) -> Result<Vec<Party>, Error> {
        self.problem.check_names().map_err(Error::broken)?;
        let mut candidates = match &self.search.only {
            Some(solver) => vec![self.problem.find(solver).map_err(Error::broken)?],
            None => self.problem.parties().collect(),
        };
        candidates
            .retain(|party| *party != Party::Reference && !self.options.excused.contains(party));
        if candidates.is_empty() { Err(Error::NoSolver) } else { Ok(candidates) }
    }

    fn folder(&self) -> Option<PathBuf> {
        self.search.regressions.as_ref().map(|root| root.join(store::file_name(&self.problem.name)))
    }

    /// Sweeps the plan. A solver that fails drops out, and the others go on from the same case.
    /// Gives each case that failed, with the number of cases that it took.
    fn sweep(
        &self,
        report: &mut DynReport,
        plan: &Plan<'_>,
        mut candidates: Vec<Party>,
    ) -> Vec<(FailedCase, u64)> {
        let Searcher { search, problem, judge, ref options } = *self;
        let cases = search.cases.or(plan.to_finish).or(plan.wanted);
        let mut budget =
            Budget::starting_now(cases, search.time.or(cases.is_none().then_some(DEFAULT_TIME)));
        let schedule =
            &Schedule::new(problem.is_costly && search.time.is_some() && plan.is_endless());
        let feedback =
            Feedback::new(plan).filter(|_| !matches!(options.repeat, Some(Repeat::Case(..))));
        let (feedback, domain) = (feedback.as_ref(), &report.domain);
        let sweep = |judge: &Judge<'_>,
                     candidates: &[Party],
                     budget,
                     turns: &mut Range<u64>,
                     jobs,
                     tally: &mut Tally| {
            let stop_at = turns.end.into();
            Sweep { options, judge, plan, schedule, feedback, candidates, domain, budget, stop_at }
                .run(jobs, &mut turns.start, tally)
        };

        let (mut turns, mut jobs, mut tally, start) =
            (0..plan.len(), search.workers(), Tally::default(), budget);
        if let Some(repeat) = &options.repeat {
            budget = Budget::starting_now(None, Some(Duration::MAX));
            turns = match *repeat {
                Repeat::Cases(ref cases) => cases.clone(),
                Repeat::Case(case, _) => case..case + 1,
            };
            if feedback.is_some() && turns.start > plan.index_of(0) {
                sweep(
                    &Judge::new(problem),
                    &[],
                    budget,
                    &mut (plan.index_of(0)..turns.start),
                    jobs,
                    &mut Tally::default(),
                );
            }
            (jobs, tally.checked) = (1, turns.start);
        }

        let (mut failed_cases, mut rows) = (Vec::new(), BTreeMap::new());
        let mut extra_time = options.extra_time.filter(|_| options.repeat.is_none());
        while !candidates.is_empty() {
            let Some(failed) = sweep(judge, &candidates, budget, &mut turns, jobs, &mut tally)
            else {
                let is_wanted = failed_cases.is_empty()
                    && options.wants_extra_time.is_none_or(|wants| wants(&tally));
                let Some(time) = extra_time.take().filter(|_| is_wanted) else {
                    break;
                };
                budget = Budget::starting_now(None, Some(time));
                continue;
            };
            let failure = failed.failure.as_ref().ok();
            let Some(failure) = failure
                .filter(|failure| failure.party != Party::Reference && options.repeat.is_none())
            else {
                failed_cases.push((failed, tally.checked + 1));
                break;
            };
            let mut own = tally.clone();
            own.count_checked(problem, &failure.input, None, Wants::ALL);
            candidates.retain(|&party| party != failure.party);
            feedback.into_iter().for_each(|feedback| feedback.rewind(failed.index));
            rows.insert(failure.party, own.clone());
            failed_cases.push((failed, own.checked));
        }
        for party in candidates {
            rows.insert(party, tally.clone());
        }
        summarize(report, problem, plan, rows);
        report.elapsed = start.elapsed();
        failed_cases
    }

    /// Nothing is saved until all are shrunk. A solver may yet end the process, and the next must find the same plan.
    fn write_up_all(
        &self,
        report: &mut DynReport,
        plan: &Plan<'_>,
        failed_cases: Vec<(FailedCase, u64)>,
    ) -> Result<(), Error> {
        let finished = failed_cases.into_iter().try_for_each(|(failed, case)| {
            let counterexample = self.write_up(plan, failed, case)?;
            // An input that the reference fails on is to be ruled out, and must not come back.
            if counterexample.party == Party::Reference {
                report.reference_failure = Some(counterexample);
                return Err(Error::ReferenceFailed);
            }
            report.counterexamples.push(counterexample);
            Ok(())
        });
        report.counterexamples.iter_mut().for_each(|found| self.save(found));
        finished
    }

    fn save(&self, found: &mut DynCounterexample) {
        let save = |folder: PathBuf| {
            regressions::save(&folder, &*self.problem.inputs, &found.input, found.trace.as_deref())
        };
        found.saved = self.folder().map(|folder| save(folder).map_err(|error| error.to_string()));
        found.others.iter_mut().for_each(|other| self.save(other));
    }

    fn write_up(
        &self,
        plan: &Plan<'_>,
        failed: FailedCase,
        case: u64,
    ) -> Result<DynCounterexample, Error> {
        let Searcher { search, judge, .. } = *self;
        let minimizer = Minimizer {
            judge,
            watcher: self.options.watcher,
            seed: search.seed,
            time: search.shrink_time,
        };
        if let Some(monitor) = judge.monitor {
            monitor.may_run(failed.index..failed.index + 1);
        }
        let origin = if failed.variation.is_some() {
            "varying earlier inputs"
        } else {
            &plan.stage(failed.index).name
        };
        if !self.options.shrinks {
            return Ok(DynCounterexample::new(self.problem, *failed.failure?, origin, case));
        }
        let trace = failed.variation.or_else(|| plan.traced(failed.index)?.trace);
        minimizer.minimize(failed.failure?, trace, (origin, case))
    }
}

/// A warning, if the corpus can only be run as it is.
fn unvaried_corpus(problem: &DynProblem) -> Option<String> {
    let has_choices = |input| problem.inputs.write_choices(input, &mut Vec::new());
    let count = problem.corpus.iter().filter(|input| !has_choices(input)).count();
    (count > 0).then(|| format!("{count} of the corpus cannot be varied, since the generator does not draw them, or cannot tell how it would"))
}

/// A warning for each solver that `only_if` has left with few inputs or none.
fn skipped_solvers(problem: &DynProblem, tally: &Tally) -> Vec<String> {
    let warning = |(&party, &skips): (&Party, &u64)| {
        let (name, ran) = (problem.name_of(party), tally.checked.saturating_sub(skips));
        let how_often =
            if ran == 0 { "every input".to_owned() } else { format!("all but {ran} inputs") };
        (ran < FEW_CASES.min(skips.max(1)))
            .then(|| format!("`{name}` was skipped on {how_often}, by its `only_if`"))
    };
    tally.left_out.iter().filter_map(warning).collect()
}

/// Puts each solver's tally in the report. The one that got furthest speaks for the search.
fn summarize(
    report: &mut DynReport,
    problem: &DynProblem,
    plan: &Plan<'_>,
    rows: BTreeMap<Party, Tally>,
) {
    let furthest = rows.values().max_by_key(|tally| tally.checked);
    report.tally = furthest.cloned().unwrap_or_default();
    let named = |(party, tally): (Party, Tally)| Row {
        solver: problem.name_of(party).to_owned(),
        left_out: tally.left_out.get(&party).copied().unwrap_or(0),
        tally,
    };
    report.rows = rows.into_iter().map(named).collect();

    let enumerations = plan.stages.iter().enumerate().filter(|(_, stage)| stage.is_enumeration());
    report.enumerations = enumerations
        .map(|(index, stage)| Enumeration {
            name: stage.name.clone(),
            visited: report.tally.visited.get(&index).copied().unwrap_or(0),
            count: stage.whole_count(),
        })
        .collect();
    let is_visited = |last: &Enumeration| last.visited == last.count;
    report.warnings.extend(skipped_solvers(problem, &report.tally));
    report.is_being_listed = plan.is_whole_space();
    report.is_listed = report.is_being_listed && report.enumerations.last().is_some_and(is_visited);
}
