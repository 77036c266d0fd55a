//! The table of speed-ups, computed from the estimates that criterion has just written.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{env, fs};

use serde_json::Value;

use crate::engine::problem::REFERENCE;

struct Row {
    workload: String,
    solver: String,
    size: usize,
    weight: u64,
}

pub(super) struct Summary {
    folder: PathBuf,
    started: SystemTime,
    rows: Vec<Row>,
}

impl Summary {
    pub(super) fn new() -> Self {
        // A benchmark's executable is TARGET/PROFILE/deps/NAME.
        let target = || Some(env::current_exe().ok()?.ancestors().nth(3)?.join("criterion"));
        let folder = env::var_os("CRITERION_HOME").map(PathBuf::from).or_else(target);
        Summary {
            folder: folder.unwrap_or_else(|| "target/criterion".into()),
            started: SystemTime::now(),
            rows: Vec::new(),
        }
    }

    pub(super) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(super) fn expect(&mut self, workload: &str, solver: &str, size: usize, weight: u64) {
        self.rows.push(Row {
            workload: workload.to_owned(),
            solver: solver.to_owned(),
            size,
            weight,
        });
    }

    /// A Markdown table of what this run measured; empty if it measured nothing.
    pub(super) fn table(&self) -> String {
        let mut estimates = HashMap::new();
        self.collect(&self.folder, &mut estimates);
        render(&self.rows, &estimates)
    }

    /// Finds benchmarks by the ids in their files, since criterion rewrites folder names.
    fn collect(&self, folder: &Path, estimates: &mut HashMap<String, f64>) {
        estimates.extend(self.fresh_estimate(&folder.join("new")));
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                self.collect(&entry.path(), estimates);
            }
        }
    }

    fn fresh_estimate(&self, folder: &Path) -> Option<(String, f64)> {
        let read = |name: &str| -> Option<Value> {
            let path = folder.join(name);
            let fresh = fs::metadata(&path).ok()?.modified().ok()? >= self.started;
            serde_json::from_slice(&fs::read(path).ok().filter(|_| fresh)?).ok()
        };
        let id = read("benchmark.json")?["full_id"].as_str()?.to_owned();
        Some((id, read("estimates.json")?["median"]["point_estimate"].as_f64()?))
    }
}

fn render(rows: &[Row], nanoseconds: &HashMap<String, f64>) -> String {
    let mut table = String::new();
    for row in rows {
        let time =
            |solver: &str| nanoseconds.get(&format!("{}/{solver}/{}", row.workload, row.size));
        let Some(&own) = time(&row.solver) else {
            continue;
        };
        let speed_up = time(REFERENCE).map_or("-".to_owned(), |it| format!("{:.1}×", it / own));
        let _ = writeln!(
            table,
            "| {:<34} | {:>5} | {:<14} | {:>8.1?} | {:>9.2} M | {speed_up:>10} |",
            row.workload,
            row.size,
            row.solver,
            Duration::from_secs_f64(own / 1e9),
            row.weight as f64 / own * 1e3,
        );
    }
    if table.is_empty() {
        return table;
    }
    format!(
        "\n| {:<34} |  Size | {:<14} |     Time |     Cells/s |   Speed-up |\n\
         |{:-<36}|------:|{:-<16}|---------:|------------:|-----------:|\n{table}",
        "Workload", "Solver", "", ""
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_give_time_rate_and_speed_up() {
        let mut summary = Summary::new();
        for solver in ["reference", "fast", "filtered-out"] {
            summary.expect("sum-random", solver, 10, 100);
        }
        let times = [("sum-random/reference/10", 5000.0), ("sum-random/fast/10", 200.0)];
        let table = render(&summary.rows, &times.map(|(id, time)| (id.to_owned(), time)).into());
        let last: Vec<&str> = table.lines().last().unwrap().split('|').map(str::trim).collect();
        assert_eq!(last[1..7], ["sum-random", "10", "fast", "200.0ns", "500.00 M", "25.0×"]);
    }
}
