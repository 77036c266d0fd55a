//! Runs each search in a child process, since some bugs hang or corrupt memory.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use crate::harness::{Bug, FOUND, MISSED, NO_VERDICT, TIME};

/// The first argument of a child.
pub const FLAG: &str = "--search";

const SHRINKING: Duration = Duration::from_secs(3);
/// A search that is this late has hung.
const PATIENCE: Duration = Duration::from_secs(10);
/// The exit code of a panic outside the code under test.
const PANICKED: i32 = 101;

/// What a tool prints about the failure, if it finds one. Death and a hang are finds.
pub fn search(row: usize, tool: &str, seed: u64, shrink: bool) -> io::Result<Option<String>> {
    let mut child = Command::new(env::current_exe()?)
        .args([FLAG, &row.to_string(), tool, &seed.to_string(), &shrink.to_string()])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()?;
    let (out, err) = (child.stdout.take().expect("piped"), child.stderr.take().expect("piped"));
    let out = thread::spawn(|| io::read_to_string(out));
    let err = thread::spawn(|| io::read_to_string(err));
    let deadline = Instant::now() + TIME + SHRINKING + PATIENCE;
    let status = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        if Instant::now() > deadline {
            child.kill()?;
            child.wait()?;
            return Ok(Some("(hung)".into()));
        }
        thread::sleep(Duration::from_millis(2));
    };
    match status.code() {
        Some(MISSED) => Ok(None),
        Some(FOUND) => out.join().expect("reading does not panic").map(Some),
        Some(NO_VERDICT | PANICKED) => {
            Err(io::Error::other(err.join().expect("reading does not panic")?))
        }
        _ => Ok(Some("(died)".into())),
    }
}

/// The child's side. It returns only if the search finds nothing.
pub fn serve(bugs: &[&Bug], arguments: &[String]) {
    let [row, tool, seed, shrink] = arguments else { panic!("{FLAG} takes four arguments") };
    let bug = bugs[row.parse::<usize>().expect("a row")];
    let seed = seed.parse().expect("a seed");
    let shrinking = if shrink == "true" { SHRINKING } else { Duration::ZERO };
    match tool.as_str() {
        "twincheck" => (bug.twincheck)(seed, shrinking),
        "proptest" => (bug.proptest)(seed),
        #[cfg(feature = "hegel")]
        "hegel" => (bug.hegel)(seed),
        _ => panic!("{tool} is not a tool of this build"),
    }
}
