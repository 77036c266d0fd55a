//! The items that have values of their own.

use super::{Cause, Event, Walk, Walked, too_large};
use crate::spec::ast::{Domain, Item, NameId, Options, Values};
use crate::spec::names::Candidates;
use crate::spec::outlook::Outlook;
use crate::spec::supplier::{Request, Run, Supplier};
use crate::spec::violation::Violation;

impl<S: Supplier> Walk<'_, S> {
    pub(super) fn values(&mut self, values: &Values, item: &Item, attempt: usize) -> Walked<()> {
        let (name, domain, span) = (&self.spec.names[values.name], &values.domain, &item.span);
        if name.is_unprinted && S::IS_READER {
            return Ok(());
        }
        let (least, most) = self.range(&values.lengths, 0)?.into_inner();
        if least as u64 > *self.budget as u64 {
            return Err(self.failed(Cause::TooLarge, too_large(span.clone())));
        }
        let range = match domain {
            Domain::Numbers { bounds, .. } if least > 0 => self.range(bounds, i64::MIN)?,
            Domain::Characters(_) | Domain::OneOf(_) => {
                let narrowed = |bound: i128| bound.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
                narrowed(name.reach.low)..=narrowed(name.reach.high)
            }
            _ => 1..=least.max(1),
        };
        let request = Request {
            name,
            declared_at: values.declared_at,
            is_count: self.spec.is_count(values),
            is_joined: item.is_joined,
            domain,
            lengths: least as usize..=usize::try_from(most).unwrap_or(usize::MAX).min(*self.budget),
            range,
            fixed: self.mirrored(values, least as usize),
            outlook: Outlook {
                spec: self.spec,
                names: &self.names,
                frames: &self.frames,
                name: values.name,
                hits: &[],
            },
            vertices: (name.edges_of.as_ref())
                .and_then(|vertices| usize::try_from(self.names.value(vertices).ok()?).ok()),
            rows: self.rows,
            rows_left: self.rows_left,
            attempt,
            is_redrawing_row: self.is_redrawing_row,
        };
        let start = self.instance.text.len();
        let (found, checked) = if let Domain::OneOf(options) = domain {
            let candidates = match options {
                Options::Listed(values) => Candidates::of(values),
                Options::Earlier { name, depth } => self.names.candidates(*name, *depth),
            };
            let picked = match candidates.len() {
                0 => Err(Violation::NothingToPick),
                _ => self.supplier.pick(&request, candidates),
            };
            let place = picked.map_err(|found| self.violation(span, found))?;
            self.instance.push_pick(&request, place, candidates.get(place));
            (Run::from_slice(candidates.get(place)), Ok(()))
        } else {
            let found =
                self.supplier.values(&request).map_err(|found| self.violation(span, found))?;
            self.instance.push_values(&request, &found);
            let checked = request.check(&found);
            (found, checked)
        };
        drop(request);
        checked.or_else(|found| self.refuse(self.violation(span, found)))?;
        self.record(values.name, &found, start);
        self.spend(found.len(), span)
    }

    /// `values` have been written from `start` in the text on.
    pub(super) fn record(&mut self, name: NameId, values: &[i64], start: usize) {
        self.names.record(name, values);
        if let Some(observer) = &mut self.observer {
            observer(Event::Values(name, self.instance.text[start..].trim_start()));
        }
    }

    /// In a symmetric matrix, the start of a row repeats a column of the rows above.
    fn mirrored(&self, values: &Values, width: usize) -> Run {
        let Some(mirror) = values.mirror.filter(|_| width > 0) else { return Run::new() };
        let above = self.names.so_far(values.name, mirror.depth);
        let column = above.iter().skip(above.len() / width).step_by(width);
        column.copied().chain(mirror.diagonal).take(width).collect()
    }
}
