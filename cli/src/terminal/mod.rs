//! What the user sees: text, JSON, progress and the exit code.

pub(crate) mod account;
pub(crate) mod json;
pub(crate) mod output;
pub(crate) mod progress;
mod status;
pub(crate) mod verdict;

pub(crate) use self::status::Status;
