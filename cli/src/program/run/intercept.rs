//! Has Linux ask us about each file that a program opens, and answers from a [`View`].
//!
//! A seccomp filter pauses the call, and a thread of ours lets it go on, makes it fail, or hands it
//! another file. That serves honest programs. What keeps files safe is Landlock, in `confine`.
#![allow(unsafe_code, reason = "seccomp's notifications have no safe wrapper")]

use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use libc::{c_int, c_long, seccomp_notif, sock_filter};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

use super::view::{Access, Answer, View};

/// The audit number of this processor, and its calls that open a file by name.
#[cfg(target_arch = "x86_64")]
const CALLS: (u32, &[c_long]) = (0xC000_003E, &[libc::SYS_openat, libc::SYS_open, libc::SYS_creat]);
#[cfg(target_arch = "aarch64")]
const CALLS: (u32, &[c_long]) = (0xC000_00B7, &[libc::SYS_openat]);
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const CALLS: (u32, &[c_long]) = (0, &[]);
/// The first kernel that can hand over a file and answer in one step.
const LEAST_KERNEL: [u32; 2] = [5, 14];

/// Starts the thread that answers. The thread that calls the result is then asked about, and so is
/// every process that it starts.
pub(super) fn prepare(view: Arc<View>) -> io::Result<impl FnOnce() + Send> {
    // Sending on this must not allocate: the allocator may open a file, with nobody yet to answer.
    let (sender, receiver) = mpsc::sync_channel(1);
    let is_possible = !CALLS.1.is_empty() && kernel_version() >= LEAST_KERNEL;
    thread::Builder::new().spawn(move || {
        if let Ok((listener, launcher)) = receiver.recv() {
            serve(&listener, launcher, &view);
        }
    })?;
    Ok(move || {
        if is_possible && let Some(listener) = install_filter() {
            let _ = sender.send((listener, rustix::thread::gettid().as_raw_pid() as u32));
        }
    })
}

fn kernel_version() -> [u32; 2] {
    let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    let mut numbers = release.split(['.', '-']).map(|number| number.parse().unwrap_or(0));
    [(); 2].map(|()| numbers.next().unwrap_or(0))
}

fn install_filter() -> Option<OwnedFd> {
    let step = |code: u32, k: u32, if_so: usize, if_not: usize| sock_filter {
        code: code as u16,
        jt: if_so as u8,
        jf: if_not as u8,
        k,
    };
    let load =
        |offset: usize| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset as u32, 0, 0);
    let skip =
        |value, if_equal, if_not| step(libc::BPF_JMP | libc::BPF_JEQ, value, if_equal, if_not);
    let (processor, calls) = (CALLS.0, [CALLS.1, &[libc::SYS_memfd_create]].concat());
    let mut filter = vec![
        load(std::mem::offset_of!(libc::seccomp_data, arch)),
        skip(processor, 0, calls.len() + 1),
        load(std::mem::offset_of!(libc::seccomp_data, nr)),
    ];
    filter.extend(calls.iter().enumerate().map(|(at, &it)| skip(it as u32, calls.len() - at, 0)));
    let verdicts = [libc::SECCOMP_RET_ALLOW, libc::SECCOMP_RET_USER_NOTIF];
    filter.extend(verdicts.map(|verdict| step(libc::BPF_RET, verdict, 0, 0)));

    rustix::thread::set_no_new_privs(true).ok()?;
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // Without the second flag, some kernels slow the program down to guard against speculation.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` and the instructions that it points to outlive the call, which only reads.
    let listener = unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    };
    // SAFETY: a result that is not negative is a new descriptor, which nothing else owns.
    (listener >= 0).then(|| unsafe { OwnedFd::from_raw_fd(listener as c_int) })
}

/// Answers until the launcher and all that it started are gone.
fn serve(listener: &OwnedFd, launcher: u32, view: &View) {
    loop {
        let mut waiting = [PollFd::new(listener, PollFlags::IN)];
        if poll(&mut waiting, None).is_ok() && !waiting[0].revents().contains(PollFlags::IN) {
            return;
        }
        let Some(call) =
            waiting[0].revents().contains(PollFlags::IN).then(|| receive(listener)).flatten()
        else {
            continue;
        };
        if c_long::from(call.data.nr) == libc::SYS_memfd_create {
            lift_file_size_limit(call.pid);
        }
        // The launcher may be inside the allocator, so its own calls must pass without allocating.
        let opening = (call.pid != launcher).then(|| opening(&call)).flatten();
        let answer = opening.as_ref().map(|(path, flags)| view.open(path, access(*flags)));
        let flags = opening.map_or(0, |(_, flags)| flags);
        reply(listener, call.id, answer.unwrap_or(Answer::Proceed), flags);
    }
}

