//! Helps libFuzzer to solve comparisons. It can replace a value with the one that it was compared
//! to only if it finds that value among the input's bytes, and finds it there just once.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, Ordering};

use fastrand::Rng;

use crate::choice::Bytes;

/// The longest input that libFuzzer makes, unless it is told otherwise.
const DEFAULT_MAX_LEN: usize = 4096;

/// Decides which inputs the corpus may keep. Left alone, libFuzzer keeps the shortest input for each
/// feature, and that is one whose values are mostly not in it.
#[derive(Default)]
pub(super) struct Gate {
    /// Until some input has shown all its values, it may be that none can.
    has_seen_plain_input: AtomicBool,
}

impl Gate {
    pub(super) fn admits(&self, read: &Bytes, length: usize) -> bool {
        climb(read.wanted.min(length));
        if read.wanted <= length && !read.hides_a_value {
            self.has_seen_plain_input.store(true, Ordering::Relaxed);
            return true;
        }
        read.wanted > DEFAULT_MAX_LEN || !self.has_seen_plain_input.load(Ordering::Relaxed)
    }
}

/// Takes a branch of its own for every few hundred bytes that a draw has read. The fuzzer then keeps
/// longer inputs, although the solvers' loops show it nothing new.
fn climb(bytes_read: usize) {
    fn rung<const HEIGHT: usize>() {
        black_box(HEIGHT);
    }
    macro_rules! ladder {
        ($($height:literal)*) => { &[$(rung::<$height>),*] };
    }
    const LADDER: &[fn()] = ladder!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    LADDER[(bytes_read / (DEFAULT_MAX_LEN / LADDER.len())).min(LADDER.len() - 1)]();
}

/// Writes a start of `bytes` and then noise to `out`, and gives the length. libFuzzer's own way to
/// grow an input is to repeat bytes, which makes all the values alike.
pub(super) fn add_noise(bytes: &[u8], out: &mut [u8], rng: &mut Rng) -> usize {
    let most_kept = bytes.len().min(out.len());
    let kept = if rng.bool() { most_kept } else { rng.usize(..=most_kept) };
    let length =
        if rng.bool() { out.len() } else { rng.usize(kept..=out.len().min(2 * bytes.len())) };
    out[..kept].copy_from_slice(&bytes[..kept]);
    rng.fill(&mut out[kept..length]);
    // A derived `Arbitrary` collection goes on for as long as its flag bytes are odd.
    let odd = u8::from(rng.bool());
    out[kept..length].iter_mut().for_each(|byte| *byte |= odd);
    length
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::choice::Choice;

    #[test]
    fn noise_fits_its_room_and_keeps_or_replaces_what_was_there() {
        let mutated = |seed| {
            let mut out = vec![0; 40];
            let length = add_noise(&[2; 8], &mut out, &mut Rng::with_seed(seed));
            out[..length].to_vec()
        };
        let all: Vec<Vec<u8>> = (0..200).map(mutated).collect();
        let is_odd_extension = |bytes: &Vec<u8>| {
            bytes.len() == 40
                && bytes.iter().skip_while(|&&byte| byte == 2).all(|byte| byte % 2 == 1)
        };
        assert!(all.iter().any(|bytes| bytes.starts_with(&[2; 8]) && is_odd_extension(bytes)));
        assert!(all.iter().any(|bytes| bytes.len() <= 16 && !bytes.starts_with(&[2; 8])));
        assert!(
            (0..50).all(|seed| add_noise(&[2; 8], &mut [0; 3], &mut Rng::with_seed(seed)) <= 3)
        );
    }

    #[test]
    fn an_input_that_ends_early_is_kept_only_until_a_whole_one_is_seen() {
        let gate = Gate::default();
        let admits = |length| {
            let mut bytes = Bytes::new(&[0; 2][..length]);
            let _ = [(); 2].map(|()| bytes.take(&Choice::pick(Default::default(), 9)));
            gate.admits(&bytes, length)
        };
        assert_eq!([1, 2, 1].map(admits), [true, true, false]);
    }
}
