//! Starts a program's processes from a thread of their own. What the kernel forbids that thread,
//! it forbids all that the thread starts, and none of our other threads.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

use super::view::View;
use crate::program::process::Group;

pub(super) struct Launcher {
    commands: Sender<Command>,
    started: Receiver<io::Result<Group>>,
}

impl Launcher {
    pub(super) fn new(view: &Arc<View>) -> io::Result<Launcher> {
        let ((commands, to_start), (results, started)) = (mpsc::channel(), mpsc::channel());
        #[cfg(target_os = "linux")]
        let intercept = super::intercept::prepare(Arc::clone(view))?;
        let writable = view.writable.clone();
        thread::Builder::new().spawn(move || {
            forbid_writes_outside(&writable);
            #[cfg(target_os = "linux")]
            intercept();
            for mut command in to_start {
                let _ = results.send(Group::spawn(&mut command));
            }
        })?;
        Ok(Launcher { commands, started })
    }

    pub(super) fn spawn(&self, command: Command) -> io::Result<Group> {
        self.commands.send(command).map_err(|_| io::ErrorKind::BrokenPipe)?;
        self.started.recv().map_err(io::Error::other)?
    }
}

/// A kernel without Landlock is no reason not to run.
#[cfg(target_os = "linux")]
fn forbid_writes_outside(writable: &[PathBuf]) {
    use landlock::{ABI, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};

    let writing = AccessFs::from_write(ABI::V3);
    let _ = (Ruleset::default().handle_access(writing).and_then(Ruleset::create))
        .and_then(|rules| rules.add_rules(path_beneath_rules(writable, writing)))
        .and_then(|rules| rules.restrict_self());
}

#[cfg(not(target_os = "linux"))]
fn forbid_writes_outside(_: &[PathBuf]) {}
