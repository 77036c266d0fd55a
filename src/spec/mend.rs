//! Turns an edited input into a legal one: clamps values, re-ranks, and cuts or pads to length.

use std::ops::Range;

use super::MOST_VALUES;
use super::ast::{Domain, Spec};
use super::instance::{Instance, Node, Row, Run};
use super::source::{Ask, Source};
use super::walk::walk;

/// The legal input nearest to `edited`, if a walk finds one.
pub(super) fn mend(spec: &Spec, edited: &[Node]) -> Option<Instance> {
    walk(spec, &mut Mender, edited, &mut { MOST_VALUES })
        .ok()
        .map(|nodes| Instance::new(spec, nodes))
}

struct Mender;

impl Source for Mender {
    fn values(&mut self, ask: &Ask<'_>) -> Result<Run, String> {
        let mut values = Run::from_slice(ask.old);
        let padding = if let Domain::Characters(class) = ask.domain { class[0] } else { 0 };
        values.resize(values.len().clamp(*ask.lengths.start(), *ask.lengths.end()), padding);
        conform(ask, &mut values);
        Ok(values)
    }

    fn choices(&mut self, _: usize, old: Option<&Row>) -> Range<usize> {
        old.map_or(0..1, |old| old.choice..old.choice + 1)
    }

    fn edge(&mut self, old: Option<&Row>) -> Result<[i64; 2], String> {
        old.map(|old| old.ends.map(i64::from)).ok_or_else(String::new)
    }
}

/// Moves numbers as little as it takes to meet their item's rules, keeping their order.
pub(super) fn conform(ask: &Ask<'_>, values: &mut [i64]) {
    let (low, high) = ask.range.clone().into_inner();
    let (sorted, distinct) = match ask.domain {
        Domain::Characters(_) => return,
        Domain::Parents => {
            return (1..)
                .zip(values)
                .for_each(|(latest, parent)| *parent = (*parent).clamp(1, latest));
        }
        Domain::Permutation => (false, true),
        Domain::Numbers { sorted, distinct, .. } => (*sorted, *distinct),
    };
    if sorted {
        values.sort_unstable();
    }
    if !distinct {
        return values.iter_mut().for_each(|value| *value = (*value).clamp(low, high));
    }
    let mut ranks: Vec<usize> = (0..values.len()).collect();
    ranks.sort_by_key(|&at| values[at]);
    let mut floor = low;
    for (above, &at) in (0..values.len() as i64).rev().zip(&ranks) {
        values[at] = values[at].min(high.saturating_sub(above)).max(floor);
        floor = values[at].saturating_add(1);
    }
}
