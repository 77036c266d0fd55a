//! The one pass over a spec. It asks a [`Source`] for values, and enforces every rule on them.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::ast::{Bounds, Domain, Expr, Form, GraphKind, Item, Kind, Name, Span, Spec, Values};
use super::graph;
use super::instance::{Node, Row, Run};
use super::names::{Names, NoValue};
use super::source::{Ask, Source};
use super::{MOST_VALUES, SpecError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    /// These values break a rule; others might not.
    Values,
    Condition,
    TooLarge,
    Overflow,
}

#[derive(Debug)]
pub(super) struct Misfit {
    pub(super) trouble: Trouble,
    pub(super) error: SpecError,
    /// The source's position.
    pub(super) position: usize,
}

pub(super) fn overflow(span: Span) -> SpecError {
    SpecError::new(span, "this overflows 64 bits")
        .help("bounds must stay within ±9.2e18; `min(...)` can cap one")
}

pub(super) fn too_large(span: Span) -> SpecError {
    SpecError::new(
        span,
        format!("this makes an input larger than the limit of {MOST_VALUES} values"),
    )
    .help("lower the bounds, or limit their total as in `where sum(n)<=2e5`")
}

type Walked<T> = Result<T, Box<Misfit>>;

/// Builds an input from `source`. Each value, kept or redrawn, is taken out of `budget`.
pub(super) fn walk(
    spec: &Spec,
    source: &mut impl Source,
    old: &[Node],
    budget: &mut usize,
) -> Walked<Vec<Node>> {
    let names = Names::new(spec.names.len());
    Walk { spec, source, names, budget, rows: 1, rows_left: 1 }.block(&spec.body, old)
}

struct Walk<'a, S> {
    spec: &'a Spec,
    source: &'a mut S,
    names: Names,
    budget: &'a mut usize,
    rows: usize,
    /// Passes through the enclosing repeats that are still to come, this one included.
    rows_left: usize,
}

