//! The files that make up a problem: those that the flags name, and the rest from its folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use super::files::read_text;
use super::samples::{self, Sample};
use crate::args::{CheckArgs, ProblemName};
use crate::package::{Package, Promise, Solution};
use crate::program::{CheckerStyle, Language, function};
use crate::sources::Validator;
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
    /// All must take an input. Inputs are drawn from the first.
    pub(crate) validators: Vec<PathBuf>,
    pub(crate) checker: Option<PathBuf>,
    pub(crate) samples: Vec<Sample>,
    pub(crate) is_checker_named: bool,
    /// For a folder in no format, this has just its solutions.
    pub(crate) package: Package,
    /// Of the files that were passed over, or read in a way that the user may not expect.
    pub(crate) warnings: Vec<String>,
}

impl Files {
    /// Without `wants_answers`, the folder's reference and samples are left out.
    pub(crate) fn of(args: &CheckArgs, wants_answers: bool) -> anyhow::Result<Files> {
        let mut warnings = Vec::new();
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
            validators: Vec::from_iter(args.validator.clone()),
            package: Package::default(),
            checker: args.checker.clone(),
            samples: args
                .samples
                .as_deref()
                .map(|path| samples::at(path, &mut warnings))
                .transpose()?
                .unwrap_or_default(),
            is_checker_named: args.checker.is_some(),
            warnings,
        };
        if let Some(folder) = files.folder.clone() {
            match Package::read(&folder)? {
                Some(package) => files.take_package(&folder, package, args, wants_answers)?,
                None => files.fill_from(&folder, args, wants_answers)?,
            }
        }
        if let Some(from) = args.from.as_deref().filter(|_| wants_answers && !files.has_answers()) {
            files.samples.extend(samples::if_answered(from, &mut files.warnings)?);
        }
        files.doubt_samples(args);
        files.warnings.extend(files.unused_folder(args));
        let place =
            files.folder.as_ref().map(|it| format!(", or put one named brute.* in {}", shown(it)));
        let has_source =
            files.spec.is_some() || !files.validators.is_empty() || !files.generators.is_empty();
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

    /// Whether the samples hold the only answers.
    pub(crate) fn has_only_samples(&self) -> bool {
        self.reference.is_none() && self.has_answers()
    }

    /// A warning, if `--samples` is all that runs although the program's folder has the parts for a search.
    fn unused_folder(&self, args: &CheckArgs) -> Option<String> {
        let is_alone = self.are_samples_named
            && self.reference.is_none()
            && self.spec.is_none()
            && self.validators.is_empty()
            && self.generators.is_empty();
        let all = samples::files_in(own_folder(args));
        let mut parts =
            programs(&all, &["brute", "correct", "gen", "validator"], first_program(args));
        parts.extend(all.into_iter().filter(|path| path.ends_with(SPEC_FILE)));
        let names = output::listed(parts.iter().map(PathBuf::as_path))
            .filter(|_| is_alone && self.folder.is_none())?;
        Some(format!(
            "only the samples ran; to use {names} too, add --problem {}",
            own_folder(args).display()
        ))
    }

    /// Sets aside an answer that is likely the program's own, and tells of inputs that cannot be judged.
    fn doubt_samples(&mut self, args: &CheckArgs) {
        let is_doubtful = |sample: &&mut Sample| {
            sample.is_scratch()
                && sample.may_be_own_output()
                && args.samples.as_ref() != Some(&sample.path)
        };
        for sample in self.samples.iter_mut().filter(is_doubtful) {
            let doubt = format!(
                "{} may be what the program itself printed last",
                sample.answer_path.display()
            );
            self.warnings.push(match self.reference {
                Some(_) => {
                    sample.answer = None;
                    format!("{doubt}, so the reference's answer is used in its place")
                }
                None => format!("{doubt}; if so, agreeing with it shows nothing"),
            });
        }
        let unanswered = self
            .samples
            .iter()
            .filter(|sample| sample.answer.is_none() && self.reference.is_none());
        let names = output::listed(unanswered.map(|sample| sample.path.as_path()));
        self.warnings.extend(names.map(|names| {
            format!("{names} did not run, for want of an answer beside it or a brute force")
        }));
    }

