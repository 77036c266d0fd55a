//! Has libFuzzer favour the newest inputs of its corpus.
//!
//! Once a target has over 100 features, libFuzzer's entropic schedule all but stops mutating an input
//! that it finds late in a run, which is the one nearest to a bug. twincheck's own code takes about
//! that many. The schedule can only be chosen by a flag, so the target starts again with it.

use std::env;
use std::ffi::OsString;

/// `first_input` is empty only at the start of fuzzing, and not when a corpus is merged or replayed.
pub fn restart_with_plain_schedule(first_input: &[u8]) {
    let Some(arguments) = with_flag(env::args_os().skip(1).collect()) else { return };
    #[cfg(unix)]
    if let (Ok(program), []) = (env::current_exe(), first_input) {
        use std::os::unix::process::CommandExt;
        let error = std::process::Command::new(program).args(arguments).exec();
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
