//! Keeps a comparison to one core.

use std::ffi::OsStr;
use std::process::Command;
use std::sync::Once;

/// `program` and its children get the first core that this process may use.
pub fn on_one_core(program: impl AsRef<OsStr>) -> Command {
    static WARNING: Once = Once::new();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let allowed = status.split_once("Cpus_allowed_list:").map(|it| it.1.trim_start());
    let core = allowed.and_then(|it| it.split(|it: char| !it.is_ascii_digit()).next());
    let has_taskset = Command::new("taskset").arg("--version").output().is_ok();
    let Some(core) = core.filter(|_| has_taskset) else {
        WARNING.call_once(|| {
            eprintln!("there is no `taskset`, so twincheck may use more than one core")
        });
        return Command::new(program);
    };
    let mut command = Command::new("taskset");
    command.args(["-c", core]).arg(program);
    command
}
