//! The one search: its settings, and the loop that turns failures into a report.

mod plan;
mod schedule;
mod space;
mod sweep;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

pub(crate) use self::plan::Extent;
use self::plan::Plan;
#[cfg(feature = "cli")]
pub(crate) use self::plan::REDRAWS;
use self::schedule::Schedule;
use self::sweep::{Budget, Finding, Sweep};
use super::report::{Counting, Enumeration, Tally};
use super::sample::{Sample, Traced};
use super::shrink::minimize::{Candidate, Minimizer};
use super::solver::Mode;
use super::threads::{cores, on_large_stack};
use super::{Counterexample, Error, Input, Output, Problem, Report, store};

pub(crate) const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// What a budget of time is taken to allow, before anything has been timed.
const CASES_IN_USUAL_TIME: u64 = 50_000;

/// Follows a search from another thread, and may end it.
pub(crate) trait Watcher: Sync {
    fn has_checked(&self, _cases: u64) {}

    fn starts_shrinking(&self) {}

    fn wants_to_stop(&self) -> bool {
        false
    }
}

impl Watcher for () {}

/// First guesses at a smaller input, best first, from an input and its two answers.
pub(crate) type Suspects<'a, I, O> = dyn Fn(&I, &O, &O) -> Vec<I> + Sync + 'a;

/// What the caller of one search adds to its settings.
pub(crate) struct Run<'a, I, O> {
    /// Inputs to try first.
    pub(crate) given: Vec<Traced<Sample<I>>>,
    pub(crate) extent: Extent,
    pub(crate) watcher: &'a dyn Watcher,
    pub(crate) suspects: &'a Suspects<'a, I, O>,
    /// Whether a run takes so long that even shrinking must be sparing with them.
    pub(crate) is_costly: bool,
    /// How often an input that repeats an earlier one is drawn again, if that is worth looking for.
    pub(crate) redraws: Option<u8>,
    pub(crate) counting: Counting,
    /// The most draws to spend on listing every input there is, so as to end once all are checked.
    pub(crate) listing_draws: u64,
}

impl<I, O> Default for Run<'_, I, O> {
    fn default() -> Self {
        Run {
            given: Vec::new(),
            extent: Extent::Endless,
            watcher: &(),
            suspects: &|_, _, _| Vec::new(),
            is_costly: false,
            redraws: None,
            counting: Counting::Cases,
            listing_draws: 0,
        }
    }
}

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
    seed: u64,
    cases: Option<u64>,
    time: Option<Duration>,
    shrink_time: Option<Duration>,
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
        self.run_with(problem, Run { listing_draws: u64::MAX, ..Run::default() })
    }

    pub(crate) fn run_with<I: Input, O: Output>(
        &self,
        problem: &Problem<I, O>,
        run: Run<'_, I, O>,
    ) -> Report<I, O> {
        let (mut report, watcher) = (Report::new(problem.name(), self.seed), run.watcher);
        let run = Run { counting: run.counting.max(self.counting), ..run };
        let finished = on_large_stack(|| self.fill(&mut report, problem, run));
        report.interrupted = watcher.wants_to_stop();
        // An interruption may kill the solvers, which then look broken.
        report.error = finished.err().filter(|_| !report.interrupted).map(|it| it.to_string());
        report
    }

    fn fill<I: Input, O: Output>(
        &self,
        report: &mut Report<I, O>,
        problem: &Problem<I, O>,
        mut run: Run<'_, I, O>,
    ) -> Result<(), Error> {
        let candidates = self.candidates(problem)?;
        let mut given = std::mem::take(&mut run.given);
        if run.extent != Extent::Given {
            problem.check_examples()?;
            if let Some(folder) = self.folder(problem) {
                given.extend(store::load_regressions(&folder, &*problem.inputs)?);
            }
        }
        let mut plan = Plan::new(problem, self.seed, given, &run);
        if run.listing_draws > 0 && run.extent != Extent::Given {
            let most = self.cases.or(plan.wanted).unwrap_or(CASES_IN_USUAL_TIME);
            plan.exhaust_if_within(most, run.listing_draws);
        }
        let findings = self.sweep(report, problem, &plan, candidates, &run);

        run.watcher.starts_shrinking();
        for (finding, case) in findings {
            let counterexample = self.write_up(problem, &plan, &run, finding, case)?;
            if counterexample.blames_reference() {
                report.reference_failure = Some(counterexample);
                return Err(Error::ReferenceFailed);
            }
            report.counterexamples.push(counterexample);
        }
        let (checked, passed_over) = (report.tally.checked, report.tally.passed_over());
        match plan.wanted {
            _ if checked == 0 => Err(Error::NoCase { passed_over }),
            Some(wanted) if checked < wanted && report.agreed() && !report.is_exhausted => {
                Err(Error::TooFewLegal { passed_over })
            }
            _ => Ok(()),
        }
    }

    fn candidates<I: Input, O: Output>(
        &self,
        problem: &Problem<I, O>,
    ) -> Result<Vec<usize>, Error> {
        let candidates = match &self.only {
            Some(solver) => vec![problem.find(solver)?],
            None => (1..problem.solvers.len()).collect(),
        };
        if candidates.iter().all(|&solver| solver == 0) {
            Err(Error::NoSolver)
        } else {
            Ok(candidates)
        }
    }

    fn folder<I: Input, O: Output>(&self, problem: &Problem<I, O>) -> Option<PathBuf> {
        self.regressions.as_ref().map(|root| root.join(store::file_name(problem.name())))
    }

    /// Sweeps the plan. A solver that fails drops out, and the others go on from the same case.
    /// Gives each finding with the number of cases that it took.
    fn sweep<I: Input, O: Output>(
        &self,
        report: &mut Report<I, O>,
        problem: &Problem<I, O>,
        plan: &Plan<'_, I, O>,
        mut candidates: Vec<usize>,
        run: &Run<'_, I, O>,
    ) -> Vec<(Finding<I, O>, u64)> {
        let cases = self
            .cases
            .or(plan.wanted.map(|wanted| if plan.is_whole_space() { plan.len() } else { wanted }));
        let budget =
            Budget::starting_now(cases, self.time.or(cases.is_none().then_some(DEFAULT_TIME)));
        let jobs = self.jobs.unwrap_or_else(cores);
        let schedule = Schedule::new(run.is_costly && self.time.is_some() && plan.is_endless());
        let (mut findings, mut rows) = (Vec::new(), BTreeMap::new());
        let (mut tally, mut next) = (Tally::default(), 0);
        while !candidates.is_empty() {
            let finding;
            (tally, finding) = Sweep::new(run, problem, plan, &schedule, &candidates, budget)
                .run(jobs, next, tally);
            let Some(finding) = finding else { break };
            let Some(failure) = finding.failure.as_ref().ok().filter(|it| it.solver > 0) else {
                findings.push((finding, tally.checked));
                break;
            };
            let mut own = tally.clone();
            own.count_checked(&*problem.inputs, &failure.sample, run.counting);
            candidates.retain(|&solver| solver != failure.solver);
            next = finding.turn;
            rows.insert(failure.solver, own.clone());
            findings.push((finding, own.checked));
        }
        rows.extend(candidates.iter().map(|&solver| (solver, tally.clone())));
        summarize(report, problem, plan, rows);
        report.elapsed = budget.elapsed();
        findings
    }

    fn write_up<I: Input, O: Output>(
        &self,
        problem: &Problem<I, O>,
        plan: &Plan<'_, I, O>,
        run: &Run<'_, I, O>,
        Finding { index, failure, .. }: Finding<I, O>,
        case: u64,
    ) -> Result<Counterexample<I, O>, Error> {
        let found = Candidate { failure: failure?, trace: plan.trace(index) };
        let minimizer = Minimizer { problem, run, seed: self.seed, time: self.shrink_time };
        let (Candidate { mut failure, trace }, shrink_timed_out) = minimizer.minimize(found)?;
        if failure.fault.is_fatal && failure.solver > 0 {
            failure.expected = problem.run_solver(0, &failure.sample.input, Mode::Exact).ok();
        }
        // An input that the reference fails on is to be ruled out, and must not come back.
        let saved = self.folder(problem).filter(|_| failure.solver > 0).map(|folder| {
            store::save_regression(&folder, &*problem.inputs, &failure.sample, trace.as_deref())
                .map_err(|error| error.to_string())
        });
        let counterexample = Counterexample::new(problem, *failure, &plan.stage(index).name, case);
        Ok(Counterexample { shrink_timed_out, saved, ..counterexample })
    }
}

