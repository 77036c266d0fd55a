//! Memory in which an access out of bounds is noticed, although the answer is right.
//!
//! A [`Region`] lies against a page that may not be touched, and has poisoned padding wherever it does not. A
//! solver runs under [`watch`], which says afterwards whether it strayed into either.

#![allow(unsafe_code, reason = "this is the guarded memory")]

mod items;
#[cfg(all(unix, not(miri)))]
mod pages;
mod region;
mod stray;
mod watch;

pub use self::items::Items;
pub use self::region::{ALIGNMENT, Placement, has_run_out};
pub use self::stray::OUT_OF_BOUNDS;
pub use self::watch::watch;
