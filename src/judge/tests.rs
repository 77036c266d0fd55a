use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::*;
use crate::problem::{DynAnswer, FailureKind, Mode, RunError, Solver, Terms};
use crate::source::{DynInput, Value};

const FIRST: Party = Party::Candidate(0);
const LIMIT: Duration = Duration::from_secs(8);

/// Stands in for a program. It is given its input, its terms and the number of runs before this one.
struct Program<F> {
    run: F,
    runs: AtomicU8,
    is_warm: AtomicBool,
}

fn program(
    run: impl Fn(u8, Terms, u8) -> Result<u8, FailureKind> + Send + Sync + 'static,
) -> Arc<dyn Solver> {
    Arc::new(Program { run, runs: 0.into(), is_warm: true.into() })
}

impl<F: Fn(u8, Terms, u8) -> Result<u8, FailureKind> + Send + Sync> Solver for Program<F> {
    fn run(&self, input: &dyn Value, terms: &Terms) -> Result<DynAnswer, RunError> {
        let mode = if self.is_warm() { terms.mode } else { Mode::Standalone };
        let answer =
            (self.run)(*input.get(), Terms { mode, ..*terms }, self.runs.fetch_add(1, Relaxed));
        answer.map(DynAnswer::new).map_err(|kind| RunError::fault(kind, ""))
    }

    fn time_limit(&self, _: &dyn Value) -> Option<Duration> {
        Some(LIMIT)
    }

    fn is_warm(&self) -> bool {
        self.is_warm.load(Relaxed)
    }

    fn go_cold(&self) {
        self.is_warm.store(false, Relaxed);
    }
}

fn right() -> Arc<dyn Solver> {
    program(|input, _, _| Ok(input))
}

fn problem(reference: Option<Arc<dyn Solver>>, candidates: &[Arc<dyn Solver>]) -> DynProblem {
    let mut problem = crate::Problem::new("same", 0..=9_u8, |&n| n).data;
    (problem.reference, problem.is_costly) = (reference, true);
    for (at, candidate) in candidates.iter().enumerate() {
        problem.add_candidate(&at.to_string(), Arc::clone(candidate));
    }
    problem
}

fn in_words(outcome: Outcome) -> String {
    match outcome {
        Outcome::Agreed(_) => "agreed".to_owned(),
        Outcome::Rejected => "rejected".to_owned(),
        Outcome::Skipped => "skipped".to_owned(),
        Outcome::Failed(failure) => format!("{} by {:?}", failure.fault.kind, failure.party),
        Outcome::Broken(error) => error.to_string(),
    }
}

fn stop_in_words(stop: Option<Stop>) -> String {
    match stop {
        None => "finished".to_owned(),
        Some(Stop::Excused(fault)) => format!("excused {}", fault.kind),
        Some(Stop::Failed(failure)) => failure.fault.kind.to_string(),
        Some(Stop::Broken(error)) => error.to_string(),
    }
}

fn check(problem: &DynProblem) -> String {
    in_words(Judge::new(problem).check(&DynInput::new(4_u8), &[FIRST]))
}

#[test]
fn each_outcome_names_the_first_party_at_fault() {
    let fragile = program(|input, _, _| match input {
        1 => Err(FailureKind::Crash),
        2 => Err(FailureKind::Timeout),
        _ => Ok(input),
    });
    let wrong_on_4_and_5 = program(|input, _, _| Ok(if input / 2 == 2 { 0 } else { input }));
    let crashes_from_5 =
        program(|input, _, _| if input >= 5 { Err(FailureKind::Crash) } else { Ok(input) });
    let mut problem = problem(Some(fragile), &[wrong_on_4_and_5, crashes_from_5]);
    problem.rules.push(Arc::new(|input| match input.get::<u8>() {
        7 => Err("no rule for 7".into()),
        other => Ok(*other != 3),
    }));
    let outcomes = |problem: &DynProblem| {
        let both = [FIRST, Party::Candidate(1)];
        [0_u8, 1, 2, 3, 5, 6, 7]
            .map(|input| in_words(Judge::new(problem).check(&DynInput::new(input), &both)))
    };
    let (wrong, crash) = ("wrong answer by Candidate(0)", "crash by Candidate(1)");
    assert_eq!(
        outcomes(&problem),
        ["agreed", "crash by Reference", "skipped", "rejected", wrong, crash, "no rule for 7"]
    );
    problem.reference = None;
    assert_eq!(
        outcomes(&problem),
        ["agreed", "agreed", "agreed", "rejected", crash, crash, "no rule for 7"]
    );
}

