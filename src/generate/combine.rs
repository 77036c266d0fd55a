//! Generators made of other generators.
//!
//! These are functions and not methods of [`Generator`]: ranges are iterators too, and a second
//! `map` would make `(0..=9).map(..)` ambiguous.

use std::sync::Arc;

use super::literal;
use crate::choice::{Choice, Draw, Site};
use crate::shrink::{OutOfTime, adopt};
use crate::source::{Fails, Family, Generator, Input, NOT_DRAWN, by_choices};
use crate::tuning::values::{FILTER_TRIES, NONE_RARITY};

/// Always `value`.
pub fn just<T: Input>(value: T) -> impl Generator<Input = T> + Clone {
    Just(value)
}

/// What `convert` makes of each of `inputs`. Shrinking needs no way back.
pub fn map<G: Generator, T: Input>(
    inputs: G,
    convert: impl Fn(G::Input) -> T + Send + Sync + 'static,
) -> impl Generator<Input = T> + Clone {
    Arc::new(Mapped { inputs, convert })
}

/// Those of `inputs` that `keep` accepts. One that it refuses is drawn again, so a vector of them
/// is not lost to a single element.
pub fn filter<G: Generator>(
    inputs: G,
    keep: impl Fn(&G::Input) -> bool + Send + Sync + 'static,
) -> impl Generator<Input = G::Input> + Clone {
    Arc::new(Filtered { inputs, keep: Arc::new(keep) })
}

/// An input from any one of a tuple of generators, which may be of different types. It shrinks
/// toward the first.
pub fn one_of<A: Alternatives>(alternatives: A) -> impl Generator<Input = A::Input> + Clone {
    Arc::new(OneOf(alternatives))
}

/// `None`, or more often `Some` of `inputs`.
pub fn option<G: Generator>(inputs: G) -> impl Generator<Input = Option<G::Input>> + Clone {
    Arc::new(Options(inputs))
}

/// What [`one_of`] takes: a tuple of up to twelve generators with one type of input.
///
/// ```
/// use twincheck::{Generator, generate::*};
///
/// fn tokens(kinds: impl Alternatives<Input = String>) -> impl Generator<Input = Vec<String>> {
///     vec(one_of(kinds), 0..=20)
/// }
///
/// tokens((regex("[0-9]+"), string("+-", 1)));
/// ```
pub trait Alternatives: DrawOne<Self::Input> {
    /// What each of them generates.
    type Input: Input;
}

pub trait DrawOne<T>: Send + Sync + 'static {
    const COUNT: usize;

    fn draw_one(&self, place: usize, draw: &mut Draw<'_>, site: Site) -> Option<T>;

    fn largest_of_all(&self) -> usize;
}

#[derive(Clone)]
struct Just<T>(T);

impl<T: Input> Generator for Just<T> {
    type Input = T;

    draws_at_caller!();

    fn draw_at(&self, _: &mut Draw<'_>, _: Site) -> Option<T> {
        Some(self.0.clone())
    }

    fn largest(&self) -> usize {
        1
    }

    fn size(&self, _: &T) -> usize {
        1
    }
}

/// It passes on no families. A member has no choices to be shrunk or saved by, and a converted one cannot
/// be read back.
struct Mapped<G, F> {
    inputs: G,
    convert: F,
}

impl<G: Generator, T: Input, F: Fn(G::Input) -> T + Send + Sync + 'static> Generator
    for Mapped<G, F>
{
    type Input = T;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<T> {
        Some((self.convert)(self.inputs.draw_at(draw, site)?))
    }

    fn largest(&self) -> usize {
        self.inputs.largest()
    }

    fn knows_size(&self) -> bool {
        false
    }
}

struct Filtered<G, F> {
    inputs: G,
    keep: Arc<F>,
}

