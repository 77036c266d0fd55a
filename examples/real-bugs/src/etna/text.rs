//! Searching, comparing and printing text.

use std::borrow::Cow;

use twincheck::generate::Buffer;

use crate::harness::{Bug, domain};
use crate::references::{from_hex, quoted};

pub fn bugs() -> Vec<Bug> {
    let some_bytes = || domain!(bytes(0..=100));
    vec![
        // Fixed in 0.2.15.
        Bug::function(
            "bstr 0.2.10",
            "a `Cow` equals every string",
            domain!((bytes(0..=100), bytes(0..=100))),
            |(a, b)| a[..] == b[..],
            |(a, b)| Cow::Borrowed(<&bstr::BStr>::from(&a[..])) == <&bstr::BStr>::from(&b[..]),
        ),
        // The four rows on `Debug` keep each other's bugs out, by dropping the bytes that show another
        // bug or by ignoring case.
        //
        // Fixed in 0.2.14.
        Bug::function(
            "bstr 0.2.10",
            "`Debug` prints U+FFFD as invalid bytes",
            some_bytes(),
            |all| quoted(&without(all, u8::is_ascii_control)).to_ascii_lowercase(),
            |all| debug_old(&without(all, u8::is_ascii_control)),
        )
        .fails_on(Buffer::new("\u{fffd}".as_bytes(), 0)),
        // Fixed in 0.2.14.
        Bug::function(
            "bstr 0.2.10",
            "`Debug` prints controls as `\\u{1}`",
            some_bytes(),
            |all| quoted(&without(all, |it| matches!(it, 0x1a..=0x1f | 0xef))).to_ascii_lowercase(),
            |all| debug_old(&without(all, |it| matches!(it, 0x1a..=0x1f | 0xef))),
        ),
        // Fixed in 1.11.0.
        Bug::function(
            "bstr 1.10.0",
            "`Debug` mixes the case of hex digits",
            some_bytes(),
            |all| quoted(&without(all, |it| matches!(it, 0x1a..=0x1f))),
            |all| {
                format!("{:?}", bstr1::BStr::new(&without(all, |it| matches!(it, 0x1a..=0x1f))[..]))
            },
        ),
        // Fixed in 1.11.2.
        Bug::function(
            "bstr 1.10.0",
            "`Debug` misses six controls",
            some_bytes(),
            |all| quoted(all).to_ascii_lowercase(),
            |all| format!("{:?}", bstr1::BStr::new(&all[..])).to_ascii_lowercase(),
        ),
        // Fixed in 0.4.1.
        Bug::function(
            "hex 0.4.0",
            "error prints a control unescaped",
            domain!(any::<String>()),
            |text| from_hex(text),
            |text| hex::decode(text).map_err(|error| error.to_string()),
        ),
    ]
}

fn without(bytes: &[u8], unwanted: fn(&u8) -> bool) -> Vec<u8> {
    bytes.iter().copied().filter(|it| !unwanted(it)).collect()
}

fn debug_old(bytes: &[u8]) -> String {
    format!("{:?}", <&bstr::BStr>::from(bytes)).to_ascii_lowercase()
}
