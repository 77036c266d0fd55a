//! Large inputs: `check` with no reference or a slow one, and `bench`. Slowness here is an endless
//! loop, so that no verdict depends on the speed of the machine.

use std::fs;

use serde_json::Value;

use crate::support::{Desk, Run, can_run, open_folder};

const SPEC: &str = "n:1..3000; a[n]:1..1e9";

/// `NAME.c` prints the sum of `a`, after `trouble`.
fn desk(programs: &[(&str, &str)]) -> Option<Desk> {
    let desk = can_run("a.c").then(Desk::new)?;
    for (name, trouble) in programs {
        let source = format!(
            r#"#include <stdio.h>
            #include <stdlib.h>
            int main() {{
                volatile long long n, a, last = 0, sum = 0, falls = 0;
                scanf("%lld", &n);
                for (int i = 0; i < n; i++) scanf("%lld", &a), sum += a, falls += a < last, last = a;
                {trouble};
                printf("%lld\n", sum);
            }}"#
        );
        desk.write(&format!("{name}.c"), source);
    }
    desk.write("spec", SPEC);
    Some(desk)
}

fn numbers(report: &Value) -> Vec<u64> {
    let input = report["counterexample"]["input"].as_str().unwrap();
    input.split_whitespace().map(|it| it.parse().unwrap()).collect()
}

fn bench(desk: &Desk, arguments: &str) -> Run {
    let arguments = format!("bench --input @spec --seed 1 --time 0.4s {arguments}");
    desk.run(&Vec::from_iter(arguments.split(' ')))
}

#[test]
fn with_no_reference_a_sound_program_has_no_failure_and_does_not_agree() {
    let Some(desk) = desk(&[("sum", "")]) else { return };
    let report = desk.check("sum.c", "--input @spec --cases 40").expect("no-failure");
    assert_eq!(report["sizes"][1], 3000);
    assert_eq!(report["warnings"], serde_json::json!([]));
    assert!(report["slowest"]["seconds"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_crash_on_large_inputs_alone_is_shrunk_to_its_threshold() {
    let Some(desk) = desk(&[("short", "if (n > 2000) abort()")]) else { return };
    let report = desk.check("short.c", "--input @spec --cases 20").expect("crash");
    assert_eq!(numbers(&report), [vec![2001], vec![1; 2001]].concat());
}

#[test]
fn sizes_between_the_small_and_the_largest_run_too() {
    let Some(desk) = desk(&[("gap", "if (n > 300 && n < 1000) abort()")]) else { return };
    assert_eq!(numbers(&desk.check("gap.c", "--input @spec --cases 20").expect("crash"))[0], 301);
}

#[test]
fn slowness_that_needs_a_shape_is_found_and_described() {
    let Some(desk) = desk(&[("sorted", "while (falls == 2999)")]) else { return };
    let report =
        desk.check("sorted.c", "--input @spec --cases 200 --timeout 0.5s").expect("timeout");
    assert!(numbers(&report)[1..].is_sorted_by(|a, b| a > b));
    assert!(
        report["counterexample"]["hint"].as_str().unwrap().contains("`a` descending"),
        "{report}"
    );
}

#[test]
fn a_search_for_shortest_ways_meets_a_light_path_with_heavy_shortcuts() {
    if !can_run("a.py") {
        return;
    }
    let counts_improvements = "n, m = map(int, input().split())
edges = sorted(([*map(int, input().split())] for _ in range(m)), key=lambda edge: min(edge[:2]))
far, found = [0, 0] + [1e18] * n, [0] * (n + 1)
for u, v, w in edges:
    if far[u] + w < far[v]:
        far[v], found[v] = far[u] + w, found[v] + 1
assert max(found) < 140";
    let desk = Desk::new();
    desk.write("a.py", counts_improvements)
        .write("spec", "n:300 m:n-1..600; graph(n,m,connected) w:1..1e9");
    desk.check("a.py", "--input @spec --cases 32 --shrink-time 1ms").expect("crash");
}

#[test]
fn beyond_a_slow_reference_a_crash_fails_and_slowness_warns() {
    let programs = [
        ("brute", "while (n > 30)"),
        ("short", "if (n > 2000) abort()"),
        ("slow", "while (n > 2000)"),
    ];
    let Some(desk) = desk(&programs) else { return };
    let flags = "--input @spec --reference brute.c --time 2s";
    assert!(numbers(&desk.check("short.c", flags).expect("crash"))[0] > 2000);
    let report = desk.check("slow.c", flags).expect("agree");
    assert!(report["warnings"].to_string().contains("may be too slow"), "{report}");
    desk.check("slow.c", &format!("{flags} --timeout 0.5s")).expect("timeout");
}

#[test]
fn large_inputs_that_cannot_be_found_get_a_warning() {
    let Some(desk) = desk(&[("sum", "")]) else { return };
    desk.write("spec", "n:1..3000; a[n]:1..1e9 where n*n < 900");
    let report = desk.check("sum.c", "--input @spec --cases 30").expect("no-failure");
    assert!(report["warnings"].to_string().contains("no legal input above size 29"), "{report}");
    assert!(desk.run(&["gen", "--input", "@spec", "--largest"]).err.contains("none was found"));
}

#[test]
fn bench_gives_times_by_size_and_saves_the_slowest_input() {
    let Some(desk) = desk(&[("sum", ""), ("square", "for (a = 0; a < 5 * n * n; a++)")]) else {
        return;
    };
    let report = bench(&desk, "square.c sum.c --json").expect("agree");
    for (program, name) in report["programs"].as_array().unwrap().iter().zip(["square.c", "sum.c"])
    {
        let sizes = program["sizes"].as_array().unwrap();
        assert_eq!(program["name"], name);
        assert_eq!([&sizes[0]["size"], &sizes.last().unwrap()["size"]], [1, 3000]);
        assert!(sizes.iter().all(|it| it["seconds"].as_f64().unwrap() > 0.0));
        let saved = fs::read_to_string(desk.path(program["slowest"]["saved"].as_str().unwrap()));
        assert_eq!(saved.unwrap().lines().next().unwrap(), program["slowest"]["size"].to_string());
    }
    let text = bench(&desk, "square.c sum.c").out;
    for part in ["Exponent", "Wins from", "a: square.c  b: sum.c", "The slowest inputs found"] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn bench_compares_answers_and_never_says_agree_of_one_program() {
    let programs = [("sum", ""), ("wrong", "sum += n > 1000"), ("brute", "while (n > 30)")];
    let Some(desk) = desk(&programs) else { return };
    assert!(numbers(&bench(&desk, "sum.c wrong.c --json").expect("wrong-answer"))[0] > 1000);
    bench(&desk, "sum.c --json").expect("no-failure");
    let report = bench(&desk, "brute.c wrong.c --json --timeout 0.3s").expect("agree");
    assert!(report["warnings"].to_string().contains("not timed or compared"), "{report}");
    bench(&desk, "sum.c --json --reference brute.c").expect("error");
}

#[test]
fn bench_reports_a_crash_that_comes_only_on_a_repeated_run() {
    let folder = open_folder();
    let count_runs = format!(
        r#"FILE *runs = fopen("{}/runs", "a"); fputc('x', runs); if (ftell(runs) == 2) fclose(runs), abort(); fclose(runs)"#,
        folder.path().display()
    );
    let Some(desk) = desk(&[("second", &count_runs)]) else { return };
    let arguments = "bench second.c --input n:1..1;a[n]:1..9 --time 30s --json";
    desk.run(&Vec::from_iter(arguments.split(' '))).expect("flaky");
}
