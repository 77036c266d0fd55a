//! The 13 problems of <https://github.com/jlink/shrinking-challenge>, written from its descriptions.
//! Each is stated for twincheck and for proptest, with the same ranges.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use proptest::prelude::{BoxedStrategy, Just, Strategy, prop_oneof};
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestError, TestRunner};
use proptest::{collection, option};
use twincheck::generate::{self, any, filter, from_fn, vec};
use twincheck::{Draw, Generator, Input, Problem, Search};

const CASES: u32 = 4096;
const LONGEST: usize = 100;

#[derive(Clone, Copy)]
pub enum Tool {
    Twincheck,
    FromStrategy,
    Proptest,
}

/// How one seed ended, if it found a failure at all.
pub struct Outcome {
    pub shrunk: String,
    pub is_minimal: bool,
    /// Calls of the property after the one that first failed.
    pub runs: u64,
}

pub struct Challenge {
    pub name: &'static str,
    pub run: Box<dyn Fn(Tool, u64) -> Option<Outcome>>,
}

/// `None` for an input that the problem assumes away, and otherwise whether it fails.
type Property<I> = fn(&I) -> Option<bool>;

fn challenge<I: Input, G: Generator<Input = I>>(
    name: &'static str,
    generator: fn() -> G,
    strategy: fn() -> BoxedStrategy<I>,
    property: Property<I>,
    is_minimal: fn(&I) -> bool,
) -> Challenge {
    let run = move |tool, seed| {
        let runs = Arc::new(AtomicU64::new(0));
        let counter = Arc::clone(&runs);
        let fails = move |input: &I| {
            let fails = property(input) == Some(true);
            counter.fetch_add(
                (fails || counter.load(Ordering::Relaxed) > 0).into(),
                Ordering::Relaxed,
            );
            fails
        };
        let search = |problem: Problem<I, bool>| {
            let problem =
                problem.valid_if(move |it| property(it).is_some()).solver("it", fails.clone());
            let report = Search::new().seed(seed).cases(CASES.into()).jobs(1).run(&problem);
            report.counterexamples().first().map(|found| found.input().clone())
        };
        let shrunk = match tool {
            Tool::Twincheck => search(Problem::new(name, generator(), |_| false)),
            Tool::FromStrategy => search(Problem::from_strategy(name, strategy, |_| false)),
            Tool::Proptest => with_proptest(seed, strategy(), |it| property(it).map(|_| fails(it))),
        }?;
        let runs = runs.load(Ordering::Relaxed) - 1;
        Some(Outcome { shrunk: format!("{shrunk:?}"), is_minimal: is_minimal(&shrunk), runs })
    };
    Challenge { name, run: Box::new(run) }
}

fn with_proptest<I: Input>(
    seed: u64,
    strategy: BoxedStrategy<I>,
    property: impl Fn(&I) -> Option<bool>,
) -> Option<I> {
    let config = Config {
        cases: CASES,
        max_global_rejects: 1000 * CASES,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&strategy, |input| match property(&input) {
        Some(false) => Ok(()),
        Some(true) => Err(TestCaseError::fail("")),
        None => Err(TestCaseError::reject("")),
    });
    if let Err(TestError::Fail(_, shrunk)) = result { Some(shrunk) } else { None }
}

