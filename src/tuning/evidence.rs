//! When "agree" rests on too little.

/// Fewer cases than this do not get through the edge families.
pub const FEW_CASES: u64 = 20;

/// So few distinct inputs prove nothing, however often they run.
pub const HANDFUL: usize = 5;
/// So many are evidence, however many others were rejected.
pub const PLENTY: usize = 1000;
/// An input of this size has no inside, so it counts as the smallest.
pub const TINY_SIZE: usize = 2;
/// So many distinct inputs are some evidence, even if all are of one size.
pub const VARIED: usize = 100;
/// A search should come near this size, where the problem allows it, since a word of bits ends
/// there.
pub const MODEST_SIZE: usize = 64;
/// With this percentage of the inputs rejected, the rest are likely to be the trivial ones, unless
/// there are plenty.
pub const NEARLY_ALL: u64 = 99;
/// With this percentage rejected, a few distinct inputs are too little.
pub const MOST: u64 = 90;
/// With this percentage rejected the user is warned, since the source wastes most of the time.
pub const MANY: u64 = 75;

/// An input of this size is well past the trivial ones, so answers should no longer be blank.
pub const ROOMY_SIZE: usize = 8;

/// A search for large inputs has fallen short if it misses the limit by one part in this many. Rules
/// often keep a size a little below its bound.
pub const SHORT_BY: usize = 10;
/// Different inputs and answers are counted up to here, so that a long search stays within a fixed memory.
pub const MOST_COUNTED: usize = 1_000_000;
