//! Maps, queues and caches.

use std::collections::{BTreeMap, VecDeque};
use std::num::NonZeroUsize;
use std::ops::Range;

use crate::harness::{Bug, Structure, domain, nothing};
use crate::references::{Lru, runs, within};

/// The operations that both versions of rangemap have.
macro_rules! range_map {
    ($version:ident) => {
        Structure::new(nothing(), |()| [None; 256], |()| $version::RangeMap::new())
            .with(
                "insert",
                domain!((any::<(u8, u8)>(), 0..4_u8)),
                |m, (ends, value)| m[span(ends)].fill(Some(value)),
                |f, (ends, value)| f.insert(span(ends), value),
            )
            .with(
                "remove",
                domain!(any::<(u8, u8)>()),
                |m, ends| m[span(ends)].fill(None),
                |f, ends| f.remove(span(ends)),
            )
            .with("get", domain!(0..256_usize), |m, at| m[at], |f, at| f.get(&at).copied())
            .bare("iter", |m| runs(m), |f| f.iter().map(|(at, v)| (at.clone(), *v)).collect())
    };
}

/// Adds the operations that both versions of lru have.
macro_rules! cache {
    ($structure:expr) => {
        $structure
            .with(
                "put",
                domain!(any::<(u8, u8)>()),
                |m, (k, v)| m.put(k, v),
                |f, (k, v)| f.put(k, v),
            )
            .with("get", domain!(any::<u8>()), |m, k| m.get(k), |f, k| f.get(&k).copied())
            .with("pop", domain!(any::<u8>()), |m, k| m.pop(k), |f, k| f.pop(&k))
            .bare("len", |m| m.entries.len(), |f| f.len())
    };
}

pub fn bugs() -> Vec<Bug> {
    vec![
        // Fixed in 0.1.9.
        range_map!(rangemap01).bug("rangemap 0.1.8", "touching ranges stay unmerged"),
        // Fixed in 1.0.3.
        range_map!(rangemap1)
            .with(
                "gaps",
                domain!(any::<(u8, u8)>()),
                |m, ends| {
                    let free = |at| (span(ends).contains(&at) && m[at].is_none()).then_some(());
                    let cells: Vec<_> = (0..256).map(free).collect();
                    Vec::from_iter(runs(&cells).into_iter().map(|(gap, ())| gap))
                },
                |f, ends| f.gaps(&span(ends)).collect(),
            )
            .bug("rangemap 1.0.0", "`gaps` yields an empty gap"),
        priority_queue(),
        index_map(),
        circular_buffer(),
        slab(),
        // Fixed in 0.16.1. A capacity of `None` is unbounded.
        cache!(Structure::new(
            domain!(option(1..=16_usize)),
            |capacity| Lru::new(capacity.unwrap_or(usize::MAX)),
            |capacity| match capacity.and_then(NonZeroUsize::new) {
                Some(capacity) => lru016::LruCache::new(capacity),
                None => lru016::LruCache::unbounded(),
            },
        ))
        .bare("clone", |m| *m = m.clone(), |f| *f = f.clone())
        .bug("lru 0.16.0", "cloning an unbounded cache panics"),
        // Fixed in 0.5.3.
        cache!(Structure::new(
            domain!(0..=16_usize),
            |&n| Lru::new(n),
            |&n| lru05::LruCache::new(n)
        ))
        .bug("lru 0.5.2", "`put` panics at capacity 0"),
    ]
}

/// The range that covers both ends and all between them.
fn span((a, b): (u8, u8)) -> Range<usize> {
    usize::from(a.min(b))..usize::from(a.max(b)) + 1
}

