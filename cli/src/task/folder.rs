//! The files that make up a problem: those that the flags name, and the rest from its folder.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::samples::{self, Sample};
use crate::args::{CheckArgs, ProblemName};
use crate::program::{CheckerStyle, Language, function};
use crate::terminal::output;

const SPEC_FILE: &str = "input.spec";

pub(crate) struct Files {
    /// The folder that parts were looked for in.
    folder: Option<PathBuf>,
    /// That folder, if a command with `--from` would have to name it.
    pub(crate) implied_folder: Option<PathBuf>,
    /// Whether these came from a flag, and not from the folder.
    pub(crate) is_generator_named: bool,
    pub(crate) are_samples_named: bool,
    pub(crate) reference: Option<PathBuf>,
    /// As `--input` takes it.
    pub(crate) spec: Option<String>,
    pub(crate) generators: Vec<PathBuf>,
    pub(crate) validator: Option<PathBuf>,
    pub(crate) checker: Option<PathBuf>,
    pub(crate) samples: Vec<Sample>,
}

impl Files {
    /// Without `wants_answers`, the folder's reference and samples are left out.
    pub(crate) fn of(args: &CheckArgs, wants_answers: bool) -> anyhow::Result<Files> {
        let mut files = Files {
            folder: folder_of(args),
            // With a reference and `--from`, the program's folder is not looked at.
            implied_folder: folder_of(args)
                .filter(|_| args.problem.is_none() && args.reference.is_some()),
            is_generator_named: args.generator.is_some(),
            are_samples_named: args.samples.is_some(),
            reference: args.reference.clone(),
            spec: args.input.clone(),
            generators: Vec::from_iter(args.generator.clone()),
            validator: args.validator.clone(),
            checker: args.checker.clone(),
            samples: args.samples.as_deref().map(samples::at).transpose()?.unwrap_or_default(),
        };
        if let Some(folder) = files.folder.clone() {
            files.fill_from(&folder, args, wants_answers)?;
        }
        let place =
            files.folder.as_ref().map(|it| format!(", or put one named brute.* in {}", shown(it)));
        let has_source =
            files.spec.is_some() || files.validator.is_some() || !files.generators.is_empty();
        ensure!(
            has_source || wants_answers,
            "there is no source of inputs: give --input, --validator, --generator or --problem"
        );
        ensure!(
            has_source || files.has_answers(),
            "there is nothing to compare with: give --problem or --samples, or a brute force with --reference{}",
            place.unwrap_or_default()
        );
        ensure!(
            files.checker.is_some() || args.checker_style == CheckerStyle::default(),
            "--checker-style needs a --checker"
        );
        Ok(files)
    }

    /// Whether there is anything to compare the program's answers with.
    pub(crate) fn has_answers(&self) -> bool {
        self.reference.is_some() || self.samples.iter().any(|it| it.answer.is_some())
    }

    /// Advice for programs that look like functions, if they were not called as such.
    pub(crate) fn call_hint(&self, program: &Path, is_called: bool) -> Option<String> {
        [program]
            .into_iter()
            .chain(self.reference.as_deref())
            .filter(|_| !is_called)
            .find_map(function::call_hint)
    }

    /// Whether the samples hold the only answers.
    pub(crate) fn has_only_samples(&self) -> bool {
        self.reference.is_none() && self.has_answers()
    }

    fn fill_from(
        &mut self,
        folder: &Path,
        args: &CheckArgs,
        wants_answers: bool,
    ) -> anyhow::Result<()> {
        let tested = args.program.canonicalize().ok();
        let mut all = samples::files_in(folder);
        all.retain(|path| path.canonicalize().ok() != tested);
        let first = |prefix: &str| programs(&all, prefix).into_iter().next();
        let mut taken = Vec::new();
        let mut fill = |slot: &mut Option<PathBuf>, part: &str, found: Option<PathBuf>| {
            if let (None, Some(found)) = (&slot, found) {
                taken.push(format!("{} as the {part}", shown(&found)));
                *slot = Some(found);
            }
        };
        fill(
            &mut self.reference,
            "reference",
            first("brute").or_else(|| first("correct")).filter(|_| wants_answers),
        );
        fill(&mut self.validator, "validator", first("validator"));
        fill(
            &mut self.checker,
            "checker",
            first("checker").filter(|_| args.tolerance.is_none() && !args.ignore_case),
        );
        if let Some(spec) =
            all.iter().find(|path| path.ends_with(SPEC_FILE)).filter(|_| self.spec.is_none())
        {
            taken.push(format!("{} as the spec", shown(spec)));
            self.spec = Some(format!("@{}", spec.display()));
        }
        if args.generator.is_none() && args.input.is_none() {
            self.generators = programs(&all, "gen");
            taken.extend(self.generators.iter().map(|it| format!("{} as a generator", shown(it))));
        }
        if args.samples.is_none() && wants_answers {
            self.samples = samples::in_folder(folder)?;
            let count = self.samples.len();
            taken.extend(
                (count > 0).then(|| format!("{count} sample{}", if count == 1 { "" } else { "s" })),
            );
        }
        if !taken.is_empty() {
            output::note(&format!("taking {}", taken.join(", ")));
        }
        Ok(())
    }
}

/// With no source of inputs among the flags, the program's own folder is the problem.
fn folder_of(args: &CheckArgs) -> Option<PathBuf> {
    if let Some(ProblemName::Folder(folder)) = &args.problem {
        return Some(folder.clone());
    }
    let has_source = args.input.is_some()
        || args.generator.is_some()
        || args.validator.is_some()
        || args.samples.is_some()
        || args.from.is_some() && args.reference.is_some();
    let own = args.program.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
    (!has_source).then(|| own.to_owned())
}

/// The sources whose names start with `prefix`; if there are none, the executables.
fn programs(files: &[PathBuf], prefix: &str) -> Vec<PathBuf> {
    let has_prefix = |path: &&PathBuf| {
        path.file_name()
            .is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with(prefix))
    };
    let named = |is_wanted: fn(&&PathBuf) -> bool| {
        Vec::from_iter(files.iter().filter(has_prefix).filter(is_wanted).cloned())
    };
    let sources = named(|path| Language::of(path).is_some());
    if sources.is_empty() { named(is_executable) } else { sources }
}

/// On some file systems every file may be executed, notes and samples too.
fn is_executable(path: &&PathBuf) -> bool {
    let may_be_program = path
        .extension()
        .is_none_or(|extension| ["exe", "sh", "rb", "pl"].iter().any(|known| extension == *known));
    may_be_program && std::path::absolute(path).is_ok_and(|path| which::which(path).is_ok())
}

fn shown(path: &Path) -> String {
    if path == Path::new(".") { "this folder".to_owned() } else { path.display().to_string() }
}
