//! The verdicts on several programs, each against what was promised of it.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::{Value, json};
use twincheck::__private::report::Verdict;
use twincheck::FailureKind;

use super::report::Checked;
use crate::package::Solution;
use crate::task::Task;
use crate::terminal::output::{self, BAD, GOOD, HEADING};
use crate::terminal::{Status, json, progress, verdict};

struct Row<'a> {
    solution: &'a Solution,
    checked: &'a anyhow::Result<Checked>,
}

impl Row<'_> {
    fn name(&self) -> String {
        self.solution.path.display().to_string()
    }

    fn failure(&self) -> Option<FailureKind> {
        let report = &self.checked.as_ref().ok()?.report;
        matches!(report.verdict(), Verdict::Failed).then(|| report.counterexamples[0].fault.kind)
    }

    /// `Agreed` if the promise is kept, and `Counterexample` if it is broken.
    fn status(&self) -> Status {
        let promise = &self.solution.promise;
        match (
            self.checked.as_ref().map_or(Status::NoVerdict, |checked| Status::of(&checked.report)),
            self.failure(),
        ) {
            (Status::Agreed, _) if promise.must_fail() => Status::Counterexample,
            (_, Some(kind)) if promise.must_fail() || promise.permitted.contains(&kind) => {
                Status::Agreed
            }
            (status, _) => status,
        }
    }

    fn obstacle(&self, task: &Task) -> Option<String> {
        self.checked
            .as_ref()
            .map_or_else(|error| Some(format!("{error:#}")), |checked| checked.obstacle(task))
    }

    fn passes_tests(&self) -> Option<bool> {
        self.checked.as_ref().ok()?.commentary.passes_tests
    }

    fn warnings(&self) -> Vec<String> {
        let promise = &self.solution.promise;
        let mut all = self
            .checked
            .as_ref()
            .map_or_else(|_| Vec::new(), |checked| verdict::warnings(&checked.report));
        let other =
            self.failure().filter(|kind| promise.must_fail() && !promise.required.contains(kind));
        all.extend(
            other.map(|kind| format!("its failure is `{kind}`, where `{promise}` is promised")),
        );
        all
    }

    fn json(&self, task: &Task) -> Value {
        let mut keys = match self.checked {
            Ok(checked) => json!(checked.summary(task)),
            Err(error) => json::early_error(&format!("{error:#}"), Some(task.seed)),
        };
        (keys["name"], keys["warnings"]) = (json!(self.name()), json!(self.warnings()));
        if task.is_whole_folder {
            keys["promised"] = json!(self.solution.promise.to_string());
            (keys["as_promised"], keys["passes_tests"]) =
                (json!(self.status() == Status::Agreed), json!(self.passes_tests()));
        }
        keys
    }

    fn verdict(&self) -> String {
        let verdict = self.checked.as_ref().ok().map(|checked| checked.report.verdict());
        match (verdict, self.failure()) {
            (_, Some(kind)) => kind.to_string(),
            (Some(Verdict::Agreed(_) | Verdict::NoFailure(_)), _)
                if self.solution.promise.must_fail() =>
            {
                "survives".to_owned()
            }
            (Some(Verdict::Agreed(_)), _) => "agree".to_owned(),
            (Some(Verdict::NoFailure(_)), _) => "no failure".to_owned(),
            (Some(Verdict::Interrupted), _) => "interrupted".to_owned(),
            _ => "no verdict".to_owned(),
        }
    }

    fn remark(&self) -> String {
        let Ok(Checked { report, commentary, .. }) = self.checked else { return String::new() };
        let Some(found) = report.counterexamples.first() else {
            let alone = Some(report.uncompared.checked)
                .filter(|&count| count > 0)
                .map(|count| format!(", and {count} run alone"));
            return format!(
                "{} cases of size {}{}",
                report.tally.checked,
                report.tally.size_range(),
                alone.unwrap_or_default()
            );
        };
        let saved = found.saved.iter().flatten().next_back().map(|path| {
            let answer = if path.with_extension("ans").is_file() { " with its .ans" } else { "" };
            format!("{}{answer}", path.display())
        });
        match (self.passes_tests(), saved) {
            (Some(true), Some(saved)) => format!("passes the problem's own tests; add {saved}"),
            (Some(true), None) => "passes the problem's own tests".to_owned(),
            (_, Some(saved)) => saved,
            (Some(false), None) => {
                let test = commentary.sample.as_deref().unwrap_or(Path::new("one of its tests"));
                format!("on {}", test.display())
            }
            (None, None) => format!("on case {}", found.case),
        }
    }
}

