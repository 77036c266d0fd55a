//! Whether the rest of an input could still keep the rules, if the next item took certain values.
//!
//! It goes over what is left of the spec with bounds in place of values. A "no" is certain, and a
//! "yes" is not. So a supplier may leave out all that it refuses, and the walk checks the rest.

use std::collections::HashSet;

use smallvec::{SmallVec, smallvec};

use super::ast::{
    Aggregate, Bounds, Comparison, Condition, Domain, Expr, Graph, Item, Kind, NameId, Options,
    Repeat, Spec, Term, Values,
};
use super::interval::Interval;
use super::names::Names;

const NONE: Interval = Interval::point(0);
const ONCE: Interval = Interval::point(1);

/// What is known of a run of values.
#[derive(Clone, Copy)]
pub(super) struct Totals {
    pub(super) length: Interval,
    pub(super) sum: Interval,
    /// How many different values it adds to those that its name has stood for.
    pub(super) fresh: Interval,
    /// Of no values, these are beyond every value.
    pub(super) min: Interval,
    pub(super) max: Interval,
}

impl Totals {
    const EMPTY: Totals = Totals {
        length: NONE,
        sum: NONE,
        fresh: NONE,
        min: Interval::point(i128::MAX),
        max: Interval::point(i128::MIN),
    };

    /// Any values at all from `each`.
    pub(super) fn any(length: Interval, each: Interval) -> Totals {
        Totals { length: ONCE, sum: each, fresh: Interval::new(0, 1), min: each, max: each }
            .times(length)
    }

    /// As a `domain` allows.
    pub(super) fn within(domain: &Domain, length: Interval, each: Interval) -> Totals {
        let mut totals = Totals::any(length, each);
        if let Domain::Characters(class) = domain {
            totals.fresh.high = totals.fresh.high.min(class.len() as i128);
        }
        if domain.is_distinct() && length.low > 0 {
            let gaps = length.low - 1;
            let spread = gaps.saturating_mul(length.low) / 2;
            totals.sum = totals.sum + Interval::new(spread, -spread);
            totals.min = totals.min + Interval::new(0, -gaps);
            totals.max = totals.max + Interval::new(gaps, 0);
        }
        totals
    }

    pub(super) fn and(self, other: Totals) -> Totals {
        Totals {
            length: self.length + other.length,
            sum: self.sum + other.sum,
            fresh: self.fresh + other.fresh,
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    fn times(self, times: Interval) -> Totals {
        let or_none = |range: Interval, none: Interval| match times {
            NONE => none,
            Interval { low: 0, .. } => range.hull(none),
            _ => range,
        };
        Totals {
            length: self.length * times,
            sum: self.sum * times,
            fresh: self.fresh * times,
            min: or_none(self.min, Totals::EMPTY.min),
            max: or_none(self.max, Totals::EMPTY.max),
        }
    }
}

/// A block that the walk is in.
pub(super) struct Frame<'a> {
    pub(super) block: &'a [Item],
    /// The item that it is at.
    pub(super) at: usize,
    /// If that item has rows, how many follow the current one.
    pub(super) rows_after: usize,
}

/// The view from an item that is about to get its values.
#[derive(Clone, Copy)]
pub(super) struct Outlook<'a> {
    pub(super) spec: &'a Spec,
    pub(super) names: &'a Names<'a>,
    pub(super) frames: &'a [Frame<'a>],
    pub(super) name: NameId,
    /// How often the item has each value that is counted in it, if that is settled.
    pub(super) hits: &'a [Interval],
}

