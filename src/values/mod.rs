//! Every distribution that inputs are drawn from. Rust generators, specs, validators and boards all
//! call these functions, so a shape that is added here reaches all of them.
//!
//! A function takes a [`Random`], which carries the size, the [`Purpose`] and the [`Aims`] of the input.
//! Nothing here is recorded: a trace holds the values that came out, and not the styles that led to them.

mod aims;
pub mod arithmetic;
mod bands;
pub mod characters;
pub mod edits;
pub mod floats;
pub mod graphs;
pub mod grids;
pub mod integers;
mod literals;
mod notable;
pub mod operations;
pub mod permutations;
mod purpose;
pub mod quotes;
mod random;
mod runs;
mod sampler;
mod scanner;
pub mod sequences;
pub mod shapes;
pub mod sizes;
mod tokens;
pub mod totals;
pub mod words;

pub use self::aims::{Aim, Aims};
pub use self::purpose::{Hub, Purpose, Scale, Timing};
pub use self::random::Random;
pub use self::runs::Run;
pub use self::sampler::Sampler;
pub use self::scanner::Literals;
