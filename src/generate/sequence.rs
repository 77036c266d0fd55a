//! Vectors, arrays, other collections and strings.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use super::lift::lifted;
use super::{literal, map};
use crate::engine::draw::LONGEST;
use crate::engine::shrink::by_choices;
use crate::engine::shrink::stretches::{adopt, delete_stretches};
use crate::{Draw, Fails, Family, Generator, Input, OutOfTime};

/// Vectors of `elements`: random, constant, sorted, periodic, mirrored or full of duplicates.
///
/// # Panics
/// If `lengths` is empty.
pub fn vec<G: Generator>(
    elements: G,
    lengths: impl Lengths,
) -> impl Generator<Input = Vec<G::Input>> + Clone {
    Arc::new(Vecs { elements, lengths: lengths.checked() })
}

/// Any collection, such as a set or a map, of what [`vec()`] would draw. Repeats may leave it shorter.
pub fn collection<C, G>(elements: G, lengths: impl Lengths) -> impl Generator<Input = C> + Clone
where
    C: Input + FromIterator<G::Input>,
    G: Generator,
{
    map(vec(elements, lengths), C::from_iter)
}

/// Strings over `alphabet`, in the same styles as [`vec()`]. Lengths count characters, and
/// shrinking moves toward the front of the alphabet.
///
/// # Panics
/// If `alphabet` or `lengths` is empty.
pub fn string<L: Lengths>(
    alphabet: &str,
    lengths: L,
) -> impl Generator<Input = String> + Clone + use<L> {
    assert!(!alphabet.is_empty(), "the alphabet is empty");
    Arc::new(Strings::new(Alphabet(alphabet.chars().collect()), |_, _, _| None, lengths))
}

/// `0..=10`, `0..10` or just `10`.
pub trait Lengths: Sized + 'static {
    fn range(self) -> RangeInclusive<usize>;

    fn checked(self) -> RangeInclusive<usize> {
        let range = self.range();
        assert!(!range.is_empty(), "the lengths {range:?} are an empty range");
        range
    }
}

impl Lengths for RangeInclusive<usize> {
    fn range(self) -> Self {
        self
    }
}

impl Lengths for Range<usize> {
    fn range(self) -> RangeInclusive<usize> {
        self.end.checked_sub(1).map_or(RangeInclusive::new(1, 0), |last| self.start..=last)
    }
}

impl Lengths for usize {
    fn range(self) -> RangeInclusive<usize> {
        self..=self
    }
}

struct Vecs<G> {
    elements: G,
    lengths: RangeInclusive<usize>,
}

impl<G: Generator> Generator for Vecs<G> {
    type Input = Vec<G::Input>;

    #[track_caller]
    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input> {
        let length = draw.length(self.lengths.clone());
        let in_bulk = self.elements.draw_in_bulk(draw, length);
        in_bulk.or_else(|| draw.arranged_items(length, |draw| self.elements.draw(draw)))
    }

    /// Elements whose choices are unknown may still have moves of their own.
    fn shrink(
        &self,
        input: &mut Self::Input,
        fails: &mut Fails<'_, Self::Input>,
    ) -> Result<(), OutOfTime> {
        if by_choices(self, input, fails)? {
            return Ok(());
        }
        delete_stretches(input.len(), |stretch| {
            let shorter = [&input[..stretch.start], &input[stretch.end..]].concat();
            Ok(self.lengths.contains(&shorter.len()) && adopt(input, shorter, fails)?)
        })?;
        (0..input.len()).try_for_each(|at| {
            self.elements.shrink(&mut input[at].clone(), &mut |simpler| {
                let mut candidate = input.clone();
                candidate[at] = simpler.clone();
                adopt(input, candidate, fails)
            })
        })
    }

    fn write_choices(&self, input: &Self::Input, values: &mut Vec<i128>) -> bool {
        values.push(input.len() as i128);
        input.iter().all(|element| self.elements.write_choices(element, values))
    }

    fn largest(&self) -> usize {
        self.elements.largest().max(LONGEST.min(*self.lengths.end()))
    }

    fn size(&self, input: &Self::Input) -> usize {
        let sizes = input.iter().map(|element| self.elements.size(element));
        sizes.fold(input.len(), usize::max)
    }

    fn weight(&self, input: &Self::Input) -> usize {
        let weights = input.iter().map(|element| self.elements.weight(element));
        1 + weights.sum::<usize>()
    }

    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        literal::list(text, |text| self.elements.read(text))
    }

    fn families(&self) -> Vec<Family<Self::Input>> {
        lifted(self, self.elements.families(), |mut all, member| {
            *all.last_mut()? = member;
            Some(all)
        })
    }
}

pub(super) struct Arrays<G, const N: usize>(Vecs<G>);

impl<G, const N: usize> Arrays<G, N> {
    pub(super) fn new(elements: G) -> Self {
        Arrays(Vecs { elements, lengths: N..=N })
    }
}

impl<G: Generator, const N: usize> Generator for Arrays<G, N> {
    type Input = [G::Input; N];

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input> {
        self.0.draw(draw)?.try_into().ok()
    }

    fn write_choices(&self, input: &Self::Input, values: &mut Vec<i128>) -> bool {
        self.0.write_choices(&input.to_vec(), values)
    }

    fn largest(&self) -> usize {
        self.0.elements.largest()
    }

    fn weight(&self, input: &Self::Input) -> usize {
        input.iter().map(|element| self.0.elements.weight(element)).sum()
    }

    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        self.0.read(text)?.try_into().map_err(|_| format!("expected {N} elements"))
    }
}

struct Alphabet(Vec<char>);

impl Generator for Alphabet {
    type Input = char;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<char> {
        Some(draw.letter(&self.0))
    }

    fn write_choices(&self, input: &char, values: &mut Vec<i128>) -> bool {
        values.push(self.0.iter().position(|known| known == input).unwrap_or(0) as i128);
        true
    }
}

type FromFuzzer = fn(&mut Draw<'_>, usize, usize) -> Option<String>;

pub(super) struct Strings<G> {
    characters: G,
    /// Takes a whole string at once, if it can, of a length between the two that it is given.
    from_fuzzer: FromFuzzer,
    lengths: RangeInclusive<usize>,
}

impl<G> Strings<G> {
    pub(super) fn new(characters: G, from_fuzzer: FromFuzzer, lengths: impl Lengths) -> Self {
        Strings { characters, from_fuzzer, lengths: lengths.checked() }
    }
}

impl<G: Generator<Input = char>> Generator for Strings<G> {
    type Input = String;

    #[track_caller]
    fn draw(&self, draw: &mut Draw<'_>) -> Option<String> {
        let length = draw.length(self.lengths.clone());
        if let Some(text) = (self.from_fuzzer)(draw, *self.lengths.start(), length) {
            return Some(text);
        }
        draw.arranged_items(length, |draw| self.characters.draw(draw)).map(String::from_iter)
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
        literal::quoted(text, '"')
    }
}
