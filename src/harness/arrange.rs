//! The shapes of sequence that independent random elements almost never take.

use std::cmp::Ordering;

use super::Draw;

/// `length` elements in a random style: independent, from a small pool, periodic, nearly constant,
/// in runs, self-similar, sorted or mirrored. Benchmarks always get independent ones.
pub(crate) fn arranged<T: Clone + PartialOrd>(
    draw: &mut Draw<'_>,
    length: usize,
    mut element: impl FnMut(&mut Draw<'_>) -> Option<T>,
) -> Option<Vec<T>> {
    let (style, order) = match draw.is_full() {
        true => (0, 0),
        false => (draw.below(13), draw.below(12)),
    };
    let fresh = match style {
        0..=5 => length,
        6 => 1,
        _ => 2 + draw.below(3),
    };
    let pool = (0..fresh.min(length)).map(|_| element(draw));
    let pool: Vec<T> = pool.collect::<Option<_>>()?;
    let mut run = 0;
    let mut items: Vec<T> = match style {
        0..=5 => pool,
        12 => self_similar(draw, &pool, length),
        _ => (0..length)
            .map(|at| match style {
                6 | 7 => at % pool.len(),
                8 if !draw.one_in(length.div_ceil(2)) => 0,
                9 => {
                    run += usize::from(draw.one_in(length.isqrt() + 1));
                    run % pool.len()
                }
                _ => draw.below(pool.len()),
            })
            .map(|place| pool[place].clone())
            .collect(),
    };
    // Elements that do not compare, such as NaN, would make the sort panic.
    let sortable = || items.iter().all(|item| item.partial_cmp(item).is_some());
    match order {
        9 | 10 if sortable() => {
            items.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
            if order == 10 {
                items.reverse();
            }
        }
        11 => (0..length / 2).for_each(|at| items[length - 1 - at] = items[at].clone()),
        _ => return Some(items),
    }
    if length > 1 && draw.one_in(3) {
        items.swap(draw.edgy(0..=length - 1), draw.edgy(0..=length - 1));
    }
    Some(items)
}

/// A sequence that keeps starting over, so its prefixes have borders within borders. The same choices
/// give the same sequence, however much of it is asked for.
pub(crate) fn self_similar<T: Clone>(draw: &mut Draw<'_>, pool: &[T], length: usize) -> Vec<T> {
    let mut items = Vec::new();
    while items.len() < length {
        if !items.is_empty() && !draw.one_in(3) {
            items.extend_from_within(..draw.between(1..=items.len()));
        }
        items.extend(draw.one_in(2).then(|| draw.pick(pool)));
    }
    items.truncate(length);
    items
}
