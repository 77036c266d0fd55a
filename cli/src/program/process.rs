//! Starting, measuring and ending processes, as far as each system allows.

use std::process::{Child, Command, ExitStatus};
use std::time::Duration;
use std::{io, thread};

/// How often a long run is measured. Short ones end before the first look.
pub(super) const TICK: Duration = Duration::from_millis(10);

/// Waits between two looks at a process. Polling works on every system, and pauses in proportion
/// add a tenth at most.
pub(super) fn pause(elapsed: Duration) {
    thread::sleep((elapsed / 10).clamp(Duration::from_micros(50), TICK));
}

/// A child that leads its own process group. Dropping it ends the whole group.
pub(super) struct Group(pub(super) Child);

impl Group {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Group> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.spawn().map(Group)
    }

    /// If the leader has ended: how, and the CPU time of it and its children, where that is known.
    pub(super) fn try_wait(&mut self) -> io::Result<Option<(ExitStatus, Option<Duration>)>> {
        #[cfg(target_os = "linux")]
        match cpu_time_if_ended(self.0.id()) {
            Ok(None) => return Ok(None),
            Ok(cpu) => return Ok(Some((self.0.wait()?, cpu))),
            Err(_) => {}
        }
        Ok(self.0.try_wait()?.map(|status| (status, None)))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        #[cfg(unix)]
        unix::kill_group(self.0.id(), matches!(self.0.try_wait(), Ok(None)));
        let _ = self.0.kill();
        let _ = self.0.wait();
        #[cfg(unix)]
        unix::reap_group(self.0.id());
    }
}

/// Leaves the child to be waited for, so that its id cannot pass to another process.
#[cfg(target_os = "linux")]
#[allow(unsafe_code, reason = "only the raw `waitid` gives a child's times without collecting it")]
fn cpu_time_if_ended(pid: u32) -> io::Result<Option<Duration>> {
    let options = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: both structures are plain integers, for which zeros are valid, and the kernel writes
    // only within them. The field that is read from the union is the one that `waitid` fills.
    let (result, ended, usage) = unsafe {
        let (mut info, mut usage): (libc::siginfo_t, libc::rusage) = std::mem::zeroed();
        let result = libc::syscall(
            libc::SYS_waitid,
            libc::P_PID,
            pid,
            &raw mut info,
            options,
            &raw mut usage,
        );
        (result, info.si_pid(), usage)
    };
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, 1000 * time.tv_usec as u32);
    match result {
        0 => Ok((ended != 0).then(|| time(usage.ru_utime) + time(usage.ru_stime))),
        _ => Err(io::Error::last_os_error()),
    }
}

/// What `/proc` has under this name for each thread of a process.
fn thread_files(pid: u32, name: &str) -> impl Iterator<Item = String> {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.map(move |thread| std::fs::read_to_string(thread.path().join(name)).unwrap_or_default())
}

/// The processes below `pid`, where `/proc` tells.
fn descendants(pid: u32) -> Vec<u32> {
    let mut family = vec![pid];
    let mut next = 0;
    while let Some(parent) = family.get(next) {
        for children in thread_files(*parent, "children") {
            family
                .extend(children.split_whitespace().filter_map(|child| child.parse::<u32>().ok()));
        }
        next += 1;
    }
    family.split_off(1)
}

/// The bytes that `pid` and its descendants hold in memory; 0 where there is no `/proc`.
pub(super) fn resident_bytes(pid: u32) -> u64 {
    bytes_in_status(pid, "VmRSS:")
}

/// The most that they have held. The figure that comes with the exit status would count what this
/// process held at the fork.
pub(super) fn peak_bytes(pid: u32) -> u64 {
    bytes_in_status(pid, "VmHWM:")
}

fn bytes_in_status(pid: u32, field: &str) -> u64 {
    let kibibytes = |pid: u32| -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        status.split_once(field)?.1.split_whitespace().next()?.parse().ok()
    };
    descendants(pid).into_iter().chain([pid]).filter_map(kibibytes).sum::<u64>() << 10
}

