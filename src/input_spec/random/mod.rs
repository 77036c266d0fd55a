//! Draws the values of one input. Sizes and magnitudes are chosen apart, so that an overflow can
//! show on a short array.

mod counts;
mod fit;
mod notable;
mod words;

use std::ops::Range;

use smallvec::smallvec;

use self::fit::{Fitter, SPLITS, Split, fair_share, settle};
pub(crate) use self::notable::number as notable_number;
pub(crate) use self::words::Words;
use super::ast::{Domain, Form, GraphKind, Item, Kind};
use super::interval::Interval;
use super::mismatch::Mismatch;
use super::names::Candidates;
use super::outlook::Totals;
use super::supplier::{Request, Run, Supplier};
use crate::engine::draw::arrange::Arrangement;
use crate::engine::draw::{Random, Scale, Timing};
use crate::generate::graph::{self, Edge};
use crate::generate::permutation;

/// Inside a repeat, lengths may always reach this; beyond it the rows share the input's size.
const SMALL: usize = 8;
/// What the rows of an extreme input share, at least: the total that judges like.
const JUDGE_TOTAL: usize = 100_000;
/// Notable numbers are slow to find, so only inputs with this few get them.
const MOST_NOTABLE: usize = 64;

/// How often an item that breaks a condition is drawn again: numbers and strings, and whole repeats.
const VALUE_RETRIES: usize = 24;
const ROW_RETRIES: usize = 2;
/// A row that is like an earlier one is drawn again this often, and this much more for each of those,
/// since the last of all the rows there are takes about as many tries as there are rows.
const LIKE_ROW_RETRIES: usize = 64;
const RETRIES_PER_EARLIER_ROW: usize = 16;
/// How many of the values that an item may be one of are held against the conditions.
const CANDIDATES_TRIED: usize = 64;

/// Edges may be this many times the size, since dense graphs have more of them than vertices.
const EDGES_PER_VERTEX: usize = 4;
/// A range of up to this many values is an alphabet; one of up to that many is drawn evenly.
const ALPHABET: i128 = 3;
const NARROW: i128 = 10;

/// One run in this many quotes the last one, and one pattern in this many does not.
const QUOTE_ODDS: usize = 6;

/// Memory is looked for each time that an input grows by this many values: this much for each.
const VALUES_PER_PROBE: usize = 1 << 20;
const BYTES_PER_VALUE: usize = 48;

/// How rows share a total.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sharing {
    /// None takes more than its share.
    Even,
    /// None takes more than twice that.
    Rough,
    /// Each takes what it likes of what is left.
    Greedy,
    /// All but one or two take the least.
    AllInOne,
}

/// What is asked of an input. Whatever is not asked is drawn.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    /// The scale of all values.
    pub(super) scale: Option<Scale>,
    /// Every graph and tree a path from the first vertex to the last.
    pub(super) paths: bool,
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

impl Style {
    pub(super) fn at(scale: Scale) -> Style {
        Style { scale: Some(scale), ..Style::default() }
    }

    /// Uniform values, with lone numbers at their most.
    pub(super) fn largest(few_rows: bool, sharing: Sharing) -> Style {
        let sharing = Some(sharing);
        Style { few_rows, sharing, greatest_numbers: true, ..Style::at(Scale::Uniform) }
    }
}

pub(super) struct RandomValues<'a, 'b> {
    random: &'a mut Random<'b>,
    size: usize,
    /// The user's cap, which not even edge counts may pass.
    max_size: usize,
    style: Style,
    /// What most values of this input follow.
    scale: Scale,
    sharing: Sharing,
    split: Split,
    has_notable_numbers: bool,
    /// Whether graphs have about as many edges as vertices, so that their shape survives.
    is_sparse: bool,
    words: Words,
    /// The one alternative that most rows take, if any.
    favourite: Option<usize>,
    /// The latest array or string, which the next may quote.
    previous: Vec<i64>,
    /// Whether the string being drawn was given the length of a pattern in that one.
    is_pattern: bool,
    edges: std::vec::IntoIter<Edge>,
    values_drawn: usize,
}

impl<'a, 'b> RandomValues<'a, 'b> {
    pub(super) fn new(
        random: &'a mut Random<'b>,
        size: usize,
        max_size: usize,
        style: Style,
    ) -> Self {
        RandomValues {
            scale: style.scale.unwrap_or_else(|| random.new_scale()),
            sharing: style.sharing.unwrap_or_else(|| {
                random.pick(&[Sharing::Even, Sharing::Rough, Sharing::Greedy, Sharing::AllInOne])
            }),
            split: random.weighted(&SPLITS),
            values_drawn: 0,
            has_notable_numbers: style.scale.is_none()
                && random.one_in(if style.rich_numbers { 2 } else { 10 }),
            is_sparse: style.paths || random.is_varied() && random.one_in(4),
            words: Words::new(random),
            favourite: random.one_in(5).then(|| random.below(60)),
            previous: Vec::new(),
            is_pattern: false,
            edges: Vec::new().into_iter(),
            random,
            size,
            max_size,
            style,
        }
    }

