//! Prefix sums in a Fenwick tree.

pub struct Fenwick(Vec<i64>);

impl Fenwick {
    pub fn new(len: usize) -> Self {
        Fenwick(vec![0; len])
    }

    pub fn add(&mut self, mut at: usize, amount: i64) {
        while let Some(node) = self.0.get_mut(at) {
            *node += amount;
            at |= at + 1;
        }
    }

    /// Of the elements before `end`.
    pub fn sum(&self, mut end: usize) -> i64 {
        let mut sum = 0;
        while end > 0 {
            sum += self.0[end - 1];
            end &= end - 1;
        }
        sum
    }
}
