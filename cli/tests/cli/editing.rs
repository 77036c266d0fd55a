//! Running `check` again after an edit, and the languages that are built for it.

use pretty_assertions::assert_eq;

use crate::support::{Desk, can_run};

fn check_and_save(desk: &Desk, program: &str) -> crate::support::Run {
    desk.run(&["check", program, "--json", "--seed", "1", "--cases", "50"])
}

fn doubling() -> Desk {
    let desk = Desk::new();
    desk.write("brute.py", "print(2 * int(input()))").write("input.spec", "n:1..99");
    desk
}

#[test]
fn a_small_saved_input_runs_first_and_is_not_shrunk_again() {
    if can_run("a.py") {
        let desk = doubling();
        let found =
            |source| check_and_save(desk.write("a.py", source), "a.py").expect("wrong-answer");
        assert_eq!(found("print(2 * min(int(input()), 9))")["counterexample"]["input"], "10\n");
        let again = found("print(2 * min(int(input()), 4))");
        assert_eq!(
            (again["cases"].as_u64(), again["counterexample"]["input"].as_str()),
            (Some(1), Some("10\n"))
        );
        assert_eq!(again["counterexample"]["shrink_timed_out"], false);
        assert_eq!(found("print(2 * min(int(input()), 49))")["counterexample"]["input"], "50\n");
    }
}

#[test]
fn a_precompiled_header_never_changes_a_verdict() {
    if can_run("a.cpp") {
        let desk = doubling();
        let check = |before: &str, answer: &str| {
            let main = format!(
                "int main() {{ int n; std::cin >> n; assert(n < 50); std::cout << {answer}; }}"
            );
            check_and_save(
                desk.write("a.cpp", format!("{before}\n#include <bits/stdc++.h>\n{main}")),
                "a.cpp",
            )
        };
        check("", "2 * n").expect("crash");
        check("// Edited.", "2 * n").expect("crash");
        check("#define NDEBUG", "2 * n").expect("agree");
        check("#define NDEBUG", "3 * n").expect("wrong-answer");
    }
}

#[test]
fn go_and_kotlin_are_built() {
    let go = "package main\nimport \"fmt\"\nfunc main() {\n\tvar n int\n\tfmt.Scan(&n)\n\tvar all [50]int\n\tfmt.Println(2*n + all[n])\n}\n";
    let kotlin = "package my.own\nvar calls = 0\nfun main() {\n  val n = readLine()!!.toInt()\n  println(2 * n + IntArray(50)[n] + calls++)\n}\n";
    for (file, source) in [("a_test.go", go), ("my solution.kt", kotlin)]
        .into_iter()
        .filter(|(file, _)| can_run(file))
    {
        let report = check_and_save(doubling().write(file, source), file).expect("crash");
        let found = &report["counterexample"];
        assert_eq!(found["input"], "50\n", "{report}");
        assert!(found["detail"].as_str().unwrap().contains(file), "{report}");
    }
}
