//! Smaller inputs that still satisfy the spec.
//!
//! A move edits the tree without regard for the rules. [`mend`] then makes the result legal, or
//! refuses it, so no move can offer an illegal input.

mod cut;
mod tree;

use std::collections::BTreeSet;
use std::ops::Range;

use self::cut::Cut;
use self::tree::{Site, for_each_run, sites};
use super::ast::{Domain, Form, Kind, NameId, Spec};
use super::graph;
use super::instance::{Instance, Node};
use super::mend::mend;
use crate::harness::reduce::{adopt, delete_stretches, simplify_number};
use crate::{Fails, OutOfTime};

/// Above this weight, only moves whose number does not grow with the input are tried.
const LARGE: usize = 300;
/// In a large input, how many counts and strings are worked on in one pass.
const SITES_IN_LARGE: usize = 24;

type Step = Result<(), OutOfTime>;

pub(super) fn shrink(spec: &Spec, input: &mut Instance, fails: &mut Fails<'_, Instance>) -> Step {
    let weight = input.weight;
    let mut shrinker = Shrinker { spec, input, fails };
    if weight > LARGE && spec.has_graph {
        shrinker.for_each_site(Shrinker::renumber)?;
    }
    shrinker.for_each_site(Shrinker::shorten)?;
    if shrinker.input.weight == weight && weight <= LARGE {
        shrinker.for_each_site(Shrinker::shorten_and_compensate)?;
    }
    // Values are worth simplifying only once no more of them can go.
    if shrinker.input.weight == weight {
        shrinker.simplify_together()?;
        shrinker.scale_down()?;
        if weight <= LARGE {
            shrinker.for_each_site(Shrinker::simplify_each)?;
        }
    }
    Ok(())
}

struct Shrinker<'a, 'f> {
    spec: &'a Spec,
    input: &'a mut Instance,
    fails: &'a mut Fails<'f, Instance>,
}

/// What a move must achieve, once mended.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Lighter,
    /// No heavier, whatever mending does to other values.
    Simpler,
    /// Legal with no mending, which might undo the gain.
    AsEdited,
}

impl Shrinker<'_, '_> {
    fn attempt(
        &mut self,
        goal: Goal,
        edit: impl FnOnce(&mut Vec<Node>),
    ) -> Result<bool, OutOfTime> {
        let mut nodes = self.input.nodes.clone();
        edit(&mut nodes);
        let mended = (nodes != self.input.nodes).then(|| mend(self.spec, &nodes)).flatten();
        let achieves = |mended: &Instance| match goal {
            Goal::Lighter => mended.weight < self.input.weight,
            Goal::Simpler => mended.weight <= self.input.weight && mended.text != self.input.text,
            Goal::AsEdited => mended.nodes == nodes,
        };
        mended.filter(achieves).map_or(Ok(false), |mended| adopt(self.input, mended, self.fails))
    }

    /// Outer items first. The list is made anew each time, since a move may have changed the tree.
    fn for_each_site(&mut self, mut work: impl FnMut(&mut Self, &Site) -> Step) -> Step {
        let mut index = 0;
        while (self.input.weight <= LARGE || index < SITES_IN_LARGE)
            && let Some(site) =
                sites(self.spec, &self.input.nodes, index + 1).into_iter().nth(index)
        {
            work(self, &site)?;
            index += 1;
        }
        Ok(())
    }

    fn values(&self, site: &Site) -> Vec<i64> {
        site.node(&self.input.nodes).map_or_else(Vec::new, |node| node.values().to_vec())
    }

    /// The name at `site` and its value, if it is a length or a count.
    fn count(&self, site: &Site) -> Option<(NameId, usize)> {
        let Kind::Values(values) = &site.item(self.spec, &self.input.nodes)?.kind else {
            return None;
        };
        let name = &self.spec.names[values.name];
        let value = usize::try_from(*self.values(site).first()?).ok();
        value
            .filter(|_| self.spec.is_count(values) && name.form == Form::Number)
            .map(|value| (values.name, value))
    }

