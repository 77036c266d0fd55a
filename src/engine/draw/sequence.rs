//! Sequences whose items a draw knows of, so that the shrinker can delete and move them whole.

use std::ops::RangeInclusive;

use super::arrange::Arrangement;
use super::trace::sort_places;
use super::{Choice, Draw, Kind};

impl Draw<'_> {
    /// A sequence of `item`s. A random one comes in some [`Arrangement`], and is recorded as if its
    /// items had been drawn in that order.
    #[track_caller]
    pub(crate) fn sequence<T: Clone>(
        &mut self,
        lengths: RangeInclusive<usize>,
        item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let length = self.length(lengths);
        self.arranged_items(length, item)
    }

    /// The items of a [`sequence`](Self::sequence), for a length that was the last choice.
    pub(crate) fn arranged_items<T: Clone>(
        &mut self,
        length: usize,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        if !self.is_random() {
            return self.items(length, item);
        }
        let arrangement = Arrangement::random(&mut self.random, length);
        if self.recording.is_none() && !arrangement.sorts() {
            let pool = self.items(arrangement.pool_size, item)?;
            return Some(arrangement.apply(&mut self.random, pool, |_| ()));
        }
        let (outer, mut bounds) = (self.recording.replace(Vec::new()), vec![0]);
        let pool = self.items(arrangement.pool_size, |draw| {
            item(draw).inspect(|_| bounds.push(draw.recorded().len()))
        });
        let choices = std::mem::replace(&mut self.recording, outer).unwrap_or_default();
        let pool = pool?;
        Some(
            self.arrange(&arrangement, &choices, &bounds)
                .into_iter()
                .map(|at| pool[at].clone())
                .collect(),
        )
    }

    /// What [`arranged_items`](Self::arranged_items) would make of single integers, if they are
    /// random and are not being recorded.
    #[inline]
    pub(crate) fn unrecorded_integers<T: Copy + Ord>(
        &mut self,
        range: RangeInclusive<i128>,
        length: usize,
        narrow: impl Fn(i128) -> T,
    ) -> Option<Vec<T>> {
        if !self.is_random() || self.recording.is_some() {
            return None;
        }
        let arrangement = Arrangement::random(&mut self.random, length);
        let mut pool = Vec::with_capacity(length);
        self.random.integers(range, arrangement.pool_size, &mut pool, narrow);
        Some(arrangement.apply(&mut self.random, pool, <[T]>::sort_unstable))
    }

    /// Gives the order of the items whose `choices` lie between `bounds`, and records them in it.
    /// Items are sorted by their choices, so that their type needs no order of its own.
    fn arrange(
        &mut self,
        arrangement: &Arrangement,
        choices: &[Choice],
        bounds: &[usize],
    ) -> Vec<usize> {
        let own = |at: usize| &choices[bounds[at]..bounds[at + 1]];
        let values = |at| own(at).iter().filter(|it| it.kind != Kind::Length).map(|it| it.value);
        let sort = |order: &mut [usize]| sort_places(order, &|a, b| values(a).cmp(values(b)));
        let order = arrangement.apply(&mut self.random, (0..bounds.len() - 1).collect(), sort);
        if let Some(trace) = &mut self.recording {
            trace.extend(order.iter().flat_map(|&at| own(at)));
        }
        order
    }

    /// The items of the sequence whose length was the last choice.
    #[inline]
    pub(crate) fn items<T>(
        &mut self,
        count: usize,
        mut item: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let mut items = Vec::with_capacity(count);
        self.enter_sequence();
        let drawn = (0..count).try_for_each(|_| {
            self.start_item();
            item(self).map(|item| items.push(item))
        });
        self.leave_sequence();
        drawn.map(|()| items)
    }

    /// Records items of one choice each that stand in a fuzzer's bytes, and may be fewer than the
    /// last choice said.
    pub(crate) fn record_spelt_items(
        &mut self,
        request: Choice,
        values: impl Iterator<Item = i128>,
    ) {
        let depth = self.depth.wrapping_add(1);
        let Some(trace) = &mut self.recording else { return };
        let start = trace.len();
        trace.extend(values.map(|value| Choice { value, depth, starts_item: true, ..request }));
        if let Some([length, items @ ..]) = trace.get_mut(start.wrapping_sub(1)..) {
            length.value = items.len() as i128;
        }
    }

    pub(crate) fn enter_sequence(&mut self) {
        self.depth = self.depth.wrapping_add(1);
    }

    pub(crate) fn start_item(&mut self) {
        self.starts_item = true;
    }

    pub(crate) fn leave_sequence(&mut self) {
        (self.depth, self.starts_item) = (self.depth.wrapping_sub(1), false);
    }

    /// Draws until `attempt` gives something, and records only that last time. Choices that are
    /// supplied get one try.
    pub(crate) fn retry<T>(
        &mut self,
        tries: usize,
        mut attempt: impl FnMut(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let (start, starts_item) = (self.recorded().len(), self.starts_item);
        (0..if self.is_random() { tries } else { 1 }).find_map(|_| {
            self.recording.iter_mut().for_each(|trace| trace.truncate(start));
            self.starts_item = starts_item;
            attempt(self)
        })
    }

    /// The choices so far, if they are being recorded. A generator that fixes the values that it
    /// was given, by sorting them say, fixes them here too.
    pub(crate) fn recorded(&mut self) -> &mut [Choice] {
        self.recording.as_deref_mut().unwrap_or_default()
    }
}
