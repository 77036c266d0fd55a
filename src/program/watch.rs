//! Keeps a running program within its limits.

use std::io;
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use super::process::{Group, resident_bytes};
use super::scratch::Scratch;

/// How often a long run is measured. Short ones end before the first look.
pub(super) const TICK: Duration = Duration::from_millis(10);

pub(super) enum End {
    Exited(ExitStatus),
    /// Also when the output has overflowed, which the scratch folder shows.
    OutOfTime,
    OutOfMemory,
    Interrupted,
}

pub(super) struct Watch<'a> {
    pub(super) time: Duration,
    pub(super) memory: u64,
    pub(super) stop: &'a AtomicBool,
}

impl Watch<'_> {
    /// Why the process must be ended now, if it must.
    pub(super) fn verdict(&self, pid: u32, elapsed: Duration, scratch: &Scratch) -> Option<End> {
        if self.stop.load(Ordering::Relaxed) {
            Some(End::Interrupted)
        } else if elapsed >= TICK && resident_bytes(pid) > self.memory {
            Some(End::OutOfMemory)
        } else {
            (elapsed > self.time || elapsed >= TICK && scratch.has_overflowed())
                .then_some(End::OutOfTime)
        }
    }

    pub(super) fn run_cold(
        &self,
        mut command: Command,
        scratch: &Scratch,
    ) -> io::Result<(End, Duration)> {
        let mut group = Group::spawn(&mut command)?;
        let start = Instant::now();
        loop {
            let elapsed = start.elapsed();
            let end = group.0.try_wait()?.map(End::Exited);
            if let Some(end) = end.or_else(|| self.verdict(group.0.id(), elapsed, scratch)) {
                return Ok((end, elapsed));
            }
            // Polling works on every system, and pauses in proportion add a tenth at most.
            thread::sleep((elapsed / 10).clamp(Duration::from_micros(50), TICK));
        }
    }
}
