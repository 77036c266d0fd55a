//! The `twincheck` command. Results go to standard output, and notes to standard error.

// Each of these imports only from those above it. `tests/layers.rs` fails on a cycle of imports.
mod tuning;

mod budget;

mod spec;

mod package;
mod program;

mod terminal;

mod sources;

mod args;

mod task;

mod commands;

pub use commands::run;
pub use spec::exercise as exercise_spec;
