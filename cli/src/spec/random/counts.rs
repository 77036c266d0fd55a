//! Changes drawn values until the conditions on how often one of them occurs can hold.

use smallvec::{SmallVec, smallvec};
use twincheck::__private::values::Random;
use twincheck::__private::values::totals::Sharing;

use super::fit::{fair_share, settle};
use crate::spec::ast::Domain;
use crate::spec::interval::Interval;
use crate::spec::outlook::Outlook;
use crate::spec::supplier::Request;

/// Guesses at a value that is not counted.
const GUESSES: usize = 16;
/// At most this many occurrences are dealt out to the rows one by one.
const MOST_DEALT: i128 = 64;

pub(super) fn fit(
    random: &mut Random,
    request: &Request<'_>,
    sharing: Sharing,
    values: &mut [i64],
) {
    let targets: SmallVec<[i64; 4]> =
        request.name.counted.iter().map(|&(target, _)| target).collect();
    let mut wanted = aim(random, request, sharing, values, &targets);
    let mut places: Vec<usize> = (0..values.len()).collect();
    random.shuffle(&mut places);
    // Each target keeps as many of its places as it should have, and takes the rest from the others.
    places.retain(|&at| {
        let still_wanted = targets
            .iter()
            .position(|&target| target == values[at])
            .map(|place| &mut wanted[place])
            .filter(|left| **left > 0);
        still_wanted.map(|left| *left -= 1).is_none()
    });
    let missing =
        targets.iter().zip(wanted).flat_map(|(&target, count)| std::iter::repeat_n(target, count));
    let mut places = places.into_iter();
    missing.zip(&mut places).for_each(|(target, at)| values[at] = target);
    let others: Vec<i64> =
        values.iter().copied().filter(|value| !targets.contains(value)).collect();
    for at in places {
        let mut guess = || match request.domain {
            _ if !others.is_empty() => random.pick(&others),
            Domain::Characters(class) => random.pick(class),
            _ => random.uniform(request.each().low, request.each().high) as i64,
        };
        let guesses = [values[at]].into_iter().chain((0..GUESSES).map(|_| guess()));
        values[at] =
            guesses.into_iter().find(|guess| !targets.contains(guess)).unwrap_or(values[at]);
    }
    request.conform(values, request.range.clone());
}

/// How often each target should occur among these values.
fn aim(
    random: &mut Random,
    request: &Request<'_>,
    sharing: Sharing,
    values: &[i64],
    targets: &[i64],
) -> Vec<usize> {
    let mut free = values.len() as i128;
    let (totals, mut hits): (_, SmallVec<[Interval; 4]>) =
        (request.totals(Interval::point(free)), smallvec![Interval::new(0, free); targets.len()]);
    let can_be = |target: &i64| {
        if let Domain::Characters(class) = request.domain {
            class.holds(*target)
        } else {
            request.range.contains(target)
        }
    };
    let variety = if let Domain::Characters(class) = request.domain {
        class.len() as i128
    } else {
        request.each().width()
    };
    let are_all_counted = targets.iter().filter(|it| can_be(it)).count() as i128 == variety;
    for (slot, target) in targets.iter().enumerate() {
        let is_last = are_all_counted && !targets[slot + 1..].iter().any(can_be);
        let options = if can_be(target) {
            Interval::new(if is_last { free } else { 0 }, free)
        } else {
            Interval::point(0)
        };
        let known = hits.clone();
        let ask = |own, is_in_every_row| {
            let mut hits = known.clone();
            hits[slot] = own;
            let outlook = Outlook { hits: &hits, ..request.outlook };
            if is_in_every_row {
                outlook.allows_in_every_row(totals)
            } else {
                outlook.allows(totals)
            }
        };
        let mut drawn = values.iter().filter(|&it| it == target).count() as i128;
        if request.rows_left > 1 && !ask(Interval::point(drawn), true) {
            let (fair, room) = (
                fair_share(options, |range| ask(range, true)),
                options.narrowed(|range| ask(range, false)).unwrap_or(options),
            );
            drawn = match sharing {
                _ if fair.low == 0 => (0..room.high.min(MOST_DEALT))
                    .filter(|_| random.one_in(request.rows_left))
                    .count() as i128,
                Sharing::Even => random.uniform(fair.low, fair.high),
                Sharing::Rough => random.uniform(0, 2 * fair.high),
                Sharing::Greedy => random.uniform(room.low, room.high),
                Sharing::AllInOne => {
                    if random.one_in(request.rows_left) {
                        room.high
                    } else {
                        room.low
                    }
                }
            };
        }
        let within = |room: Interval| {
            if random.one_in(2) { drawn } else { random.uniform(room.low, room.high) }
        };
        let aim = settle(drawn, options, |range| ask(range, false), within).clamp(0, free);
        (hits[slot], free) = (Interval::point(aim), free - aim);
    }
    hits.iter().map(|count| count.low as usize).collect()
}
