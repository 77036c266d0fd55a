//! Takes a walk's values from a [`Draw`] that is replaying choices, as it is while shrinking.
//!
//! [`Instance::choices`](super::Instance) holds the answers to these very requests, in this order.

use std::ops::Range;

use smallvec::smallvec;
use twincheck::__private::choice::{Boundary, Choice, Kind, Role, Site};
use twincheck::Draw;

use super::MOST_VALUES;
use super::ast::{Domain, Form, GraphKind};
use super::names::Candidates;
use super::supplier::{Request, Run, Supplier};
use super::violation::Violation;

pub(super) struct Replayed<'a, 'b> {
    pub(super) draw: &'a mut Draw<'b>,
    /// The user's cap on lengths and counts.
    pub(super) max_size: usize,
}

/// The requests that one place in the spec can make.
#[derive(Clone, Copy)]
enum Part {
    Length,
    Value,
    Count,
    Alternative,
    From,
    To,
}

/// The site of a request from the item that starts at byte `at` of the spec.
fn site(at: usize, part: Part) -> Site {
    Site(((at as u32 + 1) << u8::BITS) | part as u32)
}

/// What the choices from `asking` are called in the spec's `text`.
pub(super) fn name_of(text: &str, asking: Site) -> Option<&str> {
    let at = ((asking.0 >> u8::BITS) as usize).saturating_sub(1);
    if asking == site(at, Part::Alternative) {
        return Some("kinds of row");
    }
    let name = text.get(at..)?.split(|next: char| !next.is_alphanumeric() && next != '_').next();
    name.filter(|name| name.starts_with(char::is_alphabetic))
}

impl Replayed<'_, '_> {
    fn choose(&mut self, at: usize, part: Part, low: i64, high: i64) -> i64 {
        let (kind, role) = match part {
            Part::Length => (Kind::Length, Role::Count),
            Part::Count => (Kind::Number, Role::Count),
            Part::From => (Kind::Number, Role::EdgeStart),
            Part::To => (Kind::Number, Role::EdgeEnd),
            Part::Value | Part::Alternative => (Kind::Number, Role::Value),
        };
        let request =
            Choice { role, ..Choice::request(site(at, part), kind, low.into(), high.into()) };
        self.draw.choose(request, |_| request.origin()) as i64
    }

    fn count(&mut self, at: usize, part: Part, low: i64, high: i64) -> i64 {
        let cap = i64::try_from(self.max_size).unwrap_or(i64::MAX);
        self.choose(at, part, low, high.min(cap).max(low))
    }

    fn element(&mut self, request: &Request<'_>, index: i64) -> i64 {
        let place_of = |code| {
            if let Domain::Characters(class) = request.domain {
                class.place_of(code).unwrap_or(0) as i64
            } else {
                code
            }
        };
        let (low, high) = match request.domain {
            _ if index < request.fixed.len() as i64 => {
                [place_of(request.fixed[index as usize]); 2].into()
            }
            Domain::Characters(class) => (0, class.len() as i64 - 1),
            Domain::Parents => (1, index + 1),
            // Only the order counts, which a tighter bound would spoil when items are deleted.
            Domain::Permutation => (1, MOST_VALUES as i64),
            Domain::Numbers { .. } | Domain::OneOf(_) => request.range.clone().into_inner(),
        };
        self.draw.mark(Boundary::Item);
        self.choose(request.declared_at, Part::Value, low, high)
    }
}

impl Supplier for Replayed<'_, '_> {
    /// The shrinker learns what a count counts from a draw with that count lowered, legal or not.
    const IS_PATIENT: bool = true;

    fn values(&mut self, request: &Request<'_>) -> Result<Run, Violation> {
        let (at, (low, high)) = (request.declared_at, request.range.clone().into_inner());
        match request.name.form {
            Form::Number if request.is_count => {
                return Ok(smallvec![self.count(at, Part::Count, low, high)]);
            }
            Form::Number => return Ok(smallvec![self.choose(at, Part::Value, low, high)]),
            Form::List | Form::Text | Form::Word => {}
        }
        let (least, most) = request.lengths.clone().into_inner();
        let length = self.count(at, Part::Length, least as i64, most as i64);
        self.draw.mark(Boundary::Start);
        let mut values: Run = (0..length).map(|index| self.element(request, index)).collect();
        self.draw.mark(Boundary::End);
        if let Domain::Characters(class) = request.domain {
            return Ok(values.iter().map(|&place| class[place as usize]).collect());
        }
        request.conform(
            values.get_mut(request.fixed.len()..).unwrap_or_default(),
            request.range.clone(),
        );
        self.draw.correct(&values);
        Ok(values)
    }

    fn pick(
        &mut self,
        request: &Request<'_>,
        candidates: Candidates<'_>,
    ) -> Result<usize, Violation> {
        Ok(self.choose(request.declared_at, Part::Value, 0, candidates.len() as i64 - 1) as usize)
    }

    fn alternatives(&mut self, at: usize, count: usize) -> Range<usize> {
        let chosen =
            if count > 1 { self.choose(at, Part::Alternative, 0, count as i64 - 1) } else { 0 };
        chosen as usize..chosen as usize + 1
    }

    fn edge(&mut self, at: usize, kind: GraphKind, vertices: usize) -> Result<[i64; 2], Violation> {
        let mut ends =
            [Part::From, Part::To].map(|part| self.choose(at, part, 1, vertices.max(1) as i64));
        if kind.is_ordered {
            ends.sort_unstable();
            self.draw.correct(&ends);
        }
        Ok(ends)
    }

    fn start_rows(&mut self, at: usize, count: usize) {
        self.choose(at, Part::Length, count as i64, count as i64);
        self.draw.mark(Boundary::Start);
    }

    fn start_row(&mut self) {
        self.draw.mark(Boundary::Item);
    }

    fn end_rows(&mut self) {
        self.draw.mark(Boundary::End);
    }
}