impl Outlook<'_> {
    /// False only if no input goes on this way.
    pub(super) fn allows(&self, assumed: Totals) -> bool {
        self.forecast(assumed, false).is_some()
    }

    /// Likewise, if the item is like that in all its rows from here on.
    pub(super) fn allows_in_every_row(&self, assumed: Totals) -> bool {
        self.forecast(assumed, true).is_some()
    }

    /// The values that `distinct` has counted so far for this name.
    pub(super) fn earlier(&self) -> &[i64] {
        self.distinct_depth().map_or(&[], |depth| self.names.so_far(self.name, depth))
    }

    pub(super) fn is_fresh(&self, value: i64) -> bool {
        self.distinct_depth().is_none_or(|depth| !self.names.has_had(self.name, depth, value))
    }

    fn distinct_depth(&self) -> Option<usize> {
        self.spec.names[self.name].distinct_depth.filter(|&depth| depth < self.frames.len())
    }

    pub(super) fn totals_of(&self, values: &[i64]) -> Totals {
        let exactly =
            |value: Option<&i64>, none| value.map_or(none, |&value| Interval::point(value.into()));
        let fresh = || values.iter().filter(|&&it| self.is_fresh(it)).collect::<HashSet<_>>().len();
        let length = values.len() as i128;
        Totals {
            length: Interval::point(length),
            sum: Interval::point(values.iter().map(|&it| i128::from(it)).sum()),
            fresh: self
                .distinct_depth()
                .map_or(Interval::new(0, length), |_| Interval::point(fresh() as i128)),
            min: exactly(values.iter().min(), Totals::EMPTY.min),
            max: exactly(values.iter().max(), Totals::EMPTY.max),
        }
    }

    fn forecast(&self, assumed: Totals, is_in_every_row: bool) -> Option<()> {
        if !self.spec.names[self.name].is_mentioned {
            return Some(());
        }
        let mut forecast = Forecast {
            outlook: self,
            every_row: is_in_every_row.then_some(assumed),
            latest: smallvec![None; self.spec.names.len()],
            to_come: SmallVec::new(),
            rows_entered: 0,
        };
        forecast.add(self.name, assumed, self.hits, ONCE);
        for frame in self.frames.iter().rev() {
            let item = &frame.block[frame.at];
            forecast.rows(item, Interval::point(frame.rows_after as i128))?;
            forecast.conditions(item)?;
            forecast.items(&frame.block[frame.at + 1..], ONCE)?;
        }
        Some(())
    }
}

/// One pass over what is left. A step gives `None` if a rule is sure to break.
struct Forecast<'a> {
    outlook: &'a Outlook<'a>,
    every_row: Option<Totals>,
    /// For each name that has come up since, bounds on its value.
    latest: SmallVec<[Option<Interval>; 8]>,
    to_come: SmallVec<[(NameId, Totals); 2]>,
    /// How deep it is in rows that the walk has not started.
    rows_entered: usize,
}

