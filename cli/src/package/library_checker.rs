//! A folder of Library Checker, as its `generate.py` reads it.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use toml::{Table, Value};

use super::{INTERACTIVE, Package, Promise, Solution, entries, has_extension, seconds};
use crate::program::stored_header;

pub(super) fn read(folder: &Path, manifest: &str) -> anyhow::Result<Package> {
    let info: Table = manifest.parse()?;
    ensure!(!folder.join("interactor.cpp").exists(), INTERACTIVE);
    let list = |key: &str| info.get(key).and_then(Value::as_array).into_iter().flatten();
    let mut solutions: Vec<Solution> =
        list("solutions").map(|entry| solution(folder, entry)).collect::<anyhow::Result<_>>()?;
    // The main one need not be listed, but may be.
    let main = folder.join("sol/correct.cpp");
    solutions.retain(|solution| solution.path != main);
    solutions.insert(0, Solution::new(main, Promise::default()));

    let made = entries(&folder.join("in")).into_iter().filter(|path| has_extension(path, &["in"]));
    let mut inputs = Vec::from_iter(made);
    let lacks_tests = (inputs.len() as i64)
        < list("tests").filter_map(|test| test.get("number")?.as_integer()).sum();
    if inputs.is_empty() {
        inputs.extend(
            entries(&folder.join("gen")).into_iter().filter(|path| has_extension(path, &["in"])),
        );
    }
    let answer = |input: &Path| {
        folder.join("out").join(input.with_extension("out").file_name().unwrap_or_default())
    };

    let headers = stored_header("params.h", &parameters(&info)?)?;
    let whole = folder.canonicalize()?;
    let common = whole
        .ancestors()
        .map(|above| above.join("common"))
        .find(|common| common.join("testlib.h").is_file());
    let limit = info
        .get("timelimit")
        .and_then(|limit| limit.as_float().or(limit.as_integer().map(|whole| whole as f64)));
    Ok(Package {
        format: "Library Checker's",
        solutions,
        validators: Vec::from_iter(Some(folder.join("verifier.cpp")).filter(|path| path.is_file())),
        checker: Some(folder.join("checker.cpp")).filter(|path| path.is_file()),
        tests: inputs.into_iter().map(|input| (input.clone(), answer(&input))).collect(),
        lacks_tests,
        time_limit: limit.map(seconds).transpose()?,
        includes: [headers.path().to_owned(), headers.path().join("sub")]
            .into_iter()
            .chain(common)
            .collect(),
        _headers: Some(headers),
        ..Package::default()
    })
}

fn solution(folder: &Path, entry: &Value) -> anyhow::Result<Solution> {
    let name = entry.get("name").and_then(Value::as_str).context("a solution has no `name`")?;
    let is_set = |key: &str| entry.get(key).and_then(Value::as_bool) == Some(true);
    // Older folders say `wrong = true`.
    let required = entry.get("expect").and_then(Value::as_str).unwrap_or(if is_set("wrong") {
        "WA TLE RE"
    } else {
        ""
    });
    let permitted = [("allow_wa", "WA"), ("allow_re", "RE"), ("allow_tle", "TLE")]
        .map(|(key, verdict)| if is_set(key) { verdict } else { "" });
    let grader = folder.join("grader").display().to_string();
    Ok(Solution {
        path: folder.join("sol").join(name),
        promise: Promise::new(required, &permitted.join(" ")),
        flags: if is_set("function") {
            vec![format!("{grader}/grader.cpp"), format!("-I{grader}")]
        } else {
            Vec::new()
        },
    })
}

/// `params.h`, which the folder has only once its tests have been generated.
fn parameters(info: &Table) -> anyhow::Result<String> {
    let define = |(name, value): (&String, &Value)| {
        let value = match value {
            Value::Integer(number) => format!("(long long){number}"),
            Value::Float(number) => format!("{number:?}"),
            Value::String(text) => format!("{text:?}"),
            _ => bail!("the parameter `{name}` is neither a number nor a string"),
        };
        ensure!(
            name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'),
            "`{name}` is no name for a parameter"
        );
        Ok(format!("#define {name} {value}\n"))
    };
    info.get("params").and_then(Value::as_table).into_iter().flatten().map(define).collect()
}
