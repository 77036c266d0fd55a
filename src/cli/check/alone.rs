//! The program with nothing to compare it with: on large inputs it can still crash, or be slow.

use std::time::Duration;

use serde::Serialize;

use super::Check;
use super::tested::Tested;
use crate::cli::progress;
use crate::engine::cost::growth::show_seconds;
use crate::engine::cost::{Catch, Hunt, Meanings, Timed};
use crate::engine::draw::{Random, Timing};
use crate::engine::judge::Failure;
use crate::engine::sample::Sample;
use crate::engine::search::Run;
use crate::engine::solver::{Fault, Halt, Mode};
use crate::{Counterexample, FailureKind, Input, Problem, Report};

/// The limit that most judges set. A run that takes longer gets a warning.
pub(super) const USUAL_LIMIT: Duration = Duration::from_secs(2);
/// With no time budget, there is one large input for this many `--cases`, and at least a few.
const CASES_PER_RUN: u64 = 4;
const LEAST_RUNS: u64 = 8;
/// From the largest size down, this many steps of the ladder halve it, and the rest divide it by four.
const HALVINGS: usize = 5;
/// Seeds to try for a legal input of one size.
const ATTEMPTS: u64 = 8;

#[derive(Clone, Serialize)]
pub(super) struct Slowest {
    /// The limit, if the run was stopped there.
    pub(super) seconds: f64,
    pub(super) size: usize,
    pub(super) saved: Option<String>,
    #[serde(skip)]
    pub(super) was_stopped: bool,
    #[serde(skip)]
    shape: String,
}

impl Slowest {
    pub(super) fn saved_as(self, saved: Option<String>) -> Slowest {
        Slowest { saved, ..self }
    }

    pub(super) fn is_slow(&self) -> bool {
        self.was_stopped || self.seconds > USUAL_LIMIT.as_secs_f64()
    }

    /// Such as "0.9s at size 200000 (`n` = 200000, `a` ascending)".
    pub(super) fn account(&self) -> String {
        let over = if self.was_stopped { "over " } else { "" };
        let shape = Some(format!(" ({})", self.shape)).filter(|_| !self.shape.is_empty());
        let saved = self.saved.as_ref().map(|path| format!(", saved as {path}"));
        let [shape, saved] = [shape, saved].map(Option::unwrap_or_default);
        format!("{over}{} at size {}{shape}{saved}", show_seconds(self.seconds), self.size)
    }

    pub(super) fn hint(&self) -> Option<String> {
        (!self.shape.is_empty()).then(|| format!("In this input: {}.", self.shape))
    }
}

/// A program, and a problem that accepts whatever it answers.
pub(super) struct Alone<'a, I> {
    pub(super) check: &'a Check<'a>,
    pub(super) problem: &'a Problem<I, String>,
    pub(super) tested: &'a Tested<I>,
    pub(super) meanings: &'a Meanings<'a>,
    /// A run is stopped after this long, and is then slow but has not failed. Without it, a run
    /// gets its time limit, and fails there.
    pub(super) patience: Option<Duration>,
}

/// What the search for the slowest input came to.
pub(super) struct Hunted<I> {
    /// A failure in it is not shrunk yet.
    pub(super) report: Report<I, String>,
    /// The input that failed, if one did.
    pub(super) slowest: Option<(Slowest, I)>,
}

