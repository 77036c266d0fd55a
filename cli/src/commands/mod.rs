//! A file or a folder for each command.

mod bench;
mod check;
mod generate;
mod list;
mod replay;
mod solve;
mod verify;

use std::env;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use twincheck::Problem;
use twincheck::problems::Case;

use crate::args::{Cli, Command};
use crate::terminal::{Status, json, output, progress};

/// Changes each built-in problem before it is used, which lets tests plant a wrong solver.
pub type Amend = fn(Problem<Case, usize>) -> Problem<Case, usize>;

/// Runs the command in the process's arguments.
pub fn run(amend: Amend) -> ExitCode {
    let wants_json = env::args_os().any(|argument| argument == "--json");
    let fail = |message: &str, seed: Option<u64>| {
        if wants_json {
            json::print(&json::early_error(message, seed));
        }
        Status::NoVerdict
    };
    let status = match Cli::try_parse() {
        Ok(Cli { command }) => {
            let seed = command.seed();
            let status =
                dispatch(command, amend).and_then(|status| output::finish().map(|()| status));
            status.unwrap_or_else(|error| {
                let message = format!("{error:#}");
                output::error(&message);
                match progress::was_interrupted() {
                    true => fail("interrupted", seed).max(Status::Interrupted),
                    false => fail(&message, seed),
                }
            })
        }
        Err(error) => {
            let _ = error.print();
            if error.use_stderr() { fail(error.to_string().trim(), None) } else { Status::Agreed }
        }
    };
    ExitCode::from(status as u8)
}

fn dispatch(command: Command, amend: Amend) -> anyhow::Result<Status> {
    match command {
        Command::List { json } => list::run(json, amend),
        Command::Solve(args) => solve::run(&args, amend)?,
        Command::Gen(args) => generate::run(&args)?,
        Command::Verify(args) => return Ok(verify::run(&args, amend)),
        Command::Replay(args) => return replay::run(&args, amend),
        Command::Check(args) => return check::run(&args),
        Command::Bench(args) => return bench::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "twincheck", &mut script);
            output::print(&String::from_utf8_lossy(&script));
        }
    }
    Ok(Status::Agreed)
}
