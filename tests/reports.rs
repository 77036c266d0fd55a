//! What a report shows beside the input.

use std::collections::{BTreeSet, HashMap};

use pretty_assertions::assert_eq;
use twincheck::generate::*;
use twincheck::{FailureKind, Generator, Problem, Search};

fn problem<G: Generator>(inputs: G, fails: fn(&G::Input) -> bool) -> Problem<G::Input, bool> {
    Problem::new("it", inputs, |_| false).solver("fast", fails)
}

fn search(seed: u64) -> Search {
    Search::new().seed(seed).cases(20_000)
}

#[test]
fn a_long_input_is_folded_and_stands_beside_those_that_pass() {
    let report = search(0).run(&problem((vec(0..=9, 0..=5000), any::<u8>()), |(all, one)| {
        all.len() > 1024 && *one > 127
    }));
    let shown = "input:\n([0; 1025], 128)\n\nexpected: false\nactual:   true\n\nit passes on:\n([0; 1024], 128)\n([0; 1025], 127)\n";
    assert!(report.to_string().ends_with(shown), "{report}");
}

#[test]
fn an_illegal_neighbour_is_not_said_to_pass() {
    let report = search(0).run(&problem(0..=9999, |&n| n > 500).valid_if(|n| n % 2 == 0));
    assert!(report.to_string().ends_with("actual:   true\n"), "{report}");
}

#[test]
fn each_panic_is_shrunk_and_saved_by_itself() {
    let problem = problem(vec(0..=999, 1..=40), |a| {
        assert!(a.len() < 24, "full");
        assert!(a.len() % 3 == 0 || a.len() < 5, "ragged");
        false
    });
    let (folder, problem) =
        (tempfile::tempdir().unwrap(), problem.example((1..=30).collect(), false));
    let report = search(0).regressions(folder.path()).run(&problem);
    assert_eq!(Vec::from_iter(report.counterexamples().iter().map(|it| it.input().len())), [24]);
    let (first, other) = report
        .to_string()
        .split_once("found by: shrinking the first panic")
        .map(|(a, b)| (a.to_owned(), b.to_owned()))
        .unwrap();
    assert!(
        first.contains("full") && other.contains("[0, 0, 0, 0, 0]\n") && other.contains("ragged"),
        "{report}"
    );
    assert_eq!(folder.path().join("it").read_dir().unwrap().count(), 2);
}

#[test]
fn a_resumed_panic_keeps_its_message() {
    let problem = problem(0..=9, |_| std::panic::resume_unwind(Box::new("its own words")));
    assert!(search(0).run(&problem).to_string().contains("its own words"));
}

#[test]
fn a_failure_that_comes_and_goes_is_shrunk_and_called_flaky() {
    let slow =
        |a: &Vec<u8>| a.iter().max_by_key(|&x| (a.iter().filter(|y| *y == x).count(), x)).copied();
    let problem = Problem::new("mode", vec(any::<u8>(), 20..=100), slow).solver("counts", |a| {
        let mut counts = HashMap::new();
        a.iter().for_each(|&x| *counts.entry(x).or_insert(0) += 1);
        counts.into_iter().max_by_key(|it| it.1).map(|it| it.0)
    });
    for seed in 0..5 {
        let report = search(seed).run(&problem);
        let found = &report.counterexamples()[0];
        let values = Vec::from_iter(BTreeSet::from_iter(found.input().clone()));
        assert_eq!((found.kind(), values), (FailureKind::Flaky, vec![0, 1]), "{report}");
    }
}

#[test]
fn lengths_that_a_rule_ties_fall_together() {
    type Tied = (Vec<i8>, Vec<i8>, usize);
    type Rule = fn(&Tied) -> bool;
    let rules: [(Rule, (usize, usize, usize)); 4] = [
        (|(a, b, _)| a.len() == b.len(), (19, 19, 0)),
        (|(a, b, _)| a.len() == b.len() + 1, (19, 18, 0)),
        (|(a, b, _)| 2 * a.len() == b.len(), (19, 38, 0)),
        (|(a, b, n)| a.len() == *n && b.len() == 3 * n, (19, 57, 19)),
    ];
    for (rule, least) in rules {
        let lengths =
            [(51, 51), (51, 50), (51, 102), (51, 153)].map(|(a, b)| (vec![3; a], vec![4; b], 51));
        let problem =
            problem((vec(any(), 0..=300), vec(any(), 0..=300), 0..=300), |(a, b, _): &Tied| {
                a.len() > 16 && a.len() % 8 == 3 && a.last() != Some(&0) && b.last() != Some(&0)
            });
        let report = search(0)
            .run(&problem.valid_if(rule).example(lengths.into_iter().find(rule).unwrap(), false));
        let (a, b, n) = report.counterexamples()[0].input();
        assert_eq!((a.len(), b.len(), *n), least);
    }
}

#[test]
fn an_input_that_cannot_be_shrunk_says_so() {
    let problem =
        problem(map(any::<u64>(), |n| n ^ 1), |&n| n == 123_456_789).example(123_456_789, false);
    assert!(search(0).run(&problem).to_string().contains("it was not shrunk"));
    let beyond = self::problem(vec(0..=9, 0..=100), |all| all.len() > 200).corpus([vec![0; 1000]]);
    assert!(search(0).run(&beyond).to_string().contains("it was not shrunk"));
}