pub fn all() -> Vec<Challenge> {
    let lists = || vec(any::<i32>(), 0..=LONGEST);
    let list_strategy = || collection::vec(integers(i32::MIN), 0..=LONGEST).boxed();
    let nested = || vec(vec(any::<i32>(), 0..=20), 0..=20);
    let nested_strategy =
        || collection::vec(collection::vec(integers(i32::MIN), 0..=20), 0..=20).boxed();
    let pairs = || (1..=i32::MAX, 1..=i32::MAX);
    let pair_strategy = || (integers(1), integers(1)).boxed();
    vec![
        challenge(
            "binheap",
            || from_fn(any_heap),
            any_heap_strategy,
            sorts_wrongly,
            |it| keys(it).len() == 4 && keys(it).iter().sum::<i64>() == 1,
        ),
        challenge("bound5", five_lists, five_lists_strategy, overflows, |it| {
            let mut values = it.concat();
            values.sort_unstable();
            values == [i16::MIN, -1]
        }),
        challenge(
            "calculator",
            || from_fn(|draw| Some(term(draw, 5))),
            term_strategy,
            divides_by_zero,
            |it| format!("{it:?}") == "Divide(Number(0), Add(Number(0), Number(0)))",
        ),
        challenge(
            "coupling",
            || vec(0..=10_usize, 0..=LONGEST),
            || collection::vec(0..=10_usize, 0..=LONGEST).boxed(),
            |it| {
                let is_coupled = |at: usize| it[at] != at && it[it[at]] == at;
                it.iter().all(|&to| to < it.len()).then(|| (0..it.len()).any(is_coupled))
            },
            |it| *it == [1, 0],
        ),
        challenge(
            "deletion",
            || (vec(any::<i32>(), 0..=LONGEST), 0..=10_usize),
            || (collection::vec(integers(i32::MIN), 0..=LONGEST), 0..=10_usize).boxed(),
            |(list, at)| {
                list.get(*at).map(|value| list.iter().filter(|it| *it == value).count() > 1)
            },
            |it| *it == (vec![0, 0], 0),
        ),
        challenge(
            "difference: zero",
            pairs,
            pair_strategy,
            |&(a, b)| Some(a >= 10 && a == b),
            |it| *it == (10, 10),
        ),
        challenge(
            "difference: small",
            pairs,
            pair_strategy,
            |&(a, b)| Some(a >= 10 && (1..=4).contains(&a.abs_diff(b))),
            |it| *it == (10, 6),
        ),
        challenge(
            "difference: one",
            pairs,
            pair_strategy,
            |&(a, b)| Some(a >= 10 && a.abs_diff(b) == 1),
            |it| *it == (10, 9),
        ),
        challenge(
            "distinct",
            lists,
            list_strategy,
            |it| Some(distinct(it) >= 3),
            |it| *it == [0, 1, -1] || *it == [0, 1, 2],
        ),
        challenge(
            "large union list",
            nested,
            nested_strategy,
            |it| Some(distinct(&it.concat()) > 4),
            |it| *it == [[0, 1, -1, 2, -2]],
        ),
        challenge(
            "length list",
            || {
                from_fn(|draw| {
                    let length = (1..=100).draw(draw)?;
                    vec(0..=1000, length..=length).draw(draw)
                })
            },
            || (1..=100_usize).prop_flat_map(|length| collection::vec(0..=1000, length)).boxed(),
            |it| Some(it.iter().any(|&value| value >= 900)),
            |it| *it == [900],
        ),
        challenge(
            "nested lists",
            nested,
            nested_strategy,
            |it| Some(it.concat().len() > 10),
            |it| *it == [[0; 11]],
        ),
        challenge(
            "reverse",
            lists,
            list_strategy,
            |it| Some(!it.iter().eq(it.iter().rev())),
            |it| *it == [0, 1],
        ),
    ]
}

/// Often small, or proptest would never meet the equal values that several problems need.
fn integers(least: i32) -> BoxedStrategy<i32> {
    prop_oneof![least.max(-20)..=20, least..=i32::MAX].boxed()
}

fn distinct(values: &[i32]) -> usize {
    values.iter().collect::<HashSet<_>>().len()
}

fn wrapping_sum(values: &[i16]) -> i16 {
    values.iter().fold(0, |sum, &value| sum.wrapping_add(value))
}

fn five_lists() -> impl Generator<Input = [Vec<i16>; 5]> {
    let list = || filter(vec(any::<i16>(), 0..=10), |it| wrapping_sum(it) < 256);
    generate::map((list(), list(), list(), list(), list()), Into::into)
}

fn five_lists_strategy() -> BoxedStrategy<[Vec<i16>; 5]> {
    let list = collection::vec(i16::MIN..=i16::MAX, 0..=10);
    proptest::array::uniform(list.prop_filter("sum", |it| wrapping_sum(it) < 256)).boxed()
}

fn overflows(lists: &[Vec<i16>; 5]) -> Option<bool> {
    Some(wrapping_sum(&lists.concat()) >= 5 * 256)
}

