//! The one search: its settings, and the loop that turns failures into a report.

mod minimize;
mod options;
mod plan;
mod schedule;
mod second_search;
mod space;
mod sweep;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

pub use self::minimize::Minimizer;
pub use self::options::{Extent, Options, Watcher};
use self::plan::Plan;
use self::schedule::Schedule;
use self::sweep::{Budget, FailedCase, Sweep};
use crate::judge::{Care, Error, Judge};
use crate::problem::{DynProblem, Output, Party, Problem};
use crate::report::{Counting, DynCounterexample, DynReport, Enumeration, Report, Tally, Wants};
use crate::source::{Input, NOT_DRAWN};
use crate::store::{self, regressions};
use crate::support::threads::{cores, on_large_stack};
use crate::tuning::search::{CASES_IN_USUAL_TIME, DEFAULT_TIME};

/// A run of a problem's solvers against its reference, for when you want the [`Report`] and not
/// a test.
///
/// ```
/// use twincheck::{Problem, Search};
///
/// let problem = Problem::new("halve", -100..=100, |n: &i32| n / 2).solver("shift", |n| n >> 1);
/// let report = Search::new().seed(7).cases(1000).run(&problem);
/// assert_eq!(report.counterexamples()[0].input(), &-1);
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Search {
    pub(crate) seed: u64,
    pub(crate) cases: Option<u64>,
    pub(crate) time: Option<Duration>,
    pub(crate) shrink_time: Option<Duration>,
    jobs: Option<usize>,
    only: Option<String>,
    regressions: Option<PathBuf>,
    counting: Counting,
}

impl Search {
    /// A search with seed 0 that runs for ten seconds on all cores, and saves nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same seed gives the same cases in the same order, however many workers run them.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Stops after checking this many inputs. Without [`time`](Self::time), time is then no limit.
    pub fn cases(mut self, cases: u64) -> Self {
        self.cases = Some(cases);
        self
    }

    /// Starts no case after this long. Shrinking has its own budget.
    pub fn time(mut self, time: Duration) -> Self {
        self.time = Some(time);
        self
    }

    /// The most time to spend on shrinking each counterexample; ten seconds by default. Within it,
    /// a seed always gives the same counterexample.
    pub fn shrink_time(mut self, time: Duration) -> Self {
        self.shrink_time = Some(time);
        self
    }

    /// The number of worker threads.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.jobs = Some(jobs);
        self
    }

    /// Checks just the named solver.
    pub fn only(mut self, solver: &str) -> Self {
        self.only = Some(solver.to_owned());
        self
    }

    /// Replays the failures saved under `folder` first, and saves new ones there.
    pub fn regressions(mut self, folder: impl Into<PathBuf>) -> Self {
        self.regressions = Some(folder.into());
        self
    }

    /// Has the report print what the search covered: sizes, and how many inputs and answers differed.
    pub fn statistics(mut self) -> Self {
        self.counting = Counting::Statistics;
        self
    }

    /// Searches, and shrinks the first failure of each solver. If there are no more inputs than the
    /// budget allows, each is tried once.
    pub fn run<I: Input, O: Output>(&self, problem: &Problem<I, O>) -> Report<I, O> {
        Report::new(run(self, &problem.data, Options::default()))
    }

    pub(crate) fn workers(&self) -> usize {
        self.jobs.unwrap_or_else(cores)
    }
}

