//! Bugs that are known to be hard to find at random.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use base64::read::DecoderReader;

use crate::harness::{Bug, domain};
use crate::references::not_nan;

const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";

pub fn bugs() -> Vec<Bug> {
    vec![
        // Fixed by 0.2.5. Its code is the same up to 0.2.2, which cannot be built beside hegel.
        Bug::function(
            "libm 0.1.4",
            "`fmaf` rounds twice",
            domain!((any::<f32>(), any::<f32>(), any::<f32>())),
            |&(a, b, c)| not_nan(a.mul_add(b, c).into()).map(f64::to_bits),
            |&(a, b, c)| not_nan(libm01::fmaf(a, b, c).into()).map(f64::to_bits),
        )
        .fails_on((16_777_215_f32, 268_435_520_f32, 63.5_f32)),
        // Fixed in 0.21.1.
        Bug::function(
            "base64 0.21.0",
            "`DecoderReader` accepts inner padding",
            domain!((string(BASE64, 0..=200), 1..=100_usize)),
            |(text, _)| STANDARD.decode(text).ok(),
            |(text, size)| read_all(DecoderReader::new(text.as_bytes(), &STANDARD), *size).ok(),
        )
        .fails_on((String::from("AA==AAAA"), 3_usize)),
        // No release of im has a fix. A vector is made of pieces of given lengths, each appended
        // whole or else pushed one by one: two new vectors alone do not show the bug.
        Bug::function(
            "im 15.1.0",
            "`Vector::append` miscounts a subtree",
            domain!(vec((any::<bool>(), 0..=10_000_usize), 0..=20)),
            |pieces| Vec::from_iter(0..pieces.iter().map(|it| it.1).sum()),
            |pieces| {
                let mut all = im15::Vector::<usize>::new();
                for &(is_appended, length) in pieces {
                    let piece = all.len()..all.len() + length;
                    if is_appended { all.append(piece.collect()) } else { all.extend(piece) }
                }
                all.iter().copied().collect()
            },
        )
        .fails_on(vec![
            (false, 6627_usize),
            (true, 233),
            (false, 1358),
            (true, 21),
            (false, 3956),
        ]),
    ]
}

fn read_all(mut reader: impl Read, chunk_size: usize) -> io::Result<Vec<u8>> {
    let (mut all, mut chunk) = (Vec::new(), vec![0; chunk_size]);
    loop {
        match reader.read(&mut chunk)? {
            0 => return Ok(all),
            n => all.extend(&chunk[..n]),
        }
    }
}
