//! A compiler or interpreter on the user's machine.

use crate::program::ProgramError;
use std::env;
use std::ffi::OsString;
use std::process::{Command, Stdio};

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
            variable.and_then(|name| env::var(name).ok()).filter(|it| !it.trim().is_empty());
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
        let file = std::fs::metadata(&self.words[0]).ok();
        format!("{:?} {:?}", self.words, file.map(|file| (file.len(), file.modified().ok())))
    }
}

/// What a build step that failed had to say.
pub(super) type Messages = String;

/// Runs a build step to its end: its output if it succeeds, and its messages if not.
pub(super) fn finish(command: &mut Command) -> Result<String, Messages> {
    let output = command.stdin(Stdio::null()).output().map_err(|error| error.to_string())?;
    let [printed, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    match output.status.success() {
        true => Ok(printed.into_owned()),
        false => Err(format!("{errors}{printed}")),
    }
}
