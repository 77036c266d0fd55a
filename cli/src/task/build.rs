//! Which flags reach which program.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use crate::args::{CheckArgs, DEFAULT_MEMORY};
use crate::package::{Package, Solution};
use crate::program::{
    BuildOptions, Checker, CheckerStyle, Entry, Language, Program, ProgramError, Role, source_file,
};
use crate::sources::OwnGenerator;
use crate::terminal::output;

pub(crate) struct Builder {
    /// The first program under test.
    program: PathBuf,
    /// What it is built with, and what every other program is.
    own: BuildOptions,
    common: BuildOptions,
}

impl Builder {
    pub(crate) fn new(
        args: &CheckArgs,
        program: &Path,
        package: &Package,
        stop: Arc<AtomicBool>,
    ) -> Result<Builder, ProgramError> {
        let running = &args.running;
        let common = BuildOptions {
            role: Role::Tested,
            python: running.python.clone(),
            cold: running.cold,
            memory: running.memory.or(package.memory).unwrap_or(DEFAULT_MEMORY).clamp(16, 1 << 20)
                << 20,
            includes: package.includes.clone(),
            input_files: running.input_file.clone(),
            stop,
            ..BuildOptions::default()
        };
        let flags = shlex::split(running.flags.as_deref().unwrap_or_default())
            .ok_or(ProgramError::UnclosedQuote)?;
        let own = BuildOptions {
            run: running.run.clone(),
            flags,
            sanitize: running.sanitize,
            ..common.clone()
        };
        Ok(Builder { program: program.to_owned(), own, common })
    }

    /// Whether the program under test is built as any other would be.
    pub(crate) fn is_plain(&self) -> bool {
        self.own.flags.is_empty() && self.own.run.is_none() && !self.own.sanitize
    }

    /// The user's flags are for the programs in the language of the first.
    fn options_for(&self, Solution { path, flags, .. }: &Solution, entry: &Entry) -> BuildOptions {
        let options =
            if language_of(path) == language_of(&self.program) { &self.own } else { &self.common };
        BuildOptions {
            entry: entry.clone(),
            flags: [&flags[..], &options.flags].concat(),
            ..options.clone()
        }
    }

    pub(crate) fn tested(
        &self,
        solution: &Solution,
        entry: &Entry,
    ) -> Result<Program, ProgramError> {
        let (path, options) = (&solution.path, &self.options_for(solution, entry));
        let language = language_of(path);
        if options.sanitize && !language.is_some_and(Language::is_native) {
            output::note("--sanitize has no effect on this program");
        }
        if !options.flags.is_empty() && (language.is_none() || options.run.is_some()) {
            output::note("--flags has no effect on this program; put them in its command");
        }
        built(path, options)
    }

    /// Whether a program can have overflow and index checks, and has none yet.
    pub(crate) fn can_check(&self, solution: &Solution) -> bool {
        let options = self.options_for(solution, &Entry::Main);
        let is_native = language_of(&solution.path).is_some_and(Language::is_native);
        is_native && options.run.is_none() && !options.sanitize
    }

    pub(crate) fn checked(
        &self,
        solution: &Solution,
        entry: &Entry,
    ) -> Result<Program, ProgramError> {
        Program::build(
            &solution.path,
            &BuildOptions { checks: true, ..self.options_for(solution, entry) },
        )
    }

    /// A program under test once more, so that a crash names its line, if that can add anything.
    pub(crate) fn sanitized(&self, solution: &Solution, entry: &Entry) -> Option<Program> {
        let options =
            BuildOptions { sanitize: true, cold: true, ..self.options_for(solution, entry) };
        let is_c = self.can_check(solution) && language_of(&solution.path) != Some(Language::Rust);
        is_c.then(|| Program::build(&solution.path, &options).ok())?
    }

    /// A reference or a validator, with `flags` of its own.
    pub(crate) fn helper(
        &self,
        path: &Path,
        flags: &[String],
        entry: &Entry,
    ) -> Result<Program, ProgramError> {
        self.with_flags_if_needed(path, Role::Helper, |options| {
            let flags = [&options.flags, flags].concat();
            built(path, &BuildOptions { flags, entry: entry.clone(), ..options.clone() })
        })
    }

    pub(crate) fn checker(
        &self,
        path: &Path,
        style: CheckerStyle,
    ) -> Result<Checker, ProgramError> {
        let own_arguments_last = style == CheckerStyle::Kattis;
        let build = |options: &BuildOptions| {
            Program::build(path, &BuildOptions { own_arguments_last, ..options.clone() })
        };
        Ok(Checker::new(self.with_flags_if_needed(path, Role::Helper, build)?, style))
    }

    pub(crate) fn generator(&self, path: &Path) -> Result<OwnGenerator, ProgramError> {
        self.with_flags_if_needed(path, Role::Generator, |options| {
            OwnGenerator::build(path, options)
        })
    }

    /// Builds a reference, a checker, a validator or a generator. The tested program's flags could
    /// change what those do, so they serve only if there is no other way to compile it.
    pub(crate) fn with_flags_if_needed<T>(
        &self,
        path: &Path,
        role: Role,
        build: impl Fn(&BuildOptions) -> Result<T, ProgramError>,
    ) -> Result<T, ProgramError> {
        let (options, flags) =
            (BuildOptions { role, ..self.common.clone() }, self.own.flags.clone());
        let has_same_compiler = language_of(path) == language_of(&self.program);
        match build(&options) {
            Err(error @ ProgramError::DoesNotCompile { .. })
                if has_same_compiler && !flags.is_empty() =>
            {
                let built = build(&BuildOptions { flags, ..options }).or(Err(error))?;
                output::note(&format!(
                    "{} compiles only with --flags, so it gets them too",
                    path.display()
                ));
                Ok(built)
            }
            built => built,
        }
    }
}

fn language_of(program: &Path) -> Option<Language> {
    Language::of(&source_file(program))
}

/// Builds a solver, and says which of its lines will not run.
fn built(path: &Path, options: &BuildOptions) -> Result<Program, ProgramError> {
    let program = Program::build(path, options)?;
    let lines: Vec<String> = program.lines_left_out().iter().map(usize::to_string).collect();
    if !lines.is_empty() {
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        output::note(&format!(
            "leaving out the top-level code that tries the function or reads input, at {noun} {} of {}",
            lines.join(", "),
            path.display()
        ));
    }
    Ok(program)
}
