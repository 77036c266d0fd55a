//! What the judge can find.

use super::error::Error;
use crate::memory::OUT_OF_BOUNDS;
use crate::problem::{DynAnswer, FailureKind, Fault, Party};
use crate::source::DynInput;

/// The verdict on one input.
pub enum Outcome {
    /// With the reference's answer, if there is one and it was not only recalled.
    Agreed(Option<DynAnswer>),
    /// The input is not legal.
    Rejected,
    /// There is no verdict on this input, which is nobody's fault.
    Skipped,
    Failed(Box<Failure>),
    Broken(Error),
}

/// A fault, with who had it and on which input.
pub struct Failure {
    pub input: DynInput,
    pub party: Party,
    pub fault: Fault,
    pub expected: Option<DynAnswer>,
    pub actual: Option<DynAnswer>,
}

impl Failure {
    /// One that has no answers to show.
    pub fn new(input: &DynInput, party: Party, fault: Fault) -> Box<Failure> {
        Box::new(Failure { input: input.clone(), party, fault, expected: None, actual: None })
    }

    pub fn has_strayed(&self) -> bool {
        self.fault.detail.starts_with(OUT_OF_BOUNDS)
    }

    /// Whether shrinking may take this failure in place of `original`. It must be of the same solver and kind, and
    /// a panic must be at the same place. A wrong value must not turn into a mere difference of format, nor a
    /// stray access into another crash.
    pub fn is_like(&self, original: &Failure) -> bool {
        let (own, first) = (&self.fault, &original.fault);
        // An endless recursion ends now in a time-out and now in a crash.
        let is_of_kind = own.kind == first.kind
            && (first.panic.is_none() || own.panic == first.panic)
            || own.is_fatal && first.is_fatal;
        self.party == original.party
            && (is_of_kind || first.kind == FailureKind::Flaky)
            && (first.is_cosmetic || !own.is_cosmetic)
            && (self.has_strayed() || !original.has_strayed())
    }
}
