//! The search for a smaller failure that follows shrinking.

/// The passes seldom miss much, so their result gets few runs: this many for each of its choices.
pub const RUNS_PER_CHOICE: u32 = 18;
/// Even a tiny result gets this many, since another kind of input may be smaller still.
pub const LEAST_RUNS: u32 = 60;
/// The runs end here after the passes, and for any solver whose runs are costly.
pub const MOST_RUNS: u32 = 1000;
/// With no lighter input among this many draws, there is taken to be none.
pub const DRAWS_TO_FIND_ROOM: u32 = 500;
/// Where each draw is a process, only this many may go by without a gain.
pub const MOST_SLOW_DRAWS: u32 = 150;
/// So much may be drawn without a gain. It is counted in weight and not in time, so that a seed
/// gives one result.
pub const PATIENCE: usize = 3_000_000;
/// There is less to gain after the passes than after a generator's own moves.
pub const PATIENCE_AFTER_PASSES: usize = PATIENCE / 8;
/// Each draw counts this much beyond its weight, since even an empty input takes time.
pub const LEAST_EFFORT: usize = 100;
/// A bug that has been met fewer times than this is rare, so that fresh failures are slow to come.
pub const COMMON: u32 = 8;
/// A rare bug gets more patience. So does one for which this search has already done better than
/// the moves.
pub const PATIENCE_IF_RARE: usize = 8 * PATIENCE;
/// So many fresh failures are shrunk although they start out heavier than the best, since they may
/// end lighter.
pub const RESTARTS: u32 = 48;
/// One draw in this many may be a restart, so that most draws still look for a lighter input.
pub const DRAWS_PER_RESTART: u64 = 4;
