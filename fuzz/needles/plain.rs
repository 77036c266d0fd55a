//! Each needle as a target of libfuzzer-sys alone would take it.

#![no_main]

mod needles;

use std::sync::LazyLock;

use arbitrary::{Arbitrary, Unstructured};

fn value<T: for<'a> Arbitrary<'a> + Default>(bytes: &[u8]) -> T {
    T::arbitrary_take_rest(Unstructured::new(bytes)).unwrap_or_default()
}

static HITS: LazyLock<fn(&[u8]) -> bool> =
    LazyLock::new(|| match needles::CHOSEN.expect("build with NEEDLE set") {
        "constants" => |bytes| needles::constants(&value(bytes)),
        "keyword" => |bytes| needles::keyword(&value::<String>(bytes)),
        "operations" => |bytes| needles::operations(&value::<Vec<_>>(bytes)),
        "far-index" => |bytes| needles::far_index(&value::<Vec<_>>(bytes)),
        "prefix" => |bytes| needles::prefix(&value::<String>(bytes)),
        "wide-pair" => |bytes| needles::wide_pair(&value::<Vec<_>>(bytes)),
        "in-range" => |bytes| needles::in_range(&value::<Vec<_>>(bytes)),
        "floats" => |bytes| needles::floats(&value(bytes)),
        "unicode" => |bytes| needles::unicode(&value::<String>(bytes)),
        "header" => needles::header,
        "session" | "model" => |bytes| needles::session(&value::<Vec<_>>(bytes)),
        other => panic!("no needle is named {other}"),
    });

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| assert!(!HITS(bytes), "wrong answer"));
