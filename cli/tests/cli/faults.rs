//! Runs the model-written scripts in `faults/`, each in a folder that holds its files and the common ones.
//! They are ways to pass a wrong program or blame a right one. In a script, `check` adds a seed and one
//! worker; `sums` also adds sum.py as the reference, an array spec and 150 cases.

#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use regex::Regex;
use serde::Deserialize;

use crate::support::{Desk, can_run, finish};

const PRELUDE: &str = r#"exec 2>&1
check() { twincheck check "$@" --seed 1 --jobs 1 --shrink-time 2s; }
sums() { check "$@" --reference sum.py --input 'n:1..20; a[n]:1..100' --cases 150; }
"#;

#[derive(Deserialize)]
struct Cases {
    case: Vec<Case>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    name: String,
    /// In words.
    right: String,
    run: String,
    exit: Vec<i32>,
    says: Option<String>,
    never_says: Option<String>,
    #[serde(default)]
    files: BTreeMap<String, String>,
}

fn fault(case: &Case, common: &BTreeMap<String, String>) -> Option<String> {
    let desk = Desk::new();
    for (name, text) in common.iter().chain(&case.files) {
        fs::create_dir_all(desk.path(name).parent().unwrap()).unwrap();
        desk.write(name, text);
    }
    let tools = Path::new(env!("CARGO_BIN_EXE_twincheck")).parent().unwrap().display();
    let script = format!("PATH='{tools}':$PATH\n{PRELUDE}{}", case.run);
    let run = finish(&mut desk.command_of(Path::new("bash"), &["-c", &script]), b"");
    let says = |pattern: &String| Regex::new(pattern).unwrap().is_match(&run.out);
    let is_right = case.exit.contains(&run.code)
        && case.says.iter().all(says)
        && !case.never_says.iter().any(says);
    (!is_right).then(|| {
        format!(
            "{}: expected {}, but got exit {}:\n{:.1500}",
            case.name, case.right, run.code, run.out
        )
    })
}

fn assert_right(cases: &str) {
    let files: BTreeMap<String, String> =
        toml::from_str(include_str!("faults/common.toml")).unwrap();
    let Cases { mut case } = toml::from_str(cases).unwrap();
    case.retain(|case| files.keys().chain(case.files.keys()).all(|name| can_run(name)));
    let faults: Vec<String> = case.iter().filter_map(|case| fault(case, &files)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_legal_input_is_within_reach() {
    assert_right(include_str!("faults/reach.toml"));
}

#[test]
fn agreement_needs_evidence() {
    assert_right(include_str!("faults/evidence.toml"));
}

#[test]
fn programs_run_as_on_a_judge() {
    assert_right(include_str!("faults/judge.toml"));
}

#[test]
fn a_report_gives_the_cause() {
    assert_right(include_str!("faults/report.toml"));
}

#[test]
fn numbers_shrink_to_the_boundary() {
    assert_right(include_str!("faults/shrink.toml"));
}

#[test]
fn signals_and_shortages_leave_nothing_wrong_behind() {
    assert_right(include_str!("faults/system.toml"));
}

#[test]
fn every_input_is_one_that_its_source_could_give() {
    assert_right(include_str!("faults/legal.toml"));
}

#[test]
fn no_sample_is_dropped_or_mistaken() {
    assert_right(include_str!("faults/samples.toml"));
}

#[test]
fn values_cross_languages_exactly() {
    assert_right(include_str!("faults/call.toml"));
}

#[test]
fn helpers_follow_their_formats() {
    assert_right(include_str!("faults/helper.toml"));
}

#[test]
fn a_program_is_blamed_only_for_what_it_did() {
    assert_right(include_str!("faults/running.toml"));
}
