//! Looks for known bugs in published crate versions with up to three tools, and prints a table.

mod child;
mod etna;
mod hard;
mod harness;
mod maps;
mod numbers;
mod references;
mod search;
mod sets;
mod strings;
mod table;

use std::process::ExitCode;

fn main() -> ExitCode {
    let areas = [search::bugs(), strings::bugs(), numbers::bugs(), sets::bugs(), maps::bugs()];
    let groups = [
        ("From changelogs", areas.into_iter().flatten().collect()),
        ("Hard", hard::bugs()),
        ("From etna-results", etna::bugs()),
    ];
    table::main(&groups, 3)
}
