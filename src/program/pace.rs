//! Learns which inputs a slow reference can manage, so that the budget is spent on those.

use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::{Job, Program};
use crate::FailureKind;
use crate::engine::solver::{Fault, Halt, Mode};
use crate::input_spec::{Load, WORD_SIZE};

/// Probes of loads that seemed too heavy may take one part in this many of the time.
const PROBING_SHARE: u32 = 4;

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
    /// What slow runs have cost. A run that was given up costs the whole allowance.
    slow: Vec<(Load, Duration)>,
    /// What runs on loads that were thought too heavy have cost.
    probing: Duration,
    /// Slow runs just below `WORD_SIZE`. Two mark an exponential reference.
    slow_below_word: usize,
}

impl Paced {
    /// `budget` is the search's time, if it has one.
    pub(crate) fn new(program: Program, budget: Option<Duration>) -> Self {
        let share = budget.map_or(Duration::from_secs(1), |budget| budget / 20);
        let patience = share.clamp(Duration::from_millis(250), Duration::from_secs(5));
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
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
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
            Ok(finished) => self.learn(load, Some(finished.elapsed), is_probe),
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
        if load.size >= WORD_SIZE && memory.slow_below_word >= 2 {
            return None;
        }
        let spent: Duration =
            memory.slow.iter().filter(|it| covers(load, it.0)).map(|it| it.1).sum();
        let is_probe = spent >= self.allowance();
        let reach = Load { size: 2 * memory.cheap.size + 2, bits: memory.cheap.bits + 1 };
        let may_probe =
            covers(reach, load) && memory.probing <= self.start.elapsed() / PROBING_SHARE;
        let time = memory.fastest.map_or(time, |fastest| time.min(self.patience + 3 * fastest));
        (!is_probe || may_probe).then_some((time, is_probe))
    }

    /// `elapsed` is `None` for a run that was given up.
    fn learn(&self, load: Load, elapsed: Option<Duration>, is_probe: bool) {
        let mut memory = self.memory();
        memory.fastest = memory.fastest.into_iter().chain(elapsed).min();
        let start_up = 3 * memory.fastest.unwrap_or_default();
        if (WORD_SIZE / 2..WORD_SIZE).contains(&load.size) && load.bits <= memory.cheap.bits {
            let is_slow = elapsed.is_some_and(|elapsed| elapsed > start_up + self.patience / 8);
            memory.slow_below_word += if elapsed.is_none() { 2 } else { usize::from(is_slow) };
        }
        let cost = match elapsed {
            Some(elapsed) if elapsed < start_up + self.patience / 50 => {
                let Load { size, bits } = memory.cheap;
                memory.cheap = Load { size: size.max(load.size), bits: bits.max(load.bits) };
                return;
            }
            Some(elapsed) if self.limits_slow_runs && elapsed > start_up + self.patience / 8 => {
                elapsed
            }
            Some(_) => return,
            None => self.allowance(),
        };
        if is_probe {
            memory.probing += cost.min(self.patience);
            return;
        }
        // If values this large have been cheap, it is the size that costs, whatever the values.
        let size_is_to_blame = load.size > 3 && load.bits <= memory.cheap.bits;
        memory
            .slow
            .push((Load { bits: if size_is_to_blame { 0 } else { load.bits }, ..load }, cost));
    }
}
