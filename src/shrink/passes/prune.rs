//! Cuts the twigs off a large tree or graph, so that what needs a long path keeps it.

use crate::shrink::cutting::{Cutter, Positions};
use crate::shrink::shrinker::{Shrinker, Step};
use crate::support::sort_places;
use crate::tuning::shrink::BOLDEST_CUT;

pub(super) fn prune(shrinker: &mut Shrinker<'_>) -> Step {
    shrinker.for_each_count(|shrinker, count, mut axes| {
        let (mut step, mut is_bold) = (usize::MAX, true);
        while let Some(axis) = axes.first().filter(|_| shrinker.is_large() && step > 0) {
            let trace = shrinker.trace();
            let cutter = Cutter::new(shrinker, &trace, axis)?;
            let Some(mut vertices) = cutter.vertices_by_depth() else { break };
            step = if is_bold {
                axis.len - axis.len.div_ceil(BOLDEST_CUT)
            } else {
                step.min(axis.len / 2)
            };
            let twigs = &mut vertices[axis.len - step..];
            sort_places(twigs, &|a, b| a.cmp(&b));
            match cutter.offer(shrinker, twigs, Positions::Contract)? {
                true => axes = shrinker.axes(count)?,
                false if is_bold => is_bold = false,
                false => step /= 2,
            }
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::vec;
    use crate::{Draw, Generator};

    #[test]
    fn a_deep_tree_keeps_just_its_longest_path() {
        let draw = |draw: &mut Draw<'_>| {
            let n = draw.length(2..=1000);
            vec((0..=n - 1, 0..=n - 1), n - 1..=n - 1).draw(draw)
        };
        // A path with a leaf on each vertex, numbered so that no stretch holds only leaves.
        let edges = (1..1000).flat_map(|child| [(child - 1) / 2 * 2, child]);
        let values: Vec<i128> = [1000, 999].into_iter().chain(edges).collect();
        let is_deep = |edges: &Vec<(usize, usize)>| {
            let mut depth = [0; 1000];
            edges.iter().for_each(|&(parent, child)| depth[child] = depth[parent] + 1);
            depth.contains(&400)
        };
        assert_eq!(after(prune, draw, &values, is_deep).len(), 400);
    }
}
