//! `check --problem`, on the example solutions.

use std::fs;

use pretty_assertions::assert_eq;

use crate::support::{Desk, can_run, example, finish};

fn check(path: &str, more: &str) -> Option<crate::support::Run> {
    let problem = path.split('/').next().unwrap();
    can_run(path).then(|| {
        Desk::new()
            .check(&example(&format!("solutions/{path}")), &format!("--problem {problem} {more}"))
    })
}

#[test]
fn right_programs_pass_in_every_language() {
    let candy = ["right.py", "right.c", "right.cpp", "Right.java", "right.js", "right.rs"]
        .map(|it| format!("candy/{it}"));
    let blocks =
        ["right.py", "right.cpp", "Right.java", "right.js"].map(|it| format!("blocks/{it}"));
    for path in candy
        .iter()
        .chain(&blocks)
        .map(String::as_str)
        .chain(["palindrome/right.cpp", "palindrome-count/right.py"])
    {
        if let Some(run) = check(path, "--cases 10") {
            assert_eq!(run.expect("agree")["cases"], 10, "{path}");
        }
    }
}

#[test]
fn small_boards_expose_the_published_faults() {
    for (path, verdict, first_line) in [
        ("candy/wrong_last_column.py", "wrong-answer", "3"),
        ("candy/wrong_own_line.cpp", "wrong-answer", "3"),
        ("candy/wrong_small_array.c", "wrong-answer", "50"),
        ("blocks/wrong_x_is_empty.py", "wrong-answer", "2 2"),
        ("blocks/wrong_sides_exchanged.js", "crash", "3 2"),
        ("palindrome-count/wrong_length_one.py", "wrong-answer", "1"),
    ] {
        if let Some(run) = check(path, "--cases 300") {
            let report = run.expect(verdict);
            assert_eq!(
                report["counterexample"]["input"].as_str().unwrap().lines().next(),
                Some(first_line),
                "{path}"
            );
        }
    }
}

#[test]
fn the_first_ten_boards_expose_the_palindrome_faults() {
    for file in [
        "wrong_length_one.py",
        "wrong_length_hundred.cpp",
        "wrong_first_cell.cpp",
        "WrongLastCell.java",
    ] {
        if let Some(run) = check(&format!("palindrome/{file}"), "--cases 1 --shrink-time 1ms") {
            let input =
                run.expect("wrong-answer")["counterexample"]["input"].as_str().unwrap().to_owned();
            let solved =
                finish(&mut Desk::new().command(&["solve", "palindrome"]), input.as_bytes());
            assert_eq!((solved.out.lines().count(), &*solved.err), (10, ""));
        }
    }
}

#[test]
fn a_bug_that_needs_an_earlier_board_is_said_to() {
    if let Some(run) = check("palindrome/wrong_stale_best.cpp", "--cases 1") {
        let found = &run.expect("wrong-answer")["counterexample"];
        assert!(
            found["board"] == 2
                && found["hint"].as_str().unwrap().contains("needs an earlier board"),
            "{found}"
        );
    }
}

#[test]
fn a_failure_that_is_no_one_boards_is_not_blamed_on_one() {
    let right = fs::read_to_string(example("solutions/palindrome-count/right.py")).unwrap();
    let slow =
        "import builtins, time\ndef print(*a): time.sleep(0.1); builtins.print(*a, flush=True)";
    for (source, verdict, hint) in [
        (format!("{slow}\n{right}"), "timeout", "the time may just add up"),
        (format!("{right}\nexit(3)"), "crash", "All ten answers are right"),
    ] {
        if can_run("a.py") {
            let run = Desk::new()
                .write("a.py", source)
                .check("a.py", "--problem swea-1215 --cases 1 --timeout 0.9 --shrink-time 0.6");
            let found = &run.expect(verdict)["counterexample"];
            assert!(
                found["board"].is_null() && found["hint"].as_str().unwrap().contains(hint),
                "{found}"
            );
        }
    }
}

#[test]
fn missing_prefixes_are_named() {
    if can_run("a.py") {
        let desk = Desk::new();
        let right = fs::read_to_string(example("solutions/palindrome-count/right.py")).unwrap();
        desk.write("a.py", format!("import builtins\ndef print(*a): builtins.print(' '.join(map(str, a)).split()[1])\n{right}"));
        let run = desk.run(&["check", "a.py", "--problem", "swea-1215", "--cases", "1"]);
        assert!(run.code == 1 && run.out.contains("prefixes are missing"), "{run:?}");
    }
}

#[test]
fn counterexamples_are_saved_tried_first_and_replayable() {
    if !can_run("a.py") {
        return;
    }
    let (desk, program) = (Desk::new(), example("solutions/blocks/wrong_x_is_empty.py"));
    let run = |more: &[&str]| {
        desk.run(&[&["check", &program, "--problem", "blocks", "--json"], more].concat())
    };
    let first = run(&[]).expect("wrong-answer");
    assert_eq!(
        fs::read_to_string(desk.path(first["counterexample"]["saved"].as_str().unwrap())).unwrap(),
        "2 2\nXX\nXX\n"
    );
    assert_eq!(run(&[]).expect("wrong-answer")["cases"], 1);

    desk.write("big.in", "3 4\nABXX\nCDXX\nEFGH\n")
        .write("fine.in", "2 2\nAA\nAA")
        .write("illegal.in", "1 1\nA");
    assert_eq!(
        run(&["--from", "big.in"]).expect("wrong-answer")["counterexample"]["input"],
        "2 2\nXX\nXX\n"
    );
    assert_eq!(run(&["--from", "fine.in"]).expect("agree")["cases"], 1);
    run(&["--from", "illegal.in"]).expect("error");
}

/// Runs each `$ twincheck check` in a document's console blocks, and compares what it prints.
#[test]
fn the_transcripts_in_the_docs_are_real() {
    let root = env!("CARGO_MANIFEST_DIR");
    for document in ["README.md", "docs/any-problem.md"] {
        let text = fs::read_to_string(format!("{root}/../{document}")).unwrap();
        let blocks: Vec<&str> = text.split("```console\n$ twincheck ").skip(1).collect();
        assert!(!blocks.is_empty());
        for block in blocks.into_iter().filter(|_| can_run("a.cpp")) {
            let (command, expected) = block.split("```").next().unwrap().split_once('\n').unwrap();
            let words: Vec<String> = shlex::split(command)
                .unwrap()
                .iter()
                .map(|it| it.replace("examples/", &example("")))
                .collect();
            let run = Desk::new().run(&words.iter().map(String::as_str).collect::<Vec<_>>());
            assert_eq!((run.err + &run.out).replace(&example(""), "examples/"), expected);
        }
    }
}
