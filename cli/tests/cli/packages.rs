//! Several programs at once, and whole problem packages.

use std::fs;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::{Desk, Run, can_run};

const DOUBLE: &str = "print(2 * int(input()))";
const WRONG_FROM_TEN: &str = "print(2 * min(int(input()), 9))";
const CRASHES_FROM_TWENTY: &str = "n = int(input())\nassert n < 20\nprint(2 * n)";
const HANGS_ON_THIRTY: &str = "n = int(input())\nwhile n == 30: pass\nprint(2 * n)";
const VALIDATOR: &str = r#"#include "testlib.h"
int main(int c, char **v) { registerValidation(c, v); inf.readInt(1, 40, "n"); inf.readEoln(); inf.readEof(); }"#;

fn check_folder(desk: &Desk) -> Run {
    desk.run(&["check", "--problem", "p", "--json", "--seed", "1", "--cases", "60"])
}

/// For each program, the end of its name and then these keys.
fn rows(report: &Value, keys: &[&str]) -> Value {
    let row = |program: &Value| {
        let name = program["name"].as_str().unwrap().rsplit('/').next().unwrap();
        Value::from_iter(
            [json!(name)].into_iter().chain(keys.iter().map(|key| program[key].clone())),
        )
    };
    report["programs"].as_array().unwrap().iter().map(row).collect()
}

fn message(run: Run) -> String {
    run.expect("error")["message"].as_str().unwrap().to_owned()
}

#[test]
fn several_programs_get_a_verdict_each() {
    if can_run("a.py") {
        let desk = Desk::new();
        desk.write("brute.py", DOUBLE).write("input.spec", "n:1..40");
        desk.write("a.py", "print(int(input()) << 1)")
            .write("b.py", WRONG_FROM_TEN)
            .write("c.py", CRASHES_FROM_TWENTY);
        let report = desk.check("a.py", "b.py c.py").expect("wrong-answer");
        assert_eq!(
            rows(&report, &["verdict"]),
            json!([["a.py", "agree"], ["b.py", "wrong-answer"], ["c.py", "crash"]])
        );
        let inputs = [1, 2].map(|at| &report["programs"][at]["counterexample"]["input"]);
        assert_eq!(inputs, ["10\n", "20\n"]);

        // One that does not build is no pass, and does not stop the others.
        let report = desk.write("d.py", "def").check("d.py", "a.py").expect("error");
        assert_eq!(rows(&report, &["verdict"]), json!([["d.py", "error"], ["a.py", "agree"]]));
        let table = desk.run(&["check", "a.py", "b.py", "--no-save"]).out;
        let words = |line: &str| line.split_whitespace().take(2).collect::<Vec<_>>().join(" ");
        assert_eq!(
            Vec::from_iter(table.lines().rev().take(3).map(words)),
            ["b.py wrong", "a.py agree", "Program Verdict"]
        );
    }
}

fn icpc_package() -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.yaml", "\u{feff}name: Double\r\nlimits:\r\n  time_limit: 0.3\r\n");
    desk.write("p/input_validators/valid.cpp", VALIDATOR);
    desk.write("p/data/sample/1.in", "4\n").write("p/data/sample/1.ans", "8\n");
    desk.write("p/data/secret/big/1.in", "25\n").write("p/data/secret/big/1.ans", "50\n");
    desk.write("p/submissions/accepted/a.py", DOUBLE);
    desk
}