#[test]
fn a_warm_runner_that_fails_alone_is_dropped_and_not_blamed() {
    let wrong = program(|input, terms, _| Ok(input + u8::from(terms.mode == Mode::Warm)));
    let late =
        program(
            |input, terms, _| {
                if terms.mode == Mode::Warm { Err(FailureKind::Timeout) } else { Ok(input) }
            },
        );
    for candidate in [wrong, late] {
        assert_eq!(check(&problem(Some(right()), &[Arc::clone(&candidate)])), "agreed");
        assert!(!candidate.is_warm());
    }
}

#[test]
fn a_rerun_that_the_reference_cannot_manage_is_no_pass() {
    let tiring =
        program(|input, _, runs| if runs == 2 { Err(FailureKind::Timeout) } else { Ok(input) });
    assert_eq!(
        check(&problem(Some(tiring), &[program(|_, _, _| Ok(0))])),
        "wrong answer by Candidate(0)"
    );
}

#[test]
fn whoever_wavers_is_blamed() {
    let wavering = || program(|input, _, runs| Ok(input + 1 - runs % 2));
    assert_eq!(check(&problem(Some(right()), &[wavering()])), "flaky by Candidate(0)");
    assert!(check(&problem(Some(wavering()), &[right()])).contains("does not agree with itself"));
}

#[test]
fn the_first_stall_is_noted_and_the_next_is_a_failure() {
    // The first run on each input hangs.
    let last = AtomicU8::new(0);
    let stalling = program(move |input, _, _| {
        if last.swap(input, Relaxed) == input { Ok(input) } else { Err(FailureKind::Timeout) }
    });
    let problem = problem(Some(right()), &[stalling]);
    let judge = Judge::new(&problem);
    let outcomes = [4_u8, 5].map(|input| in_words(judge.check(&DynInput::new(input), &[FIRST])));
    assert_eq!(outcomes, ["skipped", "flaky by Candidate(0)"]);
    assert!(judge.stall().is_some_and(|stall| stall.is_unexplained && stall.input == "4"));
}

#[test]
fn a_hang_gets_little_time_while_it_is_shrunk_and_all_of_it_when_confirmed() {
    static LIMITS: Mutex<Vec<Duration>> = Mutex::new(Vec::new());
    let hanging = program(|_, terms, _| {
        LIMITS.lock().unwrap().push(terms.limit);
        Err(FailureKind::Timeout)
    });
    let (problem, input) = (problem(None, &[hanging]), DynInput::new(4_u8));
    let Outcome::Failed(hang) = Judge::new(&problem).run(&input, &[FIRST], Care::Quick) else {
        panic!()
    };
    let judge = Judge::new(&problem).for_shrinking(&hang);
    let Outcome::Failed(shrunk) = judge.run_like(&hang, &input, Care::Quick) else { panic!() };
    assert!(judge.confirm_shrunk(shrunk).unwrap().is_some());
    assert_eq!(LIMITS.lock().unwrap()[..3], [LIMIT, LIMIT / 8, LIMIT]);
}

#[test]
fn a_race_is_judged_by_the_first_to_finish() {
    let candidates = [
        program(|_, _, _| Err(FailureKind::Timeout)),
        right(),
        program(|_, _, _| Ok(0)),
        program(|_, _, _| Err(FailureKind::MemoryLimit)),
        program(|input, _, runs| if runs == 0 { Err(FailureKind::Crash) } else { Ok(input) }),
        right(),
    ];
    let problem = problem(None, &candidates);
    let judge = Judge::new(&problem).lenient(Leniency::Time(LIMIT));
    let (laps, _) = judge.race(&DynInput::new(4_u8), &Vec::from_iter(problem.parties()));
    assert_eq!(
        Vec::from_iter(laps.into_iter().map(|lap| stop_in_words(lap.stop))),
        ["excused timeout", "finished", "wrong answer", "memory limit", "flaky", "finished"]
    );
}

#[test]
fn a_panic_while_a_program_is_run_is_not_the_programs_crash() {
    let mut problem =
        crate::Problem::new("same", 0..=9_u8, |&n| n).solver("panics", |_| panic!("ours")).data;
    assert_eq!(check(&problem), "crash by Candidate(0)");
    problem.is_costly = true;
    assert!(check(&problem).starts_with("twincheck panicked"), "{}", check(&problem));
}

#[test]
fn a_wrong_answer_in_a_race_is_not_flaky_because_its_input_breaks_a_rule() {
    let problem =
        crate::Problem::new("same", 0..=9_u8, |&n| n).valid_if(|&n| n < 4).solver("zero", |_| 0);
    let mut laps =
        Judge::new(&problem.data).race(&DynInput::new(4_u8), &[Party::Reference, FIRST]).0;
    assert_eq!(stop_in_words(laps.remove(1).stop), "wrong answer");
}
