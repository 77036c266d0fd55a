//! A program that passes judgement on an output, in testlib's format or in that of ICPC's packages.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use regex::Captures;
use twincheck::__private::problem::{Mode, RunError};
use twincheck::FailureKind;

use super::function::pattern;
use super::{Finished, Job, Program, ProgramError};
use crate::tuning::limits::HELPER_TIMEOUT;

pub(super) const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;
/// Wrong answer, presentation error, extra output, points, early end of file.
const TESTLIB_REJECTS: [i32; 5] = [1, 2, 4, TESTLIB_POINTS, 8];
const TESTLIB_POINTS: i32 = 7;
/// What comes before the score of `quitp`, and before that of `_pc`, whose exit code is the score itself.
const POINTS_LABEL: &str = "points ";
const PARTIAL_LABEL: &str = "partially correct";
/// Scores are printed with ten decimals, and may have been worked out in another order.
const SCORE_ERROR: f64 = 1e-9;
/// Where a Kattis checker gives its reasons, best first.
const FEEDBACK_FILES: [&str; 3] = ["judgemessage.txt", "judgeerror.txt", "teammessage.txt"];

/// An answer to no problem, and the number of inputs on which a checker gets to refuse it.
const NONSENSE: &str = "-987654321 ?\n";
const NONSENSE_TRIES: u32 = 8;

/// How a checker is called, and what its exit codes mean.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum CheckerStyle {
    /// `checker input output answer`; 0 accepts
    #[default]
    Testlib,
    /// `checker input answer feedback_folder [arguments] < output`; 42 accepts and 43 rejects
    Kattis,
}

