//! Lets a fuzz target prove that it can fail.

#[cfg(feature = "planted")]
#[path = "../../tests/planted/mod.rs"]
mod planted;

#[cfg(not(feature = "planted"))]
pub use std::convert::identity as amend;

#[cfg(feature = "planted")]
pub use planted::plant_from_env as amend;
