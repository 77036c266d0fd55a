//! The shapes of sequence that independent random elements almost never take.

use super::aims::Aim;
use super::sizes;
use super::{Purpose, Random};

/// How a sequence is filled from a pool of independent elements.
#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Independent,
    Constant,
    Periodic,
    NearlyConstant,
    Runs,
    Duplicates,
    SelfSimilar,
    /// The first element, but for one short stretch.
    Placed,
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    AsDrawn,
    Ascending,
    Descending,
    Mirrored,
}

const FILLS: [(usize, Fill); 7] = [
    (6, Fill::Independent),
    (1, Fill::Constant),
    (1, Fill::Periodic),
    (1, Fill::NearlyConstant),
    (1, Fill::Runs),
    (2, Fill::Duplicates),
    (1, Fill::SelfSimilar),
];
/// A narrow counter wraps only if most items count.
const LONG_FILLS: [(usize, Fill); 5] = [
    (2, Fill::Independent),
    (3, Fill::Constant),
    (1, Fill::Periodic),
    (3, Fill::NearlyConstant),
    (1, Fill::Runs),
];
const ORDERS: [(usize, Order); 4] =
    [(9, Order::AsDrawn), (1, Order::Ascending), (1, Order::Descending), (1, Order::Mirrored)];

/// `length` elements in a random arrangement.
pub fn arranged(
    random: &mut Random,
    length: usize,
    mut element: impl FnMut(&mut Random) -> i64,
) -> Vec<i64> {
    let arrangement = Arrangement::random(random, length);
    let pool = (0..arrangement.pool_size).map(|_| element(random)).collect();
    arrangement.apply(random, pool, <[i64]>::sort_unstable)
}

/// The style of one sequence.
pub struct Arrangement {
    fill: Fill,
    order: Order,
    length: usize,
    /// How many independent elements it takes.
    pub pool_size: usize,
}

impl Arrangement {
    /// An input that fills its size always gets independent elements.
    #[inline]
    pub fn random(random: &mut Random, length: usize) -> Self {
        let is_placed = random.aims.has(Aim::Placed) && random.one_in(2);
        let (fill, order) = match random.purpose {
            Purpose::Check if is_placed => (Fill::Placed, Order::AsDrawn),
            Purpose::Check => (random.weighted(&FILLS), random.weighted(&ORDERS)),
            Purpose::Long => (random.weighted(&LONG_FILLS), random.weighted(&ORDERS)),
            Purpose::Extreme(_) | Purpose::LongestPath | Purpose::Timing(_) => {
                (Fill::Independent, Order::AsDrawn)
            }
        };
        let pool_size = match fill {
            Fill::Independent => length,
            Fill::Constant => 1,
            _ => 2 + random.below(3),
        };
        Arrangement { fill, order, length, pool_size: pool_size.min(length) }
    }

    pub fn sorts(&self) -> bool {
        matches!(self.order, Order::Ascending | Order::Descending)
    }

    pub fn apply<T: Clone>(
        &self,
        random: &mut Random,
        pool: Vec<T>,
        sort: impl FnOnce(&mut [T]),
    ) -> Vec<T> {
        let length = self.length;
        let mut items = self.fill(random, pool);
        match self.order {
            Order::AsDrawn => return items,
            Order::Ascending => sort(&mut items),
            Order::Descending => {
                sort(&mut items);
                items.reverse();
            }
            Order::Mirrored => {
                (0..length / 2).for_each(|at| items[length - 1 - at] = items[at].clone());
            }
        }
        // A near miss tests whether a solver really checks the order.
        if length > 1 && random.one_in(3) {
            items.swap(random.biased(0..=length - 1), random.biased(0..=length - 1));
        }
        items
    }

    fn fill<T: Clone>(&self, random: &mut Random, pool: Vec<T>) -> Vec<T> {
        let (length, mut run) = (self.length, 0);
        let places = 0..length;
        match self.fill {
            Fill::Independent => pool,
            Fill::SelfSimilar => self_similar(random, &pool, length),
            Fill::Constant | Fill::Periodic => {
                let mut items = pool;
                while items.len() < length {
                    items.extend_from_within(..items.len().min(length - items.len()));
                }
                items
            }
            Fill::Placed => {
                let Some((filler, stretch)) = pool.split_first() else { return pool };
                let mut items = vec![filler.clone(); length];
                items[sizes::place(random, length, stretch.len())..][..stretch.len()]
                    .clone_from_slice(stretch);
                items
            }
            Fill::NearlyConstant => {
                let item = |_| match random.one_in(length.div_ceil(2)) {
                    true => random.pick(&pool),
                    false => pool[0].clone(),
                };
                places.map(item).collect()
            }
            Fill::Runs => {
                let usual_run = length.isqrt() + 1;
                let item = |_| {
                    if random.one_in(usual_run) {
                        run = (run + 1) % pool.len();
                    }
                    pool[run].clone()
                };
                places.map(item).collect()
            }
            Fill::Duplicates => places.map(|_| random.pick(&pool)).collect(),
        }
    }
}

/// A sequence that keeps starting over, so its prefixes have borders within borders. The same choices
/// give the same sequence, however much of it is asked for.
pub fn self_similar<T: Clone>(random: &mut Random, pool: &[T], length: usize) -> Vec<T> {
    let mut items = Vec::with_capacity(2 * length + 1);
    while items.len() < length {
        if !items.is_empty() && !random.one_in(3) {
            items.extend_from_within(..random.between(1..=items.len()));
        }
        if random.one_in(2) {
            items.push(random.pick(pool));
        }
    }
    items.truncate(length);
    items
}
