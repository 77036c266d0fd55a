//! What each of the search's aims is worth: how often subtle bugs are found with all of them, without each in turn,
//! and with none. Arguments filter bugs by name.

#[path = "../tests/subtle/mod.rs"]
mod subtle;

use std::env;

use twincheck::__private::values::Aim;

const SEEDS: u64 = 10;

fn main() {
    // `cargo test --benches` passes no `--bench`, and wants only a smoke test.
    let measuring = env::args().any(|argument| argument == "--bench");
    let filters: Vec<String> =
        env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut bugs = subtle::bugs();
    bugs.retain(|bug| filters.is_empty() || filters.iter().any(|filter| bug.name.contains(filter)));
    bugs.truncate(if measuring { usize::MAX } else { 1 });
    let seeds = if measuring { SEEDS } else { 1 };

    let each = Aim::ALL.map(|aim| (format!("No {aim:?}"), vec![aim]));
    let columns =
        [&[("All".to_owned(), Vec::new())], &each[..], &[("None".to_owned(), Aim::ALL.to_vec())]]
            .concat();
    let row = |cells: &mut dyn Iterator<Item = String>| cells.collect::<Vec<_>>().join(" | ");
    println!("| Bug | Median case | {} |", row(&mut columns.iter().map(|(name, _)| name.clone())));
    println!("|---|{}", "--:|".repeat(columns.len() + 1));
    let mut totals = vec![0; columns.len()];
    for bug in &bugs {
        let find = |(_, without): &(String, Vec<Aim>)| {
            Vec::from_iter((0..seeds).filter_map(|seed| bug.find(seed, without)))
        };
        let mut finds = Vec::from_iter(columns.iter().map(find));
        finds[0].sort_unstable();
        let median = finds[0].get(seeds as usize / 2).map_or("-".to_owned(), u64::to_string);
        println!(
            "| {} | {median} | {} |",
            bug.name,
            row(&mut finds.iter().map(|cases| cases.len().to_string()))
        );
        totals.iter_mut().zip(&finds).for_each(|(total, cases)| *total += cases.len());
    }
    println!(
        "| Of {} runs | | {} |",
        seeds as usize * bugs.len(),
        row(&mut totals.iter().map(usize::to_string))
    );
}