/// What a checker gets as the right answer.
#[derive(Clone, Copy)]
pub(crate) enum Answer<'a> {
    /// The reference's, which must pass as an output too.
    Output(&'a str),
    /// A sample's, which may hold only what the checker needs, such as the optimum.
    File(&'a str),
    Unknown,
}

/// What one run of a checker says.
enum Ruling {
    Accepted,
    Rejected(String),
    Scored(f64, String),
}

/// How it has taken nonsense.
#[derive(Default)]
struct Probes {
    tries: AtomicU32,
    has_accepted: AtomicBool,
    has_refused: AtomicBool,
}

pub(crate) struct Checker {
    program: Program,
    style: CheckerStyle,
    /// With an answer, and with none.
    probes: [Probes; 2],
    /// Whether it has been trusted with an output that is not just the answer.
    has_decided: AtomicBool,
    needs_answer: AtomicBool,
    /// Whether it has passed an output with no answer, and would not with a wrong one.
    reads_answer: AtomicBool,
}

impl Checker {
    pub(crate) fn new(program: Program, style: CheckerStyle) -> Self {
        let (probes, has_decided, needs_answer, reads_answer) = Default::default();
        Checker { program, style, probes, has_decided, needs_answer, reads_answer }
    }

    pub(crate) fn name(&self) -> &str {
        self.program.name()
    }

    /// Whether it has accepted nonsense, and refused nothing so far.
    pub(crate) fn accepts_anything(&self) -> bool {
        self.probes.iter().any(|probes| {
            probes.has_accepted.load(Ordering::Relaxed)
                && !probes.has_refused.load(Ordering::Relaxed)
        })
    }

    /// Whether some of its work was left undone for want of an answer.
    pub(crate) fn reads_answer(&self) -> bool {
        self.reads_answer.load(Ordering::Relaxed)
    }

    /// Whether some output has passed on nothing but its word.
    pub(crate) fn has_decided(&self) -> bool {
        self.has_decided.load(Ordering::Relaxed)
    }

    /// Whether it has proved unable to judge by itself.
    pub(crate) fn needs_answer(&self) -> bool {
        self.needs_answer.load(Ordering::Relaxed)
    }

    pub(crate) fn judge(
        &self,
        input: &str,
        answer: Answer<'_>,
        actual: &str,
    ) -> Result<(), RunError> {
        let objection = |output, mode| self.objection(input, answer, output, mode);
        let probes = &self.probes[usize::from(matches!(answer, Answer::Unknown))];
        let is_probed = probes.tries.load(Ordering::Relaxed) < NONSENSE_TRIES;
        probes.tries.fetch_add(is_probed.into(), Ordering::Relaxed);
        if is_probed && !probes.has_refused.load(Ordering::Relaxed) {
            // Dying of one shows nothing, since it may parse an output and then accept whatever that says.
            for nonsense in [NONSENSE.to_owned()].into_iter().chain(with_wrong_numbers(actual)) {
                match self.objection(input, answer, &nonsense, Mode::Warm) {
                    Ok(None) => probes.has_accepted.store(true, Ordering::Relaxed),
                    Ok(Some(_)) => probes.has_refused.store(true, Ordering::Relaxed),
                    Err(_) => {}
                }
            }
        }
        let is_the_answer = !matches!(answer, Answer::Unknown)
            && answer.text().split_whitespace().eq(actual.split_whitespace());
        self.has_decided.fetch_or(!is_the_answer, Ordering::Relaxed);
        if matches!(objection(actual, Mode::Warm), Ok(None)) {
            if is_probed {
                self.learn_use_of_answer(input, answer, actual);
            }
            return Ok(());
        }
        let ruling = objection(actual, Mode::Standalone);
        if matches!(ruling, Ok(None)) {
            self.program.go_cold();
            return Ok(());
        }
        // If it takes the output once that is also the answer, it was the lack of one that it minded.
        if let Answer::Unknown = answer
            && let Ok(Ruling::Accepted | Ruling::Scored(..)) =
                self.ask(input, actual, actual, Mode::Standalone)
        {
            self.needs_answer.store(true, Ordering::Relaxed);
            return Err(ProgramError::CheckerNeedsAnswer(self.name().to_owned()).into());
        }
        let mut detail = format!("The checker says: {}", ruling?.unwrap_or_default());
        probes.has_refused.store(true, Ordering::Relaxed);
        match answer {
            Answer::Unknown => {
                detail += "\nIts answer file was empty, since there is no reference."
            }
            Answer::File(text) if !is_the_answer => {
                if !matches!(objection(text, Mode::Standalone), Ok(None)) {
                    detail += "\nIt would not take the sample's answer file as an output either.";
                }
            }
            Answer::File(text) | Answer::Output(text) => {
                if let Some(comment) = objection(text, Mode::Standalone)? {
                    let (name, input) = (self.name().to_owned(), input.to_owned());
                    return Err(
                        ProgramError::CheckerRejectsReference { name, comment, input }.into()
                    );
                }
            }
        }
        Err(RunError::fault(FailureKind::WrongAnswer, detail))
    }

    /// Asks again about an `output` that has passed: a sample's with no answer, and any other with a wrong one.
    fn learn_use_of_answer(&self, input: &str, answer: Answer<'_>, output: &str) {
        let (other, lesson) = match answer {
            Answer::Output(_) => return,
            Answer::File(_) => ("", &self.needs_answer),
            Answer::Unknown => (NONSENSE, &self.reads_answer),
        };
        let passes = matches!(self.ask(input, other, output, Mode::Warm), Ok(Ruling::Accepted));
        lesson.fetch_or(!passes, Ordering::Relaxed);
    }

    /// The checker's reason to reject `output`, or `None` if it accepts it. A score is full if it is that
    /// of the answer.
    fn objection(
        &self,
        input: &str,
        answer: Answer<'_>,
        output: &str,
        mode: Mode,
    ) -> Result<Option<String>, ProgramError> {
        let ask = |output| self.ask(input, answer.text(), output, mode);
        let (score, comment) = match ask(output)? {
            Ruling::Accepted => return Ok(None),
            Ruling::Rejected(comment) => return Ok(Some(comment)),
            Ruling::Scored(score, comment) => (score, comment),
        };
        let full = if let Answer::Unknown = answer { None } else { Some(ask(answer.text())?) };
        let why = match full {
            Some(Ruling::Accepted) => return Ok(Some(comment)),
            // An answer file that is no output scores nothing, as a wrong output does.
            Some(Ruling::Scored(full, _)) if full > 0.0 || matches!(answer, Answer::Output(_)) => {
                let margin = SCORE_ERROR * full.abs().max(1.0);
                if score <= full + margin {
                    return Ok((score < full - margin)
                        .then(|| format!("{comment}\nThe answer gets {full}.")));
                }
                format!("it gives the program {score} points, and the answer only {full}")
            }
            _ => {
                format!("it gives a score, and no right output shows what a full one is\n{comment}")
            }
        };
        Err(self.failure(input, why))
    }

    fn failure(&self, input: &str, why: String) -> ProgramError {
        ProgramError::CheckerFailed { name: self.name().into(), why, input: input.into() }
    }

    fn ask(
        &self,
        input: &str,
        expected: &str,
        output: &str,
        mode: Mode,
    ) -> Result<Ruling, ProgramError> {
        let files =
            [("checker.input", input), ("checker.output", output), ("checker.answer", expected)];
        let [input_file, output_file, answer_file] = files.map(|(name, _)| name);
        let (stdin, arguments) = match self.style {
            CheckerStyle::Testlib => ("", [input_file, output_file, answer_file]),
            CheckerStyle::Kattis => (output, [input_file, answer_file, "./"]),
        };
        let job =
            Job { files: &files, arguments: &arguments, ..Job::new(stdin, HELPER_TIMEOUT, mode) };
        let run = self.program.run(&job).map_err(|error| self.failure(input, error.to_string()))?;
        let feedback = FEEDBACK_FILES.iter().find_map(|name| run.written(name));
        let comment =
            format!("{}\n{:.300}", run.excerpt(), feedback.as_ref().unwrap_or(&run.output))
                .trim()
                .to_owned();
        self.ruling(&run, comment.clone()).ok_or_else(|| {
            self.failure(input, format!("{}{}\n{comment}", run.status, self.style_advice(&run)))
        })
    }

    /// `None` if the run gave no verdict.
    fn ruling(&self, run: &Finished, comment: String) -> Option<Ruling> {
        let after = |label| run.errors.lines().find_map(|line| line.strip_prefix(label));
        let scored = |rest: &str| {
            let score = rest
                .split([' ', '(', ')'])
                .find(|word| !word.is_empty())
                .and_then(|word| word.parse().ok());
            Some(score.map_or(Ruling::Rejected(comment.clone()), |score| {
                Ruling::Scored(score, comment.clone())
            }))
        };
        match (self.style, run.status.code()?, after(PARTIAL_LABEL)) {
            (CheckerStyle::Testlib, _, Some(rest)) => scored(rest),
            _ if run.is_accident() => None,
            (CheckerStyle::Kattis, KATTIS_ACCEPTS, _) | (CheckerStyle::Testlib, 0, _) => {
                Some(Ruling::Accepted)
            }
            (CheckerStyle::Kattis, code, _) => {
                (code == KATTIS_REJECTS).then_some(Ruling::Rejected(comment))
            }
            (_, TESTLIB_POINTS, _) => scored(after(POINTS_LABEL).unwrap_or_default()),
            (_, code, _) => TESTLIB_REJECTS.contains(&code).then_some(Ruling::Rejected(comment)),
        }
    }

    fn style_advice(&self, run: &Finished) -> &'static str {
        match (self.style, run.status.code()) {
            (CheckerStyle::Testlib, Some(KATTIS_ACCEPTS | KATTIS_REJECTS)) => {
                "; if it is in the Kattis style, add --checker-style kattis"
            }
            _ => "",
        }
    }
}

/// Nonsense in the layout of `output`, if that has numbers.
fn with_wrong_numbers(output: &str) -> Option<String> {
    let mut wrong = (987_654_321_u64..).step_by(7);
    let text = pattern(r"-?\b\d+\b")
        .replace_all(output, |_: &Captures<'_>| wrong.next().unwrap_or(0).to_string());
    (text != output).then(|| text.into_owned())
}

impl<'a> Answer<'a> {
    fn text(self) -> &'a str {
        match self {
            Answer::Output(text) | Answer::File(text) => text,
            Answer::Unknown => "",
        }
    }
}
