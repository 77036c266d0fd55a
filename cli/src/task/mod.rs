//! What `check` and `bench` are asked to do. The flags are resolved here, once, and nothing after
//! this reads them.

mod build;
pub(crate) mod builtin;
mod call;
mod files;
mod filter;
mod folder;
mod pace;
mod parts;
mod reference;
mod samples;
mod saved;
mod settings;
mod slowest;
mod tested;

pub(crate) use self::files::{read_puzzle, read_spec, read_text};
pub(crate) use self::folder::Files;
pub(crate) use self::parts::Parts;
pub(crate) use self::samples::Sample;
pub(crate) use self::settings::{Subject, Task};
pub(crate) use self::slowest::Slowest;
pub(crate) use self::tested::Tested;
