//! `twincheck list`

use serde_json::{Value, json};
use twincheck::problems::Puzzle;

use super::Amend;
use crate::terminal::json;
use crate::terminal::output::{self, HEADING};

pub(super) fn run(as_json: bool, amend: Amend) {
    let entries = Puzzle::all().map(|puzzle| {
        let solvers: Vec<String> = amend(puzzle.problem()).solvers().map(str::to_owned).collect();
        (puzzle, solvers)
    });
    if as_json {
        let entries = Value::from_iter(entries.map(|(Puzzle { name, alias, .. }, solvers)| {
            json!({ "name": name, "alias": alias, "solvers": solvers })
        }));
        return json::print(&entries);
    }
    for (Puzzle { name, alias, summary, .. }, solvers) in entries {
        output::print_styled(&format!(
            "{HEADING}{name}{HEADING:#} ({alias}): {summary}\n  {}\n",
            solvers.join(", ")
        ));
    }
}
