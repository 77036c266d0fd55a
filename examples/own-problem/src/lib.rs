//! A library that is tested, fuzzed and benchmarked from the declarations in `tests/problems`. It does not
//! itself depend on twincheck.

mod fenwick;
mod inversions;

pub use fenwick::Fenwick;
pub use inversions::count_inversions;
