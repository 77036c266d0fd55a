//! What a search found, as data and as plain text.

mod account;
mod counterexample;
mod evidence;
mod gap;
mod summary;
mod tally;
mod typed;

pub use self::counterexample::{DynCounterexample, Shrinking};
pub use self::evidence::Verdict;
pub use self::gap::{Gap, Hindrance};
pub use self::summary::{DynReport, Enumeration, Row};
pub use self::tally::{Counting, Tally, Wants};
pub use self::typed::{Counterexample, Report};
