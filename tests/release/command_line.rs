//! Flags, exit codes, JSON keys, the spec notation and `twincheck-failures/`.

use std::fs;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

#[allow(dead_code, reason = "the other tests of the command line use the rest")]
#[path = "../cli/support.rs"]
mod support;

use support::{Desk, Run, can_run, example, finish};

const REPORT: &str = "verdict seed cases rejected skipped sizes counterexample";

/// Runs twincheck among the saved files.
fn run(command: &str) -> Run {
    let words = shlex::split(command).unwrap();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    finish(Desk::new().command(&words).current_dir(crate::saved().path()), b"")
}

#[track_caller]
fn assert_has(object: &Value, keys: &str) {
    let missing: Vec<&str> = keys.split(' ').filter(|key| object.get(key).is_none()).collect();
    assert!(missing.is_empty(), "{missing:?} not in {object}");
}

#[test]
fn every_flag_is_still_there() {
    let search = "seed time cases max-size jobs shrink-time no-save json";
    let check = "problem reference input from generator validator checker tolerance timeout memory \
                 cold sanitize flags python run input-file";
    for (command, flags) in [
        ("check", check),
        ("check", search),
        ("verify", search),
        ("solve", "solver explain"),
        ("gen", "input seed max-size largest"),
        ("replay", "json"),
        ("list", "json"),
        ("completions", "help"),
    ] {
        let help = run(&format!("{command} --help")).out;
        let words: Vec<&str> = help.split_whitespace().collect();
        for flag in flags.split_whitespace() {
            assert!(words.contains(&&*format!("--{flag}")), "{command} --{flag}");
        }
    }
}

#[test]
fn verify_replay_list_and_errors_keep_their_keys() {
    let verified = run("verify candy --cases 50 --seed 4 --json").expect("agree");
    let replayed = run("replay blocks proptest-regressions/blocks/a17d0501.txt --json");
    assert_eq!((&verified["seed"], &verified["cases"]), (&json!(4), &json!(50)));
    assert_has(&verified["problems"][0]["enumerations"][0], "name cases total exhausted");
    for report in [verified, replayed.expect("agree")] {
        let problem = &report["problems"][0];
        assert_has(&report, REPORT);
        assert_has(problem, &format!("{REPORT} name solvers enumerations"));
        assert_has(&problem["solvers"][0], "name verdict cases sizes counterexample");
    }
    assert_eq!(replayed.json()["sizes"], json!([3, 3]));
    assert_has(&run("list --json").json()[0], "name alias solvers");
    let error = run("check absent.py --problem candy --json").expect("error");
    assert_has(&error, "verdict message seed cases counterexample");
}

#[test]
fn saved_counterexamples_run_first_and_check_keeps_its_keys() {
    let blocks =
        shlex::try_quote(&example("solutions/blocks/wrong_x_is_empty.py")).unwrap().into_owned();
    for (command, input) in [
        ("abs.py --reference sum.py --input 'n:2..9; a[n]:-9..9'", "2\n-1 0\n"),
        ("abs.py --reference sum.py --generator gen.py", "2\n2 -7\n"),
        (&format!("{blocks} --problem blocks"), "2 2\nXX\nXX\n"),
    ] {
        if can_run("a.py") {
            // With no time to shrink, the report holds the saved input itself.
            let command = format!("check {command} --cases 1 --shrink-time 1ns --json");
            let report = run(&command).expect("wrong-answer");
            let found = &report["counterexample"];
            assert_has(&report, &format!("{REPORT} warm"));
            assert_has(found, "input expected actual detail shrink_timed_out saved board hint");
            assert_eq!((&found["input"], &report["cases"]), (&json!(input), &json!(1)));
        }
    }
}

/// Each spec, with an input that it allows and one that it does not. `/` ends a line.
const SPECS: [(&str, &str, &str); 16] = [
    ("n:1..2e5; a[n]:-1e9..1e9", "2/-1000000000 7", "2/1 1000000001"),
    ("n,m:1..=1_000 # sizes\r\nb[n*m]:5", "1 2/5 5", "1 2/5 6"),
    ("n:1..9; a[n]:1..9 sorted distinct", "3/1 4 9", "3/1 4 4"),
    ("x:-1.00..1.00 \"add\" 7", "-0.25 add 7", "1.01 add 7"),
    ("s:[a-c.#\\]]{2..3} c:[가-힣]; e:[x]{0..1}", "#]a 나/", "d. 나/x"),
    ("n:3..50; n*{ g:[CP]{n} } where distinct(g)>1", "3/CCC/CPC/CCC", "3/CCC/CCC/CCC"),
    ("n:1..9; p:perm(n)", "3/2 3 1", "3/2 3 3"),
    ("n:1..9; p:parents(n)", "4/1 1 3", "4/1 3 1"),
    ("n:2..9; tree(n) w:1..5", "3/3 1 5/2 3 1", "3/1 2 1/2 1 1"),
    ("n:2..9 m:n-1..20; graph(n,m,connected)", "4 3/1 2/2 3/4 1", "4 3/1 2/2 3/3 1"),
    ("n,m:2..9; graph(n,m,directed)", "2 2/1 2/2 1", "2 2/1 2/1 2"),
    ("n,m:2..9; graph(n,m,dag)", "3 3/1 2/2 3/1 3", "3 3/1 2/2 3/3 1"),
    ("q:1..9; q*{ 1 x:0..9 | 2 l:1..q r:l..q }", "2/1 0/2 1 2", "2/1 0/2 2 1"),
    ("t:1..9; t*{ n:1..9; a[n]:0 } where sum(n)<=3", "2/1/0/2/0 0", "2/2/0 0/2/0 0"),
    ("a,b:-9..9 where 1<abs(a-b)<=2^2 and a%2!=0, min(a,b)==b/1", "3 0", "0 3"),
    ("n:1..9; a[n]:1..9; k:min(a)..max(a)+len(a)", "2/3 5/7", "2/3 5/8"),
];

#[test]
fn specs_keep_their_meaning() {
    for (spec, legal, illegal) in SPECS.into_iter().filter(|_| can_run("a.py")) {
        let desk = Desk::new();
        desk.write("spec", spec).write("a.py", "print(1)").write("b.py", "print(2 - 1)");
        let check = |input: &str| {
            fs::write(desk.path("input"), input.replace('/', "\n") + "\n").unwrap();
            desk.check("a.py", "--reference b.py --input @spec --from input")
        };
        check(legal).expect("agree");
        let refusal = check(illegal).expect("error");
        assert!(refusal["message"].as_str().unwrap().contains("does not fit the spec"), "{spec}");
    }
}
