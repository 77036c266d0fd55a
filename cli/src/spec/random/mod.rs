//! Draws the values of one input. Sizes and magnitudes are chosen apart, so that an overflow can
//! show on a short array.

mod counts;
mod fit;

use std::ops::Range;

use smallvec::smallvec;
use twincheck::__private::values::graphs::{self, Edge};
use twincheck::__private::values::grids::Rows;
use twincheck::__private::values::integers::{self, Integers};
use twincheck::__private::values::permutations::permutation;
use twincheck::__private::values::quotes::Quotes;
use twincheck::__private::values::sequences::arranged;
use twincheck::__private::values::totals::{Sharing, Split};
use twincheck::__private::values::words::{Words, grid_palette};
use twincheck::__private::values::{ALPHABET, Random, Scale, sizes};

use self::fit::{Fitter, fair_share, settle};
use super::ast::{Domain, Form, GraphKind, Item, Kind};
use super::interval::Interval;
use super::names::Candidates;
use super::outlook::Totals;
use super::supplier::{Request, Run, Supplier};
use super::violation::Violation;
use crate::tuning::spec::{
    CANDIDATES_TRIED, FEW_CANDIDATES, LIKE_ROW_RETRIES, RETRIES_PER_EARLIER_ROW, ROW_RETRIES,
    VALUE_RETRIES,
};

/// Memory is looked for each time that an input grows by this many values: this much for each.
const VALUES_PER_PROBE: usize = 1 << 20;
const BYTES_PER_VALUE: usize = 48;

/// What is asked of an input. Whatever is not asked is drawn.
#[derive(Clone, Copy, Default)]
pub(super) struct Preset {
    /// The scale of all values.
    pub(super) scale: Option<Scale>,
    /// Counts of rows at their least, leaving a limited sum to one row.
    pub(super) few_rows: bool,
    pub(super) sharing: Option<Sharing>,
    /// Numbers that stand alone, or that bound a count, at their most too.
    pub(super) greatest_numbers: bool,
    /// Counts free of the size, which is then the largest anyway.
    pub(super) is_uncapped: bool,
    /// The input is only a few numbers, so all its variety must come from those.
    pub(super) rich_numbers: bool,
}

impl Preset {
    /// Uniform values, with lone numbers at their most.
    pub(super) fn largest(few_rows: bool, sharing: Sharing) -> Preset {
        let sharing = Some(sharing);
        Preset {
            few_rows,
            sharing,
            greatest_numbers: true,
            scale: Some(Scale::Uniform),
            ..Preset::default()
        }
    }
}

pub(super) struct RandomValues<'a> {
    random: &'a mut Random,
    size: usize,
    /// The user's cap, which not even edge counts may pass.
    max_size: usize,
    preset: Preset,
    /// What most values of this input follow.
    integers: Integers,
    sharing: Sharing,
    split: Split,
    words: Words,
    /// The one alternative that most rows take, if any.
    favourite: Option<usize>,
    quotes: Quotes,
    grid: Rows,
    edges: std::vec::IntoIter<Edge>,
    values_drawn: usize,
}

impl<'a> RandomValues<'a> {
    pub(super) fn new(
        random: &'a mut Random,
        size: usize,
        max_size: usize,
        preset: Preset,
    ) -> Self {
        RandomValues {
            integers: preset
                .scale
                .map_or_else(|| Integers::new(random, !preset.rich_numbers), Integers::at),
            sharing: preset.sharing.unwrap_or_else(|| Sharing::any(random)),
            split: Split::any(random),
            values_drawn: 0,
            words: Words::new(random),
            favourite: random.one_in(5).then(|| random.below(60)),
            quotes: Quotes::default(),
            grid: Rows::default(),
            edges: Vec::new().into_iter(),
            random,
            size,
            max_size,
            preset,
        }
    }

