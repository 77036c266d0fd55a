//! Derived types, strategies and `Arbitrary` types as generators, and solvers that are meant to panic.

use std::collections::{BTreeMap, HashSet};
use std::marker::PhantomData;
use std::num::{NonZeroI16, NonZeroU8};
use std::ops::{Bound, Range, RangeInclusive};

use pretty_assertions::assert_eq;
use proptest::prelude::{Just, Strategy, prop_oneof};
use twincheck::generate::*;
use twincheck::{Draw, Generator, Problem, Search};

fn problem<G: Generator>(inputs: G, fails: fn(&G::Input) -> bool) -> Problem<G::Input, bool> {
    Problem::new("declared", inputs, |_| false).solver("it", fails)
}

/// What the failure shrinks to, on each of three seeds. It must also be saved, and come back.
#[track_caller]
fn shrunk<G: Generator>(inputs: G, fails: fn(&G::Input) -> bool) -> String {
    let problem = problem(inputs, fails);
    let on_seed = |seed| {
        let folder = tempfile::tempdir().unwrap();
        let search = Search::new().seed(seed).cases(20_000).regressions(folder.path());
        let [first, again] = [search.run(&problem), search.run(&problem)];
        assert!(again.to_string().contains("found by: saved failures"), "{first}{again}");
        format!("{:?}", first.counterexamples()[0].input())
    };
    let all = [0, 1, 2].map(on_seed);
    assert!(all.iter().all(|one| *one == all[0]), "{all:?}");
    all[0].clone()
}

/// Its recursive variants come first, and one leads back only through another type.
#[derive(Any, Clone, Debug)]
enum Expression {
    Binary(Binary),
    Negated(Box<Self>),
    Call { arguments: Vec<Expression> },
    Number(i32),
}

#[derive(Any, Clone, Debug)]
struct Binary(Box<Expression>, Sign, Box<Expression>);

#[derive(Any, Clone, Copy, Debug, PartialEq)]
enum Sign {
    Plus,
    Times,
}

impl Expression {
    fn parts(&self) -> Vec<&Expression> {
        match self {
            Expression::Binary(Binary(left, _, right)) => vec![left, right],
            Expression::Negated(inner) => vec![inner],
            Expression::Call { arguments } => arguments.iter().collect(),
            Expression::Number(_) => Vec::new(),
        }
    }

    fn has(&self, test: fn(&Expression) -> bool) -> bool {
        test(self) || self.parts().iter().any(|part| part.has(test))
    }

    fn depth(&self) -> usize {
        1 + self.parts().iter().map(|part| part.depth()).max().unwrap_or(0)
    }
}

#[test]
fn a_recursive_enum_ends_goes_deep_and_shrinks() {
    let is_product = |whole: &Expression| {
        whole.has(|it| matches!(it, Expression::Binary(Binary(_, Sign::Times, right)) if matches!(**right, Expression::Number(100..))))
    };
    assert_eq!(
        shrunk(any(), is_product),
        "Binary(Binary(Call { arguments: [] }, Times, Number(100)))"
    );
    let report = Search::new().cases(4096).run(&problem(any(), |it: &Expression| it.depth() > 20));
    assert_eq!(report.counterexamples()[0].input().depth(), 21);
    let report = Search::new().cases(2000).run(&problem(any::<Expression>(), |_| false));
    assert!(report.agreed() && !report.to_string().contains("warning"), "{report}");
}

#[derive(Any, Clone, Debug)]
struct Tree<K, V, const N: usize, Tag: Clone + 'static = ()> {
    entries: BTreeMap<K, V>,
    #[any(1..=3)]
    colour: u8,
    flags: [bool; N],
    left: Option<Box<Tree<K, V, N, Tag>>>,
    tag: PhantomData<Tag>,
}

#[test]
fn a_generic_struct_keeps_its_fields_generators() {
    #[derive(Clone, Debug)]
    struct NotAny;
    let trees = any::<Tree<u8, char, 2, NotAny>>();
    let colours = (0..200).map(|seed| trees.draw(&mut Draw::seeded(seed, 5)).unwrap().colour);
    assert_eq!(colours.collect::<HashSet<_>>(), HashSet::from([1, 2, 3]));
    let fails = |tree: &Tree<u8, (), 1>| {
        tree.left
            .as_ref()
            .is_some_and(|left| left.flags[0] && left.entries.len() > tree.entries.len())
    };
    assert!(
        shrunk(any(), fails)
            .contains("left: Some(Tree { entries: {0: ()}, colour: 1, flags: [true], left: None")
    );
}

