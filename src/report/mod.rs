//! What a search found, as data and as plain text.

mod counterexample;
mod summary;
mod tally;
mod typed;

pub use self::counterexample::DynCounterexample;
pub use self::summary::{DynReport, Enumeration};
pub use self::tally::{Counting, Tally};
pub use self::typed::{Counterexample, Report};