#[derive(Clone, Debug)]
enum Term {
    Number(i32),
    Add(Box<Term>, Box<Term>),
    Divide(Box<Term>, Box<Term>),
}

fn term(draw: &mut Draw<'_>, depth: u32) -> Term {
    let kind = if depth == 0 { 0 } else { draw.below(3) };
    let mut part = || Box::new(term(draw, depth - 1));
    match kind {
        1 => Term::Add(part(), part()),
        2 => Term::Divide(part(), part()),
        _ => Term::Number(draw.integer(i32::MIN.into()..=i32::MAX.into()) as i32),
    }
}

fn term_strategy() -> BoxedStrategy<Term> {
    let numbers = integers(i32::MIN).prop_map(Term::Number);
    let operations = |inner: BoxedStrategy<Term>| {
        let parts = (inner.clone(), inner).prop_map(|(a, b)| (Box::new(a), Box::new(b)));
        prop_oneof![
            parts.clone().prop_map(|(a, b)| Term::Add(a, b)),
            parts.prop_map(|(a, b)| Term::Divide(a, b))
        ]
    };
    numbers.prop_recursive(5, 32, 2, operations).boxed()
}

fn divides_by_zero(term: &Term) -> Option<bool> {
    fn has_literal_zero_divisor(term: &Term) -> bool {
        match term {
            Term::Number(_) => false,
            Term::Divide(_, divisor) if matches!(**divisor, Term::Number(0)) => true,
            Term::Add(a, b) | Term::Divide(a, b) => {
                has_literal_zero_divisor(a) || has_literal_zero_divisor(b)
            }
        }
    }
    fn value(term: &Term) -> Option<i64> {
        match term {
            Term::Number(number) => Some((*number).into()),
            Term::Add(a, b) => Some(value(a)? + value(b)?),
            Term::Divide(a, b) => value(a)?.checked_div(value(b)?),
        }
    }
    (!has_literal_zero_divisor(term)).then(|| value(term).is_none())
}

type Heap = Option<Box<Node>>;

#[derive(Clone, Debug)]
struct Node(i32, Heap, Heap);

fn any_heap(draw: &mut Draw<'_>) -> Option<Heap> {
    fn heap(draw: &mut Draw<'_>, least: i32, size: usize) -> Heap {
        (size > 0 && !draw.one_in(4)).then(|| {
            let key = draw.integer(least.into()..=i32::MAX.into()) as i32;
            Box::new(Node(key, heap(draw, key, size / 2), heap(draw, key, size / 2)))
        })
    }
    let size = draw.below(21);
    Some(heap(draw, 0, size))
}

fn any_heap_strategy() -> BoxedStrategy<Heap> {
    fn heap(least: i32, size: usize) -> BoxedStrategy<Heap> {
        let node = move |key| {
            let children = (heap(key, size / 2), heap(key, size / 2));
            children.prop_map(move |(left, right)| Box::new(Node(key, left, right)))
        };
        match size {
            0 => Just(None).boxed(),
            _ => option::weighted(0.75, (least..=i32::MAX).prop_flat_map(node)).boxed(),
        }
    }
    (0..=20_usize).prop_flat_map(|size| heap(0, size)).boxed()
}

/// Each key before those of its right and then its left child.
fn keys(heap: &Heap) -> Vec<i64> {
    let below =
        |Node(key, left, right): &Node| [vec![i64::from(*key)], keys(right), keys(left)].concat();
    heap.as_deref().map_or_else(Vec::new, below)
}

fn merged(a: Heap, b: Heap) -> Heap {
    match (a, b) {
        (None, only) | (only, None) => only,
        (Some(a), Some(b)) => {
            let (Node(key, left, right), other) = if a.0 <= b.0 { (*a, b) } else { (*b, a) };
            Some(Box::new(Node(key, merged(right, Some(other)), left)))
        }
    }
}

/// The wrong way to sort: merge the root's children once, and list the result as it lies.
fn sorts_wrongly(heap: &Heap) -> Option<bool> {
    Some(heap.clone().is_some_and(|root| !keys(&merged(root.1, root.2)).is_sorted()))
}
