//! Beyond the brute force's reach, a wrong answer cannot be seen, but its usual causes can. So there a
//! compiled program also runs with checks for overflows and bad indexes.
//!
//! Some lines overflow on purpose, as a hash does. A line is harmless if it does so on an input that
//! is answered rightly. With no brute force, that is assumed of a line that does so on a small input.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use twincheck::__private::judge::{Care, Judge, Outcome};
use twincheck::__private::problem::{DynAnswer, DynProblem, Party, RunError, Solver, Terms};
use twincheck::__private::report::{DynReport, Wants};
use twincheck::__private::source::{DynInput, Source, Value};
use twincheck::__private::support::lock;
use twincheck::__private::values::{Purpose, Random, Scale, Timing, sizes};
use twincheck::FailureKind;

use crate::program::{Job, Program, ProgramError};
use crate::spec::Instance;
use crate::task::{Parts, Tested};
use crate::terminal::progress;
use crate::tuning::limits::USUAL_LIMIT;
use crate::tuning::phases::{CHECKED_SHARE, CHECKED_SIZES, LARGE_SHARE, LEAST_CHECKED, SMALL_SIZE};

/// The kinds of input that make sums and counts large, likeliest first.
const PURPOSES: [Purpose; 8] = [
    Purpose::Extreme(Some(Scale::High)),
    Purpose::Timing(Timing::Typical),
    Purpose::Extreme(Some(Scale::Low)),
    Purpose::Extreme(Some(Scale::Within(0))),
    Purpose::LongestPath,
    Purpose::Timing(Timing::Styled(0)),
    Purpose::Long,
    Purpose::Timing(Timing::Styled(1)),
];

const EXPLANATION: &str =
    "This is from a build with overflow and index checks, since no answer is known for this input.";

/// The build with checks. Its only failure is a check that trips on a line which may do harm.
struct Checked {
    build: Program,
    tested: Arc<Tested>,
    /// The plain build against the brute force, if there is one.
    compared: Option<DynProblem>,
    harmless: Mutex<BTreeSet<String>>,
    was_too_slow: AtomicBool,
}

impl Checked {
    /// The places that are not known to be harmless, each with its message.
    fn tripped(&self, input: &dyn Value, terms: &Terms) -> Vec<(String, String)> {
        let text = self.tested.text(input);
        // The checks make it slower and larger, so no other fault of this build is the program's.
        let run = self.build.run(&Job::new(&text, 2 * USUAL_LIMIT, terms.mode));
        self.was_too_slow.fetch_or(run.is_err(), Ordering::Relaxed);
        let mut tripped = run.map(|run| run.tripped_checks()).unwrap_or_default();
        tripped.retain(|(place, _)| !lock(&self.harmless).contains(place));
        tripped
    }

    fn is_answered_rightly(&self, input: &Instance) -> bool {
        self.compared.as_ref().map_or(input.load.size <= SMALL_SIZE, |problem| {
            let outcome = Judge::new(problem).run(
                &DynInput::new(input.clone()),
                &[Party::Candidate(0)],
                Care::Quick,
            );
            matches!(outcome, Outcome::Agreed(_))
        })
    }
}

impl Solver for Checked {
    fn run(&self, input: &dyn Value, terms: &Terms) -> Result<DynAnswer, RunError> {
        let tripped = self.tripped(input, terms);
        match tripped.first() {
            Some((_, message)) if !self.is_answered_rightly(input.get()) => {
                return Err(RunError::fault(
                    FailureKind::Crash,
                    format!("{message}\n{EXPLANATION}"),
                ));
            }
            _ => lock(&self.harmless).extend(tripped.into_iter().map(|(place, _)| place)),
        }
        Ok(DynAnswer::new(String::new()))
    }
}

struct Phase<'a> {
    parts: &'a Parts<'a>,
    checked: Arc<Checked>,
    /// With that build as its one solver.
    problem: DynProblem,
}

/// Tries `saved` and some extremes, if nothing has failed yet.
pub(super) fn search(parts: &Parts<'_>, report: &mut DynReport, saved: Vec<DynInput>) {
    let Some(phase) = Phase::new(parts, report) else { return };
    parts.task.progress.show("overflow checks", || {
        phase.learn_harmless();
        saved.iter().for_each(|input| phase.try_one(report, input));
        let largest = phase.problem.inputs.largest();
        for size in (0..CHECKED_SIZES).map(|step| (largest >> (2 * step)).max(1)) {
            phase.checked.was_too_slow.store(false, Ordering::Relaxed);
            phase.try_drawn(report, size);
            if !phase.checked.was_too_slow.load(Ordering::Relaxed) {
                break;
            }
        }
    });
    let harmless = Vec::from_iter(lock(&phase.checked.harmless).iter().cloned()).join(", ");
    if phase.checked.compared.is_none() && !harmless.is_empty() && report.is_clean() {
        report.warnings.push(format!("there is an overflow or a bad index at {harmless}; a brute force would show whether it does harm"));
    }
}