#[test]
fn an_icpc_package_holds_each_solution_to_its_folder() {
    if can_run("a.cpp") {
        let desk = icpc_package();
        desk.write(
            "p/submissions/wrong_answer/sly.py",
            "n = int(input())\nprint(2 * n + (n == 17))",
        );
        desk.write("p/submissions/run_time_error/crash.py", CRASHES_FROM_TWENTY);
        desk.write("p/submissions/time_limit_exceeded/slow.py", HANGS_ON_THIRTY);
        let report = check_folder(&desk).expect("agree");
        assert_eq!(
            rows(&report, &["verdict", "as_promised", "passes_tests"]),
            json!([
                ["a.py", "agree", true, true],
                ["crash.py", "crash", true, false],
                ["slow.py", "timeout", true, true],
                ["sly.py", "wrong-answer", true, true]
            ])
        );
        let saved = desk.path(report["programs"][3]["counterexample"]["saved"].as_str().unwrap());
        assert_eq!(
            [&saved, &saved.with_extension("ans")].map(|path| fs::read_to_string(path).unwrap()),
            ["17\n", "34\n"]
        );
        assert_eq!(
            fs::read_dir(desk.path("p")).unwrap().count(),
            4,
            "nothing is put in the package"
        );

        fs::write(saved.with_extension("ans"), "my own\n").unwrap();
        fs::remove_dir_all(desk.path("p/submissions/time_limit_exceeded")).unwrap();
        check_folder(&desk).expect("agree");
        assert_eq!(fs::read_to_string(saved.with_extension("ans")).unwrap(), "my own\n");
    }
}

#[test]
fn a_broken_promise_fails_either_way() {
    if can_run("a.cpp") {
        let desk = icpc_package();
        let report = check_folder(
            desk.write("p/submissions/wrong_answer/right.py", "print(int(input()) << 1)"),
        )
        .expect("survived");
        assert_eq!(rows(&report, &["as_promised"]), json!([["a.py", true], ["right.py", false]]));

        desk.write("p/submissions/accepted/b.py", "n = int(input())\nprint(2 * n + (n == 17))");
        assert_eq!(check_folder(&desk).expect("wrong-answer")["counterexample"]["input"], "17\n");
    }
}

#[test]
fn an_icpc_package_sets_how_answers_are_compared() {
    if can_run("a.cpp") {
        let desk = icpc_package();
        desk.write("p/submissions/accepted/b.py", "print(2 * int(input()) + 1e-4)");
        check_folder(&desk).expect("wrong-answer");
        check_folder(desk.write("p/problem.yaml", "validator_flags: float_tolerance 1e-3"))
            .expect("agree");

        let judge = "import sys\nsys.exit(42 if abs(float(input()) - float(open(sys.argv[2]).read())) < float(sys.argv[4]) else 43)";
        desk.write("p/output_validators/judge/judge.py", judge);
        check_folder(desk.write("p/problem.yaml", "validation: custom\nvalidator_flags: '0.5'"))
            .expect("agree");
        check_folder(desk.write("p/problem.yaml", "validation: custom\nvalidator_flags: '1e-9'"))
            .expect("wrong-answer");
    }
}

