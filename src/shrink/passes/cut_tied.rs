//! Shortens together the sequences and numbers that a rule ties, since none of them can fall alone.

use std::ops::Range;

use crate::choice::{Choice, Kind, Role, Trace};
use crate::shrink::axis::List;
use crate::shrink::shrinker::{Fit, OutOfTime, Shrinker, Step};
use crate::shrink::stretches::shorten;
use crate::tuning::shrink::MOST_TIED;

/// A count, by its rank among those of the trace, and how much it falls in one step.
type Member = (usize, usize);

pub(super) fn cut_tied(shrinker: &mut Shrinker<'_>) -> Step {
    let mut rank = 0;
    while let Some(&at) =
        counts(&shrinker.trace()).get(rank).filter(|_| !shrinker.is_slow_to_draw())
    {
        if shrinker.trace()[at].kind == Kind::Length
            && is_legal(shrinker, &[(rank, 1)])? == Some(false)
        {
            for members in groups(&shrinker.trace(), rank) {
                if is_legal(shrinker, &members)? == Some(true) {
                    shorten(steps(&shrinker.trace(), &members), |gone| {
                        cut(&shrinker.trace(), &members, gone)
                            .map_or(Ok(false), |edited| shrinker.offer(&edited, Fit::Shorter))
                    })?;
                }
            }
        }
        rank += 1;
    }
    Ok(())
}

/// The places of the outermost lengths and numbers, which a cut does not change in number.
fn counts(trace: &[Choice]) -> Vec<usize> {
    let is_count = |&at: &usize| {
        trace[at].depth == 0
            && trace[at].kind != Kind::Float
            && trace[at].role != Role::Walk
            && trace[at].low < trace[at].high
    };
    (1..trace.len()).filter(is_count).take(MOST_TIED).collect()
}

/// The ways in which the sequence of this `rank` may be tied. It and others may have equal lengths, or lengths that
/// are multiples of one count, or of one common part; or just one other may keep its distance or its ratio.
fn groups(trace: &[Choice], rank: usize) -> Vec<Vec<Member>> {
    let places = counts(trace);
    let value = |rank: usize| usize::try_from(trace[places[rank]].value).unwrap_or(0);
    let (own, others) =
        (value(rank), (0..places.len()).filter(|&other| other != rank && value(other) > 0));
    let lengths = || {
        (0..places.len())
            .filter(|&rank| trace[places[rank]].kind == Kind::Length && value(rank) > 0)
    };
    let mut groups = vec![
        Vec::from_iter((0..places.len()).filter(|&rank| value(rank) == own).map(|rank| (rank, 1))),
        lengths().map(|rank| (rank, 1)).collect(),
    ];
    for other in others {
        let common = (1..=own.min(value(other)))
            .rfind(|part| own % part == 0 && value(other) % part == 0)
            .unwrap_or(1);
        let multiples = lengths().filter(|&rank| rank != other && value(rank) % value(other) == 0);
        groups.push(
            multiples.map(|rank| (rank, value(rank) / value(other))).chain([(other, 1)]).collect(),
        );
        groups.push(vec![(rank, 1), (other, 1)]);
        groups.push(vec![(rank, own / common), (other, value(other) / common)]);
    }
    let mut distinct = Vec::new();
    for mut group in groups
        .into_iter()
        .filter(|group| group.len() > 1 && group.iter().any(|member| member.0 == rank))
    {
        group.sort_unstable();
        distinct.extend((!distinct.contains(&group)).then_some(group));
    }
    distinct
}

/// How many steps all of `members` have.
fn steps(trace: &[Choice], members: &[Member]) -> usize {
    let places = counts(trace);
    let own = |&(rank, step): &Member| {
        places
            .get(rank)
            .and_then(|&at| usize::try_from(trace[at].value).ok())
            .map_or(0, |value| value / step)
    };
    members.iter().map(own).min().unwrap_or(0)
}

/// Whether the input keeps the rules without the last step of `members`. `None` if they cannot lose one.
fn is_legal(shrinker: &mut Shrinker<'_>, members: &[Member]) -> Result<Option<bool>, OutOfTime> {
    let (trace, last) = (shrinker.trace(), steps(&shrinker.trace(), members));
    let edited = last.checked_sub(1).and_then(|first| cut(&trace, members, first..last));
    edited.map(|edited| shrinker.is_legal(&edited)).transpose()
}

/// `trace` without these steps of each of `members`, which are in rising order.
fn cut(trace: &[Choice], members: &[Member], gone: Range<usize>) -> Option<Trace> {
    let (places, mut edited) = (counts(trace), trace.to_vec());
    for &(rank, step) in members.iter().rev() {
        let at = *places.get(rank)?;
        edited[at].value = Some(trace[at].value - (step * gone.len()) as i128)
            .filter(|&value| trace[at].allows(value))?;
        let bounds = List::under(trace, at).bounds;
        if let (Some(&start), Some(&end)) =
            (bounds.get(step * gone.start), bounds.get(step * gone.end))
        {
            edited.drain(start..end);
        }
    }
    Some(edited)
}

#[cfg(test)]
mod tests {
    use super::super::after;
    use super::*;
    use crate::generate::vec;
    use crate::{Draw, Generator};

    #[test]
    fn a_matrix_and_a_vector_lose_the_same_rows() {
        let draw = |draw: &mut Draw<'_>| {
            let input = (vec(0..=9, 0..=99), vec(0..=9, 0..=99)).draw(draw)?;
            (input.0.len() == 2 * input.1.len()).then_some(input)
        };
        let values = [6, 1, 2, 3, 4, 5, 6, 3, 7, 8, 9];
        assert_eq!(after(cut_tied, draw, &values, |(_, b)| b.contains(&8)), (vec![3, 4], vec![8]));
    }
}
