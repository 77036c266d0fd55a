//! A new input from the trace of an earlier one. The generator draws it, so it is legal whatever the edit.
//!
//! Items are moved about in a copy of the trace. Single values are changed as they are asked for, since only
//! the generator knows what is special among them.

use std::borrow::Cow;
use std::ops::Range;

use super::draw::Draw;
use super::replay::{OnMismatch, Replay};
use super::supply::{SuppliedRun, Supply};
use super::trace::{Choice, Kind, Role, Site, Trace, end_of_items};
use crate::tuning::variation::{LEAST_ROOM, MOST_ADDED, SINGLE_COST};
use crate::values::{Random, arithmetic, sizes};

/// Stands in a trace for an item that chance is to draw.
const NEW_ITEM: Site = Site(u32::MAX);

/// So many sequences are looked at for one like another.
const LIST_TRIES: usize = 4;

/// A trace that can be varied.
pub struct Original {
    trace: Trace,
    /// The places of the choices that could be otherwise, by site. A site is picked first, so that a long
    /// sequence does not take all the edits from the arguments beside it.
    columns: Vec<Vec<u32>>,
    /// For each sequence, by depth: the place of its length, where each item starts, and where the last ends.
    lists: Vec<Vec<Box<[u32]>>>,
    /// The size to draw at, which leaves room to grow.
    size: usize,
    /// About how long a variation takes to draw, in values of a run.
    pub cost: usize,
}
impl Original {
    /// `None` if there is nothing to edit, as when the trace holds only a seed.
    pub fn new(trace: Trace) -> Option<Original> {
        let (mut sites, mut columns, mut lists, mut longest) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for (at, choice) in (0..).zip(&trace).skip(1) {
            if choice.kind == Kind::Length {
                let depth = usize::from(choice.depth);
                let end = end_of_items(&trace, at as usize) as u32;
                let starts = (at + 1..end)
                    .filter(|&at| !trace[at as usize].continues_item(choice.depth + 1));
                lists.resize(lists.len().max(depth + 1), Vec::new());
                lists[depth].push([at].into_iter().chain(starts).chain([end]).collect());
            }
            if choice.role == Role::Count {
                longest = longest.max(choice.value as usize);
            }
            if choice.low < choice.high {
                let column =
                    sites.iter().rposition(|&site| site == choice.site).unwrap_or_else(|| {
                        sites.push(choice.site);
                        columns.push(Vec::new());
                        sites.len() - 1
                    });
                columns[column].push(at);
            }
        }
        // A generator that reads the size would make something else of another.
        let Choice { value, low, high, .. } = trace[0];
        let size = if low < high {
            value as usize
        } else {
            (value as usize).min(2 * longest + LEAST_ROOM)
        };
        let cost = trace.iter().map(|choice| if choice.depth == 0 { SINGLE_COST } else { 1 }).sum();
        (!columns.is_empty()).then_some(Original { trace, columns, lists, size, cost })
    }

    pub fn choices(&self) -> usize {
        self.trace.len()
    }

    fn place(&self, random: &mut Random) -> usize {
        let column = &self.columns[random.below(self.columns.len())];
        column[sizes::place(random, column.len(), 1)] as usize
    }

    /// A place whose choice is `wanted`, if a few tries find one.
    fn find(&self, random: &mut Random, wanted: impl Fn(usize, &Choice) -> bool) -> Option<usize> {
        (0..2 * self.columns.len())
            .map(|_| self.place(random))
            .find(|&at| wanted(at, &self.trace[at]))
    }

    /// Each depth is as likely as another, since the inner sequences outnumber the outer.
    fn list(&self, random: &mut Random) -> Option<List<'_>> {
        let lists = self.lists.get(random.below(self.lists.len()))?;
        let (&at, bounds) = lists.get(random.below(lists.len()))?.split_first()?;
        Some(List { trace: &self.trace, at: at as usize, bounds })
    }
}

