//! Every built-in solver side by side.

use std::hint::black_box;

use twincheck::problems::{Board, Case, Puzzle};
use twincheck::{Bench, Draw, Problem, generate};

/// The sizes at which the instruction levels are compared; elsewhere `simd` stands for them.
const LEVELS_UP_TO: usize = 100;

/// For each puzzle: its best scalar solver, a workload and a side, and how many times as fast AVX2 must be there. That
/// is about two thirds of what the slowest processor that we have tried gives.
const FLOORS: [(&str, &str, &str, usize, f64); 4] = [
    ("candy", "affected-lines", "uniform", 50, 250.0),
    ("blocks", "dirty-columns", "three-letters", 30, 15.0),
    ("palindrome", "manacher", "uniform", 100, 40.0),
    ("palindrome-count", "reference", "uniform", 100, 55.0),
];

fn main() {
    let mut bench = Bench::from_args();
    for puzzle in Puzzle::all() {
        let mut problem = puzzle.problem();
        let levels: Vec<String> =
            problem.solvers().filter(|name| name.starts_with("simd-")).map(str::to_owned).collect();
        for level in levels {
            problem = problem.benchmark_up_to(&level, LEVELS_UP_TO);
        }
        bench.problem(&problem);
    }
    for (puzzle, scalar, workload, side, floor) in FLOORS {
        let levels =
            Puzzle::find(puzzle).expect("it is built in").levels_against(scalar, workload, side);
        let mut levels = levels.expect_speedup("simd-portable", 1.0);
        if levels.solvers().any(|name| name == "simd-avx2") {
            levels = levels.expect_speedup("simd-avx2", floor);
        }
        bench.problem(&levels);
    }
    bench.problem(&reading());
    bench.finish();
}

/// The reader, beside the physical limit: a plain pass over the same bytes, as its "reference".
fn reading() -> Problem<String, usize> {
    let candy = Puzzle::find("candy").expect("candy is built in");
    let plain_pass = |text: &String| {
        let letters = |chunk: &[u8]| chunk.iter().fold(0_u8, |count, byte| count + (byte >> 6));
        black_box(text).as_bytes().chunks(128).map(|chunk| usize::from(letters(chunk))).sum()
    };
    let read = |text: &String| {
        let cases = candy.read(text.as_bytes()).expect("the text was printed by the same puzzle");
        cases[0].board().height() * cases[0].board().width()
    };
    let text = |draw: &mut Draw<'_>| {
        let side = draw.size();
        let rows = (0..side).map(|_| (0..side).map(|_| draw.pick(b"CPZY")).collect::<Vec<u8>>());
        candy.print(&[Case::new(Board::from_rows(rows).expect("the rows are letters"))])
    };
    Problem::new("text", generate::any::<String>(), plain_pass).solver("reader", read).workload(
        "candy",
        &[100, 1000, 5000],
        text,
    )
}
