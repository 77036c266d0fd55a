//! Counting inversions: tested, fuzzed and benchmarked from one declaration.

pub mod fenwick;
mod solvers;

use twincheck::{Problem, generate};

pub fn problem() -> Problem<Vec<i32>, usize> {
    let arrays = generate::vec(i32::MIN..=i32::MAX, 0..=1000);
    Problem::new("inversions", arrays, |a| solvers::every_pair(a))
        .solver("merge-sort", |a| solvers::merge_sort(a))
        .example(vec![3, 1, 2, 2], 3)
}

twincheck::tests!(problem());