    fn count(&mut self, request: &Request<'_>, least: usize, most: usize) -> usize {
        if let Some(vertices) = request.vertices.filter(|_| self.is_sparse && request.attempt == 0)
        {
            let spare = if self.style.paths { 0 } else { self.random.below(3) };
            return (vertices.saturating_sub(1) + spare).min(most).min(self.max_size).max(least);
        }
        let cap = match request.vertices {
            Some(vertices) if matches!(self.random.timing(), Some(Timing::Shortcuts(_))) => {
                (2 * vertices).saturating_sub(3).min(self.max_size)
            }
            _ if self.style.is_uncapped => self.max_size,
            Some(_) => self.size.saturating_mul(EDGES_PER_VERTEX).min(self.max_size),
            None => self.size,
        };
        // Rows share the size, but for a row or two that may take it all.
        let is_extreme = self.random.is_full() && self.random.timing().is_none();
        let shared =
            if is_extreme || self.style.is_uncapped { self.size.max(JUDGE_TOTAL) } else { cap };
        let share = SMALL.max(shared.saturating_mul(2) / request.rows);
        let cap = if self.random.one_in(request.rows / 2) { cap } else { cap.min(share) };
        let spread = most.min(cap).saturating_sub(least);
        // A broken condition most often wants less.
        let spread = if self.random.is_full() || self.random.one_in(2) {
            spread.unbounded_shr(request.attempt as u32)
        } else {
            spread
        };
        match self.random.is_full() && !request.is_redrawing_row {
            true if self.style.few_rows && request.name.counts_rows && request.rows == 1 => {
                least.max(1).min(most)
            }
            true => least + spread,
            false => self.random.biased(least..=least + spread),
        }
    }

    fn numbers(&mut self, request: &Request<'_>, length: usize, each: Interval) -> Run {
        let (Interval { low, high }, range) = (each, each.low as i64..=each.high as i64);
        let is_styled = self.style.scale.is_some() && request.attempt == 0;
        if request.is_redrawing_row && !self.random.one_in(4) {
            return (0..length).map(|_| self.random.uniform(low, high) as i64).collect();
        }
        if length > 1 && each.width() <= ALPHABET && !is_styled && !self.random.one_in(4) {
            return self.word(request, &range.collect::<Vec<_>>(), length);
        }
        // A name in the upper bound suggests a position among that many.
        let is_position = !request.name.at_most.is_empty();
        let scale = if is_styled {
            self.scale
        } else if (is_position || each.width() <= NARROW) && !self.random.one_in(3) {
            Scale::Uniform
        } else if request.attempt == 0 && !self.random.one_in(4) {
            self.scale
        } else {
            self.random.new_scale()
        };
        let is_notable = self.has_notable_numbers
            && each.width() > NARROW
            && length.saturating_mul(request.rows) <= MOST_NOTABLE;
        let element = |random: &mut Random<'_>| {
            let notable =
                (is_notable && !random.one_in(4)).then(|| notable::number(random, range.clone()));
            notable.flatten().unwrap_or_else(|| random.integer_at(scale, low..=high) as i64)
        };
        match request.name.form {
            Form::Number => smallvec![element(self.random)],
            _ => arranged(self.random, length, element).into(),
        }
    }

    fn word(&mut self, request: &Request<'_>, class: &[i64], length: usize) -> Run {
        let is_odd_one_out =
            request.attempt > 0 || self.random.one_in(16 * request.rows.min(1 << 20));
        let words = if is_odd_one_out { Words::new(self.random) } else { self.words };
        match if request.is_redrawing_row { Some(Scale::Uniform) } else { self.style.scale } {
            Some(Scale::Uniform) if request.attempt == 0 => {
                (0..length).map(|_| self.random.pick(class)).collect()
            }
            Some(Scale::Low) if request.attempt == 0 => smallvec![class[0]; length],
            Some(Scale::High) if request.attempt == 0 => smallvec![class[class.len() - 1]; length],
            _ => words.word(self.random, class, length).into(),
        }
    }

    /// Sometimes copies in a stretch of the previous array or string, as a pattern or a twin would.
    fn quote(&mut self, request: &Request<'_>, values: &mut [i64]) {
        let length = values.len().min(self.previous.len());
        let is_pattern = std::mem::take(&mut self.is_pattern) && !self.random.one_in(QUOTE_ODDS);
        if is_pattern
            || !self.random.is_full() && self.random.one_in(QUOTE_ODDS * request.rows.isqrt())
        {
            // A self-similar text repeats its own beginning.
            let last = if self.random.one_in(2) { 0 } else { self.previous.len() - length };
            let quoted = &self.previous[self.random.biased(0..=last)..][..length];
            let fits = |value: &i64| match request.domain {
                Domain::Characters(class) => class.holds(*value),
                _ => request.range.contains(value),
            };
            if quoted.iter().all(fits) {
                values[..length].copy_from_slice(quoted);
            }
        }
        values.clone_into(&mut self.previous);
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
        let allows_in_every_row = |it| request.outlook.allows_in_every_row(assume(it));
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
        settle(drawn, options, |it| request.outlook.allows(assume(it)), |room| draw(self, room))
    }

    fn number(&mut self, request: &Request<'_>, options: Interval) -> i128 {
        let Interval { low, high } = options;
        let is_outermost = !request.name.is_in_rows;
        if request.is_count && high >= 0 {
            // A count that may be negative can only be one with an offset, as in `a[n+5]`.
            let most = usize::try_from(high - low.min(0)).unwrap_or(usize::MAX);
            low.min(0) + self.count(request, low.max(0) as usize, most) as i128
        } else if self.style.greatest_numbers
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
        let (mut least, mut most) = (options.low as usize, options.high as usize);
        // A pattern must be well short of its text to be in it twice.
        let may_be_pattern = request.rows == 1 && !self.random.is_full() && self.previous.len() > 3;
        self.is_pattern = may_be_pattern && self.random.one_in(2);
        if self.is_pattern {
            most = (self.previous.len() * 2 / 3).clamp(least, most);
            // Only a long one can overlap itself.
            least = if self.random.one_in(2) { least } else { least.max(most / 2) };
        }
        self.count(request, least, most) as i128
    }

    fn run(&mut self, request: &Request<'_>, length: usize) -> Run {
        let mut values = match request.domain {
            Domain::Characters(class) => self.word(request, class, length),
            Domain::Parents => graph::parents(self.random, length + 1, self.style.paths)
                .map(|parent| i64::from(parent) + 1)
                .collect(),
            Domain::Permutation => permutation::random(self.random, length)
                .into_iter()
                .map(|it| it as i64 + 1)
                .collect(),
            _ => self.numbers(request, length, request.each()),
        };
        self.quote(request, &mut values);
        request.conform(&mut values, request.range.clone());
        values
    }

    /// Refuses an input that there is no memory for, where an allocation would abort.
    fn make_room(&mut self, values: usize) -> Result<(), Mismatch> {
        let probes_before = self.values_drawn / VALUES_PER_PROBE;
        self.values_drawn += values;
        let is_due = self.values_drawn / VALUES_PER_PROBE > probes_before;
        match is_due
            && std::hint::black_box(&mut Vec::<u8>::new())
                .try_reserve(self.values_drawn * BYTES_PER_VALUE)
                .is_err()
        {
            true => Err(Mismatch::NoMemory(self.values_drawn)),
            false => Ok(()),
        }
    }
}

