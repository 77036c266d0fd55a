//! Which earlier inputs are kept, and how often and how far they are varied.

/// A variation may be twice as long as its original, and this much more, so that an empty one can grow.
pub const LEAST_ROOM: usize = 16;
/// A sequence inside a new item has at most this many items beyond its least, but for one in
/// `LONG_NEW_RARITY`.
pub const LONGEST_NEW: usize = 8;
pub const LONG_NEW_RARITY: usize = 16;
/// Repeating a stretch adds about this many choices at most.
pub const MOST_ADDED: usize = 4096;

/// Cases learn from those of the generation before last, so that workers seldom wait. A generation has at
/// least this many.
pub const LEAST_GENERATION: u64 = 64;
/// Programs get few runs, so theirs start at this many.
pub const LEAST_COSTLY_GENERATION: u64 = 8;
/// It is one part in this many of the cases so far: short ones learn sooner, and long ones keep more cores busy.
pub const GENERATION_SHARE: u64 = 12;
/// It has at most this many, which bounds the memory for what they show.
pub const LARGEST_GENERATION: u64 = 1 << 14;
/// For a program, one case in this many takes part, at no more than `COSTLY_SIZE`. So they are cheap, and
/// none is put off while the others wait for it.
pub const COSTLY_STRIDE: u64 = 3;
pub const COSTLY_SIZE: usize = 12;

/// Shares of the cases are counted in this many parts.
pub const PARTS: u64 = 256;
/// So many parts are variations while there is news, and as many are fresh inputs that are learnt from.
pub const BUSY_PARTS: u64 = 112;
/// They fall to this many once the search has gone on for long with no news.
pub const IDLE_PARTS: u64 = 8;
/// They start to fall this many cases after the last.
pub const PATIENCE: u64 = 4096;

/// So many inputs are kept at most, with this many choices in all, which is 32 MB.
pub const MOST_KEPT: usize = 512;
pub const MOST_KEPT_CHOICES: usize = 1 << 19;
/// A longer trace is not kept, since it would crowd out many.
pub const LONGEST_KEPT: usize = 1 << 14;
/// The user's own inputs may have this many choices in all, which is 128 MB.
pub const MOST_GIVEN_CHOICES: usize = 1 << 21;
/// So many features are told apart, so that a long search stays within a fixed memory.
pub const MOST_FEATURES: usize = 1 << 16;
/// An input is drawn again to be kept. A generation does so for one case in this many at most.
pub const KEEPING_RARITY: u64 = 8;
/// A trace that costs more than this many values of a run is picked that much less often.
pub const CHEAP_COST: usize = 160;
/// Where the user has given inputs or asked for a class, a trace may cost this many.
pub const ASKED_COST: usize = 2048;
/// A choice outside any sequence costs this many.
pub const SINGLE_COST: usize = 6;
/// Answers whose prints are longer than this are all of one kind, since printing takes time.
pub const LONGEST_PRINT: usize = 256;