    fn count(&mut self, request: &Request<'_>, least: usize, most: usize) -> usize {
        let vertices = request.vertices.filter(|_| request.attempt == 0);
        if let Some(count) =
            vertices.and_then(|vertices| graphs::sparse_edge_count(self.random, vertices))
        {
            return count.min(most).min(self.max_size).max(least);
        }
        let cap = match request.vertices {
            _ if self.preset.is_uncapped => self.max_size,
            Some(_) => graphs::most_edges(self.size).min(self.max_size),
            None => self.size,
        };
        let is_extreme = self.preset.is_uncapped || self.random.purpose.is_extreme();
        let total = if is_extreme { sizes::judge_total(self.size) } else { cap };
        let cap = cap.min(sizes::share(self.random, total, request.rows));
        let spread = most.min(cap).saturating_sub(least);
        // A condition that was broken is most often an upper limit, so halve the range for each
        // failed attempt: always if the input is to fill its size, and otherwise half of the time.
        let spread = if self.random.purpose.fills_size() || self.random.one_in(2) {
            spread.unbounded_shr(request.attempt as u32)
        } else {
            spread
        };
        let leaves_all_to_one_row =
            self.preset.few_rows && request.name.counts_rows && request.rows == 1;
        match self.random.purpose.fills_size() {
            _ if request.is_redrawing_row => self.random.biased(least..=least + spread),
            true if leaves_all_to_one_row => least.max(1).min(most),
            _ => sizes::length(self.random, least..=least + spread),
        }
    }

    fn numbers(&mut self, request: &Request<'_>, length: usize, each: Interval) -> Run {
        let (Interval { low, high }, range) = (each, each.low as i64..=each.high as i64);
        let is_styled = self.preset.scale.is_some() && request.attempt == 0;
        if request.is_redrawing_row && !self.random.one_in(4) {
            return (0..length).map(|_| self.random.uniform(low, high) as i64).collect();
        }
        if length > 1 && each.width() <= ALPHABET && !is_styled && !self.random.one_in(4) {
            return self.word(request, &range.collect::<Vec<_>>(), length);
        }
        // A name in the upper bound suggests a position among that many.
        let is_position = !request.name.at_most.is_empty();
        let scale = if is_styled {
            self.integers.scale
        } else if (is_position || integers::is_narrow(low, high)) && !self.random.one_in(3) {
            Scale::Uniform
        } else if request.attempt == 0 && !self.random.one_in(4) {
            self.integers.scale
        } else {
            integers::scale(self.random)
        };
        let shared = std::mem::replace(&mut self.integers.scale, scale);
        let mut element = |random: &mut Random| self.integers.next(random, low, high) as i64;
        let values = match request.name.form {
            Form::Number => smallvec![element(self.random)],
            _ => arranged(self.random, length, element).into(),
        };
        self.integers.scale = shared;
        values
    }

    /// The next row of a pattern in two dimensions, if this input has those.
    fn row_of_grid(
        &mut self,
        request: &Request<'_>,
        class: &[i64],
        length: usize,
    ) -> Option<Vec<i64>> {
        let is_row = request.rows > 1 && request.lengths.start() == request.lengths.end();
        if !is_row || request.attempt > 0 || request.is_redrawing_row {
            return None;
        }
        if self.grid.is_due(self.random) {
            let palette = grid_palette(self.random, class);
            self.grid.start(self.random, (request.rows_left, length), &palette);
        }
        self.grid.next(length).filter(|row| row.iter().all(|value| class.contains(value)))
    }

    fn word(&mut self, request: &Request<'_>, class: &[i64], length: usize) -> Run {
        let is_odd_one_out =
            request.attempt > 0 || self.random.one_in(16 * request.rows.min(1 << 20));
        let words = if is_odd_one_out { Words::new(self.random) } else { self.words };
        match if request.is_redrawing_row { Some(Scale::Uniform) } else { self.preset.scale } {
            Some(Scale::Uniform) if request.attempt == 0 => {
                (0..length).map(|_| self.random.pick(class)).collect()
            }
            Some(Scale::Low) if request.attempt == 0 => smallvec![class[0]; length],
            Some(Scale::High) if request.attempt == 0 => smallvec![class[class.len() - 1]; length],
            _ => self
                .row_of_grid(request, class, length)
                .unwrap_or_else(|| words.word(self.random, class, length))
                .into(),
        }
    }

