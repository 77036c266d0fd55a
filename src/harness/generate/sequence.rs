//! Vectors and strings.

use std::ops::RangeInclusive;

use super::literal;
use crate::harness::arrange::arranged;
use crate::harness::reduce::{adopt, delete_stretches};
use crate::harness::{Draw, Fails, Generator, OutOfTime};

/// Keeps `0..=usize::MAX` from asking for all memory.
const LONGEST: usize = 1 << 20;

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

impl<G: Generator<Input: PartialOrd>> Generator for Vecs<G> {
    type Input = Vec<G::Input>;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input> {
        let length = draw.length(self.lengths.clone());
        arranged(draw, length, |draw| self.elements.draw(draw))
    }

    fn shrink(
        &self,
        input: &mut Self::Input,
        fails: &mut Fails<'_, Self::Input>,
    ) -> Result<(), OutOfTime> {
        delete_stretches(input.len(), |stretch| {
            let shorter = [&input[..stretch.start], &input[stretch.end..]].concat();
            Ok(self.lengths.contains(&shorter.len()) && adopt(input, shorter, fails)?)
        })?;
        // Equal elements move together first, in case the failure needs them equal.
        for with_equals in [true, false] {
            for at in 0..input.len() {
                let mut element = input[at].clone();
                if with_equals && input[..at].contains(&element) {
                    continue;
                }
                let moving: Vec<usize> = (at..input.len())
                    .filter(|&other| other == at || with_equals && input[other] == element)
                    .collect();
                self.elements.shrink(&mut element, &mut |simpler| {
                    let mut candidate = input.clone();
                    for &place in &moving {
                        candidate[place] = simpler.clone();
                    }
                    adopt(input, candidate, fails)
                })?;
            }
        }
        Ok(())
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
        literal::expect(text, '[')?;
        let mut elements = Vec::new();
        while !literal::skip(text, ']') {
            if !elements.is_empty() {
                literal::expect(text, ',')?;
            }
            elements.push(self.elements.read(text)?);
        }
        Ok(elements)
    }
}

/// A string is a vector of places in its alphabet.
pub(super) struct Strings {
    alphabet: Vec<char>,
    places: Vecs<RangeInclusive<usize>>,
}

impl Strings {
    pub(super) fn new(alphabet: &str, lengths: RangeInclusive<usize>) -> Self {
        let alphabet: Vec<char> = alphabet.chars().collect();
        assert!(!alphabet.is_empty(), "the alphabet is empty");
        let places = Vecs::new(0..=alphabet.len() - 1, lengths);
        Strings { alphabet, places }
    }

    fn spell(&self, places: &[usize]) -> String {
        places.iter().map(|&place| self.alphabet[place]).collect()
    }
}

impl Generator for Strings {
    type Input = String;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<String> {
        self.places.draw(draw).map(|places| self.spell(&places))
    }

    fn shrink(&self, input: &mut String, fails: &mut Fails<'_, String>) -> Result<(), OutOfTime> {
        let place = |letter| self.alphabet.iter().position(|&known| known == letter);
        let mut places = input.chars().map(|it| place(it).unwrap_or(0)).collect();
        (self.places).shrink(&mut places, &mut |places| adopt(input, self.spell(places), fails))
    }

    fn largest(&self) -> usize {
        self.places.largest()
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
