//! The structure of a trace: which choices are counts, what they count, and which choices are
//! positions among that many.
//!
//! Generators declare none of this. It shows when a choice is lowered by one and the input is drawn
//! again: the last item of each list that it counts goes unused, and each position's bound falls.

use std::collections::{HashMap, HashSet};

use super::axis::{Axis, List};
use super::shrinker::{OutOfTime, Shrinker, Step};
use crate::choice::{Choice, Kind, Site};
use crate::support::sort_places;
use crate::tuning::shrink::{COUNTS_PER_SITE, LEAST_POSITIONS, MOST_OFFSET};

const MOST_RANGES: usize = 6;
const MOST_VERTICES: i128 = 1 << 25;

/// `places` in groups that share a `key`. The greatest key comes first.
pub(super) fn grouped(places: &[usize], key: &dyn Fn(usize) -> (i128, i128)) -> Vec<Vec<usize>> {
    let mut places = places.to_vec();
    sort_places(&mut places, &|a, b| key(b).cmp(&key(a)));
    places.chunk_by(|&a, &b| key(a) == key(b)).map(<[usize]>::to_vec).collect()
}

pub(super) fn by_site(trace: &[Choice], places: &[usize]) -> Vec<Vec<usize>> {
    grouped(places, &|at| (trace[at].site.0.into(), 0))
}

/// The groups of two or more places with one upper bound, widest first, as far as is worth the runs.
pub(super) fn by_range(trace: &[Choice], places: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    grouped(places, &|at| (trace[at].high, 0))
        .into_iter()
        .filter(|group| group.len() > 1)
        .take(MOST_RANGES)
}

/// A list that lost this many items when its count was lowered by one.
type Shortened = (List, usize);

impl Shrinker<'_> {
    /// The ways to read the choice at `count` as a count; none if it is not one. A matrix that was
    /// drawn as one run of cells does not show whether it counts the rows or the columns.
    pub(super) fn axes(&mut self, count: usize) -> Result<Vec<Axis>, OutOfTime> {
        if !self.known_axes.contains_key(&count) {
            let axes = self.probe_axes(count)?;
            self.known_axes.insert(count, axes);
        }
        Ok(self.known_axes[&count].clone())
    }

    fn probe_axes(&mut self, count: usize) -> Result<Vec<Axis>, OutOfTime> {
        let trace = self.trace();
        let Some(choice) = trace
            .get(count)
            .filter(|choice| choice.kind != Kind::Float && choice.value > choice.low)
        else {
            return Ok(Vec::new());
        };
        let (became, is_input) = self.probe(count)?;
        let value = usize::try_from(choice.value).unwrap_or(0);
        let mut shortened = shortened_sequences(&trace, &became, count);
        // If the generator rejected the probe, it stopped early, which also leaves choices unused.
        // Then believe in a loop only if some of its passes were kept.
        let is_loop = |(list, lost): &Shortened| is_input || list.len() > *lost;
        shortened.extend(shortened_loops(&trace, &became, count).into_iter().filter(is_loop));
        let mut positions = positions(&trace, &became, count);
        if shortened.is_empty()
            && (positions.len() < LEAST_POSITIONS || choice.value > MOST_VERTICES)
        {
            return Ok(Vec::new());
        }
        positions.extend(shortened.iter().flat_map(|(list, _)| pointers_back(&trace, list)));
        sort_places(&mut positions, &|a, b| a.cmp(&b));
        positions.dedup();

        let mut axes: Vec<Axis> = Vec::new();
        for as_columns in [false, true] {
            let lists: Vec<List> =
                shortened.iter().flat_map(|lists| read_as(lists, as_columns)).collect();
            let counted = if positions.is_empty() { 0 } else { value.min(MOST_VERTICES as usize) };
            let len = lists.iter().map(List::len).fold(counted, usize::max);
            if axes.iter().all(|axis| axis.lists != lists) {
                axes.push(Axis { count, len, lists, positions: positions.clone() });
            }
        }
        Ok(axes)
    }

    fn spares_probes(&self) -> bool {
        self.is_large() || self.is_slow_to_draw()
    }

    /// Calls `work` with each count's place and its axes, outer counts first.
    pub(super) fn for_each_count(
        &mut self,
        mut work: impl FnMut(&mut Self, usize, Vec<Axis>) -> Step,
    ) -> Step {
        // For each site, how many more of its choices are worth a probe where those are costly.
        let mut probes_left: HashMap<Site, usize> = HashMap::new();
        let mut at = 0;
        while let Some(&choice) = self.trace().get(at) {
            if choice.value > choice.low {
                let left = probes_left.entry(choice.site).or_insert(COUNTS_PER_SITE);
                if *left > 0 || !self.spares_probes() {
                    let axes = self.axes(at)?;
                    *left = if axes.is_empty() { 0 } else { left.saturating_sub(1) };
                    if !axes.is_empty() {
                        work(self, at, axes)?;
                    }
                }
            }
            at += 1;
        }
        Ok(())
    }

    /// The places of the choices that decide no length, and so can change together.
    pub(super) fn plain_values(&mut self) -> Result<Vec<usize>, OutOfTime> {
        let trace = self.trace();
        let mut counts = HashSet::new();
        self.for_each_count(|_, count, _| {
            counts.insert(count);
            Ok(())
        })?;
        let sites: HashSet<Site> = match self.spares_probes() {
            true => counts.iter().map(|&at| trace[at].site).collect(),
            false => HashSet::new(),
        };
        let is_plain = |&at: &usize| {
            let Choice { low, high, site, .. } = trace[at];
            low < high && !counts.contains(&at) && !sites.contains(&site)
        };
        Ok((1..trace.len()).filter(is_plain).collect())
    }

    /// Every list of two items or more: the sequences, and the loops too, unless the trace is large
    /// and may have sequences. A slow draw is an outside program's, which has only loops.
    pub(super) fn lists(&mut self) -> Result<Vec<List>, OutOfTime> {
        let trace = self.trace();
        let opens = |&at: &usize| trace[at + 1].depth > trace[at].depth;
        let mut lists: Vec<List> =
            (0..trace.len() - 1).filter(opens).map(|header| List::under(&trace, header)).collect();
        if !self.is_large() || self.is_slow_to_draw() {
            self.for_each_count(|_, _, axes| {
                for list in axes.into_iter().flat_map(|axis| axis.lists) {
                    if !lists.contains(&list) {
                        lists.push(list);
                    }
                }
                Ok(())
            })?;
        }
        lists.retain(|list| list.len() > 1);
        Ok(lists)
    }
}

