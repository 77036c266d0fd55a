use std::path::PathBuf;
use std::process::{Command, Stdio};

use pretty_assertions::assert_eq;

use crate::support::{Desk, finish};

#[test]
fn list_names_each_problem_and_its_solvers() {
    let list = Desk::new().run(&["list", "--json"]).json();
    let names: Vec<_> =
        list.as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["candy", "blocks", "palindrome", "palindrome-count"]);
    assert_eq!(
        list[2]["solvers"].as_array().unwrap()[..4],
        ["reference", "descending", "manacher", "simd"]
    );
}

#[test]
fn mistakes_get_suggestions_and_json() {
    let desk = Desk::new();
    assert!(desk.run(&["solve", "cnady"]).err.contains("similar value exists: 'candy'"));
    assert!(desk.run(&["solve", "candy", "--solver", "smid"]).err.contains("did you mean `simd`"));
    desk.run(&["verify", "--json", "--jobs", "0"]).expect("error");
    desk.run(&["verify", "--json", "--cases", "0"]).expect("error");
    desk.run(&["check", "missing file.py", "--problem", "candy", "--json"]).expect("error");
}

#[test]
fn verify_calls_only_a_finished_enumeration_exhaustive() {
    let desk = Desk::new();
    let enumeration = |cases| {
        let report = desk
            .run(&["verify", "candy", "--json", "--max-size", "2", "--cases", cases])
            .expect("agree");
        assert_eq!(
            (report["cases"].to_string(), report["sizes"][0].as_u64()),
            (cases.to_owned(), Some(1))
        );
        report["problems"][0]["enumerations"][0]["exhausted"].clone()
    };
    assert_eq!([enumeration("100"), enumeration("5000")], [false, true]);
}

fn planted_example() -> PathBuf {
    let mut build = Command::new(env!("CARGO"));
    build
        .args(["build", "--example", "planted", "--message-format", "json"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    let messages = finish(&mut build, b"").out;
    let executable = |line| {
        Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into())
    };
    messages.lines().rev().find_map(executable).unwrap()
}

#[test]
fn verify_and_replay_catch_a_wrong_solver() {
    let (desk, planted) = (Desk::new(), planted_example());
    let run = |bug, arguments: &[&str]| {
        finish(desk.command_of(&planted, arguments).env("PLANT", bug), b"")
    };
    let verified = run("x-is-empty", &["verify", "blocks", "--cases", "500"]);
    assert!(verified.code == 1 && verified.out.contains("[X][X]"), "{verified:?}");
    assert_eq!(
        verified.out.matches(" agree\n").count(),
        verified.out.matches("\nblocks  ").count() - 1
    );

    let command =
        verified.out.lines().find_map(|line| line.strip_prefix("Replay it: twincheck ")).unwrap();
    let replay: Vec<&str> = command.split(' ').chain(["--json"]).collect();
    assert_eq!(
        run("x-is-empty", &replay).expect("wrong-answer")["counterexample"]["input"],
        "XX\nXX\n"
    );
    desk.run(&replay).expect("agree");
    desk.write("damaged", "\x1b[1m# twincheck input, format 1\nXX\nXX\n");
    desk.run(&["replay", "blocks", "damaged", "--json"]).expect("error");

    let fuzzed = (0..=255).map(|byte| {
        desk.write("artifact", [0, 0, byte]);
        run("length-one-is-zero", &["replay", "palindrome-count", "artifact", "--json"])
    });
    let failed = fuzzed.into_iter().find(|run| run.code == 1).unwrap();
    assert_eq!(failed.json()["counterexample"]["input"], "1\nA\n");
}

#[test]
fn gen_follows_its_seed_and_size() {
    let desk = Desk::new();
    let blocks =
        |seed| desk.run(&["gen", "blocks", "--seed", seed, "--max-size", "7", "--largest"]).out;
    assert!(
        blocks("1").starts_with("7 7\n")
            && blocks("1") == blocks("1")
            && blocks("1") != blocks("2")
    );
    assert_eq!(desk.run(&["gen", "--input", "n:1..3; p[n]:7", "--largest"]).out, "3\n7 7 7\n");
}

#[test]
fn completions_know_the_commands() {
    assert!(Desk::new().run(&["completions", "bash"]).out.contains("--shrink-time"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new();
    let mut command = desk.command(&["gen", "--input", "n:1e5; a[n]:1..1e9", "--seed", "1"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}
