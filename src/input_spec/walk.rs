//! The one pass over a spec. It asks a [`Supplier`] for values, and enforces every rule on them.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::ast::{Bounds, Domain, Expr, GraphKind, Item, Kind, Span, Spec, Values};
use super::instance::{Instance, Mark};
use super::mismatch::Mismatch;
use super::names::{Checkpoint, Names, NoValue};
use super::outlook::{Frame, Outlook};
use super::supplier::{Request, Supplier};
use super::{MOST_VALUES, SpecError};
use crate::generate::graph;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// These values break a rule; others might not.
    Values,
    Condition,
    TooLarge,
    /// No other values would mend it.
    Fatal,
}

/// Why a walk gave no input.
#[derive(Debug)]
pub(super) struct Violation {
    pub(super) cause: Cause,
    pub(super) error: SpecError,
    /// The supplier's position.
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

pub(super) type Walked<T> = Result<T, Box<Violation>>;

/// Builds an input from `supplier`. Each value, kept or redrawn, is taken out of `budget`.
pub(super) fn walk(
    spec: &Spec,
    supplier: &mut impl Supplier,
    budget: &mut usize,
) -> Walked<Instance> {
    let (names, instance) = (Names::new(&spec.names), Instance::empty());
    let mut walk = Walk {
        spec,
        supplier,
        names,
        instance,
        budget,
        rows: 1,
        rows_left: 1,
        frames: Vec::new(),
        deferred: None,
    };
    walk.block(&spec.body)?;
    walk.deferred.map_or(Ok(walk.instance), Err)
}

struct Walk<'a, S> {
    spec: &'a Spec,
    supplier: &'a mut S,
    names: Names<'a>,
    frames: Vec<Frame<'a>>,
    instance: Instance,
    budget: &'a mut usize,
    rows: usize,
    /// Passes through the enclosing repeats that are still to come, this one included.
    rows_left: usize,
    /// The first rule that a patient supplier broke.
    deferred: Option<Box<Violation>>,
}

impl<'a, S: Supplier> Walk<'a, S> {
    fn violation(&self, cause: Cause, error: SpecError) -> Box<Violation> {
        Box::new(Violation { cause, error, position: self.supplier.position() })
    }

    fn mismatch(&self, span: &Span, mismatch: Mismatch) -> Box<Violation> {
        let cause =
            if matches!(mismatch, Mismatch::NoMemory(_)) { Cause::Fatal } else { Cause::Values };
        self.violation(cause, SpecError::new(span.clone(), mismatch.to_string()))
    }

    /// Ends the walk, unless the supplier wants to see the rest of it first.
    fn refuse(&mut self, violation: Box<Violation>) -> Walked<()> {
        if !S::IS_PATIENT {
            return Err(violation);
        }
        self.deferred.get_or_insert(violation);
        Ok(())
    }

    fn spend(&mut self, values: usize, span: &Span) -> Walked<()> {
        let left = self.budget.checked_sub(values);
        *self.budget =
            left.ok_or_else(|| self.violation(Cause::TooLarge, too_large(span.clone())))?;
        Ok(())
    }

    fn checkpoint_if(&self, needed: bool) -> (Checkpoint, Mark) {
        (self.names.checkpoint_if(needed), self.instance.mark())
    }

    fn roll_back(&mut self, (names, mark): &(Checkpoint, Mark)) {
        self.names.roll_back(names);
        self.instance.roll_back(*mark);
    }

    fn value(&self, expr: &Expr) -> Walked<i128> {
        self.names.value(expr).map_err(|why| match why {
            NoValue::Undefined => self.mismatch(&expr.span, Mismatch::Undefined),
            NoValue::Overflow => self.violation(Cause::Fatal, overflow(expr.span.clone())),
        })
    }

    fn bound(&self, expr: &Expr) -> Walked<i64> {
        i64::try_from(self.value(expr)?)
            .map_err(|_| self.violation(Cause::Fatal, overflow(expr.span.clone())))
    }

