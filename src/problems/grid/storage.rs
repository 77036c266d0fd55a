//! Memory for a board's cells.
//!
//! Taking fresh memory from the kernel 4 KiB at a time costs more than reading or solving a large
//! board does, so large boards ask for huge pages.

use crate::generate::Buffer;
use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

/// From here on, rounding up to whole huge pages wastes little.
const LARGE: usize = 4 << 20;
/// A mapping that must grow gets this many times the room. Address space is free, and copying is not.
const GROWTH: usize = 32;

pub(super) enum Storage {
    Heap(Vec<u8>),
    /// For boards that solvers are checked on.
    Guarded(Buffer),
    /// Pages that are never written take no memory.
    Mapped {
        pages: MmapMut,
        len: usize,
    },
}

impl Storage {
    pub(super) fn zeroed(len: usize) -> Storage {
        Storage::mapped(len, len).unwrap_or_else(|| Storage::Heap(vec![0; len]))
    }

    fn mapped(len: usize, room: usize) -> Option<Storage> {
        let pages = (len >= LARGE).then(|| MmapMut::map_anon(room))?.ok()?;
        // Only a hint: ordinary pages serve if it is refused.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Some(Storage::Mapped { pages, len })
    }

    /// Appends zeros until there are `wanted` bytes.
    pub(super) fn grow_to(&mut self, wanted: usize) {
        match self {
            Storage::Mapped { pages, len } if wanted <= pages.len() => *len = wanted,
            // Once on the heap at this size, mapping has been refused.
            Storage::Heap(bytes) if wanted < LARGE || bytes.len() >= LARGE => {
                bytes.resize(wanted, 0)
            }
            _ => {
                let larger = Storage::mapped(wanted, wanted.saturating_mul(GROWTH));
                let mut larger = larger.unwrap_or_else(|| Storage::Heap(vec![0; wanted]));
                larger[..self.len()].copy_from_slice(self);
                *self = larger;
            }
        }
    }
}

impl Deref for Storage {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Storage::Heap(bytes) => bytes,
            Storage::Guarded(bytes) => bytes,
            Storage::Mapped { pages, len } => &pages[..*len],
        }
    }
}

impl DerefMut for Storage {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        match self {
            Storage::Heap(bytes) => bytes,
            Storage::Guarded(bytes) => bytes,
            Storage::Mapped { pages, len } => &mut pages[..*len],
        }
    }
}

impl Clone for Storage {
    fn clone(&self) -> Storage {
        match self {
            Storage::Heap(bytes) => Storage::Heap(bytes.clone()),
            Storage::Guarded(bytes) => Storage::Guarded(bytes.clone()),
            Storage::Mapped { .. } => {
                let mut copy = Storage::zeroed(self.len());
                copy.copy_from_slice(self);
                copy
            }
        }
    }
}

impl PartialEq for Storage {
    fn eq(&self, other: &Storage) -> bool {
        self[..] == other[..]
    }
}

impl Eq for Storage {}

impl std::hash::Hash for Storage {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self[..].hash(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_the_bytes_and_adds_zeros() {
        let mut storage = Storage::zeroed(1);
        let lengths = [2, LARGE - 1, LARGE, LARGE + 1, LARGE * GROWTH + 1];
        for length in lengths {
            storage.grow_to(length);
            assert_eq!((storage.len(), storage[length - 1]), (length, 0));
            storage[length - 1] = 7;
        }
        assert_eq!(lengths.map(|length| storage[length - 1]), [7; 5]);
    }

    #[test]
    fn equality_does_not_depend_on_where_the_bytes_live() {
        let mut mapped = Storage::zeroed(LARGE);
        assert!(mapped == Storage::Heap(vec![0; LARGE]));
        mapped[LARGE - 1] = 1;
        assert!(mapped != Storage::Heap(vec![0; LARGE]) && mapped == mapped.clone());
    }
}
