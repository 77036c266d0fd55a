//! Answers a generator from a fuzzer's bytes.
//!
//! Each choice has bytes of its own, so a mutation changes only the choices that it touches. A
//! legal value stands as itself, in little-endian order, so libFuzzer can find it among the bytes
//! and replace it with whatever it was compared to.

use super::{Choice, Kind, float_to_choice};

pub(super) struct Bytes<'a> {
    all: &'a [u8],
    /// Keeps counting past the end, so that the choices there stay put when bytes are added.
    pub(super) at: usize,
}

impl<'a> Bytes<'a> {
    pub(super) fn new(all: &'a [u8]) -> Self {
        Bytes { all, at: 0 }
    }

    fn rest(&self) -> &'a [u8] {
        self.all.get(self.at..).unwrap_or(&[])
    }

    pub(super) fn take_rest(&mut self) -> &'a [u8] {
        let rest = self.rest();
        self.at += rest.len();
        rest
    }

    /// `None` once the bytes have run out. A length is then the least, to keep the input short.
    #[inline]
    pub(super) fn take(&mut self, request: &Choice) -> Option<i128> {
        if request.low == request.high {
            return Some(request.low);
        }
        let (rest, width) = (self.rest(), width(request));
        self.at += width;
        if rest.is_empty() {
            return (request.kind == Kind::Length).then_some(request.low);
        }
        let mut padded = [0; size_of::<i128>()];
        let present = width.min(rest.len());
        padded[..present].copy_from_slice(&rest[..present]);
        let raw = i128::from_le_bytes(padded);
        let spare_bits = 8 * (size_of::<i128>() - width);
        let value = match request.kind {
            Kind::Float => float_to_choice(f64::from_bits(raw as u64)),
            _ if request.low < 0 => raw << spare_bits >> spare_bits,
            _ => raw,
        };
        if request.allows(value) {
            return Some(value);
        }
        // Random bytes must not ask for far more items than there are bytes to describe.
        let most = if request.kind == Kind::Length { rest.len() as u128 } else { u128::MAX };
        let count = request.high.abs_diff(request.low).min(most) + 1;
        Some(request.low.wrapping_add_unsigned(raw as u128 % count))
    }

    /// The place in `alphabet` of the next character, which stands as its own UTF-8.
    pub(super) fn take_letter(&mut self, alphabet: &[char]) -> Option<usize> {
        let start = &self.rest()[..self.rest().len().min(size_of::<char>())];
        let letter = start.utf8_chunks().next()?.valid().chars().next()?;
        let place = alphabet.iter().position(|&known| known == letter)?;
        self.at += letter.len_utf8();
        Some(place)
    }
}

/// The bytes of the narrowest integer type that holds the whole range.
#[inline]
fn width(request: &Choice) -> usize {
    if request.kind == Kind::Float {
        return size_of::<f64>();
    }
    let magnitudes = (request.low ^ request.low >> 127) | (request.high ^ request.high >> 127);
    let bits = i128::BITS - magnitudes.leading_zeros() + u32::from(request.low < 0);
    bits.div_ceil(8).next_power_of_two() as usize
}

#[cfg(test)]
mod tests {
    use crate::engine::Draw;

    #[test]
    fn legal_values_stand_as_themselves() {
        let bytes =
            [&(-70_000_i32).to_le_bytes()[..], &[9], &300_u16.to_le_bytes(), "é".as_bytes()];
        let bytes = bytes.concat();
        let mut draw = Draw::fuzzing(&bytes, 1000);
        assert_eq!(draw.integer(-1_000_000..=1_000_000), -70_000);
        assert_eq!(
            (draw.below(10), draw.length(0..=1000), draw.letter(&['a', 'é'])),
            (9, 300, 'é')
        );
    }

    #[test]
    fn a_mutation_changes_one_choice_even_past_the_end() {
        let numbers = |bytes: &[u8]| {
            let mut draw = Draw::fuzzing(bytes, 100);
            [(); 12].map(|()| draw.integer(-500..=9000))
        };
        let before = numbers(&[1, 2, 3, 4, 5, 6]);
        for mutated in [&[1, 2, 3, 200, 5, 6][..], &[1, 2, 3, 4], &[1, 2, 3, 4, 5, 6, 7, 8]] {
            let changed = before.iter().zip(numbers(mutated)).filter(|(old, new)| *old != new);
            assert_eq!(changed.count(), 1);
        }
    }
}
