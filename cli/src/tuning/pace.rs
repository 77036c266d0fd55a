//! Which inputs are too heavy for a slow reference.

use std::time::Duration;

/// A guess that a load is too heavy may be wrong, so probes of such loads may take one part in this
/// many of the time.
pub(crate) const PROBING_SHARE: u32 = 4;
/// One run may take one part in this many of the search's time, so that a few slow ones cannot use
/// it up.
pub(crate) const PATIENCE_SHARE: u32 = 20;
/// With no budget of time, a run may take this long.
pub(crate) const PATIENCE_WITHOUT_BUDGET: Duration = Duration::from_secs(1);
/// Beyond start-up, a run is slow if it takes one part in this many of that, since the next size
/// may then take all.
pub(crate) const SLOW_SHARE: u32 = 8;
/// It is cheap below one part in this many, which leaves room for the next size.
pub(crate) const CHEAP_SHARE: u32 = 50;
/// Start-up varies, and may take this many times the quickest run.
pub(crate) const START_UP_SPREAD: u32 = 3;
/// A slow run is put down to its very input, and not to its size, once this many larger ones have
/// been cheap.
pub(crate) const CHEAP_RUNS_TO_FORGIVE: u32 = 4;
/// Up to this size, slowness is put down to the values, since no length can explain it.
pub(crate) const TINY_SIZE: usize = 3;
