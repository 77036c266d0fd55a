//! The command line with a wrong solver planted in it, to show the harness failing:
//!
//! ```text
//! PLANT=x-is-empty cargo run --example planted -- verify blocks --no-save
//! ```

#[path = "../tests/planted/mod.rs"]
mod planted;

fn main() -> std::process::ExitCode {
    twincheck::__private::run_cli(planted::plant_from_env)
}
