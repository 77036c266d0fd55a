//! Answers a generator from a fuzzer's bytes.
//!
//! Each choice has bytes of its own, so a mutation changes only the choices that it touches. A
//! legal value stands as itself, in little-endian order, so libFuzzer can find it among the bytes
//! and replace it with whatever it was compared to. Other bytes wrap round into the range.

use std::ops::Range;

use fastrand::Rng;

use super::trace::{Choice, Kind, float_to_choice};
use crate::support::fingerprint;
use crate::values::Random;

/// A range with fewer values than this is small enough for the fuzzer to try them all.
pub const GUESSABLE: u128 = 1 << 12;
/// About the most bytes that one recipe reads.
const RECIPE_BYTES: usize = 128;
/// The first so many bytes of a recipe also seed the random numbers that are used once its bytes
/// run out; otherwise all short recipes would end alike. These bytes set the size and the shape, so
/// mutating them makes a new input anyway.
const RECIPE_SEED_BYTES: usize = 8;
/// The widest comparison that libFuzzer sees.
const WORD: u8 = size_of::<u64>() as u8;

pub struct Bytes {
    all: Vec<u8>,
    /// How many have been wanted. It counts on past the end, so that the choices there stay put
    /// when bytes are added.
    pub wanted: usize,
    /// Whether some value that cannot be guessed does not stand as itself.
    pub hides_a_value: bool,
    /// The numbers that were read. They are noted only if this is `Some`.
    pub numbers: Option<Vec<Number>>,
    /// If they are a whole file, which is one sequence and nothing else, the length of that.
    pub file_length: Option<usize>,
}

/// A number that the fuzzer cannot guess, and the bytes that are its own.
pub struct Number {
    pub choice: Choice,
    place: Range<usize>,
}

impl Number {
    /// Makes `bytes` show `value` in its place, if they reach that far.
    pub fn write(&self, value: i128, bytes: &mut [u8]) {
        if let Some(own) = bytes.get_mut(self.place.clone()) {
            own.copy_from_slice(&value.to_le_bytes()[..self.place.len()]);
        }
    }
}

impl Bytes {
    pub fn new(all: &[u8]) -> Self {
        Bytes {
            all: all.to_vec(),
            wanted: 0,
            hides_a_value: false,
            numbers: None,
            file_length: None,
        }
    }

    pub fn rest(&self) -> &[u8] {
        self.all.get(self.wanted..).unwrap_or(&[])
    }

    /// Past the end, a length is the least and a number is noise that depends only on its place.
    /// A narrow choice is then `None`: it may be what ends a recursion, and must keep its odds.
    #[inline]
    pub fn take(&mut self, request: &Choice) -> Option<i128> {
        let span = request.high.abs_diff(request.low);
        if span == 0 {
            return Some(request.low);
        }
        if let (Some(length), Kind::Length, 0) = (self.file_length, request.kind, self.wanted) {
            return Some(request.nearest_legal(length as i128));
        }
        let (start, width) = (self.wanted, width(request));
        let rest = self.all.get(start..).unwrap_or(&[]);
        let spare_bits = 8 * (size_of::<i128>() as u8 - width);
        let is_unguessable = request.kind == Kind::Number && width <= WORD && span >= GUESSABLE;
        // A range that is narrower than its bytes may belong to a wider type, such as
        // `0..=9999_u64`. So the number gets a whole word of bytes, in which libFuzzer can match a
        // comparison of any width.
        let is_padded = is_unguessable && span < u128::MAX >> spare_bits;
        self.wanted += usize::from(if is_padded { WORD } else { width });

        let bytes = match (rest.first_chunk(), rest, request.kind) {
            (Some(&plenty), ..) => plenty,
            (_, [], Kind::Length) => return Some(request.low),
            (_, [], _) if width == 1 => return None,
            (_, [], _) => Rng::with_seed(start as u64).u128(..).to_le_bytes(),
            _ => {
                let mut bytes = [0; size_of::<i128>()];
                bytes[..rest.len()].copy_from_slice(rest);
                bytes
            }
        };
        let raw = u128::from_le_bytes(bytes) << spare_bits >> spare_bits;
        let as_it_stands = match request.kind {
            Kind::Float => float_to_choice(f64::from_bits(raw as u64)),
            _ if request.low < 0 => (raw << spare_bits) as i128 >> spare_bits,
            _ => raw as i128,
        };
        let value = if request.allows(as_it_stands) {
            as_it_stands
        } else {
            wrapped(request, raw, rest.len())
        };
        self.hides_a_value |= is_padded && value != as_it_stands;
        if let Some(numbers) = self.numbers.as_mut().filter(|_| is_unguessable) {
            numbers
                .push(Number { choice: Choice { value, ..*request }, place: start..self.wanted });
        }
        Some(value)
    }

    /// For a file, which has no bytes to spare, a number that changes with most of its mutations.
    pub fn checksum(&self) -> Option<usize> {
        let samples = [0, self.all.len() / 2, self.all.len().wrapping_sub(1)]
            .map(|at| self.all.get(at).copied().unwrap_or(0));
        Some(samples.into_iter().fold(self.file_length?, |sum, byte| sum * 3 + usize::from(byte)))
    }

