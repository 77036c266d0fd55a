//! Samples, and a problem that is taken from its folder.

use crate::support::{Desk, can_run};

const DOUBLE: &str = "print(2 * int(input()))";
const WRONG_FROM_TEN: &str = "print(2 * min(int(input()), 9))";

fn desk() -> Desk {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("tests")).unwrap();
    desk.write("tests/1.in", "\u{feff}4\r\n").write("tests/1.ans", "8\r\n");
    desk.write("input2.txt", "7").write("output2.txt", "14");
    desk.write("right.py", DOUBLE).write("wrong.py", WRONG_FROM_TEN);
    desk
}

fn message(run: crate::support::Run) -> String {
    run.expect("error")["message"].as_str().unwrap().to_owned()
}

#[test]
fn samples_alone_are_all_that_runs() {
    if can_run("a.py") {
        let desk = desk();
        assert_eq!(desk.check("wrong.py", "--samples .").expect("agree")["cases"], 2);
        assert_eq!(desk.check("wrong.py", "--samples input2.txt").expect("agree")["cases"], 1);
        assert!(
            desk.check("wrong.py", "").expect("agree")["warnings"]
                .to_string()
                .contains("only the samples ran")
        );
        let found = &desk
            .write("3.in", "50\n")
            .write("3.out", "100\n")
            .check("wrong.py", "--samples .")
            .expect("wrong-answer")["counterexample"];
        assert_eq!(
            [&found["input"], &found["expected"], &found["hint"]],
            ["50\n", "100\n", "This is the sample 3.in."]
        );
        assert!(
            message(desk.check("wrong.py", "--samples right.py"))
                .contains("no input with its answer")
        );
    }
}

#[test]
fn samples_vouch_for_the_reference_and_the_spec() {
    if can_run("a.py") {
        let desk = desk();
        let check = |more| {
            message(desk.write("triple.py", "print(3 * int(input()))").check("right.py", more))
        };
        assert!(
            check("--samples tests --reference triple.py --input n:1..9")
                .contains("the reference is wrong on the sample tests/1.in")
        );
        assert!(
            check("--samples tests --reference right.py --input n:5..9")
                .contains("tests/1.in does not fit the spec")
        );
    }
}

#[test]
fn a_bare_check_takes_its_own_folder_and_reruns_as_briefly() {
    if can_run("a.py") {
        let desk = desk();
        desk.write("brute.py", DOUBLE).write("input.spec", "n:1..99");
        let run = desk.run(&["check", "wrong.py"]);
        assert!(
            run.err.contains("taking brute.py as the reference, input.spec as the spec, 2 samples"),
            "{run:?}"
        );
        let rerun: Vec<&str> = run.out.lines().last().unwrap().split_whitespace().collect();
        assert_eq!((run.code, &rerun[..4]), (1, &["twincheck", "check", "wrong.py", "--from"][..]));
        assert!(desk.run(&rerun[1..]).out.contains("Input\n  10\n"));
        desk.check("wrong.py", "--problem . --input n:1..9").expect("agree");
        desk.check("wrong.py", "--reference wrong.py").expect("agree");
    }
}

#[test]
fn a_built_in_name_wins_and_an_empty_folder_says_what_it_lacks() {
    if can_run("a.py") {
        let desk = Desk::new();
        std::fs::create_dir(desk.path("candy")).unwrap();
        desk.write("a.py", "print(0)").check("a.py", "--problem candy").expect("wrong-answer");
        assert!(
            message(desk.check("a.py", "--problem ./candy")).contains("nothing to compare with")
        );
        assert!(
            message(desk.write("brute.py", "print(1)").check("a.py", ""))
                .contains("no source of inputs")
        );
    }
}
