//! The order in which a plan's cases run. Where large cases cost far more than small ones, they
//! wait their turn, so that each kind gets half of the time. None is left out.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Sizes are costly if they take this many times what the cheapest do, and at least this long.
const COSTLY_RATIO: u32 = 4;
const LEAST_COSTLY: Duration = Duration::from_millis(10);
/// How far to look through the plan for a cheap case.
const LOOK_AHEAD: usize = 64;

/// `None` keeps the plan's own order, which does not depend on the clock.
pub(super) struct Schedule(Option<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    /// For each turn so far, the case that has it.
    order: Vec<u64>,
    /// The first case that has neither had a turn nor been put off.
    next: u64,
    put_off: VecDeque<u64>,
    /// Time and runs, by the number of bits in the size.
    spent: Vec<(Duration, u32)>,
}

fn class_of(size: usize) -> usize {
    (usize::BITS - size.saturating_sub(1).leading_zeros()) as usize
}

impl Schedule {
    pub(super) fn new(weighs_cost: bool) -> Self {
        Schedule(weighs_cost.then(Mutex::default))
    }

    /// Runs the case whose turn it is.
    pub(super) fn take<T>(
        &self,
        turn: u64,
        size_of: impl Fn(u64) -> usize,
        run: impl FnOnce(u64) -> T,
    ) -> T {
        let Some(queue) = &self.0 else { return run(turn) };
        let lock = || -> MutexGuard<'_, _> { queue.lock().unwrap_or_else(PoisonError::into_inner) };
        let index = lock().case_at(turn, &size_of);
        let start = Instant::now();
        let result = run(index);
        lock().charge(size_of(index), start.elapsed());
        result
    }
}

impl Queue {
    fn case_at(&mut self, turn: u64, size_of: impl Fn(u64) -> usize) -> u64 {
        while self.order.len() as u64 <= turn {
            let index = self.choose(&size_of);
            self.order.push(index);
        }
        self.order[turn as usize]
    }

    fn choose(&mut self, size_of: impl Fn(u64) -> usize) -> u64 {
        let mean = |&(time, runs): &(Duration, u32)| time.checked_div(runs);
        let cheapest = self.spent.iter().filter_map(mean).min().unwrap_or_default();
        let limit = (cheapest * COSTLY_RATIO).max(LEAST_COSTLY);
        let is_costly = |spent: &(Duration, u32)| mean(spent).is_some_and(|mean| mean > limit);
        let time = |costly| {
            self.spent.iter().filter(|it| is_costly(it) == costly).map(|it| it.0).sum::<Duration>()
        };
        if time(true) > time(false) {
            for _ in 0..LOOK_AHEAD {
                let index = self.next;
                self.next += 1;
                if !self.spent.get(class_of(size_of(index))).is_some_and(is_costly) {
                    return index;
                }
                self.put_off.push_back(index);
            }
        }
        self.put_off.pop_front().unwrap_or_else(|| {
            self.next += 1;
            self.next - 1
        })
    }

    fn charge(&mut self, size: usize, time: Duration) {
        let class = class_of(size);
        self.spent.resize(self.spent.len().max(class + 1), Default::default());
        self.spent[class] = (self.spent[class].0 + time, self.spent[class].1.saturating_add(1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cases that get a turn in ten seconds, if every other one is large.
    fn turns(large_cost: u64) -> Vec<u64> {
        let (mut queue, mut clock) = (Queue::default(), 0);
        let size_of = |index| if index % 2 == 0 { 4 } else { 50 };
        while clock < 10_000 {
            let size = size_of(queue.case_at(queue.order.len() as u64, size_of));
            let cost = if size == 4 { 1 } else { large_cost };
            queue.charge(size, Duration::from_millis(cost));
            clock += cost;
        }
        queue.order
    }

    #[test]
    fn costly_cases_get_half_of_the_time_and_keep_their_order() {
        let (large, small): (Vec<u64>, Vec<u64>) = turns(100).iter().partition(|&it| it % 2 == 1);
        assert!(small.len() > 4900, "{}", small.len());
        assert_eq!(large, (0..50).map(|it| 2 * it + 1).collect::<Vec<_>>());
    }

    #[test]
    fn cases_of_like_cost_run_as_planned() {
        assert!(turns(3).into_iter().eq(0..5000));
    }
}
