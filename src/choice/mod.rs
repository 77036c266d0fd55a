//! The choices that every generator reads, and whatever supplies them: chance, a fuzzer, a saved
//! file, the shrinker, an enumeration or an earlier input.

mod budget;
mod columns;
mod draw;
mod fuzzer;
mod odometer;
mod reach;
mod replay;
mod sequences;
mod supply;
pub mod trace;
mod variation;
pub mod walk;

pub use self::budget::Budget;
pub use self::columns::{Column, Edit, Key, Reshaper, columns};
pub use self::draw::Draw;
pub use self::fuzzer::{Bytes, GUESSABLE, Number};
pub use self::odometer::Odometer;
pub use self::reach::longest_allowed;
pub use self::replay::{OnMismatch, Replay};
pub use self::sequences::Boundary;
pub(crate) use self::sequences::{AsIs, Numbering};
pub use self::supply::Supply;
pub use self::trace::{Choice, Kind, Role, Site, Trace, choice_to_float, float_to_choice};
pub use self::variation::{Original, Variation};
