//! A problem's folder as its setter prepared it: the helpers, the tests, the limits, and the solutions with what is
//! promised of each. There is a file for each format.

mod icpc;
mod library_checker;
mod polygon;
mod promise;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;

pub(crate) use self::promise::Promise;
use crate::program::compare::Leeway;
use crate::program::text::read_text;
use crate::program::{Built, CheckerStyle};

const INTERACTIVE: &str = "the problem is interactive, and interactive problems are not supported";

#[derive(Default)]
pub(crate) struct Package {
    /// As a message names it.
    pub(crate) format: &'static str,
    /// The one that gives the answers comes first.
    pub(crate) solutions: Vec<Solution>,
    /// All must take an input.
    pub(crate) validators: Vec<PathBuf>,
    pub(crate) checker: Option<PathBuf>,
    pub(crate) checker_style: CheckerStyle,
    /// How answers are compared where there is no checker, and whether their layout counts.
    pub(crate) leeway: Leeway,
    pub(crate) is_exact: bool,
    /// Each input, and where its answer would be.
    pub(crate) tests: Vec<(PathBuf, PathBuf)>,
    /// Whether some of its tests have yet to be generated.
    pub(crate) lacks_tests: bool,
    pub(crate) time_limit: Option<Duration>,
    /// If it has none, that is the time of the slowest right solution times this, in whole seconds.
    pub(crate) time_multiplier: Option<f64>,
    /// In MiB.
    pub(crate) memory: Option<u64>,
    pub(crate) includes: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
    /// Holds a folder among the `includes`.
    _headers: Option<Built>,
}

#[derive(Clone)]
pub(crate) struct Solution {
    pub(crate) path: PathBuf,
    pub(crate) promise: Promise,
    /// More for its compiler, such as its other sources.
    pub(crate) flags: Vec<String>,
}

impl Solution {
    pub(crate) fn new(path: PathBuf, promise: Promise) -> Solution {
        Solution { path, promise, flags: Vec::new() }
    }
}

type Reader = fn(&Path, &str) -> anyhow::Result<Package>;

const FORMATS: [(&str, Reader); 3] = [
    ("problem.yaml", icpc::read),
    ("problem.xml", polygon::read),
    ("info.toml", library_checker::read),
];

impl Package {
    /// A program that the user has named. If it is one of the solutions, it is built and searched like that, but it is
    /// excused from nothing.
    pub(crate) fn named(&self, path: &Path) -> Solution {
        let whole = path.canonicalize().ok();
        let own = self.solutions.iter().find(|own| own.path.canonicalize().ok() == whole);
        Solution {
            path: path.to_owned(),
            promise: Promise {
                is_slow: own.is_some_and(|own| own.promise.is_slow),
                ..Promise::default()
            },
            flags: own.map_or_else(Vec::new, |own| own.flags.clone()),
        }
    }

    /// `None` if `folder` is in none of the formats.
    pub(crate) fn read(folder: &Path) -> anyhow::Result<Option<Package>> {
        let mut manifests = FORMATS.iter().map(|(name, read)| (folder.join(name), read));
        match manifests.find(|(path, _)| path.is_file()) {
            Some((path, read)) => read(folder, &read_text(&path)?)
                .with_context(|| path.display().to_string())
                .map(Some),
            // Every key of its manifest is optional.
            None if folder.join("submissions/accepted").is_dir() => {
                icpc::read(folder, "").map(Some)
            }
            None => Ok(None),
        }
    }
}

/// A folder's files and folders in order of their names, but for hidden ones.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let all = folder.read_dir().into_iter().flatten().flatten();
    let shown = all.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths = Vec::from_iter(shown.map(|entry| entry.path()));
    paths.sort();
    paths
}

fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension().is_some_and(|extension| wanted.iter().any(|wanted| extension == *wanted))
}

fn seconds(limit: f64) -> anyhow::Result<Duration> {
    Duration::try_from_secs_f64(limit)
        .ok()
        .filter(|time| !time.is_zero())
        .with_context(|| format!("{limit} is no time limit"))
}
