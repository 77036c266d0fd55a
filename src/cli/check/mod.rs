//! `twincheck check`: a user's program as one more solver in the pipeline.

mod build;
mod builtin;
mod culprit;
mod custom;
mod diagnosis;
mod evidence;
mod origin;
mod reference;
mod report;
mod saved;
mod tested;

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Context;

pub(super) use self::evidence::FEW_CASES;
use self::tested::Tested;
use super::Status;
use super::args::CheckArgs;
use super::progress::{self, Progress};
use crate::engine::search::{Extent, Run};
use crate::input_spec::Inputs;
use crate::program::process;
use crate::program::text::{decode_file, with_plain_line_ends};
use crate::{Input, Problem, Report};

/// The default limit for one run on a small input.
const LEAST_TIMEOUT: Duration = Duration::from_secs(5);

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
        Some(file) => {
            Inputs::new(&with_plain_line_ends(&read_text(Path::new(file))?), file, max_size)
        }
        None => Inputs::new(argument, "--input", max_size),
    };
    Ok(inputs?)
}

/// With its line ends as they are.
fn read_text(path: &Path) -> anyhow::Result<String> {
    Ok(decode_file(&fs::read(path).with_context(|| format!("cannot read {}", path.display()))?))
}

struct Check<'a> {
    args: &'a CheckArgs,
    stop: Arc<AtomicBool>,
    progress: Arc<Progress>,
}

impl Check<'_> {
    /// Searches, saved counterexamples first. `read_saved` may refuse a file, since the rules may
    /// have changed since it was saved.
    fn search<I: Input>(
        &self,
        problem: &Problem<I, String>,
        run: Run<'_, I, String>,
        read_saved: impl Fn(&str) -> Option<I>,
    ) -> Report<I, String> {
        let given = self.saved_inputs(problem.name(), read_saved).map(Into::into).collect();
        self.watch(problem, Run { given, ..run })
    }

    /// Runs `input` alone, and shrinks it if it fails.
    fn try_one<I: Input>(
        &self,
        problem: &Problem<I, String>,
        run: Run<'_, I, String>,
        input: I,
    ) -> Report<I, String> {
        self.watch(problem, Run { given: vec![input.into()], extent: Extent::Given, ..run })
    }

    /// Runs the `--from` input in its tidy form, which can be shrunk, and then as `file` has it.
    fn try_file<'r, I: Input>(
        &self,
        problem: &Problem<I, String>,
        run: impl Fn() -> Run<'r, I, String>,
        tested: &Tested<I>,
        (input, file): &(I, String),
    ) -> Report<I, String> {
        let report = self.try_one(problem, run(), input.clone());
        if !report.agreed() || !tested.sends_verbatim(input, file) {
            return report;
        }
        let mut report = self.try_one(problem, run(), input.clone());
        for found in &mut report.counterexamples {
            found.text = tested.text_and_time(found.input()).0;
        }
        report
    }

    fn watch<I: Input>(
        &self,
        problem: &Problem<I, String>,
        run: Run<'_, I, String>,
    ) -> Report<I, String> {
        let search = self.args.search.search(self.args.search.time());
        let label = self.args.program.to_string_lossy();
        self.progress.watch(&label, &search, problem, Run { is_costly: true, ..run })
    }
}