    /// A number or a length that leaves the rest of the input a way to keep the rules. `draw` gives
    /// one within any bounds.
    fn fitting(
        &mut self,
        request: &Request<'_>,
        options: Interval,
        assume: impl Fn(Interval) -> Totals,
        draw: impl Fn(&mut Self, Interval) -> i128,
    ) -> i128 {
        let mut drawn = draw(self, options);
        if !request.name.is_mentioned {
            return drawn;
        }
        let allows_in_every_row = |range| request.outlook.allows_in_every_row(assume(range));
        if self.sharing != Sharing::Greedy
            && request.name.is_totalled()
            && request.rows_left > 1
            && !allows_in_every_row(Interval::point(drawn))
        {
            let fair = fair_share(options, allows_in_every_row);
            let twice = Interval::new(2 * fair.low - options.high, 2 * fair.high - options.low);
            drawn = match self.sharing {
                Sharing::AllInOne if self.random.one_in(request.rows_left) => options.high,
                Sharing::AllInOne => options.low,
                Sharing::Rough => draw(self, twice.meet(options)),
                Sharing::Even | Sharing::Greedy => draw(self, fair),
            };
        }
        settle(
            drawn,
            options,
            |range| request.outlook.allows(assume(range)),
            |room| draw(self, room),
        )
    }

    fn number(&mut self, request: &Request<'_>, options: Interval) -> i128 {
        let Interval { low, high } = options;
        let is_outermost = !request.name.is_in_rows;
        if request.is_count && high >= 0 {
            // A count that may be negative can only be one with an offset, as in `a[n+5]`.
            let most = usize::try_from(high - low.min(0)).unwrap_or(usize::MAX);
            low.min(0) + self.count(request, low.max(0) as usize, most) as i128
        } else if self.preset.greatest_numbers
            && request.attempt == 0
            && (is_outermost || request.name.bounds_count)
        {
            high
        } else if !request.name.counted.is_empty()
            && self.random.one_in(self.odds_of_counted(request))
        {
            i128::from(self.random.pick(&request.name.counted).0).clamp(low, high)
        } else {
            self.numbers(request, 1, options)[0].into()
        }
    }

    /// A value that is counted may be wanted once in all the rows, or in many of them.
    fn odds_of_counted(&self, request: &Request<'_>) -> usize {
        if matches!(self.sharing, Sharing::Greedy | Sharing::Rough) {
            2
        } else {
            request.rows_left.max(2)
        }
    }

    fn length(&mut self, request: &Request<'_>, options: Interval) -> i128 {
        let lengths = options.low as usize..=options.high as usize;
        let (least, most) = self.quotes.lengths(self.random, lengths, request.rows).into_inner();
        self.count(request, least, most) as i128
    }

    fn run(&mut self, request: &Request<'_>, length: usize) -> Run {
        let mut values = match request.domain {
            Domain::Characters(class) => self.word(request, class, length),
            Domain::Parents => graphs::parents(self.random, length + 1)
                .map(|parent| i64::from(parent) + 1)
                .collect(),
            Domain::Permutation => {
                permutation(self.random, length).into_iter().map(|place| place as i64 + 1).collect()
            }
            _ => self.numbers(request, length, request.each()),
        };
        let fits = |value| match request.domain {
            Domain::Characters(class) => class.holds(value),
            _ => request.range.contains(&value),
        };
        self.quotes.quote(self.random, &mut values, request.rows, &fits);
        values[..].clone_into(&mut self.quotes.latest);
        request.conform(&mut values, request.range.clone());
        values
    }

    /// Refuses an input that there is no memory for, where an allocation would abort.
    fn make_room(&mut self, values: usize) -> Result<(), Violation> {
        let probes_before = self.values_drawn / VALUES_PER_PROBE;
        self.values_drawn += values;
        let is_due = self.values_drawn / VALUES_PER_PROBE > probes_before;
        match is_due
            && std::hint::black_box(&mut Vec::<u8>::new())
                .try_reserve(self.values_drawn * BYTES_PER_VALUE)
                .is_err()
        {
            true => Err(Violation::NoMemory(self.values_drawn)),
            false => Ok(()),
        }
    }
}

