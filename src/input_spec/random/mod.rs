//! Draws the values of one input. Sizes and magnitudes are chosen apart, so that an overflow can
//! show on a short array.

mod notable;
mod words;

use std::ops::Range;

use smallvec::smallvec;

use self::words::Words;
use super::ast::{Domain, Form, GraphKind, Item, Kind};
use super::graph::{self, Edge};
use super::mismatch::Mismatch;
use super::supplier::{Request, Run, Supplier};
use crate::engine::draw::Random;
use crate::engine::draw::Scale;
use crate::engine::draw::arrange::Arrangement;

/// Inside a repeat, lengths may always reach this; beyond it the rows share the input's size.
const SMALL: usize = 8;
/// What the rows of an extreme input share, at least: the total that judges like.
const JUDGE_TOTAL: usize = 100_000;
/// Notable numbers are slow to find, so only inputs with this few get them.
const MOST_NOTABLE: usize = 64;

/// How often an item that breaks a condition is drawn again: numbers and strings, and whole repeats.
const VALUE_RETRIES: usize = 24;
const ROW_RETRIES: usize = 2;

/// What is asked of an input. Whatever is not asked is drawn.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    /// The scale of all values.
    pub(super) scale: Option<Scale>,
    /// Every graph and tree a path from the first vertex to the last.
    pub(super) paths: bool,
    /// Counts of rows at their least, leaving a limited sum to one row.
    pub(super) few_rows: bool,
    /// The input is only a few numbers, so all its variety must come from those.
    pub(super) rich_numbers: bool,
}

impl Style {
    pub(super) fn at(scale: Scale) -> Style {
        Style { scale: Some(scale), ..Style::default() }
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
    has_notable_numbers: bool,
    /// Whether graphs have about as many edges as vertices, so that their shape survives.
    is_sparse: bool,
    words: Words,
    /// The one alternative that most rows take, if any.
    favourite: Option<usize>,
    /// The latest array or string, which the next may quote.
    previous: Vec<i64>,
    edges: std::vec::IntoIter<Edge>,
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
            has_notable_numbers: style.scale.is_none()
                && random.one_in(if style.rich_numbers { 2 } else { 10 }),
            is_sparse: style.paths || !random.is_full() && random.one_in(4),
            words: Words::new(random),
            favourite: random.one_in(5).then(|| random.below(60)),
            previous: Vec::new(),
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
            // Dense graphs need more edges than vertices.
            Some(_) => self.size.saturating_mul(4).min(self.max_size),
            None => self.size,
        };
        // Rows share the size, but for a row or two that may take it all.
        let shared = if self.random.is_full() { cap.max(JUDGE_TOTAL) } else { cap };
        let share = SMALL.max(shared.saturating_mul(2) / request.rows);
        let cap = if self.random.one_in(request.rows / 2) { cap } else { cap.min(share) };
        let spread = most.min(cap).saturating_sub(least);
        // A broken condition most often wants less.
        let spread = if self.random.is_full() || self.random.one_in(2) {
            spread >> request.attempt.min(40)
        } else {
            spread
        };
        match self.random.is_full() {
            true if self.style.few_rows && request.name.counts_rows && request.rows == 1 => {
                least.max(1).min(most)
            }
            true => least + spread,
            false => self.random.biased(least..=least + spread),
        }
    }

    fn numbers(&mut self, request: &Request<'_>, length: usize) -> Run {
        let (low, high) =
            (i128::from(*request.advised.start()), i128::from(*request.advised.end()));
        let is_styled = self.style.scale.is_some() && request.attempt == 0;
        if length > 1 && high - low < 3 && !is_styled && !self.random.one_in(4) {
            return self.word(request, &request.advised.clone().collect::<Vec<_>>(), length);
        }
        let is_position = request.name.is_position || matches!(request.domain, Domain::Permutation);
        let scale = match self.random.below(8) {
            _ if is_styled => self.scale,
            0..=4 if is_position || high - low < 10 => Scale::Uniform,
            0..=5 if request.attempt == 0 => self.scale,
            _ => self.random.new_scale(),
        };
        let is_notable = self.has_notable_numbers
            && high - low > 10
            && length.saturating_mul(request.rows) <= MOST_NOTABLE;
        let element = |random: &mut Random<'_>| {
            let notable = (is_notable && !random.one_in(4))
                .then(|| notable::number(random, request.advised.clone()));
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
        match self.style.scale {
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
        if !self.random.is_full() && self.random.one_in(6 * request.rows.isqrt()) {
            let quoted =
                &self.previous[self.random.biased(0..=self.previous.len() - length)..][..length];
            let fits = |value: &i64| match request.domain {
                Domain::Characters(class) => class.contains(value),
                _ => request.advised.contains(value),
            };
            if quoted.iter().all(fits) {
                values[..length].copy_from_slice(quoted);
            }
        }
        values.clone_into(&mut self.previous);
    }
}

