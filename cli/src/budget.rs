//! The one budget of time that the phases of a check share, and the deadline of the phase that is running.
//!
//! That is kept for the whole process, since the search draws on many threads, and knows nothing of it.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use twincheck::__private::support::lock;

use crate::tuning::phases::OVERTIME;

/// Building, the samples and shrinking are not charged to it.
pub(crate) struct Budget {
    whole: Option<Duration>,
    spent: Mutex<Duration>,
}

impl Budget {
    /// With no time, only `--cases` ends a phase.
    pub(crate) fn new(whole: Option<Duration>) -> Budget {
        *lock(&OVERTIME_LEFT) = OVERTIME;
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
        let result = within(time, || phase(time));
        self.charge(start.elapsed().min(time.unwrap_or(Duration::MAX)));
        result
    }

    pub(crate) fn charge(&self, time: Duration) {
        let mut spent = lock(&self.spent);
        *spent = (*spent + time).min(self.whole.unwrap_or(Duration::MAX));
    }
}

/// When the phase that is running must end. It is lifted for shrinking, which has a budget of its own.
static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);

/// For work that is too long to be looked in on only between cases, as drawing a large input is.
pub(crate) fn time_left() -> Duration {
    lock(&DEADLINE).map_or(Duration::MAX, |end| end.saturating_duration_since(Instant::now()))
}

/// What is left of the time by which a check may overrun its deadlines.
static OVERTIME_LEFT: Mutex<Duration> = Mutex::new(OVERTIME);

pub(crate) fn has_overtime() -> bool {
    !lock(&OVERTIME_LEFT).is_zero()
}

/// For work without which a short search would be worth little. It is told how long it may take.
pub(crate) fn with_overtime<T>(work: impl FnOnce(Duration) -> T) -> T {
    let (left, start) = (time_left(), Instant::now());
    let allowed = left.saturating_add(*lock(&OVERTIME_LEFT));
    let result = work(allowed);
    let mut overtime = lock(&OVERTIME_LEFT);
    *overtime = overtime.saturating_sub(start.elapsed().saturating_sub(left));
    result
}

/// Runs a phase that may take `time`.
pub(crate) fn within<T>(time: Option<Duration>, phase: impl FnOnce() -> T) -> T {
    set_deadline(time);
    let result = phase();
    set_deadline(None);
    result
}

pub(crate) fn set_deadline(from_now: Option<Duration>) {
    *lock(&DEADLINE) = from_now.map(|time| Instant::now() + time);
}