    fn range(&self, bounds: &Bounds, least: i64) -> Walked<RangeInclusive<i64>> {
        let (low, high) = (self.bound(&bounds.low)?.max(least), self.bound(&bounds.high)?);
        let span = bounds.low.span.start..bounds.high.span.end;
        if low <= high {
            Ok(low..=high)
        } else {
            Err(self.mismatch(&span, Mismatch::EmptyRange { low, high }))
        }
    }

    /// A count that is known to fit in the budget, so memory may be reserved for it.
    fn count(&self, expr: &Expr) -> Walked<usize> {
        match usize::try_from(self.value(expr)?) {
            Ok(count) if count <= *self.budget => Ok(count),
            Ok(_) => Err(self.violation(Cause::TooLarge, too_large(expr.span.clone()))),
            Err(_) => Err(self.mismatch(&expr.span, Mismatch::NegativeCount)),
        }
    }

    fn block(&mut self, block: &'a [Item]) -> Walked<()> {
        self.names.enter_block();
        let walked = (0..block.len()).try_for_each(|at| {
            self.frames.push(Frame { block, at, rows_after: 0 });
            let walked = self.item(&block[at]);
            self.frames.pop();
            walked
        });
        self.names.leave_block();
        walked
    }

    fn item(&mut self, item: &'a Item) -> Walked<()> {
        let checkpoint = self.checkpoint_if(!item.conditions.is_empty());
        for attempt in 0.. {
            self.attempt_item(item, attempt)?;
            let Err(violation) = self.check_conditions(item) else { break };
            if attempt >= self.supplier.retries(item) {
                self.refuse(violation)?;
                break;
            }
            self.roll_back(&checkpoint);
        }
        match item.kind {
            Kind::Literal(_) | Kind::Values(_) if item.ends_line => self.end_line(&item.span),
            _ => Ok(()),
        }
    }

    fn end_line(&mut self, span: &Span) -> Walked<()> {
        self.instance.text.push('\n');
        self.supplier.end_line().map_err(|found| self.mismatch(span, found))
    }

    fn check_conditions(&self, item: &Item) -> Walked<()> {
        for condition in &item.conditions {
            let (left, right) = (self.value(&condition.left)?, self.value(&condition.right)?);
            if !condition.holds[(left.cmp(&right) as i8 - Ordering::Less as i8) as usize] {
                let message =
                    format!("this condition does not hold: its sides are {left} and {right}");
                let error = SpecError::new(condition.span.clone(), message);
                return Err(self.violation(Cause::Condition, error));
            }
        }
        Ok(())
    }

    fn attempt_item(&mut self, item: &'a Item, attempt: usize) -> Walked<()> {
        let span = &item.span;
        match &item.kind {
            Kind::Literal(word) => {
                self.spend(1, span)?;
                self.supplier.literal(word).map_err(|found| self.mismatch(span, found))?;
                self.instance.push_literal(word);
                Ok(())
            }
            Kind::Values(values) => self.values(values, span, attempt),
            Kind::Repeat { count, choices } => {
                self.rows(span, self.count(count)?, |walk| walk.repeat_row(span, choices))
            }
            Kind::Graph { vertices, edges, kind, extras } => {
                self.graph(*kind, self.count(vertices)?, self.count(edges)?, extras, span)
            }
        }
    }

    fn graph(
        &mut self,
        kind: GraphKind,
        vertices: usize,
        count: usize,
        extras: &'a [Item],
        span: &Span,
    ) -> Walked<()> {
        if !kind.edge_counts(vertices).contains(&count) {
            self.refuse(self.mismatch(span, Mismatch::NoSuchGraph { vertices, edges: count }))?;
        }
        self.spend(vertices.max(2 * count), span)?;
        self.supplier.start_graph(kind, vertices, count).map_err(|it| self.mismatch(span, it))?;
        let (mut edges, mut positions) = (Vec::new(), Vec::new());
        self.rows(span, count, |walk| {
            let ends =
                walk.supplier.edge(span.start, vertices).map_err(|it| walk.mismatch(span, it))?;
            match graph::check_edge(vertices, ends) {
                Ok(edge) => edges.push(edge),
                Err(found) => walk.refuse(walk.mismatch(span, found.into()))?,
            }
            positions.push(walk.supplier.position());
            ends.into_iter().for_each(|end| walk.instance.push_number(end, 0));
            walk.block(extras)?;
            walk.end_line(span)
        })?;
        graph::check_whole(kind, vertices, &edges).or_else(|(edge, found)| {
            let mut violation = self.mismatch(span, found.into());
            violation.position = positions.get(edge).copied().unwrap_or(violation.position);
            self.refuse(violation)
        })
    }