/// Likewise for one input of the user's.
pub(super) fn check_one(parts: &Parts<'_>, report: &mut DynReport, input: &DynInput) {
    if let Some(phase) = Phase::new(parts, report) {
        phase.learn_harmless();
        phase.try_one(report, input);
    }
}

impl<'a> Phase<'a> {
    fn new(parts: &'a Parts<'a>, report: &mut DynReport) -> Option<Self> {
        let builder = Some(&parts.task.builder).filter(|_| report.is_clean())?;
        let build = match builder.checked(parts.tested.program.entry())? {
            Ok(build) => build,
            Err(ProgramError::Interrupted) => {
                report.interrupted = true;
                return None;
            }
            Err(error) => {
                let cause = error.to_string().lines().take(2).collect::<Vec<_>>().join(" ");
                report.warnings.push(format!(
                    "large inputs were not checked for overflows, since with the checks {cause}"
                ));
                return None;
            }
        };
        let compared = parts
            .files
            .reference
            .as_ref()
            .map(|_| parts.problem())
            .or_else(|| parts.before_checker());
        let (harmless, was_too_slow) = Default::default();
        let checked = Arc::new(Checked {
            build,
            tested: parts.tested.clone(),
            compared,
            harmless,
            was_too_slow,
        });
        let mut problem = parts.alone(usize::MAX);
        problem.candidates[0].1 = checked.clone();
        Some(Phase { parts, checked, problem })
    }

    /// Small inputs show the harmless lines, which shrinking a large one may take too long to do.
    fn learn_harmless(&self) {
        let (task, start) = (self.parts.task, Instant::now());
        let inputs = self.parts.origin.with_any_form();
        let plans = sizes::ladder(inputs.largest().min(SMALL_SIZE))
            .flat_map(|size| PURPOSES.map(|purpose| (size, purpose)));
        let is_in_time = |_: &_| {
            task.time.is_none_or(|time| start.elapsed() < time / LARGE_SHARE)
                && !progress::was_interrupted()
                && !self.checked.was_too_slow.load(Ordering::Relaxed)
        };
        for (case, (size, purpose)) in (0..).zip(plans).take_while(is_in_time) {
            if let Some(input) = inputs
                .invent(&mut Random::for_case(task.seed, case, size).for_purpose(purpose).into())
            {
                Judge::new(&self.problem).run(&input, &[Party::Candidate(0)], Care::Quick);
            }
        }
    }

    fn try_drawn(&self, report: &mut DynReport, size: usize) {
        let (task, start) = (self.parts.task, Instant::now());
        for (case, purpose) in PURPOSES.into_iter().enumerate() {
            let is_late = task.time.is_some_and(|time| start.elapsed() > time / CHECKED_SHARE);
            if !report.is_clean()
                || is_late && case >= LEAST_CHECKED
                || self.checked.was_too_slow.load(Ordering::Relaxed)
            {
                return;
            }
            let random = Random::for_case(task.seed, case as u64, size).for_purpose(purpose);
            if let Some(input) = self.problem.inputs.invent(&mut random.into()) {
                self.try_one(report, &input);
            }
        }
    }

    fn try_one(&self, report: &mut DynReport, input: &DynInput) {
        let (task, judge) = (self.parts.task, Judge::new(&self.problem));
        let run = |input| judge.run(input, &[Party::Candidate(0)], Care::Quick);
        // Shrinking may show its line to be harmless, and another line may then be left.
        while report.is_clean() {
            report.interrupted = progress::was_interrupted();
            match run(input) {
                Outcome::Failed(_) => {}
                Outcome::Agreed(_) => {
                    return report.uncompared.count_checked(&self.problem, input, None, Wants::ALL);
                }
                _ => return,
            }
            let known = lock(&self.checked.harmless).len();
            let found = task.run_only(&self.problem, vec![input.clone()]);
            if lock(&self.checked.harmless).len() == known {
                return report.add(self.as_wrong_answer(&found).unwrap_or(found));
            }
        }
    }

    /// If it has shrunk to within the brute force's reach, the wrong answer says more.
    fn as_wrong_answer(&self, found: &DynReport) -> Option<DynReport> {
        let input = found.counterexamples.first()?.input.clone();
        let compared = self.parts.task.run_only(self.checked.compared.as_ref()?, vec![input]);
        Some(compared).filter(|compared| !compared.counterexamples.is_empty())
    }
}