impl Forecast<'_> {
    fn add(&mut self, name: NameId, totals: Totals, hits: &[Interval], times: Interval) {
        let declared = &self.outlook.spec.names[name];
        self.latest[name] = Some(totals.sum);
        if !declared.aggregates.is_empty() {
            self.to_come.push((name, totals.times(times)));
        }
        for (slot, &(target, tally)) in declared.counted.iter().enumerate() {
            let hits = hits.get(slot).copied().unwrap_or(
                match Interval::new(totals.min.low, totals.max.high) {
                    each if each == Interval::point(target.into()) => totals.length,
                    each if each.contains(target.into()) => totals.length.hull(NONE),
                    _ => NONE,
                },
            );
            self.add(tally, Totals::any(ONCE, hits), &[], times);
        }
    }

    /// Items that come `times` times. If that may be never, they break no rule for sure.
    fn items(&mut self, items: &[Item], times: Interval) -> Option<()> {
        for item in items {
            let is_possible = self.item(item, times) && self.conditions(item).is_some();
            if !is_possible && times.low > 0 {
                return None;
            }
        }
        Some(())
    }

    fn item(&mut self, item: &Item, times: Interval) -> bool {
        let count = match &item.kind {
            Kind::Literal(_) => return true,
            Kind::Values(values) => return self.values(values, times),
            Kind::Repeat(repeat) => self.bounds(&repeat.count).meet(Interval::NATURAL),
            Kind::Graph(Graph { vertices, edges, kind, .. }) => {
                let Interval { low, high } = self.bounds(vertices);
                let edge_counts =
                    |vertices: i128| kind.edge_counts(vertices.clamp(0, u32::MAX.into()) as usize);
                let room = Interval::new(
                    *edge_counts(low).start() as i128,
                    *edge_counts(high).end() as i128,
                );
                self.bounds(edges).meet(room)
            }
        };
        let is_possible = !count.is_empty() && self.rows(item, count * times).is_some();
        match &item.kind {
            Kind::Repeat(repeat) if repeat.distinct && is_possible => {
                count.low
                    <= repeat
                        .choices
                        .iter()
                        .map(|body| self.variety(body))
                        .fold(0, i128::saturating_add)
            }
            _ => is_possible,
        }
    }

    /// At most how many different rows `body` can print.
    fn variety(&self, body: &[Item]) -> i128 {
        let of_item = |item: &Item| {
            let Kind::Values(values) = &item.kind else {
                return if let Kind::Literal(_) = item.kind { 1 } else { i128::MAX };
            };
            let each = match &values.domain {
                Domain::Characters(class) => class.len() as i128,
                Domain::OneOf(Options::Listed(options)) => options.len() as i128,
                Domain::OneOf(Options::Earlier { .. }) => return i128::MAX,
                _ => self.each(values).width(),
            };
            let Interval { low, high } = self.range(&values.lengths).meet(Interval::NATURAL);
            match u32::try_from(high).ok().filter(|&length| length < i128::BITS) {
                Some(high) => (low as u32..=high)
                    .map(|length| each.saturating_pow(length))
                    .fold(0, i128::saturating_add),
                None => i128::MAX,
            }
        };
        body.iter().map(of_item).fold(1, i128::saturating_mul)
    }

    fn rows(&mut self, item: &Item, times: Interval) -> Option<()> {
        let bodies = match &item.kind {
            Kind::Repeat(Repeat { choices, index, count, .. }) if times != NONE => {
                if let Some((index, first)) = index {
                    let each = self.bounds(first)
                        + Interval::new(0, self.bounds(count).high.saturating_sub(1));
                    self.add(*index, Totals::any(ONCE, each), &[], times);
                }
                &choices[..]
            }
            Kind::Graph(Graph { extras, ends, vertices, .. }) if times != NONE => {
                for &end in ends.iter().flatten() {
                    self.add(end, Totals::any(ONCE, self.bounds(vertices).hull(NONE)), &[], times);
                }
                std::slice::from_ref(extras)
            }
            _ => return Some(()),
        };
        let times = if bodies.len() > 1 { times.hull(NONE) } else { times };
        self.rows_entered += 1;
        let rows = bodies.iter().try_for_each(|body| self.items(body, times));
        self.rows_entered -= 1;
        rows
    }

    fn each(&self, values: &Values) -> Interval {
        let each = match &values.domain {
            Domain::Numbers { bounds, .. } => self.range(bounds),
            Domain::Permutation | Domain::Parents => {
                Interval::new(1, self.range(&values.lengths).high)
            }
            Domain::Characters(_) | Domain::OneOf(_) => self.outlook.spec.names[values.name].reach,
        };
        values
            .mirror
            .and_then(|mirror| mirror.diagonal)
            .map_or(each, |diagonal| each.hull(Interval::point(diagonal.into())))
    }

    fn values(&mut self, values: &Values, times: Interval) -> bool {
        let (mut length, each) =
            (self.range(&values.lengths).meet(Interval::NATURAL), self.each(values));
        if values.domain.is_distinct() || each.is_empty() {
            length.high = length.high.min(each.width());
        }
        match self.every_row.filter(|_| values.name == self.outlook.name) {
            Some(assumed) => self.add(values.name, assumed, self.outlook.hits, times),
            None => self.add(values.name, Totals::within(&values.domain, length, each), &[], times),
        }
        !length.is_empty()
    }

    fn conditions(&self, item: &Item) -> Option<()> {
        let may_hold = |Comparison { left, right, holds }: &Comparison| {
            let (left, right) = (self.bounds(left), self.bounds(right));
            let may_be =
                [left.low < right.high, !left.meet(right).is_empty(), left.high > right.low];
            holds.iter().zip(may_be).any(|(&holds, may_be)| holds && may_be)
        };
        let has_a_way = |condition: &Condition| {
            condition.ways.iter().any(|way| {
                way.iter()
                    .all(|comparison| self.is_about_first_pass(comparison) || may_hold(comparison))
            })
        };
        item.conditions.iter().all(has_a_way).then_some(())
    }

    /// Whether it may be decided in a pass that has no previous one, where it always holds.
    fn is_about_first_pass(&self, comparison: &Comparison) -> bool {
        fn has_no_previous(forecast: &Forecast<'_>, expr: &Expr) -> bool {
            match &expr.term {
                Term::Aggregate { function: Aggregate::Previous, name, depth } => {
                    forecast.previous(*name, *depth).is_none()
                }
                Term::Binary(_, left, right) => {
                    has_no_previous(forecast, left) || has_no_previous(forecast, right)
                }
                _ => false,
            }
        }
        has_no_previous(self, &comparison.left) || has_no_previous(self, &comparison.right)
    }

    /// Known only in the pass that the walk is in.
    fn previous(&self, name: NameId, depth: usize) -> Option<Interval> {
        let so_far = (self.rows_entered == 0).then(|| self.outlook.names.so_far(name, depth))?;
        let is_recorded = self.latest[name].is_none();
        so_far.iter().nth_back(is_recorded.into()).map(|&value| Interval::point(value.into()))
    }

    fn range(&self, bounds: &Bounds) -> Interval {
        Interval::new(self.bounds(&bounds.low).low, self.bounds(&bounds.high).high)
    }

    fn bounds(&self, expr: &Expr) -> Interval {
        let bounds = match &expr.term {
            Term::Constant(value) => Interval::point(*value),
            Term::Name(name) => self.latest[*name]
                .unwrap_or(Interval::point(self.outlook.names.latest(*name).into())),
            Term::Binary(operator, left, right) => {
                self.bounds(left).apply(*operator, self.bounds(right))
            }
            Term::Aggregate { function, name, depth } => self.aggregate(*function, *name, *depth),
        };
        // Only a row that never comes has a name with no value.
        if bounds.is_empty() { Interval::ANY } else { bounds }
    }

    fn aggregate(&self, function: Aggregate, name: NameId, depth: usize) -> Interval {
        let Outlook { spec, names, .. } = self.outlook;
        // Within a row, what the name has stood for so far is only a part of what is to come.
        if self.rows_entered > 0 && spec.names[name].is_in_rows {
            return Interval::ANY;
        }
        let to_come = self
            .to_come
            .iter()
            .filter(|entry| entry.0 == name)
            .fold(Totals::EMPTY, |all, entry| all.and(entry.1));
        let so_far =
            |function, none| names.aggregate(function, name, depth).map_or(none, Interval::point);
        let min = || so_far(Aggregate::Min, Totals::EMPTY.min).min(to_come.min);
        let max = || so_far(Aggregate::Max, Totals::EMPTY.max).max(to_come.max);
        match function {
            Aggregate::Length => so_far(function, NONE) + to_come.length,
            Aggregate::Sum => so_far(function, NONE) + to_come.sum,
            Aggregate::Previous => self.previous(name, depth).unwrap_or(Interval::ANY),
            Aggregate::Min => min(),
            Aggregate::Max => max(),
            Aggregate::Distinct => {
                let is_counted = spec.names[name].distinct_depth == Some(depth);
                let fresh = if is_counted { to_come.fresh } else { to_come.length.hull(NONE) };
                let room = Interval::new(min().low, max().high).width();
                let Interval { low, high } = so_far(function, NONE) + fresh;
                Interval::new(low.max(to_come.length.low.min(1)), high.min(room))
            }
        }
    }
}
