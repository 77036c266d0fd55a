//! Draws from the user's own source. A threshold, a magic value or a keyword all but never comes by chance.

use super::random::Random;
use super::scanner::{File, Literals};

impl Literals {
    fn file(&self, random: &mut Random) -> Option<&File> {
        self.0.get(if random.one_in(2) { 0 } else { random.below(self.0.len()) })
    }

    /// A literal or a neighbour of one, in `low..=high`.
    pub fn integer(&self, random: &mut Random, low: i128, high: i128) -> Option<i128> {
        let all = &self.file(random)?.integers;
        let widest = high.max(low.saturating_neg()).saturating_add(1);
        let within = &all[..all.partition_point(|&literal| literal <= widest)];
        let magnitude =
            within.get(random.below(within.len()))?.saturating_add(random.pick(&[0, 0, 1, -1]));
        let value = if low < 0 && random.one_in(3) { -magnitude } else { magnitude };
        (low..=high).contains(&value).then_some(value)
    }

    pub fn float(&self, random: &mut Random) -> Option<f64> {
        let floats = &self.file(random)?.floats;
        let float = floats.get(random.below(floats.len())).filter(|_| !random.one_in(4)).copied();
        float.or_else(|| Some(self.integer(random, 0, i128::MAX)? as f64))
    }

    pub fn word(&self, random: &mut Random) -> Option<&str> {
        let words = &self.file(random)?.words;
        words.get(random.below(words.len())).map(String::as_str)
    }
}
