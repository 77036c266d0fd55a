//! The inputs on which optimized code breaks come at the default budget, and end small.

mod in_process;

use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use pretty_assertions::assert_eq;
use twincheck::generate::*;
use twincheck::{Draw, Family, Generator, Problem, Search};

const CASES: u64 = 4096;

/// What `is_bad` shrinks to, which must be the same on each of a few seeds.
#[track_caller]
fn shrunk<G: Generator + Clone>(inputs: G, is_bad: fn(&G::Input) -> bool) -> String {
    let texts: HashSet<String> =
        all_shrunk(inputs.clone(), is_bad, 3).iter().map(|it| inputs.print(it)).collect();
    assert_eq!(texts.len(), 1, "{texts:?}");
    texts.into_iter().collect()
}

#[track_caller]
fn all_shrunk<G: Generator>(inputs: G, is_bad: fn(&G::Input) -> bool, seeds: u64) -> Vec<G::Input> {
    let problem = Problem::new("inputs", inputs, |_| false).solver("bad", is_bad);
    let reports: Vec<_> =
        (0..seeds).map(|seed| Search::new().seed(seed).cases(CASES).run(&problem)).collect();
    assert!(reports.iter().all(|it| !it.counterexamples().is_empty()), "missed on some seed");
    reports.iter().map(|it| it.counterexamples()[0].input().clone()).collect()
}

fn seen<G: Generator<Input: Debug>>(
    inputs: G,
    search: impl FnOnce(&Problem<G::Input, bool>),
) -> Vec<String> {
    let texts = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&texts);
    search(&Problem::new("seen", inputs, |_| true).solver("log", move |it| {
        log.lock().unwrap().push(format!("{it:?}"));
        true
    }));
    texts.lock().unwrap().clone()
}

#[test]
fn floats_at_their_edges() {
    assert_eq!(
        shrunk(f64::MIN..=f64::MAX, |x| x.abs().to_bits() != x.to_bits() && *x == 0.0),
        "-0.0"
    );
    assert_eq!(shrunk(any::<f32>(), |x| x.is_nan()), "NaN");
    assert_eq!(shrunk(floats(0.0_f32..=1.0), |x| (x + 0.5).floor() != x.round()), "0.49999997");
    assert_eq!(
        shrunk(any::<Vec<f32>>(), |a| a.iter().any(|x| x.is_finite() && (x + 1.0 == *x))),
        "[16777216.0]"
    );
    assert!(all_shrunk(any::<f64>(), |x| x.is_subnormal(), 3).iter().all(|x| x.is_subnormal()));
}

