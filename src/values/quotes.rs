//! Sequences that repeat part of the one before them, as a pattern does of its text.

use std::ops::RangeInclusive;

use super::Random;
use crate::tuning::values::{LEAST_TEXT, QUOTE_ODDS};

/// The latest sequence of an input, which the next one may quote.
#[derive(Default)]
pub struct Quotes {
    pub latest: Vec<i64>,
    /// Whether the sequence being drawn was given the length of a pattern in the latest.
    is_pattern: bool,
}

impl Quotes {
    /// Now and then narrows `lengths` to those of a pattern, which must be well short of its text to
    /// be in it twice. `rows` is the number of sequences like this one in the input.
    #[inline]
    pub fn lengths(
        &mut self,
        random: &mut Random,
        lengths: RangeInclusive<usize>,
        rows: usize,
    ) -> RangeInclusive<usize> {
        let has_text = self.latest.len() >= LEAST_TEXT && !random.purpose.fills_size();
        self.is_pattern = has_text && rows == 1 && random.one_in(2);
        if !self.is_pattern {
            return lengths;
        }
        let (least, most) = lengths.into_inner();
        let most = (self.latest.len() * 2 / 3).clamp(least, most);
        // Only a long pattern can overlap itself.
        (if random.one_in(2) { least } else { least.max(most / 2) })..=most
    }

    /// Now and then copies a stretch of the latest sequence into `values`, if all of it `fits` there.
    pub fn quote(
        &mut self,
        random: &mut Random,
        values: &mut [i64],
        rows: usize,
        fits: &dyn Fn(i64) -> bool,
    ) {
        let is_pattern = std::mem::take(&mut self.is_pattern);
        let length = values.len().min(self.latest.len());
        let is_quoted = match is_pattern {
            _ if length == 0 || random.purpose.fills_size() => false,
            true => !random.one_in(QUOTE_ODDS),
            false => random.one_in(QUOTE_ODDS * rows.isqrt()),
        };
        if !is_quoted {
            return;
        }
        // A self-similar text repeats its own beginning, so half of the quotes start there.
        let last = if random.one_in(2) { 0 } else { self.latest.len() - length };
        let quoted = &self.latest[random.biased(0..=last)..][..length];
        if quoted.iter().all(|&value| fits(value)) {
            let start = random.biased(0..=values.len() - length);
            values[start..][..length].copy_from_slice(quoted);
        }
    }
}
