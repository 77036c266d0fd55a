//! The order in which a plan's cases run. Where large cases cost far more than small ones, they
//! wait their turn, so that each kind gets half of the time. None is left out.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::support::threads::lock;
use crate::tuning::search::{
    COSTLY_RATIO, LEAST_COSTLY, LEAST_RUN, LOOK_AHEAD, MOST_PUT_OFF, TIMES_KEPT,
};

/// `None` keeps the plan's own order, which does not depend on the clock.
pub(super) struct Schedule(Option<Mutex<Queue>>);

/// Gives a case's class, and the end of a stretch of cases from there that share it.
type Classes<'a> = dyn Fn(u64) -> (usize, u64) + 'a;

#[derive(Default)]
struct Queue {
    /// For each turn so far, the case that has it.
    order: Vec<u64>,
    /// The first case that has neither had a turn nor been put off.
    next: u64,
    classes: Vec<Class>,
    /// The time that cheap cases have taken, and costly ones.
    spent: [Duration; 2],
}

#[derive(Clone, Default)]
struct Class {
    put_off: VecDeque<Range<u64>>,
    latest_times: VecDeque<Duration>,
    /// Their median, which an audit or the start of a runner does not move. `None` until one has run.
    cost: Option<Duration>,
}

impl Schedule {
    pub(super) fn new(weighs_cost: bool) -> Self {
        Schedule(weighs_cost.then(Mutex::default))
    }

    /// Runs the case whose turn it is.
    pub(super) fn take<T>(
        &self,
        turn: u64,
        class_of: &Classes<'_>,
        run: impl FnOnce(u64) -> T,
    ) -> T {
        let Some(queue) = &self.0 else { return run(turn) };
        let index = lock(queue).case_at(turn, class_of);
        let start = Instant::now();
        let result = run(index);
        lock(queue).charge(class_of(index).0, start.elapsed());
        result
    }
}

impl Queue {
    fn case_at(&mut self, turn: u64, class_of: &Classes<'_>) -> u64 {
        while self.order.len() as u64 <= turn {
            let index = self.choose(class_of);
            self.order.push(index);
        }
        self.order[turn as usize]
    }

    /// The most that a cheap case costs.
    fn limit(&self) -> Duration {
        let costs =
            self.classes.iter().filter_map(|class| class.cost).filter(|&cost| cost >= LEAST_RUN);
        (costs.min().unwrap_or_default() * COSTLY_RATIO).max(LEAST_COSTLY)
    }

    fn choose(&mut self, class_of: &Classes<'_>) -> u64 {
        let ([cheap, costly], limit) = (self.spent, self.limit());
        // A class that has not run yet may be the costliest of all.
        let is_cheap = |class: &Class| class.cost.is_some_and(|cost| cost <= limit);
        let chosen = match costly > cheap {
            true => self.earliest(is_cheap).or_else(|| self.look_ahead(class_of, is_cheap)),
            false => self
                .earliest(|class| class.cost.is_none())
                .or_else(|| self.earliest(|class| !is_cheap(class))),
        };
        chosen.or_else(|| self.earliest(|_| true)).unwrap_or_else(|| {
            self.next += 1;
            self.next - 1
        })
    }

    /// Takes the first case that has been put off, of the classes that are wanted.
    fn earliest(&mut self, is_wanted: impl Fn(&Class) -> bool) -> Option<u64> {
        let waiting =
            self.classes.iter_mut().filter(|class| is_wanted(class) && !class.put_off.is_empty());
        let put_off = &mut waiting.min_by_key(|class| class.put_off[0].start)?.put_off;
        let index = put_off[0].next();
        if put_off[0].is_empty() {
            put_off.pop_front();
        }
        index
    }

    /// Puts cases off until a cheap one comes.
    fn look_ahead(
        &mut self,
        class_of: &Classes<'_>,
        is_cheap: impl Fn(&Class) -> bool,
    ) -> Option<u64> {
        let has_room =
            self.classes.iter().map(|class| class.put_off.len()).sum::<usize>() < MOST_PUT_OFF;
        for _ in (0..LOOK_AHEAD).take_while(|_| has_room) {
            let (index, (class, end)) = (self.next, class_of(self.next));
            if is_cheap(self.class(class)) {
                self.next += 1;
                return Some(index);
            }
            self.class(class).put_off.push_back(index..end);
            self.next = end;
        }
        None
    }

    fn class(&mut self, class: usize) -> &mut Class {
        self.classes.resize(self.classes.len().max(class + 1), Class::default());
        &mut self.classes[class]
    }

    fn charge(&mut self, class: usize, time: Duration) {
        let Class { latest_times, cost, .. } = self.class(class);
        latest_times.push_front(time);
        latest_times.truncate(TIMES_KEPT);
        let mut times = Vec::from(latest_times.clone());
        times.sort_unstable();
        let median = *cost.insert(times[(times.len() - 1) / 2]);
        self.spent[usize::from(median > self.limit())] += time;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cases that get a turn in ten seconds, if every other one is large.
    fn turns(large_cost: u64) -> Vec<u64> {
        let (mut queue, mut clock) = (Queue::default(), 0);
        let class_of = |index| (if index % 2 == 0 { 4 } else { 50 }, index + 1);
        while clock < 10_000 {
            let (size, _) = class_of(queue.case_at(queue.order.len() as u64, &class_of));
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
        const HUGE: u64 = 1 << 40;
        let (mut queue, class_of) =
            (
                Queue::default(),
                |index| if (1..HUGE).contains(&index) { (1, HUGE) } else { (0, index + 1) },
            );
        queue.charge(0, Duration::from_millis(1));
        queue.charge(1, Duration::from_secs(1));
        assert_eq!([0, 1].map(|turn| queue.case_at(turn, &class_of)), [0, HUGE]);
    }

    #[test]
    fn a_few_slow_runs_do_not_make_a_class_costly() {
        let mut queue = Queue::default();
        for milliseconds in [1, 900, 1, 1, 900, 1] {
            queue.charge(0, Duration::from_millis(milliseconds));
        }
        assert_eq!(queue.spent[1], Duration::ZERO);
    }

    #[test]
    fn cases_of_like_cost_run_as_planned() {
        assert!(turns(3).into_iter().eq(0..5000));
    }
}
