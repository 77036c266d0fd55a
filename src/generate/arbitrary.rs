//! An `Arbitrary` type as a generator.
//!
//! A fuzzer's bytes go straight to the type. For the passes, the bytes of a failure are divided
//! into fields, so that an `i32` is shrunk as one number and not as four bytes.

use std::marker::PhantomData;

use arbitrary::{Arbitrary, Unstructured};

use super::recipe;
use crate::engine::draw::{Choice, Kind, Random, Site};
use crate::engine::sample::Sample;
use crate::engine::solver::{Function, catch_quietly};
use crate::{Answer, Draw, Generator, Input, Problem};

/// A random recipe has this many bytes, and more for each unit of size.
const LEAST_BYTES: usize = 64;
const BYTES_PER_SIZE: usize = 16;
/// Runs of 00 and FF make the small, negative and extreme numbers that noise never does.
const PLAIN_BYTES: [[u8; 4]; 3] = [[0, 0, 0, 1], [0, 0, 0xff, 0xff], [0xff, 0xff, 0xff, 0x7f]];
const GROWTH_TRIES_PER_SIZE: usize = 4;
/// Finding fields builds a value several times for each byte, so longer recipes stay bytes.
const MOST_BYTES_DIVIDED: usize = 2048;
/// Its low bytes make a number of each width that is unlikely to be in a print by chance.
const MARKER: u128 = 0x9bb5_c3d7_e1a9_f38d_a7c9_d1eb_b3f5_c79d;

impl<I: Input, O: Answer> Problem<I, O> {
    /// A problem whose inputs come from their [`Arbitrary`] implementation.
    pub fn from_arbitrary(name: &str, reference: impl Fn(&I) -> O + Send + Sync + 'static) -> Self
    where
        I: for<'a> Arbitrary<'a>,
    {
        Self::assemble(name, ArbitraryValues(PhantomData), Function(reference))
    }
}

/// A little-endian integer in a recipe.
#[derive(Clone, Copy, PartialEq)]
struct Field {
    width: usize,
    is_signed: bool,
}

/// Widest first. In a trace, each field is its place here plus one and then its value; 0 ends it.
const FIELDS: [Field; 9] = {
    const fn field(width: usize, is_signed: bool) -> Field {
        Field { width, is_signed }
    }
    [
        field(16, true),
        field(8, true),
        field(8, false),
        field(4, true),
        field(4, false),
        field(2, true),
        field(2, false),
        field(1, true),
        field(1, false),
    ]
};

impl Field {
    fn value(self, bytes: &[u8]) -> i128 {
        let is_negative = self.is_signed && bytes[self.width - 1] >= 0x80;
        let mut extended = [if is_negative { 0xff } else { 0 }; size_of::<i128>()];
        extended[..self.width].copy_from_slice(&bytes[..self.width]);
        i128::from_le_bytes(extended)
    }

    fn request(self, site: Site) -> Choice {
        let high =
            i128::MAX >> (i128::BITS as usize - 8 * self.width - usize::from(!self.is_signed));
        Choice::request(site, Kind::Number, if self.is_signed { !high } else { 0 }, high)
    }
}

struct ArbitraryValues<T>(PhantomData<fn() -> T>);

impl<T: Input + for<'a> Arbitrary<'a>> ArbitraryValues<T> {
    fn build(mut recipe: Vec<u8>) -> Option<Sample<T>> {
        // A zero reads the same as no bytes, and can be stored.
        recipe.resize(recipe.len().max(1), 0);
        let input = T::arbitrary(&mut Unstructured::new(&recipe)).ok()?;
        Some(Sample { input, recipe })
    }

    fn bytes_used(recipe: &[u8]) -> usize {
        let mut bytes = Unstructured::new(recipe);
        T::arbitrary(&mut bytes).map_or(0, |_| recipe.len() - bytes.len())
    }

    fn shown(recipe: &[u8]) -> Option<String> {
        catch_quietly(|| Self::build(recipe.to_vec())).ok()?.as_ref().map(recipe::print)
    }

    /// The same value from just the bytes that it reads, with none left to default to zero. A
    /// string takes its length from the far end, so then the recipe stays as it is.
    fn fitted(recipe: &[u8]) -> Vec<u8> {
        let mut fitted = [recipe, &[0; LEAST_BYTES]].concat();
        fitted.truncate(Self::bytes_used(&fitted));
        let is_same = fitted == recipe || Self::shown(&fitted) == Self::shown(recipe);
        if is_same { fitted } else { recipe.to_vec() }
    }

