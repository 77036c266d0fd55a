//! `tests!` as a user runs it: each check starts this very binary on a solver with some habit.

use std::fs;
use std::process::Command;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use twincheck::{Problem, generate};

const HABIT: &str = "HABIT";

static IS_BUSY: AtomicBool = AtomicBool::new(false);
static AT_EXIT: Once = Once::new();

fn recurse(depth: u64) -> u64 {
    let frame = std::hint::black_box([depth; 512]);
    if frame[0] == u64::MAX { 0 } else { recurse(depth + 1) + frame[1] }
}

#[allow(unsafe_code, reason = "the segfault is what is tested")]
fn misbehave(habit: &str) {
    match habit {
        "abort" => std::process::abort(),
        "exit" => std::process::exit(0),
        "overflow" => drop(recurse(0)),
        // SAFETY: none is wanted. Nothing is mapped there, so the process dies.
        "segfault" => unsafe { std::ptr::without_provenance_mut::<u8>(8).write_volatile(1) },
        "deadlock" if IS_BUSY.swap(true, Ordering::SeqCst) => loop {
            std::thread::park()
        },
        "deadlock" => {
            std::thread::sleep(Duration::from_micros(50));
            IS_BUSY.store(false, Ordering::SeqCst);
        }
        "dies last" => AT_EXIT.call_once(|| {
            unsafe extern "C" {
                safe fn atexit(handler: extern "C" fn()) -> i32;
            }
            extern "C" fn die() {
                std::process::abort()
            }
            atexit(die);
        }),
        "strays on a thread" => {
            let buffer = generate::Buffer::at_end(b"abc");
            std::thread::scope(|scope| {
                // SAFETY: none is wanted. A guard page is there, so the process dies.
                drop(scope.spawn(|| unsafe { buffer.as_ptr().wrapping_add(5).read_volatile() }))
            });
        }
        "cannot unwind" => {
            extern "C" fn fail() {
                panic!("its last words")
            }
            fail();
        }
        "reads" => drop(std::io::read_to_string(std::io::stdin())),
        // It ends once nobody reads what it prints.
        "leaves a process" => AT_EXIT.call_once(|| {
            drop(Command::new("sh").args(["-c", "while echo; do sleep 1; done"]).spawn())
        }),
        "panics on a thread" => {
            std::thread::scope(|scope| drop(scope.spawn(|| panic!("its own words"))))
        }
        "slowly overflows" => {
            std::thread::sleep(Duration::from_millis(u64::from(std::process::id()) % 3 * 150));
            recurse(0);
        }
        "hang" => loop {
            println!("still here");
        },
        _ => {}
    }
}

/// Right unless it is given a habit, which shows on two elements of 10 or more.
fn subject() -> Problem<Vec<u32>, Vec<u32>> {
    let habit = std::env::var(HABIT).unwrap_or_default();
    // Its fault handler must leave other faults alone.
    drop(generate::Buffer::new(b"", 0));
    let is_bad = |a: &[u32]| a.iter().filter(|&&it| it >= 10).count() >= 2;
    let (in_reference, own) =
        (habit.strip_prefix("reference ").unwrap_or("").to_owned(), habit.clone());
    let reference = move |a: &Vec<u32>| {
        misbehave(if is_bad(a) { &in_reference } else { "" });
        (0..300).collect()
    };
    let problem =
        Problem::new("subject", generate::vec(0..1000, 0..=50), reference).solver("it", move |a| {
            println!("called with {a:?}");
            misbehave(if is_bad(a) { &own } else { "" });
            (0..300)
                .map(|at| if at == 137 && own == "wrong" && is_bad(a) { 0 } else { at })
                .collect()
        });
    match habit.as_str() {
        "slowly overflows" => problem.timeout(Duration::from_millis(200)),
        "hang" | "deadlock" | "reads" => problem.timeout(Duration::from_secs(1)),
        "reference hang" => problem.example(vec![10, 10], (0..300).collect()),
        _ => problem,
    }
}

// A test may have the name of the function that it calls.
twincheck::tests!(subject: subject());

twincheck::tests! {
    /// It is run by name.
    #[ignore]
    ignored: subject(),
    #[ignore = "it fails unless it is given a habit"]
    #[should_panic(expected = "wrong answer")]
    wrong: subject().cases(200),
    #[cfg(any())]
    absent: no_such_function(),
}

/// One solver dies and another is wrong, each only on a variation that takes a long search to reach.
fn late() -> Problem<Vec<u8>, usize> {
    const KEY: [u8; 6] = [3, 1, 4, 1, 5, 9];
    let matched = |list: &Vec<u8>| list.iter().zip(KEY).take_while(|(a, b)| **a == *b).count();
    let is_on = std::env::var_os(HABIT).is_some();
    let problem =
        Problem::new("subject", generate::vec(0..=9, 0..=20), move |list| 1 << matched(list))
            .solver("dies", move |list| {
                if is_on && matched(list) == 6 { std::process::abort() } else { 1 << matched(list) }
            })
            .solver("wrong", move |list| 1 << matched(list).min(if is_on { 4 } else { 6 }));
    if is_on { problem } else { problem.cases(100) }
}

