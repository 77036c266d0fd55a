//! Puts an access out of bounds down to the run that made it.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

#[cfg(all(unix, not(miri)))]
use super::pages;
use super::region::Region;
use super::stray::Stray;

/// So many of a run's regions are held at once, since a solver may make any number.
const MOST_HELD: usize = 64;

thread_local! {
    static IS_WATCHING: Cell<bool> = const { Cell::new(false) };
    static HAS_MADE: Cell<bool> = const { Cell::new(false) };
    /// The regions that the run has made, which are the only ones that it may write to; and what was found in
    /// those that were let go.
    static MADE: RefCell<(Vec<Arc<Region>>, Option<Stray>)> = const { RefCell::new((Vec::new(), None)) };
}

/// What `run` gives, or its worst access out of bounds. It must not unwind.
#[inline(always)]
pub fn watch<T>(run: impl FnOnce() -> T) -> Result<T, Stray> {
    let was_watching = set_watching(true);
    let result = run();
    set_watching(was_watching);
    worst_stray().map_or(Ok(result), Err)
}

#[inline(always)]
fn set_watching(is_on: bool) -> bool {
    #[cfg(all(unix, not(miri)))]
    pages::MAY_GO_ON.set(is_on);
    IS_WATCHING.replace(is_on)
}

#[inline(always)]
fn worst_stray() -> Option<Stray> {
    let mut worst = None;
    #[cfg(all(unix, not(miri)))]
    {
        // The handler has run between two of this thread's instructions.
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
        if pages::HAS_TOUCHED.replace(false) {
            worst = pages::close_guards();
        }
    }
    if HAS_MADE.replace(false) {
        worst =
            worst.max(MADE.with_borrow_mut(|(regions, found)| found.take().max(let_go(regions))));
    }
    worst
}

fn let_go(regions: &mut Vec<Arc<Region>>) -> Option<Stray> {
    regions.drain(..).filter_map(|region| region.stray_store()).max()
}

pub(super) fn adopt(region: &Arc<Region>) {
    if !IS_WATCHING.get() {
        return;
    }
    HAS_MADE.set(true);
    MADE.with_borrow_mut(|(regions, found)| {
        if regions.len() == MOST_HELD {
            *found = (*found).max(let_go(regions));
        }
        regions.push(Arc::clone(region));
    });
}