impl Supplier for RandomValues<'_> {
    const SORTS_ROWS: bool = true;

    fn values(&mut self, request: &Request<'_>) -> Result<Run, Violation> {
        let (name, (least, most)) = (request.name, request.lengths.clone().into_inner());
        let length = match Interval::new(least as i128, most as i128) {
            _ if least == most => least,
            lengths => self.fitting(
                request,
                lengths,
                |length| request.totals(length),
                |values, room| values.length(request, room),
            ) as usize,
        };
        self.make_room(length)?;
        let mut values = if name.form == Form::Number {
            let assume = |range| Totals::any(Interval::point(1), range);
            smallvec![self.fitting(request, request.each(), assume, |values, room| {
                values.number(request, room)
            }) as i64]
        } else {
            self.run(request, length)
        };
        let is_shared = name.form == Form::List && name.is_totalled() && request.rows_left > 1;
        let shares_evenly = is_shared && matches!(self.sharing, Sharing::Even | Sharing::Rough);
        if !name.aggregates.is_empty() && length > 0 && (shares_evenly || !request.allows(&values))
        {
            Fitter { random: self.random, request, shares_evenly, split: self.split }
                .fit(&mut values);
        }
        if !name.counted.is_empty() && name.form != Form::Number {
            counts::fit(self.random, request, self.sharing, &mut values);
        }
        values.iter_mut().zip(&request.fixed).for_each(|(value, fixed)| *value = *fixed);
        Ok(values)
    }

    fn pick(
        &mut self,
        request: &Request<'_>,
        candidates: Candidates<'_>,
    ) -> Result<usize, Violation> {
        let count = candidates.len();
        let first = match (self.preset.scale, self.favourite) {
            _ if request.is_redrawing_row || request.attempt > 0 => self.random.below(count),
            (Some(Scale::Low), _) => 0,
            (Some(Scale::High), _) => count - 1,
            (_, Some(favourite)) if !self.random.one_in(5) => favourite % count,
            _ if count > FEW_CANDIDATES && self.random.one_in(3) => {
                self.random.biased(0..=count - 1)
            }
            _ => self.random.below(count),
        };
        if !request.name.is_mentioned {
            return Ok(first);
        }
        // If a condition counts some value of this name, usually pick a candidate that every
        // remaining row could take too. A value that is allowed only a few times can then land in
        // any row, and is not always used up in the first.
        let is_sparing =
            !request.name.counted.is_empty() && !self.random.one_in(self.odds_of_counted(request));
        let turn = self.random.below(count);
        let tried =
            || [first].into_iter().chain((turn..count).chain(0..turn)).take(CANDIDATES_TRIED);
        let is_usual = |&at: &usize| {
            request.outlook.allows_in_every_row(request.outlook.totals_of(candidates.get(at)))
        };
        let is_allowed = |&at: &usize| request.allows(candidates.get(at));
        let usual = tried().filter(|_| is_sparing).find(|at| is_usual(at) && is_allowed(at));
        Ok(usual.or_else(|| tried().find(is_allowed)).unwrap_or(first))
    }

    fn alternatives(&mut self, _: usize, count: usize) -> Range<usize> {
        let choice = match self.favourite {
            Some(favourite) if !self.random.one_in(5) => favourite % count,
            _ => self.random.below(count),
        };
        choice..choice + 1
    }

    fn start_graph(
        &mut self,
        kind: GraphKind,
        vertices: usize,
        edges: usize,
    ) -> Result<(), Violation> {
        self.make_room(vertices.max(2 * edges))?;
        self.edges = graphs::graph(self.random, kind, vertices, edges).into_iter();
        Ok(())
    }

    fn edge(&mut self, _: usize, _: GraphKind, _: usize) -> Result<[i64; 2], Violation> {
        self.edges.next().map(|edge| edge.map(i64::from)).ok_or(Violation::Undefined)
    }

    fn retries(&self, item: &Item) -> usize {
        if matches!(item.kind, Kind::Values(_)) { VALUE_RETRIES } else { ROW_RETRIES }
    }

    fn row_retries(&self, earlier: usize) -> usize {
        LIKE_ROW_RETRIES + RETRIES_PER_EARLIER_ROW * earlier
    }
}