/// Puts each solver's tally in the report. The one that got furthest speaks for the search.
fn summarize<I: Input, O: Output>(
    report: &mut Report<I, O>,
    problem: &Problem<I, O>,
    plan: &Plan<'_, I, O>,
    rows: BTreeMap<usize, Tally>,
) {
    let furthest = rows.values().max_by_key(|tally| tally.checked);
    report.tally = furthest.cloned().unwrap_or_default();
    let named = |(solver, tally): (usize, _)| (problem.solvers[solver].0.clone(), tally);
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
    report.is_exhausted =
        plan.is_whole_space() && report.enumerations.last().is_some_and(is_visited);
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;

    fn numbers() -> Problem<u32, bool> {
        Problem::new("numbers", 0..=1000, |_| false)
    }

    #[test]
    fn a_solver_that_fails_drops_out_and_the_others_go_on() {
        let problem = numbers().solver("large", |&n| n > 900).solver("right", |_| false);
        let reports = [1, 4].map(|jobs| Search::new().cases(500).jobs(jobs).run(&problem));
        for report in &reports {
            let (found, rows) = (&report.counterexamples()[0], &report.rows);
            assert_eq!(
                (*found.input(), rows[0].1.checked, rows[1].1.checked),
                (901, found.cases(), 500)
            );
        }
        assert_eq!(
            reports[0].counterexamples()[0].cases(),
            reports[1].counterexamples()[0].cases()
        );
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
        let run = Run { watcher: &Impatient(0.into()), ..Run::default() };
        let report =
            Search::new().cases(u64::MAX).run_with(&numbers().solver("right", |_| false), run);
        assert!(report.interrupted && !report.agreed() && report.cases() >= 10);
    }

    #[test]
    fn a_count_of_random_inputs_must_be_met() {
        let run = |problem: Problem<u32, bool>| {
            let problem = problem.example(5000, false).solver("right", |_| false);
            Search::new().run_with(&problem, Run { extent: Extent::Random(200), ..Run::default() })
        };
        assert_eq!(run(numbers().valid_if(|n| n % 2 == 0)).cases(), 1 + 80 + 200);
        assert!(run(numbers().valid_if(|&n| n == 5000)).error().unwrap().contains("too few"));
    }
}
