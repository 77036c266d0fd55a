//! The one search: its settings, and the loop that turns failures into a report.

mod sweep;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use self::sweep::{Budget, Finding, Sweep};
use super::judge::Failure;
use super::minimize::Minimizer;
use super::plan::{Extent, Plan};
use super::report::Enumeration;
use super::solver::Mode;
use super::source::Sample;
use super::{Answer, Counterexample, Input, Problem, Report, store};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_SHRINK_TIME: Duration = Duration::from_secs(10);

/// What a display can watch while a search runs.
#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) cases: AtomicU64,
    pub(crate) shrinking: AtomicBool,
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
    pub(crate) stop: Arc<AtomicBool>,
    pub(crate) progress: Arc<Progress>,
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

    /// The budget for shrinking each counterexample; ten seconds by default.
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

    /// Searches, and shrinks the first failure of each solver.
    pub fn run<I: Input, O: Answer>(&self, problem: &Problem<I, O>) -> Report<I, O> {
        self.run_to(problem, Vec::new(), Extent::Endless)
    }

    /// Runs just one input, and shrinks it if it fails.
    pub(crate) fn run_one<I: Input, O: Answer>(
        &self,
        problem: &Problem<I, O>,
        sample: Sample<I>,
    ) -> Report<I, O> {
        self.run_to(problem, vec![sample], Extent::Given)
    }

    /// Like [`run`](Self::run), with inputs to try first.
    pub(crate) fn run_after<I: Input, O: Answer>(
        &self,
        problem: &Problem<I, O>,
        first: Vec<Sample<I>>,
    ) -> Report<I, O> {
        self.run_to(problem, first, Extent::Endless)
    }

    pub(super) fn run_to<I: Input, O: Answer>(
        &self,
        problem: &Problem<I, O>,
        given: Vec<Sample<I>>,
        extent: Extent,
    ) -> Report<I, O> {
        let mut report = Report::new(problem.name(), self.seed);
        self.progress.cases.store(0, Ordering::Relaxed);
        self.progress.shrinking.store(false, Ordering::Relaxed);
        let finished = self.fill(&mut report, problem, given, extent);
        report.interrupted = self.stop.load(Ordering::Relaxed);
        // An interruption kills the programs under test, which then look broken.
        report.error = finished.err().filter(|_| !report.interrupted);
        report
    }

    fn fill<I: Input, O: Answer>(
        &self,
        report: &mut Report<I, O>,
        problem: &Problem<I, O>,
        mut given: Vec<Sample<I>>,
        extent: Extent,
    ) -> Result<(), String> {
        let candidates = match &self.only {
            Some(solver) => vec![problem.find(solver)?],
            None => (1..problem.solvers.len()).collect(),
        };
        if candidates.iter().all(|&solver| solver == 0) {
            return Err("there is no solver to check against the reference".to_owned());
        }
        if extent != Extent::Given {
            check_examples(problem)?;
            if let Some(folder) = &self.regressions {
                given.extend(store::load_regressions(folder, problem)?);
            }
        }
        let plan = Plan::new(problem, self.seed, given, extent);
        let findings = self.sweep(report, problem, &plan, candidates);

        self.progress.shrinking.store(true, Ordering::Relaxed);
        for (finding, case) in findings {
            let origin = &plan.stages[plan.stage_of(finding.index)].name;
            let counterexample = self.write_up(problem, finding.failure?, origin, case)?;
            if counterexample.blames_reference() {
                report.reference_failure = Some(counterexample);
                return Err("the reference failed on a legal input".to_owned());
            }
            report.counterexamples.push(counterexample);
        }
        match report.tally.checked {
            0 => Err(format!("no case ran: {}", report.tally.passed_over())),
            _ => Ok(()),
        }
    }

    /// Sweeps the plan. A solver that fails drops out, and the others go on from the same case.
    fn sweep<I: Input, O: Answer>(
        &self,
        report: &mut Report<I, O>,
        problem: &Problem<I, O>,
        plan: &Plan<'_, I, O>,
        mut candidates: Vec<usize>,
    ) -> Vec<(Finding<I, O>, u64)> {
        let time = self.time.or(self.cases.is_none().then_some(DEFAULT_TIME));
        let budget = Budget::starting_now(self.cases, time);
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = self.jobs.unwrap_or_else(cores);
        let name = |solver: usize| problem.solvers[solver].0.clone();
        let mut findings = Vec::new();
        let mut rows = Vec::new();
        let mut next = 0;
        while !candidates.is_empty() {
            let sweep = Sweep::new(self, problem, plan, &candidates, budget);
            let (tally, finding) = sweep.run(jobs, next, std::mem::take(&mut report.tally));
            report.tally = tally;
            let Some(finding) = finding else { break };
            next = finding.index;
            let mut tally = report.tally.clone();
            let culprit = finding.failure.as_ref().ok().filter(|it| it.solver > 0);
            let culprit = culprit.map(|failure| {
                tally.count_checked(problem.inputs.size(&failure.sample));
                failure.solver
            });
            findings.push((finding, tally.checked));
            let Some(culprit) = culprit else { break };
            candidates.retain(|&solver| solver != culprit);
            if candidates.is_empty() {
                report.tally = tally.clone();
            }
            rows.push((culprit, tally));
        }
        rows.extend(candidates.iter().map(|&it| (it, report.tally.clone())));
        rows.sort_by_key(|&(solver, _)| solver);
        if let Some((_, longest)) = rows.iter().max_by_key(|(_, tally)| tally.checked) {
            report.tally = longest.clone();
        }
        report.rows = (rows.into_iter().map(|(it, tally)| (name(it), tally))).collect();
        report.enumerations = (plan.stages.iter().enumerate())
            .filter(|(_, stage)| stage.is_enumeration())
            .map(|(index, stage)| Enumeration {
                name: stage.name.clone(),
                visited: report.tally.visited.get(&index).copied().unwrap_or(0),
                count: stage.count,
            })
            .collect();
        report.elapsed = budget.elapsed();
        findings
    }

    fn write_up<I: Input, O: Answer>(
        &self,
        problem: &Problem<I, O>,
        failure: Box<Failure<I, O>>,
        origin: &str,
        case: u64,
    ) -> Result<Counterexample<I, O>, String> {
        let minimizer = Minimizer {
            problem,
            seed: self.seed,
            budget: self.shrink_time.unwrap_or(DEFAULT_SHRINK_TIME),
            strict: self.shrink_time.is_some(),
            stop: &self.stop,
        };
        let (failure, is_half_shrunk) = minimizer.minimize(failure)?;
        let saved = (self.regressions.as_ref())
            .map(|folder| store::save_regression(folder, problem, &failure.sample));
        let found = Counterexample::new(problem, *failure, origin, case, saved);
        Ok(Counterexample { is_half_shrunk, ..found })
    }
}

/// Nothing else vouches for the reference, so one that misses an example ends the run.
fn check_examples<I: Input, O: Answer>(problem: &Problem<I, O>) -> Result<(), String> {
    for (input, known) in &problem.examples {
        let complaint = match problem.solvers[0].1.run(input, Mode::Confirm) {
            Ok(answer) if (problem.compare)(input, known, &answer).is_ok() => continue,
            Ok(answer) => format!("answers {answer:?}"),
            Err(halt) => halt.to_string(),
        };
        return Err(format!(
            "the reference is wrong on an example whose answer is {known:?}: it {complaint}\n{}",
            problem.inputs.print(&Sample::plain(input.clone()))
        ));
    }
    Ok(())
}
