//! No planted bug survives, and a failing test fails as it should.

mod in_process;
mod planted;

use std::fs;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use twincheck::Search;

#[test]
fn every_planted_bug_is_found_and_shrunk_to_a_small_real_failure() {
    assert!(planted::bugs().count() >= 30);
    let mut larger = Vec::new();
    for bug in planted::bugs() {
        let problem = bug.planted();
        // A busy machine must not cut shrinking short.
        let search = Search::new().cases(5000).shrink_time(Duration::from_secs(600));
        let report = search.only(bug.name).run(&problem);
        let found =
            report.counterexamples().first().unwrap_or_else(|| panic!("{} survived", bug.name));
        assert_ne!(
            problem.solve(bug.name, found.input()),
            problem.solve("reference", found.input())
        );
        let cells = planted::cells(found.input());
        assert!(cells <= 2 * bug.smallest, "{} ends on {cells} cells", bug.name);
        if cells > bug.smallest {
            larger.push(bug.name);
        }
    }
    assert!(larger.len() <= 3, "{larger:?}");
}

#[test]
fn the_test_entry_fails_with_both_answers_and_a_board_and_saves_the_input() {
    let root = tempfile::tempdir().unwrap();
    let problem = planted::bugs().find(|bug| bug.name == "x-is-empty").unwrap().planted();
    let failure = || {
        let test = AssertUnwindSafe(|| crate::in_process::test(&problem, root.path()));
        *panic::catch_unwind(test).unwrap_err().downcast::<String>().unwrap()
    };
    let first = failure();
    for part in ["`x-is-empty`: wrong answer", "XX\nXX\n", "expected: 4\nactual:   0", "[X][X]"] {
        assert!(first.contains(part), "{first}");
    }
    let saved =
        fs::read_dir(root.path().join("proptest-regressions/blocks")).unwrap().next().unwrap();
    assert_eq!(
        fs::read_to_string(saved.unwrap().path()).unwrap(),
        "# twincheck input, format 1\nXX\nXX\n"
    );
    assert!(failure().contains("found by: saved failures"));
}
