//! The items that have rows: repeats and graphs.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::ops::Range;

use twincheck::__private::support::fingerprint;
use twincheck::__private::values::graphs;

use super::{Event, Walk, WalkError, Walked};
use crate::spec::ast::{Bounds, Graph, Item, Repeat, Span};
use crate::spec::supplier::Supplier;
use crate::spec::violation::Violation;

/// The rows of one repeat so far, as far as its rules need them.
#[derive(Default)]
struct Rows {
    count: usize,
    digests: HashSet<u64>,
    /// Where each is in the text, and among the choices.
    places: Vec<(Range<usize>, Range<usize>)>,
}

impl<'a, S: Supplier> Walk<'a, S> {
    pub(super) fn repeat(&mut self, repeat: &'a Repeat, span: &Span) -> Walked<()> {
        let mut rows = Rows::default();
        if let Some(counts) = repeat.open.as_ref().filter(|_| S::IS_READER) {
            return self.read_open_repeat(repeat, counts, span);
        }
        self.rows(repeat.at, self.count(&repeat.count)?, |walk| walk.row(repeat, &mut rows, span))?;
        if S::SORTS_ROWS && repeat.sorted {
            self.sort_rows(rows.places);
        }
        Ok(())
    }

    /// Takes rows for as long as they fit, and only then knows their count.
    fn read_open_repeat(&mut self, repeat: &'a Repeat, counts: &Bounds, span: &Span) -> Walked<()> {
        let (least, most) = self.range(counts, 0)?.into_inner();
        let (mut rows, slot) = (Rows::default(), self.instance.choices.len());
        self.instance.choices.extend([0, 0]);
        while rows.count < least as usize
            || rows.count < most as usize && self.supplier.may_have_row(repeat)
        {
            let (position, checkpoint) = (self.supplier.position(), self.checkpoint_if(true));
            match self.row(repeat, &mut rows, span) {
                Err(failed) if rows.count >= least as usize => {
                    self.supplier.rewind(position);
                    self.roll_back(&checkpoint);
                    self.supplier.has_given_up(*failed);
                    break;
                }
                walked => walked?,
            }
        }
        self.instance.choices[slot..slot + 2].fill(rows.count as i64);
        self.instance.load.size = self.instance.load.size.max(rows.count);
        Ok(())
    }

    fn rows(
        &mut self,
        at: usize,
        count: usize,
        mut row: impl FnMut(&mut Self) -> Walked<()>,
    ) -> Walked<()> {
        let outer = (self.rows, self.rows_left);
        self.rows = outer.0.saturating_mul(count.max(1));
        self.instance.push_length(count);
        self.supplier.start_rows(at, count);
        self.tell(Event::StartRows(at));
        let walked = (0..count).try_for_each(|index| {
            self.rows_left = (outer.1 - 1).saturating_add(count - index);
            self.frames
                .last_mut()
                .into_iter()
                .for_each(|frame| frame.rows_after = count - index - 1);
            self.supplier.start_row();
            row(self).map(|()| self.tell(Event::EndRow(at)))
        });
        self.supplier.end_rows();
        self.tell(Event::EndRows(at));
        (self.rows, self.rows_left) = outer;
        walked
    }

    /// One pass through a repeat, drawn again while it breaks a rule about whole rows.
    fn row(&mut self, repeat: &'a Repeat, rows: &mut Rows, span: &Span) -> Walked<()> {
        if let Some((index, first)) = &repeat.index {
            self.names.record(*index, &[self.bound(first)?.saturating_add(rows.count as i64)]);
        }
        let has_rules = repeat.distinct || repeat.sorted || repeat.ending.is_some();
        let (checkpoint, outer) = (self.checkpoint_if(has_rules), self.is_redrawing_row);
        let (text, choices) = (self.instance.text.len(), self.instance.choices.len());
        for attempt in 0.. {
            self.is_redrawing_row = outer || attempt > 0;
            self.first_alternative_to_fit(repeat.at, span, &repeat.choices)?;
            let Some(violation) =
                has_rules.then(|| self.rejection_to_row(repeat, rows, text)).flatten()
            else {
                break;
            };
            if attempt >= self.supplier.row_retries(rows.count) {
                self.refuse(self.violation(span, violation))?;
                break;
            }
            self.roll_back(&checkpoint);
        }
        self.is_redrawing_row = outer;
        rows.places.extend(
            repeat
                .sorted
                .then_some((text..self.instance.text.len(), choices..self.instance.choices.len())),
        );
        rows.count += 1;
        Ok(())
    }