/// A sequence in a trace.
struct List<'a> {
    trace: &'a [Choice],
    /// The place of its length.
    at: usize,
    /// Where each item starts, and where the last ends.
    bounds: &'a [u32],
}

impl List<'_> {
    fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    fn stretch(&self, random: &mut Random) -> Range<usize> {
        let width = sizes::short(random, self.len()).min(self.len());
        let start = sizes::place(random, self.len(), width);
        start..start + width
    }

    fn places(&self, items: &Range<usize>) -> Range<usize> {
        self.bounds[items.start] as usize..self.bounds[items.end] as usize
    }

    /// Whether the items of `other` could be its own.
    fn accepts(&self, other: &List<'_>) -> bool {
        let [own, theirs] =
            [self, other].map(|list| list.trace[list.places(&(0..list.len()))].first());
        self.trace[self.at].site == other.trace[other.at].site
            || own.zip(theirs).is_some_and(|(own, theirs)| own.is_like(theirs))
    }

    /// The trace with `new` in place of `items`.
    fn with(&self, items: Range<usize>, new: &[Choice]) -> Edited {
        let (places, depth) = (self.places(&items), self.trace[self.at].depth + 1);
        let mut trace = [&self.trace[..places.start], new, &self.trace[places.end..]].concat();
        let (added, old_depth) =
            (places.start..places.start + new.len(), new.first().map_or(0, |first| first.depth));
        let mut length = self.len() - items.len();
        for choice in &mut trace[added.clone()] {
            choice.depth = choice.depth - old_depth + depth;
            length += usize::from(!choice.continues_item(depth));
        }
        trace[self.at].value = length as i128;
        Edited { trace, added }
    }
}

struct Edited {
    trace: Trace,
    added: Range<usize>,
}

/// Deletes, repeats, moves or adds items, or takes them from a sequence of the `other`.
fn edit_items(random: &mut Random, original: &Original, other: &Original) -> Option<Edited> {
    let list = original.list(random)?;
    let (stretch, gap) = (list.stretch(random), sizes::place(random, list.len(), 0));
    let own = &list.trace[list.places(&stretch)];
    Some(match random.below(8) {
        0 => list.with(stretch, &[]),
        1 => list.with(gap..gap, own),
        2 => list.with(
            stretch.end..stretch.end,
            &own.repeat(sizes::short(random, MOST_ADDED.min(8 * list.len()) / own.len().max(1))),
        ),
        3..=5 => {
            let new = Choice { starts_item: true, ..Choice::pick(NEW_ITEM, 0) };
            list.with(gap..gap, &vec![new; sizes::short(random, list.len())])
        }
        _ => {
            let donor = other.list(random).filter(|donor| list.accepts(donor))?;
            let taken = donor.stretch(random);
            let (lost, taken) = if random.one_in(2) {
                (gap..gap, taken)
            } else {
                (gap..list.len(), taken.start..donor.len())
            };
            list.with(lost, &donor.trace[donor.places(&taken)])
        }
    })
}

/// Makes one sequence equal to another beside it, such as the second of two arguments to the first.
fn copy_list(random: &mut Random, original: &Original) -> Option<Edited> {
    let (list, mut others) =
        (original.list(random)?, (0..LIST_TRIES).filter_map(|_| original.list(random)));
    let depth = |list: &List<'_>| list.trace[list.at].depth;
    let donor = others
        .find(|donor| donor.at != list.at && depth(donor) == depth(&list) && list.accepts(donor))?;
    Some(list.with(0..list.len(), &donor.trace[donor.places(&(0..donor.len()))]))
}

