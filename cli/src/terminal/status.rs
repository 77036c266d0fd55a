//! Exit codes.

use twincheck::__private::report::DynReport;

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
        match report {
            DynReport { interrupted: true, .. } => Status::Interrupted,
            DynReport { error: Some(_), .. } => Status::NoVerdict,
            _ if report.counterexamples.is_empty() => Status::Agreed,
            _ => Status::Counterexample,
        }
    }
}
