//! Takes a walk's values from a [`Draw`] that goes through all its choices. Each choice is as narrow
//! as the rules allow, so that few draws are spent on inputs that are not legal.

use std::ops::Range;

use twincheck::__private::choice::{Choice, Kind, Site};
use twincheck::Draw;

use super::ast::{Domain, GraphKind};
use super::interval::Interval;
use super::names::Candidates;
use super::outlook::Totals;
use super::supplier::{Request, Run, Supplier};
use super::violation::Violation;

pub(super) struct Enumerated<'a, 'b> {
    draw: &'a mut Draw<'b>,
    /// The user's cap on lengths and counts.
    max_size: i128,
    /// Of the current graph.
    edges: Vec<[i64; 2]>,
}

impl<'a, 'b> Enumerated<'a, 'b> {
    pub(super) fn new(draw: &'a mut Draw<'b>, max_size: usize) -> Self {
        Enumerated { draw, max_size: max_size as i128, edges: Vec::new() }
    }

    fn choose(&mut self, options: Option<Interval>) -> Result<i64, Violation> {
        let Interval { low, high } =
            options.filter(|it| !it.is_empty()).ok_or(Violation::DeadEnd)?;
        let mut is_given_up = false;
        let request = Choice::request(Site::default(), Kind::Number, low, high);
        let chosen = self.draw.choose(request, |_| {
            // Chance is asked only once the choices have proved too many.
            is_given_up = true;
            low
        });
        if is_given_up { Err(Violation::DeadEnd) } else { Ok(chosen as i64) }
    }

    /// One of `options` that is not `taken`.
    fn choose_new(&mut self, options: Option<Interval>, taken: &[i64]) -> Result<i64, Violation> {
        let options = options.ok_or(Violation::DeadEnd)?;
        let mut taken: Vec<i64> =
            taken.iter().copied().filter(|&value| options.contains(value.into())).collect();
        taken.sort_unstable();
        let rank =
            self.choose(Some(Interval::new(options.low, options.high - taken.len() as i128)))?;
        Ok(taken.iter().fold(rank, |value, &taken| value + i64::from(taken <= value)))
    }

    fn capped(&self, counts: Interval) -> Interval {
        Interval::new(counts.low, counts.high.min(self.max_size).max(counts.low))
    }

    /// The value that follows `before`, with `after` more to come.
    fn element(
        &mut self,
        request: &Request<'_>,
        before: &[i64],
        after: i128,
    ) -> Result<i64, Violation> {
        if let Some(&fixed) = request.fixed.get(before.len()) {
            return Ok(fixed);
        }
        let (mut options, distinct) = (request.each(), request.domain.is_distinct());
        match request.domain {
            Domain::Characters(class) => {
                return Ok(
                    class[self.choose(Some(Interval::new(0, class.len() as i128 - 1)))? as usize]
                );
            }
            Domain::Parents => options.high = before.len() as i128 + 1,
            Domain::Numbers { sorted: true, .. } => {
                options.low = before
                    .last()
                    .map_or(options.low, |&last| i128::from(last) + i128::from(distinct));
                options.high -= after * i128::from(distinct);
            }
            Domain::Numbers { .. } if request.is_count => options = self.capped(options),
            Domain::Numbers { .. } | Domain::Permutation | Domain::OneOf(_) => {}
        }
        let others = request
            .outlook
            .totals_of(before)
            .and(Totals::any(Interval::point(after), request.each()));
        let allows =
            |value| request.outlook.allows(others.and(Totals::any(Interval::point(1), value)));
        self.choose_new(options.narrowed(allows), if distinct { before } else { &[] })
    }
}

impl Supplier for Enumerated<'_, '_> {
    fn values(&mut self, request: &Request<'_>) -> Result<Run, Violation> {
        let lengths =
            Interval::new(*request.lengths.start() as i128, *request.lengths.end() as i128);
        let allows = |length| request.outlook.allows(request.totals(length));
        let length = self.choose(self.capped(lengths).narrowed(allows))?;
        let mut values = Run::new();
        for after in (0..length).rev() {
            values.push(self.element(request, &values, after.into())?);
        }
        Ok(values)
    }

    fn pick(&mut self, _: &Request<'_>, candidates: Candidates<'_>) -> Result<usize, Violation> {
        Ok(self.choose(Some(Interval::new(0, candidates.len() as i128 - 1)))? as usize)
    }

    fn alternatives(&mut self, _: usize, count: usize) -> Range<usize> {
        let chosen = self.choose(Some(Interval::new(0, count as i128 - 1))).unwrap_or(0) as usize;
        chosen..chosen + 1
    }

    fn start_graph(&mut self, _: GraphKind, _: usize, _: usize) -> Result<(), Violation> {
        self.edges.clear();
        Ok(())
    }

    fn edge(&mut self, _: usize, kind: GraphKind, vertices: usize) -> Result<[i64; 2], Violation> {
        let from = self.choose(Some(Interval::new(1, vertices as i128)))?;
        let other_end = |&[start, end]: &[i64; 2]| match () {
            () if start == from => Some(end),
            () => (end == from && !kind.has_both_ways()).then_some(start),
        };
        let joined = self.edges.iter().filter_map(other_end).filter(|_| !kind.has_repeats);
        let taken: Vec<i64> = joined.chain((!kind.has_loops).then_some(from)).collect();
        let least = if kind.is_ordered { from.into() } else { 1 };
        let edge = [from, self.choose_new(Some(Interval::new(least, vertices as i128)), &taken)?];
        self.edges.push(edge);
        Ok(edge)
    }
}