/// Likewise for a value, or for a part that holds no sequence.
fn copy_alike(random: &mut Random, original: &Original) -> Option<Edited> {
    let (old, to) = (&original.trace, original.place(random));
    let from = original.find(random, |at, choice| at != to && choice.is_like(&old[to]))?;
    let most = if random.one_in(2) { 1 } else { from.abs_diff(to) };
    let are_alike = |(from, to): &(&Choice, &Choice)| from.is_like(to) && from.kind != Kind::Length;
    let count = old[from..].iter().zip(&old[to..]).take(most).take_while(are_alike).count();
    let mut trace = old.clone();
    (0..count).for_each(|offset| trace[to + offset].value = old[from + offset].value);
    Some(Edited { trace, added: to..to + count })
}

/// The start of one trace and the end of another. Within one trace this repeats or skips the passes of a loop.
fn cross(random: &mut Random, original: &Original, other: &Original) -> Option<Edited> {
    let end = original.place(random);
    let Choice { site, depth, .. } = original.trace[end];
    let start = other.find(random, |_, choice| (choice.site, choice.depth) == (site, depth))?;
    Some(Edited {
        trace: [&original.trace[..end], &other.trace[start..]].concat(),
        added: end..end + 1,
    })
}

/// A trace, and the places in it whose values are to change.
pub struct Variation<'a> {
    trace: Cow<'a, [Choice]>,
    changes: Vec<usize>,
    size: usize,
}

impl<'a> Variation<'a> {
    /// It may take parts of `other`.
    pub fn of(random: &mut Random, original: &'a Original, other: &Original) -> Variation<'a> {
        let edited = match random.below(10) {
            0..=2 => edit_items(random, original, other),
            3 => copy_alike(random, original),
            4 | 5 => copy_list(random, original),
            6 => cross(random, original, other),
            _ => None,
        };
        let Some(Edited { trace, added }) = edited else {
            let changes =
                (0..random.pick(&[1, 1, 1, 2, 2, 4])).map(|_| original.place(random)).collect();
            return Variation {
                trace: Cow::Borrowed(&original.trace),
                changes,
                size: original.size,
            };
        };
        let change = (!added.is_empty() && !random.one_in(3))
            .then(|| random.between(added.start..=added.end - 1));
        Variation { trace: Cow::Owned(trace), changes: Vec::from_iter(change), size: original.size }
    }

    /// The choices of the new input. `random` makes up whatever the trace lacks.
    pub fn draw(&self, mut random: Random) -> Draw<'_> {
        random.size = self.size;
        Draw::supplied(
            Varied { replay: Replay::new(&self.trace, OnMismatch::TakeAlike), variation: self },
            random,
        )
    }
}

struct Varied<'a> {
    replay: Replay<'a>,
    variation: &'a Variation<'a>,
}

impl Varied<'_> {
    /// The place of the choice that answers `request`.
    fn take(&mut self, request: &Choice) -> Option<usize> {
        let at = self.replay.take(request).and(self.replay.taken.pop().flatten())? as usize;
        (self.variation.trace[at].site != NEW_ITEM).then_some(at)
    }
}

impl Supply for Varied<'_> {
    fn answer(&mut self, request: &Choice, random: &mut Random) -> Option<i128> {
        let Choice { low, high, .. } = *request;
        let at = self.take(request)?;
        let old = request.nearest_legal(self.variation.trace[at].value);
        match request.role {
            _ if !self.variation.changes.contains(&at) => Some(old),
            Role::Count => Some(request.nearest_legal(
                old + random.pick(&[1, -1]) * sizes::short(random, old as usize) as i128,
            )),
            Role::Pick => None,
            _ if random.one_in(2) => None,
            _ => arithmetic::related(random, old, low, high).filter(|&new| new != old),
        }
    }

    fn wants_short(&self) -> bool {
        true
    }

    fn run(&mut self, length: &Choice) -> Option<SuppliedRun<'_>> {
        let Some(at) = self.take(length) else { return Some(SuppliedRun::New) };
        let (items, Variation { trace, changes, .. }) = (self.replay.take_items(), self.variation);
        Some(SuppliedRun::Edited(
            &trace[items.clone()],
            changes.iter().filter(|place| (at..items.end).contains(place)).count(),
        ))
    }
}