#[test]
fn text_that_breaks_shortcuts() {
    assert_eq!(shrunk(any::<String>(), |s| s.contains("\r\n")), r#""\r\n""#);
    let one_character =
        |is_bad| all_shrunk(text(0..=50), is_bad, 3).iter().all(|s| s.chars().count() == 1);
    assert!(
        one_character(|s| s.to_lowercase().len() > s.len())
            && one_character(|s| s.trim() != s.trim_ascii())
    );
}

#[test]
fn buffers_with_an_unaligned_head() {
    let skips_head = |buffer: &Buffer| {
        buffer.len() >= 16 && buffer[..buffer.as_ptr().align_offset(16)].contains(&1)
    };
    let found = all_shrunk(bytes(0..=300), skips_head, 3);
    assert!(found.iter().all(|it| it.len() == 16 && it.iter().sum::<u8>() == 1), "{found:?}");
}

#[test]
fn inputs_long_enough_to_wrap_a_lane_counter() {
    fn wraps(haystack: &[u8], needle: u8) -> bool {
        haystack.iter().step_by(32).filter(|&&byte| byte == needle).count() > 255
    }
    fn finds<G: Generator>(inputs: G, is_bad: fn(&G::Input) -> bool) -> usize {
        let problem = Problem::new("lanes", inputs, |_| false).solver("bad", is_bad);
        let search = |seed| {
            Search::new().seed(seed).cases(400).shrink_time(Default::default()).run(&problem)
        };
        (0..10).filter(|&seed| !search(seed).agreed()).count()
    }
    assert_eq!(
        finds((vec(any::<u8>(), 0..=20_000), any::<u8>()), |(all, one)| wraps(all, *one)),
        10
    );
    assert_eq!(finds((any::<u8>(), bytes(0..=20_000)), |(one, all)| wraps(all, *one)), 10);
}

#[test]
fn the_edges_of_two_fields_meet() {
    let found =
        all_shrunk(any::<(i64, i64)>(), |(a, b)| *b != 0 && a.checked_div(*b).is_none(), 20);
    assert_eq!(found, [(i64::MIN, -1); 20]);
    assert_eq!(shrunk(any::<u128>(), |n| n.checked_mul(2).is_none()), (1_u128 << 127).to_string());
}

#[test]
fn a_few_numbers_seldom_repeat() {
    // Two variations of one input are now and then the same.
    let distinct = |texts: Vec<String>| texts.into_iter().collect::<HashSet<_>>().len();
    assert!(distinct(seen(any::<u32>(), |it| drop(Search::new().cases(CASES).run(it)))) > 3700);
    assert!(
        distinct(seen(any::<(u8, u8)>(), |it| drop(Search::new().cases(CASES).run(it)))) > 3700
    );
}

#[test]
fn a_space_within_the_budget_is_exhausted_and_said_to_be() {
    let texts = seen(any::<(u8, bool)>(), |problem| {
        let report = Search::new().cases(CASES).run(problem);
        assert!(
            report.agreed() && report.to_string().contains("exhausted all inputs (512 cases)"),
            "{report}"
        );
    });
    assert_eq!((texts.len(), HashSet::<&String>::from_iter(&texts).len()), (512, 512));
    assert_eq!(
        shrunk(from_fn(|draw| Some((draw.below(60), draw.below(60)))), |it| *it == (41, 17)),
        "(41, 17)"
    );
}

#[test]
fn matrices_lose_rows_and_columns() {
    let has_step = |rows: &Vec<Vec<i32>>| {
        rows.windows(2).any(|pair| (1..pair[0].len()).any(|at| pair[0][at - 1] + 5 < pair[1][at]))
    };
    assert_eq!(shrunk(matrix(0..=9, 1..=40, 1..=40), has_step), "[[0, 0],\n [0, 6]]");
}

#[test]
fn permutations_trees_and_graphs_end_at_their_smallest() {
    assert_eq!(
        shrunk(permutation(0..=500), |p| p.windows(3).any(|it| it[0] > it[1] && it[1] > it[2])),
        "[2, 1, 0]"
    );
    let has_hub = |graph: &Graph| {
        (0..graph.vertices)
            .any(|it| graph.edges.iter().filter(|edge| edge.0 == it || edge.1 == it).count() >= 5)
    };
    let sizes = |graphs: Vec<Graph>| {
        graphs.iter().map(|it| (it.vertices, it.edges.len())).collect::<Vec<_>>()
    };
    assert_eq!(sizes(all_shrunk(tree(1..=1000), has_hub, 3)), [(6, 5); 3]);
    assert_eq!(sizes(all_shrunk(graph(1..=100, 0..=500).acyclic(), has_hub, 3)), [(6, 5); 3]);
    let roads = graph(2..=100, 1..=300).connected().weighted(1..=1000);
    let found = all_shrunk(
        roads,
        |(graph, weights)| graph.edges.len() >= graph.vertices && weights.contains(&1000),
        3,
    );
    assert!(
        found
            .iter()
            .all(|(graph, weights)| graph.vertices == 3 && weights.iter().sum::<i32>() == 1002),
        "{found:?}"
    );
}

#[test]
fn standard_collections_and_vectors_of_anything() {
    assert_eq!(
        shrunk(any::<BTreeMap<u8, Option<char>>>(), |it| it.len() > 1),
        "{0: None, 1: None}"
    );
    #[derive(Clone, Debug)]
    struct Unordered(u8);
    assert_eq!(
        shrunk(vec(map(0..9, Unordered), 3), |it| it[1].0 > 4),
        "[Unordered(0), Unordered(5), Unordered(0)]"
    );
}

#[derive(Clone)]
struct WithFamilies;

impl Generator for WithFamilies {
    type Input = u64;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<u64> {
        Some(draw.below(1 << 40) as u64)
    }

    fn families(&self) -> Vec<Family<u64>> {
        std::vec![
            Family::exhaustive("small", 100, |it| it),
            Family::edge("odd one", 1, 1, |_, _| Some(u64::MAX))
        ]
    }
}

#[test]
fn a_test_runs_the_families_of_a_part() {
    let root = tempfile::tempdir().unwrap();
    let texts = seen((any::<bool>(), vec(WithFamilies, 0..=3)), |it| {
        crate::in_process::test(it, root.path())
    });
    let has = |member: u64| {
        texts
            .iter()
            .any(|it| [" ", "["].iter().any(|start| it.ends_with(&format!("{start}{member}])"))))
    };
    assert!((0..100).chain([u64::MAX]).all(has));
}

#[test]
fn a_closure_may_draw_until_a_value_differs_and_may_count_on_a_size_of_four() {
    let pairs = from_fn(|draw| {
        let first = (draw.integer(0..=9), draw.length(0..=9));
        let mut others = (0..10_000).map(|_| (draw.integer(0..=9), draw.length(0..=9)));
        let other = others.find(|other| other.0 != first.0 && other.1 != first.1);
        Some((other.is_some(), draw.size()))
    });
    let problem = Problem::new("pairs", (0..=9_u8, pairs), |_| true)
        .solver("ends", |&(_, (has_ended, size))| has_ended && size >= 4);
    let report = Search::new().cases(500).run(&problem);
    assert!(report.agreed(), "{report}");
}

#[test]
fn a_graph_comes_with_its_most_edges_and_as_one_path_both_with_high_weights() {
    let found = |edges: usize| {
        let graphs = graph(2..=20, 1..=60).connected().weighted(0..=800);
        let is_heavy = move |(graph, weights): &(Graph, Vec<i32>)| {
            graph.vertices == 20
                && weights.len() == edges
                && weights.iter().all(|&weight| weight >= 700)
        };
        let report = Search::new()
            .cases(500)
            .shrink_time(Default::default())
            .run(&Problem::new("graphs", graphs, |_| false).solver("heavy", is_heavy));
        report.to_string().contains("found by: extreme lengths and values")
    };
    assert_eq!([60, 19].map(found), [true, true]);
}

#[test]
fn a_closure_that_reads_the_size_and_fails_on_the_first_case_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let problem =
        Problem::new("sizes", from_fn(|draw| Some((draw.size(), draw.length(0..=9)))), |_| true)
            .solver("small", |&(size, _)| size < 4);
    let report = Search::new().cases(9).regressions(folder.path()).run(&problem);
    assert_eq!(report.counterexamples()[0].input(), &(4, 0));
    assert!(report.to_string().contains("saved as"), "{report}");
}
