//! Small changes to a sequence of single values.

use std::ops::RangeInclusive;

use super::random::Random;
use super::runs::{Run, overwrite};
use super::sizes;

#[derive(Clone, Copy)]
enum Edit {
    Replace,
    /// By one, or in one bit.
    Nudge,
    Overwrite,
    Insert,
    Delete,
    Truncate,
    Swap,
    /// Repeats a stretch, which moves the rest to another offset in its block.
    Repeat,
    /// Inserts or deletes, and changes an earlier value by as much, as if that were a length.
    Recount,
}

const EDITS: [(usize, Edit); 9] = [
    (3, Edit::Replace),
    (3, Edit::Nudge),
    (2, Edit::Overwrite),
    (3, Edit::Insert),
    (3, Edit::Delete),
    (1, Edit::Truncate),
    (1, Edit::Swap),
    (3, Edit::Repeat),
    (2, Edit::Recount),
];

/// So many values before a place are looked through for one that may count it.
const COUNT_REACH: usize = 256;

/// Makes one change to `values`, and leaves their number within `lengths`.
pub fn edit(
    random: &mut Random,
    run: Run<'_>,
    values: &mut Vec<i64>,
    lengths: &RangeInclusive<usize>,
) {
    let length = values.len();
    let width = if random.one_in(2) { 1 } else { sizes::short(random, length) }.min(length);
    let at = sizes::place(random, length, width);
    match random.weighted(&EDITS) {
        _ if length == 0 => *values = run.stretch(random),
        Edit::Replace => {
            values[at] = if random.one_in(3) { random.pick(values) } else { run.odd_value(random) }
        }
        Edit::Nudge => {
            let (old, bit) = (values[at], 1 << random.below(8));
            let new = random.pick(&[old.wrapping_add(1), old.wrapping_sub(1), old ^ bit]);
            values[at] = if run.holds(new) { new } else { run.odd_value(random) };
        }
        Edit::Overwrite => overwrite(values, at, &run.stretch(random)),
        Edit::Insert => insert(values, sizes::place(random, length, 0), &run.stretch(random)),
        Edit::Delete => drop(values.drain(at..at + width)),
        Edit::Truncate => values.truncate(at),
        Edit::Swap => {
            values.swap(at, if random.one_in(2) { (at + 1) % length } else { random.below(length) })
        }
        Edit::Repeat => {
            let times = sizes::short(random, lengths.end().saturating_sub(length) / width);
            let copies = values[at..at + width].repeat(times);
            insert(values, at, &copies);
        }
        Edit::Recount => recount(random, run, values, at, width),
    }
    fit(random, run, values, lengths);
}

/// Cuts or pads `values` to one of `lengths`.
pub fn fit(
    random: &mut Random,
    run: Run<'_>,
    values: &mut Vec<i64>,
    lengths: &RangeInclusive<usize>,
) {
    values.truncate(*lengths.end());
    if values.len() < *lengths.start() {
        values.resize(*lengths.start(), run.odd_value(random));
    }
}

fn insert(values: &mut Vec<i64>, at: usize, stretch: &[i64]) {
    values.splice(at..at, stretch.iter().copied());
}

fn recount(random: &mut Random, run: Run<'_>, values: &mut Vec<i64>, at: usize, width: usize) {
    let reaches = |&count: &usize| {
        usize::try_from(values[count])
            .is_ok_and(|value| (at - count..values.len() - count).contains(&value))
    };
    let counts = Vec::from_iter((at.saturating_sub(COUNT_REACH)..at).filter(reaches));
    let change = random.pick(&[width as i64, -(width as i64)]);
    if change < 0 {
        values.drain(at..at + width);
    } else {
        let copy = values[at..at + width].to_vec();
        insert(values, at, &copy);
    }
    // Lengths may be nested.
    for count in counts {
        if run.holds(values[count] + change) && !random.one_in(3) {
            values[count] += change;
        }
    }
}
