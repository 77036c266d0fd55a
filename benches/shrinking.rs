//! The shrinking challenge: how often each tool ends at the minimum, and in how many runs.
//!
//! Arguments filter the problems by name, and then every miss is printed too.

#[path = "../tests/challenge/mod.rs"]
mod challenge;

use std::env;

use challenge::{Outcome, Tool};

const SEEDS: u64 = 20;

fn main() {
    // `cargo test --benches` passes no `--bench`, and wants only a smoke test.
    let seeds = if env::args().any(|argument| argument == "--bench") { SEEDS } else { 1 };
    let filters: Vec<String> = env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let mut challenges = challenge::all();
    challenges.retain(|it| filters.is_empty() || filters.iter().any(|word| it.name.contains(word)));

    println!("| Problem | twincheck | Runs | `from_strategy` | Runs | proptest | Runs |");
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut totals: [Vec<Outcome>; 3] = Default::default();
    for challenge in &challenges {
        let outcomes = [Tool::Twincheck, Tool::FromStrategy, Tool::Proptest].map(|tool| {
            (0..seeds).filter_map(|seed| (challenge.run)(tool, seed)).collect::<Vec<_>>()
        });
        print_row(challenge.name, &outcomes, seeds);
        for miss in outcomes[0].iter().filter(|it| !it.is_minimal && !filters.is_empty()) {
            eprintln!("twincheck stopped at {}", miss.shrunk);
        }
        totals.iter_mut().zip(outcomes).for_each(|(total, outcomes)| total.extend(outcomes));
    }
    print_row("**All**", &totals, seeds * challenges.len() as u64);
}

fn print_row(name: &str, by_tool: &[Vec<Outcome>; 3], seeds: u64) {
    let cells = by_tool.each_ref().map(|found| {
        let minimal = found.iter().filter(|it| it.is_minimal).count();
        let runs = found.iter().map(|it| it.runs).sum::<u64>().checked_div(found.len() as u64);
        let missed = if found.len() as u64 == seeds {
            String::new()
        } else {
            format!(" ({} found)", found.len())
        };
        format!("{minimal}/{seeds}{missed} | {}", runs.map_or("-".to_owned(), |it| it.to_string()))
    });
    println!("| {name} | {} |", cells.join(" | "));
}
