//! Which flags reach which program.

use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use super::Check;
use crate::cli::output;
use crate::program::{BuildOptions, Language, Program, ProgramError, Role};

impl Check<'_> {
    pub(super) fn build_tested(&self, allow_function: bool) -> anyhow::Result<Program> {
        let language = Language::of(&self.args.program);
        let is_native = matches!(language, Some(Language::C | Language::Cpp | Language::Rust));
        if self.args.running.sanitize && !is_native {
            output::note("--sanitize has no effect on this program");
        }
        Ok(Program::build(&self.args.program, &self.options_of_tested(allow_function)?)?)
    }

    /// The program under test once more, so that a crash names its line.
    pub(super) fn build_sanitized(&self, allow_function: bool) -> Option<Program> {
        let options = self.options_of_tested(allow_function).ok()?;
        Program::build(&self.args.program, &BuildOptions { sanitize: true, cold: true, ..options })
            .ok()
    }

    /// Builds a reference, a checker, a validator or a generator. The tested program's flags could
    /// change what those do, so they serve only if there is no other way to compile it.
    pub(super) fn build_helper(&self, path: &Path, role: Role) -> anyhow::Result<Program> {
        let (options, flags) = (self.options(role), self.flags()?);
        let has_same_compiler = Language::of(path) == Language::of(&self.args.program);
        match Program::build(path, &options) {
            Err(error @ ProgramError::DoesNotCompile { .. })
                if has_same_compiler && !flags.is_empty() =>
            {
                let program =
                    Program::build(path, &BuildOptions { flags, ..options }).or(Err(error))?;
                output::note(&format!(
                    "{} compiles only with --flags, so it gets them too",
                    path.display()
                ));
                Ok(program)
            }
            built => Ok(built?),
        }
    }

    fn flags(&self) -> anyhow::Result<Vec<String>> {
        shlex::split(self.args.running.flags.as_deref().unwrap_or_default())
            .context("--flags has an unclosed quote")
    }

    fn options_of_tested(&self, allow_function: bool) -> anyhow::Result<BuildOptions> {
        let (running, flags) = (&self.args.running, self.flags()?);
        let (run, sanitize) = (running.run.clone(), running.sanitize);
        Ok(BuildOptions { run, flags, sanitize, allow_function, ..self.options(Role::Tested) })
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
