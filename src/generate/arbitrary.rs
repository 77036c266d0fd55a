//! An `Arbitrary` type as a generator.
//!
//! A fuzzer's bytes go straight to the type. For the passes, the bytes of a failure are divided
//! into fields, so that an `i32` is shrunk as one number and not as four bytes.

use std::marker::PhantomData;
use std::sync::Arc;

use arbitrary::{Arbitrary, Unstructured};

use super::recipe;
use crate::choice::{Bytes, Choice, Draw, Kind, Role, Site, Trace};
use crate::problem::{Answer, Problem};
use crate::source::{DynInput, Generator, Input, Source};
use crate::support::catch_quietly;
use crate::tuning::values::DEFAULT_LARGEST;
use crate::values::{Random, characters, sizes};

/// A random recipe has this many bytes, and more for each unit of size.
const LEAST_BYTES: usize = 64;
const BYTES_PER_SIZE: usize = 16;
/// A type that reads more than this is taken to read all that there is.
const MOST_NEEDED_BYTES: usize = 1 << 19;
/// So many flag bytes are tried for each unit of size.
const GROWTH_TRIES_PER_SIZE: usize = 4;
/// Finding fields builds a value several times for each byte, so longer recipes stay bytes.
const MOST_BYTES_DIVIDED: usize = 2048;
/// Its low bytes make a number of each width that is unlikely to be in a print by chance.
const MARKER: u128 = 0x9bb5_c3d7_e1a9_f38d_a7c9_d1eb_b3f5_c79d;

/// The values of an [`Arbitrary`] type, as a generator that can sit in a tuple, a vector or a model.
///
/// ```
/// use twincheck::{Problem, Search, generate};
///
/// #[derive(arbitrary::Arbitrary, Clone, Debug, PartialEq)]
/// struct Span {
///     start: u32,
///     length: u16,
/// }
///
/// let inputs = (generate::arbitrary::<Span>(), 0..=9_u32);
/// let problem = Problem::new("is-long", inputs, |(span, _)| span.length > 1000)
///     .solver("fast", |(span, _)| span.length >= 1024);
/// let report = Search::new().run(&problem);
/// assert_eq!(report.counterexamples()[0].input(), &(Span { start: 0, length: 1001 }, 0));
/// ```
pub fn arbitrary<T: Input + for<'a> Arbitrary<'a>>() -> impl Generator<Input = T> + Clone {
    Arc::new(Arbitraries(ArbitraryValues::of::<T>(), PhantomData))
}

struct Arbitraries<T>(ArbitraryValues, PhantomData<fn() -> T>);

impl<T: Input> Generator for Arbitraries<T> {
    type Input = T;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, _: Site) -> Option<T> {
        Some(self.0.draw_as_part(draw)?.get::<T>().clone())
    }

    fn largest(&self) -> usize {
        DEFAULT_LARGEST
    }

    fn knows_size(&self) -> bool {
        false
    }
}

