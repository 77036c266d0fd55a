//! Codecs and numbers.

use atoi::atoi;
use half2::f16;
use lexical_parse_integer::FromLexical;
use lexical_write_float::ToLexical;

use crate::harness::{Bug, domain};
use crate::references::{f16_bits, lcm, not_nan, signed_bytes, varint};

pub fn bugs() -> Vec<Bug> {
    let signed_digits = || domain!((string("+-", 0..=1), string("0123456789", 1..=20)));
    vec![
        // Fixed in 4.1.0.
        Bug::function(
            "integer-encoding 4.0.2",
            "oversized varint is truncated",
            domain!(bytes(0..=20)),
            |bytes| varint::<u32>(bytes),
            |bytes| integer_encoding::VarInt::decode_var(bytes),
        ),
        // Fixed in 2.1.1. Invalid varints meet other bugs of this version, so they are skipped.
        Bug::function(
            "integer-encoding 2.1.0",
            "a later byte spoils a valid varint",
            domain!(bytes(0..=20)),
            |bytes| varint::<u64>(bytes),
            |bytes| varint::<u64>(bytes).and_then(|_| integer_encoding2::VarInt::decode_var(bytes)),
        ),
        // Fixed in 1.0.0.
        Bug::function(
            "lexical-write-float 0.8.5",
            "negative zero loses its sign",
            domain!(any::<f64>()),
            |&x| not_nan(x).map(f64::to_bits),
            |&x| {
                let mut buffer = [0; 1024];
                let text = str::from_utf8(x.to_lexical(&mut buffer)).unwrap();
                not_nan(text.parse().unwrap()).map(f64::to_bits)
            },
        ),
        // Fixed in 1.0.0.
        Bug::function(
            "lexical-parse-integer 0.8.6",
            "overflow is accepted",
            signed_digits(),
            |(sign, digits)| format!("{sign}{digits}").parse::<i32>().ok(),
            |(sign, digits)| i32::from_lexical(format!("{sign}{digits}").as_bytes()).ok(),
        ),
        // Fixed in 3.1.1.
        Bug::function(
            "atoi 3.1.0",
            "negative `i16` overflows",
            signed_digits(),
            |(sign, digits)| format!("{sign}{digits}").parse::<i16>().ok(),
            |(sign, digits)| atoi(format!("{sign}{digits}").as_bytes()),
        ),
        // Fixed in 1.4.0.
        Bug::function(
            "half 1.3.1",
            "ties do not round to even",
            domain!(any::<f32>()),
            |&x| (!x.is_nan()).then(|| f16_bits(x)),
            |&x| (!x.is_nan()).then(|| half1::f16::from_f32(x).to_bits()),
        ),
        // Fixed in 2.7.0.
        Bug::function(
            "half 2.6.0",
            "`max` returns NaN",
            domain!((any::<u16>(), any::<u16>())),
            |&(a, b)| {
                let numbers =
                    [a, b].into_iter().filter_map(|it| not_nan(f16::from_bits(it).into()));
                numbers.reduce(f64::max)
            },
            |&(a, b)| not_nan(f16::from_bits(a).max(f16::from_bits(b)).into()),
        ),
        // Fixed in 0.1.40. The arguments are widened so that the result fits.
        Bug::function(
            "num-integer 0.1.39",
            "`lcm(0, 0)` divides by zero",
            domain!((any::<i32>(), any::<i32>())),
            |&(a, b)| lcm(a.into(), b.into()),
            |&(a, b)| num_integer::lcm(a.into(), b.into()),
        ),
        // Fixed in 0.2.2.
        Bug::function(
            "num-bigint 0.2.1",
            "signed bytes lose the sign",
            domain!(any::<i64>()),
            |&x| signed_bytes(x),
            |&x| num_bigint02::BigInt::from(x).to_signed_bytes_be(),
        ),
    ]
}
