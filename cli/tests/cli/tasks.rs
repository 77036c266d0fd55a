//! `check --reference`, on the classic tasks in `examples/tasks`.

use std::fs;

use pretty_assertions::assert_eq;

use crate::support::{Desk, Run, can_run, example, open_folder};

/// Checks each task's program of this stem; gives the runs, with each task's fewest tokens.
fn check_tasks(stem: &str, more: &[&str]) -> Vec<(Run, usize)> {
    let tasks: Vec<_> =
        fs::read_dir(example("tasks")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(tasks.len() >= 10);
    let check = |task: &std::path::PathBuf| {
        let file = |name: &str| {
            Some(task.join(name)).filter(|it| it.exists()).map(|it| it.to_str().unwrap().to_owned())
        };
        let program = file(&format!("{stem}.py"))
            .or(file(&format!("{stem}.cpp")))
            .filter(|it| can_run(it))?;
        let desk = Desk::new();
        let mut command = desk.command(&[
            "check",
            &program,
            "--json",
            "--seed",
            "1",
            "--reference",
            &file("brute.py")?,
        ]);
        command.args(["--input", &format!("@{}", file("input.spec")?)]).args(more);
        command.args(file("checker.py").map(|checker| format!("--checker={checker}")));
        let fewest = fs::read_to_string(file("smallest.in")?).unwrap().split_whitespace().count();
        Some((crate::support::finish(&mut command, b""), fewest))
    };
    tasks.iter().filter_map(check).collect()
}

#[test]
fn each_bug_is_caught_and_shrunk() {
    for (run, fewest) in check_tasks("wrong", &["--cases", "500"]) {
        let input =
            run.expect("wrong-answer")["counterexample"]["input"].as_str().unwrap().to_owned();
        assert!(input.split_whitespace().count() <= 2 * fewest, "{input}");
    }
}

#[test]
fn each_right_version_passes() {
    for (run, _) in check_tasks("right", &["--cases", "60"]) {
        assert_eq!(run.expect("agree")["cases"], 60);
    }
}

fn desk() -> Option<Desk> {
    can_run("a.py").then(Desk::new).inspect(|desk| {
        desk.write("sum.py", "input()\nprint(sum(map(int, input().split())))");
        desk.write("abs.py", "input()\nprint(sum(abs(int(x)) for x in input().split()))");
        desk.write("spec", "n:1..2e5; a[n]:-9..9");
    })
}

#[test]
fn a_slow_reference_is_kept_to_the_sizes_it_can_manage() {
    let Some(desk) = desk() else { return };
    desk.write(
        "slow.py",
        "n = int(input())\nwhile n > 20: pass\nprint(sum(map(int, input().split())))",
    );
    let report =
        desk.check("sum.py", "--reference slow.py --input @spec --cases 300").expect("agree");
    assert!(
        report["skipped"].as_u64() > Some(0)
            && (8..=20).contains(&report["sizes"][1].as_u64().unwrap()),
        "{report}"
    );
}

#[test]
fn a_crashing_reference_is_no_verdict_and_its_input_is_shrunk() {
    let Some(desk) = desk() else { return };
    desk.write("crash.py", "assert int(input()) < 3\nprint(sum(map(int, input().split())))");
    let report =
        desk.check("sum.py", "--reference crash.py --input @spec --cases 99").expect("error");
    assert_eq!(report["counterexample"]["input"], "3\n0 0 0\n");
}

#[test]
fn a_validator_keeps_its_promise_and_a_run_with_no_case_fails() {
    let Some(desk) = desk() else { return };
    desk.write("positive.py", "input()\nassert '-' not in input()").write("never.py", "exit(1)");
    let report = desk
        .check("abs.py", "--reference sum.py --input @spec --validator positive.py --cases 30")
        .expect("agree");
    assert!(report["rejected"].as_u64() > Some(0));
    desk.check("abs.py", "--reference sum.py --input @spec --validator never.py --max-size 2")
        .expect("error");
}

#[test]
fn a_generators_cases_are_validated_and_shrunk() {
    let Some(desk) = desk() else { return };
    desk.write("gen.py", "import random, sys\nrandom.seed(sys.argv[1])\nprint(30)\nprint(*random.choices(range(-9, 9), k=30))");
    let report = desk
        .check("abs.py", "--reference sum.py --input @spec --generator gen.py --cases 9")
        .expect("wrong-answer");
    assert_eq!(report["counterexample"]["input"], "1\n-1\n");

    desk.write("same.py", "print(1)\nprint(10)");
    assert!(
        desk.check("abs.py", "--reference sum.py --generator same.py --cases 20")
            .err
            .contains("always prints the same")
    );
    assert!(
        desk.check("abs.py", "--reference sum.py --input @spec --generator same.py")
            .err
            .contains("does not fit the spec")
    );
}

#[test]
fn tolerance_and_checkers_replace_token_comparison() {
    let Some(desk) = desk() else { return };
    let near = "print(2 * int(input()) + 1e-7)";
    desk.check_doubling("a.py", near, "--tolerance 1e-6").expect("agree");
    desk.check_doubling("a.py", near, "--tolerance 1e-9 --shrink-time 1ms").expect("wrong-answer");
    for (checker, verdict) in [
        (
            "import sys\nn, x = (float(open(path).read()) for path in sys.argv[1:3])\nassert round(x) == 2 * n",
            "agree",
        ),
        ("import sys\nfloat(open(sys.argv[2]).read())", "no-failure"),
        ("pass", "no-failure"),
        ("exit(3)", "error"),
        ("1 / 0", "error"),
        ("import sys\nif '.' in open(sys.argv[2]).read(): typo", "error"),
    ] {
        desk.write("checker.py", checker)
            .check_doubling("a.py", near, "--checker checker.py")
            .expect(verdict);
    }
}

#[test]
fn a_hang_on_one_tiny_input_does_not_hide_larger_ones() {
    let Some(desk) = desk() else { return };
    desk.write("hang.py", "n = int(input())\na = list(map(int, input().split()))\nwhile a == [0, 0]: pass\nprint(sum(a))");
    desk.write("five.py", "input()\nprint(sum(map(int, input().split()[:5])))");
    desk.check("five.py", "--reference hang.py --input @spec --cases 300 --shrink-time 1ms")
        .expect("wrong-answer");
}

#[test]
fn a_helper_that_cannot_be_trusted_gives_no_verdict() {
    let Some(desk) = desk() else { return };
    desk.write("silent.py", "def main(): print(1)").write("typo.py", "inptu()");
    desk.write("random_.py", "import random, time\ntime.sleep(0.45)\nprint(random.random())");
    for (program, flags, cause) in [
        ("silent.py", "--reference silent.py", "neither program printed"),
        ("sum.py", "--reference sum.py --validator typo.py", "NameError"),
        ("sum.py", "--reference random_.py", "does not agree with itself"),
    ] {
        let report =
            desk.check(program, &format!("{flags} --input @spec --cases 2")).expect("error");
        assert!(report["message"].as_str().unwrap().contains(cause), "{report}");
    }
}

#[test]
fn no_run_is_spent_on_a_repeat_while_new_inputs_are_easy_to_find() {
    let Some(desk) = desk() else { return };
    let cases = |jobs| {
        let folder = open_folder();
        let log = folder.path().join("seen");
        desk.write(
            "log.py",
            format!("line = input()\nopen({log:?}, 'a').write(line + '\\n')\nprint(0)"),
        );
        desk.write("zero.py", "print(0)").write("word", "s:[abc]{1..5}");
        desk.check(
            "log.py",
            &format!("--reference zero.py --input @word --cases 60 --cold --jobs {jobs}"),
        )
        .expect("agree");
        let mut seen: Vec<String> =
            fs::read_to_string(log).unwrap().lines().map(str::to_owned).collect();
        seen.sort();
        seen
    };
    let mut seen = cases(1);
    assert_eq!(seen, cases(3));
    seen.dedup();
    assert!(seen.len() >= 45, "{seen:?}");
}

#[test]
fn one_generators_failures_are_not_tried_with_another() {
    let Some(desk) = desk() else { return };
    let run = |input: &str| {
        desk.write("gen.py", format!("print('1\\n{input}')"));
        desk.run(&[
            "check",
            "abs.py",
            "--reference=sum.py",
            "--generator=gen.py",
            "--cases=2",
            "--shrink-time=1ms",
        ])
        .code
    };
    assert_eq!([run("-5"), run("5")], [1, 0]);
}

#[test]
fn a_bit_mask_reference_is_not_asked_beyond_its_word() {
    let Some(desk) = desk() else { return };
    // What `for (mask = 0; mask < 1 << n; mask++)` does in C.
    desk.write("mask.py", "n = int(input())\nwhile 24 <= n < 31: pass\nprint(sum(map(int, input().split())) if n < 31 else 0)");
    desk.check("sum.py", "--reference mask.py --input @spec --cases 300").expect("agree");
}
