//! Sequences whose items a draw knows of, so that the shrinker can delete and move them whole.

use std::ops::RangeInclusive;

use super::draw::Draw;
use super::supply::SuppliedRun;
use super::trace::{Choice, Kind, Site};
use crate::values::sizes::mostly_short;

use crate::support::sort_places;
use crate::values::Run;
use crate::values::edits;
use crate::values::sequences::Arrangement;

/// A place in the structure of an input.
pub enum Boundary {
    /// The items of the sequence whose length was the last choice begin.
    Start,
    /// The next choice is the first of an item.
    Item,
    End,
}

/// Goes between the values of a [`Run`] and the choices that stand for them.
pub(crate) trait Numbering {
    fn choice(&self, value: i64, item: &Choice) -> i128;

    fn value(&self, choice: i128) -> i64;

    fn values(&self, choices: &[Choice], item: &Choice) -> Vec<i64> {
        choices.iter().map(|choice| self.value(item.nearest_legal(choice.value))).collect()
    }
}

/// Each value is its own choice, wrapped to 64 bits.
pub(crate) struct AsIs;

impl Numbering for AsIs {
    /// The least integer from the item's least that wraps to `value`.
    #[inline]
    fn choice(&self, value: i64, item: &Choice) -> i128 {
        item.low + i128::from(value.wrapping_sub(item.low as i64) as u64)
    }

    #[inline]
    fn value(&self, choice: i128) -> i64 {
        choice as i64
    }
}

