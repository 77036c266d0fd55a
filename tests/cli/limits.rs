//! Each way to fail has its own verdict, and leaves nothing running.

use pretty_assertions::assert_eq;

use crate::support::{Desk, can_run};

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
        let desk = Desk::new();
        let source = format!(
            "f = open({:?}, 'a')\nprint(2 * int(input()) if f.tell() % 2 else 0)\nf.write('x')",
            desk.path("count")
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
    use std::process::{Command, Stdio};
    use std::{fs, thread, time::Duration};

    if !can_run("a.py") {
        return;
    }
    let desk = Desk::new();
    let source = format!(
        "import os, time\nif os.fork() == 0:\n    os.setsid()\n    print(os.getppid(), os.getpid(), file=open({:?}, 'w'), flush=True)\ntime.sleep(60)",
        desk.path("pids")
    );
    let mut command =
        desk.write("a.py", source).command(&["check", "a.py", "--problem", "candy", "--jobs", "1"]);
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    let read_pids = |_| {
        thread::sleep(Duration::from_millis(20));
        fs::read_to_string(desk.path("pids")).ok().filter(|it| it.ends_with('\n'))
    };
    let pids = (0..1000).find_map(read_pids).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.code() == Some(130) && output.stdout.starts_with(b"interrupted"),
        "{output:?}"
    );
    let is_gone = |pid| {
        fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "))
    };
    assert!((0..100).any(|_| read_pids(0).is_some() && pids.split_whitespace().all(is_gone)));
}
