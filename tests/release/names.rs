//! The names that commit cbb8cec added to the API, used as its docs show them.

use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, VecDeque};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use pretty_assertions::assert_eq;
use twincheck::generate::*;
use twincheck::{
    Answers, Counterexample, Draw, Generator, Input, Model, Operation, Problem, Report, Search,
    Steps,
};

fn search() -> Search {
    Search::new().cases(300)
}

fn drawn<I: Input>(inputs: impl Generator<Input = I> + Clone) -> I {
    (0..).find_map(|seed| inputs.clone().draw(&mut Draw::seeded(seed, 9))).unwrap()
}

fn halving() -> Problem<u8, u8> {
    Problem::new("halve", any(), |n: &u8| n / 2).solver("shift", |n| n >> 1)
}

twincheck::tests!(halving: halving().timeout(Duration::from_secs(600)));

#[test]
fn generators_keep_their_types() {
    let buffer: Buffer = drawn(bytes(3));
    assert_eq!((buffer.len(), buffer.as_ref().len()), (3, 3));
    let mut shifted = Buffer::new(b"ab", 5);
    shifted[0] = b'c';
    assert_eq!(format!("{:?}", shifted.clone()), r#"Buffer::new(b"cb", 5)"#);

    let trees: Graphs = tree(4);
    let Graph { vertices, edges } = drawn(trees);
    assert_eq!((vertices, edges.len()), (4, 3));
    let roads = graph(3, 2..3).connected().directed().acyclic().weighted(7..=7);
    let (_, weights): (Graph, Vec<u8>) = drawn(roads);
    assert_eq!(weights, [7, 7]);

    assert_eq!(drawn::<Vec<Vec<char>>>(matrix('a'..'b', 2, 1..=1)), [['a'], ['a']]);
    assert_eq!(drawn::<Vec<usize>>(permutation(1)), [0]);
    assert_eq!(drawn::<String>(text(2..3)).chars().count(), 2);
    assert_eq!(drawn::<f32>(floats(1.5..=1.5)), 1.5);
    assert_eq!(drawn::<BTreeSet<u128>>(collection(4..5, 3)), BTreeSet::from([4]));
    let same = one_of((just(6), map(3..4, |n| 2 * n), filter(5..=6, |n| n % 2 == 0)));
    assert_eq!(drawn(filter(option(same), Option::is_some)), Some(6));
    let shared: Arc<dyn Generator<Input = ()>> = Arc::new(from_fn(|draw| ().draw(draw)));
    assert_eq!(
        drawn((shared, 1..2, 2..3, 3..4, 4..5, 5..6, 6..7, 7..8)),
        ((), 1, 2, 3, 4, 5, 6, 7)
    );

    type Maps = (BTreeMap<u8, f32>, HashMap<u8, f64>, HashSet<char>, VecDeque<Buffer>);
    let (_, array, _) = drawn(any::<(Maps, [u128; 2], Option<Result<(), bool>>)>());
    assert_eq!(array.len(), 2);
}

#[test]
fn solvers_take_every_form() {
    let sort: Problem<Vec<u8>, Vec<u8>> =
        Problem::in_place("sort", any(), |a: &mut Vec<u8>| a.sort())
            .solver_in_place("unstable", |a| a.sort_unstable())
            .solver_with_scratch("heap", BinaryHeap::new, |a, heap| {
                heap.clear();
                heap.extend(a);
                heap.clone().into_sorted_vec()
            });
    assert!(search().statistics().run(&sort).to_string().contains("different answers"));
    assert!(search().run(&sort).agreed());

    let thirds = || {
        Problem::new("thirds", 1.0..=2.0, |x| (0_u8, std::vec![Some([x / 3.0])]))
            .solver("reciprocal", |x| (0, std::vec![Some([x * (1.0 / 3.0)])]))
    };
    let verdicts = [thirds(), thirds().accept_ulps(1), thirds().accept_within(1e-9)];
    assert_eq!(verdicts.map(|problem| search().run(&problem).agreed()), [false, true, true]);

    let read = |bytes: &Vec<u8>| io::read_to_string(&bytes[..]);
    let uncompared =
        Problem::with_comparison("read", any(), read, |_, a, b| a.is_ok() == b.is_ok());
    assert!(search().run(&uncompared.solver("same", read)).agreed());
}

#[test]
fn a_model_keeps_its_builder() {
    let model: Model<u8, u32> = Model::new("counter", 0..=9_u8, |&start| u32::from(start));
    let adding: Operation<u8, u32, u8, u8> =
        model.against(|&start| start).operation("add", |_| any());
    let problem: Problem<Steps, Answers> = adding
        .runs(
            |count, &more| std::mem::replace(count, *count + u32::from(more)),
            |count, &more| std::mem::replace(count, count.wrapping_add(more)).into(),
        )
        .steps(0..=20)
        .problem();
    assert_eq!(problem.solvers().collect::<Vec<_>>(), ["reference", "fast"]);
    let report = search().run(&problem);
    let steps = format!("{:?}", first_input(&report).clone());
    assert!(steps.starts_with("new(") && steps.ends_with("\nadd(0)"), "{steps}");
}

/// Reading a report asks nothing of its types.
fn first_input<I, O>(report: &Report<I, O>) -> &I {
    let found: &Counterexample<I, O> = &report.counterexamples()[0];
    assert!(found.expected().is_some() && found.actual().is_some() && report.error().is_none());
    found.input()
}
