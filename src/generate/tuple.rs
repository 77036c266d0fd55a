//! Tuples of generators.

use super::combine::{Alternatives, DrawOne};
use super::lift::lifted;
use super::{Any, literal};
use crate::choice::{Draw, Site};
use crate::shrink::{OutOfTime, adopt};
use crate::source::{Fails, Family, Generator, Input, by_choices};

/// For an operation that takes no argument.
impl Generator for () {
    type Input = ();

    draws_at_caller!();

    fn draw_at(&self, _: &mut Draw<'_>, _: Site) -> Option<()> {
        Some(())
    }

    fn write_choices(&self, (): &(), _: &mut Vec<i128>) -> bool {
        true
    }

    fn largest(&self) -> usize {
        1
    }

    fn weight(&self, (): &()) -> usize {
        1
    }

    fn read(&self, text: &mut &str) -> Result<(), String> {
        literal::expect(text, "()")
    }
}

macro_rules! tuples {
    ($(($($part:ident $at:tt),+))+) => {$(
        impl<$($part: Generator),+> Generator for ($($part,)+) {
            type Input = ($($part::Input,)+);

            draws_at_caller!();

            fn draw_at(&self, draw: &mut Draw<'_>, site: Site) -> Option<Self::Input> {
                Some(($(self.$at.draw_at(draw, site.part($at))?,)+))
            }

            fn knows_size(&self) -> bool {
                $(self.$at.knows_size())&&+
            }

            fn shrink(
                &self,
                input: &mut Self::Input,
                fails: &mut Fails<'_, Self::Input>,
            ) -> Result<(), OutOfTime> {
                if by_choices(self, input, fails)? {
                    return Ok(());
                }
                $(self.$at.shrink(&mut input.$at.clone(), &mut |simpler| {
                    let mut candidate = input.clone();
                    candidate.$at = simpler.clone();
                    adopt(input, candidate, fails)
                })?;)+
                Ok(())
            }

            fn write_choices(&self, input: &Self::Input, values: &mut Vec<i128>) -> bool {
                $(self.$at.write_choices(&input.$at, values))&&+
            }

            fn families(&self) -> Vec<Family<Self::Input>> {
                let mut families = Vec::new();
                $(families.append(&mut lifted(self, self.$at.families(), |mut whole, member| {
                    whole.$at = member;
                    Some(whole)
                }));)+
                families
            }

            fn largest(&self) -> usize {
                0 $(.max(self.$at.largest()))+
            }

            fn size(&self, input: &Self::Input) -> usize {
                0 $(.max(self.$at.size(&input.$at)))+
            }

            fn weight(&self, input: &Self::Input) -> usize {
                0 $(+ self.$at.weight(&input.$at))+
            }

            fn read(&self, text: &mut &str) -> Result<Self::Input, String> {
                let input = ($({
                    literal::expect(text, if $at == 0 { "(" } else { "," })?;
                    self.$at.read(text)?
                },)+);
                // A tuple of one ends so.
                literal::skip(text, ",");
                literal::expect(text, ")").map(|()| input)
            }
        }

        impl<T: Input, $($part: Generator<Input = T>),+> Alternatives for ($($part,)+) {
            type Input = T;
        }

        impl<T: Input, $($part: Generator<Input = T>),+> DrawOne<T> for ($($part,)+) {
            const COUNT: usize = [$($at),+].len();

            fn draw_one(&self, place: usize, draw: &mut Draw<'_>, site: Site) -> Option<T> {
                match place {
                    $($at => self.$at.draw_at(draw, site.part($at)),)+
                    _ => None,
                }
            }

            fn largest_of_all(&self) -> usize {
                self.largest()
            }
        }

        #[diagnostic::do_not_recommend]
        impl<$($part: Any),+> Any for ($($part,)+) {
            fn generator() -> impl Generator<Input = Self> {
                ($($part::generator(),)+)
            }
        }
    )+};
}

tuples! {
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10)
    (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7, I 8, J 9, K 10, L 11)
}
