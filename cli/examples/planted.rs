//! The command line with a wrong solver planted in it, to show the harness failing:
//!
//! ```text
//! PLANT=x-is-empty cargo run -p twincheck-cli --example planted -- verify blocks --no-save
//! ```

#[path = "../../tests/planted/mod.rs"]
mod planted;

fn main() -> std::process::ExitCode {
    twincheck_cli::run(planted::plant_from_env)
}