impl Supplier for RandomValues<'_, '_> {
    fn values(&mut self, request: &Request<'_>) -> Result<Run, Mismatch> {
        let (low, high) = request.advised.clone().into_inner();
        if request.is_count && request.name.form == Form::Number && high >= 0 {
            // A count that may be negative can only be one with an offset, as in `a[n+5]`.
            let spread = usize::try_from(high.abs_diff(low.min(0))).unwrap_or(usize::MAX);
            return Ok(smallvec![low.min(0).saturating_add_unsigned(self.count(
                request,
                low.max(0) as usize,
                spread,
            ) as u64)]);
        }
        let (least, most) = request.lengths.clone().into_inner();
        // A pattern must be well short of its text to be in it twice.
        let is_pattern = least < most
            && request.rows == 1
            && !self.random.is_full()
            && self.previous.len() > 3
            && self.random.one_in(2);
        let longest = if is_pattern {
            (self.previous.len() * 2 / 3).clamp(least, high as usize)
        } else {
            high as usize
        };
        let length = if least == most { least } else { self.count(request, least, longest) };
        let mut values = match request.domain {
            Domain::Characters(class) => self.word(request, class, length),
            Domain::Parents => graph::parents(self.random, length + 1, self.style.paths)
                .map(|parent| i64::from(parent) + 1)
                .collect(),
            Domain::Permutation if self.random.one_in(2) => {
                let mut values: Run = (1..=length as i64).collect();
                match self.random.one_in(4) {
                    true => values.rotate_left(self.random.biased(0..=length)),
                    false => shuffle(self.random, &mut values),
                }
                values
            }
            _ => self.numbers(request, length),
        };
        if request.name.form != Form::Number {
            self.quote(request, &mut values);
        }
        request.conform(&mut values);
        Ok(values)
    }

    fn alternatives(&mut self, _: usize, count: usize) -> Range<usize> {
        let choice = match self.favourite {
            Some(favourite) if !self.random.one_in(5) => favourite % count,
            _ => self.random.below(count),
        };
        choice..choice + 1
    }

    fn start_graph(&mut self, kind: GraphKind, vertices: usize, edges: usize) {
        self.edges =
            graph::random(self.random, kind, vertices, edges, self.style.paths).into_iter();
    }

    fn edge(&mut self, _: usize, _: usize) -> Result<[i64; 2], Mismatch> {
        self.edges.next().map(|edge| edge.map(i64::from)).ok_or(Mismatch::Undefined)
    }

    fn retries(&self, item: &Item) -> usize {
        if matches!(item.kind, Kind::Values(_)) { VALUE_RETRIES } else { ROW_RETRIES }
    }
}

/// `length` elements in a random arrangement.
fn arranged(
    random: &mut Random<'_>,
    length: usize,
    element: impl Fn(&mut Random<'_>) -> i64,
) -> Vec<i64> {
    let arrangement = Arrangement::random(random, length);
    let pool = (0..arrangement.pool_size).map(|_| element(random)).collect();
    arrangement.apply(random, pool, <[i64]>::sort_unstable)
}

pub(super) fn shuffle<T>(random: &mut Random<'_>, items: &mut [T]) {
    for last in (1..items.len()).rev() {
        items.swap(last, random.below(last + 1));
    }
}
