//! Comparing two strings.

use unicase::UniCase;

use crate::harness::{Bug, domain};
use crate::references::{damerau, fold_case, jaro};

pub fn bugs() -> Vec<Bug> {
    let two_strings = || domain!((any::<String>(), any::<String>()));
    vec![
        // Fixed in 2.6.0.
        Bug::function(
            "unicase 2.5.1",
            "a string equals its prefix",
            two_strings(),
            |(a, b)| fold_case(a) == fold_case(b),
            |(a, b)| UniCase::new(a) == UniCase::new(b),
        ),
        // Fixed in 0.11.0.
        Bug::function(
            "strsim 0.10.0",
            "Jaro miscounts transpositions",
            two_strings(),
            |(a, b)| Near(jaro(a, b)),
            |(a, b)| Near(strsim010::jaro(a, b)),
        ),
        // Fixed in 0.9.3. This version has the bug above too, so 0.10.0 is the reference.
        Bug::function(
            "strsim 0.9.2",
            "Jaro is 0 for one equal character",
            two_strings(),
            |(a, b)| Near(strsim010::jaro(a, b)),
            |(a, b)| Near(strsim09::jaro(a, b)),
        ),
        // Fixed in 0.6.0.
        Bug::function(
            "strsim 0.5.0",
            "Damerau cannot edit inside a swap",
            two_strings(),
            |(a, b)| damerau(a, b),
            |(a, b)| strsim05::damerau_levenshtein(a, b),
        ),
    ]
}

/// A similarity, compared without its rounding error.
#[derive(Debug)]
struct Near(f64);

impl PartialEq for Near {
    fn eq(&self, other: &Self) -> bool {
        (self.0 - other.0).abs() < 1e-9
    }
}
