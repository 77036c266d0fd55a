//! Where a buffer's bytes lie, and the poison around them.

use std::alloc::{self, Layout};
use std::ptr::NonNull;
use std::slice;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

#[cfg(all(unix, not(miri)))]
use super::pages::Pages;
use super::stray::{POISON, Side, Stray};

/// The widest vector, and a cache line. So much is poisoned on a side that has no guard.
pub const ALIGNMENT: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    /// So many bytes past a multiple of `ALIGNMENT`. With 0 it starts right after a guard page, and otherwise
    /// it ends as near to one as it can.
    Offset(usize),
    /// It ends right at a guard page, and its length decides its alignment.
    AtEnd,
}

/// Whether a sanitizer, valgrind or Miri checks this process. Those see the bounds only of exact allocations.
fn has_own_checker() -> bool {
    static IS_PRELOADED: LazyLock<bool> = LazyLock::new(|| {
        std::env::var("LD_PRELOAD")
            .is_ok_and(|all| all.contains("vgpreload") || all.contains("asan"))
    });
    cfg!(any(miri, sanitized)) || *IS_PRELOADED
}

static HAS_RUN_OUT: AtomicBool = AtomicBool::new(false);

/// Whether some buffer of this process has had to do without guard pages, since too many were alive at once.
pub fn has_run_out() -> bool {
    HAS_RUN_OUT.load(Ordering::Relaxed)
}

enum Home {
    #[cfg(all(unix, not(miri)))]
    Pages(#[expect(dead_code, reason = "it is held to be dropped")] Pages),
    Heap(NonNull<u8>, Layout),
}

/// Uninitialized memory.
pub(super) struct Region {
    pub(super) start: NonNull<u8>,
    bytes: usize,
    /// How much is poisoned before it, and after it.
    padding: [usize; 2],
    home: Home,
}

// SAFETY: it owns its memory, and itself only reads the padding.
unsafe impl Send for Region {}
// SAFETY: as above.
unsafe impl Sync for Region {}

impl Region {
    /// An offset must be a multiple of the layout's alignment, and so must its size.
    pub(super) fn new(layout: Layout, placement: Placement) -> Region {
        let (bytes, (home, room, room_bytes, at)) =
            (layout.size(), Region::room(layout, placement));
        let padding = [at, room_bytes - at - bytes].map(|spare| spare.min(ALIGNMENT));
        // SAFETY: the room holds `at` bytes, the buffer, and the padding after it.
        let start = unsafe {
            let start = room.add(at);
            start.sub(padding[0]).write_bytes(POISON, padding[0]);
            start.add(bytes).write_bytes(POISON, padding[1]);
            start
        };
        Region { start, bytes, padding, home }
    }

    /// The memory, its length, and where in it the buffer starts.
    fn room(layout: Layout, placement: Placement) -> (Home, NonNull<u8>, usize, usize) {
        let (bytes, is_exact) = (layout.size(), has_own_checker());
        let offset = match placement {
            Placement::Offset(offset) => offset,
            Placement::AtEnd => bytes.wrapping_neg() % ALIGNMENT,
        };
        #[cfg(all(unix, not(miri)))]
        if !is_exact
            && layout.align() <= ALIGNMENT
            && let Some(pages) = Pages::new(bytes + 3 * ALIGNMENT)
            && let (room, room_bytes) = pages.room()
            && let Some(room) = NonNull::new(room)
        {
            let is_first = placement == Placement::Offset(0);
            let at = if is_first {
                0
            } else {
                room_bytes - (offset + bytes).next_multiple_of(ALIGNMENT) + offset
            };
            pages.hold(room.addr().get() + at..room.addr().get() + at + bytes);
            return (Home::Pages(pages), room, room_bytes, at);
        }
        if cfg!(all(unix, not(miri))) && !is_exact && layout.align() <= ALIGNMENT {
            HAS_RUN_OUT.store(true, Ordering::Relaxed);
        }
        let block = layout.align().max(ALIGNMENT);
        let (at, after, align) = match placement {
            _ if !is_exact => (block + offset, ALIGNMENT, block),
            Placement::AtEnd => (0, 0, layout.align()),
            Placement::Offset(_) => (offset, 0, block),
        };
        // An empty buffer goes at the end of an allocation that is not.
        let at = if at + bytes == 0 { align } else { at };
        let whole =
            Layout::from_size_align(at + bytes + after, align).expect("the buffer fits in memory");
        // SAFETY: the size is not zero.
        let room = NonNull::new(unsafe { alloc::alloc(whole) })
            .unwrap_or_else(|| alloc::handle_alloc_error(whole));
        (Home::Heap(room, whole), room, whole.size(), at)
    }

    /// The furthest store to the padding.
    pub(super) fn stray_store(&self) -> Option<Stray> {
        let Region { start, bytes, padding: [before, after], .. } = *self;
        // SAFETY: `new` has written all of this, and no reference to the items covers it.
        let sides = unsafe {
            [
                (Side::Start, slice::from_raw_parts(start.sub(before).as_ptr(), before)),
                (Side::End, slice::from_raw_parts(start.add(bytes).as_ptr(), after)),
            ]
        };
        let is_damaged =
            |(_, padding): &(Side, &[u8])| **padding != [POISON; ALIGNMENT][..padding.len()];
        sides
            .into_iter()
            .filter(is_damaged)
            .filter_map(|(side, padding)| Stray::store_in(padding, side, 0, bytes))
            .max()
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        #[allow(irrefutable_let_patterns, reason = "some systems have only the heap")]
        if let Home::Heap(room, layout) = self.home {
            // SAFETY: `room` allocated just this.
            unsafe { alloc::dealloc(room.as_ptr(), layout) }
        }
    }
}
