//! Learns which inputs a slow reference can manage, so that the budget is spent on those.

use std::sync::{Mutex, MutexGuard, Once, RwLock};
use std::time::{Duration, Instant};

use super::{Job, Program};
use crate::FailureKind;
use crate::engine::solver::{Fault, Halt, Mode};
use crate::engine::threads::lock;
use crate::input_spec::{Load, WORD_SIZE};

/// Probes of loads that seemed too heavy may take one part in this many of the time.
const PROBING_SHARE: u32 = 4;
/// A run may take this part of the search's time, within these limits.
const PATIENCE_SHARE: u32 = 20;
const PATIENCE: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(5)];
const PATIENCE_WITHOUT_BUDGET: Duration = Duration::from_secs(1);
/// Beyond start-up, a run is slow if it takes this part of the patience, and cheap below that part.
const SLOW_SHARE: u32 = 8;
const CHEAP_SHARE: u32 = 50;
/// Start-up may take this many times the quickest run.
const START_UP_SPREAD: u32 = 3;
/// A slow run is put down to its very input once this many larger ones have been cheap.
const CHEAP_RUNS_TO_FORGIVE: u32 = 4;
/// Up to this size, slowness is put down to the values.
const TINY_SIZE: usize = 3;

fn covers(load: Load, other: Load) -> bool {
    load.size >= other.size && load.bits >= other.bits
}

fn is_over_limits(halt: &Halt) -> bool {
    matches!(halt, Halt::Fault(fault) if fault.kind != FailureKind::Crash)
}

pub(crate) struct Paced {
    pub(crate) program: Program,
    /// How long a run may take beyond start-up before it is given up.
    patience: Duration,
    /// Whether slow runs that do finish are limited too. That trades repeatability for cases.
    limits_slow_runs: bool,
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

impl Paced {
    /// `budget` is the search's time, if it has one.
    pub(crate) fn new(program: Program, budget: Option<Duration>) -> Self {
        let share = budget.map_or(PATIENCE_WITHOUT_BUDGET, |budget| budget / PATIENCE_SHARE);
        let patience = share.clamp(PATIENCE[0], PATIENCE[1]);
        let (limits_slow_runs, memory) = (budget.is_some(), Mutex::default());
        Paced {
            program,
            patience,
            limits_slow_runs,
            start: Instant::now(),
            memory,
            small_runs: RwLock::default(),
            first_large_run: Once::new(),
        }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        lock(&self.memory)
    }

    fn allowance(&self) -> Duration {
        2 * self.patience
    }

    /// The reference's answer, or a time-out if the input is, or has proved, too much for it.
    pub(crate) fn answer(
        &self,
        input: &str,
        load: Load,
        time: Duration,
        mode: Mode,
    ) -> Result<String, Halt> {
        let run = |time, mode| self.program.answer(&Job::new(input, time, mode));
        if mode == Mode::Exact {
            return Ok(run(time, mode)?.output);
        }
        let _small_run = (load.size < WORD_SIZE).then(|| self.small_runs.read());
        if load.size >= WORD_SIZE {
            self.first_large_run.call_once(|| drop(self.small_runs.write()));
        }
        let (time, is_probe) = self
            .admit(load, time)
            .ok_or_else(|| Halt::Fault(Fault::new(FailureKind::Timeout, "")))?;
        let result = run(time, Mode::Quick);
        match &result {
            Ok(finished) => self.learn(load, Some(finished.usage.elapsed), is_probe),
            Err(halt) if is_over_limits(halt) => self.learn(load, None, is_probe),
            Err(_) => {}
        }
        Ok(result?.output)
    }

    /// The time to give a run, and whether it is a probe; `None` if it is not worth trying.
    ///
    /// One slow run may be chance, or a hang on that very input. So loads a little above those that
    /// have been cheap are still probed, with a small share of the time.
    fn admit(&self, load: Load, time: Duration) -> Option<(Duration, bool)> {
        let memory = self.memory();
        if load.size >= WORD_SIZE && memory.is_exponential(self.allowance()) {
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
