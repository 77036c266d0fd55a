//! Vectors and strings.

use std::ops::RangeInclusive;

use super::literal;
use crate::engine::draw::LONGEST;
use crate::engine::shrink::by_choices;
use crate::engine::shrink::stretches::{adopt, delete_stretches};
use crate::{Draw, Fails, Generator, OutOfTime};

pub(super) struct Vecs<G> {
    elements: G,
    lengths: RangeInclusive<usize>,
}

impl<G> Vecs<G> {
    pub(super) fn new(elements: G, lengths: RangeInclusive<usize>) -> Self {
        assert!(!lengths.is_empty(), "the lengths {lengths:?} are an empty range");
        Vecs { elements, lengths }
    }
}

impl<G: Generator> Generator for Vecs<G> {
    type Input = Vec<G::Input>;

    #[track_caller]
    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input> {
        draw.sequence(self.lengths.clone(), |draw| self.elements.draw(draw))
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
        literal::expect(text, "[")?;
        let mut elements = Vec::new();
        while !literal::skip(text, "]") {
            if !elements.is_empty() {
                literal::expect(text, ",")?;
            }
            elements.push(self.elements.read(text)?);
        }
        Ok(elements)
    }
}

pub(super) struct Strings {
    alphabet: Vec<char>,
    lengths: RangeInclusive<usize>,
}

impl Strings {
    pub(super) fn new(alphabet: &str, lengths: RangeInclusive<usize>) -> Self {
        assert!(!alphabet.is_empty(), "the alphabet is empty");
        assert!(!lengths.is_empty(), "the lengths {lengths:?} are an empty range");
        Strings { alphabet: alphabet.chars().collect(), lengths }
    }
}

impl Generator for Strings {
    type Input = String;

    #[track_caller]
    fn draw(&self, draw: &mut Draw<'_>) -> Option<String> {
        let letters = draw.sequence(self.lengths.clone(), |draw| Some(draw.letter(&self.alphabet)));
        letters.map(String::from_iter)
    }

    fn write_choices(&self, input: &String, values: &mut Vec<i128>) -> bool {
        let place = |letter| self.alphabet.iter().position(|&known| known == letter).unwrap_or(0);
        values.push(self.size(input) as i128);
        values.extend(input.chars().map(|letter| place(letter) as i128));
        true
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
        literal::string(text)
    }
}
