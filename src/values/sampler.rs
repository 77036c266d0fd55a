//! Puts the distributions together for Rust generators, and remembers what the values of one input
//! share.

use std::ops::RangeInclusive;

use super::aims::Aim;
use super::bands::{self, Bands};
use super::characters::{self, ByteSet};
use super::floats::Floats;
use super::grids::Rows;
use super::integers::Integers;
use super::quotes::Quotes;
use super::runs::Run;
use super::sequences::{Arrangement, arranged};
use super::words::{self, Words};
use super::{Purpose, Random, sizes};
use crate::tuning::values::{
    ALPHABET, BANDS, HEAVIEST, LONG_INNER_RARITY, PLAIN_DEPTH, SHORT_BESIDE_LONG,
};

/// Makes up the values of one input.
pub struct Sampler {
    pub random: Random,
    /// How many sequences enclose the next value, and the product of their lengths.
    pub depth: u16,
    pub rows: usize,
    /// How often the next value will stand in the input, since sequences repeat their items.
    pub copies: usize,
    /// The items of all sequences so far, copies included.
    pub built: usize,
    /// How many closures enclose the next value.
    pub closures: usize,
    /// How many closures have been called from deeper than `PLAIN_DEPTH`.
    pub recursive_calls: usize,
    integers: Option<Integers>,
    /// The range of the last single integer, and how many in a row have had it.
    range: (i128, i128),
    streak: usize,
    bands: Option<Box<Bands>>,
    floats: [Option<f64>; 2],
    /// The next run, where that was made to learn its length.
    prepared: Option<Vec<i64>>,
    words: Option<Words>,
    quotes: Quotes,
    grid: Rows,
}

impl Sampler {
    #[inline]
    pub fn new(random: Random) -> Sampler {
        Sampler {
            random,
            depth: 0,
            rows: 1,
            copies: 1,
            built: 0,
            closures: 0,
            recursive_calls: 0,
            integers: None,
            range: (0, 0),
            streak: 0,
            bands: None,
            floats: [None; 2],
            prepared: None,
            words: None,
            quotes: Quotes::default(),
            grid: Rows::default(),
        }
    }

    /// Goes on from the same place in the input, with other numbers and nothing in common with the values so far.
    pub fn restart(&mut self, random: Random) {
        let Sampler { depth, rows, copies, built, closures, recursive_calls, .. } = *self;
        *self = Sampler {
            depth,
            rows,
            copies,
            built,
            closures,
            recursive_calls,
            ..Sampler::new(random)
        };
    }

    /// Whether the input is heavy enough, or a recursion has more nodes than the size, so that every
    /// choice should now end it.
    pub fn must_end(&self) -> bool {
        self.built > HEAVIEST
            || self.closures > PLAIN_DEPTH && self.recursive_calls > self.random.size
    }

    /// What this input's integers have in common, and the numbers to draw them with.
    #[inline]
    pub fn integers(&mut self) -> (&mut Integers, &mut Random) {
        let Sampler { integers, random, .. } = self;
        match integers {
            Some(integers) => (integers, random),
            None => (integers.insert(Integers::new(random, random.size > 1)), random),
        }
    }

    #[inline(always)]
    pub fn integer(&mut self, low: i128, high: i128) -> i128 {
        match &mut self.bands {
            Some(bands) if self.range == (low, high) => {
                low + i128::from(bands.next(&mut self.random))
            }
            _ => self.early_integer(low, high),
        }
    }

    fn early_integer(&mut self, low: i128, high: i128) -> i128 {
        self.streak = if self.range == (low, high) { self.streak + 1 } else { 1 };
        let is_long_row = self.streak >= BANDS / 2 && u64::try_from(high.abs_diff(low)).is_ok();
        let is_quoted =
            self.streak == 1 && self.random.aims.has(Aim::Related) && self.random.one_in(2);
        let quoted = is_quoted
            .then(|| self.quotes.number(&mut self.random))
            .flatten()
            .filter(|number| (low..=high).contains(number));
        let is_in_item = self.depth > 0;
        let (integers, random) = self.integers();
        let value = quoted.unwrap_or_else(|| integers.next(random, low, high));
        // The steps of a model keep to their aims.
        let is_long_row = is_long_row && !(is_in_item && integers.is_aimed);
        self.bands = is_long_row.then(|| Box::new(Bands::new(integers, random, low, high)));
        self.range = (low, high);
        value
    }

    pub fn float(&mut self, floats: Floats) -> f64 {
        let last = self.floats;
        let (integers, random) = self.integers();
        let float =
            floats.aimed(random, last).unwrap_or_else(|| floats.draw(random, integers.scale));
        self.floats = [last[1], Some(float)];
        float
    }

