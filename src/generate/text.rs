//! Strings, over an alphabet or over all of Unicode.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use super::literal;
use super::sequence::draw_vec;
use crate::choice::Numbering;
use crate::choice::{Bytes, Choice, Draw, Kind, Site};
use crate::source::{Generator, Lengths, if_drawn};
use crate::values::characters::{self, from_code};
use crate::values::sizes::LONGEST;
use crate::values::{Run, Sampler};

/// Strings of any characters: line ends, every kind of space, letters whose other case is longer,
/// combining marks, and each UTF-8 length, alone or among ASCII. Lengths count characters. They
/// shrink toward `a`.
///
/// # Panics
/// If `lengths` is empty.
pub fn text(lengths: impl Lengths) -> impl Generator<Input = String> + Clone {
    Strings { characters: Arc::new(Characters), is_unicode: true, lengths: lengths.checked() }
}

/// Strings over `alphabet`, in the same styles as [`vec()`](super::vec), and as balanced brackets,
/// mazes, and texts in which a pattern almost matches. Lengths count characters, and shrinking moves
/// toward the front of the alphabet.
///
/// # Panics
/// If `alphabet` or `lengths` is empty.
pub fn string<L: Lengths>(
    alphabet: &str,
    lengths: L,
) -> impl Generator<Input = String> + Clone + use<L> {
    Strings {
        characters: Alphabet::shared(alphabet),
        is_unicode: false,
        lengths: lengths.checked(),
    }
}

#[derive(Clone)]
struct Strings {
    characters: Arc<dyn Generator<Input = char>>,
    is_unicode: bool,
    lengths: RangeInclusive<usize>,
}

impl Strings {
    /// Up to `most` of a fuzzer's bytes, decoded by the standard library. Decoding them here would give
    /// the fuzzer branches of ours to explore, in place of the solver's.
    fn read(&self, bytes: &mut Bytes, most: usize) -> Option<String> {
        let is_whole = bytes.file_length.is_some_and(|length| length <= most);
        let (least, count) = (
            *self.lengths.start(),
            if is_whole { usize::MAX } else { most }.min(bytes.rest().len()),
        );
        let text = String::from_utf8_lossy(&bytes.rest()[..count]).into_owned();
        if least > 0 && text.chars().count() < least {
            return None;
        }
        bytes.wanted += count;
        Some(text)
    }
}

impl Generator for Strings {
    type Input = String;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<String> {
        let (characters, lengths) = (&*self.characters, self.lengths.clone());
        if !self.is_unicode {
            return draw_vec(characters, draw, site, lengths).map(String::from_iter);
        }
        if let Some(run) = characters.draw_run(draw, site, lengths.clone()) {
            return Some(String::from_iter(run));
        }
        let length = draw.length_at(site, lengths, Sampler::length);
        if let Some(text) = draw.read_bytes(|bytes| Strings::read(self, bytes, length)) {
            draw.record_items(request(site.item()), text.chars().map(to_choice));
            return Some(text);
        }
        draw.sequence(length, |draw| characters.draw_at(draw, site.item())).map(String::from_iter)
    }

    fn write_choices(&self, input: &String, values: &mut Vec<i128>) -> bool {
        values.push(self.size(input) as i128);
        input.chars().all(|character| self.characters.write_choices(&character, values))
    }

    fn largest(&self) -> usize {
        LONGEST.min(*self.lengths.end()).max(1)
    }

    fn size(&self, input: &String) -> usize {
        input.chars().count()
    }

    fn weight(&self, input: &String) -> usize {
        1 + self.size(input)
    }

    fn read(&self, text: &mut &str) -> Result<String, String> {
        if_drawn(self, literal::quoted(text, '"')?)
    }
}

/// The codes of some characters. The choice for each is its place here.
struct Alphabet(Vec<i64>);

impl Alphabet {
    fn shared(characters: &str) -> Arc<dyn Generator<Input = char>> {
        assert!(!characters.is_empty(), "the alphabet is empty");
        Arc::new(Alphabet(characters.chars().map(|character| character as i64).collect()))
    }

    fn request(&self, site: Site) -> Choice {
        Choice::request(site, Kind::Number, 0, self.0.len() as i128 - 1)
    }

    fn place_of(&self, code: i64) -> Option<i128> {
        self.0.iter().position(|&known| known == code).map(|place| place as i128)
    }
}

impl Numbering for Alphabet {
    fn choice(&self, code: i64, _: &Choice) -> i128 {
        self.place_of(code).unwrap_or(0)
    }

    fn value(&self, place: i128) -> i64 {
        self.0[place as usize]
    }
}

impl Generator for Alphabet {
    type Input = char;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<char> {
        let request = self.request(site);
        let read =
            |bytes: &mut Bytes| bytes.take_character(|character| self.place_of(character as i64));
        let place =
            draw.choose_from_bytes(request, read, |sampler| sampler.integer(0, request.high));
        Some(from_code(self.0[place as usize].into()))
    }

    fn draw_run(
        &self,
        draw: &mut Draw<'_>,
        site: Site,
        lengths: RangeInclusive<usize>,
    ) -> Option<Vec<char>> {
        draw.run(site, lengths, Run::Letters(&self.0), self.request(site.item()), self)
            .map(from_codes)
    }

    fn write_choices(&self, input: &char, values: &mut Vec<i128>) -> bool {
        values.push(self.place_of(*input as i64).unwrap_or(0));
        true
    }
}

pub(super) fn from_codes(codes: &[i64]) -> Vec<char> {
    codes.iter().map(|&code| from_code(code.into())).collect()
}

