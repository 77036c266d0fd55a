//! Keeps a running program within its limits.

use std::cell::Cell;
use std::io;
use std::process::ExitStatus;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use twincheck::__private::problem::Usage;

use super::scratch::Scratch;
use crate::program::process::{Group, TICK, pause, peak_bytes, resident_bytes, time_queued};
use crate::tuning::limits::MOST_STRETCH;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Exited(ExitStatus),
    /// Also when the output has overflowed, which the scratch folder shows.
    OutOfTime,
    OutOfMemory,
    Interrupted,
}

/// The limits of one run.
pub(super) struct Watch<'a> {
    time: Duration,
    memory: u64,
    stop: &'a AtomicBool,
    /// How long the run is known to have waited for a core.
    queued: Cell<Duration>,
}

impl<'a> Watch<'a> {
    pub(super) fn new(time: Duration, memory: u64, stop: &'a AtomicBool) -> Self {
        Watch { time, memory, stop, queued: Cell::default() }
    }

    #[cfg(unix)]
    pub(super) fn with_time(&self, time: Duration) -> Self {
        Watch::new(time, self.memory, self.stop)
    }

    /// Why the process must be ended now, if it must.
    pub(super) fn verdict(&self, pid: u32, elapsed: Duration, scratch: &Scratch) -> Option<End> {
        if self.stop.load(Ordering::Relaxed) {
            Some(End::Interrupted)
        } else if elapsed >= TICK && resident_bytes(pid) > self.memory {
            Some(End::OutOfMemory)
        } else {
            (self.is_late(pid, elapsed) || elapsed >= TICK && scratch.flooded().is_some())
                .then_some(End::OutOfTime)
        }
    }

    /// Time spent waiting for a core is the machine's, and is not held against the program.
    fn is_late(&self, pid: u32, elapsed: Duration) -> bool {
        if elapsed > self.time / 2 {
            self.queued.set(self.queued.get().max(time_queued(pid)));
        }
        elapsed.saturating_sub(self.queued.get()).max(elapsed / MOST_STRETCH) > self.time
    }

    pub(super) fn wait_for(
        &self,
        mut group: Group,
        scratch: &Scratch,
        wants_peak: bool,
    ) -> io::Result<(End, Usage)> {
        let (start, pid, mut peak) = (Instant::now(), group.0.id(), 0);
        loop {
            let elapsed = start.elapsed();
            peak = if wants_peak { peak_bytes(pid).max(peak) } else { 0 };
            let (status, cpu) = group.try_wait()?.unzip();
            if let Some(end) =
                status.map(End::Exited).or_else(|| self.verdict(pid, elapsed, scratch))
            {
                let cpu = cpu.flatten().unwrap_or(elapsed);
                return Ok((end, Usage { elapsed, cpu, peak_bytes: peak }));
            }
            pause(elapsed);
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::process::Command;
    use std::thread;

    use super::*;

    #[test]
    fn waiting_for_a_core_does_not_count_but_sleeping_does() {
        let (stop, second) = (AtomicBool::new(false), Duration::from_secs(1));
        let sleeper = Group::spawn(Command::new("sleep").arg("60")).unwrap();
        let watch = Watch::new(100 * second, 0, &stop);
        assert!(watch.is_late(sleeper.0.id(), 150 * second));
        watch.queued.set(1000 * second);
        assert!(!watch.is_late(sleeper.0.id(), 150 * second));
        assert!(watch.is_late(sleeper.0.id(), 401 * second));
    }

    #[test]
    fn more_threads_than_cores_are_seen_to_wait() {
        let done = AtomicBool::new(false);
        let has_waited = thread::scope(|scope| {
            for _ in 0..2 * thread::available_parallelism().unwrap().get() {
                scope.spawn(|| {
                    while !done.load(Ordering::Relaxed) {
                        std::hint::spin_loop()
                    }
                });
            }
            let has_waited = (0..500).any(|_| {
                thread::sleep(TICK);
                time_queued(std::process::id()) > Duration::ZERO
            });
            done.store(true, Ordering::Relaxed);
            has_waited
        });
        assert_eq!(has_waited, std::path::Path::new("/proc/self/schedstat").exists());
    }
}
