//! Draws the values of one input. Sizes and magnitudes are chosen apart, so that an overflow can
//! show on a short array.

mod notable;
mod words;

use std::ops::Range;

use smallvec::smallvec;

use self::words::Words;
use super::ast::{Domain, Form, GraphKind, Item, Kind};
use super::graph::{self, Edge};
use super::instance::{Row, Run};
use super::mend::conform;
use super::source::{Ask, Source};
use crate::Draw;
use crate::harness::Scale;
use crate::harness::arrange::arranged;

/// Inside a repeat, lengths may always reach this; beyond it the rows share the input's size.
const SMALL: usize = 8;
/// What the rows of an extreme input share, at least: the total that judges like.
const JUDGE_TOTAL: usize = 100_000;
/// Notable numbers are slow to find, so only inputs with this few get them.
const MOST_NOTABLE: usize = 64;

/// What is asked of an input. Whatever is not asked is drawn.
#[derive(Clone, Copy, Default)]
pub(super) struct Wish {
    /// The scale of all values.
    pub(super) scale: Option<Scale>,
    /// Every graph and tree a path from the first vertex to the last.
    pub(super) paths: bool,
    /// Counts of rows at their least, leaving a limited sum to one row.
    pub(super) few_rows: bool,
    /// The input is only a few numbers, so all its variety must come from those.
    pub(super) rich_numbers: bool,
}

impl Wish {
    pub(super) fn at(scale: Scale) -> Wish {
        Wish { scale: Some(scale), ..Wish::default() }
    }
}

pub(super) struct Random<'a, 'b> {
    draw: &'a mut Draw<'b>,
    size: usize,
    /// The user's cap, which not even edge counts may pass.
    max_size: usize,
    wish: Wish,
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

impl<'a, 'b> Random<'a, 'b> {
    pub(super) fn new(draw: &'a mut Draw<'b>, size: usize, max_size: usize, wish: Wish) -> Self {
        Random {
            scale: wish.scale.unwrap_or_else(|| draw.new_scale()),
            has_notable_numbers: wish.scale.is_none()
                && draw.one_in(if wish.rich_numbers { 2 } else { 10 }),
            is_sparse: wish.paths || !draw.is_full() && draw.one_in(4),
            words: Words::new(draw),
            favourite: draw.one_in(5).then(|| draw.below(60)),
            previous: Vec::new(),
            edges: Vec::new().into_iter(),
            draw,
            size,
            max_size,
            wish,
        }
    }

    fn count(&mut self, ask: &Ask<'_>, least: usize, most: usize) -> usize {
        if let Some(vertices) = ask.vertices.filter(|_| self.is_sparse && ask.attempt == 0) {
            let spare = if self.wish.paths { 0 } else { self.draw.below(3) };
            return (vertices.saturating_sub(1) + spare).min(most).min(self.max_size).max(least);
        }
        let cap = match ask.vertices {
            // Dense graphs need more edges than vertices.
            Some(_) => self.size.saturating_mul(4).min(self.max_size),
            None => self.size,
        };
        // Rows share the size, but for a row or two that may take it all.
        let shared = if self.draw.is_full() { cap.max(JUDGE_TOTAL) } else { cap };
        let share = SMALL.max(shared.saturating_mul(2) / ask.rows);
        let cap = if self.draw.one_in(ask.rows / 2) { cap } else { cap.min(share) };
        let spread = most.min(cap).saturating_sub(least);
        // A broken condition most often wants less.
        let spread = if self.draw.is_full() || self.draw.one_in(2) {
            spread >> ask.attempt.min(40)
        } else {
            spread
        };
        match self.draw.is_full() {
            true if self.wish.few_rows && ask.name.counts_rows && ask.rows == 1 => {
                least.max(1).min(most)
            }
            true => least + spread,
            false => self.draw.edgy(least..=least + spread),
        }
    }

    fn numbers(&mut self, ask: &Ask<'_>, length: usize) -> Run {
        let (low, high) = (i128::from(*ask.advised.start()), i128::from(*ask.advised.end()));
        let is_wished = self.wish.scale.is_some() && ask.attempt == 0;
        if length > 1 && high - low < 3 && !is_wished && !self.draw.one_in(4) {
            return self.word(ask, &ask.advised.clone().collect::<Vec<_>>(), length);
        }
        let is_position =
            !ask.name.bounded_by.is_empty() || matches!(ask.domain, Domain::Permutation);
        let scale = match self.draw.below(8) {
            _ if is_wished => self.scale,
            0..=4 if is_position || high - low < 10 => Scale::Uniform,
            0..=5 if ask.attempt == 0 => self.scale,
            _ => self.draw.new_scale(),
        };
        let is_notable = self.has_notable_numbers
            && high - low > 10
            && length.saturating_mul(ask.rows) <= MOST_NOTABLE;
        let element = |draw: &mut Draw<'_>| {
            let notable =
                (is_notable && !draw.one_in(4)).then(|| notable::number(draw, ask.advised.clone()));
            Some(notable.flatten().unwrap_or_else(|| draw.integer_at(scale, low..=high) as i64))
        };
        match ask.name.form {
            Form::Number => element(self.draw).into_iter().collect(),
            _ => arranged(self.draw, length, element).unwrap_or_default().into(),
        }
    }

