//! The one budget of time that the phases of a check share.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use twincheck::__private::support::lock;

use crate::terminal::progress;

/// Building, the samples and shrinking are not charged to it.
pub(crate) struct Budget {
    whole: Option<Duration>,
    spent: Mutex<Duration>,
}

impl Budget {
    /// With no time, only `--cases` ends a phase.
    pub(crate) fn new(whole: Option<Duration>) -> Budget {
        progress::renew_overtime();
        Budget { whole, spent: Mutex::default() }
    }

    pub(crate) fn spent(&self) -> Duration {
        *lock(&self.spent)
    }

    /// So many hundredths of what is left.
    pub(crate) fn share(&self, percent: u32) -> Option<Duration> {
        Some(self.whole?.saturating_sub(self.spent()) * percent / 100)
    }

    /// Runs a phase that gets `percent` of what is left. It is charged no more than that, so that a run which was
    /// under way at its end does not cost the next phase its turn.
    pub(crate) fn spend<T>(&self, percent: u32, phase: impl FnOnce(Option<Duration>) -> T) -> T {
        let (time, start) = (self.share(percent), Instant::now());
        let result = progress::within(time, || phase(time));
        self.charge(start.elapsed().min(time.unwrap_or(Duration::MAX)));
        result
    }

    pub(crate) fn charge(&self, time: Duration) {
        let mut spent = lock(&self.spent);
        *spent = (*spent + time).min(self.whole.unwrap_or(Duration::MAX));
    }
}