impl<I: Input, O: Answer> Problem<I, O> {
    /// A problem whose inputs come from their [`Arbitrary`] implementation.
    pub fn from_arbitrary(name: &str, reference: impl Fn(&I) -> O + Send + Sync + 'static) -> Self
    where
        I: for<'a> Arbitrary<'a>,
    {
        Self::from_source(name, Arc::new(ArbitraryValues::of::<I>()), reference)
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

    fn width_of(choice: &Choice) -> usize {
        choice.high.abs_diff(choice.low).count_ones() as usize / 8
    }

    fn request(self, site: Site) -> Choice {
        let high =
            i128::MAX >> (i128::BITS as usize - 8 * self.width - usize::from(!self.is_signed));
        Choice::request(site, Kind::Number, if self.is_signed { !high } else { 0 }, high)
    }
}

/// The function makes a value from the front of some bytes.
struct ArbitraryValues(fn(&mut Unstructured<'_>) -> Option<DynInput>);

impl ArbitraryValues {
    fn of<T: Input + for<'a> Arbitrary<'a>>() -> Self {
        ArbitraryValues(|bytes| Some(DynInput::new(T::arbitrary(bytes).ok()?)))
    }

    fn build(&self, recipe: &[u8]) -> Option<DynInput> {
        // A zero reads the same as no bytes, and can be stored.
        let recipe = if recipe.is_empty() { &[0] } else { recipe };
        Some((self.0)(&mut Unstructured::new(recipe))?.with_recipe(recipe))
    }

    fn take_from(&self, bytes: &mut Bytes) -> Option<DynInput> {
        let mut rest = Unstructured::new(bytes.rest());
        let input = (self.0)(&mut rest)?.with_recipe(bytes.rest());
        // With none left, it may have wanted more.
        bytes.wanted += bytes.rest().len() - rest.len() + usize::from(rest.is_empty());
        Some(input)
    }

    fn bytes_used(&self, recipe: &[u8]) -> usize {
        let mut bytes = Unstructured::new(recipe);
        (self.0)(&mut bytes).map_or(0, |_| recipe.len() - bytes.len())
    }

    fn shown(&self, recipe: &[u8]) -> Option<String> {
        catch_quietly(|| self.build(recipe)).ok()?.as_ref().map(recipe::print)
    }

    /// The same value from just the bytes that it reads, with none left to default to zero. A
    /// string takes its length from the far end, so then the recipe stays as it is.
    fn fitted(&self, recipe: &[u8]) -> Vec<u8> {
        let mut fitted = [recipe, &[0; LEAST_BYTES]].concat();
        fitted.truncate(self.bytes_used(&fitted));
        let is_same = fitted == recipe || self.shown(&fitted) == self.shown(recipe);
        if is_same { fitted } else { recipe.to_vec() }
    }

    /// How many bytes the value that `recipe` starts cannot do without, or 0 if it takes all that it gets.
    /// Zeros end every collection, so only fields such as a large array go on reading those.
    fn bytes_needed(&self, recipe: &[u8]) -> usize {
        let mut padded = recipe.to_vec();
        while padded.len() <= MOST_NEEDED_BYTES {
            match self.bytes_used(&padded) {
                used if used < padded.len() => return used,
                _ => padded.resize(4 * padded.len(), 0),
            }
        }
        0
    }

    fn random_recipe(&self, random: &mut Random) -> Vec<u8> {
        let growth = sizes::length(random, 0..=random.size.min(DEFAULT_LARGEST));
        let mut recipe = characters::field_bytes(random, LEAST_BYTES + BYTES_PER_SIZE * growth);
        let missing = self.bytes_needed(&recipe).saturating_sub(recipe.len());
        if missing > 0 {
            recipe.extend(characters::field_bytes(random, missing));
        }

        // A derived collection goes on while a flag byte is odd, so it averages one element. Which
        // bytes are flags is unknown: keep each change that makes the value take more bytes.
        let mut used = self.bytes_used(&recipe);
        for _ in 0..GROWTH_TRIES_PER_SIZE * growth {
            let reach = random.pick(&[1, BYTES_PER_SIZE, used]).min(used);
            let Some(flag) = used.checked_sub(1 + random.below(reach)) else { break };
            recipe[flag] ^= 1;
            match self.bytes_used(&recipe) {
                more if more > used => used = more,
                _ => recipe[flag] ^= 1,
            }
        }
        recipe
    }

    /// The place in `FIELDS` of the field that starts at `at`. A number that is written there shows
    /// in the value's print only if the type reads just those bytes as that number.
    fn field_at(&self, recipe: &[u8], at: usize, shown: &str) -> usize {
        let marker = MARKER.to_le_bytes();
        let is_read = |field: &Field| {
            let mut marked = recipe.to_vec();
            marked.resize(recipe.len().max(at + field.width), 0);
            marked[at..at + field.width].copy_from_slice(&marker[..field.width]);
            let number = field.value(&marker).to_string();
            let count = |text: &str| text.matches(&number).count();
            self.shown(&marked).is_some_and(|marked| count(&marked) > count(shown))
        };
        let candidates = if recipe.len() <= MOST_BYTES_DIVIDED { FIELDS.len() - 1 } else { 0 };
        FIELDS[..candidates].iter().position(is_read).unwrap_or(FIELDS.len() - 1)
    }

    /// The choices that build `input`. Unless they are divided into fields, which is slow, each is a byte.
    fn choices(&self, input: &DynInput, is_divided: bool) -> Option<Trace> {
        let shown = self.shown(input.recipe()).filter(|_| !input.recipe().is_empty())?;
        let fixed = |number: usize| Choice {
            role: Role::Pick,
            ..Choice::request(Site::default(), Kind::Number, number as i128, number as i128)
        };
        let (recipe, mut at, mut choices) = (&self.fitted(input.recipe()), 0, Vec::new());
        while at < recipe.len() {
            let place =
                if is_divided { self.field_at(recipe, at, &shown) } else { FIELDS.len() - 1 };
            let bytes: Vec<u8> = recipe[at..].iter().copied().chain([0; 16]).take(16).collect();
            let field = FIELDS[place];
            choices.extend([
                fixed(place + 1),
                Choice { value: field.value(&bytes), ..field.request(Site(place as u32 + 1)) },
            ]);
            at += field.width;
        }
        choices.push(fixed(0));
        Some(choices)
    }

    /// A part of an input cannot keep its recipe, so the trace must hold all of that.
    fn draw_as_part(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        draw.leave_extremes();
        let is_divided = draw.is_for_shrinking;
        draw.rewritten(
            |draw| self.draw(draw),
            |input, made| {
                let is_invented = made
                    .iter()
                    .filter(|choice| choice.low < choice.high)
                    .map(Field::width_of)
                    .sum::<usize>()
                    < input.recipe().len();
                (is_divided || is_invented).then(|| self.choices(input, is_divided))?
            },
        )
    }
}

impl Source for ArbitraryValues {
    fn draw(&self, draw: &mut Draw<'_>) -> Option<DynInput> {
        if let Some(taken) =
            draw.read_bytes(|bytes| (!bytes.rest().is_empty()).then(|| self.take_from(bytes)))
        {
            return taken;
        }
        let (mut recipe, mut invented) = (Vec::new(), None);
        loop {
            // Chance cannot make up one field at a time, so it makes up the whole recipe.
            let number = draw.opaque(|random| {
                invented = Some(self.random_recipe(random));
                0
            }) as usize;
            let Some(field) = FIELDS.get(number.wrapping_sub(1)) else { break };
            let value = draw.choose(field.request(Site(number as u32)), |_| 0);
            recipe.extend(&value.to_le_bytes()[..field.width]);
        }
        // `Arbitrary` reads missing bytes as zeros, so a recipe that is cut short builds the same
        // value from a shorter trace. Reject it, or the shrinker would take that for progress.
        self.build(
            &invented.or_else(|| (self.fitted(&recipe).len() <= recipe.len()).then_some(recipe))?,
        )
    }

    fn write_choices(&self, input: &DynInput, values: &mut Vec<i128>) -> bool {
        let choices = self.choices(input, true);
        choices.map(|choices| values.extend(choices.iter().map(|choice| choice.value))).is_some()
    }

    fn largest(&self) -> usize {
        DEFAULT_LARGEST
    }

    fn print(&self, input: &DynInput) -> String {
        recipe::print(input)
    }

    fn read(&self, text: &mut &str) -> Result<DynInput, String> {
        recipe::read(text, &|recipe| self.build(recipe))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fields_of_a_recipe_are_found() {
        let inputs = ArbitraryValues::of::<(u8, Vec<i32>, u64)>();
        let recipe =
            [&[7, 1][..], &(-5_i32).to_le_bytes(), &[0], &u64::MAX.to_le_bytes(), &[9; 30]];
        let (sample, mut values) = (inputs.build(&recipe.concat()).unwrap(), Vec::new());
        assert!(inputs.write_choices(&sample, &mut values));
        assert_eq!(values, [9, 7, 9, 1, 4, -5, 9, 0, 3, u64::MAX.into(), 0]);
        let again = inputs.draw(&mut Draw::from_values(&values, 1)).unwrap();
        assert_eq!(*again.get::<(u8, Vec<i32>, u64)>(), (7, vec![-5], u64::MAX));
    }
}