/// Draws one item and keeps it, or gives `None` to reject the whole input.
type Item<'f, 'a> = dyn FnMut(&mut Draw<'a>) -> Option<()> + 'f;

#[doc(hidden)]
impl<'a> Draw<'a> {
    pub fn mark(&mut self, boundary: Boundary) {
        self.starts_item = matches!(boundary, Boundary::Item);
        self.sampler.depth = match boundary {
            Boundary::Start => self.sampler.depth.wrapping_add(1),
            Boundary::Item => self.sampler.depth,
            Boundary::End => self.sampler.depth.wrapping_sub(1),
        };
    }

    /// The items of the sequence whose length was the last choice, in the order drawn.
    pub(crate) fn items(&mut self, count: usize, item: &mut Item<'_, 'a>) -> Option<()> {
        self.mark(Boundary::Start);
        let outer_turns = self.turns;
        let drawn = (0..count).try_for_each(|_| {
            self.mark(Boundary::Item);
            self.turns = 0;
            item(self)
        });
        self.turns = outer_turns;
        self.mark(Boundary::End);
        drawn
    }

    /// Likewise, but a random sequence comes in some [`Arrangement`]. It is recorded as if its items
    /// had been drawn in that order.
    pub(crate) fn sequence<T: Clone>(
        &mut self,
        length: usize,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let (mut pool, mut order) = (Vec::new(), None);
        self.arrange(length, &mut order, &mut |draw| {
            pool.push(item(draw)?);
            Some(())
        })?;
        let Some(order) = order else { return Some(pool) };
        let mut items = Vec::new();
        for at in order {
            items.push(pool[at].clone());
        }
        Some(items)
    }

    /// Draws a pool of items. Unless they stay as drawn, `order` gets the place in the pool of each
    /// item of the sequence. They are sorted by their choices, so their type needs no order of its own.
    fn arrange(
        &mut self,
        length: usize,
        order: &mut Option<Vec<usize>>,
        item: &mut Item<'_, 'a>,
    ) -> Option<()> {
        if self.supply.as_ref().is_some_and(|supply| !supply.is_random()) {
            return self.items(length, item);
        }
        let arrangement = Arrangement::random(&mut self.sampler.random, length);
        let needs_choices = self.recording.is_some() || arrangement.sorts();
        let outer = std::mem::replace(&mut self.recording, needs_choices.then(Vec::new));
        let (outer_rows, mut bounds) = (self.sampler.rows, vec![0]);
        self.sampler.rows = outer_rows.saturating_mul(length);
        let outer_copies = self.sampler.copies;
        self.sampler.copies =
            outer_copies.saturating_mul(length.div_ceil(arrangement.pool_size.max(1)));
        let drawn = self.items(arrangement.pool_size, &mut |draw| {
            item(draw)?;
            bounds.extend(draw.recording.as_ref().map(Vec::len));
            Some(())
        });
        (self.sampler.rows, self.sampler.copies) = (outer_rows, outer_copies);
        let choices = std::mem::replace(&mut self.recording, outer).unwrap_or_default();
        drawn?;

        let own = |at: usize| &choices[bounds[at]..bounds[at + 1]];
        let values = |at| {
            own(at).iter().filter(|choice| choice.kind != Kind::Length).map(|choice| choice.value)
        };
        let sort = |places: &mut [usize]| sort_places(places, &|a, b| values(a).cmp(values(b)));
        let places = (0..arrangement.pool_size).collect();
        let places = arrangement.apply(&mut self.sampler.random, places, sort);
        if let Some(trace) = &mut self.recording {
            trace.extend(places.iter().flat_map(|&at| own(at)));
        }
        *order = (!places.iter().copied().eq(0..arrangement.pool_size)).then_some(places);
        Some(())
    }

    /// A whole sequence of single values at once, if chance or a variation is to decide it. If not, it draws
    /// nothing. The trace gets the length, and then a request like `item` for each value.
    pub(crate) fn run(
        &mut self,
        site: Site,
        lengths: RangeInclusive<usize>,
        run: Run<'_>,
        item: Choice,
        numbering: &dyn Numbering,
    ) -> Option<&[i64]> {
        let item = Choice { depth: self.sampler.depth.wrapping_add(1), starts_item: true, ..item };
        let (least, most) = lengths.clone().into_inner();
        let length = Choice {
            depth: self.sampler.depth,
            starts_item: self.starts_item,
            ..Choice::request(site, Kind::Length, least as i128, most as i128)
        };
        let mut supply = self.supply.take();
        let supplied = match supply.as_mut().map(|supply| supply.run(&length)) {
            Some(None) => {
                self.supply = supply;
                return None;
            }
            supplied => supplied.flatten(),
        };
        let length = self.length_at(site, lengths, |sampler, lengths| match supplied {
            None => sampler.run_length(run, lengths),
            Some(SuppliedRun::New) => {
                let lengths = mostly_short(&mut sampler.random, lengths);
                sampler.run_length(run, lengths)
            }
            Some(SuppliedRun::Edited(choices, count)) => {
                let mut values = numbering.values(choices, &item);
                edits::fit(&mut sampler.random, run, &mut values, &lengths);
                (0..count)
                    .for_each(|_| edits::edit(&mut sampler.random, run, &mut values, &lengths));
                sampler.prepare(values)
            }
        });
        self.supply = supply;
        let values = self.sampler.run(run, length, least == most);
        if let Some(trace) = &mut self.recording {
            trace.extend(
                values
                    .iter()
                    .map(|&value| Choice { value: numbering.choice(value, &item), ..item }),
            );
        }
        Some(values)
    }

    /// Records the items that were [read](Self::read_bytes) from a fuzzer's bytes. They may be fewer
    /// than the last choice said.
    pub(crate) fn record_items(&mut self, item: Choice, values: impl Iterator<Item = i128>) {
        let depth = self.sampler.depth.wrapping_add(1);
        let Some(trace) = &mut self.recording else { return };
        let start = trace.len();
        trace.extend(values.map(|value| Choice { value, depth, starts_item: true, ..item }));
        if let Some([length, items @ ..]) = trace.get_mut(start.wrapping_sub(1)..) {
            length.value = items.len() as i128;
        }
    }

    /// Draws until `attempt` gives something, and records only that last time. Choices that are not
    /// random get one try.
    pub(crate) fn retry<T>(
        &mut self,
        tries: usize,
        mut attempt: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let (start, starts_item) = (self.recording.as_ref().map_or(0, Vec::len), self.starts_item);
        let longest = self.footprint.longest;
        let is_random = self.supply.as_ref().is_none_or(|supply| supply.is_random());
        for _ in 0..if is_random { tries } else { 1 } {
            if let Some(trace) = &mut self.recording {
                trace.truncate(start);
            }
            (self.starts_item, self.footprint.longest) = (starts_item, longest);
            if let Some(value) = attempt(self) {
                return Some(value);
            }
        }
        None
    }
}
