//! A package of Polygon, as its `problem.xml` describes it.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use roxmltree::{Document, Node};

use super::{INTERACTIVE, Package, Promise, Solution, seconds};
use crate::program::function::pattern;

pub(super) fn read(folder: &Path, manifest: &str) -> anyhow::Result<Package> {
    let document = Document::parse(manifest)?;
    let all =
        |name: &'static str| document.descendants().filter(move |node| node.has_tag_name(name));
    let source = |node: Node<'_, '_>| {
        let path = child(node, "source").and_then(|source| source.attribute("path"));
        path.map(|path| folder.join(path))
            .with_context(|| format!("a `{}` has no source", node.tag_name().name()))
    };
    ensure!(all("interactor").next().is_none(), INTERACTIVE);
    let runs = all("judging").find_map(|judging| judging.attribute("run-count"));
    ensure!(
        runs.is_none_or(|count| count == "1"),
        "a solution is run twice, which is not supported"
    );

    let mut package = Package {
        format: "Polygon's",
        validators: all("validator").map(source).collect::<Result<_, _>>()?,
        checker: all("checker").next().map(source).transpose()?,
        includes: vec![folder.join("files")],
        ..Package::default()
    };
    for node in all("solution") {
        let tag = node.attribute("tag").unwrap_or_default();
        let Some(promise) = promise(tag)? else { continue };
        let place = if tag == "main" { 0 } else { package.solutions.len() };
        package.solutions.insert(place, Solution::new(source(node)?, promise));
    }
    // The checker and the validator have sets of their own, which are no inputs of the problem.
    for set in all("testset")
        .filter(|set| set.parent().is_some_and(|parent| parent.has_tag_name("judging")))
    {
        let text = |name| child(set, name).and_then(|node| node.text()).map(str::trim);
        let number = |name| {
            text(name)
                .map(str::parse::<u32>)
                .transpose()
                .with_context(|| format!("`{name}` is no whole number"))
        };
        if package.time_limit.is_none() || set.attribute("name") == Some("tests") {
            package.time_limit = number("time-limit")?
                .map(|limit| seconds(f64::from(limit) / 1000.0))
                .transpose()?;
            package.memory = text("memory-limit")
                .map(str::parse::<u64>)
                .transpose()
                .context("`memory-limit` is no whole number")?
                .map(|bytes| bytes >> 20);
        }
        let listed = child(set, "tests")
            .map_or(0, |tests| tests.children().filter(Node::is_element).count());
        for test in 1..=number("test-count")?.map_or(listed, |count| count as usize).min(MOST_TESTS)
        {
            let path = |name, usual| folder.join(numbered(text(name).unwrap_or(usual), test));
            let input = path("input-path-pattern", "tests/%02d");
            match input.is_file() {
                true => package.tests.push((input, path("answer-path-pattern", "tests/%02d.a"))),
                false => package.lacks_tests = true,
            }
        }
    }
    Ok(package)
}

/// No package has as many, and each is looked for.
const MOST_TESTS: usize = 100_000;

fn child<'a, 'i>(node: Node<'a, 'i>, name: &str) -> Option<Node<'a, 'i>> {
    node.children().find(|child| child.has_tag_name(name))
}

/// `None` for one that is not to be run.
fn promise(tag: &str) -> anyhow::Result<Option<Promise>> {
    let (required, permitted) = match tag {
        "main" | "accepted" => ("", ""),
        "wrong-answer" | "presentation-error" => ("WA", ""),
        "time-limit-exceeded" => ("TLE", ""),
        "memory-limit-exceeded" => ("MLE", ""),
        "time-limit-exceeded-or-memory-limit-exceeded" => ("TLE MLE", ""),
        "time-limit-exceeded-or-accepted" => ("", "TLE"),
        "rejected" => ("WA TLE RE", ""),
        // One that is `failed` is there to make the checker fail.
        "do-not-run" | "failed" => return Ok(None),
        _ => bail!("a solution has the unknown tag `{tag}`"),
    };
    Ok(Some(Promise::new(required, permitted)))
}

/// A path with `%d` or `%02d` filled in.
fn numbered(path: &str, number: usize) -> String {
    let fill = |found: &regex::Captures<'_>| {
        format!("{number:0width$}", width = found[1].parse().unwrap_or(0))
    };
    pattern(r"%(\d{0,2})d").replace(path, fill).into_owned()
}