#[test]
fn a_polygon_package_goes_by_its_tags() {
    if can_run("a.cpp") {
        let desk = Desk::new();
        let solutions = [
            ("wrong-answer", "w.py", WRONG_FROM_TEN),
            ("main", "m.py", DOUBLE),
            ("do-not-run", "x.py", "def"),
            ("time-limit-exceeded-or-accepted", "t.py", HANGS_ON_THIRTY),
        ];
        let listed = String::from_iter(solutions.map(|(tag, name, source)| {
            desk.write(&format!("p/solutions/{name}"), source);
            format!(r#"<solution tag="{tag}"><source path="solutions/{name}"/></solution>"#)
        }));
        let manifest = format!(
            r#"<?xml version="1.0"?><problem><judging><testset name="tests"><time-limit>300</time-limit>
            <memory-limit>268435456</memory-limit><test-count>1</test-count></testset></judging>
            <assets><validators><validator><source path="files/v.cpp"/></validator></validators>
            <solutions>{listed}</solutions></assets></problem>"#
        );
        desk.write("p/problem.xml", manifest).write("p/files/v.cpp", VALIDATOR);
        let report = check_folder(desk.write("p/tests/01", "4\r\n").write("p/tests/01.a", "8\r\n"))
            .expect("agree");
        assert_eq!(
            rows(&report, &["verdict", "passes_tests"]),
            json!([
                ["m.py", "agree", true],
                ["w.py", "wrong-answer", true],
                ["t.py", "agree", true]
            ])
        );
    }
}

#[test]
fn a_library_checker_folder_gets_its_parameters() {
    if can_run("a.cpp") {
        let desk = Desk::new();
        let solution = |answer: &str| {
            format!(
                "#include <cstdio>\nint main() {{ int n; scanf(\"%d\", &n); printf(\"%d\\n\", {answer}); }}"
            )
        };
        desk.write("p/info.toml", "timelimit = 2.0\n[[solutions]]\nname = 'correct.cpp'\n[[solutions]]\nname = 'wa.cpp'\nexpect = 'WA'\n[params]\nN_MAX = 1_000\n");
        desk.write(
            "p/verifier.cpp",
            format!("#include \"params.h\"\n{}", VALIDATOR.replace("40", "N_MAX")),
        );
        desk.write("p/sol/correct.cpp", solution("2 * n"))
            .write("p/sol/wa.cpp", solution("n % 1000 * 2"));
        let report = check_folder(&desk).expect("no-failure");
        assert_eq!(
            rows(&report, &["promised"]),
            json!([["correct.cpp", "right"], ["wa.cpp", "wrong answer"]])
        );
        assert_eq!(report["programs"][1]["counterexample"]["input"], "1000\n");
        // A program that is named is excused from nothing.
        desk.check("p/sol/wa.cpp", "--problem p").expect("wrong-answer");
    }
}

#[test]
fn a_plain_folder_goes_by_names() {
    if can_run("a.py") {
        let desk = Desk::new();
        desk.write("p/input.spec", "n:1..40").write("p/brute.py", DOUBLE).write("p/notes.py", "");
        desk.write("p/correct.py", "print(int(input()) << 1)")
            .write("p/solutions/wa_2.py", WRONG_FROM_TEN);
        let report = check_folder(&desk).expect("agree");
        assert_eq!(
            rows(&report, &["promised", "as_promised"]),
            json!([["correct.py", "right", true], ["wa_2.py", "wrong answer", true]])
        );
        assert!(report["warnings"].to_string().contains("notes.py did not run"), "{report}");
    }
}

#[test]
fn a_solution_that_may_be_too_slow_is_still_tried_beyond_its_reach() {
    if can_run("a.py") {
        let desk = Desk::new();
        desk.write("p/input.spec", "n:1..60; a[n]:1..1").write("p/brute.py", DOUBLE);
        desk.write(
            "p/naive.py",
            "n = int(input())\nwhile 22 < n < 31: pass\nprint(2 * n * (n < 31))",
        );
        let run = desk.run(&[
            "check",
            "--problem",
            "p",
            "--json",
            "--seed",
            "1",
            "--time",
            "5s",
            "--shrink-time",
            "1s",
        ]);
        assert_eq!(run.expect("wrong-answer")["counterexample"]["actual"], "0\n");
    }
}

#[test]
fn a_package_that_cannot_be_judged_says_why() {
    for (file, text, cause) in [
        (
            "problem.yaml",
            "validation: custom interactive",
            "interactive problems are not supported",
        ),
        (
            "problem.yaml",
            "type: [pass-fail, interactive]",
            "interactive problems are not supported",
        ),
        (
            "problem.xml",
            "<problem><assets><interactor/></assets></problem>",
            "interactive problems are not supported",
        ),
        ("interactor.cpp", "", "interactive problems are not supported"),
        ("problem.yaml", "type: multi-pass", "`multi-pass`, which is not supported"),
        ("problem.yaml", "limits: {time_limit: -1}", "-1 is no time limit"),
        ("problem.yaml", "limits: [", "problem.yaml: "),
        ("problem.xml", "<problem>", "problem.xml: "),
        ("info.toml", "timelimit =", "info.toml: "),
    ] {
        let message = message(check_folder(Desk::new().write(&format!("p/{file}"), text)));
        assert!(message.contains(cause), "{text}: {message}");
    }
}
