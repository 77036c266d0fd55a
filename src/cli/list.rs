//! `twincheck list`

use serde_json::json;

use super::Amend;
use super::output::{self, HEADING};
use crate::problems::Puzzle;

pub(super) fn run(as_json: bool, amend: Amend) {
    let entries = Puzzle::all().map(|puzzle| {
        let solvers: Vec<String> = amend(puzzle.problem()).solvers().map(str::to_owned).collect();
        (puzzle, solvers)
    });
    if as_json {
        let entry = |(puzzle, solvers): (&Puzzle, _)| json!({"name": puzzle.name, "alias": puzzle.alias, "solvers": solvers});
        return output::json(&entries.map(entry).collect());
    }
    for (Puzzle { name, alias, summary, .. }, solvers) in entries {
        output::print_styled(&format!(
            "{HEADING}{name}{HEADING:#} ({alias}): {summary}\n  {}\n",
            solvers.join(", ")
        ));
    }
}
