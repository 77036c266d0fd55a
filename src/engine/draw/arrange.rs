//! The shapes of sequence that independent random elements almost never take.

use super::Random;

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

/// The style of one sequence.
pub(crate) struct Arrangement {
    fill: Fill,
    order: Order,
    length: usize,
    /// How many independent elements it takes.
    pub(crate) pool_size: usize,
}

impl Arrangement {
    /// Inputs for timing always get independent elements.
    pub(crate) fn random(random: &mut Random<'_>, length: usize) -> Self {
        let (fill, order) = match random.is_full() {
            true => (Fill::Independent, Order::AsDrawn),
            false if random.is_long() => (random.weighted(&LONG_FILLS), random.weighted(&ORDERS)),
            false => (random.weighted(&FILLS), random.weighted(&ORDERS)),
        };
        let pool_size = match fill {
            Fill::Independent => length,
            Fill::Constant => 1,
            _ => 2 + random.below(3),
        };
        Arrangement { fill, order, length, pool_size: pool_size.min(length) }
    }

    pub(super) fn sorts(&self) -> bool {
        matches!(self.order, Order::Ascending | Order::Descending)
    }

    pub(crate) fn apply<T: Clone>(
        &self,
        random: &mut Random<'_>,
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

    fn fill<T: Clone>(&self, random: &mut Random<'_>, pool: Vec<T>) -> Vec<T> {
        let (length, mut run) = (self.length, 0);
        match self.fill {
            Fill::Independent => return pool,
            Fill::SelfSimilar => return self_similar(random, &pool, length),
            _ => {}
        }
        let place_in_pool = |at| match self.fill {
            Fill::Constant | Fill::Periodic => at % pool.len(),
            Fill::NearlyConstant if !random.one_in(length.div_ceil(2)) => 0,
            Fill::Runs => {
                run += usize::from(random.one_in(length.isqrt() + 1));
                run % pool.len()
            }
            _ => random.below(pool.len()),
        };
        (0..length).map(place_in_pool).map(|place| pool[place].clone()).collect()
    }
}

/// A sequence that keeps starting over, so its prefixes have borders within borders. The same choices
/// give the same sequence, however much of it is asked for.
pub(crate) fn self_similar<T: Clone>(random: &mut Random<'_>, pool: &[T], length: usize) -> Vec<T> {
    let mut items = Vec::new();
    while items.len() < length {
        if !items.is_empty() && !random.one_in(3) {
            items.extend_from_within(..random.between(1..=items.len()));
        }
        items.extend(random.one_in(2).then(|| random.pick(pool)));
    }
    items.truncate(length);
    items
}
