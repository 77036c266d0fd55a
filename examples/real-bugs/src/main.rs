//! Looks for known bugs in old crate versions with twincheck and with proptest, and prints a table.

mod harness;
mod maps;
mod numbers;
mod references;
mod search;
mod sets;
mod strings;

use std::process::ExitCode;

const SEEDS: u64 = 10;
/// A bug counts as found if this many seeds find it.
const RELIABLE: usize = 9;
/// A run fails if twincheck finds fewer bugs than this, or than were selected.
const REQUIRED: usize = 10;

fn main() -> ExitCode {
    let parts: Vec<String> = std::env::args().skip(1).collect();
    let areas = [search::bugs(), strings::bugs(), numbers::bugs(), sets::bugs(), maps::bugs()];
    let mut bugs: Vec<_> = areas.into_iter().flatten().collect();
    bugs.retain(|bug| parts.is_empty() || parts.iter().any(|part| bug.is_named(part)));
    if bugs.is_empty() {
        eprintln!("No bug has any of {parts:?} in its name.");
        return ExitCode::FAILURE;
    }

    std::panic::set_hook(Box::new(|_| {}));
    println!("| Crate | Bug | twincheck | proptest | twincheck's shrunk input |");
    println!("|---|---|--:|--:|---|");
    let (mut twincheck_total, mut proptest_total) = (0, 0);
    for bug in &bugs {
        let mut finds = Vec::new();
        for seed in 0..SEEDS {
            match (bug.twincheck)(seed, finds.is_empty()) {
                Ok(find) => finds.extend(find),
                Err(error) => {
                    eprintln!("{}, seed {seed}: {error}", bug.release);
                    return ExitCode::FAILURE;
                }
            }
        }
        let twincheck = finds.len();
        let proptest = (0..SEEDS).filter(|&seed| (bug.proptest)(seed)).count();
        let input = finds.first().map(|input| cell(input)).unwrap_or_default();
        println!("| {} | {} | {twincheck} | {proptest} | {input} |", bug.release, bug.summary);
        twincheck_total += usize::from(twincheck >= RELIABLE);
        proptest_total += usize::from(proptest >= RELIABLE);
    }
    println!(
        "\nFound on at least {RELIABLE} of {SEEDS} seeds, out of {}: \
         twincheck {twincheck_total}, proptest {proptest_total}.",
        bugs.len()
    );
    if twincheck_total < REQUIRED.min(bugs.len()) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// An input as one short line of Markdown.
fn cell(input: &str) -> String {
    let mut line = input.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(50) {
        line.replace_range(end.., "…");
    }
    format!("`{}`", line.replace('|', "\\|"))
}
