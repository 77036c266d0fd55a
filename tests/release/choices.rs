//! Regression files of format 2 give back the very inputs that were saved.
//!
//! Such a file holds bare choices, so the order in which each generator makes them is a file format.
//! The inputs were saved without shrinking, so that a change of order could not go unseen.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::sync::{Arc, Mutex};

use pretty_assertions::assert_eq;
use twincheck::generate::*;
use twincheck::problems::candy;
use twincheck::{Answer, Draw, Generator, Input, Model, Problem, Search};

#[track_caller]
fn assert_replays<I: Input, O: Answer>(problem: Problem<I, O>) {
    let saved = crate::saved();
    let root = saved.path().join("proptest-regressions");
    let mut files: Vec<_> =
        fs::read_dir(root.join(problem.name())).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    let shown = |file| {
        let text = fs::read_to_string(file).unwrap();
        let body = text.strip_prefix("# twincheck input, format 2\n").unwrap();
        body.rsplit_once("\nsize: ").unwrap().0.to_owned()
    };

    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let problem = problem.valid_if(move |input| {
        log.lock().unwrap().push(format!("{input:?}"));
        true
    });
    let report = Search::new().cases(files.len() as u64).jobs(1).regressions(root).run(&problem);
    assert!(report.agreed(), "{report}");
    assert_eq!(*seen.lock().unwrap(), Vec::from_iter(files.iter().map(shown)));
}

/// Inside a closure, even a generator that can read its own print is saved as its choices.
#[track_caller]
fn assert_choices_replay<G: Generator>(name: &str, inputs: G) {
    let inputs = from_fn(move |draw| inputs.draw(draw));
    assert_replays(Problem::new(name, inputs, |_| ()).solver("same", |_| ()));
}

#[test]
fn closures() {
    let calls = from_fn(|draw| {
        let count = draw.length(1..=9);
        let row = |draw: &mut Draw<'_>| {
            (draw.below(count), draw.one_in(3), draw.pick(&["a", "b", "c"]), draw.integer(-99..=99))
        };
        Some((draw.size(), draw.one_in(1), Vec::from_iter((0..count).map(|_| row(draw)))))
    });
    assert_choices_replay("closure", calls);
    let boards = candy();
    assert_choices_replay("board", from_fn(move |draw| boards.draw(draw)));
}

#[test]
fn scalars() {
    let ranges = (-9..9_i8, 7..=u128::MAX, 'c'..='힣', -1.0..=9.0, floats(0.0_f32..=1.0), ());
    assert_choices_replay("scalars", (ranges, any::<(u64, i128, bool, char, f32, f64)>()));
}

#[test]
fn sequences() {
    let lists = (vec(-99..=99, 0..=9), vec(any::<bool>(), 2..9), vec((0..9, 'a'..='z'), 3));
    assert_choices_replay("lists", (lists, vec(vec(any::<u64>(), 0..=3), 0..=4), any::<[i8; 3]>()));
    assert_choices_replay("strings", (string("xy가", 1..=9), text(1..=9), bytes(1..=9)));
    assert_choices_replay("tables", (matrix(0..=9, 1..=3, 2..=4), permutation(2..=9)));
    let set = collection::<BTreeSet<u8>, _>(0..=99, 0..=6);
    assert_choices_replay("collections", (set, any::<(BTreeMap<u8, char>, VecDeque<i16>)>()));
}

#[derive(Clone, Debug)]
#[allow(dead_code, reason = "only printed")]
enum Tree {
    Leaf(u8),
    Many(Vec<Tree>),
}

fn trees(draw: &mut Draw<'_>) -> Option<Tree> {
    one_of((map(any(), Tree::Leaf), map(vec(from_fn(trees), 0..=3), Tree::Many))).draw(draw)
}

#[test]
fn combinators() {
    let even = filter(0..=999, |n| n % 2 == 0);
    let number = one_of((just(-1), map(0..=9, |n| n * 1000), even));
    assert_choices_replay("combinators", (vec(option(number), 3..=9), any::<Result<u8, bool>>()));
    assert_choices_replay("recursion", from_fn(trees));
}

#[test]
fn graphs() {
    let roads = graph(2..=6, 1..=9).connected().weighted(1..=99);
    assert_choices_replay("graphs", (tree(2..=7), roads, graph(2..=5, 0..=9).directed()));
    assert_choices_replay("acyclic", (graph(3..=6, 2..=9).acyclic(), tree(1..=5).weighted(0..9)));
}

#[test]
fn models() {
    let stack = Model::new("model", 0..=3_usize, |&length| std::vec![0_u8; length])
        .against(|&length| VecDeque::from(std::vec![0_u8; length]))
        .operation("push", |_| any::<u8>())
        .runs(|model, &value| model.push(value), |fast, &value| fast.push_back(value))
        .operation("pop", |_| ())
        .runs(|model, ()| model.pop(), |fast, ()| fast.pop_back())
        .operation("swap", |model| (0..model.len(), 0..model.len()))
        .runs(|model, &(a, b)| model.swap(a, b), |fast, &(a, b)| fast.swap(a, b))
        .steps(0..=12);
    assert_replays(stack.problem());
}
