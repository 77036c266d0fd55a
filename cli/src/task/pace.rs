//! Learns which inputs a slow reference can manage, so that the budget is spent on those.

use std::sync::{Mutex, MutexGuard, Once, RwLock};
use std::time::{Duration, Instant};

use twincheck::__private::problem::RunError;
use twincheck::__private::support::lock;
use twincheck::__private::values::sizes::WORD_SIZE;

use crate::spec::Load;
use crate::tuning::pace::{
    CHEAP_RUNS_TO_FORGIVE, CHEAP_SHARE, PATIENCE_SHARE, PATIENCE_WITHOUT_BUDGET, PROBING_SHARE,
    SLOW_SHARE, START_UP_SPREAD, TINY_SIZE,
};

const PATIENCE: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(5)];

fn covers(load: Load, other: Load) -> bool {
    load.size >= other.size && load.bits >= other.bits
}

pub(crate) struct Pace {
    /// How long a run may take beyond start-up before it is given up.
    patience: Duration,
    /// Whether slow runs that do finish are limited too. That trades repeatability for cases.
    limits_slow_runs: bool,
    /// Whether its answers are believed, so that it must be kept from sizes where `1 << n` overflows.
    is_believed: bool,
    start: Instant,
    memory: Mutex<Memory>,
    /// Held by runs below `WORD_SIZE`, so that the first run above can wait to hear how they went.
    small_runs: RwLock<()>,
    first_large_run: Once,
}

#[derive(Default)]
struct Memory {
    /// The quickest run, which is mostly start-up and precomputation.
    fastest: Option<Duration>,
    /// The greatest size and the most bits that quick runs have had.
    cheap: Load,
    slow: Vec<SlowRun>,
    /// What runs on loads that were thought too heavy have cost.
    probing: Duration,
}

struct SlowRun {
    load: Load,
    /// The whole allowance, if it was given up.
    cost: Duration,
    /// Whether it counts against the budget for loads like it.
    is_charged: bool,
    /// How the runs on loads that cover it have gone since.
    cheap_above: u32,
    slow_above: u32,
}

impl SlowRun {
    /// Whether its load is still thought to be the cause. Some inputs are easy at any size, so each
    /// slow run above it outweighs several cheap ones.
    fn stands(&self) -> bool {
        self.cheap_above
            < CHEAP_RUNS_TO_FORGIVE.saturating_mul((1 + self.slow_above).saturating_pow(2))
    }
}

impl Memory {
    fn start_up(&self) -> Duration {
        START_UP_SPREAD * self.fastest.unwrap_or_default()
    }

    /// What slow runs on lesser loads have cost.
    fn spent_below(&self, load: Load) -> Duration {
        let counts = |run: &&SlowRun| run.is_charged && run.stands() && covers(load, run.load);
        self.slow.iter().filter(counts).map(|run| run.cost).sum()
    }

    /// Two slow runs just below `WORD_SIZE`, or one that was given up, mark an exponential reference.
    fn is_exponential(&self, allowance: Duration) -> bool {
        let is_sign = |run: &&SlowRun| {
            run.stands()
                && run.load.bits == 0
                && (WORD_SIZE / 2..WORD_SIZE).contains(&run.load.size)
        };
        self.slow
            .iter()
            .filter(is_sign)
            .map(|run| if run.cost >= allowance { 2 } else { 1 })
            .sum::<u32>()
            >= 2
    }
}

impl Pace {
    /// `budget` is the search's time, if it has one.
    pub(crate) fn new(budget: Option<Duration>) -> Self {
        let share = budget.map_or(PATIENCE_WITHOUT_BUDGET, |budget| budget / PATIENCE_SHARE);
        let patience = share.clamp(PATIENCE[0], PATIENCE[1]);
        let (limits_slow_runs, memory) = (budget.is_some(), Mutex::default());
        Pace {
            patience,
            limits_slow_runs,
            is_believed: true,
            start: Instant::now(),
            memory,
            small_runs: RwLock::default(),
            first_large_run: Once::new(),
        }
    }

    /// For a program whose answers are checked.
    pub(crate) fn of_tested(budget: Option<Duration>) -> Self {
        Pace { is_believed: false, ..Pace::new(budget) }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        lock(&self.memory)
    }

    fn allowance(&self) -> Duration {
        2 * self.patience
    }

    /// Runs the reference within `limit` or less, unless inputs of this `load` have proved too much
    /// for it. `run` takes a limit, and gives the answer and the time that it took.
    pub(crate) fn run<T>(
        &self,
        load: Load,
        limit: Duration,
        run: impl FnOnce(Duration) -> Result<(T, Duration), RunError>,
    ) -> Result<T, RunError> {
        let _small_run = (load.size < WORD_SIZE).then(|| self.small_runs.read());
        if load.size >= WORD_SIZE {
            self.first_large_run.call_once(|| drop(self.small_runs.write()));
        }
        let (limit, is_probe) = self.admit(load, limit).ok_or(RunError::Declined)?;
        let result = run(limit);
        match &result {
            Ok((_, elapsed)) => self.learn(load, Some(*elapsed), is_probe),
            Err(RunError::Fault(fault)) if fault.is_over_limit() => {
                self.learn(load, None, is_probe)
            }
            Err(_) => {}
        }
        Ok(result?.0)
    }

