//! Changes drawn values until the conditions on their least, greatest, variety and sum can hold.
//! Each of those is settled in turn, and each is met in several ways.

use std::collections::HashSet;

use twincheck::__private::values::totals::Split;
use twincheck::__private::values::{Random, Scale, integers};

use crate::spec::ast::{Aggregate, Domain};
use crate::spec::interval::Interval;
use crate::spec::outlook::Totals;
use crate::spec::supplier::Request;

/// Guesses at an unused value, before the rest are gone through in order.
const GUESSES: usize = 8;

/// `drawn` if it is allowed. Otherwise a value that is, from what `draw` gives within their bounds.
pub(super) fn settle(
    drawn: i128,
    options: Interval,
    allows: impl Fn(Interval) -> bool,
    draw: impl FnOnce(Interval) -> i128,
) -> i128 {
    if options.contains(drawn) && allows(Interval::point(drawn)) {
        return drawn;
    }
    let Some(room) = options.narrowed(&allows) else { return drawn };
    Interval::new(draw(room).clamp(room.low, room.high), room.high).floor_by(allows)
}

pub(super) struct Fitter<'a> {
    pub(super) random: &'a mut Random,
    pub(super) request: &'a Request<'a>,
    /// Whether a sum should leave the later rows as much as this one takes.
    pub(super) shares_evenly: bool,
    /// What most sums of this input follow.
    pub(super) split: Split,
}

