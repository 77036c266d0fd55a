//! `twincheck list`

use serde::Serialize;
use twincheck::problems::Puzzle;

use super::Amend;
use crate::terminal::json;
use crate::terminal::output::{self, HEADING};

#[derive(Serialize)]
struct Entry {
    name: &'static str,
    alias: &'static str,
    solvers: Vec<String>,
}

pub(super) fn run(as_json: bool, amend: Amend) {
    let entries = Puzzle::all().map(|puzzle| {
        let solvers: Vec<String> = amend(puzzle.problem()).solvers().map(str::to_owned).collect();
        (puzzle, solvers)
    });
    if as_json {
        let entry = |(puzzle, solvers): (&Puzzle, _)| Entry {
            name: puzzle.name,
            alias: puzzle.alias,
            solvers,
        };
        return json::print(&entries.map(entry).collect::<Vec<_>>());
    }
    for (Puzzle { name, alias, summary, .. }, solvers) in entries {
        output::print_styled(&format!(
            "{HEADING}{name}{HEADING:#} ({alias}): {summary}\n  {}\n",
            solvers.join(", ")
        ));
    }
}