    fn fill_from(
        &mut self,
        folder: &Path,
        args: &CheckArgs,
        wants_answers: bool,
    ) -> anyhow::Result<()> {
        let mut all = samples::files_in(folder);
        all.retain(|path| !is_named(path, args));
        let named = |prefixes: &[&str]| programs(&all, prefixes, first_program(args));
        if let (Some(interactor), Some(_)) = (named(&["interactor"]).first(), &args.problem) {
            bail!(
                "the folder has {}, and interactive problems are not supported",
                shown(interactor)
            );
        }
        let (mut taken, warnings) = (Vec::new(), &mut self.warnings);
        let mut fill = |slot: &mut Option<PathBuf>, part: &str, found: Vec<PathBuf>| {
            let (None, [first, others @ ..]) = (&slot, &found[..]) else { return };
            taken.push(format!("{} as the {part}", shown(first)));
            warnings.extend(output::listed(others.iter().map(PathBuf::as_path)).map(|others| {
                format!(
                    "{} is the {part}, and not {others}; --{part} chooses another",
                    shown(first)
                )
            }));
            *slot = Some(first.clone());
        };
        if wants_answers {
            let mut references = named(&["brute", "correct"]);
            // The others are then solutions, and not passed over.
            let is_solution =
                |path: &PathBuf| args.programs.is_empty() && Promise::of_name(path).is_some();
            let others = references.split_off(references.len().min(1));
            references.extend(others.into_iter().filter(|other| !is_solution(other)));
            fill(&mut self.reference, "reference", references);
        }
        let mut validator = self.validators.pop();
        fill(&mut validator, "validator", named(&["validator", "validate.", "val."]));
        self.validators.extend(validator);
        if args.tolerance.is_none() && !args.ignore_case && !args.exact {
            let short = named(&["check.", "chk."]).into_iter().filter(|path| takes_files(path));
            fill(
                &mut self.checker,
                "checker",
                named(&["checker"]).into_iter().chain(short).collect(),
            );
        }
        if let Some(spec) =
            all.iter().find(|path| path.ends_with(SPEC_FILE)).filter(|_| self.spec.is_none())
        {
            taken.push(format!("{} as the spec", shown(spec)));
            self.spec = Some(format!("@{}", spec.display()));
        }
        if args.generator.is_none() && args.input.is_none() {
            self.generators = named(&["gen"]);
            taken.extend(self.generators.iter().map(|it| format!("{} as a generator", shown(it))));
        }
        if args.samples.is_none() && wants_answers {
            self.samples = samples::in_folder(folder, &mut self.warnings)?;
            let count = self.samples.len();
            taken.extend(
                (count > 0).then(|| format!("{count} sample{}", if count == 1 { "" } else { "s" })),
            );
        }
        if !taken.is_empty() {
            output::note(&format!("taking {}", taken.join(", ")));
        }
        if args.programs.is_empty() {
            self.find_solutions(folder)?;
        }
        Ok(())
    }

