//! A green run has shown something, and a right solver is not blamed.

mod in_process;

use std::collections::{HashMap, HashSet};
use std::net::Ipv4Addr;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use twincheck::generate::*;
use twincheck::{Answer, Answers, Draw, Generator, Input, Model, Problem, Report, Search, Steps};

fn search() -> Search {
    Search::new().cases(4096)
}

/// Both entries must refuse it, for this cause.
#[track_caller]
fn assert_thin<I: Input, O: Answer>(problem: Problem<I, O>, cause: &str) {
    let report = search().run(&problem);
    assert!(!report.agreed() && report.counterexamples().is_empty(), "{report}");
    assert!(report.error().unwrap().contains(cause), "{report}");
    let root = tempfile::tempdir().unwrap();
    let panic = panic::catch_unwind(AssertUnwindSafe(|| in_process::test(&problem, root.path())));
    assert!(panic.unwrap_err().downcast::<String>().unwrap().contains(cause));
}

#[track_caller]
fn assert_agrees<I: Input, O: Answer>(problem: Problem<I, O>) -> String {
    let report = search().run(&problem);
    assert!(report.agreed(), "{report}");
    in_process::test(&problem, tempfile::tempdir().unwrap().path());
    report.to_string()
}

fn twins<G: Generator, O: Answer>(inputs: G, solve: fn(&G::Input) -> O) -> Problem<G::Input, O> {
    Problem::new("twins", inputs, solve).solver("same", solve)
}

fn stack() -> Model<(), Vec<u8>, Vec<u8>> {
    Model::new("stack", (), |()| Vec::new()).against(|()| Vec::new())
}

fn pushing(model: Model<(), Vec<u8>, Vec<u8>>) -> Model<(), Vec<u8>, Vec<u8>> {
    model.operation("push", |_| 0..=9_u8).runs(|v, &x| v.push(x), |v, &x| v.push(x))
}

#[test]
fn every_operation_must_run() {
    let model =
        pushing(stack()).operation("mistyped", |v| v.len()..v.len()).runs(|_, _| 0, |_, _| 1);
    assert_thin(model.problem(), "`mistyped` never ran");
}

#[test]
fn some_answer_must_hold_something() {
    assert_thin(pushing(stack()).problem(), "every answer was empty");
    assert_thin(pushing(stack()).steps(0..=2).problem(), "every answer was empty");
    assert_thin(twins(any::<String>(), |s| s.parse::<Ipv4Addr>().ok()), "such as `None`");
    assert_thin(
        twins(any::<String>(), |s| s.parse::<Ipv4Addr>().map_err(|_| s.len())),
        "such as `Err(",
    );
    assert_thin(
        twins(string("xyz", 0..=30), |s| s.parse::<u32>().ok()).example("12".into(), Some(12)),
        "such as `None`",
    );
    assert_thin(twins(floats(1.0_f64..=2.0), |x| (-x).sqrt()).accept_ulps(1), "such as `NaN`");
    assert_thin(twins(any::<u32>(), |_| ()), "such as `()`");
    assert_thin(
        twins(any::<Vec<u8>>(), |a| std::vec![None::<u8>; a.len()]),
        "every answer was empty",
    );
    assert_thin(twins(any::<String>(), |s| s.is_empty().then_some(0)), "above size 0");
}

#[test]
fn a_constant_function_passes() {
    assert_agrees(twins(one_of((just("true".to_owned()), text(0..=10))), |s| {
        s.parse::<bool>().ok()
    }));
    assert_agrees(twins(any::<Vec<u8>>(), |_| true));
    assert_agrees(twins(any::<u32>(), |_| Ok::<(), ()>(())));
    assert_agrees(twins(any::<String>(), |s| s.parse::<u8>().ok()));
    assert!(assert_agrees(twins(any::<u8>(), |_| None::<u8>)).contains("warning: every answer"));
}

#[test]
fn a_large_domain_must_give_many_inputs() {
    let is_rare = |a: &Vec<usize>| a.iter().enumerate().all(|(at, &x)| x == at * 7919 % 1000);
    let lists = || vec(0..=1000_usize, 0..=1000);
    assert_thin(twins(lists(), Vec::len).valid_if(is_rare), "all larger ones were rejected");
    assert_thin(twins(filter(lists(), is_rare), Vec::len), "different inputs");
    assert_thin(twins(vec(5..5, 0..=50), Vec::len), "1 different inputs");
    assert_thin(twins(any::<u64>(), |&n| n).valid_if(|&n| n < 3), "rejected as illegal");
}

#[test]
fn a_tiny_domain_passes() {
    assert_agrees(twins(any::<bool>(), |&b| !b));
    assert_agrees(twins(just(7), |&n| n));
    assert_agrees(twins(0..100_u8, |&n| n).valid_if(|&n| n == 7));
    assert_agrees(twins(map(any::<u64>(), |n| n % 2), |&n| n));
    assert_agrees(twins(vec(any::<u8>(), 0..=50), Vec::len).valid_if(|a| a.len() == 2));
    assert_agrees(
        Problem::from_arbitrary("flags", |&flag: &bool| flag).solver("same", |&flag| flag),
    );
    let digits = Problem::from_strategy("digits", || 0..10_u8, |&n| n).solver("same", |&n| n);
    assert_agrees(digits.valid_if(|n| n % 4 == 0));
}

