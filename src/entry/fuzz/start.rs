//! What a target does before it is fuzzed.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use crate::support::fingerprint;

/// Writes `seeds` to the first folder among the arguments, which is where libFuzzer keeps its corpus.
pub(super) fn add_to_corpus(seeds: impl Iterator<Item = Vec<u8>>) {
    let Some(folder) = env::args_os().skip(1).map(PathBuf::from).find(|path| path.is_dir()) else {
        return;
    };
    for seed in seeds {
        if let Err(error) =
            fs::write(folder.join(format!("given-{:016x}", fingerprint(&seed))), seed)
        {
            eprintln!("twincheck could not add to the corpus in {}: {error}", folder.display());
        }
    }
}

/// Has libFuzzer favour the newest inputs of its corpus.
///
/// Once a target has over 100 features, libFuzzer's entropic schedule all but stops mutating an input
/// that it finds late in a run, which is the one nearest to a bug. twincheck's own code takes about
/// that many. The schedule can only be chosen by a flag, so the target starts again with it.
pub(super) fn restart_with_plain_schedule() {
    let Some(arguments) = with_flag(env::args_os().skip(1).collect()) else { return };
    let Ok(program) = env::current_exe() else { return };
    let mut command = std::process::Command::new(program);
    command.args(arguments);
    #[cfg(unix)]
    {
        let error = std::os::unix::process::CommandExt::exec(&mut command);
        eprintln!("twincheck could not restart with -entropic=0: {error}");
    }
}

/// `None` if the user has chosen a schedule, or if this was not started as `cargo fuzz` starts it.
fn with_flag(arguments: Vec<OsString>) -> Option<Vec<OsString>> {
    let has = |flag: &str| arguments.iter().any(|given| given.to_string_lossy().starts_with(flag));
    (has("-artifact_prefix=") && !has("-entropic"))
        .then(|| [vec!["-entropic=0".into()], arguments].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flag_is_added_once_and_never_against_the_users() {
        let words = |line: &str| Vec::from_iter(line.split(' ').map(OsString::from));
        let restarted = with_flag(words("-artifact_prefix=a/ corpus")).unwrap();
        assert_eq!(restarted, words("-entropic=0 -artifact_prefix=a/ corpus"));
        for arguments in [restarted, words("-artifact_prefix=a/ -entropic=1"), words("corpus")] {
            assert_eq!(with_flag(arguments), None);
        }
    }
}
