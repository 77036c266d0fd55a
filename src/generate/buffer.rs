//! Generators of guarded buffers.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::guarded::Buffer;
use super::literal;
use super::sequence::vec;
use crate::choice::{AsIs, Bytes, Choice, Draw, Kind, Site};
use crate::memory::{ALIGNMENT, Placement};
use crate::source::{Generator, Input, Lengths, if_drawn};
use crate::values::sizes::LONGEST;
use crate::values::{Run, Sampler};

/// Byte [`Buffer`]s at every alignment and against guard pages, with lengths around the widths of vectors.
/// Long ones are often
/// of one byte, which wraps narrow counters. They shrink toward aligned zeros.
///
/// # Panics
/// If `lengths` is empty.
pub fn bytes(lengths: impl Lengths) -> impl Generator<Input = Buffer> + Clone {
    Buffers(Contents(lengths.checked()))
}

/// [`Buffer`]s of what [`vec()`] would draw, at every alignment that their type allows and against guard pages.
///
/// ```
/// use twincheck::{Problem, generate::*};
///
/// let sum = Problem::new("sum", slice(floats(0.0_f32..=1.0), 0..=300), |a| a.iter().sum::<f32>())
///     .solver("chunks", |a| a.chunks(8).map(|lanes| lanes.iter().sum::<f32>()).sum())
///     .accept_within(1e-4);
/// ```
///
/// # Panics
/// If `lengths` is empty.
pub fn slice<G: Generator>(
    elements: G,
    lengths: impl Lengths,
) -> impl Generator<Input = Buffer<G::Input>> + Clone {
    Arc::new(Buffers(vec(elements, lengths)))
}

/// The bytes of a buffer.
#[derive(Clone)]
struct Contents(RangeInclusive<usize>);

impl Contents {
    /// Up to `length` of a fuzzer's bytes as they are, so that it runs at the speed of a plain target.
    fn take_from(&self, bytes: &mut Bytes, length: usize) -> Option<Vec<u8>> {
        // The last is left for the offset.
        let rest =
            &bytes.rest()[..bytes.rest().len().saturating_sub(bytes.file_length.is_none().into())];
        let taken = rest.get(..length.min(rest.len()).max(*self.0.start()))?.to_vec();
        bytes.wanted += taken.len();
        Some(taken)
    }
}

impl Generator for Contents {
    type Input = Vec<u8>;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Vec<u8>> {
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

    fn write_choices(&self, input: &Vec<u8>, values: &mut Vec<i128>) -> bool {
        values.push(input.len() as i128);
        values.extend(input.iter().map(|&byte| i128::from(byte)));
        true
    }

    fn largest(&self) -> usize {
        LONGEST.min(*self.0.end()).max(1)
    }
}

/// The choice for a placement is its offset in steps of the items' alignment, or this for the end. That is
/// simpler than any but the first two, so a report does not show an offset that only happens to come near a guard.
const AT_END: i128 = -1;

#[derive(Clone)]
struct Buffers<G>(G);

fn step<T>() -> usize {
    align_of::<T>().min(ALIGNMENT)
}

fn draw_placement(draw: &mut Draw<'_>, site: Site, step: usize) -> Placement {
    let offsets = ALIGNMENT / step;
    let of_noise = |noise: usize| match noise / offsets % 8 {
        0..=2 => (noise % offsets) as i128,
        3 | 4 => 0,
        _ => AT_END,
    };
    let choice = draw.choose_from_bytes(
        Choice::request(site, Kind::Number, AT_END, offsets as i128 - 1),
        |bytes| {
            bytes.checksum().map(of_noise).or_else(|| {
                bytes.take_word(|[byte]| {
                    of_noise(
                        usize::from(byte) % offsets + usize::from(byte) / ALIGNMENT * 2 * offsets,
                    )
                })
            })
        },
        |sampler| of_noise(sampler.random.below(8 * offsets)),
    );
    if choice == AT_END { Placement::AtEnd } else { Placement::Offset(choice as usize * step) }
}

impl<T: Input, G: Generator<Input = Vec<T>>> Generator for Buffers<G> {
    type Input = Buffer<T>;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Buffer<T>> {
        let items = self.0.draw_at(draw, site.part(0))?;
        Some(Buffer::placed(&items, draw_placement(draw, site.part(1), step::<T>())))
    }

    fn write_choices(&self, input: &Buffer<T>, values: &mut Vec<i128>) -> bool {
        let is_known = self.0.write_choices(&input.to_vec(), values);
        values.push(match input.placement() {
            Placement::Offset(offset) => (offset / step::<T>()) as i128,
            Placement::AtEnd => AT_END,
        });
        is_known
    }

    fn largest(&self) -> usize {
        self.0.largest()
    }

    fn size(&self, input: &Buffer<T>) -> usize {
        input.len()
    }

    fn weight(&self, input: &Buffer<T>) -> usize {
        1 + input.len()
    }

    fn read(&self, text: &mut &str) -> Result<Buffer<T>, String> {
        let is_at_end = literal::skip(text, "Buffer::at_end(");
        if !is_at_end && !literal::skip(text, "Buffer::new(") {
            literal::expect(text, "Buffer::from_slice(")?;
        }
        let items = if literal::skip(text, "&") { self.0.read(text)? } else { read_bytes(text)? };
        let mut placement = Placement::AtEnd;
        if !is_at_end {
            literal::expect(text, ",")?;
            let offset = literal::word::<usize>(text)? % ALIGNMENT;
            placement = Placement::Offset(offset - offset % step::<T>());
        }
        literal::expect(text, ")").and_then(|()| if_drawn(self, Buffer::placed(&items, placement)))
    }
}

fn read_bytes<T: Any>(text: &mut &str) -> Result<Vec<T>, String> {
    literal::expect(text, "b")?;
    let bytes: Result<Vec<u8>, _> = literal::quoted(text, '"')?.chars().map(u8::try_from).collect();
    let bytes: Box<dyn Any> = Box::new(bytes.map_err(|_| "a byte string holds a wider character")?);
    Ok(*bytes.downcast().map_err(|_| "it holds bytes, which the generator does not draw")?)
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
