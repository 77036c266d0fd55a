//! Moves the items of a list into a later list of the same kind, so that the first can go.

use std::ops::Range;

use crate::choice::{Choice, Kind, Trace};
use crate::shrink::axis::{Axis, List};
use crate::shrink::cutting::Draft;
use crate::shrink::shrinker::{Fit, Shrinker, Step};

pub(super) fn join(shrinker: &mut Shrinker<'_>) -> Step {
    if shrinker.is_large() {
        return Ok(());
    }
    let (trace, mut axes) = (shrinker.trace(), Vec::new());
    shrinker.for_each_count(|_, _, found| {
        axes.extend(found);
        Ok(())
    })?;
    for (count, items) in (1..trace.len()).filter_map(|at| Some((at, own_list(&trace, &axes, at)?)))
    {
        let is_partner =
            |&at: &usize| trace[at].is_like(&trace[count]) && trace[at].depth == trace[count].depth;
        let partners = (items.span().end..trace.len()).filter(is_partner);
        let Some((next, target)) =
            partners.filter_map(|at| Some((at, own_list(&trace, &axes, at)?))).next()
        else {
            continue;
        };
        let room = (trace[next].high - trace[next].value).min(items.len() as i128) as usize;
        let spare = (trace[count].value - trace[count].low).min(room as i128) as usize;
        let transfer =
            |amount| Transfer { count, items: &items, next, to: target.span().start, amount };
        if let Some((parent, item)) =
            enclosing_item(&axes, count).filter(|item| room == items.len() && item.1.end <= next)
        {
            let mut draft = Draft::new(&trace);
            draft.choices[parent].value -= 1;
            draft.delete(item);
            if shrinker.offer(&transfer(room).apply(draft), Fit::Shorter)? {
                return Ok(());
            }
        }
        if spare > 0 && shrinker.offer(&transfer(spare).apply(Draft::new(&trace)), Fit::Any)? {
            return Ok(());
        }
    }
    Ok(())
}

/// The last `amount` of `items` go to the place `to`, in the list that `next` counts.
struct Transfer<'a> {
    count: usize,
    items: &'a List,
    next: usize,
    to: usize,
    amount: usize,
}

impl Transfer<'_> {
    fn apply(&self, mut draft: Draft) -> Trace {
        let moved = self.items.bounds[self.items.len() - self.amount]..self.items.span().end;
        let items = draft.choices[moved.clone()].to_vec();
        draft.choices[self.count].value -= self.amount as i128;
        draft.choices[self.next].value += self.amount as i128;
        let after = draft.choices.len() - self.to;
        draft.delete(moved);
        let mut edited = draft.finish();
        let to = edited.len() - after;
        edited.splice(to..to, items);
        edited
    }
}

/// The one list that the choice at `count` counts. A count at its least has no axis, so its list
/// must be the sequence right after it.
fn own_list(trace: &[Choice], axes: &[Axis], count: usize) -> Option<List> {
    if let Some(axis) = axes.iter().find(|axis| axis.count == count) {
        return axis.lists.first().filter(|_| axis.lists.len() == 1).cloned();
    }
    let is_header = |&at: &usize| {
        trace
            .get(at)
            .is_some_and(|choice| choice.kind == Kind::Length && choice.value == trace[count].value)
    };
    let header = [count + 1, count]
        .into_iter()
        .find(|at| is_header(at) && (*at == count || trace[*at].low == trace[*at].high))?;
    Some(List::under(trace, header)).filter(|list| list.len() as i128 == trace[count].value)
}

/// The count of the innermost list with an item that holds the place `at`, and that item.
fn enclosing_item(axes: &[Axis], at: usize) -> Option<(usize, Range<usize>)> {
    let holding = |axis: &Axis| {
        let item = axis.lists.iter().flat_map(List::items).find(|item| item.contains(&at))?;
        Some((axis.count, item))
    };
    axes.iter().rev().find_map(holding)
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::vec;
    use crate::{Draw, Generator};

    #[test]
    fn neighbouring_lists_become_one() {
        let draw = |draw: &mut Draw<'_>| vec(vec(0..=9, 1..=9), 1..=9).draw(draw);
        let fails = |rows: &Vec<Vec<i32>>| rows.concat() == [4, 5, 6];
        assert_eq!(after(join, draw, &[2, 1, 4, 2, 5, 6], fails), [[4, 5, 6]]);
    }

    #[test]
    fn items_move_to_the_last_field_that_can_hold_them() {
        let draw = |draw: &mut Draw<'_>| (vec(0..=9, 0..=2), vec(0..=9, 0..=2)).draw(draw);
        let fails = |(a, b): &(Vec<i32>, Vec<i32>)| a.len() + b.len() == 3;
        assert_eq!(after(join, draw, &[2, 4, 5, 1, 6], fails), (vec![4], vec![5, 6]));
    }
}
