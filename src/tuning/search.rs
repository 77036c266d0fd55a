//! Which cases run, and in what order.

use std::time::Duration;

/// A person will wait this long at a terminal.
pub const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// `tests!` runs this many random cases, which takes most Rust solvers under a second.
pub const TEST_CASES: u64 = 4096;
/// A budget of time is taken to allow this many cases, before anything has been timed.
pub const CASES_IN_USUAL_TIME: u64 = 50_000;
/// Below this size the extremes are enough, so random inputs start here.
pub const FIRST_RANDOM_SIZE: usize = 4;
/// The random cases at the first rungs of the ladder. Most bugs show on small inputs.
pub const EARLY_CASES: [u64; 3] = [80, 48, 12];
/// The random cases at each later rung are few, since a slow solver gets only a few hundred runs.
pub const LATER_CASES: u64 = 4;
/// From here up to the word size, a program's sizes grow in small steps. These show an exponential
/// reference for what it is, before its bit masks overflow.
pub const FIRST_SMALL_STEP: usize = 18;
/// So many random cases come before the enumerations, so that a short budget sees every size.
pub const RANDOM_BEFORE_ENUMERATING: u64 = 1000;
/// Random inputs are seldom both long and mostly of one value, so this many are drawn that way. A
/// problem whose runs are costly gets only `LATER_CASES` of them.
pub const LONG_CASES: u64 = 48;
/// A shorter input cannot fill a vector or wrap a counter, so it does not count as long.
pub const LEAST_LONG: usize = 64;
/// A repeated input is drawn again at most this often, since a problem with few inputs must go on.
pub const REDRAWS: u8 = 24;
/// Inputs that may be larger than this seldom repeat.
pub const COMPARED_SIZE: usize = 32;
/// Once an input has been heavier than this, inputs are too slow to compare.
pub const COMPARED_WEIGHT: usize = 10_000;
/// A search that has got this far is quick enough to afford repeats.
pub const COMPARED_CASES: u64 = 50_000;

/// Workers take cases in batches that last about this long, so that they seldom meet at the lock.
pub const BATCH_TIME: Duration = Duration::from_millis(1);
/// A batch has at most this many cases, so that little work is wasted after a failure.
pub const LARGEST_BATCH: u64 = 256;
/// A search with no time limit must end, so it gives up after this many unchecked inputs for each
/// checked one.
pub const UNCHECKED_PER_CHECKED: u64 = 1000;

/// A class of cases waits its turn if they take this many times the cheapest. A smaller ratio may
/// be noise.
pub const COSTLY_RATIO: u32 = 4;
/// They must also take this long, since quicker ones hold nothing up.
pub const LEAST_COSTLY: Duration = Duration::from_millis(10);
/// So many cases are looked through for a cheap one, since the plan may have none left.
pub const LOOK_AHEAD: usize = 4096;
/// No program runs more quickly than this, so a class that takes less has only been rejected.
pub const LEAST_RUN: Duration = Duration::from_micros(100);

/// A class costs the median of this many of its latest runs.
pub const TIMES_KEPT: usize = 9;

/// So many stretches of cases may be put off in all, which bounds the queue's memory.
pub const MOST_PUT_OFF: usize = 1 << 18;

/// No larger space of inputs is listed, whatever the budget, since the list is kept in memory.
pub const LARGEST_SPACE: u64 = 1_000_000;
/// Draws may be rejected or repeat, so a listing gets this many for each input.
pub const DRAWS_PER_INPUT: u64 = 8;
/// It gets at least this many, so that a strict rule does not hide a small space.
pub const LEAST_DRAWS: u64 = 50_000;
/// So many probes estimate the size of a space, so that a hopeless listing is not started.
pub const PROBES: u64 = 9;
/// An estimate is rough, so a space is given up only if most probes make it this many times too
/// large.
pub const MOST_OVERESTIMATE: f64 = 8.0;
/// A listing is given up if its inputs have more choices than this on average, since its time goes
/// by choices.
pub const CHOICES_PER_DRAW: u64 = 12;

/// A saved input is built this often to see whether it always comes out in one order.
pub const REBUILDS: usize = 16;

/// A model's saved steps are matched with its operations in at most this many draws. One for each
/// operation is usual, but steps that were ruled out leave room for very many guesses.
pub const RENUMBERING_TRIES: usize = 5000;
/// Miri runs code about a thousand times as slowly, so it gets only this many.
pub const MIRI_CASES: u64 = 64;
/// After its fixed cases, `tests!` goes on for this long, which nobody minds.
pub const EXTRA_TIME: Duration = Duration::from_secs(1);
/// With time to spare, inputs that are just a few numbers are listed if there are up to this many: any 16-bit
/// number, and a few. Other spaces are slow to list, and may prove endless.
pub const LISTED_IN_TIME: u64 = 70_000;
/// A test's parent process is told of up to so many cases at once. It must try them one by one after a crash.
pub const ANNOUNCED_CASES: u64 = 4096;
