//! Caches that lose track of their entries.

use std::rc::Rc;

use crate::harness::{Bug, Structure, domain, nothing};
use crate::references::Lru;

/// A cache whose keys and values each hold a clone of a counter, with `put` and `get`.
macro_rules! counted_cache {
    ($capacities:expr, $plain:expr, $real:expr) => {
        Structure::new($capacities, $plain, |n| Counted::new($real(*n)))
            .with(
                "put",
                domain!(any::<(u8, u8)>()),
                |m, (k, v)| m.put(k, v),
                |f, (k, v)| f.cache.put((k, f.keys.clone()), (v, f.values.clone())).map(|it| it.0),
            )
            .with(
                "get",
                domain!(any::<u8>()),
                |m, k| m.get(k),
                |f, k| f.cache.get(&(k, f.keys.clone())).map(|it| it.0),
            )
            .bare("live", |m| [m.entries.len(); 2], |f| f.live())
    };
}

pub fn bugs() -> Vec<Bug> {
    let capacities = || domain!(1..=16_usize);
    vec![
        // Fixed in 0.1.13. It uses freed memory, so a search may die.
        Structure::new(capacities(), |&n| Lru::new(n), |&n| lru01::LruCache::new(n))
            .with(
                "put",
                domain!(any::<(u8, u8)>()),
                |m, (k, v)| _ = m.put(k, v),
                |f, (k, v)| f.put(k, v),
            )
            .with("get", domain!(any::<u8>()), |m, k| m.get(k), |f, k| f.get(&k).copied())
            .with("pop", domain!(any::<u8>()), |m, k| m.pop(k), |f, k| f.pop(&k))
            .bare(
                "iter",
                |m| Vec::from_iter(m.entries.iter().rev().copied()),
                |f| f.iter().map(|(k, v)| (*k, *v)).collect(),
            )
            .bug("lru 0.1.12", "`pop` leaves a freed node in the list"),
        // Fixed in 0.4.5. This version also leaks what it evicts, so the cache is unbounded.
        counted_cache!(nothing(), |()| Lru::new(usize::MAX), |()| lru04::LruCache::unbounded())
            .bare("drop", |m| m.entries.clear(), |f| f.cache = lru04::LruCache::unbounded())
            .bug("lru 0.4.4", "dropping a cache leaks its entries"),
        // Fixed in 0.6.3. There is no `pop`, to keep the next bug out.
        counted_cache!(capacities(), |&n| Lru::new(n), lru05::LruCache::new)
            .bare("clear", |m| m.entries.clear(), |f| f.cache.clear())
            .bug("lru 0.5.2", "`clear` leaks the entries"),
        // Fixed in 0.6.4.
        counted_cache!(capacities(), |&n| Lru::new(n), lru05::LruCache::new)
            .with(
                "pop",
                domain!(any::<u8>()),
                |m, k| m.pop(k),
                |f, k| f.cache.pop(&(k, f.keys.clone())).map(|it| it.0),
            )
            .bug("lru 0.5.2", "`pop` leaks the key"),
    ]
}

struct Counted<C> {
    cache: C,
    keys: Rc<()>,
    values: Rc<()>,
}

impl<C> Counted<C> {
    fn new(cache: C) -> Self {
        Counted { cache, keys: Rc::new(()), values: Rc::new(()) }
    }

    /// How many keys and how many values have not been dropped.
    fn live(&self) -> [usize; 2] {
        [&self.keys, &self.values].map(|it| Rc::strong_count(it) - 1)
    }
}
