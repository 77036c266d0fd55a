//! One failure, ready to be shown.

use std::fmt::{self, Display};
use std::path::PathBuf;

use crate::judge::Failure;
use crate::problem::{DynAnswer, DynProblem, Fault, Party};
use crate::source::DynInput;
use crate::support::excerpt::{cut, cut_text, first_difference};

/// An input on which a solver fails. It prints as a full account of the failure.
pub struct DynCounterexample {
    pub party: Party,
    pub solver: String,
    pub fault: Fault,
    pub input: DynInput,
    /// The input as its generator prints it.
    pub text: String,
    pub expected: Option<DynAnswer>,
    pub actual: Option<DynAnswer>,
    /// Shown in place of the input and the answers.
    pub depiction: Option<String>,
    pub explanation: Option<String>,
    /// The stage of the search that found it.
    pub origin: String,
    /// How many inputs the solver had been checked on, up to and with the one that failed.
    pub case: u64,
    /// Whether a time limit cut shrinking short, so that another run may give another input.
    pub shrink_timed_out: bool,
    /// Where it was saved or why it could not be, if saving was asked for.
    pub saved: Option<Result<PathBuf, String>>,
}

impl DynCounterexample {
    pub fn new(problem: &DynProblem, failure: Failure, origin: &str, case: u64) -> Self {
        let Failure { input, party, fault, expected, actual } = failure;
        let answers = [&expected, &actual].map(|answer| answer.as_ref().map(DynAnswer::value));
        let explain = problem.explain.as_ref().filter(|_| party != Party::Reference);
        DynCounterexample {
            solver: problem.name_of(party).to_owned(),
            text: problem.inputs.print(&input),
            depiction: problem.depict.map(|depict| depict(input.value(), answers[0], answers[1])),
            explanation: explain.map(|explain| explain(input.value())),
            origin: origin.to_owned(),
            shrink_timed_out: false,
            saved: None,
            party,
            fault,
            input,
            expected,
            actual,
            case,
        }
    }

    fn write_input_and_answers(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\ninput:\n{}\n", cut_text(&self.text))?;
        for (label, answer) in [("expected: ", &self.expected), ("actual:   ", &self.actual)] {
            if let Some(answer) = answer {
                writeln!(f, "{label}{}", cut(answer.value()))?;
            }
        }
        match (&self.expected, &self.actual, &*self.fault.detail) {
            (Some(expected), Some(actual), "") => {
                f.write_str(&first_difference(expected.value(), actual.value()))
            }
            _ => Ok(()),
        }
    }
}

impl Display for DynCounterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { solver, origin, fault, .. } = self;
        writeln!(f, "`{solver}`: {} (found by: {origin})", fault.kind)?;
        match &self.depiction {
            Some(depiction) => writeln!(f, "\n{}\n", cut_text(depiction))?,
            None => self.write_input_and_answers(f)?,
        }
        if !fault.detail.is_empty() {
            writeln!(f, "{}", fault.detail.trim_end())?;
        }
        if !fault.printed.is_empty() {
            writeln!(f, "\nit printed:\n{}", cut_text(&fault.printed))?;
        }
        if let Some(explanation) = &self.explanation {
            writeln!(f, "\n{}", explanation.trim_end())?;
        }
        if self.shrink_timed_out {
            writeln!(f, "\nshrinking ran out of time, so a smaller input may fail too")?;
        }
        match &self.saved {
            Some(Ok(path)) => {
                writeln!(f, "\nsaved as {}, and tried first from now on", path.display())
            }
            Some(Err(reason)) => writeln!(f, "\nnot saved: {reason}"),
            None => Ok(()),
        }
    }
}
