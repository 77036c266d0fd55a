//! How the test binary is started again: under whatever this process was started under.

use std::ffi::OsString;
use std::process::Command;
use std::{env, fs, io};

/// The words that go before the binary.
pub(super) struct Launcher(Vec<OsString>);

impl Launcher {
    /// In the order in which to try them. The last starts the binary by itself.
    pub(super) fn all() -> impl Iterator<Item = Launcher> {
        [cargos_runner(), emulator(), Some(Vec::new())].into_iter().flatten().map(Launcher)
    }

    pub(super) fn command(&self) -> io::Result<Command> {
        let mut words = self.0.iter().cloned().chain([env::current_exe()?.into()]);
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words);
        // valgrind would otherwise tell of an error among what solvers print, and exit with 0. The user's own
        // options come later, and so overrule these.
        let mut options = OsString::from(
            "--error-exitcode=1 --exit-on-first-error=yes --errors-for-leak-kinds=definite \
             --show-leak-kinds=definite ",
        );
        options.push(env::var_os("VALGRIND_OPTS").unwrap_or_default());
        command.env("VALGRIND_OPTS", options);
        Ok(command)
    }
}

/// Cargo parts this variable at white space.
fn cargos_runner() -> Option<Vec<OsString>> {
    let target = env!("TWINCHECK_TARGET").replace(['-', '.'], "_").to_uppercase();
    let runner = env::var(format!("CARGO_TARGET_{target}_RUNNER")).ok()?;
    Some(runner.split_whitespace().map(OsString::from).collect::<Vec<_>>())
        .filter(|words| !words.is_empty())
}

/// A tool such as valgrind or qemu that runs us inside its own process, however it was asked for. It hides
/// itself from the process's command line, but Linux still shows it in the thread's.
fn emulator() -> Option<Vec<OsString>> {
    let line = fs::read_to_string("/proc/thread-self/cmdline").ok()?;
    let words = Vec::from_iter(line.split_terminator('\0').map(OsString::from));
    Some(words[..words.len().checked_sub(env::args_os().len())?].to_vec())
        .filter(|words| !words.is_empty())
}
