//! Whatever the generator, a failure ends at its simplest form, is saved, and repeats.

#[allow(dead_code, reason = "the benchmark uses the rest")]
mod challenge;

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;
use std::{fmt, fs};

use arbitrary::Arbitrary;
use pretty_assertions::assert_eq;
use twincheck::generate::{any, filter, from_fn, just, map, one_of, option, string, vec};
use twincheck::{Draw, Generator, Input, Problem, Search};

fn failing<I: Input>(inputs: impl Generator<Input = I>, fails: fn(&I) -> bool) -> Problem<I, bool> {
    Problem::new("it", inputs, |_| false).solver("wrong", fails)
}

/// What the failure prints as, over several seeds.
fn ends<I: Input>(problem: &Problem<I, bool>) -> String {
    let end = |seed| {
        let report = Search::new().seed(seed).cases(50_000).jobs(1).run(problem);
        format!(
            "{:?}",
            report.counterexamples().first().unwrap_or_else(|| panic!("{report}")).input()
        )
    };
    Vec::from_iter((0..10).map(end).collect::<BTreeSet<_>>()).join(" or ")
}

#[test]
fn the_shrinking_challenge_ends_at_its_minima() {
    let mut runs = Vec::new();
    for challenge in challenge::all() {
        for seed in 100..104 {
            let outcome = (challenge.run)(challenge::Tool::Twincheck, seed).unwrap();
            assert!(outcome.is_minimal, "{}: {}", challenge.name, outcome.shrunk);
            runs.push(outcome.runs as usize);
        }
    }
    assert!(runs.iter().sum::<usize>() <= 400 * runs.len(), "{runs:?}");
}

#[test]
fn thresholds_are_exact_and_related_numbers_fall_together() {
    assert_eq!(ends(&failing(0..=1_000_000_i32, |n| n.checked_mul(*n).is_none())), "46341");
    let pairs = || (0..=1_000_000_i64, 0..=1_000_000_i64);
    assert_eq!(ends(&failing(pairs(), |&(a, b)| b >= 1000 && a == b + 1)), "(1001, 1000)");
    assert_eq!(ends(&failing(pairs(), |&(a, b)| b >= 30 && a == 2 * b)), "(60, 30)");
    assert_eq!(ends(&failing(pairs(), |&(a, b)| a + b > 1_500_000)), "(500001, 1000000)");
    let sums = failing((0..=9999, 0..=9999, 0..=9999), |&(a, b, c)| a > 20 && b > 5 && a + b == c);
    assert_eq!(ends(&sums), "(21, 6, 27)");
    assert_eq!(ends(&failing(any::<u64>(), |&n| n > 5000 && n % 7 == 3)), "5001");
    assert_eq!(ends(&failing(vec(-9.0..=9.0, 0..=9), |a| a.iter().any(|x| *x < -2.5))), "[-3.0]");
}

#[derive(Arbitrary, Clone, Debug, PartialEq)]
enum Step {
    Clear,
    Push(i32),
    Swap(u8, u8),
}

fn swaps_unequal_values(steps: &[Step]) -> bool {
    let mut stack = Vec::new();
    steps.iter().any(|step| {
        match *step {
            Step::Clear => stack.clear(),
            Step::Push(value) => stack.push(value),
            Step::Swap(a, b) => {
                return stack
                    .get(a as usize)
                    .zip(stack.get(b as usize))
                    .is_some_and(|(a, b)| a != b);
            }
        }
        false
    })
}

/// Implements nothing but `draw`, and uses no other generator.
struct Steps;

impl Generator for Steps {
    type Input = Vec<Step>;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Vec<Step>> {
        let step = |draw: &mut Draw<'_>| match draw.below(3) {
            0 => Step::Clear,
            1 => Step::Push(draw.integer(-1000..=1000) as i32),
            _ => Step::Swap(draw.below(8) as u8, draw.below(8) as u8),
        };
        Some((0..draw.length(0..=100)).map(|_| step(draw)).collect())
    }
}

#[test]
fn an_enum_shrinks_alike_however_it_is_generated() {
    let simplest = "[Push(0), Push(1), Swap(0, 1)]";
    assert_eq!(ends(&failing(Steps, |it| swaps_unequal_values(it))), simplest);
    let step =
        one_of((just(Step::Clear), map(any(), Step::Push), map(any(), |(a, b)| Step::Swap(a, b))));
    assert_eq!(ends(&failing(vec(step, 0..=100), |it| swaps_unequal_values(it))), simplest);
}

