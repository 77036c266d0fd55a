//! The order in which a plan's cases run. Where large cases cost far more than small ones, they
//! wait their turn, so that each kind gets half of the time. None is left out.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::support::threads::lock;
use crate::tuning::search::{COSTLY_RATIO, LEAST_COSTLY, LOOK_AHEAD, MOST_PUT_OFF};

/// `None` keeps the plan's own order, which does not depend on the clock.
pub(super) struct Schedule(Option<Mutex<Queue>>);

#[derive(Default)]
struct Queue {
    /// For each turn so far, the case that has it.
    order: Vec<u64>,
    /// The first case that has neither had a turn nor been put off.
    next: u64,
    put_off: VecDeque<u64>,
    /// Time and runs, by class.
    spent: Vec<(Duration, u32)>,
}

impl Schedule {
    pub(super) fn new(weighs_cost: bool) -> Self {
        Schedule(weighs_cost.then(Mutex::default))
    }

    /// Runs the case whose turn it is.
    pub(super) fn take<T>(
        &self,
        turn: u64,
        class_of: impl Fn(u64) -> usize,
        run: impl FnOnce(u64) -> T,
    ) -> T {
        let Some(queue) = &self.0 else { return run(turn) };
        let index = lock(queue).case_at(turn, &class_of);
        let start = Instant::now();
        let result = run(index);
        lock(queue).charge(class_of(index), start.elapsed());
        result
    }
}

impl Queue {
    fn case_at(&mut self, turn: u64, class_of: impl Fn(u64) -> usize) -> u64 {
        while self.order.len() as u64 <= turn {
            let index = self.choose(&class_of);
            self.order.push(index);
        }
        self.order[turn as usize]
    }

    fn choose(&mut self, class_of: impl Fn(u64) -> usize) -> u64 {
        let mean = |&(time, runs): &(Duration, u32)| time.checked_div(runs);
        let cheapest = self.spent.iter().filter_map(mean).min().unwrap_or_default();
        let limit = (cheapest * COSTLY_RATIO).max(LEAST_COSTLY);
        let is_costly = |spent: &(Duration, u32)| mean(spent).is_some_and(|mean| mean > limit);
        let time = |costly| {
            self.spent
                .iter()
                .filter(|spent| is_costly(spent) == costly)
                .map(|&(time, _)| time)
                .sum::<Duration>()
        };
        if time(true) > time(false) && self.put_off.len() < MOST_PUT_OFF {
            for _ in 0..LOOK_AHEAD {
                let index = self.next;
                self.next += 1;
                // A class that has not run yet may be the costliest of all.
                if self.spent.get(class_of(index)).and_then(mean).is_some_and(|mean| mean <= limit)
                {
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

    fn charge(&mut self, class: usize, time: Duration) {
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
        let class_of = |index| if index % 2 == 0 { 4 } else { 50 };
        while clock < 10_000 {
            let size = class_of(queue.case_at(queue.order.len() as u64, class_of));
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
    fn a_long_stretch_of_costly_cases_does_not_hold_up_the_cheap_ones() {
        let (mut queue, class_of) =
            (Queue::default(), |index| usize::from((1..500).contains(&index)));
        queue.charge(0, Duration::from_millis(1));
        queue.charge(1, Duration::from_secs(1));
        assert_eq!([0, 1].map(|turn| queue.case_at(turn, class_of)), [0, 500]);
    }

    #[test]
    fn cases_of_like_cost_run_as_planned() {
        assert!(turns(3).into_iter().eq(0..5000));
    }
}
