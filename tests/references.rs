//! What vouches for the references, and for the fast solvers beyond the references' reach.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use twincheck::problems::{self, Board, Case, Puzzle};
use twincheck::{Draw, Problem};

type Grid = Vec<Vec<u8>>;

fn grid(case: &Case) -> Grid {
    case.board().rows().map(<[u8]>::to_vec).collect()
}

fn case(grid: &Grid, length: usize) -> Case {
    Case::with_length(Board::from_rows(grid).unwrap(), length)
}

fn transposed(grid: Grid) -> Grid {
    (0..grid[0].len()).map(|at| grid.iter().map(|row| row[at]).collect()).collect()
}

fn assert_invariant(problem: &Problem<Case, usize>, seed: u64, change: impl Fn(Grid) -> Grid) {
    let before = problem.draw(&mut Draw::seeded(seed, 12)).unwrap();
    let after = case(&change(grid(&before)), before.length());
    assert_eq!(
        problem.solve("reference", &before),
        problem.solve("reference", &after),
        "{before:?}"
    );
}

fn longest_run(grid: &Grid) -> usize {
    let lines = [grid.clone(), transposed(grid.clone())].concat();
    lines.iter().flat_map(|line| line.chunk_by(|a, b| a == b)).map(<[u8]>::len).max().unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn mirroring_changes_no_answer(seed: u64) {
        for puzzle in Puzzle::all() {
            assert_invariant(&puzzle.problem(), seed, |grid| grid.into_iter().map(|row| row.into_iter().rev().collect()).collect());
        }
    }

    #[test]
    fn relabelling_changes_no_answer(seed: u64, letters in Just(Vec::from_iter(b'A'..=b'Z')).prop_shuffle()) {
        let relabel = |row: Vec<u8>| row.iter().map(|it| letters[usize::from(it - b'A')]).collect();
        for puzzle in Puzzle::all() {
            assert_invariant(&puzzle.problem(), seed, |grid| grid.into_iter().map(relabel).collect());
        }
    }

    #[test]
    fn transposing_changes_no_answer_where_nothing_falls(seed: u64) {
        for problem in [problems::candy(), problems::palindrome(), problems::palindrome_count()] {
            assert_invariant(&problem, seed, transposed);
        }
    }

    #[test]
    fn a_forced_swap_gives_the_same_answer_within_the_judges_limits(
        mut board in (3..7_usize, 2..=4_usize).prop_flat_map(|(side, colours)| {
            prop::collection::vec(prop::collection::vec(prop::sample::select(&b"CCPZY"[..=colours]), side), side)
        })
    ) {
        let answer = problems::candy().solve("reference", &case(&board, 1)).unwrap();
        let mut forced = None;
        for _ in 0..2 {
            for (row, at) in (0..board.len()).flat_map(|row| (1..board.len()).map(move |at| (row, at))).collect::<Vec<_>>() {
                let mut swapped = board.clone();
                swapped[row].swap(at - 1, at);
                forced = forced.max((swapped != board).then(|| longest_run(&swapped)));
            }
            board = transposed(board);
        }
        prop_assume!(forced.is_some());
        prop_assert_eq!(forced, Some(answer));
    }
}

#[test]
fn a_swap_is_optional_outside_the_judges_limits() {
    assert_eq!(problems::candy().solve("reference", &Case::new("PP/CC".parse().unwrap())), Ok(2));
}

#[test]
fn a_length_that_no_window_has_counts_nothing() {
    let problem = problems::palindrome_count();
    for (solver, length) in
        problem.solvers().flat_map(|solver| [0, 3, usize::MAX].map(|it| (solver, it)))
    {
        assert_eq!(
            problem.solve(solver, &Case::with_length("AA/AA".parse().unwrap(), length)),
            Ok(0),
            "{solver}"
        );
    }
}

fn noisy(height: usize, width: usize, letters: &[u8]) -> Grid {
    let mut draw = Draw::seeded(1, 0);
    (0..height).map(|_| (0..width).map(|_| draw.pick(letters)).collect()).collect()
}

#[test]
fn simd_agrees_on_boards_too_large_for_the_references() {
    let nearly_flat = [&[b'A'; 400][..], b"B"].concat();
    for (problem, scalar, grid, length) in [
        (problems::palindrome(), "manacher", noisy(2050, 2100, b"ABC"), 1),
        (problems::palindrome(), "manacher", noisy(3, 10_000, &nearly_flat), 1),
        (problems::palindrome_count(), "manacher", noisy(2050, 2100, b"ABC"), 5),
        (problems::palindrome_count(), "manacher", noisy(1500, 70, &nearly_flat), 700),
        (problems::blocks(), "dirty-columns", noisy(3000, 50, b"ABC"), 1),
        (problems::blocks(), "dirty-columns", noisy(10_000, 20, &nearly_flat), 1),
        (problems::candy(), "affected-lines", noisy(2050, 2100, &nearly_flat[..400]), 1),
        (problems::candy(), "affected-lines", noisy(3000, 70, &nearly_flat), 1),
    ] {
        let case = case(&grid, length);
        let expected = problem.solve(scalar, &case);
        for solver in problem
            .solvers()
            .filter(|name| name.starts_with("simd") && (grid.len() != 2050 || *name == "simd"))
        {
            assert_eq!(problem.solve(solver, &case), expected, "{}/{solver}", problem.name());
        }
    }
}
