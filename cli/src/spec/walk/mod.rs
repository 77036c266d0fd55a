//! The one pass over a spec. It asks a [`Supplier`] for values, and enforces every rule on them.

mod rows;
mod values;

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use twincheck::Draw;

use super::ast::{Bounds, Comparison, Condition, Expr, Item, Kind, NameId, Span, Spec};
use super::error::{Cause, WalkError};
use super::instance::{Instance, Mark};
use super::names::{Checkpoint, Names, NoValue};
use super::outlook::Frame;
use super::replay::Replayed;
use super::supplier::Supplier;
use super::violation::Violation;
use super::{MOST_VALUES, SpecError};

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

pub(super) type Walked<T> = Result<T, Box<WalkError>>;

/// What a walk has come to. Rows are named by the place of their repeat.
pub(super) enum Event<'a> {
    /// A name, and its values as they are written.
    Values(NameId, &'a str),
    StartRows(usize),
    EndRow(usize),
    EndRows(usize),
}

type Observer<'a> = &'a mut dyn FnMut(Event<'_>);

/// Builds an input from `supplier`. Each value, kept or redrawn, is taken out of `budget`.
pub(super) fn walk(
    spec: &Spec,
    supplier: &mut impl Supplier,
    budget: &mut usize,
) -> Walked<Instance> {
    observed(spec, supplier, budget, None)
}

/// The input that `choices` stand for.
pub(super) fn replay(
    spec: &Spec,
    choices: &[i64],
    observer: Option<Observer<'_>>,
) -> Walked<Instance> {
    let values: Vec<i128> = choices.iter().map(|&value| value.into()).collect();
    let supplier = &mut Replayed { draw: &mut Draw::from_values(&values, 0), max_size: usize::MAX };
    observed(spec, supplier, &mut { MOST_VALUES }, observer.map(|it| it as _))
}

fn observed<'a>(
    spec: &'a Spec,
    supplier: &'a mut impl Supplier,
    budget: &'a mut usize,
    observer: Option<Observer<'a>>,
) -> Walked<Instance> {
    let (names, instance) = (Names::new(&spec.names), Instance::empty());
    let mut walk = Walk {
        spec,
        supplier,
        observer,
        names,
        instance,
        budget,
        rows: 1,
        rows_left: 1,
        is_redrawing_row: false,
        is_reordered: false,
        frames: Vec::new(),
        deferred: None,
    };
    walk.block(&spec.body)?;
    match walk.deferred {
        Some(failed) => Err(failed),
        None if walk.is_reordered => replay(spec, &walk.instance.choices, None),
        None => Ok(walk.instance),
    }
}

struct Walk<'a, S> {
    spec: &'a Spec,
    supplier: &'a mut S,
    observer: Option<Observer<'a>>,
    names: Names<'a>,
    frames: Vec<Frame<'a>>,
    instance: Instance,
    budget: &'a mut usize,
    rows: usize,
    /// Passes through the enclosing repeats that are still to come, this one included.
    rows_left: usize,
    is_redrawing_row: bool,
    /// Whether rows have been sorted among the choices, so that the text no longer matches.
    is_reordered: bool,
    /// The first rule that a patient supplier broke.
    deferred: Option<Box<WalkError>>,
}

impl<'a, S: Supplier> Walk<'a, S> {
    fn failed(&self, cause: Cause, error: SpecError) -> Box<WalkError> {
        Box::new(WalkError { cause, error, position: self.supplier.position() })
    }

    fn violation(&self, span: &Span, violation: Violation) -> Box<WalkError> {
        let cause =
            if matches!(violation, Violation::NoMemory(_)) { Cause::Fatal } else { Cause::Values };
        self.failed(cause, SpecError::new(span.clone(), violation.to_string()))
    }

    /// Ends the walk, unless the supplier wants to see the rest of it first.
    fn refuse(&mut self, failed: Box<WalkError>) -> Walked<()> {
        if !S::IS_PATIENT {
            return Err(failed);
        }
        self.deferred.get_or_insert(failed);
        Ok(())
    }

