//! A compiler or interpreter on the user's machine.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;
use std::{env, fs, io};

use crate::program::ProgramError;
use crate::program::process::{Group, pause};
use crate::program::text::decode_output;

pub(super) struct Tool {
    /// The executable's full path, then any arguments that came with it.
    pub(super) words: Vec<OsString>,
}

impl Tool {
    /// The command in the environment `variable`, or else the first of `names` on `PATH`.
    pub(super) fn find(
        variable: Option<&str>,
        names: &[&str],
        remedy: &'static str,
    ) -> Result<Tool, ProgramError> {
        let chosen =
            variable.and_then(|name| env::var(name).ok()).filter(|value| !value.trim().is_empty());
        let installed =
            || names.iter().find(|name| which::which(name).is_ok()).unwrap_or(&names[0]);
        Tool::from_command(&chosen.unwrap_or_else(|| (*installed()).to_owned()), remedy)
    }

    pub(super) fn from_command(command: &str, remedy: &'static str) -> Result<Tool, ProgramError> {
        // A path with spaces in it is taken whole.
        let words = if which::which(command).is_ok() {
            Some(vec![command.to_owned()])
        } else {
            shlex::split(command)
        };
        let words = words
            .filter(|words| !words.is_empty())
            .ok_or_else(|| ProgramError::NotACommand(command.to_owned()))?;
        let path = which::which(&words[0])
            .map_err(|_| ProgramError::MissingTool { tool: words[0].clone(), remedy })?;
        let arguments = words[1..].iter().map(OsString::from);
        Ok(Tool { words: [super::absolute(&path).into()].into_iter().chain(arguments).collect() })
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    /// Changes when the tool is replaced or upgraded.
    pub(super) fn identity(&self) -> String {
        let file = fs::metadata(&self.words[0]).ok();
        format!("{:?} {:?}", self.words, file.map(|file| (file.len(), file.modified().ok())))
    }
}

/// A build step that ran to its end.
pub(super) struct Step {
    pub(super) status: ExitStatus,
    pub(super) printed: String,
    pub(super) errors: String,
}

/// Runs a build step. `None` if `stop` was raised, which ends it with all that it started.
pub(super) fn finish(command: &mut Command, stop: &AtomicBool) -> io::Result<Option<Step>> {
    // A compiler that is ended leaves its temporary files, so they go where ours do.
    let folder = tempfile::tempdir()?;
    let [printed, errors] = ["printed", "errors"].map(|name| folder.path().join(name));
    command.env("TMPDIR", folder.path()).stdin(Stdio::null());
    command.stdout(fs::File::create(&printed)?).stderr(fs::File::create(&errors)?);
    let (mut group, start) = (Group::spawn(command)?, Instant::now());
    while !stop.load(Ordering::Relaxed) {
        if let Some(status) = group.0.try_wait()? {
            let [printed, errors] = [fs::read(&printed)?, fs::read(&errors)?];
            let [printed, errors] = [printed, errors].map(|bytes| decode_output(&bytes));
            return Ok(Some(Step { status, printed, errors }));
        }
        pause(start.elapsed());
    }
    Ok(None)
}

/// The files in a makefile of dependencies, where each has an empty rule of its own.
pub(super) fn listed_files(listing: &str) -> Vec<PathBuf> {
    let unescaped = |name: &str| name.replace("\\ ", " ").replace("\\#", "#").replace("$$", "$");
    listing
        .lines()
        .filter_map(|line| line.strip_suffix(':'))
        .map(|path| unescaped(path).into())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_gives_each_file_once_under_its_real_name() {
        let listing = "a.o: a.c my\\ lib/b.h \\\n /usr/c$$.h\nmy\\ lib/b.h:\n/usr/c$$.h:\n";
        assert_eq!(listed_files(listing), ["my lib/b.h", "/usr/c$.h"].map(PathBuf::from));
    }
}
