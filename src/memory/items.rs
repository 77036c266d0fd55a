//! A slice of any type in a region.

use std::alloc::Layout;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::{self, NonNull};
use std::sync::Arc;

use super::region::{Placement, Region};
use super::watch;

pub struct Items<T> {
    items: NonNull<[T]>,
    pub placement: Placement,
    /// The watch on a solver may keep it for longer, to look at its padding.
    _region: Arc<Region>,
    owns: PhantomData<T>,
}

// SAFETY: it owns its items, as a box does.
unsafe impl<T: Send> Send for Items<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Items<T> {}

impl<T: Clone> Items<T> {
    /// # Panics
    /// If `T` may not lie at the offset.
    pub fn new(items: &[T], placement: Placement) -> Items<T> {
        if let Placement::Offset(offset) = placement {
            assert!(
                offset.is_multiple_of(align_of::<T>()),
                "the offset {offset} is not a multiple of the alignment {}",
                align_of::<T>()
            );
        }
        let region = Arc::new(Region::new(Layout::for_value(items), placement));
        watch::adopt(&region);
        let start = region.start.cast::<T>();
        // This copies plain data in one go, even in an unoptimized build.
        let mut copies = items.to_vec();
        // SAFETY: the region has the layout of `items`. The copies move there, and the vector forgets them.
        unsafe {
            copies.set_len(0);
            ptr::copy_nonoverlapping(copies.as_ptr(), start.as_ptr(), items.len());
        }
        Items {
            items: NonNull::slice_from_raw_parts(start, items.len()),
            placement,
            _region: region,
            owns: PhantomData,
        }
    }
}

impl<T> Deref for Items<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `new` has written them all, and they live as long as `self`.
        unsafe { self.items.as_ref() }
    }
}

impl<T> DerefMut for Items<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as for `deref`, and nothing else refers to them.
        unsafe { self.items.as_mut() }
    }
}

impl<T> Drop for Items<T> {
    fn drop(&mut self) {
        // SAFETY: they are valid, and the region goes only after this.
        unsafe { ptr::drop_in_place(self.items.as_ptr()) }
    }
}