twincheck::tests!(late: late());

struct Outcome {
    has_passed: bool,
    said: String,
    saved: Vec<String>,
}

fn run_in(root: &tempfile::TempDir, habit: &str, variables: &[(&str, &str)]) -> Outcome {
    // Cargo's runner, such as an emulator, if there is one.
    let runner = std::env::vars()
        .find(|(name, _)| name.starts_with("CARGO_TARGET_") && name.ends_with("_RUNNER"));
    let mut command = Command::new("env");
    command
        .args(runner.unwrap_or_default().1.split_whitespace())
        .arg(std::env::current_exe().unwrap());
    let test = match habit.split_once(": ") {
        Some((test, _)) => test,
        None if habit == "late" => "late::solvers_agree",
        None => "subject::solvers_agree",
    };
    let habit = habit.rsplit(": ").next().unwrap();
    command
        .args([test, "--exact", "--include-ignored"])
        .env(HABIT, habit)
        .env("RUST_BACKTRACE", "0");
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    let output = command
        .env("CARGO_MANIFEST_DIR", root.path())
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    let files =
        fs::read_dir(root.path().join("proptest-regressions/subject")).into_iter().flatten();
    Outcome {
        has_passed: output.status.success(),
        said: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        saved: files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect(),
    }
}

fn run(habit: &str, variables: &[(&str, &str)]) -> Outcome {
    run_in(&tempfile::tempdir().unwrap(), habit, variables)
}

#[track_caller]
fn assert_shrunk_and_saved(
    Outcome { has_passed, said, saved }: &Outcome,
    kind: &str,
    detail: &str,
) {
    let parts = [&format!("`it`: {kind}"), "input:\n[10, 10]\n", detail, "test result: FAILED"];
    assert!(
        !has_passed && parts.iter().all(|part| said.contains(part)) && said.lines().count() < 80,
        "{said}"
    );
    assert_eq!(saved, &["# twincheck input, format 1\n[10, 10]\n"]);
}

#[test]
fn a_solver_that_kills_its_process_is_shrunk_and_saved() {
    for (habit, detail) in [
        ("abort", "SIGABRT"),
        ("exit", "exit status: 0"),
        ("overflow", "overflowed its stack"),
        ("segfault", "SIGSEGV"),
        ("cannot unwind", "its last words"),
        ("strays on a thread", "3 bytes past the end of a buffer of 3 bytes"),
    ] {
        assert_shrunk_and_saved(&run(habit, &[]), "crash", if cfg!(unix) { detail } else { "" });
    }
}

#[test]
fn a_saved_crash_is_replayed_first_and_saved_once() {
    let root = tempfile::tempdir().unwrap();
    run_in(&root, "abort", &[]);
    assert_shrunk_and_saved(&run_in(&root, "abort", &[]), "crash", "found by: saved failures");
    assert!(run_in(&root, "", &[]).has_passed);
}

#[test]
fn a_hang_has_the_problems_limit_or_the_variables() {
    assert_shrunk_and_saved(&run("hang", &[]), "timeout", "still running after 1s");
    assert_shrunk_and_saved(&run("hang", &[("PROPTEST_TIMEOUT", "700")]), "timeout", "after 700ms");
}

#[test]
fn a_reference_that_dies_is_shown_and_not_saved() {
    let Outcome { has_passed, said, saved } = run("reference abort", &[]);
    assert!(
        !has_passed && said.contains("the reference failed") && said.contains("[10, 10]"),
        "{said}"
    );
    assert_eq!(saved, [""; 0]);
}

#[test]
fn a_reference_that_hangs_on_an_example_is_stopped() {
    let Outcome { has_passed, said, .. } = run("reference hang", &[("PROPTEST_TIMEOUT", "50")]);
    let cause = "on an example, the reference was still running after 500ms";
    assert!(!has_passed && said.contains(cause), "{said}");
}

#[test]
fn a_report_shows_the_first_difference_and_one_runs_prints() {
    let outcome = run("wrong", &[]);
    assert_shrunk_and_saved(&outcome, "wrong answer", "first difference at [137]");
    let said = outcome.said;
    assert!(
        said.matches("called with").count() == 1 && said.contains("called with [10, 10]"),
        "{said}"
    );
    let has_colour = |variables| run("wrong", variables).said.contains('\x1b');
    assert_eq!(
        [&[][..], &[("CLICOLOR_FORCE", "1")], &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]]
            .map(has_colour),
        [false, true, false]
    );
}

