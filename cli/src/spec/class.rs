//! The characters that a string may hold.

use std::ops::{Deref, Range};

/// Code points, in the order written.
#[derive(Clone, Debug)]
pub(super) struct Class {
    codes: Vec<i64>,
    /// Consecutive codes, with the place of the first. `[가-힣]` is 11,172 codes, but one run.
    runs: Vec<(Range<i64>, usize)>,
}

impl Class {
    pub(super) fn new(codes: Vec<i64>) -> Class {
        let mut place = 0;
        let run = |run: &[i64]| {
            place += run.len();
            (run[0]..run[0] + run.len() as i64, place - run.len())
        };
        Class { runs: codes.chunk_by(|a, b| a + 1 == *b).map(run).collect(), codes }
    }

    pub(super) fn place_of(&self, code: i64) -> Option<usize> {
        let (run, first) = self.runs.iter().find(|(run, _)| run.contains(&code))?;
        Some(first + (code - run.start) as usize)
    }

    pub(super) fn holds(&self, code: i64) -> bool {
        self.place_of(code).is_some()
    }
}

impl Deref for Class {
    type Target = [i64];

    fn deref(&self) -> &[i64] {
        &self.codes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_follow_the_order_written() {
        let codes = vec![7, 8, 9, 2, 5, 6, 1];
        let class = Class::new(codes.clone());
        for code in 0..11 {
            assert_eq!(class.place_of(code), codes.iter().position(|&it| it == code));
        }
    }
}