#[test]
fn an_example_of_a_derived_type_is_shrunk() {
    let example = Expression::Call {
        arguments: vec![Expression::Number(5), Expression::Number(987_654_321)],
    };
    let problem = problem(any(), |it: &Expression| {
        it.has(|it| matches!(it, Expression::Number(987_654_321)))
    });
    let report = Search::new().cases(1).run(&problem.example(example, false));
    assert_eq!(format!("{:?}", report.counterexamples()[0].input()), "Number(987654321)");
}

#[test]
fn a_small_derived_domain_is_exhausted() {
    let report = Search::new().run(&problem(any::<(Sign, Option<Sign>)>(), |_| false));
    assert!(report.to_string().contains("exhausted all inputs (6 cases)"), "{report}");
}

#[test]
fn standard_types_shrink_and_are_saved() {
    assert_eq!(shrunk(any(), |it: &Range<u32>| it.len() > 9), "0..10");
    assert_eq!(shrunk(any(), |it: &RangeInclusive<u8>| it.is_empty()), "1..=0");
    assert_eq!(shrunk(any(), |it: &Bound<i64>| matches!(it, Bound::Excluded(7..))), "Excluded(7)");
    assert_eq!(
        shrunk(any(), |(a, b): &(NonZeroU8, NonZeroI16)| a.get() < 9 && b.get() < 0),
        "(1, -1)"
    );
    assert_eq!(shrunk(any(), |it: &(Box<[u16]>, Box<str>)| it.0.len() > 1), "([0, 0], \"\")");
}

#[test]
fn a_strategy_shrinks_inside_other_generators() {
    let words = || prop_oneof![Just(0), 1..5000_u32].boxed();
    let inputs = (vec(strategy(words), 0..=20), strategy(0..=i64::MAX), 0..=99);
    let fails = |(words, wide, small): &(Vec<u32>, i64, i32)| {
        words.iter().any(|&it| it > 300) && *wide > 5 && *small > 2
    };
    assert_eq!(shrunk(inputs, fails), "([301], 6, 3)");
}

#[test]
fn an_arbitrary_type_shrinks_inside_other_generators() {
    #[derive(arbitrary::Arbitrary, Clone, Debug)]
    struct Packet {
        id: i32,
        body: Vec<u16>,
    }
    let inputs = (0..=9, vec(arbitrary::<Packet>(), 0..=5));
    let fails = |(n, all): &(u8, Vec<Packet>)| {
        *n > 3 && all.iter().any(|it| it.id < 0 && it.body.iter().any(|&it| it >= 1000))
    };
    assert_eq!(shrunk(inputs, fails), "(4, [Packet { id: -1, body: [1000] }])");
}

fn division() -> Problem<(i8, i8), i8> {
    Problem::new("division", (any(), any()), |&(a, b): &(i8, i8)| a / b).same_panics()
}

#[test]
fn a_solver_must_panic_just_where_the_reference_does() {
    let problem = division()
        .solver("right", |&(a, b)| a.checked_div(b).expect("in other words"))
        .solver("wraps", |&(a, b)| a.wrapping_div(b))
        .solver("refuses", |&(a, b)| if b < -100 { unimplemented!() } else { a / b });
    let report = Search::new().run(&problem);
    let mut found =
        Vec::from_iter(report.counterexamples().iter().map(|it| (it.solver(), *it.input())));
    found.sort();
    assert_eq!(found, [("refuses", (0, -101)), ("wraps", (-128, -1))]);
    assert!(
        report.to_string().contains("it should panic, since the reference panicked at"),
        "{report}"
    );
}

#[test]
fn panics_alone_are_no_evidence() {
    let problem =
        Problem::new("get", any::<Vec<u8>>(), |a| a[999]).solver("it", |a| a[998]).same_panics();
    let report = Search::new().cases(1000).run(&problem);
    assert!(!report.agreed() && report.counterexamples().is_empty(), "{report}");
}

#[test]
fn scratch_is_not_dirtied_by_an_input_that_panics() {
    let short = |a: &Vec<u8>| [0; 50][a.len()];
    let problem = Problem::new("short", vec(any(), 0..=200), short).solver_with_scratch(
        "it",
        || (),
        move |a, ()| short(a),
    );
    let report = Search::new().cases(1000).run(&problem.same_panics());
    assert!(report.agreed(), "{report}");
}

#[test]
fn a_misspelt_solver_is_an_error_that_lists_the_names() {
    let it = || problem(0..=9, |_| false);
    for problem in [
        it().benchmark_up_to("ti", 9),
        it().only_if("ti", |_| true),
        it().expect_speedup("ti", 2.0),
    ] {
        let report = Search::new().run(&problem);
        assert_eq!(
            report.error(),
            Some("`declared` has no solver named `ti`; it has `reference`, `it`")
        );
    }
}