impl<G: Generator, F: Fn(&G::Input) -> bool + Send + Sync + 'static> Generator for Filtered<G, F> {
    type Input = G::Input;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<G::Input> {
        draw.retry(FILTER_TRIES, |draw| self.inputs.draw_at(draw, site).filter(&*self.keep))
    }

    fn shrink(
        &self,
        input: &mut G::Input,
        fails: &mut Fails<'_, G::Input>,
    ) -> Result<(), OutOfTime> {
        self.inputs.shrink(input, &mut |simpler| Ok((self.keep)(simpler) && fails(simpler)?))
    }

    fn write_choices(&self, input: &G::Input, values: &mut Vec<i128>) -> bool {
        self.inputs.write_choices(input, values)
    }

    fn families(&self) -> Vec<Family<G::Input>> {
        let keep = Arc::clone(&self.keep);
        Family::map_all(self.inputs.families(), Arc::new(move |member| Some(member).filter(&*keep)))
    }

    fn largest(&self) -> usize {
        self.inputs.largest()
    }

    fn knows_size(&self) -> bool {
        self.inputs.knows_size()
    }

    fn size(&self, input: &G::Input) -> usize {
        self.inputs.size(input)
    }

    fn weight(&self, input: &G::Input) -> usize {
        self.inputs.weight(input)
    }

    fn print(&self, input: &G::Input) -> String {
        self.inputs.print(input)
    }

    fn read(&self, text: &mut &str) -> Result<G::Input, String> {
        let input = Some(self.inputs.read(text)?).filter(&*self.keep);
        input.ok_or_else(|| NOT_DRAWN.to_owned())
    }
}

struct OneOf<A>(A);

impl<A: Alternatives> Generator for OneOf<A> {
    type Input = A::Input;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<A::Input> {
        let place = alternative(draw, site, A::COUNT);
        let drawn = self.0.draw_one(place, draw, site);
        draw.note_alternative(site.part(place as u32), drawn.is_some());
        drawn
    }

    fn largest(&self) -> usize {
        self.0.largest_of_all().max(1)
    }

    fn knows_size(&self) -> bool {
        false
    }
}

pub(super) fn alternative(draw: &mut Draw<'_>, site: Site, count: usize) -> usize {
    draw.choose(Choice::pick(site, count), |sampler| {
        if sampler.must_end() { 0 } else { sampler.random.below(count) as i128 }
    }) as usize
}

fn is_some(draw: &mut Draw<'_>, site: Site) -> bool {
    let choice = draw.choose(Choice::pick(site, 2), |sampler| {
        (!sampler.must_end() && !sampler.random.one_in(NONE_RARITY)).into()
    });
    choice == 1
}

struct Options<G>(G);

impl<G: Generator> Generator for Options<G> {
    type Input = Option<G::Input>;

    draws_at_caller!();

    fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Self::Input> {
        if !is_some(draw, site) {
            return Some(None);
        }
        let drawn = self.0.draw_at(draw, site.item());
        draw.note_alternative(site.item(), drawn.is_some());
        drawn.map(Some)
    }

    fn knows_size(&self) -> bool {
        self.0.knows_size()
    }

    fn shrink(
        &self,
        input: &mut Self::Input,
        fails: &mut Fails<'_, Self::Input>,
    ) -> Result<(), OutOfTime> {
        let is_done = by_choices(self, input, fails)? || adopt(input, None, fails)?;
        let Some(mut inner) = input.clone().filter(|_| !is_done) else { return Ok(()) };
        self.0.shrink(&mut inner, &mut |simpler| adopt(input, Some(simpler.clone()), fails))
    }

    fn write_choices(&self, input: &Self::Input, values: &mut Vec<i128>) -> bool {
        values.push(input.is_some().into());
        input.as_ref().is_none_or(|inner| self.0.write_choices(inner, values))
    }

    fn families(&self) -> Vec<Family<Self::Input>> {
        Family::map_all(self.0.families(), Arc::new(|member| Some(Some(member))))
    }

    fn largest(&self) -> usize {
        self.0.largest()
    }

    fn size(&self, input: &Self::Input) -> usize {
        input.as_ref().map_or(0, |inner| self.0.size(inner))
    }

    fn weight(&self, input: &Self::Input) -> usize {
        1 + input.as_ref().map_or(0, |inner| self.0.weight(inner))
    }

    fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
        if literal::skip(text, "None") {
            return Ok(None);
        }
        literal::expect(text, "Some(")?;
        let inner = self.0.read(text)?;
        literal::expect(text, ")").map(|()| Some(inner))
    }
}
