//! Which flags reach which program.

use std::path::Path;
use std::sync::Arc;

use super::Check;
use crate::cli::output;
use crate::program::{BuildOptions, Entry, Language, OwnGenerator, Program, ProgramError, Role};

impl Check<'_> {
    /// Builds a program under test. The flags are for those in the language of the first.
    pub(super) fn build(&self, path: &Path, entry: &Entry) -> Result<Program, ProgramError> {
        let language = Language::of(path);
        if language != Language::of(&self.args.program) {
            return Program::build(
                path,
                &BuildOptions { entry: entry.clone(), ..self.options(Role::Tested) },
            );
        }
        let is_native = matches!(language, Some(Language::C | Language::Cpp | Language::Rust));
        if self.args.running.sanitize && !is_native {
            output::note("--sanitize has no effect on this program");
        }
        Program::build(path, &self.options_of_tested(entry)?)
    }

    /// The program under test once more, so that a crash names its line.
    pub(super) fn build_sanitized(&self, entry: &Entry) -> Option<Program> {
        let options = self.options_of_tested(entry).ok()?;
        Program::build(&self.args.program, &BuildOptions { sanitize: true, cold: true, ..options })
            .ok()
    }

    pub(super) fn build_helper(&self, path: &Path, role: Role) -> Result<Program, ProgramError> {
        self.with_flags_if_needed(path, role, |options| Program::build(path, options))
    }

    pub(super) fn build_reference(
        &self,
        path: &Path,
        entry: &Entry,
    ) -> Result<Program, ProgramError> {
        let build = |options: &BuildOptions| {
            Program::build(path, &BuildOptions { entry: entry.clone(), ..options.clone() })
        };
        self.with_flags_if_needed(path, Role::Helper, build)
    }

    pub(super) fn build_generator(&self, path: &Path) -> Result<OwnGenerator, ProgramError> {
        self.with_flags_if_needed(path, Role::Generator, |options| {
            OwnGenerator::build(path, options)
        })
    }

    /// For a helper that will hardly run. Optimizing all of testlib.h takes many seconds.
    pub(super) fn build_unoptimized(&self, path: &Path) -> Result<Program, ProgramError> {
        self.with_flags_if_needed(path, Role::Helper, |options| {
            Program::build(
                path,
                &BuildOptions {
                    flags: [&options.flags[..], &["-O0".to_owned()]].concat(),
                    ..options.clone()
                },
            )
        })
    }

    /// Builds a reference, a checker, a validator or a generator. The tested program's flags could
    /// change what those do, so they serve only if there is no other way to compile it.
    pub(super) fn with_flags_if_needed<T>(
        &self,
        path: &Path,
        role: Role,
        build: impl Fn(&BuildOptions) -> Result<T, ProgramError>,
    ) -> Result<T, ProgramError> {
        let (options, flags) = (self.options(role), self.flags()?);
        let has_same_compiler = Language::of(path) == Language::of(&self.args.program);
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

    fn flags(&self) -> Result<Vec<String>, ProgramError> {
        shlex::split(self.args.running.flags.as_deref().unwrap_or_default())
            .ok_or(ProgramError::UnclosedQuote)
    }

    fn options_of_tested(&self, entry: &Entry) -> Result<BuildOptions, ProgramError> {
        let (running, flags) = (&self.args.running, self.flags()?);
        let (run, sanitize) = (running.run.clone(), running.sanitize);
        Ok(BuildOptions {
            run,
            flags,
            sanitize,
            entry: entry.clone(),
            ..self.options(Role::Tested)
        })
    }

    fn options(&self, role: Role) -> BuildOptions {
        let running = &self.args.running;
        BuildOptions {
            role,
            python: running.python.clone(),
            cold: running.cold,
            memory: running.memory << 20,
            input_files: running.input_file.clone(),
            stop: Arc::clone(&self.stop),
            ..BuildOptions::default()
        }
    }
}
