//! Ranges as generators.

use std::ops::{Range, RangeInclusive};

use super::{Any, literal};
use crate::choice::{AsIs, Numbering};
use crate::choice::{Choice, Draw, Kind, Site};
use crate::source::{Generator, Input, if_drawn};
use crate::values::Run;
use crate::values::characters::from_code;

/// A type whose ranges are generators: an integer, `bool`, `char` or `f64`. For `f32` there is
/// [`floats`](super::floats).
///
/// ```
/// use twincheck::{Generator, generate::*};
///
/// fn lists<T: Scalar>(low: T, high: T) -> impl Generator<Input = Vec<T>> {
///     vec(low..=high, 0..=100)
/// }
/// ```
// One `impl` of `Generator` for all of these lets the compiler infer the type of `0..=9` from the solvers. With
// `f32` among them, `0.0..=1.0` would have no known type.
#[diagnostic::on_unimplemented(note = "for a range of `f32`, use `generate::floats(range)`")]
pub trait Scalar: Input + Copy + PartialOrd + InRange {}

#[diagnostic::do_not_recommend]
impl<T: InRange> Scalar for T {}

pub trait InRange: Input + Copy + PartialOrd {
    fn draw(draw: &mut Draw<'_>, site: Site, low: Self, high: Self) -> Self;

    /// The choices from which `draw` makes it.
    fn write_choices(self, values: &mut Vec<i128>);

    /// The next value down. There is one, since a range that ends here is not empty.
    fn before(self) -> Self;

    fn read(text: &mut &str) -> Result<Self, String>;

    /// As [`Generator::draw_run`].
    fn draw_run(
        _: &mut Draw<'_>,
        _: Site,
        _lengths: RangeInclusive<usize>,
        _ends: (Self, Self),
    ) -> Option<Vec<Self>> {
        None
    }
}

macro_rules! ranges {
    ($($range:ident: |$own:ident| $ends:expr;)+) => {$(
        impl<T: Scalar> Generator for $range<T> {
            type Input = T;

            draws_at_caller!();

            #[inline]
            fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<T> {
                if self.is_empty() {
                    return None;
                }
                let $own = self;
                let (low, high) = $ends;
                Some(T::draw(draw, site, low, high))
            }

            fn draw_run(
                &self,
                draw: &mut Draw<'_>,
                site: Site,
                lengths: RangeInclusive<usize>,
            ) -> Option<Vec<T>> {
                let $own = self;
                if self.is_empty() { None } else { T::draw_run(draw, site, lengths, $ends) }
            }

            fn write_choices(&self, input: &T, values: &mut Vec<i128>) -> bool {
                input.write_choices(values);
                true
            }

            fn largest(&self) -> usize {
                1
            }

            fn weight(&self, _: &T) -> usize {
                1
            }

            fn read(&self, text: &mut &str) -> Result<T, String> {
                if_drawn(self, T::read(text)?)
            }
        }
    )+};
}

ranges! {
    RangeInclusive: |range| (*range.start(), *range.end());
    Range: |range| (range.start, range.end.before());
}

/// A run of integers like `item`, unless their range is too wide for a run.
fn integer_run<'d>(
    draw: &'d mut Draw<'_>,
    site: Site,
    lengths: RangeInclusive<usize>,
    item: Choice,
) -> Option<&'d [i64]> {
    let Choice { low, high, .. } = item;
    u64::try_from(high.abs_diff(low)).ok()?;
    draw.run(site, lengths, Run::Integers(low, high), item, &AsIs)
}

