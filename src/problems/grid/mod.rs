//! Boards of letters: the type, its text forms, its generator and its picture.

mod batch;
mod board;
mod boards;
mod families;
mod features;
mod generator;

pub(crate) mod picture;
mod shrink;
mod storage;
pub mod text;

pub use batch::Batches;
pub use board::{Board, BoardError, Case};
pub(crate) use board::{MARGIN, View};
pub(crate) use boards::{ALPHABET, Boards};
pub(crate) use features::{Motif, Route, cascade};
