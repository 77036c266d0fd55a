//! Sequences that repeat part of the one before them, as a pattern does of its text, or nearly all of it.

use std::ops::RangeInclusive;

use super::Random;
use super::aims::Aim;
use super::runs::overwrite;
use super::sizes;
use crate::tuning::values::{LEAST_TEXT, LONGEST_MOTIF, MOST_NEAR_MATCHES, QUOTE_ODDS};

/// The latest sequence of an input, which the next one may quote.
#[derive(Default)]
pub struct Quotes {
    pub latest: Vec<i64>,
    /// What that is full of near matches of, if it is.
    motif: Vec<i64>,
    /// What the sequence being drawn was given the length of.
    kin: Option<Kin>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kin {
    Pattern,
    /// The same but for one stretch.
    Twin,
    Motif,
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
        if !self.motif.is_empty() && lengths.contains(&self.motif.len()) {
            self.kin = Some(Kin::Motif);
            return self.motif.len()..=self.motif.len();
        }
        if self.wants_twin(random) {
            let change = random.pick(&[0, 0, 0, 0, 1, -1]);
            let length = match random.one_in(6) {
                true => random.between(0..=2 * self.latest.len()),
                false => self.latest.len().saturating_add_signed(change),
            };
            self.kin = Some(Kin::Twin);
            let length = length.clamp(*lengths.start(), *lengths.end());
            return length..=length;
        }
        let has_text = self.latest.len() >= LEAST_TEXT && !random.purpose.fills_size();
        self.kin = (has_text && rows == 1 && random.one_in(2)).then_some(Kin::Pattern);
        if self.kin.is_none() {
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
        let (kin, motif) = (self.kin.take(), std::mem::take(&mut self.motif));
        if kin == Some(Kin::Motif) && motif.iter().all(|&value| fits(value)) {
            return overwrite(values, 0, &motif);
        }
        if kin.is_none()
            && values.len() >= LEAST_TEXT
            && random.aims.has(Aim::Related)
            && random.one_in(3)
        {
            return self.strew(random, values, fits);
        }
        if kin == Some(Kin::Twin) || kin.is_none() && self.wants_twin(random) {
            return self.make_twin(random, values, fits);
        }
        let length = values.len().min(self.latest.len());
        let is_quoted = match kin.is_some() {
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

    #[inline]
    fn wants_twin(&self, random: &mut Random) -> bool {
        random.aims.has(Aim::Related) && !self.latest.is_empty() && random.one_in(2)
    }

    /// Gives `values` the start and the end of the latest sequence, and leaves them a stretch of their own.
    fn make_twin(&self, random: &mut Random, values: &mut [i64], fits: &dyn Fn(i64) -> bool) {
        let (latest, length) = (&self.latest, values.len());
        let shorter = length.min(latest.len());
        if !latest.iter().all(|&value| fits(value)) {
            return;
        }
        let (wide, is_resized) = (sizes::short(random, shorter), length != latest.len());
        let own = random
            .pick(&[0, usize::from(!is_resized), usize::from(!is_resized), 1, wide])
            .min(shorter);
        let start = sizes::place(random, shorter, own);
        let end = shorter - start - own;
        values[..start].copy_from_slice(&latest[..start]);
        values[length - end..].copy_from_slice(&latest[latest.len() - end..]);
        if own > 0 && (values[start] == latest[start] || random.one_in(2)) {
            let (old, bit) = (latest[start], 1 << random.below(8));
            let near = [old ^ bit, old.wrapping_add(1), old.wrapping_sub(1)]
                .into_iter()
                .find(|&value| fits(value));
            values[start] = near.unwrap_or(values[start]);
        }
    }

    /// Fills `values` with near matches of the latest sequence if that is short, and otherwise of a motif that the
    /// next may be.
    fn strew(&mut self, random: &mut Random, values: &mut [i64], fits: &dyn Fn(i64) -> bool) {
        let is_known = (1..values.len() / 2).contains(&self.latest.len())
            && self.latest.iter().all(|&value| fits(value));
        let motif = if is_known { self.latest.clone() } else { bordered(random, values) };
        let odd = random.pick(values);
        let mut at = sizes::place(random, values.len(), MOST_NEAR_MATCHES * motif.len());
        if random.one_in(2) {
            values.fill(odd);
        }
        let end = values.len().min(at + MOST_NEAR_MATCHES * motif.len());
        while at < end {
            overwrite(values, at, &motif);
            // A search stops at a whole one, so those are few.
            if !random.one_in(1 + MOST_NEAR_MATCHES.min(values.len() / motif.len())) {
                let flaw = if random.one_in(2) { odd } else { random.pick(&motif) };
                overwrite(values, at + sizes::place(random, motif.len(), 1), &[flaw]);
            }
            at += if random.one_in(2) { motif.len() } else { random.between(1..=2 * motif.len()) };
        }
        if !is_known {
            self.motif = motif;
        }
    }

    /// A number that has to do with the latest sequence: its odd one out, any of its values, or a place in it.
    pub fn number(&self, random: &mut Random) -> Option<i128> {
        let (&first, length) = (self.latest.first()?, self.latest.len());
        Some(match random.below(4) {
            0 => self
                .latest
                .iter()
                .find(|&&value| value != first)
                .map_or(first, |&value| value)
                .into(),
            1 => self.latest[sizes::place(random, length, 1)].into(),
            _ => sizes::place(random, length + 1, 0) as i128,
        })
    }
}

/// A short start of `values` that ends as it begins, so that its matches can overlap.
fn bordered(random: &mut Random, values: &[i64]) -> Vec<i64> {
    let longest = (values.len() / 2).min(random.pick(&[8, LONGEST_MOTIF]));
    let mut motif = values[..random.between(1..=longest)].to_vec();
    let (length, border) = (motif.len(), sizes::short(random, motif.len() / 2));
    motif.copy_within(..border, length - border);
    motif
}