macro_rules! integers {
    ($($int:ty)*) => {$(
        impl InRange for $int {
            #[inline]
            fn draw(draw: &mut Draw<'_>, site: Site, low: Self, high: Self) -> Self {
                draw.integer_at(site, low as i128, high as i128) as Self
            }

            fn draw_run(
                draw: &mut Draw<'_>,
                site: Site,
                lengths: RangeInclusive<usize>,
                (low, high): (Self, Self),
            ) -> Option<Vec<Self>> {
                let item = Choice::request(site.item(), Kind::Number, low as i128, high as i128);
                let value = |&wrapped: &i64| match Self::BITS <= i64::BITS {
                    true => wrapped as Self,
                    false => AsIs.choice(wrapped, &item) as Self,
                };
                Some(integer_run(draw, site, lengths, item)?.iter().map(value).collect())
            }

            fn write_choices(self, values: &mut Vec<i128>) {
                values.push(self as i128);
            }

            fn before(self) -> Self {
                self - 1
            }

            fn read(text: &mut &str) -> Result<Self, String> {
                literal::word(text)
            }
        }

        #[diagnostic::do_not_recommend]
        impl Any for $int {
            fn generator() -> impl Generator<Input = Self> {
                <$int>::MIN..=<$int>::MAX
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize);

/// Too wide for one choice, so it is drawn as two words.
impl InRange for u128 {
    fn draw(draw: &mut Draw<'_>, site: Site, low: u128, high: u128) -> u128 {
        let upper =
            draw.integer_at(site.part(0), (low >> u64::BITS) as i128, (high >> u64::BITS) as i128);
        let base = (upper as u128) << u64::BITS;
        let [least, most] =
            [low, high].map(|end| end.saturating_sub(base).min(u64::MAX.into()) as i128);
        base + draw.integer_at(site.part(1), least, most) as u128
    }

    fn write_choices(self, values: &mut Vec<i128>) {
        values.extend([(self >> u64::BITS) as i128, (self as u64).into()]);
    }

    fn before(self) -> u128 {
        self - 1
    }

    fn read(text: &mut &str) -> Result<u128, String> {
        literal::word(text)
    }
}

#[diagnostic::do_not_recommend]
impl Any for u128 {
    fn generator() -> impl Generator<Input = u128> {
        0..=u128::MAX
    }
}

impl InRange for bool {
    fn draw(draw: &mut Draw<'_>, site: Site, low: bool, high: bool) -> bool {
        let place = draw.choose(Choice::pick(site, 2), |sampler| sampler.random.below(2) as i128);
        [low, high][place as usize]
    }

    fn draw_run(
        draw: &mut Draw<'_>,
        site: Site,
        lengths: RangeInclusive<usize>,
        (low, high): (bool, bool),
    ) -> Option<Vec<bool>> {
        let places = integer_run(draw, site, lengths, Choice::pick(site.item(), 2))?;
        Some(places.iter().map(|&place| [low, high][place as usize]).collect())
    }

    fn write_choices(self, values: &mut Vec<i128>) {
        values.push(self.into());
    }

    fn before(self) -> bool {
        false
    }

    fn read(text: &mut &str) -> Result<bool, String> {
        literal::word(text)
    }
}

impl InRange for char {
    fn draw(draw: &mut Draw<'_>, site: Site, low: char, high: char) -> char {
        let (first, span) = (low as i128, high as i128 - low as i128);
        let request = Choice::request(site, Kind::Number, first, first + span);
        let code = |character| (low..=high).contains(&character).then_some(character as i128);
        from_code(draw.choose_from_bytes(
            request,
            |bytes| bytes.take_character(code),
            |sampler| first + sampler.integer(0, span),
        ))
    }

    fn draw_run(
        draw: &mut Draw<'_>,
        site: Site,
        lengths: RangeInclusive<usize>,
        (low, high): (char, char),
    ) -> Option<Vec<char>> {
        // The characters of a wider range are not the letters of one alphabet.
        u8::try_from(high as u32 - low as u32).ok()?;
        let (class, item) = (
            Vec::from_iter(low as i64..=high as i64),
            Choice::request(site.item(), Kind::Number, low as i128, high as i128),
        );
        let codes = draw.run(site, lengths, Run::Letters(&class), item, &AsIs)?;
        Some(codes.iter().map(|&code| from_code(code.into())).collect())
    }

    fn write_choices(self, values: &mut Vec<i128>) {
        values.push(self as i128);
    }

    fn before(self) -> char {
        from_code(self as i128 - 1)
    }

    fn read(text: &mut &str) -> Result<char, String> {
        literal::character(text)
    }
}
