//! What the tests, the fuzz target and the benchmarks share.

#![allow(dead_code, reason = "each of those uses a part")]

use own_problem::{Fenwick, count_inversions};
use twincheck::{Answers, Model, Problem, Steps, generate};

fn every_pair(a: &[i32]) -> usize {
    (0..a.len()).map(|i| a[i..].iter().filter(|&&later| a[i] > later).count()).sum()
}

pub fn inversions() -> Problem<Vec<i32>, usize> {
    let arrays = generate::vec(i32::MIN..=i32::MAX, 0..=1000);
    Problem::new("inversions", arrays, |a| every_pair(a))
        .solver("merge-sort", |a| count_inversions(a))
        .example(vec![3, 1, 2, 2], 3)
        .expect_speedup("merge-sort", 1.5)
}

pub fn fenwick() -> Problem<Steps, Answers> {
    Model::new("fenwick", 1..=1000, |&n| vec![0; n])
        .against(|&n| Fenwick::new(n))
        .operation("add", |v| (0..v.len(), -99..=99))
        .runs(|v, &(i, x)| v[i] += x, |f, &(i, x)| f.add(i, x))
        .operation("sum", |v| 0..=v.len())
        .runs(|v, &i| v[..i].iter().sum(), |f, &i| f.sum(i))
        .problem()
}