    fn renumber(&mut self, site: &Site) -> Step {
        if let Some(Kind::Graph { .. }) =
            site.item(self.spec, &self.input.nodes).map(|item| &item.kind)
        {
            self.attempt(Goal::AsEdited, |nodes| site.edit_rows(nodes, graph::number_by_depth))?;
        }
        Ok(())
    }

    /// Deletes stretches of whatever a count counts, or of a string.
    fn shorten(&mut self, site: &Site) -> Step {
        let spec = self.spec;
        if let Some((name, count)) = self.count(site) {
            return stretches(count, |gone| {
                let Some((_, count)) = self.count(site).filter(|it| it.1 >= gone.end) else {
                    return Ok(false);
                };
                for remap in [true, false] {
                    let cut = Cut { spec, name, count, gone: gone.clone(), remap, merge: false };
                    if self.attempt(Goal::Lighter, |nodes| cut.apply(site, nodes))? {
                        return Ok(true);
                    }
                }
                Ok(false)
            });
        }
        match site.item(spec, &self.input.nodes).map(|item| &item.kind) {
            Some(Kind::Values(values)) if spec.names[values.name].form == Form::Text => {
                stretches(self.values(site).len(), |gone| {
                    self.attempt(Goal::Lighter, |nodes| {
                        site.edit(nodes, |text| drop(text.drain(cut::within(text.len(), &gone))))
                    })
                })
            }
            _ => Ok(()),
        }
    }

    /// Deletes one element, and makes up for it: by adding it to its neighbour, or by pushing all
    /// values of a name to an extreme. A sum that overflows then needs ever fewer terms.
    fn shorten_and_compensate(&mut self, site: &Site) -> Step {
        let spec = self.spec;
        let Some((name, count)) = self.count(site) else { return Ok(()) };
        let cut =
            |at: usize, merge| Cut { spec, name, count, gone: at..at + 1, remap: true, merge };
        for at in 1..count.min(LARGE) {
            if self.attempt(Goal::Lighter, |nodes| cut(at, true).apply(site, nodes))? {
                return Ok(());
            }
        }
        for other in
            (0..spec.names.len()).filter(|&other| count > 0 && !spec.names[other].is_ever_count())
        {
            for (extreme, at) in
                [(i64::MAX, count - 1), (i64::MIN, count - 1), (i64::MAX, 0), (i64::MIN, 0)]
            {
                let edit = |nodes: &mut Vec<Node>| {
                    cut(at, false).apply(site, nodes);
                    self::fill(spec, nodes, other, extreme);
                };
                if self.attempt(Goal::Lighter, edit)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Moves that change many values at once, keeping what a failure may need of them: their
    /// equalities and their order.
    fn simplify_together(&mut self) -> Step {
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
    fn scale_down(&mut self) -> Step {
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

    fn simplify_each(&mut self, site: &Site) -> Step {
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
fn fill(spec: &Spec, nodes: &mut [Node], name: NameId, value: i64) {
    for_each_run(&spec.body, nodes, &mut |run, values| match &run.domain {
        _ if run.name != name => {}
        Domain::Characters(class) => values.fill(class[0]),
        _ => values.fill(value),
    });
}

/// Like [`delete_stretches`], but a long sequence is only trimmed at its ends and then cut in
/// sixteenths. Trimming comes first, since it finds a threshold of size in few runs.
fn stretches(
    mut len: usize,
    mut delete: impl FnMut(Range<usize>) -> Result<bool, OutOfTime>,
) -> Step {
    for cuts_inside in [false, true] {
        let mut step = len / 2;
        while len > LARGE && step > if cuts_inside { len / 17 } else { 0 } {
            let starts = match cuts_inside {
                false => vec![len - step, 0],
                true => (1..len / step).map(|part| part * step).collect(),
            };
            let mut outcomes = starts.into_iter().map(|start| delete(start..start + step));
            match outcomes.find(|outcome| !matches!(outcome, Ok(false))).transpose()? {
                Some(_) => len -= step,
                None => step /= 2,
            }
            step = step.min(len / 2);
        }
    }
    if len > LARGE { Ok(()) } else { delete_stretches(len, delete) }
}
