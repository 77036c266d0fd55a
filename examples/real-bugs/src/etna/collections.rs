//! Vectors, ordered maps and iterators.

use std::collections::BTreeMap;

use bitvec::vec::BitVec;
use im_rc::OrdMap;
use itertools::Itertools;

use crate::harness::{Bug, domain};
use crate::references::combinations;

pub fn bugs() -> Vec<Bug> {
    vec![
        array_vec(),
        // Fixed in 1.0.0.
        Bug::function(
            "bitvec 0.21.2",
            "`leading_ones` is 0 if all are ones",
            domain!(vec(any::<bool>(), 0..=130)),
            |all| all.iter().take_while(|&&bit| bit).count(),
            |all| bit_vec(all).leading_ones(),
        ),
        // Still there in 1.1.1.
        Bug::function(
            "bitvec 0.21.2",
            "a vector and a slice compare backwards",
            domain!((vec(any::<bool>(), 0..=130), vec(any::<bool>(), 0..=130))),
            |(a, b)| a.partial_cmp(b),
            |(a, b)| bit_vec(a).partial_cmp(bit_vec(b).as_bitslice()),
        ),
        // Fixed in 11.0.0.
        Bug::function(
            "im 10.2.0",
            "`Vector::singleton` is empty",
            domain!(any::<i32>()),
            |&x| vec![x],
            |&x| im10::Vector::<i32>::singleton(x).iter().map(|it| *it).collect(),
        ),
        // Fixed in 15.1.0. Only 64 keys are used, which fit one node and so keep the next bug out.
        Bug::function(
            "im-rc 15.0.0",
            "`OrdMap::range` runs past its end",
            domain!((vec(any::<i32>(), 0..=130), any::<i32>(), any::<i32>())),
            |&(ref keys, a, b)| {
                let map: BTreeMap<_, _> = keys.iter().copied().zip(0..64).collect();
                Vec::from_iter(map.range(a.min(b)..a.max(b)).map(|it| *it.0))
            },
            |&(ref keys, a, b)| {
                let map: OrdMap<i32, i32> = keys.iter().copied().zip(0..64).collect();
                map.range(a.min(b)..a.max(b)).map(|it| *it.0).collect()
            },
        ),
        // Fixed in 15.1.0. The range has no end, to keep the bug above out.
        Bug::function(
            "im-rc 15.0.0",
            "`OrdMap::range` is empty between nodes",
            domain!((vec(any::<i32>(), 0..=130), any::<i32>())),
            |(keys, start)| {
                let map: BTreeMap<_, _> = keys.iter().copied().zip(0..).collect();
                Vec::from_iter(map.range(*start..).map(|it| *it.0))
            },
            |(keys, start)| {
                let map: OrdMap<i32, i32> = keys.iter().copied().zip(0..).collect();
                map.range(*start..).map(|it| *it.0).collect()
            },
        ),
        // Fixed in 0.9.0.
        Bug::function(
            "itertools 0.8.1",
            "nothing has no empty combination",
            domain!((vec(any::<u8>(), 0..=10), 0..=10_usize)),
            |(items, k)| combinations(items, *k),
            |(items, k)| items.iter().copied().combinations(*k).collect(),
        ),
    ]
}

fn bit_vec(bits: &[bool]) -> BitVec {
    bits.iter().collect()
}

/// Fixed in 0.3.18. What does not fit is handed back. This version also indexes one past the end in
/// `push`, `pop` and `drop`, and when inserting at the end or into a full vector. That aborts, so
/// those are kept out.
fn array_vec() -> Bug {
    Bug::function(
        "arrayvec 0.3.17",
        "`insert` beyond the end is not refused",
        domain!((vec(any::<u8>(), 0..=7), 0..=8_usize, any::<u8>())),
        |&(ref items, at, x)| {
            let mut items = (at != items.len()).then(|| items.clone())?;
            if at > items.len() {
                return Some((Some(x), items));
            }
            items.insert(at, x);
            Some((None, items))
        },
        |&(ref items, at, x)| {
            let padded: [u8; 8] = std::array::from_fn(|i| items.get(i).copied().unwrap_or(0));
            let mut array = std::mem::ManuallyDrop::new(arrayvec::ArrayVec::from(padded));
            array.drain(items.len()..);
            (at != items.len()).then(|| (array.insert(at, x), array.to_vec()))
        },
    )
}
