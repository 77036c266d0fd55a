//! What the three macros call.

#![warn(missing_docs)]

#[cfg(feature = "bench")]
pub mod bench;
pub mod fuzz;
pub mod test;
