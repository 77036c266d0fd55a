//! Beyond the brute force's reach, a wrong answer cannot be seen, but its usual causes can. So there a
//! compiled program also runs with checks for overflows and bad indexes.
//!
//! Some lines overflow on purpose, as a hash does. A line is harmless if it does so on an input that
//! is answered rightly. With no brute force, that is assumed of a line that does so on a small input.
//! Such a guess, and one that a line looks like a hash, comes with a warning.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use twincheck::__private::judge::{Care, Judge, Outcome};
use twincheck::__private::problem::{DynAnswer, DynProblem, Mode, Party, RunError, Solver, Terms};
use twincheck::__private::report::{DynCounterexample, DynReport, Wants};
use twincheck::__private::source::{DynInput, Source, Value};
use twincheck::__private::support::lock;
use twincheck::__private::values::{Purpose, Random, Scale, Timing, sizes};
use twincheck::FailureKind;

use crate::budget::{self, Budget};
use crate::program::function::pattern;
use crate::program::{Job, Program, ProgramError, source_file};
use crate::spec::Instance;
use crate::task::{Parts, Tested};
use crate::terminal::progress;
use crate::tuning::limits::USUAL_LIMIT;
use crate::tuning::phases::{CHECKED_SIZES, HARMLESS_PERCENT, LEAST_CHECKED, SMALL_SIZE};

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
struct WithChecks {
    build: Program,
    tested: Arc<Tested>,
    /// The plain build against the brute force, if there is one.
    compared: Option<DynProblem>,
    harmless: Mutex<BTreeSet<String>>,
    /// Those that are only guessed to be.
    doubtful: Mutex<BTreeSet<String>>,
    was_too_slow: AtomicBool,
    /// The greatest size on which it has run to its end, and on which it has not.
    finished: AtomicUsize,
    unfinished: AtomicUsize,
}

impl WithChecks {
    /// The places that are not known to be harmless, each with its message.
    fn tripped(&self, input: &dyn Value, mode: Mode) -> Vec<(String, String)> {
        let text = self.tested.text(input);
        // The checks make it slower and larger, so no other fault of this build is the program's.
        let run = self.build.run(&Job::new(&text, 2 * USUAL_LIMIT, mode));
        self.was_too_slow.fetch_or(run.is_err(), Ordering::Relaxed);
        let has_finished = run.as_ref().is_ok_and(|run| run.status.success());
        let reach = if has_finished { &self.finished } else { &self.unfinished };
        reach.fetch_max(input.get::<Instance>().load.size, Ordering::Relaxed);
        let source = source_file(Path::new(self.build.name()));
        let mut tripped = run.map(|run| run.tripped_checks(&source)).unwrap_or_default();
        tripped.retain(|(place, _)| !lock(&self.harmless).contains(place));
        tripped
    }

    fn excuse(&self, tripped: Vec<(String, String)>, is_guess: bool) {
        let places = tripped.into_iter().map(|(place, _)| place);
        lock(&self.doubtful).extend(places.clone().filter(|_| is_guess));
        lock(&self.harmless).extend(places);
    }