impl<S: Source> Walk<'_, S> {
    fn misfit(&self, trouble: Trouble, error: SpecError) -> Box<Misfit> {
        Box::new(Misfit { trouble, error, position: self.source.position() })
    }

    fn broken(&self, span: &Span, message: String) -> Box<Misfit> {
        self.misfit(Trouble::Values, SpecError::new(span.clone(), message))
    }

    fn spend(&mut self, values: usize, span: &Span) -> Walked<()> {
        *self.budget = self
            .budget
            .checked_sub(values)
            .ok_or_else(|| self.misfit(Trouble::TooLarge, too_large(span.clone())))?;
        Ok(())
    }

    fn value(&self, expr: &Expr) -> Walked<i128> {
        self.names.value(expr).map_err(|why| match why {
            NoValue::Undefined => self.broken(&expr.span, "this has no value".to_owned()),
            NoValue::Overflow => self.misfit(Trouble::Overflow, overflow(expr.span.clone())),
        })
    }

    fn bound(&self, expr: &Expr) -> Walked<i64> {
        i64::try_from(self.value(expr)?)
            .map_err(|_| self.misfit(Trouble::Overflow, overflow(expr.span.clone())))
    }

    fn range(&self, bounds: &Bounds, least: i64) -> Walked<RangeInclusive<i64>> {
        let (low, high) = (self.bound(&bounds.low)?.max(least), self.bound(&bounds.high)?);
        match low <= high {
            true => Ok(low..=high),
            false => Err(self.broken(
                &(bounds.low.span.start..bounds.high.span.end),
                format!("the range {low}..{high} is empty"),
            )),
        }
    }

    /// A count that is known to fit in the budget, so memory may be reserved for it.
    fn count(&self, expr: &Expr) -> Walked<usize> {
        match usize::try_from(self.value(expr)?) {
            Ok(count) if count <= *self.budget => Ok(count),
            Ok(_) => Err(self.misfit(Trouble::TooLarge, too_large(expr.span.clone()))),
            Err(_) => Err(self.broken(&expr.span, "this count is negative".to_owned())),
        }
    }

    fn block(&mut self, block: &[Item], old: &[Node]) -> Walked<Vec<Node>> {
        self.names.enter_block();
        // Sized exactly: a large input has a block for every row.
        let mut nodes = Vec::with_capacity(block.len());
        let walked = (block.iter().enumerate()).try_for_each(|(index, item)| {
            self.item(item, old.get(index)).map(|node| nodes.push(node))
        });
        self.names.leave_block();
        walked.map(|()| nodes)
    }

    fn item(&mut self, item: &Item, old: Option<&Node>) -> Walked<Node> {
        let checkpoint = self.names.checkpoint_if(!item.conditions.is_empty());
        let mut attempt = 0;
        let node = loop {
            let node = self.node(item, old, attempt)?;
            match self.check_conditions(item) {
                Ok(()) => break node,
                Err(misfit) if attempt >= self.source.retries(item) => return Err(misfit),
                Err(_) => self.names.roll_back(&checkpoint),
            }
            attempt += 1;
        };
        if item.ends_line && matches!(node, Node::Values(_)) {
            self.source.end_line().map_err(|found| self.broken(&item.span, found))?;
        }
        Ok(node)
    }

    fn check_conditions(&self, item: &Item) -> Walked<()> {
        for condition in &item.conditions {
            let (left, right) = (self.value(&condition.left)?, self.value(&condition.right)?);
            if !condition.holds[(left.cmp(&right) as i8 - Ordering::Less as i8) as usize] {
                let message =
                    format!("this condition does not hold: its sides are {left} and {right}");
                return Err(self
                    .misfit(Trouble::Condition, SpecError::new(condition.span.clone(), message)));
            }
        }
        Ok(())
    }

    fn node(&mut self, item: &Item, old: Option<&Node>, attempt: usize) -> Walked<Node> {
        let old_rows = old.map_or(&[][..], Node::rows);
        match &item.kind {
            Kind::Literal(word) => {
                self.spend(1, &item.span)?;
                self.source.literal(word).map_err(|found| self.broken(&item.span, found))?;
                Ok(Node::Values(Run::new()))
            }
            Kind::Values(values) => self
                .values(values, &item.span, old.map_or(&[], Node::values), attempt)
                .map(Node::Values),
            Kind::Repeat { count, choices } => {
                let count = self.count(count)?;
                self.rows(count, |walk, index| walk.repeat_row(choices, old_rows.get(index)))
            }
            Kind::Graph { vertices, edges, kind, extras } => {
                let size = (self.count(vertices)?, self.count(edges)?);
                self.graph(*kind, size, extras, &item.span, old_rows)
            }
        }
    }

    fn graph(
        &mut self,
        kind: GraphKind,
        (vertices, count): (usize, usize),
        extras: &[Item],
        span: &Span,
        old: &[Row],
    ) -> Walked<Node> {
        if !kind.edge_counts(vertices).contains(&count) {
            return Err(self
                .broken(span, format!("no such graph has {vertices} vertices and {count} edges")));
        }
        self.spend(vertices.max(2 * count), span)?;
        self.source.start_graph(kind, vertices, count);
        let (mut edges, mut positions) = (Vec::new(), Vec::new());
        let node = self.rows(count, |walk, index| {
            let old = old.get(index);
            let ends = walk.source.edge(old).and_then(|ends| graph::check_edge(vertices, ends));
            let ends = ends.map_err(|found| walk.broken(span, found))?;
            edges.push(ends);
            positions.push(walk.source.position());
            let nodes = walk.block(extras, old.map_or(&[], |old| &old.nodes))?;
            walk.source.end_line().map_err(|found| walk.broken(span, found))?;
            Ok(Row { choice: 0, ends, nodes })
        })?;
        graph::check_whole(kind, vertices, &edges).map(|()| node).map_err(|(edge, found)| {
            let mut misfit = self.broken(span, found);
            misfit.position = positions.get(edge).copied().unwrap_or(misfit.position);
            misfit
        })
    }

    fn rows(
        &mut self,
        count: usize,
        mut row: impl FnMut(&mut Self, usize) -> Walked<Row>,
    ) -> Walked<Node> {
        let outer = (self.rows, self.rows_left);
        self.rows = outer.0.saturating_mul(count.max(1));
        let rows = (0..count).map(|index| {
            self.rows_left = (outer.1 - 1).saturating_add(count - index);
            row(self, index)
        });
        let rows = rows.collect::<Walked<_>>().map(Node::Rows);
        (self.rows, self.rows_left) = outer;
        rows
    }

    /// The first alternative that fits, or the complaint of the one that got furthest.
    fn repeat_row(&mut self, choices: &[Vec<Item>], old: Option<&Row>) -> Walked<Row> {
        let mut order = self.source.choices(choices.len(), old);
        let position = self.source.position();
        let checkpoint = self.names.checkpoint_if(order.len() > 1);
        let mut furthest: Option<Box<Misfit>> = None;
        loop {
            let choice = order.next().unwrap_or(0);
            let before = *self.budget;
            let misfit = match self.block(&choices[choice], old.map_or(&[], |old| &old.nodes)) {
                // A row with nothing in it still takes time.
                Ok(nodes) if before == *self.budget => {
                    return self.spend(1, &choices[choice][0].span).map(|()| Row {
                        choice,
                        nodes,
                        ..Row::default()
                    });
                }
                Ok(nodes) => return Ok(Row { choice, nodes, ..Row::default() }),
                Err(misfit) => {
                    furthest.take().filter(|it| it.position >= misfit.position).unwrap_or(misfit)
                }
            };
            if order.is_empty() {
                return Err(misfit);
            }
            furthest = Some(misfit);
            self.source.rewind(position);
            self.names.roll_back(&checkpoint);
        }
    }

    fn values(&mut self, values: &Values, span: &Span, old: &[i64], attempt: usize) -> Walked<Run> {
        let (name, domain) = (&self.spec.names[values.name], &values.domain);
        let (least, most) = self.range(&values.lengths, 0)?.into_inner();
        if least as u64 > *self.budget as u64 {
            return Err(self.misfit(Trouble::TooLarge, too_large(span.clone())));
        }
        let lengths =
            least as usize..=usize::try_from(most).unwrap_or(usize::MAX).min(*self.budget);
        let range = match domain {
            Domain::Numbers { bounds, .. } if least > 0 => self.range(bounds, i64::MIN)?,
            Domain::Characters(_) => least..=*lengths.end() as i64,
            _ => 1..=least.max(1),
        };
        let vertices = name
            .edges_of
            .as_ref()
            .and_then(|(vertices, _)| usize::try_from(self.names.value(vertices).ok()?).ok());
        let advised =
            self.advise(name, vertices, &range, if name.form == Form::Text { 1 } else { least });
        let is_count = self.spec.is_count(values);
        let ask = Ask {
            name,
            is_count,
            domain,
            lengths,
            range,
            advised,
            vertices,
            rows: self.rows,
            attempt,
            old,
        };
        let found = self.source.values(&ask).and_then(|found| ask.check(&found).map(|()| found));
        let found = found.map_err(|message| self.broken(span, message))?;
        self.spend(found.len(), span)?;
        self.names.record(values.name, &found);
        Ok(found)
    }

    /// Narrows a range to what a graph can hold, and to a fair share of a limited sum.
    fn advise(
        &self,
        name: &Name,
        vertices: Option<usize>,
        range: &RangeInclusive<i64>,
        length: i64,
    ) -> RangeInclusive<i64> {
        let (mut low, mut high) = (i128::from(*range.start()), i128::from(*range.end()));
        if let (Some((_, kind)), Some(vertices)) = (&name.edges_of, vertices) {
            let (least, most) = kind.edge_counts(vertices).into_inner();
            (low, high) = (low.max(least as i128), high.min(most as i128));
        }
        if let Some((sum, limit)) = &name.ration
            && let (Ok(sum), Ok(limit), true) =
                (self.names.value(sum), self.names.value(limit), low >= 0)
        {
            high = high.min(
                (limit.saturating_sub(sum) / self.rows_left as i128 / i128::from(length.max(1)))
                    .max(low),
            );
        }
        if low <= high { low as i64..=high as i64 } else { range.clone() }
    }
}
