//! Bytes at a chosen distance from an aligned address.

use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut, RangeInclusive};

use super::literal;
use crate::choice::AsIs;
use crate::choice::{Bytes, Choice, Draw, Kind, Site};
use crate::source::{Generator, Lengths, if_drawn};
use crate::values::sizes::LONGEST;
use crate::values::{Run, Sampler};

/// The widest vector, and a cache line.
const ALIGNMENT: usize = 64;
/// Fills the memory on both sides. A stray read of it changes a sum, which a zero would not.
const PADDING: u8 = 0xa5;

/// Byte buffers at every alignment, with lengths around the widths of vectors. Long ones are often
/// of one byte, which wraps narrow counters. They shrink toward aligned zeros.
///
/// # Panics
/// If `lengths` is empty.
pub fn bytes(lengths: impl Lengths) -> impl Generator<Input = Buffer> + Clone {
    Buffers(lengths.checked())
}

/// A `[u8]` that starts at a known offset from a multiple of 64, as do its clones.
pub struct Buffer {
    memory: Box<[u8]>,
    start: usize,
    length: usize,
}

impl Buffer {
    /// A copy of `bytes`, `offset` past an aligned address.
    pub fn new(bytes: &[u8], offset: usize) -> Buffer {
        let mut memory = vec![PADDING; bytes.len() + 2 * ALIGNMENT].into_boxed_slice();
        let start = offset.wrapping_sub(memory.as_ptr().addr()) % ALIGNMENT;
        memory[start..][..bytes.len()].copy_from_slice(bytes);
        Buffer { memory, start, length: bytes.len() }
    }

    pub(super) fn offset(&self) -> usize {
        self.as_ptr().addr() % ALIGNMENT
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.memory[self.start..][..self.length]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.memory[self.start..][..self.length]
    }
}

impl AsRef<[u8]> for Buffer {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl Clone for Buffer {
    fn clone(&self) -> Buffer {
        Buffer::new(self, self.offset())
    }
}

impl PartialEq for Buffer {
    fn eq(&self, other: &Buffer) -> bool {
        **self == **other
    }
}

impl Debug for Buffer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer::new(b\"{}\", {})", self.escape_ascii(), self.offset())
    }
}

#[derive(Clone)]
struct Buffers(RangeInclusive<usize>);

impl Buffers {
    /// Up to `length` of a fuzzer's bytes as they are, so that it runs at the speed of a plain target.
    fn take_from(&self, bytes: &mut Bytes, length: usize) -> Option<Vec<u8>> {
        // The last is left for the offset.
        let rest =
            &bytes.rest()[..bytes.rest().len().saturating_sub(bytes.file_length.is_none().into())];
        let taken = rest.get(..length.min(rest.len()).max(*self.0.start()))?.to_vec();
        bytes.wanted += taken.len();
        Some(taken)
    }

    fn contents(&self, draw: &mut Draw<'_>, site: Site) -> Option<Vec<u8>> {
        let byte = Choice::request(site.item(), Kind::Number, 0, u8::MAX.into());
        if let Some(run) = draw.run(site, self.0.clone(), Run::Bytes, byte, &AsIs) {
            return Some(run.iter().map(|&value| value as u8).collect());
        }
        let length = draw.length_at(site, self.0.clone(), Sampler::length);
        if let Some(taken) = draw.read_bytes(|bytes| self.take_from(bytes, length)) {
            draw.record_items(byte, taken.iter().map(|&value| value.into()));
            return Some(taken);
        }
        draw.sequence(length, |draw| Some(draw.integer_at(byte.site, byte.low, byte.high) as u8))
    }
}

impl Generator for Buffers {
    type Input = Buffer;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Buffer> {
        let contents = self.contents(draw, site.part(0))?;
        let request = Choice::request(site.part(1), Kind::Number, 0, ALIGNMENT as i128 - 1);
        let offset = draw.choose_from_bytes(
            request,
            |bytes| Some((bytes.checksum()? % ALIGNMENT) as i128),
            |sampler| sampler.random.biased(0..=ALIGNMENT - 1) as i128,
        );
        Some(Buffer::new(&contents, offset as usize))
    }

    fn write_choices(&self, input: &Buffer, values: &mut Vec<i128>) -> bool {
        values.push(input.len() as i128);
        values.extend(input.iter().map(|&byte| i128::from(byte)).chain([input.offset() as i128]));
        true
    }

    fn largest(&self) -> usize {
        LONGEST.min(*self.0.end()).max(1)
    }

    fn size(&self, input: &Buffer) -> usize {
        input.len()
    }

    fn weight(&self, input: &Buffer) -> usize {
        1 + input.len()
    }

    fn read(&self, text: &mut &str) -> Result<Buffer, String> {
        literal::expect(text, "Buffer::new(b")?;
        let bytes: Result<Vec<u8>, _> =
            literal::quoted(text, '"')?.chars().map(u8::try_from).collect();
        literal::expect(text, ",")?;
        let buffer = Buffer::new(
            &bytes.map_err(|_| "a byte string holds a wider character")?,
            literal::word(text)?,
        );
        literal::expect(text, ")").and_then(|()| if_drawn(self, buffer))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_fuzzers_bytes_stand_as_they_are_and_leave_a_trace_that_replays() {
        let (buffers, mut buffer) = (bytes(0..=200), None);
        let draw =
            Draw::supplied(Bytes::new(b"\x63abc\x05"), crate::values::Random::seeded(0, 200));
        let trace = draw.record(200, &mut |draw| buffer = buffers.draw(draw));
        let values: Vec<i128> = trace[1..].iter().map(|choice| choice.value).collect();
        assert_eq!(format!("{:?}", buffer.unwrap()), r#"Buffer::new(b"abc", 5)"#);
        assert_eq!(values, [3, 97, 98, 99, 5]);
    }

    #[test]
    fn every_alignment_comes_up_and_survives_a_clone() {
        let buffers = (0..2000).filter_map(|seed| bytes(0..=9).draw(&mut Draw::seeded(seed, 9)));
        let offsets =
            buffers.map(|buffer| [&buffer, &buffer.clone()].map(|copy| copy.as_ptr().addr() % 64));
        assert_eq!(
            offsets.collect::<HashSet<_>>(),
            (0..64).map(|offset| [offset, offset]).collect()
        );
    }
}
