//! Replaces a node of a recursive value with one of the nodes inside it.

use crate::choice::{Choice, Trace};
use crate::shrink::axis::end_of_run;
use crate::shrink::shrinker::{Fit, Shrinker, Step};
use crate::tuning::shrink::NEAREST_HOISTED;

pub(super) fn hoist(shrinker: &mut Shrinker<'_>) -> Step {
    let mut outer = 1;
    'nodes: while outer < shrinker.trace().len() {
        let trace = shrinker.trace();
        let node = trace[outer];
        let end = end_of_run(&trace, outer + 1, |choice| choice.continues_item(node.depth));
        let inner = (outer + 1..end).filter(|&at| trace[at].site == node.site);
        // In a large trace only the root is replaced, and only by the nodes of its sequences.
        let inner =
            inner.filter(|&at| !shrinker.is_large() || node.depth == 0 && trace[at].depth == 1);
        for inner in inner.take(NEAREST_HOISTED).collect::<Vec<_>>() {
            if shrinker.offer(&hoisted(&trace, outer, inner), Fit::Shorter)? {
                continue 'nodes;
            }
        }
        outer =
            if shrinker.is_large() && outer >= NEAREST_HOISTED { usize::MAX } else { outer + 1 };
    }
    Ok(())
}

/// Where a node ends is known only if it is an item of a sequence. If not, what is left of the
/// outer node stays, to be deleted by another pass or to go unused.
fn hoisted(trace: &[Choice], outer: usize, inner: usize) -> Trace {
    let (old, new) = (trace[outer], trace[inner]);
    let rise = new.depth - old.depth;
    let (inner_end, outer_end) = match rise {
        0 => (inner + 1, inner + 1),
        _ => (
            end_of_run(trace, inner + 1, |choice| choice.continues_item(new.depth)),
            end_of_run(trace, inner, |choice| choice.depth > old.depth),
        ),
    };
    let risen = trace[inner + 1..inner_end]
        .iter()
        .map(|choice| Choice { depth: choice.depth - rise, ..*choice });
    let root = Choice { depth: old.depth, starts_item: old.starts_item, ..new };
    trace[..outer]
        .iter()
        .copied()
        .chain([root])
        .chain(risen)
        .chain(trace[outer_end..].iter().copied())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::{from_fn, vec};
    use crate::{Draw, Generator};

    #[test]
    fn a_plain_function_that_recurses_gives_up_its_outer_nodes() {
        fn sum(draw: &mut Draw<'_>) -> Option<String> {
            Some(match draw.one_in(3) {
                true => format!("({}+{})", sum(draw)?, sum(draw)?),
                false => draw.below(10).to_string(),
            })
        }
        let values = [1, 1, 0, 5, 1, 0, 1, 0, 2, 0, 6];
        assert_eq!(after(hoist, sum, &values, |text| text.contains("(1+2)")), "(1+2)");
    }

    #[test]
    fn so_does_one_that_recurses_through_a_vector() {
        fn tree(draw: &mut Draw<'_>) -> Option<String> {
            Some(format!("{}[{}]", draw.below(10), vec(from_fn(tree), 0..=2).draw(draw)?.concat()))
        }
        let values = [1, 2, 2, 1, 3, 1, 4, 0, 5, 0];
        assert_eq!(after(hoist, tree, &values, |text| text.contains("3[4")), "3[4[]]");
    }
}
