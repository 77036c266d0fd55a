//! Counterexamples that `check` keeps, and tries first the next time.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Check, read_text};
use crate::Report;
use crate::engine::{fingerprint, store};
use crate::program::Program;
use crate::program::text::with_plain_line_ends;

/// Below the current folder.
const SAVED_FOLDER: &str = "twincheck-failures";
/// Only this many of the newest are tried, so that old ones cannot use up the budget.
const SAVED_TRIED: usize = 20;

fn folder_of(problem: &str) -> PathBuf {
    [SAVED_FOLDER, &store::file_name(problem)].iter().collect()
}

/// A spec vets saved inputs when they are loaded, but what a generator promises is unknown, so its
/// inputs are kept apart for each version of it.
pub(super) fn problem_name(reference: &Path, generator: Option<&Program>) -> String {
    let stem = reference.file_stem().unwrap_or_default().to_string_lossy();
    let Some(generator) = generator else { return stem.into_owned() };
    let version = fs::read(generator.name()).unwrap_or_else(|_| {
        let sources = generator.sources().iter().filter_map(|path| fs::read(path).ok());
        generator.name().bytes().chain(sources.flatten()).collect()
    });
    format!("{stem}-{:08x}", fingerprint(&version) as u32)
}

impl Check<'_> {
    pub(super) fn saved_inputs<I>(
        &self,
        problem: &str,
        read: impl Fn(&str) -> Option<I>,
    ) -> impl Iterator<Item = I> {
        let mut paths = if self.args.search.no_save {
            Vec::new()
        } else {
            store::list(&folder_of(problem), "in")
        };
        paths.sort_by_cached_key(|path| {
            Reverse(fs::metadata(path).and_then(|it| it.modified()).ok())
        });
        let read = move |path: PathBuf| read(&with_plain_line_ends(&read_text(&path).ok()?));
        paths.into_iter().filter_map(read).take(SAVED_TRIED)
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
