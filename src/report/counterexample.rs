//! One failure, ready to be shown.

use std::fmt::{self, Display};
use std::path::PathBuf;

use crate::choice::Trace;
use crate::judge::Failure;
use crate::problem::{DynAnswer, DynProblem, Fault, Party};
use crate::source::DynInput;
use crate::support::excerpt::{cut, cut_short, cut_text, first_difference};
use crate::support::folding::folded;

/// How far a failure was shrunk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shrinking {
    Done,
    /// There were none to edit, and its generator has no moves of its own.
    NoChoices,
    /// It, or what it shrank to, does not fail on every run.
    Unsteady,
    /// So another run may give another input.
    OutOfTime,
}

impl Shrinking {
    pub fn remark(self) -> Option<&'static str> {
        Some(match self {
            Shrinking::Done => return None,
            Shrinking::NoChoices => {
                "it was not shrunk, since its generator does not draw it, or cannot tell how it would"
            }
            Shrinking::Unsteady => "it was not fully shrunk, since the failure comes and goes",
            Shrinking::OutOfTime => "shrinking ran out of time, so a smaller input may fail too",
        })
    }
}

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
    pub shrinking: Shrinking,
    /// A trace that draws it, or the last input before the generator's own moves.
    pub trace: Option<Trace>,
    /// The prints of inputs that are next to it, and pass.
    pub passing: Vec<String>,
    /// The solver's panics at other places, which were met while this one was shrunk.
    pub others: Vec<DynCounterexample>,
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
            depiction: problem
                .depict
                .map(|depict| depict(problem, input.value(), answers, &fault).text),
            explanation: explain.map(|explain| explain(input.value())),
            origin: origin.to_owned(),
            shrinking: Shrinking::Done,
            trace: None,
            passing: Vec::new(),
            others: Vec::new(),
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
        writeln!(f, "\ninput:\n{}\n", cut_text(&folded(&self.text)))?;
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
        if !self.passing.is_empty() {
            let passing = Vec::from_iter(self.passing.iter().map(|input| cut_short(input)));
            writeln!(f, "\nit passes on:\n{}", passing.join("\n"))?;
        }
        if let Some(remark) = self.shrinking.remark() {
            writeln!(f, "\n{remark}")?;
        }
        match &self.saved {
            Some(Ok(path)) => {
                writeln!(f, "\nsaved as {}, and tried first from now on", path.display())?
            }
            Some(Err(reason)) => writeln!(f, "\nnot saved: {reason}")?,
            None => {}
        }
        self.others.iter().try_for_each(|other| write!(f, "\n{other}"))
    }
}
