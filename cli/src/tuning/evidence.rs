//! When "agree" rests on too little.

/// Fewer cases than this do not get through the edge families.
pub(crate) const FEW_CASES: u64 = 20;

/// So few distinct inputs prove nothing, however often they run.
pub(crate) const HANDFUL: usize = 5;
/// So many are evidence, however many others were rejected.
pub(crate) const PLENTY: usize = 1000;
/// An input of this size has no inside, so it counts as the smallest.
pub(crate) const TINY_SIZE: usize = 2;
/// So many distinct inputs are some evidence, even if all are of one size.
pub(crate) const VARIED: usize = 100;
/// A search should come near this size, where the problem allows it, since a word of bits ends
/// there.
pub(crate) const MODEST_SIZE: usize = 64;
/// With this percentage of the inputs rejected, the rest are likely to be the trivial ones, unless
/// there are plenty.
pub(crate) const NEARLY_ALL: u64 = 99;
/// With this percentage rejected, a few distinct inputs are too little.
pub(crate) const MOST: u64 = 90;
/// With this percentage rejected the user is warned, since the source wastes most of the time.
pub(crate) const MANY: u64 = 75;

/// A generator ignores its seed if its output changes less than once in this many runs, as one
/// seeded by the clock does.
pub(crate) const RUNS_PER_CHANGE: usize = 10;
