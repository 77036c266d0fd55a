//! Shared byte buffers.

use std::sync::Arc;

use bytes05::{Buf, Bytes};

use crate::harness::{Bug, Structure, domain};
use crate::references::within;

pub fn bugs() -> Vec<Bug> {
    vec![
        truncate(),
        // Fixed in 0.5.4. The ends of the range are cut to the length.
        Bug::function(
            "bytes 0.5.2",
            "`slice_ref` panics on an empty slice",
            domain!((bytes(0..=100), (0..=100_usize, 0..=100_usize))),
            |(all, ends)| all[within(*ends, all.len())].to_vec(),
            |(all, ends)| {
                let all = copy(all);
                all.slice_ref(&all.slice(within(*ends, all.len()))).to_vec()
            },
        ),
        // Fixed in 1.7.2.
        Bug::function(
            "bytes 0.5.2",
            "`get_int` loses the sign",
            domain!(bytes(1..=8)),
            |all| all[1..].iter().fold(i64::from(all[0] as i8), |x, &it| x << 8 | i64::from(it)),
            |all| (&all[..]).get_int(all.len()),
        ),
        owner(),
    ]
}

/// This version makes a null pointer from an empty vector, so that is kept out.
fn copy(bytes: &[u8]) -> Bytes {
    if bytes.is_empty() { Bytes::new() } else { Bytes::copy_from_slice(bytes) }
}

/// Fixed in 0.5.3. A position is cut to the length where it must be.
fn truncate() -> Bug {
    Structure::new(domain!(bytes(0..=100)), |all| all.to_vec(), |all| copy(all))
        .with("truncate", domain!(0..=100_usize), |m, n| m.truncate(n), |f, n| f.truncate(n))
        .with(
            "split_off",
            domain!(0..=100_usize),
            |m, n| m.split_off(n.min(m.len())),
            |f, n| f.split_off(n.min(f.len())).to_vec(),
        )
        .with(
            "split_to",
            domain!(0..=100_usize),
            |m, n| Vec::from_iter(m.drain(..n.min(m.len()))),
            |f, n| f.split_to(n.min(f.len())).to_vec(),
        )
        .bare("to_vec", |m| m.clone(), |f| f.to_vec())
        .bug("bytes 0.5.2", "`truncate` beyond the end clears")
}

/// Fixed in 1.10.1. A stack of handles shares one owner, which must live as long as any of them.
fn owner() -> Bug {
    Structure::new(
        domain!(bytes(0..=100)),
        |all| vec![all.to_vec()],
        |all| {
            let owner = Arc::<[u8]>::from(&all[..]);
            (Arc::downgrade(&owner), vec![bytes1::Bytes::from_owner(owner)])
        },
    )
    .bare("clone", |m| m.extend(m.last().cloned()), |(_, f)| f.extend(f.last().cloned()))
    .bare("drop", |m| _ = m.pop(), |(_, f)| _ = f.pop())
    .bare("into_vec", |m| m.pop(), |(_, f)| f.pop().map(Vec::from))
    .bare("into_mut", |m| m.pop(), |(_, f)| f.pop().map(|it| bytes1::BytesMut::from(it).to_vec()))
    .bare("owner_lives", |m| !m.is_empty(), |(owner, _)| owner.strong_count() > 0)
    .bug("bytes 1.10.0", "conversion to `Vec` leaks the owner")
}
