//! Smaller inputs that still satisfy the spec.
//!
//! A move edits the tree without regard for the rules. [`mend`] then makes the result legal, or
//! refuses it, so no move can offer an illegal input.

mod cut;
mod simplify;
mod tree;

use std::ops::Range;

use self::cut::Cut;
use self::tree::{Site, sites};
use super::ast::{Form, Kind, NameId, Spec};
use super::graph;
use super::instance::{Instance, Node};
use super::mend::mend;
use crate::harness::reduce::{adopt, delete_stretches};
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
                    simplify::fill(spec, nodes, other, extreme);
                };
                if self.attempt(Goal::Lighter, edit)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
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
