//! Moves that keep an input's shape, and make its values easier to read.

use std::collections::BTreeSet;

use super::tree::{Site, for_each_run};
use super::{Goal, LARGE, Shrinker, Step};
use crate::harness::reduce::simplify_number;
use crate::spec::ast::{Domain, Form, Kind, NameId, Spec};
use crate::spec::graph;
use crate::spec::instance::Node;

impl Shrinker<'_, '_> {
    /// Moves that change many values at once, keeping what a failure may need of them: their
    /// equalities and their order.
    pub(super) fn simplify_together(&mut self) -> Step {
        let spec = self.spec;
        for name in (0..spec.names.len()).filter(|&name| !spec.names[name].is_ever_count()) {
            self.attempt(Goal::Simpler, |nodes| fill(spec, nodes, name, 0))?;
        }
        let is_free = |name: NameId| {
            !spec.names[name].is_ever_count() && spec.names[name].bounded_by.is_empty()
        };
        let (mut numbers, mut letters, mut class) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
        for_each_run(
            &spec.body,
            &mut self.input.nodes.clone(),
            &mut |run, values| match &run.domain {
                Domain::Numbers { .. } if is_free(run.name) => {
                    numbers.extend(values.iter().copied())
                }
                Domain::Characters(own) => {
                    letters.extend(values.iter().copied());
                    class.clone_from(own);
                }
                _ => {}
            },
        );
        let replace = |shrinker: &mut Self, text: bool, with: &dyn Fn(i64) -> i64| {
            shrinker.attempt(Goal::AsEdited, |nodes| {
                for_each_run(&spec.body, nodes, &mut |run, values| match run.domain {
                    Domain::Numbers { .. } if text || !is_free(run.name) => {}
                    Domain::Characters(_) if !text => {}
                    Domain::Permutation | Domain::Parents => {}
                    _ => values.iter_mut().for_each(|value| *value = with(*value)),
                });
            })
        };
        let numbers: Vec<i64> = numbers.into_iter().collect();
        let rank = |value| 1 + numbers.partition_point(|&lower| lower < value) as i64;
        let is_sparse = numbers.iter().any(|value| value.unsigned_abs() > numbers.len() as u64);
        if is_sparse && replace(self, false, &rank)? {
            return Ok(());
        }
        for &number in numbers.iter().take(LARGE).filter(|_| numbers.len() <= LARGE) {
            let mut now = number;
            simplify_number(number.into(), 0, |simpler| {
                let Ok(simpler) = i64::try_from(simpler) else { return Ok(false) };
                let kept =
                    replace(self, false, &|value| if value == now { simpler } else { value })?;
                now = if kept { simpler } else { now };
                Ok(kept)
            })?;
        }
        for letter in letters {
            for &earlier in class.iter().take_while(|&&earlier| earlier != letter).take(4) {
                if replace(self, true, &|value| if value == letter { earlier } else { value })? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Divides amounts, keeping their ratios: all at once, then each with those that it bounds.
    pub(super) fn scale_down(&mut self) -> Step {
        let (spec, names) = (self.spec, &self.spec.names);
        let is_amount = |name: NameId| {
            !names[name].bounded_by.iter().chain([&name]).any(|&it| names[it].is_ever_count())
        };
        let amounts = (0..names.len()).filter(|&name| is_amount(name));
        for chosen in [None].into_iter().chain(amounts.map(Some)) {
            let is_chosen = |name: NameId| {
                chosen.is_none_or(|it| it == name || names[name].bounded_by.contains(&it))
            };
            for divisor in [1000, 10, 2] {
                let divide = |nodes: &mut Vec<Node>| {
                    for_each_run(&spec.body, nodes, &mut |run, values| {
                        if matches!(run.domain, Domain::Numbers { .. })
                            && is_amount(run.name)
                            && is_chosen(run.name)
                        {
                            values.iter_mut().for_each(|value| *value /= divisor);
                        }
                    })
                };
                while self.attempt(Goal::Simpler, divide)? {}
            }
        }
        Ok(())
    }

    pub(super) fn simplify_each(&mut self, site: &Site) -> Step {
        let spec = self.spec;
        let run = match site.item(spec, &self.input.nodes).map(|item| &item.kind) {
            Some(Kind::Values(run)) if !spec.is_count(run) => run,
            Some(Kind::Graph { kind, .. }) => {
                return self
                    .attempt(Goal::AsEdited, |nodes| {
                        site.edit_rows(nodes, |rows| graph::sort_edges(rows, *kind))
                    })
                    .map(drop);
            }
            _ => return Ok(()),
        };
        let name = &spec.names[run.name];
        let goal = if name.form == Form::Number { Goal::Simpler } else { Goal::AsEdited };
        for at in 0..self.values(site).len() {
            let values = self.values(site);
            let mut set = |simpler: i64| {
                self.attempt(goal, |nodes| site.edit(nodes, |values| values[at] = simpler))
            };
            match &run.domain {
                Domain::Numbers { .. } | Domain::Parents => {
                    let origin = 0.max(name.reach.0).min(name.reach.1);
                    simplify_number(values[at].into(), origin, |simpler| {
                        i64::try_from(simpler).map_or(Ok(false), &mut set)
                    })?;
                }
                Domain::Characters(class) => {
                    for &earlier in
                        class.iter().take_while(|&&earlier| earlier != values[at]).take(2)
                    {
                        if set(earlier)? {
                            break;
                        }
                    }
                }
                Domain::Permutation if at > 0 && values[at - 1] > values[at] => {
                    self.attempt(goal, |nodes| site.edit(nodes, |values| values.swap(at - 1, at)))?;
                }
                Domain::Permutation => {}
            }
        }
        Ok(())
    }
}

/// Sets every value of a name, for mending to clamp. A string takes its first letter instead.
pub(super) fn fill(spec: &Spec, nodes: &mut [Node], name: NameId, value: i64) {
    for_each_run(&spec.body, nodes, &mut |run, values| match &run.domain {
        _ if run.name != name => {}
        Domain::Characters(class) => values.fill(class[0]),
        _ => values.fill(value),
    });
}
