//! Counterexamples that `check` keeps, and tries first the next time.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use super::alone::Slowest;
use super::folder::Files;
use super::{Check, read_text};
use crate::cli::args::CheckArgs;
use crate::cli::output;
use crate::engine::sample::Sample;
use crate::engine::{fingerprint, store};
use crate::program::Language;
use crate::program::text::with_plain_line_ends;
use crate::{Input, Problem, Report};

/// Below the current folder.
const SAVED_FOLDER: &str = "twincheck-failures";
const SLOWEST_FOLDER: &str = "slowest";
/// Only this many of the newest are tried, so that old ones cannot use up the budget.
const SAVED_TRIED: usize = 20;

fn folder_of(problem: &str) -> PathBuf {
    [SAVED_FOLDER, &store::file_name(problem)].iter().collect()
}

/// A spec or a validator vets saved inputs when they are loaded. What a generator promises is
/// unknown, so where it is the only source, its inputs are kept apart for each version of it.
pub(super) fn problem_name(files: &Files, args: &CheckArgs) -> String {
    let stem = files
        .reference
        .as_deref()
        .unwrap_or(&args.program)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let is_vetted = files.spec.is_some() || files.validator.is_some();
    if files.generators.is_empty() || is_vetted && args.generator.is_none() {
        return stem.into_owned();
    }
    format!(
        "{stem}-{:08x}",
        fingerprint(&Vec::from_iter(files.generators.iter().flat_map(|it| version_of(it)))) as u32
    )
}

/// A file's contents; for a command, its text and then the files that it names, its program last.
fn version_of(program: &Path) -> Vec<u8> {
    fs::read(program).unwrap_or_else(|_| {
        let command = program.to_string_lossy();
        let words = shlex::split(&command).unwrap_or_default();
        let is_source = words.first().is_some_and(|it| Language::of(Path::new(it)).is_some());
        let named = words.iter().skip(1).filter(|_| !is_source).chain(words.first());
        command.bytes().chain(named.filter_map(|word| fs::read(word).ok()).flatten()).collect()
    })
}

impl Check<'_> {
    pub(super) fn saved_inputs<I>(
        &self,
        problem: &str,
        read: impl Fn(&str) -> Option<I>,
    ) -> Vec<I> {
        let mut paths = if self.args.search.no_save {
            Vec::new()
        } else {
            store::list(&folder_of(problem), "in")
        };
        paths.sort_by_cached_key(|path| {
            Reverse(fs::metadata(path).and_then(|it| it.modified()).ok())
        });
        let read = move |path: PathBuf| read(&with_plain_line_ends(&read_text(&path).ok()?));
        paths.into_iter().filter_map(read).take(SAVED_TRIED).collect()
    }

    /// It is no failure, so it goes where it will not be tried again.
    pub(super) fn save_slowest<I: Input>(
        &self,
        problem: &Problem<I, String>,
        (slowest, input): (Slowest, I),
    ) -> Slowest {
        if self.args.search.no_save {
            return slowest;
        }
        let text = problem.inputs.print(&Sample::plain(input));
        let saved = store::save(&folder_of(problem.name()).join(SLOWEST_FOLDER), "in", &text);
        let saved = saved.inspect_err(|error| output::note(&format!("not saved: {error}")));
        slowest.saved_as(saved.ok().map(|path| path.display().to_string()))
    }

    pub(super) fn save<I>(&self, report: &mut Report<I, String>) {
        let folder = folder_of(&report.problem);
        let found = report.counterexamples.iter_mut().chain(&mut report.reference_failure);
        for found in found.filter(|_| !self.args.search.no_save) {
            found.saved =
                Some(store::save(&folder, "in", &found.text).map_err(|it| it.to_string()));
        }
    }
}
