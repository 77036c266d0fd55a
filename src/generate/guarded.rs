//! The slice that an unsafe solver is handed.

use std::any::Any;
use std::fmt::{self, Debug};
use std::ops::{Deref, DerefMut};

use crate::memory::{ALIGNMENT, Items, Placement};
use crate::problem::{Close, Difference, Leeway};

/// A slice at a known alignment, outside which a solver may not read or write. Its clones are placed as it is.
///
/// It lies against a guard page on one side, and has poisoned padding on the other. A solver that touches
/// the page or changes the padding has crashed, even if its answer is right, and the report gives the
/// side and the distance. Under AddressSanitizer, valgrind or Miri it is an exact allocation instead.
///
/// ```
/// use twincheck::generate::Buffer;
///
/// let misaligned = Buffer::new(b"abc", 5);
/// assert_eq!((&misaligned[..], misaligned.as_ptr().addr() % 64), (&b"abc"[..], 5));
/// let lanes = Buffer::at_end(&[1.0_f32, 2.0]);
/// assert_eq!(format!("{lanes:?}"), "Buffer::at_end(&[1.0, 2.0])");
/// ```
pub struct Buffer<T = u8>(Items<T>);

impl Buffer {
    /// A copy of `bytes`, `offset` past a multiple of 64. With an offset of 0, a guard page comes right before it.
    pub fn new(bytes: &[u8], offset: usize) -> Buffer {
        Buffer::from_slice(bytes, offset)
    }
}

impl<T: Clone> Buffer<T> {
    /// Like [`new`](Buffer::new), for any type of item. The offset is in bytes.
    ///
    /// # Panics
    /// If `offset` is not a multiple of the type's alignment.
    pub fn from_slice(items: &[T], offset: usize) -> Buffer<T> {
        Buffer::placed(items, Placement::Offset(offset % ALIGNMENT))
    }

    /// A copy of `items` that ends right at a guard page.
    pub fn at_end(items: &[T]) -> Buffer<T> {
        Buffer::placed(items, Placement::AtEnd)
    }

    pub(crate) fn placed(items: &[T], placement: Placement) -> Buffer<T> {
        Buffer(Items::new(items, placement))
    }

    pub(super) fn placement(&self) -> Placement {
        self.0.placement
    }
}

/// The bytes of an input that is nothing else: a `Buffer`, a `Vec<u8>` or a `String`.
pub(crate) fn as_bytes(input: &dyn Any) -> Option<&[u8]> {
    let buffer = input.downcast_ref::<Buffer>().map(AsRef::as_ref);
    buffer
        .or(input.downcast_ref::<Vec<u8>>().map(Vec::as_slice))
        .or(input.downcast_ref().map(String::as_bytes))
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> AsRef<[T]> for Buffer<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for Buffer<T> {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T: Clone> Clone for Buffer<T> {
    fn clone(&self) -> Buffer<T> {
        Buffer::placed(self, self.placement())
    }
}

impl<T: PartialEq> PartialEq for Buffer<T> {
    fn eq(&self, other: &Buffer<T>) -> bool {
        **self == **other
    }
}

/// It prints as the call that makes it.
impl<T: Debug + 'static> Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = (self as &dyn Any).downcast_ref::<Buffer>();
        match (self.0.placement, bytes) {
            (Placement::AtEnd, Some(bytes)) => {
                write!(f, "Buffer::at_end(b\"{}\")", bytes.escape_ascii())
            }
            (Placement::Offset(offset), Some(bytes)) => {
                write!(f, "Buffer::new(b\"{}\", {offset})", bytes.escape_ascii())
            }
            (placement, None) => {
                f.write_str(if placement == Placement::AtEnd {
                    "Buffer::at_end(&"
                } else {
                    "Buffer::from_slice(&"
                })?;
                self[..].fmt(f)?;
                if let Placement::Offset(offset) = placement {
                    write!(f, ", {offset})")
                } else {
                    f.write_str(")")
                }
            }
        }
    }
}

impl<T: Close + 'static> Close for Buffer<T> {
    fn difference(&self, actual: &Self, leeway: Leeway) -> Option<Difference> {
        self[..].difference(&actual[..], leeway)
    }
}