    /// The choice for the next character, which stands as its own UTF-8.
    pub fn take_character(&mut self, choice: impl FnOnce(char) -> Option<i128>) -> Option<i128> {
        let character = match *self.rest() {
            // libFuzzer keeps an input for each new branch that it reaches, in our code too. So
            // ASCII gets a short path that avoids the branches of UTF-8 decoding.
            [first @ ..0x80, ..] => first.into(),
            ref rest => rest[..rest.len().min(size_of::<char>())]
                .utf8_chunks()
                .next()?
                .valid()
                .chars()
                .next()?,
        };
        choice(character).inspect(|_| self.wanted += character.len_utf8())
    }

    /// Random numbers that the next bytes decide. Several recipes in one input each get their own.
    pub fn take_recipe(&mut self) -> Random {
        let rest = self.rest();
        let random =
            Random::from_bytes(rest, fingerprint(&rest[..rest.len().min(RECIPE_SEED_BYTES)]));
        self.wanted += rest.len().min(RECIPE_BYTES);
        random
    }

    /// The choice for the next `N` bytes.
    pub fn take_word<const N: usize>(
        &mut self,
        choice: impl FnOnce([u8; N]) -> i128,
    ) -> Option<i128> {
        let word = *self.rest().first_chunk()?;
        self.wanted += N;
        Some(choice(word))
    }
}

/// The bytes of the narrowest integer type that holds the whole range.
#[inline]
fn width(request: &Choice) -> u8 {
    if request.kind == Kind::Float {
        return WORD;
    }
    let magnitude = |bound: i128| bound ^ (bound >> (i128::BITS - 1));
    let magnitudes = magnitude(request.low) | magnitude(request.high);
    let bits = i128::BITS - magnitudes.leading_zeros() + u32::from(request.low < 0);
    (bits as u8).div_ceil(8).next_power_of_two()
}

fn wrapped(request: &Choice, raw: u128, bytes_left: usize) -> i128 {
    // Random bytes must not ask for far more items than there are bytes to describe.
    let most = if request.kind == Kind::Length { bytes_left as u128 } else { u128::MAX };
    let count = request.high.abs_diff(request.low).min(most) + 1;
    // Counting from `a` lets a lower-case word stand as itself where each letter is one of 26.
    request.low.wrapping_add_unsigned(raw.abs_diff(b'a'.into()) % count)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take(bytes: &mut Bytes, kind: Kind, low: i128, high: i128) -> i128 {
        bytes.take(&Choice::request(Default::default(), kind, low, high)).unwrap()
    }

    #[test]
    fn legal_values_stand_as_themselves() {
        let (int, long, short) =
            ((-9_i32).to_le_bytes(), (-70_000_i64).to_le_bytes(), 300_u16.to_le_bytes());
        let bytes = &mut Bytes::new(&[&int[..], &long, &[9], &short, "éz".as_bytes()].concat());
        assert_eq!(take(bytes, Kind::Number, i32::MIN.into(), i32::MAX.into()), -9);
        assert_eq!(take(bytes, Kind::Number, -1_000_000, 1_000_000), -70_000);
        assert_eq!((take(bytes, Kind::Number, 0, 9), take(bytes, Kind::Length, 0, 1000)), (9, 300));
        assert_eq!(bytes.take_character(|character| Some(character as i128)), Some('é' as i128));
        assert_eq!(take(bytes, Kind::Number, 0, 25), 25);
        assert!(!bytes.hides_a_value && bytes.rest().is_empty());
    }

    #[test]
    fn a_value_that_has_wrapped_has_a_plainer_encoding() {
        let read = |mut plain: [u8; 8]| {
            let mut bytes = Bytes { numbers: Some(Vec::new()), ..Bytes::new(&plain) };
            let value = take(&mut bytes, Kind::Number, 0, 1_000_000);
            bytes.numbers.unwrap()[0].write(value, &mut plain);
            (value, bytes.hides_a_value, plain)
        };
        let (value, is_hidden, plain) = read([0xee; 8]);
        assert_eq!((is_hidden, plain), (true, (value as u64).to_le_bytes()));
        assert_eq!(read(plain), (value, false, plain));
    }

    #[test]
    fn a_mutation_changes_one_choice_even_past_the_end() {
        let numbers = |bytes: &[u8]| {
            let bytes = &mut Bytes::new(bytes);
            [(); 12].map(|()| take(bytes, Kind::Number, -500, 2000))
        };
        let before = numbers(&[1, 2, 3, 4, 5, 6]);
        for mutated in [&[1, 2, 3, 200, 5, 6][..], &[1, 2, 3, 4], &[1, 2, 3, 4, 5, 6, 7, 8]] {
            let changed = before.iter().zip(numbers(mutated)).filter(|(old, new)| *old != new);
            assert_eq!(changed.count(), 1);
        }
    }
}
