//! How a command shares out its time.

use std::time::Duration;

/// With no reference, inputs up to this size come first. A crash on one is quick to find and to
/// shrink.
pub(crate) const SMALL_SIZE: usize = 256;
/// `bench` gives them one part in this many of the time, since slowness needs the large ones.
pub(crate) const SMALL_SHARE: u32 = 5;

// Each phase of `check` gets so many hundredths of the time that is left.
/// The study of a validator mostly needs far less, and leaves that to the search.
pub(crate) const STUDY_PERCENT: u32 = 40;
/// Comparing gets the rest too, if it reaches the largest inputs.
pub(crate) const COMPARING_PERCENT: u32 = 60;
/// Small inputs get this where there is no reference, or the program is known to be too slow.
pub(crate) const SMALL_PERCENT: u32 = 15;
/// Large inputs get this if overflow checks are to follow, and otherwise all.
pub(crate) const LARGE_PERCENT: u32 = 70;
/// The checks spend this on small inputs, to learn which lines are harmless.
pub(crate) const HARMLESS_PERCENT: u32 = 40;
/// Drawing the largest inputs from a validator may overrun the budget by this much in all, or a short search would
/// never see one.
pub(crate) const OVERTIME: Duration = Duration::from_secs(4);
/// By default, a solution that is promised to fail gets this many times the usual budget. Its search ends once it does,
/// and one large input may take seconds to draw and to run.
pub(crate) const FAILING_FACTOR: u32 = 6;

/// A saved input of up to so many bytes is as small as is worth waiting for, and is not shrunk again.
pub(crate) const SHRUNK_ALREADY: usize = 200;
/// With several programs, the reference's answers to this many inputs are kept, if they have up to so many bytes.
pub(crate) const ANSWERS_KEPT: usize = 100_000;
pub(crate) const LONGEST_KEPT: usize = 2048;

/// Only this many of the newest saved failures are tried, so that old ones cannot use up the
/// budget.
pub(crate) const SAVED_TRIED: usize = 20;

/// A time is the least of up to this many runs, since noise only ever adds.
pub(crate) const MOST_REPEATS: usize = 7;
/// The repeats of one time take at most one part in this many of the budget, so that every size
/// gets its turn.
pub(crate) const REPEATS_SHARE: u32 = 30;
/// On an input this light, a run is all start-up.
pub(crate) const TRIFLING_WEIGHT: usize = 100;

/// The edge cases come first, so at the start one warm run in this many is checked against a cold
/// one.
pub(crate) const EARLY_STRIDE: u64 = 3;
/// The start lasts for this many runs, which covers the edge cases.
pub(crate) const EARLY_RUNS: u64 = 96;
/// Its audits take at most this long, since a cold start may be slow.
pub(crate) const EARLY_TIME: Duration = Duration::from_secs(1);
/// After that, audits take one part in this many of the time, which keeps nearly all the gain of
/// running warm.
pub(crate) const AUDIT_SHARE: u32 = 16;

/// A validator that may keep inputs by exit code 42 is shown this many before a failure is reported,
/// in case it has only refused so far.
pub(crate) const VALIDATOR_PROBES: u64 = 300;

/// Such inputs are small, since that is quick and more often legal.
pub(crate) const PROBE_SIZE: usize = 6;

/// The build with overflow checks gets this many of the largest inputs however long they take, since the first may be
/// too tame.
pub(crate) const LEAST_CHECKED: usize = 3;

/// If it is too slow for those, it is tried this often in all, each time at a quarter of the size.
pub(crate) const CHECKED_SIZES: u32 = 3;

/// `bench` compares its programs on up to this many small inputs, which takes a second or two.
pub(crate) const COMPARED_CASES: u64 = 60;