fn read_as((list, lost): &Shortened, as_columns: bool) -> Vec<List> {
    // A square loses a row and a column at once.
    let side = lost.div_ceil(2);
    if *lost > 1 && *lost == 2 * side - 1 && list.len() == side * side {
        return list.split(side).chain([list.rows(side)]).collect();
    }
    match as_columns && list.len() % lost == 0 {
        true => list.split(list.len() / lost).collect(),
        false => vec![list.rows(*lost)],
    }
}

/// The places of the choices that went unused in the probe, and that have the same site, depth and
/// upper bound as one of `examples`. Each is paired with the place of that example.
fn lost_twins(
    trace: &[Choice],
    became: &[Option<Choice>],
    examples: &[usize],
) -> Vec<(usize, usize)> {
    let look = |at: usize| (trace[at].site, trace[at].depth, trace[at].high);
    let looks: HashMap<_, _> = examples.iter().map(|&at| (look(at), at)).collect();
    let lost = (0..trace.len()).filter(|&at| became[at].is_none());
    lost.filter_map(|at| Some((at, *looks.get(&look(at))?))).collect()
}

fn shortened_sequences(
    trace: &[Choice],
    became: &[Option<Choice>],
    count: usize,
) -> Vec<Shortened> {
    let fall = |at: usize| became[at].map_or(0, |new| trace[at].value - new.value);
    let opens = |at: usize| trace.get(at + 1).is_some_and(|next| next.depth > trace[at].depth);
    let headers: Vec<usize> =
        (count..trace.len()).filter(|&at| opens(at) && fall(at) > 0).collect();
    let twins = lost_twins(trace, became, &headers).into_iter().filter(|&(at, _)| opens(at));
    let shortened = |(at, like)| (List::under(trace, at), fall(like) as usize);
    headers.iter().map(|&at| (at, at)).chain(twins).map(shortened).collect()
}

/// A plain loop marks no items. Each pass through it starts at the site that the lost one did.
fn shortened_loops(trace: &[Choice], became: &[Option<Choice>], count: usize) -> Vec<Shortened> {
    let mut loops = Vec::new();
    let mut earlier_ends: HashMap<Site, usize> = HashMap::new();
    let mut end = count + 1;
    while let Some(start) = (end..trace.len()).find(|&at| became[at].is_none()) {
        let Choice { site, depth, starts_item, .. } = trace[start];
        let is_in_item = |choice: &Choice| choice.continues_item(depth);
        let belongs = |&at: &usize| {
            became[at].is_none()
                && (is_in_item(&trace[at]) || starts_item && trace[at].depth == depth)
        };
        end = start + 1 + (start + 1..trace.len()).take_while(belongs).count();
        if starts_item {
            continue;
        }
        let floor = earlier_ends.insert(site, end).unwrap_or(count + 1);
        let item_start = (floor..start).rfind(|&at| !is_in_item(&trace[at]));
        let starts_pass = |&at: &usize| (trace[at].site, trace[at].depth) == (site, depth);
        let mut bounds: Vec<usize> =
            (item_start.unwrap_or(floor)..end).filter(starts_pass).collect();
        let lost = (start..end).filter(starts_pass).count();
        // With many more passes than the count explains, an earlier loop has used the same site.
        let counted = usize::try_from(trace[count].value).unwrap_or(0).max(1);
        if bounds.len() / lost > counted.saturating_add(MOST_OFFSET) {
            bounds.drain(..bounds.len() - counted * lost);
        }
        bounds.push(end);
        loops.push((List { bounds }, lost));
    }
    loops
}

fn positions(trace: &[Choice], became: &[Option<Choice>], count: usize) -> Vec<usize> {
    let follows_count = |&at: &usize| {
        trace[at].kind == Kind::Number
            && trace[at].low >= 0
            && became[at].is_some_and(|new| new.high == trace[at].high - 1)
    };
    let mut positions: Vec<usize> = (count + 1..trace.len()).filter(follows_count).collect();
    positions.extend(lost_twins(trace, became, &positions).into_iter().map(|(at, _)| at));
    positions
}

/// The first choices of a list's items, if each may name any item before its own: a tree's parents.
fn pointers_back(trace: &[Choice], list: &List) -> Vec<usize> {
    let firsts = &list.bounds[..list.len()];
    let grows = |pair: &[usize]| trace[pair[1]].high.checked_sub(1) == Some(trace[pair[0]].high);
    if firsts.len() > 1 && firsts.windows(2).all(grows) { firsts.to_vec() } else { Vec::new() }
}