impl<I: Input> Alone<'_, I> {
    /// Tries `given`, and then inputs of up to `size`.
    pub(super) fn hunt(&self, given: Vec<I>, size: usize, time: Option<Duration>) -> Hunted<I> {
        let (check, search) = (self.check, &self.check.args.search);
        let limit = |input: &I| self.patience.unwrap_or_else(|| self.tested.text_and_time(input).1);
        let hunt = Hunt {
            problem: self.problem,
            measure: &|input| Ok(self.tested.measure(input, limit(input), Mode::Exact)?.usage.cpu),
            meanings: self.meanings,
            watcher: &*check.progress,
            given,
            seed: search.seed.get(),
            size,
            jobs: search.jobs(),
            time: time.unwrap_or(Duration::MAX),
            runs: search.cases.map_or(u64::MAX, |it| (it / CASES_PER_RUN).max(LEAST_RUNS)),
        };
        let label = format!("{}, large inputs", self.tested.program.name());
        let Catch { worst, halt, tally, elapsed } = check.progress.show(&label, || hunt.run());
        let mut report = Report { tally, elapsed, ..Report::new(self.problem.name(), hunt.seed) };
        report.interrupted = progress::was_interrupted();
        let Some(Timed { input, size, cost, shape }) = worst.filter(|_| !report.interrupted) else {
            return Hunted { report, slowest: None };
        };
        let was_stopped = matches!(&halt, Some(Halt::Fault(it)) if it.kind == FailureKind::Timeout);
        match halt {
            Some(Halt::Broken(cause)) => report.error = Some(cause.to_string()),
            Some(Halt::Fault(fault)) if !was_stopped || self.patience.is_none() => {
                let found = counterexample(self.problem, &input, fault, report.cases());
                report.counterexamples.push(found);
            }
            _ => {}
        }
        let seconds = if was_stopped { limit(&input) } else { cost }.as_secs_f64();
        let slowest = Slowest { seconds, size, saved: None, was_stopped, shape };
        Hunted { report, slowest: Some((slowest, input)) }
    }

    /// Confirms and shrinks the failure in `report`. A time-out stays as it is, since a smaller
    /// input would only be nearer to the limit.
    pub(super) fn shrink(&self, report: &mut Report<I, String>) {
        let Some(found) = report.counterexamples.pop_if(|it| it.kind() != FailureKind::Timeout)
        else {
            return;
        };
        let again = self.check.try_all(self.problem, Run::default(), vec![found.input.clone()]);
        let case = found.case;
        let confirmed = again.counterexamples.into_iter().next();
        report.counterexamples.push(match confirmed {
            Some(shrunk) => Counterexample { case, expected: None, ..shrunk },
            None => Counterexample { fault: found.fault.into_flaky(), ..found },
        });
        (report.error, report.interrupted) = (again.error, again.interrupted);
    }
}

/// Typical, legal inputs, in rising order of size.
pub(super) fn ladder<I: Input>(problem: &Problem<I, String>, seed: u64) -> Vec<Sample<I>> {
    let inputs = &*problem.inputs;
    let steps = (0..).map(|step: usize| step + step.saturating_sub(HALVINGS));
    let sizes = steps.map(|shift| inputs.largest().unbounded_shr(shift as u32));
    let draw = |(step, size)| {
        (0..ATTEMPTS).take_while(|_| !progress::was_interrupted()).find_map(|attempt| {
            let seed = seed.wrapping_add(step * ATTEMPTS + attempt);
            problem.draw(&mut Random::for_timing(Timing::Typical, seed, size).into())
        })
    };
    let sizes = (0..).zip(sizes.take_while(|&size| size > 1).chain([1]));
    let mut drawn: Vec<_> = sizes.filter_map(draw).map(Sample::plain).collect();
    drawn.sort_by_key(|it| inputs.size(it));
    drawn.dedup_by_key(|it| inputs.size(it));
    drawn
}

/// The size to hunt at, if the ladder ends at `top`. A validator may turn away all that is larger.
pub(super) fn largest_legal<I: Input>(problem: &Problem<I, String>, top: usize) -> usize {
    let largest = problem.inputs.largest();
    if 2 * top <= largest { top } else { largest }
}

pub(super) fn counterexample<I: Input>(
    problem: &Problem<I, String>,
    input: &I,
    fault: Fault,
    case: u64,
) -> Counterexample<I, String> {
    let sample = Sample::plain(input.clone());
    let failure = Failure { sample, solver: 1, fault, expected: None, actual: None };
    Counterexample::new(problem, failure, "large inputs", case)
}