    fn word(&mut self, ask: &Ask<'_>, class: &[i64], length: usize) -> Run {
        let is_odd_one_out = ask.attempt > 0 || self.draw.one_in(16 * ask.rows.min(1 << 20));
        let words = if is_odd_one_out { Words::new(self.draw) } else { self.words };
        match self.wish.scale {
            Some(Scale::Uniform) if ask.attempt == 0 => {
                (0..length).map(|_| self.draw.pick(class)).collect()
            }
            Some(Scale::Low) if ask.attempt == 0 => smallvec![class[0]; length],
            Some(Scale::High) if ask.attempt == 0 => smallvec![class[class.len() - 1]; length],
            _ => words.word(self.draw, class, length).into(),
        }
    }

    /// Sometimes copies in a stretch of the previous array or string, as a pattern or a twin would.
    fn quote(&mut self, ask: &Ask<'_>, values: &mut [i64]) {
        let length = values.len().min(self.previous.len());
        if !self.draw.is_full() && self.draw.one_in(6 * ask.rows.isqrt()) {
            let quoted =
                &self.previous[self.draw.edgy(0..=self.previous.len() - length)..][..length];
            let fits = |value: &i64| match ask.domain {
                Domain::Characters(class) => class.contains(value),
                _ => ask.advised.contains(value),
            };
            if quoted.iter().all(fits) {
                values[..length].copy_from_slice(quoted);
            }
        }
        values.clone_into(&mut self.previous);
    }
}

impl Source for Random<'_, '_> {
    fn values(&mut self, ask: &Ask<'_>) -> Result<Run, String> {
        let (low, high) = ask.advised.clone().into_inner();
        if ask.is_count && ask.name.form == Form::Number && high >= 0 {
            // A count that may be negative can only be one with an offset, as in `a[n+5]`.
            let spread = usize::try_from(high.abs_diff(low.min(0))).unwrap_or(usize::MAX);
            return Ok(smallvec![low.min(0).saturating_add_unsigned(self.count(
                ask,
                low.max(0) as usize,
                spread,
            ) as u64)]);
        }
        let (least, most) = ask.lengths.clone().into_inner();
        // A pattern must be well short of its text to be in it twice.
        let is_pattern = least < most
            && ask.rows == 1
            && !self.draw.is_full()
            && self.previous.len() > 3
            && self.draw.one_in(2);
        let longest = if is_pattern {
            (self.previous.len() * 2 / 3).clamp(least, high as usize)
        } else {
            high as usize
        };
        let length = if least == most { least } else { self.count(ask, least, longest) };
        let mut values = match ask.domain {
            Domain::Characters(class) => self.word(ask, class, length),
            Domain::Parents => graph::parents(self.draw, length + 1, self.wish.paths)
                .map(|parent| i64::from(parent) + 1)
                .collect(),
            Domain::Permutation if self.draw.one_in(2) => {
                let mut values: Run = (1..=length as i64).collect();
                match self.draw.one_in(4) {
                    true => values.rotate_left(self.draw.edgy(0..=length)),
                    false => self.draw.shuffle(&mut values),
                }
                values
            }
            _ => self.numbers(ask, length),
        };
        if ask.name.form != Form::Number {
            self.quote(ask, &mut values);
        }
        conform(ask, &mut values);
        Ok(values)
    }

    fn choices(&mut self, count: usize, _: Option<&Row>) -> Range<usize> {
        let choice = match self.favourite {
            Some(favourite) if !self.draw.one_in(5) => favourite % count,
            _ => self.draw.below(count),
        };
        choice..choice + 1
    }

    fn start_graph(&mut self, kind: GraphKind, vertices: usize, edges: usize) {
        self.edges = graph::random(self.draw, kind, vertices, edges, self.wish.paths).into_iter();
    }

    fn edge(&mut self, _: Option<&Row>) -> Result<[i64; 2], String> {
        self.edges.next().map(|edge| edge.map(i64::from)).ok_or_else(String::new)
    }

    fn retries(&self, item: &Item) -> usize {
        if matches!(item.kind, Kind::Values(_)) { 24 } else { 2 }
    }
}