#[test]
fn arbitrary_types_shrink_by_their_fields() {
    fn arbitrary<I: Input + for<'a> Arbitrary<'a>>(fails: fn(&I) -> bool) -> String {
        ends(&Problem::from_arbitrary("it", |_| false).solver("wrong", fails))
    }
    assert_eq!(arbitrary(|&(a, b): &(i32, i32)| a >= 10 && a == b), "(10, 10)");
    assert_eq!(arbitrary(|n: &u32| n.checked_mul(*n).is_none()), "65536");
    assert_eq!(arbitrary(|a: &Vec<i64>| !a.iter().eq(a.iter().rev())), "[0, 1]");
    assert_eq!(arbitrary(|a: &Vec<Vec<i32>>| a.concat().len() > 4), "[[0, 0, 0, 0, 0]]");
    assert_eq!(
        arbitrary(|a: &Vec<Step>| a.iter().any(|it| matches!(it, Step::Push(..-700)))),
        "[Push(-701)]"
    );
    assert_eq!(arbitrary(|(text, n): &(String, u8)| text.len() > 1 && *n > 3), r#"("\0\0", 4)"#);
}

#[derive(Clone, Debug)]
enum Tree {
    Leaf(u8),
    Pair(Box<Tree>, Box<Tree>),
    Many(Vec<Tree>),
}

/// Branches so eagerly that it would never end by chance.
fn tree(draw: &mut Draw<'_>) -> Option<Tree> {
    let pair = map((from_fn(tree), from_fn(tree)), |(a, b)| Tree::Pair(a.into(), b.into()));
    one_of((map(any(), Tree::Leaf), pair, map(vec(from_fn(tree), 0..=5), Tree::Many))).draw(draw)
}

#[test]
fn a_recursive_type_ends_and_gives_up_all_but_the_guilty_node() {
    fn is_bad(tree: &Tree) -> bool {
        match tree {
            Tree::Leaf(_) => false,
            Tree::Pair(a, b) => {
                is_bad(a) || is_bad(b) || matches!((&**a, &**b), (Tree::Many(_), Tree::Leaf(9..)))
            }
            Tree::Many(all) => all.iter().any(is_bad),
        }
    }
    assert_eq!(ends(&failing(from_fn(tree), is_bad)), "Pair(Many([]), Leaf(9))");
}

#[test]
fn dependent_fields_stay_legal() {
    let slices = from_fn(|draw| {
        let text = string("abc", 1..=200).draw(draw)?;
        let start = draw.below(text.len());
        let end = (start..=text.len()).draw(draw)?;
        Some((text, start..end))
    });
    assert_eq!(
        ends(&failing(slices, |(text, range)| text[range.clone()].contains("cb"))),
        r#"("cb", 0..2)"#
    );
    let by_size =
        from_fn(|draw| Some((0..draw.size()).map(|_| draw.below(50)).collect::<Vec<_>>()));
    assert_eq!(ends(&failing(by_size, |it| it.contains(&42))), "[42]");
    let evens = vec(option(filter(0..=9999, |n| n % 2 == 0)), 0..=50);
    assert_eq!(ends(&failing(evens, |it| it.iter().flatten().any(|&n| n > 700))), "[Some(702)]");
}

#[test]
fn a_closure_reaches_the_lengths_that_it_asks_for() {
    let long = failing(from_fn(|draw| vec(0..=9, 0..=5000).draw(draw)), |it| it.len() >= 4000);
    assert_eq!(Search::new().cases(1000).run(&long).counterexamples()[0].input(), &[0; 4000]);
}

#[derive(Arbitrary, Clone)]
struct Secret(Vec<u16>);

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}

#[test]
fn a_debug_that_hides_the_value_does_not_stop_shrinking() {
    use proptest::strategy::Strategy;
    let strategy = || proptest::collection::vec(0..=u16::MAX, 0..50).prop_map(Secret);
    for problem in [
        Problem::new("it", map(any(), Secret), |_| false),
        Problem::from_strategy("it", strategy, |_| false),
        Problem::from_arbitrary("it", |_| false),
    ] {
        let problem = problem.solver("wrong", |it| it.0.iter().any(|&n| n >= 256));
        assert_eq!(Search::new().cases(999).run(&problem).counterexamples()[0].input().0, [256]);
    }
}

#[test]
fn a_failure_with_no_reader_is_saved_as_its_choices() {
    let folder = tempfile::tempdir().unwrap();
    let search = Search::new().cases(5000).regressions(folder.path());
    let problem = failing(Steps, |it| swaps_unequal_values(it));
    assert!(search.run(&problem).counterexamples()[0].cases() > 1);
    let saved = || {
        Vec::from_iter(fs::read_dir(folder.path().join("it")).unwrap().map(|it| it.unwrap().path()))
    };
    let text = "# twincheck input, format 2\n[Push(0), Push(1), Swap(0, 1)]\nsize: 100\nchoices: 3 1 0 1 1 2 0 1\n";
    assert_eq!(fs::read_to_string(&saved()[0]).unwrap(), text);
    assert_eq!((search.run(&problem).counterexamples()[0].cases(), saved().len()), (1, 1));

    fs::write(&saved()[0], format!("\u{feff}{}\r\n", text.replace('\n', " \r\n"))).unwrap();
    assert_eq!(search.run(&problem).counterexamples()[0].cases(), 1);
    let changed = search.run(&failing(just(vec![Step::Clear]), |_| false));
    assert!(changed.error().unwrap().contains("the generator has changed"), "{changed}");
}

#[test]
fn a_slow_machine_gives_the_same_counterexample_or_says_that_time_ran_out() {
    let lumpy = |pause: u64| {
        let calls = AtomicU32::new(0);
        Problem::new("it", any::<Vec<u32>>(), |_| false).solver("hash", move |a| {
            if calls.fetch_add(1, Ordering::Relaxed).is_multiple_of(50) {
                std::thread::sleep(Duration::from_millis(pause));
            }
            a.len() > 3 && a.iter().fold(7_u32, |hash, n| hash.wrapping_mul(31) ^ n) % 101 == 0
        })
    };
    let search = Search::new().seed(5).cases(9999).shrink_time(Duration::from_secs(3600));
    let [quick, slow] =
        [(0, 1), (20, 3)].map(|(pause, jobs)| search.clone().jobs(jobs).run(&lumpy(pause)));
    assert_eq!(quick.counterexamples()[0].input(), slow.counterexamples()[0].input());
    assert!(!slow.to_string().contains("ran out of time"));
    let hurried = search.shrink_time(Duration::ZERO).run(&lumpy(0));
    assert!(hurried.to_string().contains("shrinking ran out of time"));
}
