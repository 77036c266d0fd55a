//! Generators made of other generators.
//!
//! These are functions and not methods of [`Generator`]: ranges are iterators too, and a second
//! `map` would make `(0..=9).map(..)` ambiguous.

use std::sync::Arc;

use super::literal;
use crate::engine::draw::{Choice, Kind, Site};
use crate::engine::shrink::by_choices;
use crate::engine::shrink::stretches::adopt;
use crate::{Draw, Fails, Family, Generator, Input, OutOfTime};

/// How often [`filter`] draws before it rejects the whole attempt.
const FILTER_TRIES: usize = 50;
/// One in this many of [`option`]'s values is `None`.
const NONE_RARITY: usize = 4;

/// Always `value`.
pub fn just<T: Input>(value: T) -> impl Generator<Input = T> + Clone {
    Arc::new(Combined {
        parts: value,
        largest: |_| 1,
        draw: |value: &T, _: &mut Draw<'_>| Some(value.clone()),
    })
}

/// What `convert` makes of each of `inputs`. Shrinking needs no way back.
pub fn map<G: Generator, T: Input>(
    inputs: G,
    convert: impl Fn(G::Input) -> T + Send + Sync + 'static,
) -> impl Generator<Input = T> + Clone {
    let draw = move |inputs: &G, draw: &mut Draw<'_>| inputs.draw(draw).map(&convert);
    Arc::new(Combined { parts: inputs, largest: G::largest, draw })
}

/// Those of `inputs` that `keep` accepts. One that it refuses is drawn again, so a vector of them
/// is not lost to a single element.
pub fn filter<G: Generator>(
    inputs: G,
    keep: impl Fn(&G::Input) -> bool + Send + Sync + 'static,
) -> impl Generator<Input = G::Input> + Clone {
    let draw = move |inputs: &G, draw: &mut Draw<'_>| {
        draw.retry(FILTER_TRIES, |draw| inputs.draw(draw).filter(&keep))
    };
    Arc::new(Combined { parts: inputs, largest: G::largest, draw })
}

/// An input from any one of a tuple of generators, which may be of different types. It shrinks
/// toward the first.
pub fn one_of<A: Alternatives>(alternatives: A) -> impl Generator<Input = A::Input> + Clone {
    Arc::new(Combined {
        parts: alternatives,
        largest: |all| all.each().as_ref().iter().map(|it| it.largest()).fold(1, usize::max),
        draw: |all: &A, draw: &mut Draw<'_>| {
            let all = all.each();
            let last = all.as_ref().len() - 1;
            let options = if draw.must_wind_down() { 1 } else { last + 1 };
            let request = Choice::request(Site::caller(), Kind::Number, 0, last as i128);
            all.as_ref()[draw.choose(request, |random| random.below(options) as i128) as usize]
                .draw(draw)
        },
    })
}

/// `None`, or more often `Some` of `inputs`.
pub fn option<G: Generator>(inputs: G) -> impl Generator<Input = Option<G::Input>> + Clone {
    Arc::new(Options(inputs))
}

/// Generators of one type of input.
pub trait Alternatives: Send + Sync + 'static {
    type Input: Input;

    fn each(&self) -> impl AsRef<[&dyn Generator<Input = Self::Input>]>;
}

struct Combined<P, F> {
    parts: P,
    largest: fn(&P) -> usize,
    draw: F,
}

impl<I: Input, P: Send + Sync + 'static, F> Generator for Combined<P, F>
where
    F: Fn(&P, &mut Draw<'_>) -> Option<I> + Send + Sync + 'static,
{
    type Input = I;

    fn draw(&self, draw: &mut Draw<'_>) -> Option<I> {
        (self.draw)(&self.parts, draw)
    }

    fn largest(&self) -> usize {
        (self.largest)(&self.parts)
    }
}

struct Options<G>(G);

impl<G: Generator> Generator for Options<G> {
    type Input = Option<G::Input>;

    #[track_caller]
    fn draw(&self, draw: &mut Draw<'_>) -> Option<Self::Input> {
        let may_go_on = !draw.must_wind_down();
        let is_some = draw.flag(|random| may_go_on && !random.one_in(NONE_RARITY));
        if is_some { self.0.draw(draw).map(Some) } else { Some(None) }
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
        self.0.families().into_iter().map(|family| family.map(Some)).collect()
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
