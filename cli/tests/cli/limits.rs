//! Each way to fail has its own verdict, and leaves nothing running.

use pretty_assertions::assert_eq;

use crate::support::{Desk, can_run, open_folder};

#[test]
fn each_failure_has_its_verdict() {
    let quick = "--shrink-time 1ms";
    for (name, source, flags, verdict, detail) in [
        ("a.py", "raise ValueError('no luck')", "", "crash", "ValueError: no luck"),
        ("a.c", "int main() { return *(volatile int *)0; }", "", "crash", "SIGSEGV"),
        ("a.py", "while True: pass", "--timeout 200ms", "timeout", "still running"),
        (
            "a.py",
            "a = []\nwhile True: a.append(b'x' * 10**6)",
            "--memory 64",
            "memory-limit",
            "64 MiB",
        ),
        ("a.py", "while True: print('x' * 10**5)", "", "output-limit", "printed over"),
        (
            "a.c",
            "#include <stdio.h>\nint main() { int n, a[1]; scanf(\"%d\", &n); a[n] = 2 * n; printf(\"%d\", a[n]); }",
            "--sanitize",
            "crash",
            "out of bounds",
        ),
    ] {
        if can_run(name) {
            let report = Desk::new()
                .check_doubling(name, source, &format!("{quick} {flags}"))
                .expect(verdict);
            assert!(
                report["counterexample"]["detail"].as_str().unwrap().contains(detail),
                "{report}"
            );
        }
    }
}

#[test]
fn deep_recursion_gets_a_judges_stack() {
    let source = "#include <stdio.h>\nint f(int n) { volatile char pad[200]; pad[0] = 0; return n ? f(n - 1) + 1 + pad[0] : 0; }\n\
        int main() { int n; scanf(\"%d\", &n); printf(\"%d\", f(200000) / 100000 * n); }";
    if can_run("a.c") {
        Desk::new().check_doubling("a.c", source, "").expect("agree");
    }
}

#[test]
fn a_failure_that_comes_and_goes_is_flaky() {
    if can_run("a.py") {
        let (desk, folder) = (Desk::new(), open_folder());
        let source = format!(
            "f = open({:?}, 'a')\nprint(2 * int(input()) if f.tell() % 2 else 0)\nf.write('x')",
            folder.path().join("count")
        );
        desk.check_doubling("a.py", source, "--jobs 1").expect("flaky");
    }
}

#[test]
fn a_failure_of_the_warm_runner_alone_is_no_failure() {
    if can_run("a.py") {
        let source = "import sys\nprint(0 if sys._getframe().f_back else 2 * int(input()))";
        assert_eq!(Desk::new().check_doubling("a.py", source, "").expect("agree")["warm"], false);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_gives_a_summary_and_leaves_nothing_running() {
    use std::fs::File;
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    if !can_run("a.py") {
        return;
    }
    let (desk, folder) = (Desk::new(), open_folder());
    let pipe = folder.path().join("pipe");
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    let source = format!(
        "import os, time\npipe = os.open({pipe:?}, os.O_WRONLY)\n\
         if os.fork() == 0:\n    os.setsid()\n    os.write(pipe, b'started\\n')\n\
         time.sleep(60)\nos.write(pipe, b'survived\\n')"
    );
    let arguments = ["check", "a.py", "--problem=candy", "--jobs=1", "--timeout=600"];
    let child =
        desk.write("a.py", source).command(&arguments).stdout(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(File::open(pipe).unwrap()).lines().map(Result::unwrap);
    assert_eq!(said.next().as_deref(), Some("started"));
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(130) && output.stdout.starts_with(b"interrupted"),
        "{output:?}"
    );
    // The pipe ends once every process that holds it is gone.
    assert_eq!(said.next(), None);
}
