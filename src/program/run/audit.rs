//! Chooses the warm runs that are run again cold. A warm run that fails is always run again, but
//! one that passes may hide a failure too.

use std::time::{Duration, Instant};

/// At the start, where the edge cases are, every third run is audited, within these limits.
const EARLY_STRIDE: u64 = 3;
const EARLY_RUNS: u64 = 96;
const EARLY_TIME: Duration = Duration::from_secs(1);
/// After that, audits take one part in this many of the time.
const SHARE: u32 = 16;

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
        is_early && self.runs % EARLY_STRIDE == 1 || self.spent * SHARE < elapsed
    }

    pub(super) fn has_spent(&mut self, time: Duration) {
        self.spent += time;
    }
}
