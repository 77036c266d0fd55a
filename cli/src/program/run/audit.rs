//! Chooses the warm runs that are run again cold. A warm run that fails is always run again, but
//! one that passes may hide a failure too.

use std::time::{Duration, Instant};

use crate::tuning::phases::{AUDIT_SHARE, EARLY_RUNS, EARLY_STRIDE, EARLY_TIME};

#[derive(Default)]
pub(super) struct Audits {
    start: Option<Instant>,
    runs: u64,
    spent: Duration,
}

impl Audits {
    /// Counts a warm run, and says whether to audit it.
    pub(super) fn is_due(&mut self) -> bool {
        let elapsed = self.start.get_or_insert_with(Instant::now).elapsed();
        self.runs += 1;
        let is_early = self.runs <= EARLY_RUNS && self.spent < EARLY_TIME;
        is_early && self.runs % EARLY_STRIDE == 1 || self.spent * AUDIT_SHARE < elapsed
    }

    pub(super) fn has_spent(&mut self, time: Duration) {
        self.spent += time;
    }
}
