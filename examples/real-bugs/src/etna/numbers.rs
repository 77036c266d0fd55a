//! Floats.

use crate::harness::{Bug, domain};

pub fn bugs() -> Vec<Bug> {
    vec![
        // Fixed in 0.2.0.
        Bug::function(
            "fast-float 0.1.0",
            "many trailing zeros break a tie",
            domain!(regex(r"[+-]?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")),
            |text| text.parse().ok().map(f64::to_bits),
            |text| fast_float::parse(text).ok().map(f64::to_bits),
        )
        .fails_on(format!("9007199254740993.{}", "0".repeat(800))),
    ]
}
