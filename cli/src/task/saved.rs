//! Counterexamples that `check` keeps, and tries first the next time.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use twincheck::__private::problem::Party;
use twincheck::__private::report::DynReport;
use twincheck::__private::source::DynInput;
use twincheck::__private::store;
use twincheck::__private::support::{fingerprint, lock};

use super::files::{SAVED_FOLDER, read_text};
use super::folder::Files;

use crate::program::Language;
use crate::program::text::with_plain_line_ends;
use crate::spec::Instance;
use crate::terminal::account::as_printed;
use crate::terminal::output;
use crate::tuning::phases::SAVED_TRIED;

const SLOWEST_FOLDER: &str = "slowest";
/// The extension of a file beside a generator's input, with the seed and the numbers that gave it.
const ORIGIN: &str = "origin";

fn folder_of(problem: &str) -> PathBuf {
    [SAVED_FOLDER, &store::file_name(problem)].iter().collect()
}

/// A spec or a validator vets saved inputs when they are loaded. What a generator promises is
/// unknown, so where it is the only source, its inputs are kept apart for each version of it.
pub(crate) fn problem_name(files: &Files, program: &Path) -> String {
    let stem = files
        .reference
        .as_deref()
        .unwrap_or(program)
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let stem = files.package_name().map_or(stem, Into::into);
    let is_vetted = files.spec.is_some() || !files.validators.is_empty();
    if files.generators.is_empty() || is_vetted && !files.is_generator_named {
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
        let is_source = words.first().is_some_and(|word| Language::of(Path::new(word)).is_some());
        let named = words.iter().skip(1).filter(|_| !is_source).chain(words.first());
        command.bytes().chain(named.filter_map(|word| fs::read(word).ok()).flatten()).collect()
    })
}

/// The folder of saved inputs, unless `--no-save` has turned it off.
pub(crate) struct Saved {
    is_on: bool,
    /// Those that were not tried, since they are no longer legal.
    outdated: Mutex<BTreeSet<PathBuf>>,
}

impl Saved {
    pub(crate) fn new(is_on: bool) -> Self {
        Saved { is_on, outdated: Mutex::default() }
    }

    pub(crate) fn warning(&self) -> Option<String> {
        let names = output::listed(lock(&self.outdated).iter().map(PathBuf::as_path))?;
        Some(format!(
            "saved as a failure, but not among the inputs of this run, and so not tried: {names}"
        ))
    }

    /// `read` takes an input and the choices that were saved with it, if any.
    pub(crate) fn inputs(
        &self,
        problem: &str,
        read: impl Fn(&str, Option<Vec<i64>>) -> Option<DynInput>,
    ) -> Vec<DynInput> {
        let mut paths =
            if self.is_on { store::list(&folder_of(problem), "in") } else { Vec::new() };
        paths.sort_by_cached_key(|path| {
            Reverse(fs::metadata(path).and_then(|file| file.modified()).ok())
        });
        let read = move |path: PathBuf| {
            let origin = read_text(&path.with_extension(ORIGIN)).ok();
            let choices = origin
                .and_then(|text| text.split_whitespace().map(|word| word.parse().ok()).collect());
            let input =
                read_text(&path).ok().and_then(|text| read(&with_plain_line_ends(&text), choices));
            lock(&self.outdated).extend(input.is_none().then_some(path));
            input
        };
        paths.into_iter().filter_map(read).take(SAVED_TRIED).collect()
    }

    /// It is no failure, so it goes where it will not be tried again. Gives its path.
    pub(crate) fn save_slowest(&self, problem: &str, text: &str) -> Option<String> {
        let saved = self
            .is_on
            .then(|| store::save(&folder_of(problem).join(SLOWEST_FOLDER), "in", text))?;
        let path = saved.inspect_err(|error| output::note(&format!("not saved: {error}"))).ok()?;
        Some(path.display().to_string())
    }

    pub(crate) fn save_failures(&self, report: &mut DynReport) {
        let folder = folder_of(&report.problem);
        let failures = report.counterexamples.iter_mut().chain(&mut report.reference_failure);
        for found in failures.filter(|_| self.is_on) {
            let saved = store::save(&folder, "in", &found.text);
            let instance = (found.input.value() as &dyn Any).downcast_ref::<Instance>();
            if let (Ok(path), Some(Instance { is_generated: true, choices, .. })) =
                (&saved, instance)
            {
                // Without it the input is only tried more readily.
                let _ = fs::write(
                    path.with_extension(ORIGIN),
                    Vec::from_iter(choices.iter().map(i64::to_string)).join(" ") + "\n",
                );
            }
            if let (Ok(path), Some(expected), false) =
                (&saved, &found.expected, found.party == Party::Reference)
            {
                report
                    .warnings
                    .extend(save_answer(&path.with_extension("ans"), &as_printed(expected)));
            }
            found.saved = Some(saved.map_err(|error| error.to_string()));
        }
    }
}

/// Gives a warning if that cannot be done. The user may have put another answer there.
fn save_answer(path: &Path, answer: &str) -> Option<String> {
    let why = match File::create_new(path).and_then(|mut file| file.write_all(answer.as_bytes())) {
        Ok(()) => return None,
        Err(error) if error.kind() != ErrorKind::AlreadyExists => error.to_string(),
        Err(_)
            if read_text(path)
                .is_ok_and(|old| old.split_whitespace().eq(answer.split_whitespace())) =>
        {
            return None;
        }
        Err(_) => "it holds another, and is left as it is".to_owned(),
    };
    Some(format!("the answer was not saved as {}: {why}", path.display()))
}
