//! Plain proptests that hold every solver of each puzzle, at every SIMD level of this CPU, against
//! its reference.
//!
//! proptest draws, shrinks and saves the boards here. None of twincheck's generators, search or
//! judge takes part, so these tests are also a second opinion on those.

mod planted;

use std::ops::RangeInclusive;

use pretty_assertions::assert_eq;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{FileFailurePersistence, RngSeed, TestError, TestRunner};
use twincheck::Problem;
use twincheck::problems::{self, Board, Case};

/// Past two vectors of 64 lanes.
const LONG_SIDE: usize = 140;

/// Seeded, unless `PROPTEST_RNG_SEED` says otherwise.
fn config() -> ProptestConfig {
    let config = ProptestConfig::default();
    ProptestConfig {
        rng_seed: match config.rng_seed {
            RngSeed::Random => RngSeed::Fixed(1),
            fixed => fixed,
        },
        failure_persistence: Some(Box::new(FileFailurePersistence::Direct(
            "proptest-regressions/differential.txt",
        ))),
        ..config
    }
}

/// Boards of a few letters, of which the first may be far commoner than the rest. Rows are cropped
/// to their width, since proptest shrinks that much better than a `prop_flat_map`.
fn boards(heights: RangeInclusive<usize>, widest: usize) -> impl Strategy<Value = Board> {
    let cells = vec(vec(any::<u8>(), widest), heights);
    let palettes = prop_oneof![4 => vec(b'A'..=b'Z', 1..=4), 1 => vec(b'A'..=b'Z', 26)];
    let first_letter_below = select(&[0, 0, 128, 240][..]);
    (cells, 1..=widest, palettes, first_letter_below).prop_map(|(rows, width, palette, common)| {
        let letter = |&cell: &u8| match cell < common {
            true => palette[0],
            false => palette[usize::from(cell) % palette.len()],
        };
        Board::from_rows(rows.iter().map(|row| Vec::from_iter(row[..width].iter().map(letter))))
            .unwrap()
    })
}

/// Small boards, middling ones up to `side`, and thin ones that are long either way.
fn any_shape(side: usize) -> impl Strategy<Value = Board> {
    prop_oneof![
        3 => boards(1..=6, 6),
        2 => boards(1..=side, side),
        1 => boards(1..=3, LONG_SIDE),
        1 => boards(1..=LONG_SIDE, 3),
    ]
}

/// Chance makes few long palindromes, so half of these boards have each row mirrored.
fn often_mirrored() -> impl Strategy<Value = Board> {
    (any_shape(40), any::<bool>()).prop_map(|(board, is_mirrored)| {
        let last = board.width() - 1;
        let source = |at: usize| if is_mirrored { at.min(last - at) } else { at };
        Board::from_rows(
            board.rows().map(|row| Vec::from_iter((0..=last).map(|at| row[source(at)]))),
        )
        .unwrap()
    })
}

fn candy_cases() -> impl Strategy<Value = Case> {
    any_shape(18).prop_map(Case::new)
}

fn blocks_cases() -> impl Strategy<Value = Case> {
    any_shape(70).prop_map(Case::new)
}

fn palindrome_cases() -> impl Strategy<Value = Case> {
    often_mirrored().prop_map(Case::new)
}

fn palindrome_count_cases() -> impl Strategy<Value = Case> {
    let lengths = prop_oneof![3 => 1..=8_usize, 1 => 1..=LONG_SIDE];
    (often_mirrored(), lengths).prop_map(|(board, length)| Case::with_length(board, length))
}

fn assert_all_agree(problem: &Problem<Case, usize>, case: &Case) {
    let expected = problem.solve("reference", case).unwrap();
    for solver in problem.solvers().skip(1) {
        assert_eq!(problem.solve(solver, case), Ok(expected), "`{solver}` on {case:?}");
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn candy_solvers_agree(case in candy_cases()) {
        assert_all_agree(&problems::candy(), &case);
    }

    #[test]
    fn blocks_solvers_agree(case in blocks_cases()) {
        assert_all_agree(&problems::blocks(), &case);
    }

    #[test]
    fn palindrome_solvers_agree(case in palindrome_cases()) {
        assert_all_agree(&problems::palindrome(), &case);
    }

    #[test]
    fn palindrome_count_solvers_agree(case in palindrome_count_cases()) {
        assert_all_agree(&problems::palindrome_count(), &case);
    }
}

#[test]
fn most_planted_bugs_of_each_puzzle_fail_these_properties() {
    for (puzzle, cases) in [
        ("candy", candy_cases().boxed()),
        ("blocks", blocks_cases().boxed()),
        ("palindrome", palindrome_cases().boxed()),
        ("palindrome-count", palindrome_count_cases().boxed()),
    ] {
        let is_caught = |bug: &&'static planted::Bug| {
            let problem = bug.planted();
            let config =
                ProptestConfig { failure_persistence: None, max_shrink_iters: 0, ..config() };
            let result = TestRunner::new(config).run(&cases, |case| {
                assert_all_agree(&problem, &case);
                Ok(())
            });
            matches!(result, Err(TestError::Fail(reason, _)) if reason.message().contains(bug.name))
        };
        let (caught, missed): (Vec<_>, Vec<_>) =
            planted::bugs().filter(|bug| bug.problem == puzzle).partition(is_caught);
        let missed = Vec::from_iter(missed.iter().map(|bug| bug.name));
        assert!(caught.len() > missed.len(), "{puzzle}: missed {missed:?}");
    }
}