    /// One of `lengths`, which are within the size.
    pub fn length(&mut self, lengths: RangeInclusive<usize>) -> usize {
        let (least, most) = lengths.into_inner();
        if least == most || self.must_end() {
            return least;
        }
        let Sampler { ref mut random, depth, rows, .. } = *self;
        if random.purpose == Purpose::Long
            && depth != random.themed(&[(LONG_INNER_RARITY - 1, 0), (1, 1)])
        {
            return random.biased(least..=most.min(least.saturating_add(SHORT_BESIDE_LONG)));
        }
        let total = match random.purpose {
            _ if rows.saturating_mul(most) > HEAVIEST => Some(sizes::judge_total(most)),
            Purpose::Check if rows > 1 && random.aims.has(Aim::Blocks) => Some(most),
            Purpose::Check if rows > 1 => random.themed(&[(1, Some(most)), (1, None), (1, None)]),
            _ => None,
        };
        let share = total.map_or(most, |total| sizes::share(random, total, rows));
        sizes::length(random, sizes::within(share, least..=most))
    }

    /// The length of a [`run`](Self::run), which may be that of a pattern in the run before it.
    pub fn run_length(&mut self, run: Run<'_>, lengths: RangeInclusive<usize>) -> usize {
        let fits = |tokens: &Vec<i64>| lengths.contains(&tokens.len());
        if let Some(tokens) = run.whole_tokens(&mut self.random).filter(fits) {
            return self.prepare(tokens);
        }
        let lengths = self.quotes.lengths(&mut self.random, lengths, self.rows);
        self.length(lengths)
    }

    /// Makes `values` the next run, and gives its length.
    pub fn prepare(&mut self, values: Vec<i64>) -> usize {
        self.prepared.insert(values).len()
    }

    /// A sequence of single values. If its length `is_fixed`, it may be a row of a grid.
    pub fn run(&mut self, run: Run<'_>, length: usize, is_fixed: bool) -> &[i64] {
        if let Some(values) = self.prepared.take() {
            self.quotes.latest = values;
            return &self.quotes.latest;
        }
        let row = (is_fixed && self.rows > 1).then(|| self.row(run, length)).flatten();
        let aimed = row.or_else(|| run.aimed(&mut self.random, length));
        let mut values = aimed.unwrap_or_else(|| self.sequence(run, length));
        self.quotes.quote(&mut self.random, &mut values, self.rows, &|value| run.holds(value));
        self.quotes.latest = values;
        &self.quotes.latest
    }

    fn row(&mut self, run: Run<'_>, width: usize) -> Option<Vec<i64>> {
        let (mut grid, height) = (std::mem::take(&mut self.grid), self.rows);
        if grid.is_due(&mut self.random) {
            let palette = match run {
                Run::Letters(class) => words::grid_palette(&mut self.random, class),
                _ => {
                    let mut some = self.sequence(run, words::MOST_PICKED);
                    some.dedup();
                    some
                }
            };
            grid.start(&mut self.random, (height, width), &palette);
        }
        self.grid = grid;
        self.grid.next(width)
    }

    fn sequence(&mut self, run: Run<'_>, length: usize) -> Vec<i64> {
        match run {
            Run::Integers(low, high) if high - low < ALPHABET && self.wants_word() => {
                self.word(&Vec::from_iter((low..=high).map(|value| value as i64)), length)
            }
            Run::Integers(low, high) => self.arranged_integers(low, high, length),
            Run::Letters(class) if self.wants_word() => self.word(class, length),
            Run::Letters(class) => {
                let places = self.arranged_integers(0, class.len() as i128 - 1, length);
                places.into_iter().map(|place| class[place as usize]).collect()
            }
            Run::Text(ranges) => arranged(&mut self.random, length, |random| {
                let character = characters::character(random);
                characters::within(random, character, ranges) as i64
            }),
            Run::Bytes => match characters::byte_set(&mut self.random) {
                ByteSet::Integers => self.arranged_integers(0, u8::MAX.into(), length),
                ByteSet::From(set) => {
                    arranged(&mut self.random, length, |random| random.pick(set).into())
                }
                ByteSet::UpTo(most) => {
                    arranged(&mut self.random, length, |random| random.up_to(most.into()) as i64)
                }
            },
        }
    }

    /// Words use few letters, so in half of the inputs the letters are drawn as integers are.
    fn wants_word(&mut self) -> bool {
        self.random.purpose != Purpose::Long
            && self.random.purpose.wants_variety()
            && self.random.themed(&[(1, true), (1, false)])
    }

    fn word(&mut self, class: &[i64], length: usize) -> Vec<i64> {
        let words = self.words.get_or_insert_with(|| Words::new(&mut self.random));
        words.word(&mut self.random, class, length)
    }

    fn arranged_integers(&mut self, low: i128, high: i128, length: usize) -> Vec<i64> {
        let (integers, random) = self.integers();
        let arrangement = Arrangement::random(random, length);
        let mut pool = Vec::with_capacity(length);
        bands::extend(&mut pool, arrangement.pool_size, integers, random, low, high);
        let sort = |values: &mut [i64]| {
            values.sort_unstable_by_key(|value| value.wrapping_sub(low as i64) as u64);
        };
        arrangement.apply(random, pool, sort)
    }
}
