//! Deletes a short stretch together with what announced it: an operator with one of its operands,
//! or an item with one from its count.

use crate::choice::{Choice, Trace};
use crate::shrink::cutting::Draft;
use crate::shrink::shrinker::{Fit, Shrinker, Step};
use crate::tuning::shrink::{LONGEST_STRETCH, MOST_CHOICES_FOR_PAIRS};

pub(super) fn delete_twice(shrinker: &mut Shrinker<'_>) -> Step {
    let trace = shrinker.trace();
    for first in (1..trace.len()).filter(|_| trace.len() <= MOST_CHOICES_FOR_PAIRS) {
        for start in first + 1..trace.len() {
            for end in start + 1..=trace.len().min(start + LONGEST_STRETCH) {
                for mut draft in without_announcement(&trace, first, start) {
                    draft.delete(start..end);
                    let edited: Trace = draft.finish();
                    if shrinker.offer(&edited, Fit::Exact)? {
                        return Ok(());
                    }
                }
            }
        }
    }
    Ok(())
}

/// Up to two edits: one lowers the choice at `first` by one, and the other deletes from `first` up
/// to the next choice from the same site, if there is one ahead of `before`.
fn without_announcement(trace: &[Choice], first: usize, before: usize) -> Vec<Draft> {
    let mut drafts = Vec::new();
    if trace[first].value > trace[first].low {
        let mut lowered = Draft::new(trace);
        lowered.choices[first].value -= 1;
        drafts.push(lowered);
    }
    if let Some(next_node) = (first + 1..before).find(|&at| trace[at].site == trace[first].site) {
        let mut headless = Draft::new(trace);
        headless.delete(first..next_node);
        drafts.push(headless);
    }
    drafts
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::Draw;

    #[test]
    fn a_node_in_the_middle_gives_way_to_its_first_child() {
        fn sum(draw: &mut Draw<'_>) -> Option<String> {
            Some(match draw.one_in(3) {
                true => format!("({}+{})", sum(draw)?, sum(draw)?),
                false => draw.below(10).to_string(),
            })
        }
        let fails = |text: &String| text.contains("(1") && text.ends_with("+3)");
        assert_eq!(after(delete_twice, sum, &[1, 1, 0, 1, 0, 2, 0, 3], fails), "(1+3)");
    }
}
