//! Inputs that are valid but for a flaw or two.

use std::sync::Arc;

use super::Buffer;
use super::text::{Characters, from_codes};
use crate::choice::{AsIs, Choice, Draw, Kind, Numbering, Site};
use crate::source::{Generator, Input};
use crate::values::{Random, Run, Sampler, sizes};

/// What `inputs` draws, often with a flaw or two: a value is changed, a stretch is added or lost, or the
/// end is cut off. It shrinks toward no flaw.
///
/// A `String` stays valid Unicode, and a `Vec<u8>` or a [`Buffer`] may get any bytes. A flaw can take
/// the input past the lengths that `inputs` allows.
///
/// ```
/// use twincheck::generate::*;
///
/// let dates = corrupted(regex("[0-9]{4}-[0-9]{2}-[0-9]{2}"));
/// let nearly_utf8 = corrupted(map(text(0..=200), String::into_bytes));
/// ```
pub fn corrupted<G: Generator<Input: TextOrBytes>>(
    inputs: G,
) -> impl Generator<Input = G::Input> + Clone {
    Arc::new(Corrupted(inputs))
}

/// A type that [`corrupted`] can put flaws in: `String`, `Vec<u8>` or [`Buffer`].
///
/// ```
/// use twincheck::{Generator, generate::*};
///
/// fn near<T: TextOrBytes>(valid: T) -> impl Generator<Input = T> {
///     corrupted(just(valid))
/// }
/// ```
pub trait TextOrBytes: Input + PartialEq + Units {}

impl<T: Input + PartialEq + Units> TextOrBytes for T {}

pub trait Units {
    const IS_TEXT: bool = false;

    /// Its characters or its bytes.
    fn units(&self) -> Vec<i64>;

    fn with_units(&self, units: &[i64]) -> Self;
}

impl Units for String {
    const IS_TEXT: bool = true;

    fn units(&self) -> Vec<i64> {
        self.chars().map(|character| character as i64).collect()
    }

    fn with_units(&self, units: &[i64]) -> String {
        String::from_iter(from_codes(units))
    }
}

impl Units for Vec<u8> {
    fn units(&self) -> Vec<i64> {
        self.iter().map(|&byte| byte.into()).collect()
    }

    fn with_units(&self, units: &[i64]) -> Vec<u8> {
        units.iter().map(|&unit| unit as u8).collect()
    }
}

impl Units for Buffer {
    fn units(&self) -> Vec<i64> {
        self.to_vec().units()
    }

    fn with_units(&self, units: &[i64]) -> Buffer {
        Buffer::placed(&Vec::new().with_units(units), self.placement())
    }
}

const MOST_FLAWS: usize = 3;
/// A flaw adds up to this many values, which is room for a keyword or a large number.
const MOST_ADDED: usize = 24;

/// The values from `at` on lose `lost` of their number, and get `added` in their place.
#[derive(Default)]
struct Flaw {
    at: usize,
    lost: usize,
    added: Vec<i64>,
}

impl Flaw {
    fn random(random: &mut Random, run: Run<'_>, units: &[i64]) -> Flaw {
        let length = units.len();
        let width = if random.one_in(3) { sizes::short(random, length.min(MOST_ADDED)) } else { 1 }
            .min(length);
        let at = sizes::place(random, length, width);
        let (lost, added) = match random.below(10) {
            _ if length == 0 => (0, run.stretch(random)),
            0 | 1 => (1, vec![run.odd_value(random)]),
            2 => {
                let bit = 1 << random.below(8);
                (1, vec![random.pick(&[units[at] ^ bit, units[at] + 1, units[at] - 1])])
            }
            3 => (1, vec![random.pick(units)]),
            4 | 5 => (width, Vec::new()),
            6 => (length - at, Vec::new()),
            7 => (0, units[at..at + width].to_vec()),
            8 => (width, run.stretch(random)),
            _ => {
                return Flaw {
                    at: sizes::place(random, length, 0),
                    lost: 0,
                    added: run.stretch(random),
                };
            }
        };
        Flaw {
            at,
            lost,
            added: added.into_iter().filter(|&unit| run.holds(unit)).take(MOST_ADDED).collect(),
        }
    }
}

/// Draws one flaw, and puts it in `units`.
fn corrupt(draw: &mut Draw<'_>, site: Site, is_text: bool, units: &mut Vec<i64>) -> Option<()> {
    let (run, numbering, last): (_, &dyn Numbering, _) = match is_text {
        true => (Run::UNICODE, &Characters, Characters::last_choice()),
        false => (Run::Bytes, &AsIs, u8::MAX.into()),
    };
    let request = |part, kind, most: usize| Choice::request(site.part(part), kind, 0, most as i128);
    // Chance makes up the whole flaw at once, and the trace gets its parts.
    let mut flaw = Flaw::default();
    let at = draw.choose(request(0, Kind::Number, units.len()), |sampler| {
        flaw = Flaw::random(&mut sampler.random, run, units);
        flaw.at as i128
    }) as usize;
    let lost =
        draw.choose(request(1, Kind::Number, units.len() - at), |_| flaw.lost as i128) as usize;
    let count =
        draw.choose(request(2, Kind::Length, MOST_ADDED), |_| flaw.added.len() as i128) as usize;
    let (item, mut added) = (request(3, Kind::Number, last as usize), Vec::new());
    draw.items(count, &mut |draw| {
        let invent = |sampler: &mut Sampler| {
            flaw.added
                .get(added.len())
                .copied()
                .unwrap_or_else(|| run.odd_value(&mut sampler.random))
        };
        let choice = draw.choose(item, |sampler| numbering.choice(invent(sampler), &item));
        added.push(numbering.value(choice));
        Some(())
    })?;
    units.splice(at..at + lost, added);
    Some(())
}

struct Corrupted<G>(G);

impl<G: Generator<Input: TextOrBytes>> Generator for Corrupted<G> {
    type Input = G::Input;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<G::Input> {
        let whole = self.0.draw_at(draw, site.part(0))?;
        let request = Choice::request(site.part(1), Kind::Length, 0, MOST_FLAWS as i128);
        let count = draw.choose(request, |sampler| match sampler.random.purpose.fills_size() {
            true => 0,
            false => sampler.random.weighted(&[(5, 0), (7, 1), (3, 2), (1, MOST_FLAWS as i128)]),
        });
        let mut units = whole.units();
        draw.items(count as usize, &mut |draw| {
            corrupt(draw, site.part(2), G::Input::IS_TEXT, &mut units)
        })?;
        Some(whole.with_units(&units))
    }

    /// It can tell only for an input with no flaw.
    fn write_choices(&self, input: &G::Input, values: &mut Vec<i128>) -> bool {
        let start = values.len();
        let is_whole = self.0.write_choices(input, values)
            && self.0.draw(&mut Draw::from_values(&values[start..], usize::MAX)).as_ref()
                == Some(input);
        values.push(0);
        is_whole
    }

    fn read(&self, text: &mut &str) -> Result<G::Input, String> {
        self.0.read(text)
    }

    fn largest(&self) -> usize {
        self.0.largest()
    }

    fn size(&self, input: &G::Input) -> usize {
        input.units().len()
    }

    fn weight(&self, input: &G::Input) -> usize {
        1 + self.size(input)
    }
}
