//! Programs that pass judgement: a checker on an output, and a validator on an input.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use twincheck::__private::problem::{Mode, RunError};
use twincheck::FailureKind;

use super::{Finished, Job, Program, ProgramError};
use crate::tuning::limits::HELPER_TIMEOUT;

const KATTIS_ACCEPTS: i32 = 42;
const KATTIS_REJECTS: i32 = 43;
/// Wrong answer, presentation error, extra output, points, early end of file.
const TESTLIB_REJECTS: [i32; 5] = [1, 2, 4, 7, 8];
/// What testlib says for `_pc(score)`, whose exit code is the score, 0 included.
const TESTLIB_PARTIAL: &str = "partially correct";
/// An answer to no problem, and the number of inputs on which a checker gets to refuse it.
const NONSENSE: &str = "-987654321 ?\n";
const NONSENSE_TRIES: u32 = 8;

/// How a checker is called, and what its exit codes mean.
#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum CheckerStyle {
    /// `checker input output answer`; 0 accepts
    #[default]
    Testlib,
    /// `checker input answer feedback_folder < output`; 42 accepts and 43 rejects
    Kattis,
}

pub(crate) struct Checker {
    program: Program,
    style: CheckerStyle,
    nonsense_tries: AtomicU32,
    has_refused: AtomicBool,
}

impl Checker {
    pub(crate) fn new(program: Program, style: CheckerStyle) -> Self {
        Checker { program, style, nonsense_tries: 0.into(), has_refused: false.into() }
    }

    pub(crate) fn name(&self) -> &str {
        self.program.name()
    }

    /// Whether it has accepted everything so far, nonsense too.
    pub(crate) fn accepts_anything(&self) -> bool {
        !self.has_refused.load(Ordering::Relaxed)
    }

    pub(crate) fn judge(&self, input: &str, expected: &str, actual: &str) -> Result<(), RunError> {
        let ask = |output, mode| self.ask(input, expected, output, mode);
        if self.accepts_anything()
            && self.nonsense_tries.fetch_add(1, Ordering::Relaxed) < NONSENSE_TRIES
        {
            // Dying of it is not accepting it.
            let is_refused = !matches!(ask(NONSENSE, Mode::Warm), Ok(None));
            self.has_refused.fetch_or(is_refused, Ordering::Relaxed);
        }
        if matches!(ask(actual, Mode::Warm), Ok(None)) {
            return Ok(());
        }
        let Some(comment) = ask(actual, Mode::Standalone)? else {
            self.program.go_cold();
            return Ok(());
        };
        self.has_refused.store(true, Ordering::Relaxed);
        match ask(expected, Mode::Standalone)? {
            None => {
                let detail = format!("The checker says: {comment}");
                Err(RunError::fault(FailureKind::WrongAnswer, detail))
            }
            Some(comment) => {
                let (name, input) = (self.name().to_owned(), input.to_owned());
                Err(ProgramError::CheckerRejectsReference { name, comment, input }.into())
            }
        }
    }

    /// The checker's reason to reject `output`, or `None` if it accepts it.
    fn ask(
        &self,
        input: &str,
        expected: &str,
        output: &str,
        mode: Mode,
    ) -> Result<Option<String>, ProgramError> {
        let files =
            [("checker.input", input), ("checker.output", output), ("checker.answer", expected)];
        let [input_file, output_file, answer_file] = files.map(|(name, _)| name);
        let (stdin, arguments) = match self.style {
            CheckerStyle::Testlib => ("", [input_file, output_file, answer_file]),
            CheckerStyle::Kattis => (output, [input_file, answer_file, "./"]),
        };
        let job =
            Job { files: &files, arguments: &arguments, ..Job::new(stdin, HELPER_TIMEOUT, mode) };
        let broken = |why| ProgramError::CheckerFailed {
            name: self.name().into(),
            why,
            input: input.into(),
        };
        let run = self.program.run(&job).map_err(|error| broken(error.to_string()))?;
        let comment = format!("{}\n{:.300}", run.excerpt(), run.output).trim().to_owned();
        match self.accepts(&run) {
            Some(accepts) => Ok((!accepts).then_some(comment)),
            None => Err(broken(format!("{}{}\n{comment}", run.status, self.style_advice(&run)))),
        }
    }

    /// `None` if the run gave no verdict.
    fn accepts(&self, run: &Finished) -> Option<bool> {
        match (self.style, run.status.code()) {
            _ if run.is_accident() && !run.errors.starts_with(TESTLIB_PARTIAL) => None,
            (CheckerStyle::Kattis, Some(KATTIS_ACCEPTS)) => Some(true),
            (CheckerStyle::Kattis, code) => (code == Some(KATTIS_REJECTS)).then_some(false),
            _ if run.errors.lines().any(|line| line.starts_with(TESTLIB_PARTIAL)) => Some(false),
            (_, Some(0)) => Some(true),
            (_, code) => TESTLIB_REJECTS.contains(&code?).then_some(false),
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

/// The validator's reason to reject `input`, if it does.
pub(crate) fn validate(validator: &Program, input: &str) -> Result<Option<String>, ProgramError> {
    let broken = |why| ProgramError::ValidatorFailed {
        name: validator.name().into(),
        why,
        input: input.into(),
    };
    let job = Job::new(input, HELPER_TIMEOUT, Mode::Warm);
    let run = validator.run(&job).map_err(|error| broken(error.to_string()))?;
    match run.status.code() {
        _ if run.is_accident() => Err(broken(format!("{}\n{}", run.status, run.excerpt()))),
        Some(0 | KATTIS_ACCEPTS) => Ok(None),
        _ => Ok(Some(run.excerpt().lines().last().unwrap_or_default().to_owned())),
    }
}
