//! `twincheck check`: a user's program as one more solver in the pipeline.

mod builtin;
mod culprit;
mod custom;
mod origin;
mod report;

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Context;

use super::args::CheckArgs;
use super::progress::{self, Progress};
use super::{Status, output};
use crate::engine::search::{Extent, Run};
use crate::engine::solver::{Halt, Mode, Solver};
use crate::engine::store;
use crate::input_spec::Inputs;
use crate::program::{self, BuildOptions, Job, Language, Program, process};
use crate::{FailureKind, Input, Problem, Report};

/// Where counterexamples are kept, below the current folder.
const SAVED_FOLDER: &str = "twincheck-failures";
/// Only this many of the newest are tried, so that old ones cannot use up the budget.
const SAVED_TRIED: usize = 20;
/// The default limit for one run on a small input.
const LEAST_TIMEOUT: Duration = Duration::from_secs(5);
/// While a hang is being shrunk, a run gets this share of the limit, but no less than the least.
const IMPATIENCE: u32 = 8;
const LEAST_PATIENCE: Duration = Duration::from_millis(300);

pub(super) fn run(args: &CheckArgs) -> anyhow::Result<Status> {
    process::adopt_orphans();
    let check = Check { args, stop: progress::catch_interrupts(), progress: Arc::default() };
    let status = match (args.problem, &args.reference) {
        (Some(puzzle), _) => builtin::run(&check, puzzle),
        (None, reference) => {
            custom::run(&check, reference.as_deref().context("give --problem or --reference")?)
        }
    };
    process::kill_strays();
    status
}

/// A spec from the command line, or from the file that `@FILE` names.
pub(super) fn read_spec(argument: &str, max_size: Option<usize>) -> anyhow::Result<Inputs> {
    let inputs = match argument.strip_prefix('@') {
        Some(file) => Inputs::new(&read_text(Path::new(file))?, file, max_size),
        None => Inputs::new(argument, "--input", max_size),
    };
    Ok(inputs?)
}

fn read_text(path: &Path) -> anyhow::Result<String> {
    Ok(program::decode_text(
        &fs::read(path).with_context(|| format!("cannot read {}", path.display()))?,
    ))
}

struct Check<'a> {
    args: &'a CheckArgs,
    stop: Arc<AtomicBool>,
    progress: Arc<Progress>,
}

impl Check<'_> {
    /// Builds the program under test.
    fn build_candidate(&self, allow_function: bool) -> anyhow::Result<Arc<Program>> {
        let running = &self.args.running;
        let options = BuildOptions {
            run: running.run.clone(),
            allow_function,
            ..self.options(&self.args.program)?
        };
        let is_native = |path: &PathBuf| {
            matches!(Language::of(path), Some(Language::C | Language::Cpp | Language::Rust))
        };
        if running.sanitize
            && !self.args.reference.iter().chain([&self.args.program]).any(is_native)
        {
            output::note("--sanitize has no effect on this program");
        }
        self.build(&self.args.program, &options).map(Arc::new)
    }

    /// Builds a reference, a checker, a validator or a generator.
    fn build_helper(&self, path: &Path) -> anyhow::Result<Program> {
        self.build(path, &self.options(path)?)
    }

    fn build(&self, path: &Path, options: &BuildOptions) -> anyhow::Result<Program> {
        Ok(Program::build(path, options, Arc::clone(&self.stop))?)
    }

    fn options(&self, path: &Path) -> anyhow::Result<BuildOptions> {
        let running = &self.args.running;
        // Flags are for one compiler, so other programs get them only if they share it.
        let flags = running
            .flags
            .as_deref()
            .filter(|_| Language::of(path) == Language::of(&self.args.program));
        Ok(BuildOptions {
            flags: shlex::split(flags.unwrap_or_default())
                .context("--flags has an unclosed quote")?,
            python: running.python.clone(),
            cold: running.cold,
            sanitize: running.sanitize,
            memory: running.memory << 20,
            input_files: running.input_file.clone(),
            ..BuildOptions::default()
        })
    }

    fn candidate<F>(&self, program: &Arc<Program>, prepare: F) -> Candidate<F> {
        let (program, progress) = (Arc::clone(program), Arc::clone(&self.progress));
        Candidate { program, prepare, progress, has_hung: false.into() }
    }

    /// Runs `from` alone if it is given, and otherwise searches, saved counterexamples first.
    /// `read_saved` may refuse a file, since the rules may have changed since it was saved.
    fn run<I: Input>(
        &self,
        problem: &Problem<I, String>,
        run: Run<'_, I, String>,
        from: Option<I>,
        read_saved: impl Fn(&str) -> Option<I>,
    ) -> Report<I, String> {
        let folder: PathBuf = [SAVED_FOLDER, &store::file_name(problem.name())].iter().collect();
        let saving = !self.args.search.no_save;
        let saved = newest_first(&folder).into_iter().filter(|_| saving);
        let saved = saved.filter_map(|path| read_saved(&read_text(&path).ok()?)).take(SAVED_TRIED);
        let (given, extent) = match from {
            Some(input) => (vec![input.into()], Extent::Given),
            None => (saved.map(Into::into).collect(), Extent::Endless),
        };
        let search = self.args.search.search(self.args.search.time());
        let run = Run { given, extent, is_costly: true, ..run };
        let mut report =
            self.progress.watch(&self.args.program.to_string_lossy(), &search, problem, run);
        let found = report.counterexamples.iter_mut().chain(&mut report.reference_failure);
        for found in found.filter(|_| saving) {
            found.saved =
                Some(store::save(&folder, "in", &found.text).map_err(|it| it.to_string()));
        }
        report
    }
}

fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut paths = store::list(folder, "in");
    paths.sort_by_cached_key(|path| Reverse(fs::metadata(path).and_then(|it| it.modified()).ok()));
    paths
}

/// The program under test. `prepare` gives an input's text and its time limit.
struct Candidate<F> {
    program: Arc<Program>,
    prepare: F,
    progress: Arc<Progress>,
    /// Whether it did not end when it was last run exactly.
    has_hung: AtomicBool,
}

impl<I, F: Fn(&I) -> (String, Duration) + Send + Sync> Solver<I, String> for Candidate<F> {
    fn run(&self, input: &I, mode: Mode) -> Result<String, Halt> {
        let (text, mut time) = (self.prepare)(input);
        if mode == Mode::Quick
            && self.progress.is_shrinking()
            && self.has_hung.load(Ordering::Relaxed)
        {
            time = (time / IMPATIENCE).max(LEAST_PATIENCE).min(time);
        }
        let result = self.program.answer(&Job::new(&text, time, mode));
        if mode == Mode::Exact {
            let endless = [FailureKind::Timeout, FailureKind::OutputLimit];
            let has_hung =
                matches!(&result, Err(Halt::Fault(fault)) if endless.contains(&fault.kind));
            self.has_hung.store(has_hung, Ordering::Relaxed);
        }
        Ok(result?.output)
    }

    fn takes_shortcuts(&self) -> bool {
        self.program.is_warm()
    }

    fn drop_shortcuts(&self) {
        self.program.go_cold();
    }
}
