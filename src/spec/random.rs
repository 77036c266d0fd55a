//! Draws the values of one input. Sizes and magnitudes are chosen apart, so that an overflow can
//! show on a short array.

use std::ops::Range;

use smallvec::smallvec;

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

pub(super) struct Random<'a, 'b> {
    draw: &'a mut Draw<'b>,
    size: usize,
    /// The user's cap, which not even edge counts may pass.
    max_size: usize,
    /// Whether counts of rows take their least, leaving a limited sum to one row.
    few_rows: bool,
    /// What most values of this input follow; all of them, if it is `forced`.
    scale: Scale,
    forced: bool,
    /// Chooses the letters, so that all strings of one input share them.
    palette_seed: u64,
    /// The one alternative that most rows take, if any.
    favourite: Option<usize>,
    /// The latest array or string, which the next may quote.
    previous: Vec<i64>,
    edges: std::vec::IntoIter<Edge>,
}

impl<'a, 'b> Random<'a, 'b> {
    pub(super) fn new(
        draw: &'a mut Draw<'b>,
        size: usize,
        max_size: usize,
        forced: Option<Scale>,
        few_rows: bool,
    ) -> Self {
        Random {
            scale: forced.unwrap_or_else(|| draw.new_scale()),
            forced: forced.is_some(),
            palette_seed: draw.below(1 << 30) as u64,
            favourite: draw.one_in(5).then(|| draw.below(60)),
            previous: Vec::new(),
            edges: Vec::new().into_iter(),
            draw,
            size,
            max_size,
            few_rows,
        }
    }

    fn count(&mut self, ask: &Ask<'_>, least: usize, most: usize) -> usize {
        let cap = match ask.name.edges_of {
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
            true if self.few_rows && ask.name.counts_rows && ask.rows == 1 => {
                least.max(1).min(most)
            }
            true => least + spread,
            false => self.draw.edgy(least..=least + spread),
        }
    }

    fn numbers(&mut self, ask: &Ask<'_>, length: usize) -> Run {
        let (low, high) = (i128::from(*ask.advised.start()), i128::from(*ask.advised.end()));
        let is_position =
            !ask.name.bounded_by.is_empty() || matches!(ask.domain, Domain::Permutation);
        let scale = match self.draw.below(8) {
            _ if self.forced && ask.attempt == 0 => self.scale,
            0..=4 if is_position || high - low < 10 => Scale::Uniform,
            0..=5 if ask.attempt == 0 => self.scale,
            _ => self.draw.new_scale(),
        };
        let element = |draw: &mut Draw<'_>| Some(draw.integer_at(scale, low..=high) as i64);
        match ask.name.form {
            Form::Number => element(self.draw).into_iter().collect(),
            _ => arranged(self.draw, length, element).unwrap_or_default().into(),
        }
    }

    fn text(&mut self, ask: &Ask<'_>, class: &[i64], length: usize) -> Run {
        let shared = if ask.attempt == 0 && !self.draw.one_in(16) {
            self.palette_seed
        } else {
            self.draw.below(1 << 30) as u64
        };
        let mut chooser = Draw::seeded(shared, 0);
        let (colours, from_front) =
            (chooser.pick(&[1, 2, 2, 2, 2, 3, 3, 4, usize::MAX]), chooser.one_in(2));
        let palette: Vec<i64> = match self.scale {
            Scale::Uniform if self.forced => class.to_vec(),
            _ if from_front || colours >= class.len() => class[..colours.min(class.len())].to_vec(),
            _ => (0..colours).map(|_| class[chooser.edgy(0..=class.len() - 1)]).collect(),
        };
        arranged(self.draw, length, |draw| Some(draw.pick(&palette))).unwrap_or_default().into()
    }

    /// Sometimes copies in a stretch of the previous array or string, as a pattern or a twin would.
    fn quote(&mut self, ask: &Ask<'_>, values: &mut [i64]) {
        let length = values.len().min(self.previous.len());
        if !self.draw.is_full() && self.draw.one_in(6) {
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
        let length = if least == most { least } else { self.count(ask, least, high as usize) };
        let mut values = match ask.domain {
            Domain::Characters(class) => self.text(ask, class, length),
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
        self.edges = graph::random(self.draw, kind, vertices, edges).into_iter();
    }

    fn edge(&mut self, _: Option<&Row>) -> Result<[i64; 2], String> {
        self.edges.next().map(|edge| edge.map(i64::from)).ok_or_else(String::new)
    }

    fn retries(&self, item: &Item) -> usize {
        if matches!(item.kind, Kind::Values(_)) { 24 } else { 2 }
    }
}
