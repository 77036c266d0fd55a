//! Where inputs come from. A user writes a [`Generator`] of some type, and the engine sees a
//! [`Source`], whose type is erased so that the engine is compiled only once.

mod erased;
mod family;
mod generator;
mod input;
mod lengths;
pub mod tracing;

pub use self::erased::{Domain, DrawCost, Source, erase};
pub use self::family::{Family, When};
pub use self::generator::{Fails, Generator, Input, NOT_DRAWN, by_choices, if_drawn};
pub use self::input::{DynInput, Traced, Value};
pub use self::lengths::Lengths;