    fn rejection_to_row(
        &self,
        repeat: &Repeat,
        rows: &mut Rows,
        start: usize,
    ) -> Option<Violation> {
        let text = &self.instance.text;
        let (row, before) =
            (text[start..].trim(), rows.places.last().map(|row| &text[row.0.clone()]));
        if repeat.ending.as_deref().is_some_and(|ending| row.lines().next() == Some(ending)) {
            Some(Violation::RowLikeEnding)
        } else if !S::SORTS_ROWS && before.is_some_and(|before| compare_rows(before, row).is_gt()) {
            Some(Violation::UnsortedRow(row.to_owned()))
        } else {
            (repeat.distinct && !rows.digests.insert(fingerprint(row.as_bytes())))
                .then(|| Violation::RepeatedRow(row.to_owned()))
        }
    }

    /// Sorts only the choices. The text is made from those again when the walk is over.
    fn sort_rows(&mut self, mut places: Vec<(Range<usize>, Range<usize>)>) {
        let Some(start) = places.first().map(|first| first.1.start) else { return };
        let (text, choices) = (&self.instance.text, &mut self.instance.choices);
        places.sort_by(|one, other| compare_rows(&text[one.0.clone()], &text[other.0.clone()]));
        let sorted: Vec<i64> =
            places.into_iter().flat_map(|place| &choices[place.1]).copied().collect();
        choices[start..].copy_from_slice(&sorted);
        self.is_reordered = true;
    }

    /// If none fits, gives the complaint of the one that got furthest.
    fn first_alternative_to_fit(
        &mut self,
        at: usize,
        span: &Span,
        alternatives: &'a [Vec<Item>],
    ) -> Walked<()> {
        let mut order = self.supplier.alternatives(at, alternatives.len());
        let position = self.supplier.position();
        let checkpoint = self.checkpoint_if(order.len() > 1);
        let mut furthest: Option<((usize, usize), Box<WalkError>)> = None;
        loop {
            let (chosen, before) = (order.next().unwrap_or(0), *self.budget);
            if alternatives.len() > 1 {
                self.instance.choices.push(chosen as i64);
            }
            let failed = match self.block(&alternatives[chosen]) {
                // A row with nothing in it still takes time.
                Ok(()) => return self.spend(usize::from(before == *self.budget), span),
                Err(new) => {
                    let progress = (new.position, self.instance.weight);
                    furthest.take().filter(|known| known.0 >= progress).unwrap_or((progress, new))
                }
            };
            if order.is_empty() {
                return Err(failed.1);
            }
            furthest = Some(failed);
            self.supplier.rewind(position);
            self.roll_back(&checkpoint);
        }
    }

    pub(super) fn graph(&mut self, graph: &'a Graph, span: &Span) -> Walked<()> {
        let (kind, vertices, count) =
            (graph.kind, self.count(&graph.vertices)?, self.count(&graph.edges)?);
        if !kind.edge_counts(vertices).contains(&count) {
            self.refuse(self.violation(span, Violation::NoSuchGraph { vertices, edges: count }))?;
        }
        self.spend(vertices.max(2 * count), span)?;
        self.supplier
            .start_graph(kind, vertices, count)
            .map_err(|violation| self.violation(span, violation))?;
        let (mut edges, mut positions) = (Vec::new(), Vec::new());
        self.rows(span.start, count, |walk| {
            let ends = walk
                .supplier
                .edge(span.start, kind, vertices)
                .map_err(|violation| walk.violation(span, violation))?;
            match graphs::check_edge(kind, vertices, ends) {
                Ok(edge) => edges.push(edge),
                Err(found) => walk.refuse(walk.violation(span, found.into()))?,
            }
            positions.push(walk.supplier.position());
            for (side, end) in ends.into_iter().enumerate() {
                let (start, label) = (walk.instance.text.len(), kind.label(end));
                walk.instance.push_vertex(end, label);
                graph.ends.iter().for_each(|names| walk.record(names[side], &[label], start));
            }
            walk.block(&graph.extras)?;
            walk.end_line(span)
        })?;
        graphs::check_whole(kind, vertices, &edges).or_else(|(edge, found)| {
            let mut failed = self.violation(span, found.into());
            failed.position = positions.get(edge).copied().unwrap_or(failed.position);
            self.refuse(failed)
        })
    }
}

/// Token by token: numbers by value, and before words, which go by their characters.
fn compare_rows(one: &str, other: &str) -> Ordering {
    fn keys(row: &str) -> impl Iterator<Item = Result<i128, &str>> {
        // Numbers in one column have equally many decimals.
        let number = |token: &str| token.parse().or_else(|_| token.replacen('.', "", 1).parse());
        row.split_whitespace().map(move |token| number(token).or(Err(token)))
    }
    keys(one).cmp(keys(other))
}
