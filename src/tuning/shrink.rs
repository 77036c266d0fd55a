//! How much work shrinking may take.

use std::time::Duration;

/// Above this many items or choices, only moves whose number does not grow with them are tried.
pub const LARGE: usize = 300;
/// A replay answers this many unrecorded requests with simple values, which is enough for a new
/// item or two, and the rest at random.
pub const MOST_GUESSES: usize = 64;

/// Nearly every failure is shrunk well within this, and a person will still wait for it.
pub const SHRINK_TIME: Duration = Duration::from_secs(10);
/// A slow solver gets this many runs, even past the default time, since the first few gain the
/// most.
pub const LEAST_SLOW_RUNS: u32 = 12;
/// Those extra runs end once this many in a row have gained nothing.
pub const MOST_MISSES: u32 = 3;
/// They also end at this many times the default time, so that a report comes within a minute.
pub const MOST_STRETCH: u32 = 6;
/// The second search seldom gains much, so it gets one part in this many of the time.
pub const SECOND_SEARCH_SHARE: u32 = 3;

/// Under the fuzzer the time is short, since libFuzzer runs a crashing input again and instrumented
/// code is slow.
pub const FUZZ_SHRINK_TIME: Duration = Duration::from_secs(3);

/// Several choices may have the value of a graph's edge count. Each guess costs a run, so only this
/// many are tried.
pub const EDGE_COUNT_GUESSES: usize = 3;

/// So many of the smallest distances are tried in turn, since a bug may need just a parity or a
/// remainder.
pub const SMALL_DISTANCES: u128 = 3;

/// So many of the nodes that follow a node are tried in its place. Its children are among the
/// first.
pub const NEAREST_HOISTED: usize = 12;

/// Where too many values are left to lower them all, this many outermost ones still are, since a
/// reader sees those first.
pub const OUTERMOST: usize = 8;

/// Pairs grow with the square, so only among this many numbers is every pair lowered together.
pub const FEW_NUMBERS: usize = 6;
/// Among up to this many, neighbours still are, since related numbers tend to stand side by side.
pub const MOST_PAIRED: usize = 40;

/// Fewer values than this are not reset at once, since they are as quickly lowered one by one.
pub const LEAST_STRETCH: usize = 3;

/// Each value may change places with this many later ones, which keeps sorting linear in runs.
pub const NEAREST_SWAPPED: usize = 3;

/// Each number costs a run for every stride, so strides are tried only among this many.
pub const MOST_STRIDING_NUMBERS: usize = 12;

/// A long sequence is cut inside only in stretches of one part in this many or more, so that the
/// runs do not grow with its length.
pub const FINEST_PART: usize = 16;
/// A sequence of up to so many items is short enough without the loss of whole blocks.
pub const LEAST_IN_BLOCKS: usize = 6;
/// The first cut keeps one part in this many, since most bugs need little of a large input.
pub const BOLDEST_CUT: usize = 32;

/// Each probe of a count is a whole draw, so in a large trace one pass takes this many counts from
/// one site.
pub const COUNTS_PER_SITE: usize = 12;
/// A number with no list to count is a number of vertices only if this many positions depend on it.
/// Fewer may be chance.
pub const LEAST_POSITIONS: usize = 4;
/// A loop may run this many times more than its count says, as in `2 + draw.below(n)`.
pub const MOST_OFFSET: usize = 4;

/// A walk through a strategy's tree takes as many turns as proptest itself allows a run of 4,096 cases.
pub const MOST_TURNS: usize = 16_384;

/// Lengths that a rule ties are looked for among this many counts, since each pair costs a draw.
pub const MOST_TIED: usize = 8;

/// So many other panics are shrunk and reported beside the first. More would bury it.
pub const MOST_OTHER_PANICS: usize = 3;

/// So many lengths, and so many numbers, are lowered by one in search of an input that passes.
pub const NEIGHBOUR_TRIES: usize = 3;

/// Up to so many steps of a model are each tried for whether they matter, since a reader must go through them.
pub const MOST_STEPS_TRIED: usize = 2048;
/// A pick among more options than this is a value, and not a kind of step.
pub const MOST_KINDS: i128 = 64;
