//! Boards of letters: the type, its text forms, its generator and its picture.

#[cfg(feature = "cli")]
mod batch;
mod board;
mod boards;
mod families;
mod features;
mod fills;
pub(crate) mod picture;
mod shrink;
mod storage;
pub(crate) mod text;

#[cfg(feature = "cli")]
pub(crate) use batch::Batches;
pub use board::{Board, BoardError, Case};
pub(crate) use board::{MARGIN, View};
pub(crate) use boards::{ALPHABET, Boards};
pub(crate) use features::{Motif, Route, cascade};
pub(crate) use fills::{nearly_flat, noise};
