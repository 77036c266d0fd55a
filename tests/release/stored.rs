//! Regression files of format 1 give back the very inputs that were saved.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

use pretty_assertions::assert_eq;
use twincheck::problems::{self as puzzles, Case};
use twincheck::{Answer, Input, Problem, Search};

use crate::problems::{self, Step};

type Watcher<I> = Box<dyn Fn(&I) -> bool + Send + Sync>;

/// The first `count` inputs that a search runs with the saved files in place.
fn first_inputs<I: Input, O: Answer>(
    count: u64,
    problem: impl FnOnce(Watcher<I>) -> Problem<I, O>,
) -> Vec<I> {
    let (folder, seen) = (crate::saved(), Arc::new(Mutex::new(Vec::new())));
    let log = Arc::clone(&seen);
    let problem = problem(Box::new(move |input| {
        log.lock().unwrap().push(input.clone());
        false
    }));
    let search = Search::new().cases(count).jobs(1).only("bad");
    let report = search.regressions(folder.path().join("proptest-regressions")).run(&problem);
    assert_eq!(report.cases(), count, "{report}");
    seen.lock().unwrap().clone()
}

#[test]
fn plain_values() {
    let pairs = vec![(-80000, false), (0, true)];
    let expected = (pairs, "🦀\t".to_owned(), 4.4, vec!["\"\n".to_owned()], 10);
    assert_eq!(first_inputs(1, problems::plain), [expected]);
}

#[test]
fn a_generators_own_text() {
    assert_eq!(first_inputs(1, problems::spans), [(71, 77)]);
}

#[test]
fn the_recipe_of_an_arbitrary_type() {
    let name = "\0".to_owned();
    let expected = vec![Step::Pop, Step::Pop, Step::Push(-32768), Step::Rename { name }];
    assert_eq!(first_inputs(1, problems::arbitrary), [expected]);
}

#[test]
fn the_recipe_of_a_strategy() {
    assert_eq!(first_inputs(1, problems::strategy), [[0, 1235, 2]]);
}

#[test]
fn boards() {
    for (problem, rows, length) in
        [(puzzles::blocks as fn() -> _, "A/A/A", 1), (puzzles::palindrome_count, "ABAB", 3)]
    {
        // The published examples come first.
        let seen = first_inputs(8, |watch| {
            problem().solver("bad", move |case| {
                usize::from(watch(case)) + problem().solve("reference", case).unwrap()
            })
        });
        assert!(seen.contains(&Case::with_length(rows.parse().unwrap(), length)), "{seen:?}");
    }
}

#[test]
fn proptests_seeds() {
    let folder = crate::saved();
    let problem = problems::tickets(|&ticket| ticket == [1777, 971742397]);
    let test = || crate::in_process::test(&problem, folder.path());
    let report = panic::catch_unwind(AssertUnwindSafe(test)).unwrap_err();
    assert!(report.downcast::<String>().unwrap().contains("[1777, 971742397]"));
}

/// The first release saved no input beside a seed where the generator could not read one back.
/// `saved/receipts.txt` holds the inputs that it drew from these seeds.
#[test]
fn a_seed_gives_the_input_that_it_gave_in_the_first_release() {
    let (folder, seen) = (crate::saved(), Arc::new(Mutex::new(Vec::new())));
    assert!(!folder.path().join("proptest-regressions/receipts").exists());
    let log = Arc::clone(&seen);
    let problem =
        Problem::new("receipts", problems::Receipts, |_| true).solver("log", move |receipt| {
            log.lock().unwrap().push(format!("{receipt:?}"));
            true
        });
    crate::in_process::test(&problem, folder.path());
    for receipt in include_str!("saved/receipts.txt").lines() {
        assert!(seen.lock().unwrap().iter().any(|input| input == receipt), "{receipt}");
    }
}
