//! Orderings of the numbers below a length.

use super::{Random, sequences};
use crate::support::sort_places;

/// A permutation of `0..length`: shuffled, rotated, nearly sorted or reversed, or made of sorted runs.
pub fn permutation(random: &mut Random, length: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    if random.purpose.fills_size() || random.one_in(3) {
        random.shuffle(&mut order);
    } else if random.one_in(5) {
        order.rotate_left(random.biased(0..=length));
    } else {
        return ranks(&sequences::arranged(random, length, |random| random.below(length) as i64));
    }
    order
}

/// The place that each key would have if they were sorted. Of equal keys, the earlier ranks lower.
pub fn ranks(keys: &[i64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..keys.len()).collect();
    sort_places(&mut order, &|a, b| keys[a].cmp(&keys[b]));
    let mut ranks = vec![0; keys.len()];
    for (rank, at) in order.into_iter().enumerate() {
        ranks[at] = rank;
    }
    ranks
}