    fn spend(&mut self, values: usize, span: &Span) -> Walked<()> {
        let left = self.budget.checked_sub(values);
        *self.budget = left.ok_or_else(|| self.failed(Cause::TooLarge, too_large(span.clone())))?;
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
            NoValue::Undefined | NoValue::NoPrevious => {
                self.violation(&expr.span, Violation::Undefined)
            }
            NoValue::Overflow => self.failed(Cause::Fatal, overflow(expr.span.clone())),
        })
    }

    fn bound(&self, expr: &Expr) -> Walked<i64> {
        i64::try_from(self.value(expr)?)
            .map_err(|_| self.failed(Cause::Fatal, overflow(expr.span.clone())))
    }

    fn range(&self, bounds: &Bounds, least: i64) -> Walked<RangeInclusive<i64>> {
        let (low, high) = (self.bound(&bounds.low)?.max(least), self.bound(&bounds.high)?);
        let span = bounds.low.span.start..bounds.high.span.end;
        if low <= high {
            Ok(low..=high)
        } else {
            Err(self.violation(&span, Violation::EmptyRange { low, high }))
        }
    }

    /// A count that is known to fit in the budget, so memory may be reserved for it.
    fn count(&self, expr: &Expr) -> Walked<usize> {
        match usize::try_from(self.value(expr)?) {
            Ok(count) if count <= *self.budget => Ok(count),
            Ok(_) => Err(self.failed(Cause::TooLarge, too_large(expr.span.clone()))),
            Err(_) => Err(self.violation(&expr.span, Violation::NegativeCount)),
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
            let Err(failed) = self.check_conditions(item) else { break };
            if attempt >= self.supplier.retries(item) {
                self.refuse(failed)?;
                break;
            }
            self.roll_back(&checkpoint);
        }
        if item.is_joined {
            self.instance.join();
        }
        match &item.kind {
            Kind::Values(values) if self.spec.names[values.name].is_unprinted => Ok(()),
            kind if item.ends_line && !kind.has_own_lines() => self.end_line(&item.span),
            _ => Ok(()),
        }
    }

    fn end_line(&mut self, span: &Span) -> Walked<()> {
        self.instance.text.push('\n');
        self.supplier.end_line().map_err(|found| self.violation(span, found))
    }

    fn check_conditions(&self, item: &Item) -> Walked<()> {
        for Condition { ways, span } in &item.conditions {
            let mut outcomes = ways
                .iter()
                .map(|way| way.iter().find_map(|comparison| self.breach(comparison).transpose()));
            let message = match outcomes.next().flatten() {
                None => continue,
                Some(_) if outcomes.any(|breach| breach.is_none()) => continue,
                Some(Err(failed)) => return Err(failed),
                Some(Ok(_)) if ways.len() > 1 => "none of these conditions holds".to_owned(),
                Some(Ok([left, right])) => {
                    format!("this condition does not hold: its sides are {left} and {right}")
                }
            };
            return Err(self.failed(Cause::Condition, SpecError::new(span.clone(), message)));
        }
        Ok(())
    }

    /// The two sides, if the comparison is false. One about the previous pass holds in the first.
    fn breach(&self, Comparison { left, right, holds }: &Comparison) -> Walked<Option<[i128; 2]>> {
        let sides = [left, right].map(|side| self.names.value(side));
        let [Ok(one), Ok(other)] = sides else {
            let is_first = sides.iter().any(|side| matches!(side, Err(NoValue::NoPrevious)));
            return if is_first {
                Ok(None)
            } else {
                self.value(left).and(self.value(right)).map(|_| None)
            };
        };
        Ok((!holds[(one.cmp(&other) as i8 - Ordering::Less as i8) as usize])
            .then_some([one, other]))
    }

    fn attempt_item(&mut self, item: &'a Item, attempt: usize) -> Walked<()> {
        let span = &item.span;
        match &item.kind {
            Kind::Literal(word) => {
                self.spend(1, span)?;
                self.supplier
                    .literal(word, item.is_joined)
                    .map_err(|violation| self.violation(span, violation))?;
                self.instance.push_literal(word);
                Ok(())
            }
            Kind::Values(values) => self.values(values, item, attempt),
            Kind::Repeat(repeat) => self.repeat(repeat, span),
            Kind::Graph(graph) => self.graph(graph, span),
        }
    }

    fn tell(&mut self, event: Event<'_>) {
        if let Some(observer) = &mut self.observer {
            observer(event);
        }
    }
}
