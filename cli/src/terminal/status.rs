//! Exit codes.

use twincheck::__private::report::{DynReport, Verdict};

/// How a command ended, in order of precedence. The value is the exit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Agreed = 0,
    Counterexample = 1,
    NoVerdict = 2,
    Interrupted = 130,
}

impl Status {
    pub(crate) fn of(report: &DynReport) -> Status {
        match report.verdict() {
            Verdict::Agreed(_) | Verdict::NoFailure(_) => Status::Agreed,
            Verdict::Failed => Status::Counterexample,
            Verdict::Thin(_) | Verdict::Error(_) => Status::NoVerdict,
            Verdict::Interrupted => Status::Interrupted,
        }
    }
}
