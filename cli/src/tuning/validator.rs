//! How hard a validator is studied, and a draw from one repaired.

use std::time::Duration;

/// Each draw is a process, so only a space that takes at most this many draws is listed.
pub(crate) const LISTING_DRAWS: u64 = 3000;
/// For the same reason, a repeat is drawn again only this often, and only where an input is a few
/// numbers.
pub(crate) const REDRAWS: u8 = 3;
/// One run may take this long while an input is being drawn, since an invented answer may lead into
/// an endless loop.
pub(crate) const DRAWING_TIME: Duration = Duration::from_secs(5);

/// It gets this much more for each unit of size, so that the clock does not decide how large an input is.
pub(crate) const TIME_PER_UNIT: Duration = Duration::from_micros(100);

/// Work is counted, so that a seed gives the same input on any machine. Starting a run costs as
/// much as this many reads.
pub(crate) const READS_PER_RUN: u64 = 300;
/// A read costs as much as this many comparisons.
pub(crate) const COMPARISONS_PER_READ: u64 = 300;
/// A validator's time may go on something else, so each run also gets only this long on average.
pub(crate) const TIME_PER_RUN: Duration = Duration::from_millis(8);
/// One style gets this many runs, since another may suit the checks better.
pub(crate) const RUNS_PER_STYLE: u64 = 80;
/// It is given up sooner if this many repairs in a row gain nothing.
pub(crate) const MOST_STALLS: usize = 24;
/// An input that uses up the effort by its size still gets this many runs, so that a large one can
/// be repaired at all.
pub(crate) const LEAST_RUNS: u64 = 4;
/// A large input may do without so many kinds of query. Each costs a run, and the cause may lie elsewhere.
pub(crate) const MOST_AVOIDED: usize = 4;
/// Up to this size, the first try keeps none of the learnt rules, since they may be too strict.
pub(crate) const FREE_SIZE: usize = 10;
/// The latest so many reads are searched for a side of a comparison, since a check mostly follows
/// its reads closely.
pub(crate) const READS_SEARCHED: usize = 2000;

/// So many accepted reads must bear a rule out, since fewer may do so by chance.
pub(crate) const LEAST_SUPPORT: usize = 12;
/// A read is compared with this many of the sites before it, since related values are read close
/// together.
pub(crate) const NEIGHBOURS: usize = 8;

/// A round of the study draws this many inputs, which is enough to support a rule.
pub(crate) const INPUTS_PER_ROUND: u64 = 14;
/// It takes at most this many runs of the validator on a small input, since the user is waiting.
pub(crate) const RUNS_PER_ROUND: u64 = 900;
/// One input gets this many of them, so that a hard one leaves some for the others.
pub(crate) const RUNS_PER_INPUT: u64 = 120;
/// So many more inputs are tried before it is said that none can be drawn.
pub(crate) const LAST_TRIES: u64 = 12;

/// The layout is surveyed this often, since each round takes other branches.
pub(crate) const ROUNDS: u64 = 3;
/// So many numbers are probed, which is more than a problem's input has kinds of.
pub(crate) const MOST_PROBES: usize = 60;
/// A probe is small, so one that reaches this weight is taken to be in a loop with no end.
pub(crate) const ENDLESS: usize = 1500;
/// If no loop in it can be ended, its input may just be large, and it is cut off only at this
/// weight.
pub(crate) const HEAVIEST_PROBE: usize = 300_000;
/// A site that a small input visits this often may be in a loop with no count.
pub(crate) const OFTEN: usize = 40;
/// If the run does not end, this many visits are enough to suspect it.
pub(crate) const OFTEN_IF_ENDLESS: usize = 4;