/// There are fewer of `all` than programs only after an interruption.
pub(super) fn present(task: &Task, all: &[anyhow::Result<Checked>]) -> Status {
    let rows = Vec::from_iter(
        task.solutions.iter().zip(all).map(|(solution, checked)| Row { solution, checked }),
    );
    // A failure is news whatever became of the other programs.
    let rank = |row: &&Row<'_>| {
        (
            row.status() == Status::Counterexample,
            row.status(),
            row.verdict() == "agree",
            row.failure().is_some() == (row.status() == Status::Counterexample),
        )
    };
    let worst = rows.iter().rev().max_by_key(rank).expect("the first program always has its turn");
    let status = if progress::was_interrupted() { Status::Interrupted } else { worst.status() };

    let mut said = BTreeSet::new();
    for (row, obstacle) in rows.iter().filter_map(|row| Some((row, row.obstacle(task)?))) {
        output::error(&if said.insert(obstacle.clone()) {
            format!("{}: {obstacle}", row.name())
        } else {
            format!("{}: likewise", row.name())
        });
    }
    let warnings = warnings(&rows);
    if task.is_json {
        let mut keys = worst.json(task);
        let verdict = match (status, worst.failure()) {
            (Status::Interrupted, _) => json!("error"),
            (Status::Counterexample, None) => json!("survived"),
            (Status::Agreed, Some(_)) => json!("no-failure"),
            _ => keys["verdict"].take(),
        };
        let own = ["message", "seed", "cases", "distinct", "counterexample"]
            .map(|key| (key.to_owned(), keys[key].take()));
        let mut whole = Value::from_iter(
            own.into_iter().filter(|(key, value)| key != "message" || !value.is_null()),
        );
        (whole["verdict"], whole["warnings"]) = (verdict, json!(warnings));
        whole["programs"] = rows.iter().map(|row| row.json(task)).collect();
        json::print(&whole);
    } else {
        let is_news =
            |row: &&Row<'_>| row.passes_tests() != Some(false) || row.status() != Status::Agreed;
        for (row, account) in rows
            .iter()
            .filter(is_news)
            .filter_map(|row| Some((row, row.checked.as_ref().ok()?.account(task)?)))
        {
            output::print_styled(&format!(
                "{HEADING}{}{HEADING:#}: {account}\n",
                output::escaped(&row.name())
            ));
        }
        output::print_styled(&table(task, &rows));
    }
    warnings.iter().for_each(|warning| output::warning(warning));
    status
}

/// Each once, with the names of the programs that it is about unless that is all of them.
fn warnings(rows: &[Row<'_>]) -> Vec<String> {
    let (own, mut seen) = (Vec::from_iter(rows.iter().map(Row::warnings)), BTreeSet::new());
    let named = |warning: &String| {
        let names = Vec::from_iter(
            rows.iter()
                .zip(&own)
                .filter(|(_, own)| own.contains(warning))
                .map(|(row, _)| row.name()),
        );
        if names.len() == rows.len() && rows.len() > 1 {
            warning.clone()
        } else {
            format!("{}: {warning}", names.join(", "))
        }
    };
    own.iter().flatten().filter(|warning| seen.insert(*warning)).map(named).collect()
}

fn table(task: &Task, rows: &[Row<'_>]) -> String {
    let cells = |row: &Row<'_>| {
        [row.name(), row.solution.promise.to_string(), row.verdict(), row.remark()]
            .map(|cell| output::escaped(&cell))
    };
    let heading =
        ["Program", "Promised", "Verdict", &format!("Seed {}", task.seed)].map(str::to_owned);
    let styled = rows
        .iter()
        .map(|row| (if row.status() == Status::Agreed { GOOD } else { BAD }, cells(row)));
    let lines = Vec::from_iter([(HEADING, heading)].into_iter().chain(styled));
    let [names, promises, verdicts] = [0, 1, 2]
        .map(|at| lines.iter().map(|(_, cells)| cells[at].chars().count()).max().unwrap_or(0));
    let line = |(style, [name, promise, verdict, remark]): &(anstyle::Style, [String; 4])| {
        let promise =
            if task.is_whole_folder { format!("{promise:promises$}  ") } else { String::new() };
        format!("{name:names$}  {promise}{style}{verdict:verdicts$}{style:#}  {remark}\n")
    };
    lines.iter().map(line).collect()
}
