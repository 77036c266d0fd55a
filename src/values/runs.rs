//! Sequences of single values, such as bytes, characters or integers, and the ones among them that are aimed
//! at vector loops and parsers.

use std::ops::RangeInclusive;

use super::aims::Aim;
use super::purpose::Scale;
use super::random::Random;
use super::sequences::arranged;
use super::{characters, integers, sizes, tokens};

use crate::tuning::values::LEAST_BLOCK;

/// What a sequence is made of. The values come as `i64`s, so a character is its code and a large `u64` has
/// wrapped.
#[derive(Clone, Copy)]
pub enum Run<'a> {
    /// The least and the greatest, which are less than 2⁶⁴ apart.
    Integers(i128, i128),
    Letters(&'a [i64]),
    /// The characters in these ranges.
    Text(&'a [RangeInclusive<char>]),
    Bytes,
}

impl Run<'_> {
    pub const UNICODE: Run<'static> = Run::Text(&['\0'..=char::MAX]);

    #[inline]
    pub fn holds(self, value: i64) -> bool {
        match self {
            Run::Integers(low, high) => {
                value.wrapping_sub(low as i64) as u64 <= (high - low) as u64
            }
            Run::Letters(class) => class.contains(&value),
            Run::Text(ranges) => {
                let character = u32::try_from(value).ok().and_then(char::from_u32);
                character
                    .is_some_and(|character| ranges.iter().any(|range| range.contains(&character)))
            }
            Run::Bytes => u8::try_from(value).is_ok(),
        }
    }

    /// One value that owes nothing to the input's style.
    pub fn odd_value(self, random: &mut Random) -> i64 {
        match self {
            Run::Bytes | Run::Integers(0, 0xff) => characters::odd_byte(random).into(),
            Run::Integers(low, high) => {
                let scale = random.pick(&[Scale::Edges, Scale::Mixed]);
                integers::Integers::at(scale).aimed(random).next(random, low, high) as i64
            }
            Run::Letters(class) => class[random.biased(0..=class.len() - 1)],
            Run::Text(ranges) => {
                let character = characters::odd_character(random);
                characters::within(random, character, ranges) as i64
            }
        }
    }

    fn is_textual(self) -> bool {
        !matches!(self, Run::Integers(low, high) if low != 0 || !matches!(high, 0xff | 0xffff))
    }

    /// As much of `text` as it can hold. Bytes take it as UTF-8, and 16-bit words as UTF-16.
    fn spell(self, text: &str) -> Vec<i64> {
        match self {
            Run::Bytes | Run::Integers(0, 0xff) => text.bytes().map(i64::from).collect(),
            Run::Integers(0, 0xffff) => text.encode_utf16().map(i64::from).collect(),
            _ => text
                .chars()
                .map(|character| character as i64)
                .filter(|&code| self.holds(code))
                .collect(),
        }
    }

    /// A few values that a solver may treat specially. There is at least one.
    pub fn stretch(self, random: &mut Random) -> Vec<i64> {
        let is_bytes = matches!(self, Run::Bytes | Run::Integers(0, 0xff));
        let mut stretch = Vec::new();
        if is_bytes && random.one_in(4) {
            stretch = characters::binary_token(random).into_iter().map(i64::from).collect();
        } else if self.is_textual() && !random.one_in(4) {
            stretch = self.spell(&tokens::token(random));
        }
        if stretch.is_empty() {
            stretch = (0..random.pick(&[1, 1, 1, 2, 3])).map(|_| self.odd_value(random)).collect();
        }
        stretch
    }

    /// Values on which a fast path stays fast.
    fn filler(self, random: &mut Random, length: usize) -> Vec<i64> {
        let text =
            random.pick(&["a", "a", "abcdefghijklmnopqrstuvwxyz", "ab ", "0", "0123456789", " "]);
        let mut motif =
            if self.is_textual() && !random.one_in(4) { self.spell(text) } else { Vec::new() };
        if motif.is_empty() {
            motif.push(
                Some(0)
                    .filter(|&zero| self.holds(zero) && random.one_in(2))
                    .unwrap_or_else(|| self.odd_value(random)),
            );
        }
        let mut values = motif.repeat(length.div_ceil(motif.len()));
        values.truncate(length);
        values
    }

    /// A sequence that brings its own length, if the input is aimed at one: a numeral or a few tokens.
    pub fn whole_tokens(self, random: &mut Random) -> Option<Vec<i64>> {
        let is_aimed = random.aims.has(Aim::NearlyValid) || random.aims.has(Aim::Literals);
        if !is_aimed || !self.is_textual() || !random.one_in(3) {
            return None;
        }
        Some(match random.one_in(2) {
            true => self.spell(&tokens::numeral(random)),
            false => {
                (0..random.pick(&[1, 1, 2, 3, 5, 8])).flat_map(|_| self.stretch(random)).collect()
            }
        })
    }

    /// A sequence of this `length`, if the input is aimed at one.
    pub fn aimed(self, random: &mut Random, length: usize) -> Option<Vec<i64>> {
        let is_placed = random.aims.has(Aim::Placed) && !random.one_in(4);
        let is_text =
            random.aims.has(Aim::NearlyValid) || random.aims.has(Aim::Literals) && random.one_in(2);
        match length {
            0 => None,
            _ if is_placed && self.is_textual() => Some(self.placed(random, length)),
            _ if is_text && self.is_textual() => Some(self.nearly_valid(random, length)),
            _ => None,
        }
    }

    /// Filler with one stretch in it, or two, or with the same stretch at ever other offsets in a block. Or the
    /// stretch is parted by whole blocks, over which a solver may wrongly keep its state.
    fn placed(self, random: &mut Random, length: usize) -> Vec<i64> {
        let (mut values, stretch) = (self.filler(random, length), self.stretch(random));
        let at = sizes::place(random, length, stretch.len());
        let turn = random.below(5);
        let in_block = if turn == 2 {
            stretch.len().min(LEAST_BLOCK - at % LEAST_BLOCK)
        } else {
            stretch.len()
        };
        overwrite(&mut values, at, &stretch[..in_block]);
        match turn {
            2 => overwrite(
                &mut values,
                at + in_block + (LEAST_BLOCK << random.below(4)),
                &stretch[in_block..],
            ),
            0 => {
                let other = self.stretch(random);
                overwrite(&mut values, sizes::place(random, length, other.len()), &other);
            }
            1 => {
                let period = (stretch.len() + random.below(3)) | 1;
                (at % period..(length + 1).saturating_sub(stretch.len()))
                    .step_by(period)
                    .for_each(|at| overwrite(&mut values, at, &stretch));
            }
            _ => {}
        }
        values
    }

    /// Whole characters, or a few tokens over and over. Half have one flaw.
    fn nearly_valid(self, random: &mut Random, length: usize) -> Vec<i64> {
        let mut pieces: Vec<Vec<i64>> = match random.one_in(2) {
            true => (0..length.min(8))
                .map(|_| self.spell(characters::character(random).encode_utf8(&mut [0; 4])))
                .collect(),
            false => (0..random.between(1..=5)).map(|_| self.stretch(random)).collect(),
        };
        let plain = Some(self.spell("a"))
            .filter(|letter| !letter.is_empty())
            .unwrap_or_else(|| vec![self.odd_value(random)]);
        pieces.extend(vec![plain.clone(); random.pick(&[0, 1, 1, 8])]);
        let mut values = Vec::with_capacity(length);
        for place in arranged(random, length, |random| random.below(pieces.len()) as i64) {
            let piece = &pieces[place as usize];
            if values.len() + piece.len() > length {
                break;
            }
            values.extend_from_slice(piece);
        }
        values.resize(length, plain[0]);
        if random.one_in(2) {
            values[sizes::place(random, length, 1)] = self.odd_value(random);
        }
        values
    }
}

/// What does not fit is cut off.
pub(super) fn overwrite(values: &mut [i64], at: usize, stretch: &[i64]) {
    let start = at.min(values.len());
    let count = stretch.len().min(values.len() - start);
    values[start..start + count].copy_from_slice(&stretch[..count]);
}
