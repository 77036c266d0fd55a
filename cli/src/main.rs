//! The `twincheck` command.

fn main() -> std::process::ExitCode {
    twincheck_cli::run(|problem| problem)
}