#[test]
fn a_search_that_stays_small_says_so() {
    let short = twins(vec(any::<u8>(), 0..=1000), Vec::len).valid_if(|a| a.len() < 10);
    assert!(assert_agrees(short).contains("no legal input above size 9 was found"));
    let short = twins(filter(vec(any::<u8>(), 0..=1000), |a| a.len() < 10), Vec::len);
    assert!(assert_agrees(short).contains("lengths above 9, of the 1000"));
}

#[test]
fn an_alternative_that_never_draws_is_named() {
    let dead = twins(vec(one_of((0..9, 5..5)), 0..=50), Vec::len);
    assert!(assert_agrees(dead).contains("never drew anything"));
    assert!(
        assert_agrees(twins((0..1000, option(5..5)), |pair| pair.0))
            .contains("never drew anything")
    );
    let rare = twins(vec(one_of((0..9, filter(0..1000, |n| n % 7 == 5))), 0..=50), Vec::len);
    assert!(!assert_agrees(rare).contains("warning"));
}

#[test]
fn a_large_arbitrary_type_is_filled_to_its_end() {
    let problem =
        Problem::from_arbitrary("page", |page: &([u8; 4096], u32)| page.1).solver("zero", |_| 0);
    assert_eq!(search().shrink_time(Default::default()).run(&problem).counterexamples().len(), 1);
}

struct Lengths;

impl Generator for Lengths {
    type Input = usize;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<usize> {
        Some(draw.length(0..=5000))
    }
}

#[test]
fn every_length_that_is_asked_for_is_reached() {
    fn least_failing(inputs: impl Generator<Input = usize>) -> usize {
        let problem =
            Problem::new("long", inputs, |_| false).solver("short", |&length| length >= 200);
        *search().run(&problem).counterexamples()[0].input()
    }
    assert_eq!(least_failing(Lengths), 200);
    assert_eq!(
        least_failing(from_fn(|draw| {
            let first = draw.length(0..=100);
            Some(draw.length(0..=first * first))
        })),
        200
    );
    let writes =
        Model::new("writes", (), |()| ()).against(|()| ()).operation("write", |()| bytes(0..=5000));
    let writes = writes.runs(|(), b| b.len(), |(), b| b.len().min(1000)).steps(1..=10).problem();
    assert_eq!(search().shrink_time(Default::default()).run(&writes).counterexamples().len(), 1);
}

#[test]
fn a_loop_that_draws_until_it_is_content_ends() {
    assert_agrees(twins(
        from_fn(|draw| {
            std::iter::repeat_with(|| draw.integer(0..=1000)).find(|n| (400..600).contains(n))
        }),
        |&n| n,
    ));
    let lists = from_fn(|draw| {
        std::iter::from_fn(|| vec(0..=9_u8, 0..=50).draw(draw)).find(|a| a.len() >= 10)
    });
    assert_agrees(twins(lists, Vec::clone));
    let sets = from_fn(|draw| {
        let mut set = std::collections::BTreeSet::new();
        while set.len() < 10 {
            set.insert((0..=1000_u32).draw(draw)?);
        }
        Some(set)
    });
    assert_agrees(twins(sets, Clone::clone));
}

#[test]
fn an_answer_must_pass_every_rule() {
    let negated = || {
        Problem::new("rules", any::<u8>(), |&x| f64::from(x)).solver("negated", |&x| -f64::from(x))
    };
    let is_finite = |_: &u8, _: &f64, actual: &f64| actual.is_finite();
    for problem in [
        negated().accept_within(1e-9).accept_if(is_finite),
        negated().accept_if(is_finite).accept_ulps(4),
    ] {
        assert_eq!(search().run(&problem).counterexamples()[0].input(), &1);
    }
    assert_agrees(negated().accept_if(is_finite));
}

#[test]
fn an_example_that_would_not_run_is_an_error() {
    let problem = twins(any::<u8>(), |&n| n).example(3, 3).valid_if(|n| n % 2 == 0);
    assert!(search().run(&problem).error().unwrap().contains("an example breaks"));
}

/// Saves a failure of `before`, and gives the first case of `after`.
fn after_saving<I: Input, O: Answer>(
    before: &Problem<I, O>,
    after: &Problem<I, O>,
    cases: u64,
) -> Report<I, O> {
    let folder = tempfile::tempdir().unwrap();
    let search = search().jobs(1).regressions(folder.path());
    assert!(search.run(before).to_string().contains("saved as"));
    search.cases(cases).run(after)
}

