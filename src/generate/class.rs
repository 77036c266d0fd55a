//! A set of characters from a regular expression, as a generator.

use std::ops::RangeInclusive;

use regex_syntax::hir::{ClassUnicode, ClassUnicodeRange};

use super::text::from_codes;
use crate::choice::{Choice, Draw, Kind, Numbering, Site};
use crate::source::Generator;
use crate::values::Run;
use crate::values::characters::{self, from_code};

/// A class of up to this many is drawn as an alphabet is, and a larger one as text.
const LARGEST_ALPHABET: i128 = 128;
/// The simplest characters, in order. Saved choices are places in this order, so it must never change.
const GROUPS: [(char, char); 7] = [
    ('a', 'z'),
    ('0', '9'),
    ('A', 'Z'),
    (' ', '~'),
    ('\0', '\x7f'),
    ('\u{80}', '\u{d7ff}'),
    ('\u{e000}', char::MAX),
];

/// The choice for a character is its place among the `ranges`.
pub(super) struct Class {
    ranges: Vec<RangeInclusive<char>>,
    count: i128,
    /// All its characters, if they are few.
    letters: Option<Vec<i64>>,
}

fn width(range: &RangeInclusive<char>) -> i128 {
    *range.end() as i128 - *range.start() as i128 + 1
}

impl Class {
    /// `None` if it is empty.
    pub(super) fn new(mut left: ClassUnicode) -> Option<Class> {
        let mut ranges = Vec::new();
        for (first, last) in GROUPS {
            let mut group = ClassUnicode::new([ClassUnicodeRange::new(first, last)]);
            group.intersect(&left);
            left.difference(&group);
            ranges.extend(group.iter().map(|range| range.start()..=range.end()));
        }
        let count = ranges.iter().map(width).sum();
        let letters = (count <= LARGEST_ALPHABET)
            .then(|| ranges.iter().cloned().flatten().map(|letter| letter as i64).collect());
        (count > 0).then_some(Class { ranges, count, letters })
    }

    pub(super) fn place_of(&self, character: char) -> Option<i128> {
        let at = self.ranges.iter().position(|range| range.contains(&character))?;
        Some(
            self.ranges[..at].iter().map(width).sum::<i128>() + character as i128
                - *self.ranges[at].start() as i128,
        )
    }

    fn request(&self, site: Site) -> Choice {
        Choice::request(site, Kind::Number, 0, self.count - 1)
    }
}

impl Numbering for Class {
    fn choice(&self, code: i64, _: &Choice) -> i128 {
        self.place_of(from_code(code.into())).unwrap_or(0)
    }

    fn value(&self, mut place: i128) -> i64 {
        for range in &self.ranges {
            if place < width(range) {
                return *range.start() as i64 + place as i64;
            }
            place -= width(range);
        }
        unreachable!("a choice is within its request")
    }
}

impl Generator for Class {
    type Input = char;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<char> {
        let request = self.request(site);
        let place = draw.choose_from_bytes(
            request,
            |bytes| bytes.take_character(|character| self.place_of(character)),
            |sampler| {
                let random = &mut sampler.random;
                if self.letters.is_some() {
                    return random.biased(0..=request.high as usize) as i128;
                }
                let character = characters::character(random);
                self.choice(characters::within(random, character, &self.ranges) as i64, &request)
            },
        );
        Some(from_code(self.value(place).into()))
    }

    fn draw_run(
        &self,
        draw: &mut Draw<'_>,
        site: Site,
        lengths: RangeInclusive<usize>,
    ) -> Option<Vec<char>> {
        let run = self.letters.as_deref().map_or(Run::Text(&self.ranges), Run::Letters);
        draw.run(site, lengths, run, self.request(site.item()), self).map(from_codes)
    }
}