/// The simplest characters, in order. Those beyond ASCII are numbered again after these, by their
/// codes. Saved choices are places here, so this list must never change.
static SIMPLEST: LazyLock<Vec<char>> = LazyLock::new(|| {
    const BEYOND_ASCII: &str = "é가🦀\u{80}ÿĀ\u{7ff}\u{800}\u{d7ff}\u{e000}\u{fffd}\u{ffff}\u{10000}\
    \u{10ffff}Éßẞİıſ\u{212a}ŉǅȺⱥΣσςΐﬁ𐐀𐐨\u{a0}\u{1680}\u{2003}\u{200b}\u{3000}\u{feff}\u{85}\
    \u{2028}\u{2029}\u{301}\u{323}\u{345}ᄀ\u{1161}\u{200d}\u{fe0f}\u{1f3fd}🇰🇷";
    let mut all = Vec::new();
    for character in
        "abcxyzABZ019".chars().chain(' '..='~').chain("\n\t\r".chars()).chain('\0'..='\x7f')
    {
        if !all.contains(&character) {
            all.push(character);
        }
    }
    all.extend(BEYOND_ASCII.chars());
    all
});
const ASCII: i128 = 128;

/// The place of each ASCII character among those.
static ASCII_PLACES: LazyLock<Vec<i128>> =
    LazyLock::new(|| ('\0'..='\x7f').map(simplest_choice).collect());

/// It does not search the list, since those comparisons would crowd out the ones that a fuzzer
/// should solve.
fn to_choice(character: char) -> i128 {
    ASCII_PLACES
        .get(character as usize)
        .copied()
        .unwrap_or(SIMPLEST.len() as i128 + character as i128 - ASCII)
}

fn simplest_choice(character: char) -> i128 {
    let place = SIMPLEST.iter().position(|&known| known == character);
    place.map_or_else(|| to_choice(character), |place| place as i128)
}

fn from_choice(choice: i128) -> char {
    SIMPLEST
        .get(choice as usize)
        .copied()
        .unwrap_or_else(|| from_code(choice - SIMPLEST.len() as i128 + ASCII))
}

fn request(site: Site) -> Choice {
    Choice::request(site, Kind::Number, 0, Characters::last_choice())
}

pub(super) struct Characters;

impl Characters {
    pub(super) fn last_choice() -> i128 {
        to_choice(char::MAX)
    }
}

impl Numbering for Characters {
    fn choice(&self, code: i64, _: &Choice) -> i128 {
        simplest_choice(from_code(code.into()))
    }

    fn value(&self, choice: i128) -> i64 {
        from_choice(choice) as i64
    }
}

impl Generator for Characters {
    type Input = char;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<char> {
        // A byte that starts no character stands for one of its own.
        let read = |bytes: &mut Bytes| {
            let character = bytes.take_character(|character| Some(to_choice(character)));
            character.or_else(|| bytes.take_word(|[byte]| to_choice(byte.into())))
        };
        let invent =
            |sampler: &mut Sampler| simplest_choice(characters::character(&mut sampler.random));
        Some(from_choice(draw.choose_from_bytes(request(site), read, invent)))
    }

    fn draw_run(
        &self,
        draw: &mut Draw<'_>,
        site: Site,
        lengths: RangeInclusive<usize>,
    ) -> Option<Vec<char>> {
        draw.run(site, lengths, Run::UNICODE, request(site.item()), self).map(from_codes)
    }

    fn write_choices(&self, input: &char, values: &mut Vec<i128>) -> bool {
        values.push(simplest_choice(*input));
        true
    }

    fn largest(&self) -> usize {
        1
    }

    fn weight(&self, _: &char) -> usize {
        1
    }

    fn read(&self, text: &mut &str) -> Result<char, String> {
        literal::character(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbering_is_that_of_saved_files() {
        assert_eq!(
            crate::support::fingerprint(String::from_iter(&*SIMPLEST).as_bytes()),
            0x205f_e1a6_2de5_a500
        );
    }

    #[test]
    fn every_character_has_a_choice() {
        assert!(
            ('\0'..='\u{3000}')
                .chain('\u{d7f0}'..='\u{e010}')
                .chain([char::MAX])
                .all(|character| [to_choice(character), simplest_choice(character)]
                    .map(from_choice)
                    == [character; 2])
        );
    }

    #[test]
    fn a_fuzzers_bytes_are_read_as_utf8_and_leave_a_trace_that_replays() {
        let (texts, mut drawn) = (text(0..=99), None);
        let draw =
            Draw::supplied(Bytes::new(b"\x09a\xc3\xa9\xff"), crate::values::Random::seeded(0, 99));
        let trace = draw.record(99, &mut |draw| drawn = texts.draw(draw));
        let values: Vec<i128> = trace[1..].iter().map(|choice| choice.value).collect();
        assert_eq!(drawn.as_deref(), Some("aé\u{fffd}"));
        assert_eq!(texts.draw(&mut Draw::from_values(&values, 99)), drawn);
    }

    #[test]
    fn what_breaks_shortcuts_comes_within_a_thousand_texts() {
        let texts: Vec<String> =
            (0..1000).filter_map(|seed| text(0..=40).draw(&mut Draw::seeded(seed, 40))).collect();
        let wanted: [fn(&str) -> bool; 5] = [
            |text| text.contains("\r\n") && text.contains(char::is_alphabetic),
            |text| text.trim() != text.trim_ascii(),
            |text| text.to_lowercase().len() > text.len(),
            |text| text.contains("e\u{301}"),
            |text| text.find(|c: char| !c.is_ascii()).is_some_and(|at| at > 16),
        ];
        assert_eq!(wanted.map(|is_wanted| texts.iter().any(|it| is_wanted(it))), [true; 5]);
    }
}
