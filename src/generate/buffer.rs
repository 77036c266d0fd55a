//! Bytes at a chosen distance from an aligned address.

use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut, RangeInclusive};

use super::{Lengths, literal};
use crate::engine::draw::{Choice, Kind, LONGEST, Random, Site};
use crate::{Draw, Generator};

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

    fn offset(&self) -> usize {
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

#[derive(Clone, Copy)]
enum Style {
    /// As other integers of the input, so that a needle may be among them.
    Integer,
    From(&'static [u8]),
    Ascii,
}

const STYLES: [(usize, Style); 6] = [
    (6, Style::Integer),
    (2, Style::From(b"\0\x01\x7f\x80\xfe\xff")),
    (2, Style::From(b"\n\n\n\r\t  ,\"\\")),
    (1, Style::From(b"/09:@AFGZ[`afgz{=+%")),
    // Each kind of first byte in UTF-8, and the bounds of the bytes that may follow.
    (2, Style::From(b"a\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xf0\xf4\xf5")),
    (1, Style::Ascii),
];

fn invent(random: &mut Random<'_>) -> i128 {
    match random.themed(&STYLES) {
        _ if random.is_full() => random.byte().into(),
        Style::Integer => random.integer(0..=u8::MAX.into()),
        Style::From(bytes) => random.pick(bytes).into(),
        Style::Ascii => (random.byte() / 2).into(),
    }
}

#[derive(Clone)]
struct Buffers(RangeInclusive<usize>);

impl Buffers {
    /// Up to `length` of a fuzzer's bytes as they are, so that it runs at the speed of a plain target.
    fn fuzzers_own<'a>(&self, draw: &mut Draw<'a>, length: usize) -> Option<&'a [u8]> {
        let supply = draw.fuzzers_bytes()?;
        let rest = supply.rest().split_last().map_or(&[][..], |(_offset, rest)| rest);
        let bytes = rest.get(..length.min(rest.len()).max(*self.0.start()))?;
        supply.wanted += bytes.len();
        Some(bytes)
    }
}

impl Generator for Buffers {
    type Input = Buffer;

    #[track_caller]
    fn draw(&self, draw: &mut Draw<'_>) -> Option<Buffer> {
        let byte = Choice::request(Site::default(), Kind::Number, 0, u8::MAX.into());
        let length = draw.length(self.0.clone());
        let bytes = match self.fuzzers_own(draw, length) {
            Some(bytes) => {
                draw.record_spelt_items(byte, bytes.iter().map(|&it| it.into()));
                bytes.to_vec()
            }
            None => draw.arranged_items(length, |draw| Some(draw.choose(byte, invent) as u8))?,
        };
        let offset = Choice::request(Site::caller(), Kind::Number, 0, ALIGNMENT as i128 - 1);
        Some(Buffer::new(
            &bytes,
            draw.choose(offset, |random| random.biased(0..=ALIGNMENT - 1) as i128) as usize,
        ))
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
        literal::expect(text, ")").map(|()| buffer)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_fuzzers_bytes_stand_as_they_are_and_leave_a_trace_that_replays() {
        let (buffers, mut draw) = (bytes(0..=200), Draw::fuzzing(b"\x63abc\x05", 200));
        let (buffer, trace) = crate::engine::shrink::record(&buffers, &mut draw);
        let values: Vec<i128> = trace[1..].iter().map(|it| it.value).collect();
        assert_eq!(format!("{:?}", buffer.unwrap()), r#"Buffer::new(b"abc", 5)"#);
        assert_eq!(values, [3, 97, 98, 99, 5]);
    }

    #[test]
    fn every_alignment_comes_up_and_survives_a_clone() {
        let buffers = (0..2000).filter_map(|seed| bytes(0..=9).draw(&mut Draw::seeded(seed, 9)));
        let offsets = buffers.map(|it| [&it, &it.clone()].map(|it| it.as_ptr().addr() % 64));
        assert_eq!(offsets.collect::<HashSet<_>>(), (0..64).map(|it| [it, it]).collect());
    }
}
