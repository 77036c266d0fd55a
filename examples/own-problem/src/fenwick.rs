//! A data structure against a model: prefix sums in a Fenwick tree, and in a plain `Vec`.

use twincheck::{Answers, Model, Problem, Steps};

pub fn problem() -> Problem<Steps, Answers> {
    Model::new("fenwick", 1..=1000, |&n| vec![0; n])
        .against(|&n| Fenwick(vec![0; n]))
        .operation("add", |v| (0..v.len(), -99..=99))
        .runs(|v, &(i, x)| v[i] += x, |f, &(i, x)| f.add(i, x))
        .operation("sum", |v| 0..=v.len())
        .runs(|v, &i| v[..i].iter().sum(), |f, &i| f.sum(i))
        .problem()
}

twincheck::tests!(problem());

struct Fenwick(Vec<i64>);

impl Fenwick {
    fn add(&mut self, mut at: usize, amount: i64) {
        while let Some(node) = self.0.get_mut(at) {
            *node += amount;
            at |= at + 1;
        }
    }

    /// Of the elements before `end`.
    fn sum(&self, mut end: usize) -> i64 {
        let mut sum = 0;
        while end > 0 {
            sum += self.0[end - 1];
            end &= end - 1;
        }
        sum
    }
}
