//! How the answers to one site of a validator are made.

use twincheck::__private::values::integers::{self, Integers, spread_out};
use twincheck::__private::values::sequences::arranged;
use twincheck::__private::values::words::Words;
use twincheck::__private::values::{Random, Scale};

use super::rules::{Other, Rule};
use super::transcript::Likeness;
use super::{Subject, words};

/// How one site's answers are made, throughout an input.
pub(super) struct Habit {
    pub(super) scale: Scale,
    /// One answer in this many repeats an earlier one from anywhere, or is a literal.
    pub(super) echo_odds: usize,
    pub(super) literal_odds: usize,
    pub(super) is_notable: bool,
    pub(super) words: Option<Words>,
    pub(super) palette: Vec<u8>,
    pub(super) column: Column,
}

/// The values for the reads of one site, from the `first` of a scope on.
#[derive(Default)]
pub(super) struct Column {
    pub(super) scope_start: usize,
    pub(super) first: usize,
    pub(super) range: (i64, i64),
    pub(super) values: Vec<i64>,
}

impl Habit {
    /// `shared` is what the whole input has in common, if this site follows that.
    pub(super) fn new(
        random: &mut Random,
        shared: Option<(Scale, Words)>,
        subject: &Subject,
    ) -> Habit {
        let (scale, words) =
            shared.unwrap_or_else(|| (integers::scale(random), Words::new(random)));
        Habit {
            scale,
            echo_odds: random.weighted(&[(1, 2), (1, 8), (5, usize::MAX)]),
            literal_odds: random.weighted(&[(1, 1), (1, 6), (3, usize::MAX)]),
            is_notable: integers::wants_notable(random, true),
            words: (!random.one_in(5)).then_some(words),
            palette: words::palette(random, &subject.literals),
            column: Column::default(),
        }
    }

    /// One that draws evenly, and so seldom repeats itself.
    pub(super) fn plain(like: &Habit) -> Habit {
        let (echo_odds, literal_odds, palette) = (usize::MAX, usize::MAX, like.palette.clone());
        Habit {
            scale: Scale::Uniform,
            echo_odds,
            literal_odds,
            is_notable: false,
            words: None,
            palette,
            column: Column::default(),
        }
    }

    pub(super) fn number(&self, random: &mut Random, (low, high): (i64, i64)) -> i64 {
        let (low, high) = (low.into(), high.into());
        let is_even =
            integers::is_narrow(low, high) && !random.purpose.fills_size() && !random.one_in(3);
        let scale = if is_even { Scale::Uniform } else { self.scale };
        Integers::at(scale).with_notable(self.is_notable).aimed(random).next(random, low, high)
            as i64
    }

    /// A column, in the order and with the variety that the `rules` want.
    pub(super) fn values(
        &self,
        random: &mut Random,
        rules: &[Rule],
        range: (i64, i64),
        length: usize,
    ) -> Vec<i64> {
        let plain = (length > 64).then(|| Habit { scale: self.scale, ..Habit::plain(self) });
        let mut values =
            arranged(random, length, |random| plain.as_ref().unwrap_or(self).number(random, range));
        let is_distinct = rules.iter().any(|it| matches!(it, Rule::Distinct(Likeness::Value, _)));
        if is_distinct && range.1.abs_diff(range.0) >= length as u64 - 1 {
            if random.one_in(2) {
                values.fill_with(|| random.uniform(range.0.into(), range.1.into()) as i64);
            }
            spread_out(&mut values, range.0, range.1);
        }
        for rule in rules {
            match rule {
                Rule::AtLeast(Other::Previous(_), 0..) => values.sort_unstable(),
                Rule::AtMost(Other::Previous(_), ..=0) => values.sort_unstable_by(|a, b| b.cmp(a)),
                _ => {}
            }
        }
        values
    }
}
