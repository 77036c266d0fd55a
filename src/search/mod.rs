//! The one search, and its settings.

mod attempt;
mod feedback;
mod minimize;
mod options;
mod plan;
mod pool;
mod schedule;
mod searcher;
mod second_search;
mod space;
mod sweep;

use std::path::PathBuf;
use std::time::Duration;

pub use self::attempt::Minimizer;
pub use self::options::{Extent, Options, Repeat, Watcher};
pub use self::searcher::run;
use crate::problem::{Output, Problem};
use crate::report::{Counting, Report};
use crate::source::Input;
use crate::support::threads::cores;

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

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;
    use crate::report::DynReport;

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
                (*found.input.get::<u32>(), rows[0].tally.checked, rows[1].tally.checked),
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
        let obstacle = |problem| search(problem).obstacle(crate::report::Gap::for_rust).unwrap();
        assert!(obstacle(numbers().valid_if(|&n| n == 5000)).contains("rejected as illegal"));
    }
}
