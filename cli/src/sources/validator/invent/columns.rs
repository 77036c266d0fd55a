//! A site in a loop gets a whole column of values at once, so that they can be sorted, periodic, a
//! permutation or a tree.

use twincheck::__private::choice::Site;
use twincheck::__private::values::Random;
use twincheck::__private::values::graphs::{self, GraphKind};

use super::Inventor;
use crate::sources::dialogue::Read;
use crate::sources::validator::habit::{Column, Habit};
use crate::sources::validator::rules::{Other, Rule};
use crate::sources::validator::transcript::{Likeness, Scope};

impl Inventor<'_> {
    /// The next value of the site's column, if it has one.
    pub(super) fn in_column(&mut self, habit: &mut Habit, question: &Read) -> Option<Read> {
        let (layout, rules) = (self.transcript.layout, self.rules.of(question.site));
        if question.pattern.is_some()
            || layout.is_count(question.site)
            || rules.iter().any(|it| matches!(it, Rule::Among(_)))
        {
            return None;
        }
        let is_by_line = |rule: &Rule| {
            matches!(
                rule,
                Rule::Distinct(Likeness::Value, Scope::Line)
                    | Rule::AtLeast(Other::Previous(Scope::Line), _)
                    | Rule::AtMost(Other::Previous(Scope::Line), _)
            )
        };
        let scope = if question.run > 0 || rules.iter().any(is_by_line) {
            Scope::Line
        } else {
            Scope::Loop
        };
        let scope_start = self.transcript.start_of(scope, question);
        let visit = self.transcript.visits_since(question.site, scope_start).len();
        let range = (question.low, question.high);
        let column = &habit.column;
        if column.scope_start != scope_start
            || !(column.first..column.first + column.values.len()).contains(&visit)
        {
            let length = self.expected_visits(question).filter(|&it| it > 1)?;
            let first = visit / length * length;
            let stream = |site: Site| {
                self.plan.stream_of(site) ^ (first as u64 + 1) ^ (scope_start as u64) << 16
            };
            let ends = layout.pair_of(question.site).and_then(|pair| {
                self.edge_ends(&mut self.plan.random(stream(pair[0])), pair, question, length)
            });
            let plain =
                || habit.values(&mut self.plan.random(stream(question.site)), rules, range, length);
            let (is_graph, values) = (ends.is_some(), ends.unwrap_or_else(plain));
            habit.echo_odds = if is_graph { usize::MAX } else { habit.echo_odds };
            habit.column = Column { scope_start, first, range, values };
        }
        let Column { first, ref values, range: own_range, .. } = habit.column;
        let value = values[visit - first];
        (own_range == range && !self.random.one_in(habit.echo_odds))
            .then(|| question.with_value(value))
    }

    pub(super) fn expected_visits(&self, question: &Read) -> Option<usize> {
        let layout = self.transcript.layout;
        let counted = self
            .transcript
            .start_of(Scope::Loop, question)
            .checked_sub(1)
            .map(|at| self.transcript.get(at).value);
        let visits = match counted {
            _ if question.run > 0 => question.run as i64,
            None if layout.has_open_loop() => self.plan.size as i64,
            _ => counted.unwrap_or(0).saturating_add(layout.extra_visits(question.site)),
        };
        usize::try_from(visits).ok().filter(|&it| it <= self.plan.heaviest(layout))
    }

    /// If the two sites of `pair` are to be the ends of edges, the ends that `question` is for. Both
    /// get the same graph from the same `random`.
    fn edge_ends(
        &self,
        random: &mut Random,
        pair: [Site; 2],
        question: &Read,
        edges: usize,
    ) -> Option<Vec<i64>> {
        let rules = self.rules.of(pair[1]);
        let has_no_repeats = rules.iter().any(|rule| {
            matches!(rule, Rule::Distinct(Likeness::Pair | Likeness::Line, Scope::Loop))
        });
        let has_no_loops = rules.contains(&Rule::Differs(Other::Site(pair[0])));
        let is_graph =
            random.below(8) < 2 + 2 * usize::from(has_no_loops) + 3 * usize::from(has_no_repeats);
        let vertices =
            usize::try_from(question.high.abs_diff(question.low)).ok()?.saturating_add(1);
        let (directed, connected) = (random.one_in(3), edges + 1 >= vertices && !random.one_in(8));
        let is_ordered = rules
            .iter()
            .any(|rule| matches!(rule, Rule::AtLeast(Other::Site(site), 0..) if *site == pair[0]));
        let kind = GraphKind {
            connected,
            directed,
            acyclic: directed,
            is_ordered,
            ..GraphKind::default()
        };
        if !is_graph
            || vertices > self.plan.heaviest(self.transcript.layout)
            || !kind.edge_counts(vertices).contains(&edges)
        {
            return None;
        }
        let end = |edge: graphs::Edge| {
            question.low + i64::from(edge[usize::from(question.site == pair[1])]) - 1
        };

        Some(graphs::graph(random, kind, vertices, edges).into_iter().map(end).collect())
    }
}