impl Supplier for RandomValues<'_, '_> {
    const SORTS_ROWS: bool = true;

    fn values(&mut self, request: &Request<'_>) -> Result<Run, Mismatch> {
        let (name, (least, most)) = (request.name, request.lengths.clone().into_inner());
        let length = match Interval::new(least as i128, most as i128) {
            _ if least == most => least,
            lengths => self.fitting(
                request,
                lengths,
                |it| request.totals(it),
                |values, room| values.length(request, room),
            ) as usize,
        };
        self.make_room(length)?;
        let mut values = if name.form == Form::Number {
            let assume = |it| Totals::any(Interval::point(1), it);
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
    ) -> Result<usize, Mismatch> {
        let count = candidates.len();
        let first = match (self.style.scale, self.favourite) {
            _ if request.is_redrawing_row || request.attempt > 0 => self.random.below(count),
            (Some(Scale::Low), _) => 0,
            (Some(Scale::High), _) => count - 1,
            (_, Some(favourite)) if !self.random.one_in(5) => favourite % count,
            _ if count > SMALL && self.random.one_in(3) => self.random.biased(0..=count - 1),
            _ => self.random.below(count),
        };
        if !request.name.is_mentioned {
            return Ok(first);
        }
        // One that every row could take leaves a rare value to come up anywhere, and not always first.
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
    ) -> Result<(), Mismatch> {
        self.make_room(vertices.max(2 * edges))?;
        self.edges =
            graph::random(self.random, kind, vertices, edges, self.style.paths).into_iter();
        Ok(())
    }

    fn edge(&mut self, _: usize, _: GraphKind, _: usize) -> Result<[i64; 2], Mismatch> {
        self.edges.next().map(|edge| edge.map(i64::from)).ok_or(Mismatch::Undefined)
    }

    fn retries(&self, item: &Item) -> usize {
        if matches!(item.kind, Kind::Values(_)) { VALUE_RETRIES } else { ROW_RETRIES }
    }

    fn row_retries(&self, earlier: usize) -> usize {
        LIKE_ROW_RETRIES + RETRIES_PER_EARLIER_ROW * earlier
    }
}

/// `length` elements in a random arrangement.
pub(crate) fn arranged(
    random: &mut Random<'_>,
    length: usize,
    element: impl Fn(&mut Random<'_>) -> i64,
) -> Vec<i64> {
    let arrangement = Arrangement::random(random, length);
    let pool = (0..arrangement.pool_size).map(|_| element(random)).collect();
    arrangement.apply(random, pool, <[i64]>::sort_unstable)
}