/// Fixed in 1.3.1. Each priority includes its item, so that there are no ties.
fn priority_queue() -> Bug {
    Structure::new(
        nothing(),
        |()| BTreeMap::new(),
        |()| priority_queue1::DoublePriorityQueue::new(),
    )
    .with(
        "push",
        domain!(any::<(u8, u8)>()),
        |m, (item, p)| m.insert(item, (p, item)),
        |f, (item, p)| f.push(item, (p, item)),
    )
    .with(
        "change_priority",
        domain!(any::<(u8, u8)>()),
        |m, (item, p)| m.get_mut(&item).map(|old| std::mem::replace(old, (p, item))),
        |f, (item, p)| f.change_priority(&item, (p, item)),
    )
    .bare("pop_min", |m| m.remove_entry(&{ m.values().min()?.1 }), |f| f.pop_min())
    .bare("pop_max", |m| m.remove_entry(&{ m.values().max()?.1 }), |f| f.pop_max())
    .bug("priority-queue 1.3.0", "double queue loses its order")
}

/// Fixed in 0.9.4.
fn index_map() -> Bug {
    type Map = heapless::index_map::FnvIndexMap<u8, u8, 16>;
    Structure::new(nothing(), |()| Vec::<(u8, u8)>::new(), |()| Map::new())
        .with(
            "insert",
            domain!(any::<(u8, u8)>()),
            |m, (k, v)| match m.iter().position(|it| it.0 == k) {
                Some(at) => Ok(Some(std::mem::replace(&mut m[at].1, v))),
                None if m.len() == 16 => Err((k, v)),
                None => {
                    m.push((k, v));
                    Ok(None)
                }
            },
            |f, (k, v)| f.insert(k, v),
        )
        .with(
            "get",
            domain!(any::<u8>()),
            |m, k| m.iter().find(|it| it.0 == k).map(|it| it.1),
            |f, k| f.get(&k).copied(),
        )
        .with(
            "remove",
            domain!(any::<u8>()),
            |m, k| m.iter().position(|it| it.0 == k).map(|at| m.swap_remove(at).1),
            |f, k| f.remove(&k),
        )
        .with("truncate", domain!(0..=16_usize), |m, n| m.truncate(n), |f, n| f.truncate(n))
        .bug("heapless 0.9.2", "`truncate` loses kept keys")
}

/// Fixed in 0.1.4. The ends of a range are cut to the length.
fn circular_buffer() -> Bug {
    Structure::new(
        nothing(),
        |()| VecDeque::new(),
        |()| circular_buffer::CircularBuffer::<8, u8>::new(),
    )
    .with(
        "push_back",
        domain!(any::<u8>()),
        |m, x| {
            m.push_back(x);
            m.drain(..m.len().saturating_sub(8));
        },
        |f, x| f.push_back(x),
    )
    .with(
        "push_front",
        domain!(any::<u8>()),
        |m, x| {
            m.push_front(x);
            m.truncate(8);
        },
        |f, x| f.push_front(x),
    )
    .bare("pop_back", |m| m.pop_back(), |f| f.pop_back())
    .bare("pop_front", |m| m.pop_front(), |f| f.pop_front())
    .with(
        "range",
        domain!((0..=8_usize, 0..=8_usize)),
        |m, ends| Vec::from_iter(m.range(within(ends, m.len())).copied()),
        |f, ends| f.range(within(ends, f.len())).copied().collect(),
    )
    .bug("circular-buffer 0.1.3", "`range` ends in the wrong place")
}

/// Fixed in 0.4.4. A slab may give out any free key, so operations name the nth live entry.
fn slab() -> Bug {
    Structure::new(
        domain!(vec((0..100_usize, any::<u8>()), 0..=20)),
        |pairs| Vec::from_iter(BTreeMap::from_iter(pairs.clone()).into_values()),
        |pairs| {
            let slab = slab::Slab::from_iter(pairs.clone());
            (Vec::from_iter(slab.iter().map(|(key, _)| key)), slab)
        },
    )
    .with("insert", domain!(any::<u8>()), |m, x| m.push(x), |(keys, f), x| keys.push(f.insert(x)))
    .with(
        "remove",
        domain!(0..20_usize),
        |m, n| (n < m.len()).then(|| m.remove(n)),
        |(keys, f), n| (n < keys.len()).then(|| f.remove(keys.remove(n))),
    )
    .bare("values", |m| m.clone(), |(keys, f)| keys.iter().map(|&key| f[key]).collect())
    .bug("slab 0.4.3", "`collect` breaks the free list")
}
