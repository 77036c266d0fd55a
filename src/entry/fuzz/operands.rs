//! Tries what the solvers compare their input with in many places at once. Left alone, libFuzzer
//! spends a run on each try at one place, and about one try in 80,000 is the right one.

use fastrand::Rng;

use crate::choice::{GUESSABLE, Number};

/// `libfuzzer_sys::fuzzer_mutate`: given bytes, their length and the longest allowed, it gives the new length.
pub type Mutation = fn(&mut [u8], usize, usize) -> usize;

/// So many mutations take about as long as the runs between two crossovers. The type is narrow since
/// libFuzzer would remember comparisons of a wider counter, in place of the solvers'.
const MUTATIONS: u16 = 300;

/// How many inputs are tried for each value that an operand may stand for.
const SPREADS: usize = 4;

/// A word that the last run probably compared with, read as signed and as unsigned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Operand {
    signed: i128,
    unsigned: i128,
}

impl Operand {
    /// libFuzzer does not show the comparisons that it remembers. But one of its mutations writes an
    /// operand, and hardly any other changes every byte of a word.
    pub(super) fn recover_compared_values(mutation: Mutation, rng: &mut Rng) -> Vec<Operand> {
        match rng.bool() {
            true => rewritten::<4>(mutation, rng.u8(..)),
            false => rewritten::<8>(mutation, rng.u8(..)),
        }
    }

    /// Copies of `bytes` that have it in about half of the `numbers` that allow it, so that what has
    /// been solved may survive. libFuzzer may have moved it by one. There are none if it is the
    /// input's own side of the comparison.
    pub(super) fn spread(self, numbers: &[Number], bytes: &[u8], rng: &mut Rng) -> Vec<Vec<u8>> {
        let readings = [self.signed, self.unsigned];
        let is_own =
            |number: &Number| readings.iter().any(|own| own.abs_diff(number.choice.value) <= 1);
        let fitting = |number: &Number, step: i128| {
            readings
                .into_iter()
                .map(|value| value + step)
                .find(|&value| number.choice.allows(value))
        };
        if numbers.iter().any(is_own) || numbers.iter().all(|it| fitting(it, 0).is_none()) {
            return Vec::new();
        }
        let copy_with = |step| {
            let mut copy = bytes.to_vec();
            for number in numbers.iter().filter(|_| rng.bool()) {
                fitting(number, step).into_iter().for_each(|value| number.write(value, &mut copy));
            }
            copy
        };
        [-1, 0, 1].repeat(SPREADS).into_iter().map(copy_with).collect()
    }

    fn read(word: &[u8]) -> Operand {
        let mut bytes = [0; size_of::<i128>()];
        let spare = bytes.len() - word.len();
        bytes[spare..].copy_from_slice(word);
        Operand {
            signed: i128::from_le_bytes(bytes) >> (8 * spare),
            unsigned: (u128::from_le_bytes(bytes) >> (8 * spare)) as i128,
        }
    }
}

fn rewritten<const N: usize>(mutation: Mutation, filler: u8) -> Vec<Operand> {
    let mutated = (0..MUTATIONS).filter_map(|_| {
        let mut word = [filler; N];
        let is_whole = mutation(&mut word, N, N) as u8 == N as u8;
        // Negating the word changes every byte too.
        let is_new = word.iter().all(|&byte| byte != filler && byte != !filler);
        (is_whole && is_new).then_some(word)
    });
    // Most operands are lengths and indices. They come in both byte orders, and then moved by one.
    let is_small = |word: &[u8]| Operand::read(word).signed.unsigned_abs() < GUESSABLE;
    let is_large = |word: &[u8; N]| {
        let mut reversed = *word;
        reversed.reverse();
        !is_small(word) && !is_small(&reversed[..N - 1])
    };
    mutated.filter(is_large).map(|word| Operand::read(&word)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::choice::{Bytes, Choice, Kind};

    const NEGATIVE: Operand = Operand { signed: -70_000, unsigned: 4_294_897_296 };

    #[test]
    fn only_a_large_number_that_replaces_the_word_is_recovered() {
        let heard = |mutation: Mutation| rewritten::<4>(mutation, 0xa5).first().copied();
        fn put(word: &mut [u8], value: i32) -> usize {
            word.copy_from_slice(&value.to_le_bytes());
            word.len()
        }
        assert_eq!(heard(|out, _, _| put(out, -70_000)), Some(NEGATIVE));
        assert_eq!(heard(|out, _, _| put(out, 300)), None);
        assert_eq!(heard(|out, _, _| put(out, 300_i32.swap_bytes() + 1)), None);
        assert_eq!(heard(|out, _, _| put(out, 0x12a5_3456)), None);
        assert_eq!(heard(|out, _, _| put(out, -70_000) - 1), None);
    }

    #[test]
    fn an_operand_replaces_some_of_the_numbers_that_allow_it() {
        let read = |bytes: &[u8]| {
            let mut bytes = Bytes::new(bytes);
            bytes.numbers = Some(Vec::new());
            let mut up_to = |high| {
                bytes.take(&Choice::request(Default::default(), Kind::Number, 0, high)).unwrap()
            };
            ([(); 20].map(|()| (up_to(1_000_000), up_to(9999))), bytes.numbers.unwrap())
        };
        let (bytes, rng) = ([0; 320], &mut Rng::with_seed(1));
        let (numbers, operand) = (read(&bytes).1, Operand { signed: 70_000, unsigned: 70_000 });
        assert!(NEGATIVE.spread(&numbers, &bytes, rng).is_empty());
        let copies = operand.spread(&numbers, &bytes, rng);
        for (copy, value) in copies.iter().zip([69_999, 70_000, 70_001]) {
            assert_eq!(BTreeSet::from(read(copy).0), [(0, 0), (value, 0)].into());
        }
        assert!(operand.spread(&read(&copies[0]).1, &copies[0], rng).is_empty());
    }
}
