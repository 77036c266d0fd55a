//! Runs the rows that the arguments select, and prints a table.

use std::error::Error;
use std::process::ExitCode;

use crate::child;
use crate::harness::Bug;

const USAGE: &str = "Usage: real-bugs [--compare] [--seeds=N] [PART OF A NAME]...";

/// A run without `--compare` fails if twincheck misses more bugs than it `may_miss`.
pub fn main(groups: &[(&str, Vec<Bug>)], may_miss: usize) -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let Err(error) = run(groups, may_miss, &arguments) {
        eprintln!("{error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(
    groups: &[(&str, Vec<Bug>)],
    may_miss: usize,
    arguments: &[String],
) -> Result<(), Box<dyn Error>> {
    let bugs: Vec<&Bug> = groups.iter().flat_map(|(_, bugs)| bugs).collect();
    if arguments.first().is_some_and(|it| it == child::FLAG) {
        child::serve(&bugs, &arguments[1..]);
        return Ok(());
    }
    let options = Options::parse(arguments)?;
    // Some known inputs cause a panic.
    std::panic::set_hook(Box::new(|_| {}));
    if !bugs.iter().any(|bug| options.selects(bug)) {
        return Err(format!("No bug has any of {:?} in its name.", options.parts).into());
    }

    let (tools, seeds) = (&options.tools, options.seeds);
    let reliable = (seeds * 9).div_ceil(10);
    let (names, rules) = (tools.join(" | "), "--:|".repeat(tools.len()));
    println!("| Crate | Bug | {names} | twincheck's shrunk input |\n|---|---|{rules}---|");
    let mut totals = format!("| Group | Bugs | {names} |\n|---|--:|{rules}");
    let mut missed = 0;
    let mut rows = 0..;
    for (group, bugs) in groups {
        let (mut selected, mut found) = (0, vec![0; tools.len()]);
        for (bug, row) in bugs.iter().zip(&mut rows).filter(|(bug, _)| options.selects(bug)) {
            let finds = print_row(bug, row, &options)
                .map_err(|error| format!("{}, {}: {error}", bug.release, bug.summary))?;
            selected += 1;
            found.iter_mut().zip(&finds).for_each(|(sum, &n)| *sum += u64::from(n >= reliable));
            missed += usize::from(finds[0] < reliable);
        }
        totals += &format!("\n| {group} | {selected} | {} |", cells(&found));
    }
    println!("\nFound on at least {reliable} of {seeds} seeds:\n\n{totals}");
    if tools.len() == 1 && missed > may_miss {
        return Err(format!("twincheck missed {missed} bugs, and may miss {may_miss}.").into());
    }
    Ok(())
}

struct Options {
    /// twincheck comes first.
    tools: Vec<&'static str>,
    seeds: u64,
    parts: Vec<String>,
}

impl Options {
    fn parse(arguments: &[String]) -> Result<Options, &'static str> {
        let (mut compare, mut seeds, mut parts) = (false, None, Vec::new());
        for argument in arguments {
            match argument.strip_prefix("--seeds=") {
                Some(n) => seeds = Some(n.parse().ok().filter(|&n| n > 0).ok_or(USAGE)?),
                None if argument == "--compare" => compare = true,
                None if argument.starts_with("--") => return Err(USAGE),
                None => parts.push(argument.clone()),
            }
        }
        let mut tools = vec!["twincheck"];
        if compare {
            tools.push("proptest");
            tools.extend(cfg!(feature = "hegel").then_some("hegel"));
        }
        Ok(Options { tools, seeds: seeds.unwrap_or(if compare { 10 } else { 3 }), parts })
    }

    fn selects(&self, bug: &Bug) -> bool {
        self.parts.is_empty() || self.parts.iter().any(|part| bug.is_named(part))
    }
}

/// Searches for one bug, and returns the number of seeds on which each tool found it.
fn print_row(bug: &Bug, row: usize, options: &Options) -> Result<Vec<u64>, Box<dyn Error>> {
    if bug.passes_on_known_input() {
        return Err("its known input does not fail".into());
    }
    let mut shrunk = None;
    let mut finds = vec![0; options.tools.len()];
    for (&tool, count) in options.tools.iter().zip(&mut finds) {
        for seed in 0..options.seeds {
            let shrink = tool == "twincheck" && shrunk.is_none();
            let find = child::search(row, tool, seed, shrink)
                .map_err(|error| format!("{tool} has no verdict on seed {seed}: {error}"))?;
            *count += u64::from(find.is_some());
            if shrink {
                shrunk = find;
            }
        }
    }
    let input = shrunk.as_deref().map(code).unwrap_or_default();
    println!("| {} | {} | {} | {input} |", bug.release, bug.summary, cells(&finds));
    Ok(finds)
}

fn cells(numbers: &[u64]) -> String {
    numbers.iter().map(u64::to_string).collect::<Vec<_>>().join(" | ")
}

/// An input as one short line of Markdown.
fn code(input: &str) -> String {
    let mut line = input.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(50) {
        line.replace_range(end.., "…");
    }
    format!("`{}`", line.replace('|', "\\|"))
}
