//! The search for slow inputs, and the fit of growth.

/// Designs are tried at the first size at which a typical input is this heavy, where quadratic work
/// shows and a run is still quick.
pub const TRIAL_WEIGHT: usize = 16_000;
/// The trial size is at least this, which leaves room for a shape.
pub const LEAST_TRIAL_SIZE: usize = 64;
/// It doubles for as long as a run then costs at most this many times as much, since the time is
/// still mostly start-up.
pub const MOSTLY_START_UP: f64 = 1.5;
/// Edits may make an input this many times as heavy as the one that they start from, so that a
/// trial stays quick.
pub const MOST_GROWTH: usize = 16;
/// Runs at the full size are costly, and get one part in this many of the time.
pub const FULL_SIZE_SHARE: u32 = 3;
/// A trial that is slower than the others by this factor is run at the full size in any case.
pub const STANDING_OUT: f64 = 1.5;
/// A record is measured again, unless it beats the last by this factor, which noise cannot explain.
pub const BEYOND_NOISE: u32 = 3;
/// The search ends after this many designs in a row have given no new input, since it has then seen
/// them all.
pub const MOST_REPEATED_DESIGNS: u32 = 500;
/// A rule may reject an input, so this many seeds are tried for one size.
pub const ATTEMPTS: u64 = 8;
/// Large inputs are slow, so with no time budget there is one for this many cases.
pub const CASES_PER_RUN: u64 = 4;
/// There are at least this many, so that the first designs are always tried.
pub const LEAST_RUNS: u64 = 8;

/// Time beyond start-up is lost in the noise unless it is this part of start-up.
pub const LEAST_SIGNAL: f64 = 0.5;
/// The exponent is fitted to sizes within this factor of the largest, where lesser terms fade.
pub const FITTED_SPAN: usize = 16;
/// A solver must be faster by this factor to count as ahead, or noise would decide.
pub const CLEAR_LEAD: f64 = 1.1;
