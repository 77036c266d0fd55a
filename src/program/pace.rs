//! Learns which inputs a slow reference can manage, so that the budget is spent on those.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::{Job, Program};
use crate::FailureKind;
use crate::harness::{Halt, Mode};

/// The two things that make a brute force slow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Load {
    /// The greatest length or count.
    pub(crate) size: usize,
    /// The digits of the greatest value.
    pub(crate) digits: u32,
}

impl Load {
    fn covers(self, other: Load) -> bool {
        self.size >= other.size && self.digits >= other.digits
    }
}

pub(crate) struct Paced {
    pub(crate) program: Program,
    /// How long a run may take beyond start-up before it is given up.
    patience: Duration,
    /// Whether slow runs that do finish are rationed too. That trades repeatability for cases.
    rations: bool,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// The quickest run, which is mostly start-up and precomputation.
    fastest: Option<Duration>,
    /// The most digits seen in a quick run.
    cheap_digits: u32,
    /// What slow runs have cost. A run that was given up costs the whole allowance.
    slow: Vec<(Load, Duration)>,
}

impl Paced {
    /// `budget` is the search's time, if it has one.
    pub(crate) fn new(program: Program, budget: Option<Duration>) -> Self {
        let share = budget.map_or(Duration::from_secs(1), |budget| budget / 20);
        let patience = share.clamp(Duration::from_millis(250), Duration::from_secs(5));
        Paced { program, patience, rations: budget.is_some(), memory: Mutex::default() }
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The reference's answer, or `Halt::Declined` if the input is, or has proved, too much for it.
    pub(crate) fn answer(
        &self,
        input: &str,
        load: Load,
        time: Duration,
        mode: Mode,
    ) -> Result<String, Halt> {
        let allowance = 2 * self.patience;
        let (mode, time) = {
            let memory = self.memory();
            let spent: Duration =
                memory.slow.iter().filter(|it| load.covers(it.0)).map(|it| it.1).sum();
            match (mode, memory.fastest) {
                (Mode::Confirm, _) => (mode, time),
                _ if spent >= allowance => return Err(Halt::Declined),
                (_, Some(fastest)) => (Mode::Search, time.min(self.patience + 3 * fastest)),
                (_, None) => (Mode::Search, time),
            }
        };
        let result = self.program.answer(&Job::new(input, time, mode));
        let mut memory = self.memory();
        // If values this large have been cheap, it is the size that costs, whatever the values.
        let blamed = Load {
            digits: if load.digits <= memory.cheap_digits { 0 } else { load.digits },
            ..load
        };
        let blamed = if load.size <= 3 { load } else { blamed };
        match result {
            Ok(finished) if mode == Mode::Confirm => Ok(finished.output),
            Ok(finished) => {
                let fastest = finished.elapsed.min(memory.fastest.unwrap_or(Duration::MAX));
                memory.fastest = Some(fastest);
                if finished.elapsed < 3 * fastest + self.patience / 50 {
                    memory.cheap_digits = memory.cheap_digits.max(load.digits);
                } else if self.rations && finished.elapsed > 3 * fastest + self.patience / 8 {
                    memory.slow.push((blamed, finished.elapsed));
                }
                Ok(finished.output)
            }
            Err(Halt::Fault(fault)) if fault.kind != FailureKind::Crash => {
                memory.slow.push((blamed, allowance));
                Err(Halt::Declined)
            }
            Err(halt) => Err(halt),
        }
    }
}
