//! The one policy on time-outs: how long a run may take, and what it means when it takes longer.
//!
//! | Who runs out of time | What comes of it |
//! |---|---|
//! | The reference | The input is skipped. If that cost the process, it is an error |
//! | A candidate, on every rerun | A failure |
//! | A candidate, only on a warm runner | It runs cold from then on |
//! | A candidate, only on some runs | The first time is a [`Stall`], which may be the machine's fault. The next is a flaky failure |
//! | A candidate that is known to hang, within a shortened limit | It gets the whole limit before that is believed |
//! | A candidate, while a failure is shrunk, only on some runs | The smaller input is not taken |
//! | A measured run | It runs again with the machine to itself. If it is slow again, that is a failure, unless the judge is [lenient](Leniency) |

use std::time::{Duration, Instant};

use super::Judge;
use super::outcome::Failure;
use crate::problem::{FailureKind, Fault, Mode, Party, Terms};
use crate::source::Value;
use crate::support::excerpt::cut_text;
use crate::tuning::judge::{
    CONFIRMING_LIMIT, DEFAULT_LIMIT, FUNCTION_PATIENCE, IMPATIENCE, PROGRAM_PATIENCE,
    REFERENCE_FACTOR, STALL_RATIO,
};

/// How far the result of a run must be trusted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Care {
    /// A failure will be rerun, so the run may be warm, be declined, or be stopped early.
    Quick,
    /// As the user would run it by hand, with the whole limit.
    Full,
}

/// The limits that a measured run may break without failing. It is stopped after the given time.
#[derive(Clone, Copy)]
pub enum Leniency {
    None,
    Time(Duration),
    TimeAndMemory(Duration),
}

/// A time-out that did not come again.
#[derive(Clone)]
pub struct Stall {
    pub solver: String,
    pub input: String,
    /// Whether the run is otherwise so quick that noise cannot explain it. It was then a hang or a
    /// frozen machine, and since nothing tells which, there is no verdict.
    pub is_unexplained: bool,
}

impl Judge<'_> {
    pub fn lenient(self, leniency: Leniency) -> Self {
        Judge { leniency, ..self }
    }

    /// The judge for shrinking `failure`, which need not wait long for a hang to come again.
    pub fn for_shrinking(&self, failure: &Failure) -> Self {
        let is_endless =
            matches!(failure.fault.kind, FailureKind::Timeout | FailureKind::OutputLimit);
        // A fault on one of those would come again on every input after it.
        let dirtying = if self.is_dirtying(&failure.input) { &[] } else { self.dirtying };
        self.but(self.standard, is_endless.then_some(failure.party).or(self.hung))
            .dirtying_with(dirtying)
    }

    #[inline]
    pub(super) fn terms(&self, party: Party, input: &dyn Value, care: Care) -> Terms {
        // Only a monitor can stop a Rust function.
        match self.monitor.is_none() && !self.problem.is_costly {
            true => Terms { may_panic: self.problem.has_same_panics, ..Terms::UNLIMITED },
            false => self.limited_terms(party, input, care),
        }
    }

    #[inline]
    fn limited_terms(&self, party: Party, input: &dyn Value, care: Care) -> Terms {
        let (has_hung, is_quick) = (self.hung == Some(party), care == Care::Quick);
        let limit = match self.problem.solver(party).time_limit(input) {
            Some(own) if has_hung && is_quick => (own / IMPATIENCE).max(PROGRAM_PATIENCE).min(own),
            Some(own) => own,
            None => {
                let default = if has_hung { CONFIRMING_LIMIT } else { DEFAULT_LIMIT };
                let whole = match (party, self.problem.timeout) {
                    (Party::Reference, Some(own)) => own.saturating_mul(REFERENCE_FACTOR),
                    (Party::Reference, None) => default * REFERENCE_FACTOR,
                    (Party::Candidate(_), own) => own.unwrap_or(default),
                };
                if has_hung && is_quick { whole.min(FUNCTION_PATIENCE) } else { whole }
            }
        };
        let mode = if is_quick { Mode::Warm } else { Mode::Standalone };
        Terms { mode, limit, may_decline: is_quick, may_panic: self.problem.has_same_panics }
    }

    /// How long a measured run may take.
    pub fn measuring_limit(&self, party: Party, input: &dyn Value) -> Duration {
        match self.leniency {
            Leniency::None => self.limited_terms(party, input, Care::Full).limit,
            Leniency::Time(limit) | Leniency::TimeAndMemory(limit) => limit,
        }
    }

    /// Whether a measured run with this fault has only been slow, or large.
    pub(super) fn excuses(&self, fault: &Fault) -> bool {
        matches!(
            (self.leniency, fault.kind),
            (Leniency::Time(_) | Leniency::TimeAndMemory(_), FailureKind::Timeout)
                | (Leniency::TimeAndMemory(_), FailureKind::MemoryLimit)
        )
    }

    /// Whether the run that timed out now ends well within its limit.
    pub(super) fn is_quick(&self, timed_out: &Failure) -> bool {
        let (party, input, start) = (timed_out.party, timed_out.input.value(), Instant::now());
        self.run_one(party, input, Care::Quick).is_ok()
            && start.elapsed() * STALL_RATIO < self.terms(party, input, Care::Full).limit
    }

    /// Notes the first time-out that does not repeat. False for any other failure.
    pub(super) fn notes_stall(&self, unrepeated: &Failure) -> bool {
        let stall = || Stall {
            solver: self.problem.name_of(unrepeated.party).to_owned(),
            input: cut_text(&self.problem.inputs.print(&unrepeated.input)),
            is_unexplained: self.is_quick(unrepeated),
        };
        unrepeated.fault.kind == FailureKind::Timeout && self.stall.set(stall()).is_ok()
    }

    pub fn stall(&self) -> Option<&Stall> {
        self.stall.get()
    }
}