    /// A hash multiplies 64-bit numbers until they wrap, which takes only a short input, and is not printed.
    /// A product that is an answer would show as a huge or a negative number.
    fn looks_like_hash(&self, input: &Instance, message: &str) -> bool {
        let is_modest = |output: &str| !pattern(r"\d{10}|-\d\d").is_match(output);
        input.load.size <= SMALL_SIZE
            && pattern(r"\d{10} \* |\* -?\d{10}").is_match(message)
            && message.contains("long")
            && self
                .tested
                .observe(&self.tested.program, input)
                .is_ok_and(|run| is_modest(&run.output))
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

impl Solver for WithChecks {
    fn run(&self, input: &dyn Value, terms: &Terms) -> Result<DynAnswer, RunError> {
        let tripped = self.tripped(input, terms.mode);
        match tripped.first() {
            Some((_, message)) if !self.is_answered_rightly(input.get()) => {
                return Err(RunError::fault(
                    FailureKind::Crash,
                    format!("{message}\n{EXPLANATION}"),
                ));
            }
            _ => self.excuse(tripped, self.compared.is_none()),
        }
        Ok(DynAnswer::new(String::new()))
    }
}

struct Phase<'a> {
    parts: &'a Parts<'a>,
    checked: Arc<WithChecks>,
    /// With that build as its one solver.
    problem: DynProblem,
}

/// Tries `saved` and some extremes, if nothing has failed yet.
pub(super) fn search(
    parts: &Parts<'_>,
    report: &mut DynReport,
    saved: Vec<DynInput>,
    budget: &Budget,
) {
    let Some(phase) = Phase::new(parts, report) else { return };
    parts.task.progress.show("overflow checks", || {
        budget.spend(HARMLESS_PERCENT, |time| phase.learn_harmless(time));
        saved.iter().for_each(|input| phase.try_one(report, input));
        let (largest, time, start) =
            (phase.problem.inputs.largest(), budget.share(100), Instant::now());
        for size in (0..CHECKED_SIZES).map(|step| (largest >> (2 * step)).max(1)) {
            phase.checked.was_too_slow.store(false, Ordering::Relaxed);
            phase.try_drawn(report, size, time.map(|time| time.saturating_sub(start.elapsed())));
            if !phase.checked.was_too_slow.load(Ordering::Relaxed) {
                break;
            }
        }
        budget.charge(start.elapsed());
    });
    if report.is_clean() {
        report.warnings.extend(phase.warnings());
    }
}

/// Likewise for just these inputs.
pub(super) fn check_only(parts: &Parts<'_>, report: &mut DynReport, inputs: &[DynInput]) {
    if let Some(phase) = Phase::new(parts, report) {
        phase.learn_harmless(parts.task.time.map(|time| time * HARMLESS_PERCENT / 100));
        inputs.iter().for_each(|input| phase.try_one(report, input));
    }
}

impl<'a> Phase<'a> {
    fn new(parts: &'a Parts<'a>, report: &mut DynReport) -> Option<Self> {
        let Tested { solution, program, .. } = &*parts.tested;
        let builder = Some(&parts.task.builder)
            .filter(|builder| report.is_clean() && builder.can_check(solution))?;
        let build =
            match parts.task.progress.show("building with overflow checks", || {
                builder.checked(solution, program.entry())
            }) {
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
        let compared = parts.has_brute.then(|| parts.problem()).or_else(|| parts.before_checker());
        let (harmless, doubtful, was_too_slow, finished, unfinished) = Default::default();
        let checked = Arc::new(WithChecks {
            build,
            tested: parts.tested.clone(),
            compared,
            harmless,
            doubtful,
            was_too_slow,
            finished,
            unfinished,
        });
        let mut problem = parts.alone(usize::MAX);
        problem.candidates[0].1 = checked.clone();
        Some(Phase { parts, checked, problem })
    }

    /// Small inputs show the harmless lines, which shrinking a large one may take too long to do.
    fn learn_harmless(&self, time: Option<Duration>) {
        let (task, start) = (self.parts.task, Instant::now());
        let inputs = self.parts.origin.with_any_form();
        let plans = sizes::ladder(inputs.largest().min(SMALL_SIZE))
            .flat_map(|size| PURPOSES.map(|purpose| (size, purpose)));
        let is_in_time = |_: &_| {
            time.is_none_or(|time| start.elapsed() < time)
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

    fn try_drawn(&self, report: &mut DynReport, size: usize, time: Option<Duration>) {
        let (task, start) = (self.parts.task, Instant::now());
        for (case, purpose) in PURPOSES.into_iter().enumerate() {
            let is_late = time.is_some_and(|time| start.elapsed() > time);
            if !report.is_clean()
                || is_late && case >= LEAST_CHECKED
                || self.checked.was_too_slow.load(Ordering::Relaxed)
            {
                return;
            }
            let random = Random::for_case(task.seed, case as u64, size).for_purpose(purpose);
            let left = time.map(|time| time.saturating_sub(start.elapsed()));
            match budget::within(left, || self.problem.inputs.invent(&mut random.into())) {
                Some(input) => self.try_one(report, &input),
                None if left.is_some_and(|left| start.elapsed() > left) => {
                    self.checked.unfinished.fetch_max(size, Ordering::Relaxed);
                    self.checked.was_too_slow.store(true, Ordering::Relaxed);
                }
                None => {}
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
            if lock(&self.checked.harmless).len() == known
                && let Some(found) = self.settled(found)
            {
                return report.add(found);
            }
        }
    }

    /// Gives the brute force all its time on the shrunk input. `None` if the line is not to be blamed after all.
    fn settled(&self, mut report: DynReport) -> Option<DynReport> {
        let Some(found) = report.counterexamples.first_mut() else { return Some(report) };
        let tripped = self.checked.tripped(found.input.value(), Mode::Standalone);
        if let Some(problem) = &self.checked.compared {
            match Judge::new(problem).run(&found.input, &[Party::Candidate(0)], Care::Full) {
                Outcome::Agreed(_) if !tripped.is_empty() => {
                    self.checked.excuse(tripped, false);
                    return None;
                }
                Outcome::Failed(failure) if failure.party != Party::Reference => {
                    *found = DynCounterexample::new(problem, *failure, &found.origin, found.case);
                    return Some(report);
                }
                _ => {}
            }
        }
        let is_hash = |(_, message): &(String, String)| {
            self.checked.looks_like_hash(found.input.get(), message)
        };
        if tripped.first().is_some_and(is_hash) {
            self.checked.excuse(tripped.into_iter().take(1).collect(), true);
            return None;
        }
        Some(report)
    }

    fn warnings(&self) -> impl Iterator<Item = String> {
        let WithChecks { doubtful, finished, unfinished, .. } = &*self.checked;
        let places = Vec::from_iter(lock(doubtful).iter().cloned()).join(", ");
        let [finished, unfinished] =
            [finished, unfinished].map(|size| size.load(Ordering::Relaxed));
        let doubt = (!places.is_empty()).then(|| format!("there is an overflow or a bad index at {places}. It may be meant, as in a hash; a reference that reaches it would tell"));
        let gap = (finished < unfinished).then(|| match finished {
            0 => "overflows were not checked, since the build with checks got through no input. It is slower, and cannot start under `ulimit -v`".to_owned(),
            _ => format!("overflows were checked only up to size {finished}, since larger inputs took too long, or that build stopped early on them"),
        });
        doubt.into_iter().chain(gap)
    }
}