#[test]
fn a_hang_that_needs_two_threads_is_no_pass() {
    if std::thread::available_parallelism().unwrap().get() > 1 {
        let Outcome { has_passed, said, .. } = run("deadlock", &[]);
        assert!(!has_passed && said.contains("Look for a deadlock"), "{said}");
    }
}

#[test]
fn the_childs_exit_status_counts() {
    let Outcome { has_passed, said, .. } = run("dies last", &[]);
    assert!(
        !has_passed && said.contains("every input passed, but then the process ended"),
        "{said}"
    );
}

#[test]
fn isolation_can_be_turned_off() {
    let Outcome { has_passed, said, saved } = run("abort", &[("TWINCHECK_IN_PROCESS", "1")]);
    assert!(!has_passed && !said.contains("test result") && saved.is_empty(), "{said}");
}

#[test]
fn a_pass_shows_its_statistics_on_request_and_takes_proptests_variables() {
    let variables =
        [("TWINCHECK_STATISTICS", "1"), ("PROPTEST_CASES", "100"), ("PROPTEST_FORK", "true")];
    let Outcome { has_passed, said, .. } = run("", &variables);
    let parts =
        ["subject, seed 0: 273 checked, 0 rejected", "1 different answers", "size up to 64"];
    assert!(has_passed && parts.iter().all(|part| said.contains(part)), "{said}");
}

#[test]
fn a_crash_on_a_variation_is_shrunk_and_the_other_solvers_go_on() {
    let Outcome { said, mut saved, .. } = run("late", &[("TWINCHECK_TIME", "10m")]);
    saved.sort();
    assert_eq!(
        saved,
        ["[3, 1, 4, 1, 5, 9]", "[3, 1, 4, 1, 5]"]
            .map(|input| format!("# twincheck input, format 1\n{input}\n")),
        "{said}"
    );
    assert!(said.contains("`dies`: crash (found by: varying earlier inputs)"), "{said}");

    let (_, variables) = said.split_once("to repeat this search, set ").unwrap();
    let variables =
        variables.lines().next().unwrap().split(' ').map(|pair| pair.split_once('=').unwrap());
    let first_found =
        |said: &str| said.lines().find(|line| line.contains("(found by: ")).map(str::to_owned);
    assert_eq!(first_found(&run("late", &Vec::from_iter(variables)).said), first_found(&said));
}

#[test]
fn a_test_goes_on_after_its_fixed_cases() {
    let checked = |variables: &[_]| -> u64 {
        let said = run("", &[variables, &[("TWINCHECK_STATISTICS", "1")]].concat()).said;
        said.split_once("seed 0: ").unwrap().1.split_once(' ').unwrap().0.parse().unwrap()
    };
    assert!(checked(&[]) > checked(&[("PROPTEST_CASES", "4096")]));
    let Outcome { has_passed, said, .. } = run("", &[("TWINCHECK_TIME", "soon")]);
    assert!(
        !has_passed && said.contains("TWINCHECK_TIME is `soon`, which is not a time"),
        "{said}"
    );
}

#[test]
#[cfg(all(target_os = "linux", target_env = "gnu", target_arch = "x86_64"))]
fn the_child_starts_under_cargos_runner() {
    const RUNNER: &str = "CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER";
    assert_shrunk_and_saved(&run("", &[(RUNNER, "env HABIT=abort")]), "crash", "SIGABRT");
    assert_shrunk_and_saved(&run("abort", &[(RUNNER, "no-such-runner")]), "crash", "SIGABRT");
}

#[test]
fn attributes_hold_in_both_processes() {
    assert_shrunk_and_saved(&run("ignored: abort", &[]), "crash", "SIGABRT");
    assert!(run("wrong: wrong", &[]).has_passed);
    let Outcome { has_passed, said, .. } = run("wrong: ", &[]);
    assert!(!has_passed && said.contains("did not panic"), "{said}");
}

#[test]
fn neither_standard_input_nor_a_process_left_behind_is_a_hang() {
    for habit in ["reads", "leaves a process"] {
        let Outcome { has_passed, said, .. } = run(habit, &[("PROPTEST_CASES", "200")]);
        assert!(has_passed, "{said}");
    }
}

#[test]
fn a_panic_on_a_solvers_own_thread_keeps_its_message() {
    let outcome = run("panics on a thread", &[]);
    assert_shrunk_and_saved(
        &outcome,
        "crash",
        "after another thread panicked at tests/isolation.rs",
    );
    assert!(outcome.said.split("it printed").next().unwrap().contains("its own words"));
}

#[test]
fn a_recursion_that_overflows_near_the_time_limit_is_shrunk() {
    let Outcome { said, saved, .. } = run("slowly overflows", &[]);
    assert!(
        saved == ["# twincheck input, format 1\n[10, 10]\n"]
            || said.contains("shrinking ran out of time"),
        "{said}"
    );
}