/// The longest that any thread still at work, in `pid` or below it, has had to wait for a core.
pub(super) fn time_queued(pid: u32) -> Duration {
    let threads = |pid| thread_files(pid, "status").zip(thread_files(pid, "schedstat"));
    let nanoseconds = |(status, times): (String, String)| {
        times.split(' ').nth(1).filter(|_| status.contains("State:\tR"))?.parse().ok()
    };
    let waits = descendants(pid).into_iter().chain([pid]).flat_map(threads).filter_map(nanoseconds);
    Duration::from_nanos(waits.max().unwrap_or(0))
}

/// Makes orphans of the programs under test our children, so that [`kill_strays`] finds them.
pub(crate) fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Ends whatever this process started and is still running, even if it left its group.
pub(crate) fn kill_strays() {
    #[cfg(unix)]
    descendants(std::process::id()).into_iter().for_each(unix::kill);
}

#[cfg(unix)]
pub(super) mod unix {
    use std::os::fd::{BorrowedFd, RawFd};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use rustix::io::{FdFlags, fcntl_setfd};
    use rustix::process::{self, Pid, Resource, Rlimit, Signal};

    #[allow(unsafe_code, reason = "limits can only be set between fork and exec")]
    pub(in crate::program) fn limit(command: &mut Command, stack: u64, file_size: u64) {
        let limits = [(Resource::Stack, stack), (Resource::Fsize, file_size), (Resource::Core, 0)];
        let limits = limits.map(|(resource, wanted)| {
            let maximum = process::getrlimit(resource).maximum;
            (resource, Rlimit { current: Some(wanted.min(maximum.unwrap_or(wanted))), maximum })
        });
        let set_limits = move || {
            for (resource, limit) in limits {
                // A limit that the system refuses is no reason not to run.
                let _ = process::setrlimit(resource, limit);
            }
            Ok(())
        };
        // SAFETY: the closure only makes `setrlimit` system calls on data that it owns. It neither
        // allocates nor locks, so it is sound in the child of a threaded process.
        unsafe { command.pre_exec(set_limits) };
    }

    /// Lets the child, and no other, inherit these descriptors. They must stay open until it starts.
    #[allow(unsafe_code, reason = "close-on-exec can only be lifted for one child after the fork")]
    pub(in crate::program) fn pass_descriptors(command: &mut Command, descriptors: [RawFd; 2]) {
        let keep_open = move || {
            descriptors.into_iter().try_for_each(|descriptor| {
                // SAFETY: the caller keeps the descriptor open across the fork, and the borrow
                // ends with this call.
                let descriptor = unsafe { BorrowedFd::borrow_raw(descriptor) };
                Ok(fcntl_setfd(descriptor, FdFlags::empty())?)
            })
        };
        // SAFETY: the closure only makes `fcntl` system calls; it neither allocates nor locks.
        unsafe { command.pre_exec(keep_open) };
    }

    pub(super) fn kill(pid: u32) {
        if let Some(pid) = Pid::from_raw(pid as i32) {
            let _ = process::kill_process(pid, Signal::KILL);
        }
    }

    /// Collects the orphans that we adopted from a group that has been killed.
    pub(in crate::program) fn reap_group(leader: u32) {
        if let Some(group) = Pid::from_raw(leader as i32) {
            while process::waitpgid(group, process::WaitOptions::empty()).is_ok() {}
        }
    }

    /// Ends the group that `leader` leads; while it is `alive`, its other descendants too.
    pub(in crate::program) fn kill_group(leader: u32, alive: bool) {
        let strays = if alive { super::descendants(leader) } else { Vec::new() };
        if let Some(leader) = Pid::from_raw(leader as i32) {
            let _ = process::kill_process_group(leader, Signal::KILL);
        }
        strays.into_iter().for_each(kill);
    }
}