#[test]
fn a_saved_input_outside_the_narrowed_generator_blames_nobody() {
    let largest = |least: usize| {
        Problem::new("largest", vec(0..=9_u8, least..=20), |a| a.iter().copied().max().unwrap_or(0))
            .solver("fast", |a| *a.iter().max().unwrap())
    };
    let report = after_saving(&largest(0), &largest(1), 500);
    assert!(report.agreed() && report.to_string().contains(".txt was not run"), "{report}");
    let report = after_saving(&largest(0), &largest(0).valid_if(|a| !a.is_empty()), 500);
    assert!(
        report.agreed()
            && report.to_string().contains("1 of the saved failures or the corpus did not run"),
        "{report}"
    );
}

#[test]
fn a_saved_input_does_not_turn_into_its_anagram() {
    let pairs = |is_swapped: bool| {
        let inputs = from_fn(move |draw| {
            let (a, b) = (draw.below(1_000_000), draw.below(1_000_000));
            Some(if is_swapped { (b, a) } else { (a, b) })
        });
        Problem::new("pairs", inputs, |_| false).solver("fast", |pair| pair.0 >= 512_345)
    };
    assert!(
        after_saving(&pairs(false), &pairs(true), 50)
            .error()
            .unwrap()
            .contains("the generator has changed")
    );
}

#[test]
fn a_saved_input_may_come_in_a_hash_maps_order() {
    let maps = Problem::new("maps", any::<HashMap<u8, u8>>(), |_| false)
        .solver("five", |map| map.len() >= 5);
    assert_eq!(after_saving(&maps, &maps, 1).counterexamples().len(), 1);
    let lists = map(any::<HashSet<u8>>(), Vec::from_iter);
    let lists = Problem::new("lists", lists, |_| false).solver("seven", |list| list.len() >= 7);
    assert_eq!(after_saving(&lists, &lists, 1).counterexamples().len(), 1);
}

/// A stack whose `pop` is wrong at a depth of two, with its operations in this order.
fn with_operations(names: &[&str]) -> Problem<Steps, Answers> {
    let declare = |model: Model<(), Vec<u8>, Vec<u8>>, name: &&str| match *name {
        "push" => pushing(model),
        "get" => model.operation(name, |v| 0..v.len()).runs(|v, &at| v[at], |v, &at| v[at]),
        "pop" => model
            .operation(name, |_| ())
            .runs(|v, ()| v.pop(), |v, ()| if v.len() == 2 { Some(v.remove(0)) } else { v.pop() }),
        _ => model.operation(name, |_| ()).runs(|v, ()| v.len(), |v, ()| v.len()),
    };
    names.iter().fold(stack(), declare).problem()
}

#[test]
fn saved_steps_are_the_same_after_operations_are_added_moved_or_removed() {
    let before = with_operations(&["get", "push", "len", "pop"]);
    for names in [
        &["size", "get", "push", "len", "pop"][..],
        &["pop", "len", "push", "get"],
        &["push", "pop"],
    ] {
        let report = after_saving(&before, &with_operations(names), 1);
        assert_eq!(
            format!("{:?}", report.counterexamples()[0].input()),
            "new()\npush(0)\npush(1)\npop()"
        );
    }
    let report = after_saving(&before, &with_operations(&["push", "len"]), 1);
    assert!(report.error().unwrap().contains("the generator has changed"));
}

#[derive(Clone, Debug)]
enum Json {
    Null,
    List(Vec<Json>),
}

fn nodes(json: &Json) -> usize {
    1 + if let Json::List(all) = json { all.iter().map(nodes).sum() } else { 0 }
}

fn documents() -> Arc<dyn Generator<Input = Json>> {
    Arc::new(from_fn(|draw| {
        one_of((just(Json::Null), map(vec(documents(), 0..=10), Json::List))).draw(draw)
    }))
}

struct Documents;

impl Generator for Documents {
    type Input = Json;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Json> {
        one_of((just(Json::Null), map(vec(Documents, 0..=10), Json::List))).draw(draw)
    }

    fn size(&self, _: &Json) -> usize {
        1
    }
}

#[test]
fn a_recursion_counts_its_copies() {
    for inputs in [documents(), Arc::new(Documents)] {
        let problem =
            Problem::new("json", inputs, |_| true).solver("small", |json| nodes(json) < 1_000_000);
        assert!((0..3).all(|seed| {
            search().seed(seed).shrink_time(Default::default()).run(&problem).agreed()
        }));
    }
}

#[test]
fn an_input_that_cannot_be_ended_is_given_up() {
    fn endless(draw: &mut Draw<'_>) -> Option<usize> {
        Some(1 + from_fn(endless).draw(draw)?)
    }
    let rows = from_fn(|draw| if draw.one_in(2) { Some(draw.below(1000)) } else { endless(draw) });
    let report = Search::new().cases(10).run(&twins(rows, |&n| n));
    assert!(report.agreed() && report.to_string().contains("deep, were left out"), "{report}");

    let cube = vec(vec(vec(any::<u8>(), 1000), 1000), 1000);
    let drawn = twins(cube, Vec::len).draw(&mut Draw::seeded(0, 1000));
    assert!(drawn.is_none());
}
