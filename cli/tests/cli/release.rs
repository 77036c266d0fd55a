//! What was released keeps working: flags, exit codes, JSON keys, the spec notation and
//! `twincheck-failures/`. The files in `saved/` were written by a release, and must never change.

use std::fs;
use std::path::Path;

use pretty_assertions::assert_eq;
use serde_json::{Value, json};

use crate::support::{Desk, Run, can_run, example, finish};

const REPORT: &str = "verdict seed cases rejected skipped sizes counterexample";

/// Runs twincheck among a copy of the saved files.
fn run(command: &str) -> Run {
    let (desk, words) = (Desk::new(), shlex::split(command).unwrap());
    copy_dir::copy_dir(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/saved"),
        desk.path("saved"),
    )
    .unwrap();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    finish(desk.command(&words).current_dir(desk.path("saved")), b"")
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
    let replayed = run("replay blocks blocks-a17d0501.txt --json");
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
    assert_specs_keep_their_meaning(&SPECS);
}

fn assert_specs_keep_their_meaning(specs: &[(&str, &str, &str)]) {
    for (spec, legal, illegal) in specs.iter().filter(|_| can_run("a.py")) {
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

#[test]
fn the_later_flags_are_still_there() {
    for (command, flags) in [
        ("check", "samples call checker-style ignore-case"),
        ("bench", "problem input validator generator call checker tolerance ignore-case timeout"),
        ("bench", "memory flags python run input-file seed time max-size jobs no-save json"),
        ("gen", "validator"),
    ] {
        let help = run(&format!("{command} --help")).out;
        let words: Vec<&str> = help.split_whitespace().collect();
        for flag in flags.split_whitespace() {
            assert!(words.contains(&&*format!("--{flag}")), "{command} --{flag}");
        }
    }
}

#[test]
fn the_later_keys_are_still_there() {
    let error = run("check absent.py --problem candy --json").expect("error");
    assert_has(&error, "distinct warnings");
    assert_has(&run("verify candy --cases 50 --json").json()["problems"][0], "distinct warnings");
    if !can_run("a.py") {
        return;
    }
    let desk = Desk::new();
    desk.write("a.py", "print(1)").write("b.py", "print(2 - 1)");
    desk.write("f.py", "def f(n): return n").write("g.py", "def f(n): return 1");

    let compared = desk.check("a.py", "--reference b.py --input n:1..3").expect("agree");
    assert_has(&compared, &format!("{REPORT} distinct warnings warm exhausted"));
    assert_eq!((&compared["exhausted"], &compared["distinct"]), (&json!(true), &json!(3)));

    let alone = desk.check("a.py", "--input n:1..999;a[n]:0..9 --cases 8").expect("no-failure");
    assert_has(&alone["slowest"], "seconds size saved");

    let called = desk.check("g.py", "--reference f.py --input n:1..9 --call f(n)");
    assert_eq!(called.expect("wrong-answer")["counterexample"]["call"], "f(2)");

    let bench = "bench a.py b.py --input n:1..9;a[n]:0..9 --time 200ms --json";
    let timed = desk.run(&bench.split(' ').collect::<Vec<_>>()).expect("agree");
    assert_has(&timed["programs"][1], "name exponent sizes slowest");
    assert_has(&timed["programs"][1]["sizes"][0], "size seconds bytes");
    let saved = timed["programs"][1]["slowest"]["saved"].as_str().unwrap();
    assert!(saved.starts_with("twincheck-failures/a/slowest/"), "{saved}");
}

const LATER_SPECS: [(&str, &str, &str); 12] = [
    ("1..100*{ a,b:1..9 }; 0 0", "1 2/3 4/0 0", "1 2/3 4"),
    ("n:1..100; n*{ x,y:0..9 } distinct", "2/1 2/2 1", "2/1 2/1 2"),
    ("n:1..9; n*{ s:[a-z]{1..3} } sorted", "2/ab/b", "2/b/ab"),
    (r#"h,w:2..50; h*{ g:[.#S]{w} } where count(g,"S")==1"#, "2 2/.S/#.", "2 2/.S/S."),
    ("n:1..500; for i in 1..n { a[i]:0..99 }", "2/7/8 9", "2/7/8"),
    (r#"h:0..23 pad(2)~":"~m:0..59 pad(2)"#, "09:05", "24:05"),
    (r#"d:{"L","R"} c:{1,5,10} where d=="L" or c>1"#, "R 5", "R 1"),
    ("n:1..9; w[n]:[a-z]{1..9} distinct; x:in(w)", "2/to be/be", "2/to be/or"),
    ("n:1..9; n*[ a:1..9 where a!=prev(a) ]", "3/1 2 1", "3/1 2 2"),
    ("n:1..9; n*{ a[n]:0..9 } symmetric(0)", "2/0 4/4 0", "2/0 4/5 0"),
    ("n:2..9; u,v:tree(n,from0,ordered)", "3/0 2/1 2", "3/2 0/1 2"),
    ("n,m:1..9; graph(n,m,loops,multi)", "2 3/1 1/1 2/2 1", "2 3/1 1/1 2/2 3"),
];

#[test]
fn the_later_notation_keeps_its_meaning() {
    assert_specs_keep_their_meaning(&LATER_SPECS);
}
