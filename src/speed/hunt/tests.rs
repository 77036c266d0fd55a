use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};

use super::*;
use crate::generate::{Graph, graph, vec};
use crate::problem::{DynAnswer, RunError, Solved, Solver, Terms, Usage};
use crate::source::Value;
use crate::{Generator, Problem};

/// Its costs are counted and not timed, so that the result is the same on any machine.
struct Counted<I>(Box<Count<I>>);
type Count<I> = dyn Fn(&I) -> Result<u64, FailureKind> + Send + Sync;

impl<I: 'static> Solver for Counted<I> {
    fn run(&self, input: &dyn Value, terms: &Terms) -> Result<DynAnswer, RunError> {
        Ok(self.measure(input, terms)?.answer)
    }

    fn measure(&self, input: &dyn Value, _: &Terms) -> Result<Solved, RunError> {
        let cpu =
            Duration::from_nanos((self.0)(input.get()).map_err(|kind| RunError::fault(kind, ""))?);
        Ok(Solved { answer: DynAnswer::new(()), usage: Usage { cpu, ..Usage::default() } })
    }
}

fn hunt<G: Generator>(
    inputs: G,
    runs: u64,
    cost: impl Fn(&G::Input) -> Result<u64, FailureKind> + Send + Sync + 'static,
) -> (DynReport, SlowestInput) {
    let (size, mut problem) = (inputs.largest(), Problem::new("counted", inputs, |_| ()).data);
    problem.add_candidate("counted", Arc::new(Counted(Box::new(cost))));
    let (judge, search) =
        (&Judge::new(&problem), &Search::new().seed(1).jobs(1).cases(runs * CASES_PER_RUN));
    let hunt = Hunt {
        judge,
        party: Party::Candidate(0),
        search,
        watcher: &(),
        given: Vec::new(),
        size,
        shrinks: false,
    };
    let (report, slowest) = hunt.run();
    (report, slowest.unwrap())
}

fn lists(longest: usize) -> impl Generator<Input = Vec<u32>> {
    vec(0..=1_000_000, 0..=longest)
}

#[test]
fn the_costliest_shape_is_found_at_the_full_size_and_described() {
    fn longest_descent(list: &[u32]) -> u64 {
        list.chunk_by(|a, b| a > b).map(<[u32]>::len).max().unwrap_or(0) as u64
    }
    let (_, worst) = hunt(lists(40_000), 60, |list| Ok(longest_descent(list).pow(2)));
    assert_eq!((worst.size, longest_descent(worst.input.get::<Vec<u32>>())), (40_000, 40_000));
    assert!(worst.shape.contains("descending"), "{}", worst.shape);
}

#[test]
fn a_queue_that_zeros_take_from_is_filled_and_then_drained() {
    let items_moved = |list: &Vec<u32>| {
        let step = |(length, moved): (u64, u64), &value: &u32| match value {
            0 => (length.saturating_sub(1), moved + length),
            _ => (length + 1, moved),
        };
        list.iter().fold((0, 0), step).1
    };
    let (_, worst) = hunt(lists(40_000), 60, move |list| Ok(items_moved(list)));
    assert_eq!(items_moved(worst.input.get()), (1..=20_000).sum::<u64>());
}

#[test]
fn a_rust_graph_is_tried_as_a_light_path_with_heavy_shortcuts() {
    // The heaviest edges come after the path, and all meet at its first vertex.
    let is_trap = |(graph, weights): &(Graph, Vec<u32>)| {
        let is_path = (1..graph.vertices).all(|at| graph.edges.get(at - 1) == Some(&(at - 1, at)));
        let shortcuts = graph.edges.iter().zip(weights).skip(graph.vertices);
        is_path && shortcuts.filter(|(edge, weight)| edge.0 == 0 && **weight > 1).count() > 1000
    };
    let roads = graph(2..=2000, 1..=8000).connected().weighted(1..=1_000_000);
    let (_, worst) = hunt(roads, 20, move |input| Ok(1 + u64::from(is_trap(input))));
    assert!(
        is_trap(worst.input.get()) && worst.shape.contains("edges of depth"),
        "{}",
        worst.shape
    );
}

#[test]
fn trials_are_larger_where_start_up_is_most_of_a_run() {
    let usual_size = |start_up: u64| {
        let (sender, sizes) = mpsc::channel();
        let (report, _) = hunt(lists(300_000), 8, move |list| {
            sender.send(list.len()).unwrap();
            Ok(start_up + list.len() as u64)
        });
        assert_eq!(report.tally.sizes.unwrap().1, 300_000);
        let trials = Vec::from_iter(sizes.try_iter().filter(|&size| size < 300_000));
        *trials.iter().max_by_key(|&size| trials.iter().filter(|&it| it == size).count()).unwrap()
    };
    assert_eq!([0, 100_000, 1_000_000].map(usual_size), [16_384, 65_536, 131_072]);
}

#[test]
fn a_failure_is_not_lost_while_the_trial_size_is_chosen() {
    let (report, worst) =
        hunt(
            lists(300_000),
            8,
            |list| if list.len() == 32_768 { Err(FailureKind::Crash) } else { Ok(1) },
        );
    assert!(!report.is_clean() && worst.size == 32_768);
}

#[test]
fn a_failure_ends_it() {
    let (report, worst) =
        hunt(
            lists(40_000),
            60,
            |list| if list.len() > 39_999 { Err(FailureKind::Crash) } else { Ok(1) },
        );
    assert_eq!(report.counterexamples[0].fault.kind, FailureKind::Crash);
    assert_eq!((worst.size, report.tally.checked), (40_000, 1));
}

#[test]
fn a_time_out_that_does_not_come_again_is_no_failure() {
    let has_stalled = AtomicBool::new(false);
    let (report, _) = hunt(lists(40_000), 60, move |_| match has_stalled.swap(true, Relaxed) {
        true => Ok(1),
        false => Err(FailureKind::Timeout),
    });
    assert!(report.is_clean() && report.tally.checked >= 60);
}