    fn random_recipe(random: &mut Random<'_>) -> Vec<u8> {
        let (plain_eighths, plain) = (random.pick(&[0, 4, 7, 8]), random.pick(&PLAIN_BYTES));
        let growth = random.length(0..=usize::MAX / 2);
        let byte =
            |_| if random.below(8) < plain_eighths { random.pick(&plain) } else { random.byte() };
        let mut recipe: Vec<u8> = (0..LEAST_BYTES + BYTES_PER_SIZE * growth).map(byte).collect();

        // A derived collection goes on while a flag byte is odd, so it averages one element. Which
        // bytes are flags is unknown: keep each change that makes the value take more bytes.
        let mut used = Self::bytes_used(&recipe);
        for _ in 0..GROWTH_TRIES_PER_SIZE * growth {
            let reach = random.pick(&[1, BYTES_PER_SIZE, used]).min(used);
            let Some(flag) = used.checked_sub(1 + random.below(reach)) else { break };
            recipe[flag] ^= 1;
            match Self::bytes_used(&recipe) {
                more if more > used => used = more,
                _ => recipe[flag] ^= 1,
            }
        }
        recipe
    }

    fn recipe_from_choices(draw: &mut Draw<'_>) -> Vec<u8> {
        let mut recipe = Vec::new();
        loop {
            let number = draw.opaque(|_| 0) as usize;
            let Some(field) = FIELDS.get(number.wrapping_sub(1)) else { return recipe };
            let value = draw.choose(field.request(Site(number as u32)), |_| 0);
            recipe.extend(&value.to_le_bytes()[..field.width]);
        }
    }

    /// The place in `FIELDS` of the field that starts at `at`. A number that is written there shows
    /// in the value's print only if the type reads just those bytes as that number.
    fn field_at(recipe: &[u8], at: usize, shown: &str) -> usize {
        let marker = MARKER.to_le_bytes();
        let is_read = |field: &Field| {
            let mut marked = recipe.to_vec();
            marked.resize(recipe.len().max(at + field.width), 0);
            marked[at..at + field.width].copy_from_slice(&marker[..field.width]);
            let number = field.value(&marker).to_string();
            let count = |text: &str| text.matches(&number).count();
            Self::shown(&marked).is_some_and(|marked| count(&marked) > count(shown))
        };
        let candidates = if recipe.len() <= MOST_BYTES_DIVIDED { FIELDS.len() - 1 } else { 0 };
        FIELDS[..candidates].iter().position(is_read).unwrap_or(FIELDS.len() - 1)
    }
}

impl<T: Input + for<'a> Arbitrary<'a>> Generator for ArbitraryValues<T> {
    type Input = Sample<T>;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<Sample<T>> {
        if let Some(fuzzers) = draw.fuzzers_bytes().filter(|it| !it.rest().is_empty()) {
            let recipe = fuzzers.rest();
            let mut bytes = Unstructured::new(recipe);
            let input = T::arbitrary(&mut bytes).ok()?;
            // With none left, it may have wanted more.
            fuzzers.wanted += recipe.len() - bytes.len() + usize::from(bytes.is_empty());
            return Some(Sample { input, recipe: recipe.to_vec() });
        }
        if draw.is_random() {
            return Self::build(Self::random_recipe(draw.unrecorded()));
        }
        // A recipe that ends early would seem simpler than one that spells out its zeros.
        Self::build(
            Some(Self::recipe_from_choices(draw))
                .filter(|it| Self::fitted(it).len() <= it.len())?,
        )
    }

    fn write_choices(&self, sample: &Sample<T>, values: &mut Vec<i128>) -> bool {
        let Some(shown) = Self::shown(&sample.recipe).filter(|_| !sample.recipe.is_empty()) else {
            return false;
        };
        let recipe = &Self::fitted(&sample.recipe);
        let mut at = 0;
        while at < recipe.len() {
            let place = Self::field_at(recipe, at, &shown);
            let bytes: Vec<u8> = recipe[at..].iter().copied().chain([0; 16]).take(16).collect();
            values.extend([place as i128 + 1, FIELDS[place].value(&bytes)]);
            at += FIELDS[place].width;
        }
        true
    }

    fn print(&self, sample: &Sample<T>) -> String {
        recipe::print(sample)
    }

    fn read(&self, text: &mut &str) -> Result<Sample<T>, String> {
        recipe::read(text, Self::build)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fields_of_a_recipe_are_found() {
        let inputs = ArbitraryValues::<(u8, Vec<i32>, u64)>(PhantomData);
        let recipe =
            [&[7, 1][..], &(-5_i32).to_le_bytes(), &[0], &u64::MAX.to_le_bytes(), &[9; 30]];
        let (sample, mut values) = (ArbitraryValues::build(recipe.concat()).unwrap(), Vec::new());
        assert!(inputs.write_choices(&sample, &mut values));
        assert_eq!(values, [9, 7, 9, 1, 4, -5, 9, 0, 3, u64::MAX.into()]);
        let again = inputs.draw(&mut Draw::from_values(&values, 1)).unwrap();
        assert_eq!(again.input, (7, vec![-5], u64::MAX));
    }
}
