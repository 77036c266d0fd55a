use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to run twincheck in.
pub struct Desk(TempDir);

/// A folder that a program under test is allowed to write to.
pub fn open_folder() -> TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    /// Asserts the verdict and its exit code, and gives the report.
    #[track_caller]
    pub fn expect(&self, verdict: &str) -> Value {
        let code = match verdict {
            "agree" | "no-failure" => 0,
            "error" => 2,
            _ => 1,
        };
        assert!(
            self.json()["verdict"] == verdict && self.code == code,
            "expected {verdict}: {:.3000}{}",
            self.out,
            self.err
        );
        self.json()
    }
}

impl Desk {
    pub fn new() -> Desk {
        Desk(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Desk {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.command_of(Path::new(env!("CARGO_BIN_EXE_twincheck")), arguments)
    }

    pub fn command_of(&self, executable: &Path, arguments: &[&str]) -> Command {
        let mut command = Command::new(executable);
        command.args(arguments).current_dir(self.0.path());
        command.env("TWINCHECK_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("builds"));
        // The system's Python starts several times faster than one behind a version manager.
        if cfg!(target_os = "linux") {
            command.env("PATH", format!("/usr/bin:{}", env::var("PATH").unwrap()));
        }
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        finish(&mut self.command(arguments), b"")
    }

    /// `check PROGRAM` with JSON output, a fixed seed, nothing saved, and `more` split at spaces.
    pub fn check(&self, program: &str, more: &str) -> Run {
        let fixed = ["check", program, "--json", "--seed", "1", "--no-save"];
        self.run(&fixed.into_iter().chain(more.split_whitespace()).collect::<Vec<_>>())
    }

    /// Checks a program that should print twice the one number that it reads.
    pub fn check_doubling(&self, program: &str, source: impl AsRef<[u8]>, more: &str) -> Run {
        self.write(program, source).write("double.py", "print(2 * int(input()))");
        self.check(program, &format!("--reference double.py --input n:1..99 --cases 8 {more}"))
    }
}

pub fn finish(command: &mut Command, input: &[u8]) -> Run {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that refuses its input may close the pipe first.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { code: output.status.code().unwrap(), out, err }
}

pub fn example(path: &str) -> String {
    format!("{}/../examples/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Whether Python and the tool for `file` are installed. If not, says what is being skipped.
pub fn can_run(file: &str) -> bool {
    let tool = match file.rsplit('.').next().unwrap() {
        "c" => "cc",
        "cpp" => "c++",
        "go" => "go",
        "kt" => "kotlinc",
        "java" => "javac",
        "js" => "node",
        "rs" => "rustc",
        "sh" => "sh",
        _ => "python3",
    };
    let Some(missing) = [tool, "python3"].into_iter().find(|tool| which::which(tool).is_err())
    else {
        return true;
    };
    assert!(env::var_os("TWINCHECK_REQUIRE_TOOLS").is_none(), "{missing} is not installed");
    // Written directly, since the test harness hides what a passing test prints.
    let test = std::thread::current();
    let _ = writeln!(
        io::stderr(),
        "skipped {file} in {}: {missing} is not installed",
        test.name().unwrap()
    );
    false
}