    /// The programs in `folder` and in its `solutions` whose names promise a verdict.
    fn find_solutions(&mut self, folder: &Path) -> anyhow::Result<()> {
        let is_helper = |path: &PathBuf| {
            let mut helpers = self.checker.iter().chain(&self.validators).chain(&self.generators);
            helpers.any(|helper| helper == path)
                || path
                    .file_name()
                    .is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("brute"))
        };
        let mut all = [folder.to_owned(), folder.join("solutions")]
            .map(|home| samples::files_in(&home))
            .concat();
        all.retain(|path| Language::of(path).is_some() && !is_helper(path));
        let (promised, others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|path| Promise::of_name(path).is_some());
        let others = output::listed(
            others
                .iter()
                .map(PathBuf::as_path)
                .filter(|path| self.reference.as_deref() != Some(path)),
        );
        self.warnings.extend(others.map(|names| {
            format!("{names} did not run, for want of a name such as correct* or wrong*")
        }));
        let solutions = &mut self.package.solutions;
        solutions.extend(
            promised
                .into_iter()
                .filter_map(|path| Some(Solution::new(path.clone(), Promise::of_name(&path)?))),
        );
        solutions.sort_by_key(|solution| {
            (self.reference.as_ref() != Some(&solution.path), !solution.promise.is_right())
        });
        ensure!(
            !solutions.is_empty(),
            "{} has no solution with a name such as correct*, wrong* or tle*; name a program to check",
            shown(folder)
        );
        let first_right = solutions.first().filter(|first| first.promise.is_right());
        self.reference = self.reference.take().or(first_right.map(|first| first.path.clone()));
        Ok(())
    }

    /// A flag overrules a package as it does a folder.
    fn take_package(
        &mut self,
        folder: &Path,
        mut package: Package,
        args: &CheckArgs,
        wants_answers: bool,
    ) -> anyhow::Result<()> {
        let mut rights = package
            .solutions
            .iter()
            .filter(|it| it.promise.is_right() && wants_answers && !is_named(&it.path, args));
        self.reference = self.reference.take().or_else(|| Some(rights.next()?.path.clone()));
        if self.validators.is_empty() {
            self.validators = package.validators.clone();
            self.validators.sort_by_key(|path| !Validator::uses_testlib(path));
        }
        package.checker = package
            .checker
            .filter(|_| args.tolerance.is_none() && !args.ignore_case && !args.exact);
        self.checker = self.checker.take().or(package.checker.clone());
        let spec = Some(folder.join(SPEC_FILE)).filter(|spec| spec.is_file());
        self.spec = self.spec.take().or(spec.map(|spec| format!("@{}", spec.display())));
        if args.samples.is_none() && wants_answers {
            self.samples = samples::of_package(&package.tests)?;
            self.warnings.extend(package.lacks_tests.then(|| {
                "some of the package's tests have not been generated, and did not run".to_owned()
            }));
        }
        let reference =
            self.reference.as_deref().map(|path| format!(", and {} as the reference", shown(path)));
        output::note(&format!(
            "taking a package in {} format, with {} test{}{}",
            package.format,
            self.samples.len(),
            if self.samples.len() == 1 { "" } else { "s" },
            reference.unwrap_or_default()
        ));
        self.warnings.append(&mut package.warnings);
        self.package = package;
        Ok(())
    }

    /// What saved inputs are filed under, if this is a package. Their solutions' names are all alike.
    pub(crate) fn package_name(&self) -> Option<String> {
        let folder = self
            .folder
            .as_ref()
            .filter(|_| !self.package.format.is_empty())?
            .canonicalize()
            .ok()?;
        Some(folder.file_name()?.to_string_lossy().into_owned())
    }

    /// The reference as one of the package's solutions, if it is.
    pub(crate) fn reference_solution(&self) -> Option<&Solution> {
        self.package
            .solutions
            .iter()
            .find(|solution| Some(&solution.path) == self.reference.as_ref())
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
    (!has_source).then(|| own_folder(args).to_owned())
}

fn own_folder(args: &CheckArgs) -> &Path {
    first_program(args).parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."))
}

fn first_program(args: &CheckArgs) -> &Path {
    args.programs.first().map_or(Path::new(""), PathBuf::as_path)
}

fn is_named(path: &Path, args: &CheckArgs) -> bool {
    args.programs.iter().any(|program| program.canonicalize().ok() == path.canonicalize().ok())
}

/// The programs whose names start with the first of `prefixes` that any do. In a folder for a whole
/// contest, `brute_b.py` comes first for `b.py`, and `brute_a.py` is left out.
fn programs(files: &[PathBuf], prefixes: &[&str], tested: &Path) -> Vec<PathBuf> {
    let name = |name: Option<&OsStr>| name.unwrap_or_default().to_string_lossy().to_lowercase();
    let with_prefix = |prefix: &&str| {
        let named = |is_wanted: fn(&&PathBuf) -> bool| {
            let has_prefix = |path: &&PathBuf| name(path.file_name()).starts_with(prefix);
            Vec::from_iter(files.iter().filter(has_prefix).filter(is_wanted).cloned())
        };
        [named(|path| Language::of(path).is_some()), named(is_executable)]
    };
    let mut found =
        prefixes.iter().flat_map(with_prefix).find(|found| !found.is_empty()).unwrap_or_default();
    let is_for = |path: &Path, program: &str| {
        let stem = name(path.file_stem());
        stem.strip_suffix(program)
            .is_some_and(|rest| rest.ends_with(['_', '-', '.']) || prefixes.contains(&rest))
    };
    let own = name(tested.file_stem());
    if !own.is_empty() && found.iter().any(|path| is_for(path, &own)) {
        let letters = ('a'..='z').map(String::from);
        let others = Vec::from_iter(files.iter().map(|file| name(file.file_stem())).chain(letters));
        found.retain(|path| is_for(path, &own) || !others.iter().any(|other| is_for(path, other)));
        found.sort_by_key(|path| !is_for(path, &own));
    }
    found
}

/// Polygon calls its checker `check`, but people also call a script so that runs their tests.
fn takes_files(path: &Path) -> bool {
    let signs =
        function::pattern(r"testlib|arg[sv]\s*(\[\s*[23]\s*\]|\[\s*1\s*:|\(\))|=\s*sys\.argv\b");
    let runs_others =
        function::pattern(r"subprocess|\bsystem\s*\(|popen|child_process|ProcessBuilder");
    read_text(path).is_ok_and(|text| signs.is_match(&text) && !runs_others.is_match(&text))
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
