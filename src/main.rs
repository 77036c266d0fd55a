//! The `twincheck` command.

fn main() -> std::process::ExitCode {
    twincheck::__private::run_cli(|problem| problem)
}
