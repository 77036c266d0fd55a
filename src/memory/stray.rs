//! An access outside a buffer, in words.

use std::fmt::{self, Display};

/// How the account of a stray access starts.
pub const OUT_OF_BOUNDS: &str = "out of bounds";
/// Fills the memory around a buffer. A stray read of it changes a sum, which a zero would not.
pub(super) const POISON: u8 = 0xa5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Start,
    End,
}

/// Of two, the greater says more: a store, and then the further.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stray {
    pub(super) is_store: bool,
    /// 1 for the byte right beside the buffer. Any other access is seen only where it first touches a guard page.
    pub(super) distance: usize,
    pub(super) side: Side,
    /// The length of the buffer.
    pub(super) bytes: usize,
}

impl Stray {
    /// The furthest store in some `poisoned` memory, which starts so far from a buffer of so many `bytes`.
    pub(super) fn store_in(poisoned: &[u8], side: Side, gap: usize, bytes: usize) -> Option<Stray> {
        let is_changed = |&byte: &u8| byte != POISON;
        let reach = match side {
            Side::Start => poisoned.len() - poisoned.iter().position(is_changed)?,
            Side::End => poisoned.iter().rposition(is_changed)? + 1,
        };
        Some(Stray { is_store: true, distance: gap + reach, side, bytes })
    }
}

impl Display for Stray {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Stray { is_store, distance, side, bytes } = *self;
        let unit = |count| if count == 1 { "byte" } else { "bytes" };
        let access = if is_store { "wrote" } else { "touched memory at least" };
        let side = if side == Side::End { "past the end" } else { "before the start" };
        write!(
            f,
            "{OUT_OF_BOUNDS}: it {access} {distance} {} {side} of a buffer of {bytes} {}",
            unit(distance),
            unit(bytes)
        )
    }
}