    /// The time to give a run, and whether it is a probe; `None` if it is not worth trying.
    ///
    /// One slow run may be chance, or a hang on that very input. So loads a little above those that
    /// have been cheap are still probed, with a small share of the time.
    fn admit(&self, load: Load, time: Duration) -> Option<(Duration, bool)> {
        let memory = self.memory();
        if self.is_believed && load.size >= WORD_SIZE && memory.is_exponential(self.allowance()) {
            return None;
        }
        let is_probe = memory.spent_below(load) >= self.allowance();
        let reach = Load { size: 2 * memory.cheap.size + 2, bits: memory.cheap.bits + 1 };
        let may_probe =
            covers(reach, load) && memory.probing <= self.start.elapsed() / PROBING_SHARE;
        let patience = if is_probe { self.patience / PROBING_SHARE } else { self.patience };
        let time = memory.fastest.map_or(time, |_| time.min(patience + memory.start_up()));
        (!is_probe || may_probe).then_some((time, is_probe))
    }

    /// `elapsed` is `None` for a run that was given up.
    fn learn(&self, load: Load, elapsed: Option<Duration>, is_probe: bool) {
        let memory = &mut *self.memory();
        memory.fastest = memory.fastest.into_iter().chain(elapsed).min();
        let own_time = elapsed.map_or(Duration::MAX, |it| it.saturating_sub(memory.start_up()));
        let (is_cheap, is_slow) =
            (own_time < self.patience / CHEAP_SHARE, own_time > self.patience / SLOW_SHARE);
        for run in memory.slow.iter_mut().filter(|run| covers(load, run.load)) {
            // From the word size on, a quick answer may only mean that `1 << n` overflowed.
            run.cheap_above +=
                u32::from(is_cheap && (load.size < WORD_SIZE || run.load.size >= WORD_SIZE));
            run.slow_above += u32::from(is_slow);
        }
        if is_cheap {
            let Load { size, bits } = memory.cheap;
            memory.cheap = Load { size: size.max(load.size), bits: bits.max(load.bits) };
        } else if is_slow && is_probe {
            memory.probing += elapsed.unwrap_or(self.patience / PROBING_SHARE);
        } else if is_slow {
            // If values this large have been cheap, it is the size that costs, whatever the values.
            let size_is_to_blame = load.size > TINY_SIZE && load.bits <= memory.cheap.bits;
            memory.slow.push(SlowRun {
                load: Load { bits: if size_is_to_blame { 0 } else { load.bits }, ..load },
                cost: elapsed.unwrap_or(self.allowance()),
                is_charged: self.limits_slow_runs || elapsed.is_none(),
                cheap_above: 0,
                slow_above: 0,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use twincheck::FailureKind;

    use super::*;

    /// What becomes of a run at `size`, if the reference would take `milliseconds`.
    fn outcome(pace: &Pace, size: usize, milliseconds: u64) -> &'static str {
        let time = Duration::from_millis(milliseconds);
        let run = |limit| {
            if time <= limit {
                Ok(((), time))
            } else {
                Err(RunError::fault(FailureKind::Timeout, ""))
            }
        };
        match pace.run(Load { size, bits: 0 }, Duration::from_secs(5), run) {
            Ok(()) => "answered",
            Err(RunError::Declined) => "declined",
            Err(_) => "given up",
        }
    }

    #[test]
    fn sizes_far_beyond_one_that_was_given_up_are_declined() {
        let pace = Pace::new(Some(Duration::from_secs(10)));
        let runs = [(40, 1), (1000, 4000), (2000, 1), (500, 1)];
        assert_eq!(
            runs.map(|(size, time)| outcome(&pace, size, time)),
            ["answered", "given up", "declined", "answered"]
        );
    }

    #[test]
    fn a_hang_on_one_input_is_forgiven_once_larger_ones_are_quick() {
        let pace = Pace::new(Some(Duration::from_secs(10)));
        assert_eq!(
            [(10, 1), (8, 4000), (1000, 1)].map(|(size, time)| outcome(&pace, size, time)),
            ["answered", "given up", "declined"]
        );
        assert!((9..13).all(|size| outcome(&pace, size, 1) == "answered"));
        assert_eq!(outcome(&pace, 1000, 1), "answered");
    }

    #[test]
    fn an_exponential_reference_is_never_asked_where_its_masks_would_overflow() {
        let pace = Pace::new(None);
        assert_eq!(
            [(18, 1), (24, 4000), (WORD_SIZE, 1)].map(|(size, time)| outcome(&pace, size, time)),
            ["answered", "given up", "declined"]
        );
    }
}
