//! What the three macros call.

#[cfg(feature = "bench")]
pub(crate) mod bench;
pub(crate) mod fuzz;
pub(crate) mod test;