impl Fitter<'_> {
    pub(super) fn fit(&mut self, values: &mut [i64]) {
        let (request, drawn) = (self.request, self.request.outlook.totals_of(values));
        let mut totals = request.totals(drawn.length);
        let min = self.aim(Aggregate::Min, drawn, &mut totals, |totals| &mut totals.min);
        totals.max.low = totals.max.low.max(totals.min.low);
        let max = self.aim(Aggregate::Max, drawn, &mut totals, |totals| &mut totals.max);
        let each = Interval::new(totals.min.low, totals.max.high);
        if each.is_empty() {
            return;
        }
        totals.sum = totals.sum.meet(Totals::within(request.domain, drawn.length, each).sum);
        totals.fresh.high = totals.fresh.high.min(each.width());
        let fresh = self.aim(Aggregate::Distinct, drawn, &mut totals, |totals| &mut totals.fresh);
        let sum = self.aim(Aggregate::Sum, drawn, &mut totals, |totals| &mut totals.sum);

        // The first few values hold the least and the greatest, and the others make up the rest.
        let is_free = matches!(request.domain, Domain::Numbers { .. });
        let range = each.low as i64..=each.high as i64;
        let mut places: Vec<usize> = (0..values.len()).collect();
        self.random.shuffle(&mut places);
        let mut work: Vec<i64> = places.iter().map(|&at| values[at]).collect();
        for value in work.iter_mut().filter(|value| is_free && !range.contains(value)) {
            *value = self.random.uniform(each.low, each.high) as i64;
        }
        let ends = [min, max].into_iter().flatten().filter(|_| is_free);
        let pinned = work.iter_mut().zip(ends).map(|(value, end)| *value = end as i64).count();
        let is_all_different = request.domain.is_distinct() || fresh == Some(values.len() as i128);
        if let Some(fresh) = fresh.filter(|_| !request.domain.is_distinct()) {
            self.set_variety(&mut work, fresh as usize, each);
        }
        if let Some(sum) = sum.filter(|_| is_free) {
            let (ends, rest) = work.split_at_mut(pinned);
            let sum = sum - ends.iter().map(|&it| i128::from(it)).sum::<i128>();
            let taken = |end: Option<i128>| i128::from(is_all_different && end.is_some());
            let each = Interval::new(each.low + taken(min), each.high - taken(max));
            self.set_sum(rest, sum, each, is_all_different);
        }
        places.iter().zip(work).for_each(|(&at, value)| values[at] = value);
        request.conform(values, range);
    }

    /// Settles one part of `totals`, if a condition is about it.
    fn aim(
        &mut self,
        function: Aggregate,
        mut drawn: Totals,
        totals: &mut Totals,
        part: fn(&mut Totals) -> &mut Interval,
    ) -> Option<i128> {
        let (request, known) = (self.request, *totals);
        if !request.name.aggregates.contains(&function) {
            return None;
        }
        let with = |value| {
            let mut assumed = known;
            *part(&mut assumed) = value;
            assumed
        };
        let mut options = *part(totals);
        if function == Aggregate::Sum && self.shares_evenly {
            options = fair_share(options, |range| request.outlook.allows_in_every_row(with(range)));
        }
        let first = part(&mut drawn).low;
        let draw = |room: Interval| {
            let scale =
                self.random.pick(&[Scale::Uniform, Scale::Uniform, Scale::Low, Scale::High]);
            // A limit is best met at its edge.
            let is_at_edge = self.random.purpose.fills_size() || self.random.one_in(3);
            if is_at_edge {
                first
            } else {
                integers::at_scale(self.random, scale, room.low, room.high)
            }
        };
        let aim = settle(first, options, |range| request.outlook.allows(with(range)), draw);
        *part(totals) = Interval::point(aim);
        Some(aim)
    }

    /// Makes `wanted` of the different values new to the name. Earlier places keep theirs.
    fn set_variety(&mut self, values: &mut [i64], wanted: usize, each: Interval) {
        let (outlook, earlier) = (self.request.outlook, self.request.outlook.earlier());
        let mut kept = HashSet::new();
        for at in 0..values.len() {
            let missing = wanted - kept.len();
            let is_new = |value: &i64| outlook.is_fresh(*value) && !kept.contains(value);
            if !is_new(&values[at]) && missing >= values.len() - at {
                values[at] = self.unused(each, is_new).unwrap_or(values[at]);
            } else if is_new(&values[at]) && missing == 0 && at + earlier.len() > 0 {
                let place = self.random.below(at + earlier.len());
                values[at] = if place < at { values[place] } else { earlier[place - at] };
            }
            if kept.len() < wanted && outlook.is_fresh(values[at]) {
                kept.insert(values[at]);
            }
        }
    }

    fn unused(&mut self, each: Interval, is_new: impl Fn(&i64) -> bool) -> Option<i64> {
        let class =
            if let Domain::Characters(class) = self.request.domain { Some(class) } else { None };
        let width = class.map_or(each.width(), |class| class.len() as i128);
        let value_at =
            |place: i128| class.map_or((each.low + place) as i64, |class| class[place as usize]);
        let guesses: [i128; GUESSES] = std::array::from_fn(|_| self.random.uniform(0, width - 1));
        let in_order = (guesses[0]..width).chain(0..guesses[0]);
        guesses.into_iter().chain(in_order).map(value_at).find(is_new)
    }

    /// Values that must all differ are a sorted run with one more added to each than to the last.
    fn set_sum(&mut self, values: &mut [i64], sum: i128, each: Interval, is_all_different: bool) {
        let (count, step) = (values.len() as i128, i128::from(is_all_different));
        let room = each.width() - 1 - step * (count - 1);
        let spare = sum - count * each.low - step * count * (count - 1) / 2;
        let is_met = values.iter().map(|&it| i128::from(it)).sum::<i128>() == sum;
        if is_met && !is_all_different || room < 0 || !(0..=room * count).contains(&spare) {
            return;
        }
        // Where most of the room is to be taken, it is the gaps that are shared out.
        let is_mirrored = 2 * spare > room * count;
        let mirror = |part: i128, whole: i128| if is_mirrored { whole - part } else { part };
        let drawn =
            values.iter().map(|&it| mirror((i128::from(it) - each.low).clamp(0, room), room));
        let mut parts = self.split().parts(
            self.random,
            &Vec::from_iter(drawn),
            mirror(spare, room * count),
            room,
        );
        parts.iter_mut().for_each(|part| *part = mirror(*part, room));
        if is_all_different {
            parts.sort_unstable();
        }
        for ((value, part), rank) in values.iter_mut().zip(parts).zip(0..) {
            *value = (each.low + part + step * rank) as i64;
        }
    }

    fn split(&mut self) -> Split {
        match self.random.purpose.fills_size() {
            true => Split::Scaled,
            false if self.request.attempt > 0 || self.random.one_in(2 * self.request.rows) => {
                Split::any(self.random)
            }
            false => self.split,
        }
    }
}

/// What each row would have to take for all to take the same, rounded either way.
pub(super) fn fair_share(
    options: Interval,
    allows_in_every_row: impl Fn(Interval) -> bool,
) -> Interval {
    if !allows_in_every_row(options) {
        return options;
    }
    // The total may not divide evenly among the rows, so that no single share meets it. Each bound
    // is therefore sought on its own, and the two may cross.
    let least =
        options.floor_by(|range| allows_in_every_row(Interval::new(options.low, range.high)));
    let most =
        options.ceiling_by(|range| allows_in_every_row(Interval::new(range.low, options.high)));
    Interval::new(least.min(most), least.max(most))
}