/// The limit is meant for output, but also hits the memory that some runtimes reserve as a file. The
/// watch on a run still ends one that prints too much.
fn lift_file_size_limit(pid: u32) {
    let maximum = getrlimit(Resource::Fsize).maximum;
    if let Some(pid) = Pid::from_raw(pid as i32) {
        let _ = prlimit(Some(pid), Resource::Fsize, Rlimit { current: maximum, maximum });
    }
}

fn receive(listener: &OwnedFd) -> Option<seccomp_notif> {
    // SAFETY: the struct is plain numbers, and the kernel wants it zeroed.
    let mut call: seccomp_notif = unsafe { std::mem::zeroed() };
    // SAFETY: this request fills one `seccomp_notif`.
    let result =
        unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) };
    (result == 0).then_some(call)
}

/// The absolute path that a call opens, and its flags. `None` if it is no file, or unknown.
fn opening(call: &seccomp_notif) -> Option<(PathBuf, c_int)> {
    let [first, second, third, ..] = call.data.args;
    let (folder, address, flags) =
        match CALLS.1.iter().position(|&number| number == c_long::from(call.data.nr))? {
            0 => (first as c_int, second, third as c_int),
            1 => (libc::AT_FDCWD, first, second as c_int),
            _ => (libc::AT_FDCWD, first, libc::O_WRONLY | libc::O_CREAT | libc::O_TRUNC),
        };
    if flags & (libc::O_DIRECTORY | libc::O_PATH) != 0 {
        return None;
    }
    let (process, mut bytes) = (format!("/proc/{}", call.pid), [0; libc::PATH_MAX as usize]);
    let length = File::open(format!("{process}/mem")).ok()?.read_at(&mut bytes, address).ok()?;
    let name = Path::new(OsStr::from_bytes(&bytes[..memchr::memchr(0, &bytes[..length])?]));
    let path = match folder {
        _ if name.is_absolute() => name.to_owned(),
        libc::AT_FDCWD => fs::read_link(format!("{process}/cwd")).ok()?.join(name),
        folder => fs::read_link(format!("{process}/fd/{folder}")).ok()?.join(name),
    };
    Some((path, flags))
}

fn access(flags: c_int) -> Access {
    Access {
        reads: flags & libc::O_ACCMODE != libc::O_WRONLY,
        writes: flags & libc::O_ACCMODE != libc::O_RDONLY,
        appends: flags & libc::O_APPEND != 0,
        truncates: flags & libc::O_TRUNC != 0,
        creates: flags & libc::O_CREAT != 0,
    }
}

/// A reply fails if its process has been ended meanwhile, which needs no remedy.
fn reply(listener: &OwnedFd, id: u64, answer: Answer, flags: c_int) {
    let listener = listener.as_raw_fd();
    let error = match answer {
        Answer::Proceed => 0,
        Answer::Missing => libc::ENOENT,
        Answer::Instead(Err(error)) => error.raw_os_error().unwrap_or(libc::EIO),
        Answer::Instead(Ok(file)) => {
            let handover = libc::seccomp_notif_addfd {
                id,
                flags: libc::SECCOMP_ADDFD_FLAG_SEND as u32,
                srcfd: file.as_raw_fd() as u32,
                newfd: 0,
                newfd_flags: (flags & libc::O_CLOEXEC) as u32,
            };
            // SAFETY: this request reads one `seccomp_notif_addfd`, whose file is open.
            match unsafe {
                libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_ADDFD, &raw const handover)
            } {
                0.. => return,
                _ => libc::EMFILE,
            }
        }
    };
    let flags = if error == 0 { libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 } else { 0 };
    let mut response = libc::seccomp_notif_resp { id, val: 0, error: -error, flags };
    // SAFETY: this request takes one `seccomp_notif_resp`.
    unsafe { libc::ioctl(listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
}
