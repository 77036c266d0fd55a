//! Answers in the shapes that the search for slow inputs asks for.

use twincheck::__private::choice::Kind;
use twincheck::__private::values::shapes::Shape;

use super::Inventor;
use crate::sources::dialogue::Read;
use crate::sources::validator::transcript::Scope;

impl Inventor<'_> {
    /// The number that the site's shape wants, and then those to settle for if the rules forbid it. So the ends of edges
    /// make a path if they count up, and a star if they stay put.
    pub(super) fn in_shape(
        &mut self,
        question: &Read,
        (low, high): (i64, i64),
    ) -> impl Iterator<Item = Read> + use<> {
        let (layout, site) = (self.transcript.layout, question.site);
        let of_edge = || {
            let start = layout.pair_of(site).filter(|_| !self.rules.of(site).is_empty())?[0];
            self.plan.shape(start, Kind::Number)
        };
        let is_number = question.pattern.is_none() && !layout.is_count(site);
        let shape = self.plan.shape(site, Kind::Number).or_else(of_edge).filter(|_| is_number);
        let wanted = shape.map(|shape| {
            let start = self.transcript.start_of(Scope::Loop, question);
            let length = self.expected_visits(question).unwrap_or(self.plan.size).max(1);
            let at = self.transcript.visits_since(site, start).len() % length;
            let value = shape.value(at, length, [low.into(), high.into()], &mut self.random) as i64;
            let last = self.transcript.latest(site).map_or(value, |read| read.value);
            let step = if value == high { -1 } else { 1 };
            [value, value.saturating_add(step), last.saturating_add(step)]
                .map(|value| question.with_value(value))
        });
        wanted.into_iter().flatten()
    }

    pub(super) fn letters_in(&mut self, shape: Shape, class: &[i64], length: usize) -> Vec<u8> {
        let places = [0, class.len() as i128 - 1];
        (0..length)
            .map(|at| class[shape.value(at, length, places, &mut self.random) as usize] as u8)
            .collect()
    }
}
