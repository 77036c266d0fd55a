//! Bit sets. Where there are two, an argument of 0 or 1 says which one an operation changes.

use std::collections::BTreeSet;

use crate::harness::{Bug, Structure, domain, nothing};

pub fn bugs() -> Vec<Bug> {
    vec![fixedbitset(), bit_vec(), roaring_pair(), roaring()]
}

/// Fixed in 0.5.8. An index wraps at its set's capacity.
fn fixedbitset() -> Bug {
    Structure::new(
        domain!((1..=500_usize, 1..=500_usize)),
        |&(a, b)| ([a, b], [BTreeSet::new(), BTreeSet::new()]),
        |&(a, b)| [a, b].map(fixedbitset::FixedBitSet::with_capacity),
    )
    .with(
        "put",
        domain!((0..2_usize, 0..500_usize)),
        |(lengths, m), (s, i)| !m[s].insert(i % lengths[s]),
        |f, (s, i)| f[s].put(i % f[s].len()),
    )
    .with(
        "remove",
        domain!((0..2_usize, 0..500_usize)),
        |(lengths, m), (s, i)| _ = m[s].remove(&(i % lengths[s])),
        |f, (s, i)| f[s].remove(i % f[s].len()),
    )
    .bare("union_count", |(_, [a, b])| a.union(b).count(), |[a, b]| a.union_count(b))
    .bare("intersection_count", |(_, [a, b])| (&*a & b).len(), |[a, b]| a.intersection_count(b))
    .bare("difference_count", |(_, [a, b])| (&*a - b).len(), |[a, b]| a.difference_count(b))
    .bug("fixedbitset 0.5.7", "`difference_count` drops blocks")
}

/// Fixed in 0.6.3.
fn bit_vec() -> Bug {
    Structure::new(nothing(), |()| Vec::new(), |()| bit_vec::BitVec::new())
        .with("push", domain!(any::<bool>()), |m, bit| m.push(bit), |f, bit| f.push(bit))
        .bare("pop", |m| m.pop(), |f| f.pop())
        .with("truncate", domain!(0..=200_usize), |m, n| m.truncate(n), |f, n| f.truncate(n))
        .with(
            "append",
            domain!(vec(any::<bool>(), 0..=100)),
            |m, bits| m.extend(bits),
            |f, bits| f.append(&mut bits.into_iter().collect()),
        )
        .bare("iter", |m| m.clone(), |f| f.iter().collect())
        .bug("bit-vec 0.6.2", "`append` misplaces bits")
}

/// Fixed in 0.8.1. The model is slow on sets this large, so there are fewer steps.
fn roaring_pair() -> Bug {
    Structure::new(
        nothing(),
        |()| [BTreeSet::new(), BTreeSet::new()],
        |()| [roaring08::RoaringBitmap::new(), roaring08::RoaringBitmap::new()],
    )
    .steps(20)
    .with(
        "insert",
        domain!((0..2_usize, 0..200_000_u32)),
        |m, (s, x)| m[s].insert(x),
        |f, (s, x)| f[s].insert(x),
    )
    .with(
        "remove",
        domain!((0..2_usize, 0..200_000_u32)),
        |m, (s, x)| m[s].remove(&x),
        |f, (s, x)| f[s].remove(x),
    )
    .with(
        "extend",
        domain!((0..2_usize, 0..200_000_u32, 0..10_000_u32)),
        |m, (s, x, n)| m[s].extend(x..x + n),
        |f, (s, x, n)| f[s].extend(x..x + n),
    )
    .bare("or", |[a, b]| a.union(b).count() as u64, |[a, b]| (&*a | &*b).len())
    .bare("and", |[a, b]| a.intersection(b).count() as u64, |[a, b]| (&*a & &*b).len())
    .bare("sub", |[a, b]| a.difference(b).count() as u64, |[a, b]| (&*a - &*b).len())
    .bug("roaring 0.8.0", "`&a - &b` computes a union")
}

/// Fixed in 0.11.5.
fn roaring() -> Bug {
    Structure::new(nothing(), |()| BTreeSet::new(), |()| roaring011::RoaringBitmap::new())
        .with("insert", domain!(0..1000_u32), |m, x| m.insert(x), |f, x| f.insert(x))
        .with("remove", domain!(0..1000_u32), |m, x| m.remove(&x), |f, x| f.remove(x))
        .with(
            "insert_range",
            domain!((0..1000_u32, 0..100_u32)),
            |m, (x, n)| m.extend(x..x + n),
            |f, (x, n)| _ = f.insert_range(x..x + n),
        )
        .with(
            "remove_smallest",
            domain!(0..100_u64),
            |m, n| (0..n).for_each(|_| _ = m.pop_first()),
            |f, n| f.remove_smallest(n),
        )
        .with(
            "remove_biggest",
            domain!(0..100_u64),
            |m, n| (0..n).for_each(|_| _ = m.pop_last()),
            |f, n| f.remove_biggest(n),
        )
        .bare("iter", |m| Vec::from_iter(m.iter().copied()), |f| f.iter().collect())
        .bug("roaring 0.11.3", "removing a whole run inverts it")
}