/// Runs `search` on a problem of any type.
pub fn run(search: &Search, problem: &DynProblem, mut options: Options<'_>) -> DynReport {
    options.counting = options.counting.max(search.counting);
    let (mut report, watcher) = (DynReport::new(problem, search.seed), options.watcher);
    let judge = &Judge::monitored(problem, options.monitor);
    let finished =
        on_large_stack(|| Searcher { search, problem, judge, options }.fill(&mut report));
    report.interrupted = watcher.wants_to_stop();
    // An interruption may kill the solvers, which then look broken.
    report.error = finished.err().filter(|_| !report.interrupted).map(|error| error.to_string());
    report.stall = judge.stall().cloned();
    report.check_source(problem);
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
        let mut plan = Plan::new(problem, self.search.seed, given, extent);
        if extent != Extent::Given {
            plan.exhaust_if_within(
                self.search.cases.or(plan.wanted).unwrap_or(CASES_IN_USUAL_TIME),
            );
        }

        (report.is_search, report.wanted) =
            (extent != Extent::Given, self.search.cases.or(plan.wanted));
        let failed_cases = self.sweep(report, &plan, candidates);
        self.options.watcher.starts_shrinking();
        for (failed, case) in failed_cases {
            let counterexample = self.write_up(&plan, failed, case)?;
            if counterexample.party == Party::Reference {
                report.reference_failure = Some(counterexample);
                return Err(Error::ReferenceFailed);
            }
            report.counterexamples.push(counterexample);
        }
        let (checked, passed_over) = (report.tally.checked, report.tally.passed_over());
        match plan.wanted {
            _ if checked == 0 => Err(Error::NoCase { passed_over }),
            Some(wanted) if checked < wanted && report.is_clean() && !report.is_listed => {
                Err(Error::TooFewLegal { passed_over })
            }
            _ => Ok(()),
        }
    }

    fn candidates(&self) -> Result<Vec<Party>, Error> {
        let mut candidates = match &self.search.only {
            Some(solver) => vec![self.problem.find(solver).map_err(Error::broken)?],
            None => self.problem.parties().collect(),
        };
        candidates.retain(|&party| party != Party::Reference);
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
        let planned =
            plan.wanted.map(|wanted| if plan.is_whole_space() { plan.len() } else { wanted });
        let cases = search.cases.or(planned);
        let budget =
            Budget::starting_now(cases, search.time.or(cases.is_none().then_some(DEFAULT_TIME)));
        let schedule =
            &Schedule::new(problem.is_costly && search.time.is_some() && plan.is_endless());
        let (mut failed_cases, mut rows) = (Vec::new(), BTreeMap::new());
        let (mut tally, mut next) = (Tally::default(), 0);

        while !candidates.is_empty() {
            let stop_at = plan.len().into();
            let sweep = Sweep {
                options,
                judge,
                plan,
                schedule,
                candidates: &candidates,
                domain: &report.domain,
                budget,
                stop_at,
            };
            let failed;
            (tally, failed) = sweep.run(search.workers(), next, tally);
            let Some(failed) = failed else { break };
            let failure = failed.failure.as_ref().ok();
            let Some(failure) = failure.filter(|failure| failure.party != Party::Reference) else {
                failed_cases.push((failed, tally.checked));
                break;
            };
            let mut own = tally.clone();
            own.count_checked(problem, &failure.input, None, Wants::ALL);
            candidates.retain(|&party| party != failure.party);
            next = failed.turn;
            rows.insert(failure.party, own.clone());
            failed_cases.push((failed, own.checked));
        }
        for party in candidates {
            rows.insert(party, tally.clone());
        }
        summarize(report, problem, plan, rows);
        report.elapsed = budget.elapsed();
        failed_cases
    }

    fn write_up(
        &self,
        plan: &Plan<'_>,
        failed: FailedCase,
        case: u64,
    ) -> Result<DynCounterexample, Error> {
        let Searcher { search, problem, judge, .. } = *self;
        let minimizer = Minimizer {
            judge,
            watcher: self.options.watcher,
            seed: search.seed,
            time: search.shrink_time,
        };
        let (mut shrunk, shrink_timed_out) =
            minimizer.minimize(failed.failure?, plan.trace(failed.index))?;
        let blames_candidate = shrunk.failure.party != Party::Reference;
        if shrunk.failure.fault.is_fatal && blames_candidate {
            shrunk.failure.expected =
                judge.answer(Party::Reference, &shrunk.failure.input, Care::Full);
        }
        // An input that the reference fails on is to be ruled out, and must not come back.
        let saved = self.folder().filter(|_| blames_candidate).map(|folder| {
            regressions::save(
                &folder,
                &*problem.inputs,
                &shrunk.failure.input,
                shrunk.trace.as_deref(),
            )
            .map_err(|error| error.to_string())
        });
        let found =
            DynCounterexample::new(problem, *shrunk.failure, &plan.stage(failed.index).name, case);
        Ok(DynCounterexample { shrink_timed_out, saved, ..found })
    }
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
    let named = |(party, tally)| (problem.name_of(party).to_owned(), tally);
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
    report.is_listed = plan.is_whole_space() && report.enumerations.last().is_some_and(is_visited);
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    fn numbers() -> Problem<u32, bool> {
        Problem::new("numbers", 0..=1_000_000, |_| false)
    }

    #[test]
    fn a_solver_that_fails_drops_out_and_the_others_go_on() {
        let problem = numbers().solver("large", |&n| n > 900).solver("right", |_| false);
        let search = |jobs| Search::new().cases(500).jobs(jobs);
        let reports = [1, 4].map(|jobs| run(&search(jobs), &problem.data, Options::default()));
        for DynReport { counterexamples, rows, .. } in &reports {
            let found = &counterexamples[0];
            assert_eq!(
                (*found.input.get::<u32>(), rows[0].1.checked, rows[1].1.checked),
                (901, found.case, 500)
            );
        }
        assert_eq!(reports[0].counterexamples[0].case, reports[1].counterexamples[0].case);
    }

    #[test]
    fn a_watcher_can_end_it_with_no_verdict() {
        struct Impatient(AtomicU64);
        impl Watcher for Impatient {
            fn has_checked(&self, cases: u64) {
                self.0.store(cases, Relaxed);
            }

            fn wants_to_stop(&self) -> bool {
                self.0.load(Relaxed) >= 10
            }
        }
        let options = Options { watcher: &Impatient(0.into()), ..Options::default() };
        let problem = numbers().solver("right", |_| false);
        let report = run(&Search::new().cases(u64::MAX), &problem.data, options);
        assert!(report.interrupted && !report.is_clean() && report.tally.checked >= 10);
    }

    #[test]
    fn a_count_of_random_inputs_must_be_met() {
        let search = |problem: Problem<u32, bool>| {
            let problem = problem.example(5000, false).solver("right", |_| false);
            run(
                &Search::new(),
                &problem.data,
                Options { extent: Extent::Random(200), ..Options::default() },
            )
        };
        assert_eq!(search(numbers().valid_if(|n| n % 2 == 0)).tally.checked, 1 + 5 + 80 + 200);
        assert!(search(numbers().valid_if(|&n| n == 5000)).error.unwrap().contains("too few"));
    }
}
