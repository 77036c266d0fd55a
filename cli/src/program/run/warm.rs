//! Talks to a runtime that is already started, and gives each case fresh state.
//!
//! The servers are in `runners/`. Each has the scratch folder's files as its standard streams, and
//! two pipes whose descriptors are in `TWINCHECK_PIPES`. It sends 32-bit numbers in native byte
//! order: a 0 when it is ready, and then, for each byte that it receives, the id of the process
//! that runs the case (0 for itself) and that run's wait status.
//!
//! Between those two, a run that holds a [dialogue](crate::sources::dialogue) sends its messages, each
//! as a marked length and that many bytes, and waits for a reply to each.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use twincheck::__private::problem::Usage;

use super::scratch::Scratch;
use super::watch::{End, Watch};
use crate::program::Job;
use crate::program::compile::Launch;
use crate::program::process::{Group, TICK, unix};

const START_TIME: Duration = Duration::from_secs(10);
const PRELOAD: &str =
    if cfg!(target_os = "macos") { "DYLD_INSERT_LIBRARIES" } else { "LD_PRELOAD" };
/// Set in a status by a server that cannot promise fresh state again.
const RETIRING: u32 = 1 << 16;
/// Marks the length of a message.
const MESSAGE: u32 = 1 << 31;

pub(super) struct Server {
    group: Group,
    requests: PipeWriter,
    replies: PipeReader,
}

enum Reply {
    Number(u32),
    Stopped(End),
    Gone,
}

/// Runs a job on the server in `slot`, starting one if need be. `None` means that this program
/// cannot be served.
pub(super) fn run(
    slot: &mut Option<Server>,
    launch: &Launch,
    scratch: &Scratch,
    job: &Job<'_>,
    watch: &Watch<'_>,
) -> io::Result<Option<(End, Usage)>> {
    scratch.prepare(job)?;
    let mut server = match slot.take() {
        Some(server) => server,
        None => match Server::start(launch, scratch, job, watch)? {
            Some(server) => server,
            None => return Ok(None),
        },
    };
    let start = Instant::now();
    if server.requests.write_all(&[1]).is_err() {
        return Ok(None);
    }
    let mut reply = server.reply(start, scratch, watch);
    if let Reply::Number(runner) = reply {
        reply = server.reply(start, scratch, watch);
        while let (&Reply::Number(marked @ MESSAGE..), Some(dialogue)) = (&reply, job.dialogue) {
            let mut message = vec![0; (marked - MESSAGE) as usize];
            let heard = server.replies.read_exact(&mut message);
            reply = match heard.and_then(|()| server.requests.write_all(&dialogue(&message))) {
                Ok(()) => server.reply(start, scratch, watch),
                Err(_) => Reply::Gone,
            };
        }
        // Whatever the case left running could write into the next one's output.
        unix::kill_group(runner, !matches!(reply, Reply::Number(_)));
        unix::reap_group(runner);
    }
    let end = match reply {
        Reply::Number(status) => {
            *slot = (status & RETIRING == 0).then_some(server);
            End::Exited(ExitStatus::from_raw((status & !RETIRING) as i32))
        }
        Reply::Stopped(end) => end,
        Reply::Gone => return Ok(None),
    };
    let elapsed = start.elapsed();
    Ok(Some((end, Usage { elapsed, cpu: elapsed, peak_bytes: 0 })))
}

impl Server {
    fn start(
        launch: &Launch,
        scratch: &Scratch,
        job: &Job<'_>,
        watch: &Watch<'_>,
    ) -> io::Result<Option<Server>> {
        let Some(words) = &launch.warm else { return Ok(None) };
        let ((their_requests, requests), (replies, their_replies)) = (io::pipe()?, io::pipe()?);
        let theirs = [their_requests.as_raw_fd(), their_replies.as_raw_fd()];
        let mut command = scratch.command(words, job.arguments, launch)?;
        let pipes = format!("{} {}", theirs[0], theirs[1]);
        command
            .env("TWINCHECK_PIPES", &pipes)
            .envs(job.dialogue.map(|_| ("TWINCHECK_DIALOGUE", &pipes)));
        // Symbols are then looked up once, and not in every fork.
        command.env("LD_BIND_NOW", "1");
        if let Some(library) = &launch.preload {
            command.env(PRELOAD, scratch.link_to(library)?);
        }
        unix::pass_descriptors(&mut command, theirs);
        let mut server = Server { group: scratch.spawn(command)?, requests, replies };
        drop((their_requests, their_replies));

        let starting = watch.with_time(START_TIME);
        let ready = matches!(server.reply(Instant::now(), scratch, &starting), Reply::Number(0));
        Ok(ready.then_some(server))
    }

    fn reply(&mut self, start: Instant, scratch: &Scratch, watch: &Watch<'_>) -> Reply {
        let tick = Timespec { tv_sec: 0, tv_nsec: TICK.as_nanos() as _ };
        while poll(&mut [PollFd::new(&self.replies, PollFlags::IN)], Some(&tick)) != Ok(1) {
            if let Some(end) = watch.verdict(self.group.0.id(), start.elapsed(), scratch) {
                return Reply::Stopped(end);
            }
        }
        let mut number = [0; 4];
        match self.replies.read_exact(&mut number) {
            Ok(()) => Reply::Number(u32::from_ne_bytes(number)),
            Err(_) => Reply::Gone,
        }
    }
}