    fn rows(
        &mut self,
        span: &Span,
        count: usize,
        mut row: impl FnMut(&mut Self) -> Walked<()>,
    ) -> Walked<()> {
        let outer = (self.rows, self.rows_left);
        self.rows = outer.0.saturating_mul(count.max(1));
        self.instance.push_length(count);
        self.supplier.start_rows(span.start, count);
        let walked = (0..count).try_for_each(|index| {
            self.rows_left = (outer.1 - 1).saturating_add(count - index);
            self.frames
                .last_mut()
                .into_iter()
                .for_each(|frame| frame.rows_after = count - index - 1);
            self.supplier.start_row();
            row(self)
        });
        self.supplier.end_rows();
        (self.rows, self.rows_left) = outer;
        walked
    }

    /// The first alternative that fits, or the complaint of the one that got furthest.
    fn repeat_row(&mut self, span: &Span, alternatives: &'a [Vec<Item>]) -> Walked<()> {
        let mut order = self.supplier.alternatives(span.start, alternatives.len());
        let position = self.supplier.position();
        let checkpoint = self.checkpoint_if(order.len() > 1);
        let mut furthest: Option<((usize, usize), Box<Violation>)> = None;
        loop {
            let (chosen, before) = (order.next().unwrap_or(0), *self.budget);
            self.instance.choices.extend((alternatives.len() > 1).then_some(chosen as i64));
            let violation = match self.block(&alternatives[chosen]) {
                // A row with nothing in it still takes time.
                Ok(()) => return self.spend(usize::from(before == *self.budget), span),
                Err(new) => {
                    let progress = (new.position, self.instance.weight);
                    furthest.take().filter(|it| it.0 >= progress).unwrap_or((progress, new))
                }
            };
            if order.is_empty() {
                return Err(violation.1);
            }
            furthest = Some(violation);
            self.supplier.rewind(position);
            self.roll_back(&checkpoint);
        }
    }

    fn values(&mut self, values: &Values, span: &Span, attempt: usize) -> Walked<()> {
        let (name, domain) = (&self.spec.names[values.name], &values.domain);
        let (least, most) = self.range(&values.lengths, 0)?.into_inner();
        if least as u64 > *self.budget as u64 {
            return Err(self.violation(Cause::TooLarge, too_large(span.clone())));
        }
        let lengths =
            least as usize..=usize::try_from(most).unwrap_or(usize::MAX).min(*self.budget);
        let range = match domain {
            Domain::Numbers { bounds, .. } if least > 0 => self.range(bounds, i64::MIN)?,
            Domain::Characters(_) => name.reach.low as i64..=name.reach.high as i64,
            _ => 1..=least.max(1),
        };
        let vertices = (name.edges_of.as_ref())
            .and_then(|vertices| usize::try_from(self.names.value(vertices).ok()?).ok());
        let outlook = Outlook {
            spec: self.spec,
            names: &self.names,
            frames: &self.frames,
            name: values.name,
        };
        let request = Request {
            name,
            declared_at: values.declared_at,
            is_count: self.spec.is_count(values),
            domain,
            lengths,
            range,
            outlook,
            vertices,
            rows: self.rows,
            rows_left: self.rows_left,
            attempt,
        };
        let found = self.supplier.values(&request).map_err(|found| self.mismatch(span, found))?;
        let checked = request.check(&found);
        self.instance.push_values(&request, &found);
        checked.or_else(|found| self.refuse(self.mismatch(span, found)))?;
        self.names.record(values.name, &found);
        self.spend(found.len(), span)
    }
}
